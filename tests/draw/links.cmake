target_link_libraries(test_draw PRIVATE gambol::starter)
