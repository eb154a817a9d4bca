gambol_module(fetch PUBLIC gambol::core PRIVATE gambol::io)
