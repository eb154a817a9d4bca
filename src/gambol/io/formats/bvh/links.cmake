find_package(FastFloat REQUIRED GLOBAL)
target_link_libraries(gambol_io PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>)
