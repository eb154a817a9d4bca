gambol_module(edit PUBLIC gambol::rig)
