gambol_module(shot PUBLIC gambol::graph PRIVATE gambol::starter gambol::tasks)
