gambol_module(starter PUBLIC gambol::rig)
