gambol_module(correct PUBLIC gambol::io gambol::draw PRIVATE gambol::tasks nlohmann_json::nlohmann_json)
