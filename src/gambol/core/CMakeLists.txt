find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)
find_package(fmt 9 REQUIRED GLOBAL)
gambol_module(core PUBLIC Eigen3::Eigen fmt::fmt)
