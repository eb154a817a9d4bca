# With the upper modules, the player is also tried on real files and through its own.
find_package(Threads REQUIRED)
target_link_libraries(test_play PRIVATE Threads::Threads)
if(TARGET gambol::io)
  target_link_libraries(test_play PRIVATE gambol::io)
else()
  file(GLOB with_files ${CMAKE_CURRENT_LIST_DIR}/*file*.cpp)
  set_source_files_properties(${with_files} PROPERTIES HEADER_FILE_ONLY ON)
endif()
