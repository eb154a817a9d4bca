find_package(nlohmann_json 3.11 REQUIRED GLOBAL)

gambol_module(diff PUBLIC gambol::io PRIVATE gambol::tasks nlohmann_json::nlohmann_json)
