"""retarget, measured with a reader that shares no code with Gambol."""

import json

import numpy as np
import pytest
from checking import checked
from outside import motion_reader
from posing import assert_near

MANNEQUIN = "characters/gltf/UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf"
CESIUM = "characters/collada/CesiumMan.dae"
SOURCES = ["mocap/cmu/16_15.bvh", "mocap/other/accad/Male1_B3_Walk.bvh"]
HUMAN_IK = ["Hips", "LeftUpLeg", "LeftLeg", "LeftFoot", "LeftArm", "LeftForeArm", "LeftHand"]
TARGETS = {
    MANNEQUIN: ["DEF-hips", *(f"DEF-{part}.L" for part in ["thigh", "shin", "foot", "upper_arm", "forearm", "hand"])],
    "characters/fbx/pab/arnaud.fbx": [*HUMAN_IK[:-1], "Lefthand"],
    CESIUM: [
        "Skeleton_torso_joint_1",
        *(f"leg_joint_L_{link}" for link in (1, 2, 3)),
        *(f"Skeleton_arm_joint_L__{link}_" for link in (4, 3, 2)),
    ],
    "mocap/other/accad/Male1_A1_Stand.bvh": HUMAN_IK,
}


@pytest.fixture
def play(gambol, corpus, judges, tmp_path):
    def run(command, file, *flags):
        gambol(command, corpus / file, *flags, "-o", tmp_path / "out.glb")
        return motion_reader(judges).read(tmp_path / "out.glb")

    return run


def length(vectors):
    return np.linalg.norm(vectors, axis=-1)


def degrees_between(a, b):
    return np.degrees(np.arctan2(length(np.cross(a, b)), (a * b).sum(axis=-1)))


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("target", TARGETS)
def test_limbs_point_as_the_sources_do_and_hips_follow_to_scale(gambol, corpus, play, tmp_path, source, target):
    before = play("trim", source)
    before = np.array([before.track(name)[1:] for name in HUMAN_IK])
    after = play("retarget", source, "--to", corpus / target)
    after = np.array([after.track(name)[1:] for name in TARGETS[target]])
    bones_before, bones_after = np.diff(before, axis=0), np.diff(after, axis=0)

    paths = before[0][:, [0, 2]], after[0][:, [0, 2]]
    scale = (paths[0] * paths[1]).sum() / (paths[0] ** 2).sum()
    assert_near(paths[1], scale * paths[0], 1e-4)
    # One leg is measured here, and the mean of both in the program.
    assert scale == pytest.approx(length(bones_after[1:3, 0]).sum() / length(bones_before[1:3, 0]).sum(), rel=0.02)
    # Legs give way to the floor and arms to the body; a wrong rest pose would be 35 degrees or more.
    for bone in (1, 2, 4, 5):
        assert np.median(degrees_between(bones_before[bone], bones_after[bone])) < 12
    assert checked(gambol, tmp_path / "out.glb")["planted_cm_per_s"] < 0.1


@pytest.mark.parametrize("source", SOURCES)
def test_elbows_and_knees_bend_about_the_rigs_own_hinges(corpus, play, source):
    motion = play("retarget", source, "--to", corpus / MANNEQUIN)
    modelled = play("trim", MANNEQUIN, "--clip", "Jog_Fwd_Loop")

    def hinge(motion, limb):
        upper, lower = np.diff([motion.track(name) for name in limb], axis=0)
        return np.einsum("fij,fi->j", motion.rotations[:, motion.names.index(limb[0])], np.cross(upper, lower))

    for limb in (TARGETS[MANNEQUIN][1:4], TARGETS[MANNEQUIN][4:]):
        assert degrees_between(hinge(motion, limb), hinge(modelled, limb)) < 15


@pytest.mark.parametrize("source", SOURCES)
def test_a_wide_characters_hands_stay_outside_its_body(corpus, play, source):
    motion = play("retarget", source, "--to", corpus / "characters/gltf/Knight.glb")
    # Its shoulders are 0.21 m from its middle, and its belt about 0.35 m.
    for wrist in ("wrist.l", "wrist.r"):
        out = length((motion.track(wrist) - motion.track("spine"))[:, [0, 2]])
        assert out.min() > 0.4 and (motion.track(wrist) - motion.track("chest"))[:, 1].mean() < -0.1


def test_a_fist_and_a_closed_cycle_carry_over(corpus, play):
    motion = play("retarget", MANNEQUIN, "--clip", "Jog_Fwd_Loop", "--to", corpus / "characters/fbx/pab/arnaud.fbx")
    knuckles = np.diff([motion.track(name) for name in ("Lefthand", "LeftHandMiddle1", "LeftHandMiddle3")], axis=0)
    assert degrees_between(*knuckles).min() > 45
    motion = play("retarget", "characters/fbx/pab/walk.fbx", "--to", corpus / MANNEQUIN)
    foot = motion.track("DEF-foot.L") - motion.track("DEF-hips")
    assert_near(foot[-1], foot[0], 0.003)


def test_a_map_names_parts_holds_joints_and_is_checked(gambol, corpus, root, play, tmp_path):
    joint_map = json.loads((root / "examples/maps/cesium-man.json").read_text())
    file = tmp_path / "map.json"
    file.write_text(json.dumps(joint_map | {"joints": {"Skeleton_arm_joint_L__3_": None}}))
    motion = play("retarget", SOURCES[0], "--to", corpus / CESIUM, "--map", file)
    assert np.ptp(degrees_between(*np.diff([motion.track(name) for name in TARGETS[CESIUM][4:]], axis=0))) < 0.1

    command = ["retarget", corpus / SOURCES[0], "-o", tmp_path / "x.glb", "--to"]
    joint_map["target"]["head"] = "Skeleton_nek_joint_2"
    file.write_text(json.dumps(joint_map))
    gambol.refuses(*command, corpus / CESIUM, "--map", file, saying=["map.json", "Skeleton_neck_joint_2"])
    gambol.refuses(*command, corpus / "characters/gltf/BoxAnimated.glb", saying=["BoxAnimated.glb", "no pair of legs"])
