find_package(CLI11 2.1 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(gambol ${sources})
gambol_link_all(gambol)
target_link_libraries(gambol PRIVATE CLI11::CLI11 TBB::tbb nlohmann_json::nlohmann_json)
target_include_directories(gambol PRIVATE ${PROJECT_SOURCE_DIR}/apps)
set_source_files_properties(command.cpp PROPERTIES COMPILE_DEFINITIONS GAMBOL_VERSION="${PROJECT_VERSION}")
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(gambol PRIVATE -O1)  # It only parses and prints, and builds faster so.
endif()
install(TARGETS gambol COMPONENT program)
