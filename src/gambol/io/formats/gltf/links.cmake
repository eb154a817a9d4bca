find_package(draco REQUIRED GLOBAL)
find_package(meshoptimizer REQUIRED GLOBAL)
target_link_libraries(gambol_io PRIVATE draco::draco meshoptimizer::meshoptimizer)
