gambol_module(correct PUBLIC gambol::io gambol::draw PRIVATE gambol::edit gambol::tasks nlohmann_json::nlohmann_json)
