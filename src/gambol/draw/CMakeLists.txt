find_package(PNG REQUIRED GLOBAL)
find_package(JPEG REQUIRED GLOBAL)
find_package(TBB 2021 REQUIRED GLOBAL)
gambol_module(draw PUBLIC gambol::rig PRIVATE PNG::PNG JPEG::JPEG TBB::tbb)
