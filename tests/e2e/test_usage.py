def test_a_mistyped_command_names_the_nearest(gambol):
    gambol.refuses("covert", saying=['"covert"', '"convert"'])


def test_a_missing_argument_points_to_the_help(gambol):
    gambol.refuses("convert", "a.bvh", saying=["OUT", "gambol convert --help"])


def test_a_bad_number_names_its_option(gambol):
    gambol.refuses("convert", "a.bvh", "b.glb", "--threads", "two", saying=["--threads", '"two"'])
