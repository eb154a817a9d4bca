"""What a newcomer gets wrong is named, and costs nothing."""

import json
import shutil

import pytest
from PIL import Image, ImageDraw
from posing import saved
from solving import position, write_shot

WALK = [position(0, 0), position(0, 3)]
MIX = {
    "character": "hero.glb",
    "duration": 1,
    "animations": [{"name": "walk"}],
    "cues": [{"time": 0, "do": "play", "name": "walk"}],
}


@pytest.fixture(scope="module")
def mannequin(gambol, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mannequin")
    gambol("starter", folder)
    return folder / "mannequin.glb"


@pytest.fixture
def hero(mannequin, tmp_path):
    return shutil.copy(mannequin, tmp_path / "hero.glb")


def test_no_result_replaces_the_character_that_it_is_made_from(gambol, hero, mannequin, starter_folder, tmp_path):
    for command in (
        ["solve", write_shot(tmp_path, WALK, character=hero.name)],
        ["bake", saved(tmp_path, "mix.json", json.dumps(MIX))],
        ["retarget", starter_folder / "walk.bvh", "--to", hero],
        ["pose", hero],
    ):
        gambol.refuses(*command, "-o", tmp_path / "." / hero.name, saying=["hero.glb", "character", "another name"])
    assert hero.read_bytes() == mannequin.read_bytes()


@pytest.mark.parametrize("clips", ["mocap", "mocap/*.bvh", "mocap/walk.bvh"])
def test_no_take_replaces_a_clip_of_its_library(gambol, starter_folder, tmp_path, clips):
    clip = saved(tmp_path, "mocap/walk.bvh", (starter_folder / "walk.bvh").read_bytes())
    gambol.refuses("solve", write_shot(tmp_path, WALK, {"clips": [clips]}), "-o", clip, saying=["library"])


def test_no_take_replaces_its_crowds_table(gambol, tmp_path):
    gambol("solve", write_shot(tmp_path, WALK), "-o", tmp_path / "seats.geo")
    shot = write_shot(tmp_path, WALK, crowds=[{"name": "c", "points": "seats.geo", "duration": 1}])
    gambol.refuses("solve", shot, "-o", tmp_path / "seats.geo", saying=["a table of the shot"])


@pytest.mark.parametrize("gait", ["walk", "run"])
def test_a_cycle_that_is_played_in_place_is_called_so(gambol, starter_folder, tmp_path, gait):
    gambol("loop", starter_folder / f"{gait}.bvh", "--in-place", "-o", tmp_path / "treadmill.bvh")
    assert "played in place" in gambol("check", tmp_path / "treadmill.bvh", code=1).stdout
    warnings = gambol("graph", tmp_path / "treadmill.bvh", starter_folder).stderr
    assert "played in place take an agent nowhere: treadmill;" in warnings


def test_a_sculpt_of_another_frame_names_that_frame(gambol, hero, tmp_path):
    gambol("pose", hero, "--clip", "run", "--time", 1.4, "-o", tmp_path / "posed.obj")
    lines = (tmp_path / "posed.obj").read_text().splitlines()
    for index in [index for index, line in enumerate(lines) if line.startswith("v ")][:12]:
        _, x, *rest = lines[index].split()
        lines[index] = " ".join(["v", str(float(x) + 0.02), *rest])
    sculpt = saved(tmp_path, "sculpt.obj", "\n".join(lines))
    fixes = tmp_path / "hero.corrections"
    gambol("correct", "new", fixes, "--rest", hero)
    assert "no correction yet" in gambol("correct", "apply", fixes, sculpt, "-o", tmp_path / "same.obj").stderr
    gambol.refuses("correct", "apply", hero, fixes, "-o", tmp_path / "out.glb", saying=["hero.glb", "set's file first"])
    add = ["correct", "add", fixes, "--name", "dent", "--posed", hero, "--clip", "run", "--sculpt", sculpt, "--time"]
    gambol.refuses(*add, 1.5, saying=["sculpt.obj", "give --time 1.4"])
    gambol(*add, 1.4)


def test_frames_given_for_seconds_are_noticed(gambol, hero, tmp_path):
    assert "before 900 s" in gambol("pose", hero, "--time", 900).stderr
    mix = saved(
        tmp_path, "mix.json", json.dumps(MIX | {"cues": [*MIX["cues"], {"time": 90, "do": "play", "name": "walk"}]})
    )
    assert "the cue at 90 s" in gambol("bake", mix, "-o", tmp_path / "out.glb").stderr


def test_places_with_z_up_and_characters_in_another_unit_are_noticed(gambol, hero, tmp_path):
    shot = write_shot(tmp_path, [position(0, 0), {"type": "position", "at": [2, 5, 0]}])
    assert "differ in y" in gambol("solve", shot, "-o", tmp_path / "out.take").stderr
    gambol.refuses("preview", shot, "-o", tmp_path / "out.png", saying=["shot.json", "gambol solve"])
    gambol("convert", hero, tmp_path / "tiny.glb", "--unit", "cm")
    shot = write_shot(tmp_path, [position(0, 0), position(0, 0.05)], character="tiny.glb")
    assert "0.01 times as long" in gambol("solve", shot, "-o", tmp_path / "out.take").stderr


def test_a_skeleton_that_is_forced_on_a_drawing_is_called_a_guess(gambol, tmp_path):
    figure = Image.new("RGBA", (80, 60))
    ImageDraw.Draw(figure).ellipse((10, 15, 70, 45), "red")
    figure.save(tmp_path / "egg.png")
    new = ["puppet", "new", tmp_path / "egg.png", "--motion", "walk", "-o", tmp_path / "egg.puppet"]
    assert "a guess" in gambol(*new).stderr
    assert "a guess" not in gambol(*new, "--body", "human").stderr


def test_no_correction_replaces_what_it_corrects(gambol, hero, tmp_path):
    fixes, frames = tmp_path / "hero.corrections", tmp_path / "frames"
    gambol("correct", "new", fixes, "--rest", hero)
    gambol("correct", "apply", fixes, hero, "--clip", "walk", "--fps", 2, "-o", frames)
    pattern = frames / "frame_####.obj"
    first = min(frames.glob("*.obj"))
    for *source, output in (
        (hero, hero),
        (frames, frames),
        (pattern, frames),
        (frames, frames / "frame_%04d.obj"),
        (frames, "--frame", 1, first),
        (first, frames),
    ):
        gambol.refuses("correct", "apply", fixes, *source, "-o", output, saying=["made from", "another name"])
    gambol("correct", "apply", fixes, pattern, "-o", frames / "fixed_####.obj")


def test_an_animal_is_not_stood_on_two_legs_in_silence(gambol, corpus, hero, starter_folder, tmp_path):
    fox = corpus / "characters/gltf/Fox.glb"
    retarget = ["retarget", starter_folder / "walk.bvh", "-o", tmp_path / "out.glb", "--to"]
    assert "four legs" in gambol(*retarget, fox).stderr
    assert "four legs" in gambol(*retarget, corpus / "revisions/fox_run_fix/new.glb").stderr
    assert "four legs" not in gambol(*retarget, hero).stderr
    gambol("convert", fox, tmp_path / "fox.glb", "--unit", "cm")
    assert (
        "four legs"
        in gambol("solve", write_shot(tmp_path, WALK, character="fox.glb"), "-o", tmp_path / "a.take").stderr
    )


def test_an_animator_with_a_clip_of_another_rig_is_pointed_to_retarget(gambol, hero, starter_folder, tmp_path):
    saved(tmp_path, "other.bvh", (starter_folder / "walk.bvh").read_text().replace("Hips", "pelvis"))
    mix = saved(tmp_path, "mix.json", json.dumps(MIX | {"animations": [{"name": "walk", "file": "other.bvh"}]}))
    gambol.refuses("bake", mix, "-o", tmp_path / "out.glb", saying=["mix.json", '"pelvis"', "gambol retarget"])


def test_no_name_sends_control_characters_to_the_terminal(gambol, tmp_path):
    name = "a\x1b[2Jb"
    file = saved(tmp_path, "odd.gltf", json.dumps({"asset": {"version": "2.0"}, "nodes": [{"name": name}]}))
    for said in (gambol("info", file).stdout, gambol("pose", file).stdout, gambol("info", name, code=2).stderr):
        assert "a?[2Jb" in said
