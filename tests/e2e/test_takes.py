"""Takes from the command line, and their exports as other programs read them."""

import json
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from outside import blender_joints, gltf_errors, motion_reader
from PIL import Image
from posing import joints_at, mesh_at
from solving import Take, position
from test_usd import openusd  # noqa: F401

CROWDS = [
    {"name": "walk", "count": 3, "area": [[0, 0, 0], [4, 0, 0], [4, 0, 4]], "travel": [0, 0, 3], "size": [0.8, 1.2]},
    {"name": "fans", "count": 5, "formation": {"at": [-5, 0, 0], "rise": 0.3}, "duration": 2, "variety": 2},
]
HERO = 'hé "ro"'


def shot_in(folder, name="shot", **more):
    (folder / f"{name}.json").write_text(json.dumps({"gambol": 1, "library": {"starter": True}} | more))
    return folder / f"{name}.json"


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    agents = [{"name": HERO, "constraints": [position(0, -3, 0), position(3, -4, 2.5)]}]
    obstacles = [{"at": [9, 0, 9], "radius": 0.4, "height": 1}]
    return shot_in(tmp_path_factory.mktemp("takes"), agents=agents, crowds=CROWDS, obstacles=obstacles)


@pytest.fixture(scope="module")
def take(gambol, shot):
    gambol("solve", shot, "-o", shot.with_suffix(".take"))
    return shot.with_suffix(".take")


@pytest.fixture(scope="module")
def wanted(gambol, take):
    return joints_at(gambol, take, 1)


@pytest.fixture(scope="module")
def stadium(gambol, tmp_path_factory):
    crowd = {"name": "fans", "count": 50000, "formation": {}, "duration": 20, "variety": 2}
    shot = shot_in(tmp_path_factory.mktemp("stadium"), crowds=[crowd])
    gambol("solve", shot, "-o", shot.with_suffix(".take"))
    return shot.with_suffix(".take")


def test_a_glb_is_the_same_from_the_shot_and_from_the_take(gambol, shot, take, wanted, tmp_path):
    gambol("solve", shot, "-o", tmp_path / "solved.glb", "--threads", 1)
    for name in ("converted.glb", "converted.gltf"):
        gambol("convert", take, tmp_path / name)
    assert (tmp_path / "solved.glb").read_bytes() == (tmp_path / "converted.glb").read_bytes()
    assert gltf_errors(tmp_path / "converted.glb", tmp_path / "converted.gltf") == []
    assert np.linalg.norm(Take(tmp_path / "converted.glb", HERO)["LeftHand"][30] - wanted[f"{HERO}:LeftHand"]) < 1e-5
    found = joints_at(gambol, tmp_path / "converted.gltf", 1)
    assert list(found) == list(wanted)
    assert max(np.linalg.norm(found[name] - at) for name, at in wanted.items()) < 1e-5


def test_check_finds_the_same_in_the_take_its_glb_and_one_agent(gambol, take, tmp_path):
    gambol("convert", take, tmp_path / "all.glb")
    gambol("convert", take, tmp_path / "one.glb", "--agent", "walk.1")
    figures = gambol.json("check", take)["figures"]
    assert len(figures) == 9
    for other in (
        gambol.json("check", tmp_path / "all.glb")["figures"] + gambol.json("check", tmp_path / "one.glb")["figures"]
    ):
        own = next(figure for figure in figures if figure["name"] == other["name"])
        assert own["planted_cm_per_s"] < 0.1
        for key in ("planted_cm_per_s", "slip_cm_per_s"):
            assert other[key] == pytest.approx(own[key], abs=0.01)


def test_shards_gather_into_the_same_bytes(gambol, shot, take, tmp_path):
    parts = [tmp_path / f"part{index}.take" for index in range(3)]
    for index, part in enumerate(parts):
        gambol("solve", shot, "--shard", f"{index}/3", "-o", part)
    gambol("gather", parts[2], tmp_path / "part[01].take", "-o", tmp_path / "whole.take")
    assert (tmp_path / "whole.take").read_bytes() == take.read_bytes()
    assert gambol.json("info", parts[1])["shard"] == {"index": 1, "count": 3}

    gambol("solve", shot, "--shard", "1/3", "--seed", 5, "-o", tmp_path / "other.take")
    output = ["-o", tmp_path / "none.take"]
    gambol.refuses("gather", parts[0], parts[2], *output, saying=["shard 1/3 is missing"])
    gambol.refuses("gather", *parts, parts[1], *output, saying=["part1.take", "also in"])
    gambol.refuses(
        "gather", parts[0], tmp_path / "other.take", parts[2], *output, saying=["other.take", "another shot"]
    )
    gambol.refuses("gather", shot, *output, saying=["shot.json", "not a take"])
    assert not (tmp_path / "none.take").exists()


def test_each_agent_gets_a_bvh(gambol, judges, take, wanted, tmp_path):
    gambol("convert", take, tmp_path / "out.bvh", "--agent", "walk", "--agent", "*.4")
    agents = ["fans.4", "walk.0", "walk.1", "walk.2"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"out.{agent}.bvh" for agent in agents]
    for agent in agents:
        motion = motion_reader(judges).read(tmp_path / f"out.{agent}.bvh")
        for joint in ("Hips", "LeftHand", "RightToeBase"):
            assert np.linalg.norm(motion.track(joint)[30] / 100 - wanted[f"{agent}:{joint}"]) < 1e-4


def test_blender_plays_the_fbx(gambol, judges, take, wanted, tmp_path):
    gambol("convert", take, tmp_path / "out.fbx", "--agent", "walk.[01]", "--agent", "fans.4")
    rigs = blender_joints(judges, tmp_path / "out.fbx")
    played = {name.split(":", 1)[1]: track for name, track in rigs.items()}  # Each name starts with its rig's.
    for name in (f"{agent}:{joint}" for agent in ("walk.0", "walk.1", "fans.4") for joint in ("LeftHand", "RightFoot")):
        assert np.linalg.norm(played[name][30] - wanted[name]) < 1e-3, name
    skin = mesh_at(gambol, tmp_path, take, 1, "--agent", "walk.[01]", "--agent", "fans.4").points
    read_back = mesh_at(gambol, tmp_path, tmp_path / "out.fbx", 1).points
    assert np.abs(np.sort(read_back, axis=0) - np.sort(skin, axis=0)).max() < 1e-3


def test_usd_agents_are_instances_that_play_their_own_motion(gambol, openusd, take, wanted, tmp_path):  # noqa: F811
    gambol("convert", take, tmp_path / "out.usda")
    stage = openusd(tmp_path / "out.usda", [1])
    assert stage["faults"] == []
    assert (stage["instances"], stage["prototypes"]) == (9, 1)
    (pose,) = stage["poses"]
    assert len(pose["joints"]) > 9 * 20
    for name, at in pose["joints"].items():
        assert np.linalg.norm(at - wanted[name]) < 1e-3, name
    skin = mesh_at(gambol, tmp_path, take, 1).points
    assert np.abs(np.sort(pose["points"], axis=0) - np.sort(skin, axis=0)).max() < 1e-3


def test_a_take_keeps_its_characters_when_their_files_have_gone(gambol, corpus, openusd, tmp_path):  # noqa: F811
    files = ["gltf/Knight.glb", "fbx/pab/arnaud.fbx"]
    (tmp_path / "sources").mkdir()
    copies = [shutil.copy(corpus / "characters" / file, tmp_path / "sources") for file in files]
    agents = [
        {"name": f"a{index}", "character": str(copy), "constraints": [position(index, 0, 0), position(index, 1.4, 2)]}
        for index, copy in enumerate([*copies, copies[0]])
    ]
    shot = shot_in(tmp_path, agents=agents)
    for name in ("out.take", "solved.glb"):
        gambol("solve", shot, "-o", tmp_path / name)
    shutil.rmtree(tmp_path / "sources")
    for name in ("out.glb", "out.usda"):
        gambol("convert", tmp_path / "out.take", tmp_path / name)
    assert (tmp_path / "out.glb").read_bytes() == (tmp_path / "solved.glb").read_bytes()
    assert gltf_errors(tmp_path / "out.glb") == []
    skin = mesh_at(gambol, tmp_path, tmp_path / "out.take", 1).points
    stage = openusd(tmp_path / "out.usda", [1])
    assert stage["prototypes"] == 2
    assert np.abs(np.sort(stage["poses"][0]["points"], axis=0) - np.sort(skin, axis=0)).max() < 1e-3
    from_glb = mesh_at(gambol, tmp_path, tmp_path / "out.glb", 1).points
    assert np.abs(np.ptp(from_glb, axis=0) - np.ptp(skin, axis=0)).max() < 1e-4


def test_a_large_crowd_is_small_and_exports_in_little_memory(gambol, stadium, tmp_path):
    assert stadium.stat().st_size < 50000 * 30
    assert "50000: fans.0" in gambol("info", stadium).stdout
    # A child of this process would start its peak at this process's size.
    export = ["/usr/bin/time", "--format=%M", gambol.path, "convert", stadium, tmp_path / "out.usda"]
    peak = int(subprocess.run(export, capture_output=True, text=True, check=True).stderr.split()[-1])
    assert peak < 400_000  # Kilobytes. Its poses would take 30 GB.
    assert (tmp_path / "out.usda").read_text().count("instanceable = true") == 50000
    gambol.refuses("convert", stadium, tmp_path / "out.fbx", saying=["out.fbx", "no room", "--agent"])
    gambol.refuses("convert", stadium, tmp_path / "out.glb", "--fps", 1000, saying=["out.glb", "GB", "--agent"])
    gambol.refuses("pose", stadium, "-o", tmp_path / "out.obj", saying=["vertices", "--agent"])


@pytest.mark.parametrize("name", ["out.fbx", "out.bvh"])
def test_ctrl_c_leaves_nothing(gambol, stadium, tmp_path, name):
    command = [gambol.path, "convert", stadium, tmp_path / name, "--agent", "fans.???"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as export:
        while export.poll() is None and not any(path.is_dir() or path.stat().st_size for path in tmp_path.iterdir()):
            time.sleep(0.02)
        export.send_signal(signal.SIGINT)
    assert export.returncode > 0
    assert list(tmp_path.iterdir()) == []


def test_previews_show_the_crowd_and_the_agent_followed(gambol, take, stadium, tmp_path):
    def colours(file, *flags):
        gambol("preview", file, "--time", 1, "--size", "320x180", "--no-captions", "-o", tmp_path / "out.png", *flags)
        red, _, blue = np.moveaxis(np.asarray(Image.open(tmp_path / "out.png").convert("RGB"), int), 2, 0)
        return (red > blue + 40).mean(), (blue > red + 40).mean()

    # The first agent is tan and the next crowd blue.
    assert min(colours(take)) > 0.001
    assert colours(take, "--follow", "walk.1")[1] > 2 * colours(take)[1]
    assert colours(stadium, "--agent", "fans.???")[0] > 0.002  # Four long rows, seen from afar.


def test_misuse_is_refused(gambol, take, starter_folder, tmp_path):
    clip = next(starter_folder.glob("*.bvh"))
    gambol.refuses("convert", take, tmp_path / "a.glb", "--agent", "wlak.1", saying=["shot.take", '"walk.1"'])
    gambol.refuses("convert", clip, tmp_path / "a.glb", "--agent", "x", saying=["not one"])
    gambol.refuses("convert", clip, tmp_path / "a.take", saying=["gambol solve"])
    (tmp_path / "cut.take").write_bytes(take.read_bytes()[:-100])
    gambol.refuses("info", tmp_path / "cut.take", saying=["cut.take", "cut short"])


def test_version_1_still_plays(gambol, root):
    """The file was made from a shot with hips at [1, 0, 2] at 0 s and at [2, 0, 3] at 1.2 s."""
    file = root / "tests/samples/version-1.take"
    recorded = json.loads(file.with_suffix(".pose.json").read_text())
    for seconds, place in ((0, [1, 2]), (1.2, [2, 3])):
        assert np.linalg.norm(joints_at(gambol, file, seconds)["hero:Hips"][[0, 2]] - place) < 0.003
    found = joints_at(gambol, file, 0.71)
    assert max(np.linalg.norm(found[name] - at) for name, at in recorded.items()) < 1e-4


def test_a_command_that_reads_no_takes_has_no_agent_flag(gambol):
    for command in (["diff"], ["similar"], ["correct", "apply"]):
        assert "--agent" not in gambol(*command, "--help").stdout
