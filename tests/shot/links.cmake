target_link_libraries(test_shot PRIVATE ZLIB::ZLIB)
