import numpy as np
import pytest
from posing import assert_near, joints_at, saved
from scipy.spatial.transform import Rotation

ASF = """:version 1.10
:units
  length 0.5
  angle deg
:documentation
  begin name and length mean nothing here
:root
  order RZ RX TX TY TZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name hand
    direction 0 1 0
    length 1
    axis 0 0 0 XYZ
  end
  begin
    name arm
    direction 1 0 0
    length 4
    axis 10 20 30 ZXY
    dof ry rx l
    limits (-inf inf)
           (-10.0 10.0)
  end
:hierarchy
  begin
    arm hand
    root arm
  end
"""
AMC = ":FULLY-SPECIFIED\n:DEGREES\n1\nroot 0 0 0 0 0\narm 0 0 4\n2\nroot 15.5 40 1 2 3\narm 50 -70 6\n"


def hand_in_frame_2():
    axes = Rotation.from_euler("zxy", [30, 10, 20], degrees=True)
    arm = axes * Rotation.from_euler("yx", [50, -70], degrees=True) * axes.inv()
    return [1, 2, 3] + (Rotation.from_euler("zx", [15.5, 40], degrees=True) * arm).apply([6, 0, 0])


SPELLINGS = {
    "plain": lambda text: text,
    "utf16": lambda text: text.encode("utf-16"),
    "capitals and crlf": lambda text: text.upper().replace("HAND", "hand").replace("\n", "\r\n\r\n"),
    "decimal commas": lambda text: text.replace(".", ","),
    "commas": lambda text: text.replace("15.5 40 1 2 3", "15.5, 40, 1,2,3,").replace("10 20 30", "(10,20,30)"),
    "radians": lambda text: (
        text.replace("DEGREES", "RADIANS")
        .replace("15.5 40", f"{np.radians(15.5)} {np.radians(40)}")
        .replace("50 -70", f"{np.radians(50)} {np.radians(-70)}")
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_channel_orders_axes_and_stretch_match_scipy(gambol, tmp_path, spelling):
    saved(tmp_path, "7.asf", SPELLINGS[spelling](ASF))
    motion = saved(tmp_path, "7_01.amc", SPELLINGS[spelling](AMC))
    assert_near(joints_at(gambol, motion, 1 / 120, "--native")["hand"], hand_in_frame_2())


def test_a_skeleton_alone_loads_in_its_unit(gambol, tmp_path):
    file = saved(tmp_path, "7.asf", ASF)
    info = gambol.json("info", file)
    assert info["joints"] == ["root", "arm", "hand"] and info["clips"] == []
    assert_near(joints_at(gambol, file, 0)["hand"], [8 * 0.0254, 0, 0])


def test_the_root_preset_moves_all_motion(gambol, tmp_path):
    saved(tmp_path, "a.asf", ASF.replace("position 0 0 0", "position 0 9 0").replace("tion 0 0 0\n:", "tion 0 90 0\n:"))
    x, y, z = hand_in_frame_2()
    assert_near(joints_at(gambol, saved(tmp_path, "a.amc", AMC), 1, "--native")["hand"], [z, y + 9, -x])


def test_a_stated_rate_gaps_and_bones_left_out(gambol, tmp_path):
    saved(tmp_path, "a.asf", ASF)
    text = ":SAMPLES-PER-SECOND 10\n5\nroot 0 0 0 0 0\narm 0 0 4\n7\nroot 0 0 0 2 0\n8\narm 0 0 9\n"
    motion = saved(tmp_path, "a.amc", text)
    assert_near(joints_at(gambol, motion, 0.1, "--native")["hand"], [4, 1, 0])
    assert_near(joints_at(gambol, motion, 0.3, "--native")["hand"], [9, 2, 0])


def test_the_right_skeleton_is_found_or_asked_for(gambol, tmp_path):
    motion = saved(tmp_path, "16_02.amc", AMC)
    gambol.refuses("info", motion, saying=["16_02.amc", "no .asf", "16_02.asf"])
    saved(tmp_path, "1.asf", ASF.replace("hand", "first"))
    assert "only one" in gambol("info", motion).stderr
    saved(tmp_path, "Bob B.ASF", ASF.replace("hand", "named"))
    gambol.refuses("info", motion, saying=["1.asf, Bob B.ASF"])
    saved(tmp_path, "16.asf", ASF.replace("hand", "subject"))
    assert "subject" in gambol.json("info", motion)["joints"]
    saved(tmp_path, "16_02.amc", "#!OML:ASF F:\\VICON\\bob b.asf\n" + AMC)
    assert "named" in gambol.json("info", motion)["joints"]


@pytest.mark.parametrize("ending", ["3\n", "3\nroot 0 0 0 0 0\n", "3\nroot 0 0 0 0 0\narm 1", "3\nro"])
def test_a_cut_off_frame_is_left_out_with_a_warning(gambol, tmp_path, ending):
    saved(tmp_path, "a.asf", ASF)
    motion = saved(tmp_path, "a.amc", AMC + ending)
    assert "cut off" in gambol("info", motion).stderr
    assert gambol.json("info", motion)["clips"][0]["duration"] == pytest.approx(1 / 120)


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ("arm 0 0 4", "leg 0 0 4", ["a.amc:5", '"leg"', "a.asf"]),
        ("arm 0 0 4", "arm 0 0", ["a.amc:5", "2 numbers and needs 3"]),
        ("arm 0 0 4", "arm 0 nan 4", ["a.amc:5", '"nan"']),
        ("root arm", "hand arm", ["a.asf", "itself"]),
        ("root arm", "root leg", ["a.asf:31", '"leg"']),
        ("dof ry", "dof rw", ["a.asf:24", '"rw"']),
        ("length 0.5", "length 0", ["a.asf:3", "positive"]),
        (":hierarchy", ":skin", ["a.asf", ":hierarchy"]),
    ],
)
def test_bad_files_are_refused_with_their_line(gambol, tmp_path, old, new, saying):
    saved(tmp_path, "a.asf", ASF.replace(old, new))
    gambol.refuses("info", saved(tmp_path, "a.amc", AMC.replace(old, new)), saying=saying)


LEGS = {"femur": "UpLeg", "tibia": "Leg", "foot": "Foot", "toes": "ToeBase"}


@pytest.mark.parametrize("trial", ["16_15", "16_17", "02_03"])
def test_legs_match_the_bvh_of_the_same_trial(gambol, corpus, trial):
    for frame in (0, 57, 172):
        amc = joints_at(gambol, corpus / f"mocap/other/asf_amc/{trial}.amc", frame / 120)
        bvh = joints_at(gambol, corpus / f"mocap/cmu/{trial}.bvh", (frame + 1) * 0.0083333)  # After its T-pose.
        for side in ("Left", "Right"):
            for bone, joint in LEGS.items():
                assert_near(amc[side[0].lower() + bone], bvh[side + joint], 5e-5)  # The BVH has four decimals.
