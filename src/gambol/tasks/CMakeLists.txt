find_package(TBB 2021 REQUIRED GLOBAL)
gambol_module(tasks PUBLIC gambol::core PRIVATE TBB::tbb)
