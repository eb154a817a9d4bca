find_package(PNG REQUIRED GLOBAL)
gambol_module(draw PUBLIC gambol::rig PRIVATE PNG::PNG)
