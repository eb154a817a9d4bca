def test_a_mistyped_command_names_the_nearest(gambol):
    gambol.refuses("covert", saying=['"covert"', '"convert"'])


def test_a_missing_argument_points_to_the_help(gambol):
    gambol.refuses("convert", "a.bvh", saying=["OUT", "gambol convert --help"])
    gambol.refuses("mirror", "a.bvh", saying=["--output", "gambol mirror --help"])


def test_convert_takes_its_output_as_other_commands_do(gambol, starter_folder, tmp_path):
    gambol("convert", starter_folder / "walk.bvh", tmp_path / "one/walk.glb")
    gambol("convert", starter_folder / "walk.bvh", "-o", tmp_path / "other/walk.glb")
    assert (tmp_path / "one/walk.glb").read_bytes() == (tmp_path / "other/walk.glb").read_bytes()
    gambol.refuses("convert", "a.bvh", "b.glb", "-o", "c.glb", saying=["b.glb", "give one"])


def test_a_bad_number_names_its_option(gambol):
    gambol.refuses("convert", "a.bvh", "b.glb", "--threads", "two", saying=["--threads", '"two"'])
