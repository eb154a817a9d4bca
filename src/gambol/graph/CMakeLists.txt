find_package(Boost 1.74 REQUIRED GLOBAL)
find_package(hwy 1.0 REQUIRED GLOBAL)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

gambol_module(graph PUBLIC gambol::edit gambol::io gambol::draw PRIVATE gambol::starter gambol::tasks hwy::hwy
              $<BUILD_INTERFACE:Boost::headers>)
target_include_directories(gambol_graph SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
