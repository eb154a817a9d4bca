find_package(GTest REQUIRED)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Og)  # Tests spend far longer being compiled than being run.
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC gambol::core GTest::gtest GTest::gtest_main)

# The folder named after a module becomes the program test_MODULE.
get_property(modules GLOBAL PROPERTY GAMBOL_MODULES)
foreach(module IN LISTS modules)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/*.cpp)
  if(sources)
    add_executable(test_${module} ${sources})
    target_link_libraries(test_${module} PRIVATE gambol::${module} test_support)
    include(${CMAKE_CURRENT_SOURCE_DIR}/${module}/links.cmake OPTIONAL)  # What else these tests need.
    add_test(NAME ${module} COMMAND test_${module} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()
