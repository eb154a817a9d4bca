import itertools

import numpy as np
import pytest
from gltf_files import Gltf
from outside import blender_joints, motion_reader
from posing import assert_near, joints_at, saved
from scipy.spatial.transform import Rotation

ARM = """HIERARCHY
ROOT Base
{
  OFFSET 1 2 3
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Épaule gauche
  {
    OFFSET 10.5 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT Hand
    {
      OFFSET 20 0 0
      CHANNELS 0
      End Site
      {
        OFFSET 5 0 0
      }
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 0 0 0 0 0 0 0 0
1.5 0 0 90 0 0 90 0 0
3 0 0 0 0 0 0 0 0
"""
ARM_AT_HALF = {"Base": [1.5, 0, 0], "Épaule gauche": [1.5, 10.5, 0], "Hand": [-18.5, 10.5, 0]}


def assert_joints(found, wanted, tolerance):
    assert_near([found[name] for name in wanted], list(wanted.values()), tolerance)


def numbers(file):
    return np.array(file.read_text().split("Time:")[1].split(), float)


def hierarchy(file):
    words = file.read_text().split("MOTION")[0].split()
    return [float(word) if word[-1].isdigit() and not word[0].isalpha() else word for word in words]


SPELLINGS = {
    "plain": ARM,
    "crlf": ARM.replace("\n", "\r\n"),
    "cr": ARM.replace("\n", "\r"),
    "blank lines": ARM.replace("\n", " \n\n\t\n"),
    "bom": "\ufeff" + ARM,
    "utf-16": ARM.encode("utf-16"),
    "utf-16 big-endian": ARM.encode("utf-16-be"),
    "windows-1252": ARM.encode("cp1252"),
    "other case": ARM.replace("OFFSET", "offset").replace("JOINT", "Joint").replace("rotation", "ROTATION"),
    "braces on the line": ARM.replace("Base\n{", "Base{").replace("gauche\n  {", "gauche {"),
    "one line": " ".join(ARM.split()),
    "decimal commas": ARM.replace(".", ","),
    "signs and exponents": ARM.replace("1.5 0 0 90", "+15e-1 -0. +.0 9E+1").replace("10.5", "+1.05e1"),
    "long digits": ARM.replace("1.5 0", "1.500000000000000000000001 0"),
    "comments": "# by hand\n" + ARM.replace("MOTION", "// the keys\nMOTION") + "# end\n",
    "loose colons": ARM.replace("Frames: ", "frames:").replace("Time:", "time :"),
    "wrapped frames": ARM.replace("0 90 0 0 90", "0\n90 0 0\n90"),
    "no last line end": ARM.rstrip(),
    "no-break spaces": ARM.replace("0 ", "0\u00a0"),
    "dos end mark": ARM + "\x1a",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_the_same(gambol, tmp_path, spelling):
    file = saved(tmp_path, "no-extension" if spelling != "comments" else "arm.bvh", SPELLINGS[spelling])
    assert gambol("info", file).stderr == ""
    assert_joints(joints_at(gambol, file, 0.5, "--native"), ARM_AT_HALF, 1e-5)


@pytest.mark.parametrize("order", map("".join, itertools.permutations("XYZ")))
def test_channel_orders_match_scipy_and_survive_resampling(gambol, tmp_path, order):
    channels = " ".join(f"{axis}rotation" for axis in order)
    text = ARM.replace("3 Zrotation Xrotation Yrotation", f"3 {channels}").replace("20 0 0", "20 7 -3")
    file = saved(tmp_path, "arm.bvh", text.replace("90 0 0 90 0 0", "0 0 0 -3750 89.99 170"))
    hand = np.array([12, 0, 0]) + Rotation.from_euler(order, [-3750, 89.99, 170], degrees=True).apply([20, 7, -3])
    assert_near(joints_at(gambol, file, 0.5, "--native")["Hand"], hand)
    gambol("convert", file, tmp_path / "fine.bvh", "--fps", 8)
    assert hierarchy(tmp_path / "fine.bvh") == hierarchy(file)
    for time in (0.25, 0.5, 0.875):
        wanted = joints_at(gambol, file, time, "--native")
        assert_joints(joints_at(gambol, tmp_path / "fine.bvh", time, "--native"), wanted, 5e-5)


@pytest.mark.parametrize(
    ("written", "fps"),
    [
        (".0083333", 120),
        ("0.0333333", 30),
        ("0.033", 30),
        ("0.016666", 60),
        ("0.041667", 24),
        ("0.04", 25),
        ("0.008", 125),
        ("0.033367", 30 / 1.001),
        ("0.08", 12.5),
    ],
)
def test_rounded_frame_times(gambol, tmp_path, written, fps):
    (clip,) = gambol.json("info", saved(tmp_path, "arm.bvh", ARM.replace("Time: 0.5", f"Time: {written}")))["clips"]
    assert (clip["name"], clip["fps"], clip["duration"]) == ("arm", pytest.approx(fps), pytest.approx(2 / fps))


@pytest.mark.parametrize(
    ("text", "warning", "duration"),
    [
        (ARM.replace("Frames: 3", "Frames: 2"), "says 2 frames but holds 3", 1),
        (ARM.replace("Frames: 3", "Frames: 99999999999"), "but holds 3", 1),
        (ARM[:-8], "cut short", 0.5),
    ],
    ids=["more", "fewer", "cut"],
)
def test_the_frames_that_are_there_are_read_with_a_warning(gambol, tmp_path, text, warning, duration):
    file = saved(tmp_path, "arm.bvh", text)
    assert warning in gambol("info", file).stderr
    assert gambol.json("info", file)["clips"][0]["duration"] == duration


@pytest.mark.parametrize(
    ("right", "wrong", "saying"),
    [
        ("Time: 0.5", "Time: fast", [":23:", '"fast"']),
        ("Time: 0.5", "Time: 0", [":23:", "positive"]),
        ("1.5 0 0 90", "1.5 0 90", [":25:", "8 values for 9 channels"]),
        ("1.5 0 0 90", "1.5 nan 0 90", [":25:", '"nan"']),
        ("10.5 0 0", "10.5 0", [":9:", "OFFSET"]),
        ("3 Zrotation", "3 Wrotation", [":9:", "Wrotation"]),
        ("CHANNELS 0", "CHANNELS 4000000000", [":13:", "Hand"]),
        ("}\nMOTION", "MOTION", [":20:", "Base"]),
    ],
)
def test_damage_is_refused_by_line(gambol, tmp_path, right, wrong, saying):
    gambol.refuses("info", saved(tmp_path, "arm.bvh", ARM.replace(right, wrong)), saying=["arm.bvh", *saying])


def test_scale_channels_and_two_roots_are_played_and_kept(gambol, tmp_path):
    text = """HIERARCHY ROOT A { OFFSET 0 0 0 CHANNELS 2 Xscale Yrotation
        JOINT B { OFFSET 2 0 0 CHANNELS 1 Yposition End Site { OFFSET 1 0 0 } } }
        ROOT C { OFFSET 0 0 7 CHANNELS 1 Xposition }
        MOTION Frames: 1 Frame Time: 0.1
        3 90 4 5"""
    file = saved(tmp_path, "odd.bvh", text)
    assert_joints(joints_at(gambol, file, 0, "--native"), {"B": [0, 4, -6], "C": [5, 0, 7]}, 1e-5)
    gambol("convert", file, tmp_path / "copy.bvh")
    assert hierarchy(tmp_path / "copy.bvh") == hierarchy(file)
    assert list(numbers(tmp_path / "copy.bvh")) == [0.1, 3, 90, 4, 5]


def test_unit_and_up_can_be_given(gambol, tmp_path):
    file = saved(tmp_path, "arm.bvh", ARM)
    assert "guessed" in gambol("info", file).stdout
    info = gambol.json("info", file, "--unit", "in", "--up", "z")
    assert (info["unit"], info["up"], info["unit_guessed"]) == (0.0254, "z", False)
    assert_near(joints_at(gambol, file, 0.5, "--unit", "mm", "--up", "z")["Hand"], [-0.0185, 0, -0.0105], 1e-7)


def test_every_real_file_gets_its_unit_and_up_axis(gambol, corpus):
    cmu = 0.0254 / 0.45
    known = {
        "05_20-mb": (cmu, "y"),
        "131_03": (cmu, "y"),
        "makehuman_benchmark": (0.1, "z"),
        "quaternius_death01-blender": (1, "z"),
    }
    files = sorted((corpus / "mocap").rglob("*.bvh"))
    assert len(files) > 150
    for file in files:
        info = gambol.json("info", file)
        assert (info["unit"], info["up"]) == known.get(file.stem, (cmu if file.parent.name == "cmu" else 0.01, "y")), (
            file
        )


@pytest.mark.parametrize(("unit", "per_cm"), [(1, 0.01), (0.3048, 1 / 30.48), (0.0254, 1 / 2.54), (0.001, 10)])
def test_other_units_and_z_up_are_found(gambol, corpus, tmp_path, unit, per_cm):
    """A real walk, scaled, and stood along Z by its root's channels alone."""
    head, keys = (corpus / "mocap/other/accad/Male1_B3_Walk.bvh").read_text().split("Time:")
    lines = [
        "OFFSET " + " ".join(str(float(word) * per_cm) for word in line.split()[1:]) if "OFFSET" in line else line
        for line in head.splitlines()
    ]
    rows = np.loadtxt(keys.splitlines()[1:])
    turn = Rotation.from_euler("x", 90, degrees=True)
    rows[:, :3] = turn.apply(rows[:, :3]) * per_cm
    rows[:, 3:6] = (turn * Rotation.from_euler("ZXY", rows[:, 3:6], degrees=True)).as_euler("ZXY", degrees=True)
    np.savetxt(tmp_path / "walk.bvh", rows, header="\n".join(lines) + "Time: 0.0333333", comments="")
    info = gambol.json("info", tmp_path / "walk.bvh")
    assert (info["unit"], info["up"]) == (unit, "z")


def test_real_files_match_another_reader_and_are_rewritten_with_every_number(gambol, corpus, judges, tmp_path):
    mocap = corpus / "mocap"
    for file in [mocap / "cmu/16_15.bvh", mocap / "other/accad/Male1_A9_LieDown.bvh", *(mocap / "other").glob("*.bvh")]:
        motion = motion_reader(judges).read(file)
        frame = len(motion.positions) * 2 // 3
        found = joints_at(gambol, file, frame / round(motion.fps), "--native")
        wanted = [motion.positions[frame, motion.names.index(name)] for name in found]
        assert_near(list(found.values()), wanted, 1e-6 * np.abs(wanted).max())  # Floats against doubles.
        gambol("convert", file, tmp_path / "copy.bvh")
        assert hierarchy(tmp_path / "copy.bvh") == hierarchy(file), file
        assert np.array_equal(numbers(tmp_path / "copy.bvh"), numbers(file)), file


def test_makehuman_positions_are_noticed_and_can_be_added_to_offsets(gambol, corpus, tmp_path):
    file = corpus / "mocap/other/makehuman_benchmark.bvh"
    assert "--relative-positions" in gambol("info", file).stderr
    assert gambol("convert", file, tmp_path / "whole.bvh", "--relative-positions").stderr == ""
    joints = joints_at(gambol, tmp_path / "whole.bvh", 0)
    assert_near(np.linalg.norm(joints["foot.R"] - joints["lowerleg02.R"]), 0.2049, 1e-3)  # Its OFFSET's length.


@pytest.mark.parametrize(
    ("name", "clip"),
    [
        ("Knight.glb", "Jump_Full_Long"),
        ("RobotExpressive.glb", "Dance"),
        ("CesiumMan.glb", "animation0"),
        ("BoxAnimated.glb", "animation0"),
        ("RecursiveSkeletons.glb", "Track0"),
    ],
)
def test_gltf_becomes_bvh_in_centimetres_on_the_same_time_line(gambol, corpus, judges, tmp_path, name, clip):
    file = corpus / "characters/gltf" / name
    gambol("convert", file, tmp_path / "out.bvh", "--clip", clip)
    motion = motion_reader(judges).read(tmp_path / "out.bvh")
    assert motion.parents.count(-1) == 1
    for frame in (0, 7, len(motion.positions) - 1):
        wanted = joints_at(gambol, file, frame / motion.fps, "--clip", clip)
        wanted = {name: at for name, at in wanted.items() if "#" not in name and f"{name}_2" not in motion.names}
        found = dict(zip(motion.names, motion.positions[frame] / 100, strict=True))
        assert_joints(found, wanted, 2e-5 * max(1, np.abs(list(wanted.values())).max()))


def test_written_angles_neither_wrap_nor_flip_and_uneven_scale_is_kept(gambol, tmp_path):
    nodes = [
        {"name": "a{\nb", "children": [1]},
        {"name": "mid", "scale": [1, -2, 3], "children": [2]},
        {"name": "bent", "rotation": [0.5, 0.5, 0.5, 0.5], "translation": [0, 1, 1], "children": [3]},
        {"name": "end", "translation": [1, 2, 3]},
    ]
    gltf, times = Gltf(nodes=nodes), np.arange(73) / 30
    gltf.channel(0, "rotation", times, Rotation.from_euler("x", times[:, None] * 300, degrees=True).as_quat())
    gltf.channel(2, "rotation", times, Rotation.from_euler("y", times[:, None] * 50, degrees=True).as_quat())
    file = gltf.save(tmp_path / "spin.gltf")
    gambol("convert", file, tmp_path / "spin.bvh")
    rows = numbers(tmp_path / "spin.bvh")[1:].reshape(73, -1)
    assert_near(rows[:, 3:6], np.outer(times * 300, [0, 1, 0]), 1e-3)  # Through gimbal lock four times.
    found = joints_at(gambol, tmp_path / "spin.bvh", 1, "--unit", "cm", "--up", "y")
    assert "a__b" in found
    assert_near(found["end"], joints_at(gambol, file, 1)["end"])


def test_blender_reads_a_written_bvh(gambol, corpus, judges, tmp_path):
    file = corpus / "characters/gltf/Fox.glb"
    gambol("convert", file, tmp_path / "fox.bvh", "--clip", "Walk", "--unit", "cm")
    tracks = blender_joints(judges, tmp_path / "fox.bvh")
    wanted = joints_at(gambol, file, 10 / 24, "--clip", "Walk", "--unit", "cm")
    assert_joints({name: track[10] / 100 for name, track in tracks.items()}, wanted, 1e-4)
