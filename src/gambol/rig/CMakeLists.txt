gambol_module(rig PUBLIC gambol::core)
