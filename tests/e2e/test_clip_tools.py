"""trim, loop, mirror, clean, resample and label."""

import json
import shutil

import numpy as np
import pytest
from checking import checked
from outside import gltf_errors, motion_reader
from posing import assert_near, joints_at, mesh_at

FLIP = np.array([-1, 1, 1])


@pytest.fixture
def read(judges):
    return motion_reader(judges).read


@pytest.fixture
def walk(corpus, tmp_path):
    return shutil.copy(corpus / "mocap/cmu/16_15.bvh", tmp_path / "walk.bvh")


def labels(gambol, *arguments):
    return [(it["name"], it["from"], it["to"], it.get("peak")) for it in gambol.json("label", *arguments)["labels"]]


def test_trim_keeps_a_captures_own_frames(gambol, read, walk, tmp_path):
    gambol("trim", walk, "--from", 1, "--to", 2.5, "-o", tmp_path / "part.bvh")
    assert_near(read(tmp_path / "part.bvh").positions, read(walk).positions[120:301], 2e-3)
    gambol("trim", walk, "--frames", "--from", 10, "--to", 19, "-o", tmp_path / "part.bvh")
    assert_near(read(tmp_path / "part.bvh").positions, read(walk).positions[10:20], 2e-3)
    gambol.refuses("trim", walk, "--from", 9, "-o", tmp_path / "x.bvh", saying=["walk.bvh", "runs from 0 to 3.9"])


def test_trim_cuts_stepped_linear_and_cubic_keys_where_they_are(gambol, corpus, tmp_path):
    source = next((corpus / "characters/gltf/InterpolationTest").glob("*.gltf"))
    gambol("trim", source, "--from", 0.23, "--to", 1.41, "-o", tmp_path / "part.glb")
    assert gltf_errors(tmp_path / "part.glb") == []
    for clip in gambol.json("info", source)["clips"]:
        for time in (0.1, 1.15):
            found = mesh_at(gambol, tmp_path, tmp_path / "part.glb", time, "--clip", clip["name"]).points
            # A cut moves a cubic rotation a little, since its new key must be of unit length.
            tolerance = 0.02 if "Cubic" in clip["name"] and "Rot" in clip["name"] else 1e-4
            assert_near(found, mesh_at(gambol, tmp_path, source, time + 0.23, "--clip", clip["name"]).points, tolerance)


@pytest.mark.parametrize("tool", [["mirror"], ["loop"], ["resample", "--fps", 60], ["trim"]])
def test_morph_curves_are_kept(gambol, corpus, tmp_path, tool):
    source = corpus / "characters/gltf/AnimatedMorphCube.glb"
    gambol(tool[0], source, *tool[1:], "-o", tmp_path / "out.glb")
    assert_near(
        mesh_at(gambol, tmp_path, tmp_path / "out.glb", 1).points, mesh_at(gambol, tmp_path, source, 1).points, 1e-3
    )


@pytest.mark.parametrize("file", ["cmu/16_15.bvh", "cmu/16_35.bvh", "other/accad/Male1_B1_StandToWalk.bvh"])
def test_a_loop_is_one_stride_and_has_no_seam(gambol, corpus, read, tmp_path, file):
    loop = gambol.json("loop", corpus / "mocap" / file, "--repeat", 3, "-o", tmp_path / "loop.glb")["loops"][0]
    assert 0.7 < loop["to"] - loop["from"] < 1.3 and np.linalg.norm(loop["travel"]) > 1.1
    fps = gambol.json("info", tmp_path / "loop.glb")["clips"][0]["fps"]
    joints = read(tmp_path / "loop.glb", fps).positions
    steps = round((loop["to"] - loop["from"]) * fps)
    assert_near(joints[steps : 2 * steps], joints[:steps] + loop["travel"], 1e-3)
    jolts = np.linalg.norm(np.diff(joints, 2, axis=0), axis=2).max(axis=1)
    assert jolts[steps - 1] <= jolts[: steps - 2].max()
    assert checked(gambol, tmp_path / "loop.glb")["planted_cm_per_s"] < 1


def test_a_loop_in_place_stays_over_the_origin(gambol, read, walk, tmp_path):
    gambol("loop", walk, "--in-place", "-o", tmp_path / "loop.glb")
    motion = read(tmp_path / "loop.glb", 120)
    assert_near(motion.positions[-1], motion.positions[0], 1e-4)
    assert np.abs(motion.track("Hips")[:, [0, 2]]).max() < 0.06
    assert (motion.track("LeftUpLeg") - motion.track("RightUpLeg"))[:, 0].min() > 0.15


def test_a_loop_finds_the_period_of_a_pendulum(gambol, tmp_path):
    angles = 40 * np.sin(2 * np.pi * np.arange(100) / 37) + np.arange(100) * 0.02
    (tmp_path / "swing.bvh").write_text(
        "HIERARCHY\nROOT pivot\n{\nOFFSET 0 100 0\nCHANNELS 1 Zrotation\nJOINT bob\n{\nOFFSET 0 -80 0\n"
        "CHANNELS 0\nEnd Site\n{\nOFFSET 0 -5 0\n}\n}\n}\nMOTION\nFrames: 100\nFrame Time: 0.04\n"
        + "\n".join(map(str, angles))
    )
    loop = gambol.json("loop", tmp_path / "swing.bvh", "-o", tmp_path / "loop.glb")["loops"][0]
    assert loop["to"] - loop["from"] == pytest.approx(37 * 0.04)
    assert_near(
        joints_at(gambol, tmp_path / "loop.glb", 37 * 0.04)["bob"], joints_at(gambol, tmp_path / "loop.glb", 0)["bob"]
    )
    gambol.refuses("loop", tmp_path / "swing.bvh", "--shortest", 8, "-o", tmp_path / "x.glb", saying=["no cycle"])


# A captured actor's two sides differ by a few centimetres, and keep their own lengths.
@pytest.mark.parametrize(
    ("file", "flags", "pairs", "tolerance"),
    [
        ("mocap/cmu/16_17.bvh", [], [("LeftHand", "RightHand"), ("RightFoot", "LeftFoot"), ("Head", "Head")], 0.04),
        (
            "mocap/other/accad/Male1_B9_WalkToTurnLeft90.bvh",
            [],
            [("LeftHand", "RightHand"), ("RightFoot", "LeftFoot")],
            0.06,
        ),
        ("characters/gltf/Knight.glb", ["--clip", "Throw"], [("hand.l", "hand.r"), ("toes.r", "toes.l")], 0.001),
    ],
)
def test_mirror_puts_each_joint_at_its_twins_reflection(gambol, corpus, tmp_path, file, flags, pairs, tolerance):
    gambol("mirror", corpus / file, *flags, "-o", tmp_path / "out.glb")
    for time in (0.5, 1):
        before, after = joints_at(gambol, corpus / file, time, *flags), joints_at(gambol, tmp_path / "out.glb", time)
        for joint, twin in pairs:
            assert_near(after[joint], before[twin] * FLIP, tolerance)


def test_clean_holds_feet_and_leaves_the_path(gambol, read, walk, tmp_path):
    gambol("clean", walk, "-o", tmp_path / "clean.bvh")
    assert checked(gambol, walk)["planted_cm_per_s"] > 3
    after = checked(gambol, tmp_path / "clean.bvh")
    assert after["planted_cm_per_s"] < 0.1 and after["glitches"] == [] and after["lowest_cm"] > 0
    assert_near(read(tmp_path / "clean.bvh").track("Hips")[3:, [0, 2]], read(walk).track("Hips")[3:, [0, 2]], 2e-3)


def test_resample_blends_no_t_pose_in(gambol, read, walk, tmp_path):
    gambol("resample", walk, "--fps", 40, "-o", tmp_path / "slow.bvh")
    found, source = read(tmp_path / "slow.bvh").positions, read(walk).positions
    assert_near(found[1:], source[3::3], 2e-3)
    # One arm of this capture leaves the T-pose only on frame 3. In CMU's units, 5 is 28 cm and 1 is under 6.
    assert np.abs(source[2] - source[3]).max() > 5
    assert_near(found[0], source[3], 1)


def test_labels_are_added_listed_carried_and_removed(gambol, walk, tmp_path):
    assert labels(gambol, walk) == []
    gambol("label", walk, "--add", "step left", "--from", 1, "--to", 2, "--peak", 1.75)
    gambol("trim", walk, "--from", 1.5, "-o", tmp_path / "part.glb")
    assert labels(gambol, tmp_path / "part.glb") == [("step left", 0, 0.5, 0.25)]
    gambol("mirror", walk, "-o", tmp_path / "other.bvh")
    assert labels(gambol, tmp_path / "other.bvh") == [("step right", 1, 2, 1.75)]
    gambol.refuses("label", walk, "--add", "late", "--from", 100, "--to", 200, saying=["walk.bvh", "seconds"])
    gambol.refuses("label", walk, "--remove", "hop", saying=["no such label"])
    assert labels(gambol, walk, "--remove", "step left") == []
    assert not (tmp_path / "walk.bvh.labels.json").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_label_file_of_version_1_is_read(gambol, root, walk, tmp_path, encoding):
    text = (root / "tests/samples/version-1.labels.json").read_text()
    (tmp_path / "walk.bvh.labels.json").write_text(text, encoding, newline="\r\n")
    assert labels(gambol, walk) == [("wave", 0.5, 1.5, 1), ("turn left", 2, 3, None)]


@pytest.mark.parametrize(
    ("content", "saying"),
    [
        (json.dumps({"gambol": 2, "labels": []}), ["version 2", "newer"]),
        (json.dumps({"labels": [{"name": "a", "form": 0, "to": 1}]}), ["labels[0]", '"form"', 'nearest is "from"']),
        (json.dumps({"labels": [{"name": "a", "from": 2, "to": 1}]}), ["labels[0]", "earlier one first"]),
        ('{"labels":\n[,]}', ["labels.json:2", "not JSON"]),
    ],
)
def test_a_bad_label_file_is_refused(gambol, walk, tmp_path, content, saying):
    (tmp_path / "walk.bvh.labels.json").write_text(content)
    gambol.refuses("label", walk, saying=["walk.bvh.labels.json", *saying])
