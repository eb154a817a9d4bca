"""Shots on hills, stairs and ledges, measured by a ray cast that shares no code with Gambol."""

import json

import numpy as np
import pytest
from grounds import SIDES, Walked, at, block, field, heights_under, quads, save, stairs, strip
from solving import position, solve, span, write_shot

STAIR_CLIPS = {"14_21", "14_22", "14_23"}
ROUGH_CLIPS = {"03_01", "03_02", "03_03"}


def toe_height(gambol, folder, library):
    take, _ = solve(gambol, folder, [position(0, 0), position(0, 4)], library=library)
    return take["LeftToeBase"][:, 1].min()


@pytest.fixture(scope="module")
def sole(gambol, tmp_path_factory):
    return toe_height(gambol, tmp_path_factory.mktemp("sole"), None)


@pytest.fixture(scope="module")
def cmu(gambol, corpus, tmp_path_factory):
    """Makes a library of CMU walks and more, with its toe height."""

    def make(*more):
        library = {"clips": [str(corpus / f"mocap/cmu/{name}.bvh") for name in ("16_1[5-9]", "16_3[1-4]", *more)]}
        return library, toe_height(gambol, tmp_path_factory.mktemp("cmu"), library)

    return make


def hill(x, z):
    return 0.6 * (1 - np.cos(np.clip(z - 1, 0, 12) * np.pi / 6)) + 0.15 * x


def test_feet_lie_on_a_hill_and_check_agrees(gambol, tmp_path, sole):
    walked = Walked(gambol, tmp_path, field(hill), [at(0, 0, 0), at(1, 0, 14)])
    walked.assert_feet_keep_to_it(sole)
    # A flat foot's ankle is as far over the slope going up as going down, which it wouldn't be without a tilt.
    ankles = walked.gaps("LeftFoot")[walked.still("LeftFoot")]
    assert np.ptp(np.percentile(ankles, [10, 90])) < 0.015
    for flags in ([], ["--ground", walked.file]):
        (figure,) = gambol.json("check", tmp_path / "take.glb", *flags)["figures"]
        assert figure["planted_cm_per_s"] < 0.5 and figure["support"] > 0.9
    for rise, fault in ((0.1, "sinks"), (-0.25, "hovers")):
        other = save(tmp_path, field(lambda x, z, rise=rise: hill(x, z) + rise))
        assert fault in gambol("check", tmp_path / "take.glb", "--ground", other, code=1).stdout


@pytest.mark.parametrize(("rise", "going"), [(0.17, 0.28), (-0.17, 0.28), (0.14, 0.34), (-0.2, 0.25)])
def test_a_long_flight_gets_stair_clips_and_a_foot_on_every_tread(gambol, tmp_path, sole, rise, going):
    walked = Walked(gambol, tmp_path, stairs(12, rise, going), [at(0, 0, 0), at(0, 12 * rise, 11)])
    walked.assert_feet_keep_to_it(sole)
    way = "stairs_up" if rise > 0 else "stairs_down"
    assert all(name.startswith(way) for name in walked.clips_between(4.3, 4 + 10 * going))
    assert not any(name.startswith("stairs") for name in walked.clips_between(0, 2) | walked.clips_between(10, 11))
    toes = np.concatenate([walked.take[side + "ToeBase"][walked.still(side + "ToeBase")] for side in SIDES])
    assert set(np.round(heights_under(walked.triangles, toes) / rise)) == set(range(13))


@pytest.mark.parametrize("rise", [0.18, -0.18])
def test_three_captured_steps_make_a_flight_of_eight_on_time(gambol, tmp_path, cmu, rise):
    library, sole = cmu("14_2[123]")
    walked = Walked(gambol, tmp_path, stairs(8, rise, 0.29), [at(0, 0, 0), at(0, 8 * rise, 9, 13)], library)
    walked.assert_feet_keep_to_it(sole)
    assert walked.clips_between(4.3, 5.8) <= STAIR_CLIPS
    assert walked.take.distances(0, 9)[walked.take.frame(13)] < 0.01


def test_climbing_clips_are_kept_for_rough_ground_and_never_shown_on_a_floor(gambol, tmp_path, cmu):
    library, sole = cmu("14_2[123]", "03_0[123]")
    route = [position(0, 0, 0), span("idle", 0, 2), position(1, 3, 9), position(-1, 6)]
    _, report = solve(gambol, tmp_path, route, library=library)
    assert not {use["clip"] for use in report["clips"]} & (STAIR_CLIPS | ROUGH_CLIPS)
    assert not Walked(gambol, tmp_path, block(0, 4, 1), route, library).clips() & (STAIR_CLIPS | ROUGH_CLIPS)
    heights = [0.12, 0.3, 0.1, 0.22, 0.02, 0.2, 0.35, 0.15]
    slabs = [(3 + 0.55 * (slab + end), height) for slab, height in enumerate(heights) for end in (0, 1)]
    walked = Walked(
        gambol, tmp_path, strip([(-3, 0), (3, 0), *slabs, (7.4, 0), (20, 0)]), [route[0], at(0, 0, 10)], library
    )
    walked.assert_feet_keep_to_it(sole)
    assert walked.clips() & ROUGH_CLIPS


def test_flat_walks_cross_a_hill_and_a_kerb(gambol, tmp_path, cmu):
    library, sole = cmu()
    for ground in (field(hill), block(0.16, 3, 4)):
        Walked(gambol, tmp_path, ground, [at(0, 0, 0), at(0, 0, 12)], library).assert_feet_keep_to_it(sole)


LEAPS = {
    "ledge": (stairs(1, -1, 1, 6), -1),
    "box": (block(0.45, 6, 0.4), 0),
    "gap": (strip([(-3, 0), (6, 0)]) + strip([(6.7, 0), (20, 0)]), 0),
}


@pytest.mark.parametrize("name", LEAPS)
def test_what_cannot_be_stepped_is_jumped(gambol, tmp_path, sole, name):
    ground, end = LEAPS[name]
    walked = Walked(gambol, tmp_path, ground, [at(0, 0, 0), at(0, end, 12)])
    walked.assert_feet_keep_to_it(sole)
    (jump,) = [label for label in walked.report["labels"] if label["name"] == "jump"]
    hips = walked.take["Hips"][:, 2]
    assert hips[walked.take.frame(jump["from"])] < 6 < hips[walked.take.frame(jump["to"])]


def test_a_low_box_is_stepped_on_unless_a_jump_is_asked_for(gambol, tmp_path, sole):
    for asked in ([], [{"type": "label", "label": "jump", "at": [0, 0, 6.2]}]):
        walked = Walked(gambol, tmp_path, block(0.2, 6, 0.4), [at(0, 0, 0), *asked, at(0, 0, 12)])
        walked.assert_feet_keep_to_it(sole)
        assert len([label for label in walked.report["labels"] if label["name"] == "jump"]) == len(asked)


def test_a_jump_with_only_a_time_waits_on_the_ledge(gambol, tmp_path, sole):
    route = [at(0, 0, 5.6), {"type": "label", "label": "jump", "time": 4}, at(0, -1, 10)]
    walked = Walked(gambol, tmp_path, LEAPS["ledge"][0], route)
    walked.assert_feet_keep_to_it(sole)
    hips = walked.take["Hips"][:, 1]
    assert hips[walked.take.frame(3)] > 0.5 > hips[walked.take.frame(5)]


def test_a_place_s_height_chooses_the_floor(gambol, tmp_path, sole):
    # A yard, and over it a deck 0.2 m thick with a ramp up to it.
    ground = strip([(-3, 0), (20, 0)], 6) + strip([(0, 0), (9, 2.4), (16, 2.4), (16, 2.2), (9, 2.2)], 1.5)
    for start, height in (((0, 0, -2), 2.4), ((-4, 0, 13), 0)):
        walked = Walked(gambol, tmp_path, ground, [at(*start), at(0, height, 13)])
        walked.assert_feet_keep_to_it(sole)
        assert 0.7 < walked.take["Hips"][-1, 1] - height < 1.1
    shot = write_shot(tmp_path, [at(-4, 0, 13), at(0, 2.4, 13)], ground="ground.obj")
    gambol.refuses("solve", shot, "-o", tmp_path / "no.glb", saying=["rises 2.40 m at [-1.5"])


WALL = quads(((-2, 0, 5), (2, 0, 5), (2, 3, 5), (-2, 3, 5)))
REFUSALS = {
    "cliff": (stairs(1, 1.5, 1), 8, ["constraints[1]", "rises 1.50 m at [0, 0, 3.9"]),
    "precipice": (stairs(1, -6, 1), 8, ["drops 6.00 m at [0, 0, 4]"]),
    "steep": (strip([(-3, 0), (4, 0), (6, 2.6), (20, 2.6)]), 8, ["rises", " m in ", "no clip can climb"]),
    "hole": (strip([(-3, 0), (4, 0)]) + strip([(9, 0), (20, 0)]), 12, ["leaves the ground at [0, 0, "]),
    "wall": (block(0, 4, 1) + WALL, 8, ["a wall", "at [0, 0, 4.9"]),
    "off": (block(0, 4, 1), 25, ["constraints[1]", "no ground under it", "z from -3.00 to 20.00"]),
    "upright": (WALL, 8, ["ground.obj", "upright"]),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_ground_that_cannot_be_crossed_is_refused_with_its_place(gambol, tmp_path, name):
    ground, end, saying = REFUSALS[name]
    shot = write_shot(tmp_path, [at(0, 0, 0), at(0, 0, end)], ground=save(tmp_path, ground).name)
    gambol.refuses("solve", shot, "-o", tmp_path / "take.glb", saying=saying)
    assert not (tmp_path / "take.glb").exists()


def test_another_character_keeps_to_the_stairs(gambol, corpus, tmp_path):
    character = str(corpus / "characters/gltf/UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf")
    walked = Walked(gambol, tmp_path, stairs(6, 0.15, 0.3), [at(0, 0, 0), at(0, 0.9, 8)], character=character)
    (figure,) = gambol.json("check", tmp_path / "take.glb", "--ground", walked.file)["figures"]
    assert figure["planted_cm_per_s"] < 1 and figure["lowest_cm"] > 0


def test_a_fall_with_no_way_up_can_end_a_take(gambol, starter_folder, tmp_path):
    library = {"clips": [str(starter_folder / f"{name}.bvh") for name in ("idle", "walk*", "fall")]}
    fall = {"type": "label", "label": "fall", "time": 6}
    take, _ = solve(gambol, tmp_path, [position(0, 0), position(0, 4, 4.5), fall], library=library)
    assert take["Hips"][-1, 1] < 0.25 and take["Head"][-1, 1] < 0.35


@pytest.mark.parametrize("name", ["hill", "stairs"])
def test_the_examples_are_clean(gambol, root, tmp_path, name):
    shot = root / f"examples/ground/{name}.json"
    assert gambol("solve", shot, "-o", tmp_path / "take.glb").stderr.count("warning") == 0
    ground = shot.parent / json.loads(shot.read_text())["ground"]
    assert gambol.json("check", tmp_path / "take.glb", "--ground", ground)["clean"]
