find_package(Boost 1.74 REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
gambol_module(puppet PUBLIC gambol::rig gambol::draw
              PRIVATE gambol::io $<BUILD_INTERFACE:Boost::headers> nlohmann_json::nlohmann_json)
