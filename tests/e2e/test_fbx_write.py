"""Written FBX, as Blender plays it and as Gambol reads it back, against the source."""

import json
from pathlib import Path

import numpy as np
import pytest
from fbx_text import STEP, Fbx, key
from outside import run_blender
from posing import assert_near, joints_at, mesh_at

MILLIMETRE = 1e-3
SHARES = (0, 0.1317, 0.4129, 0.5, 0.7771, 1)  # Of a clip: on its keys and between them.
CHARACTERS = ("Fox.glb", "CesiumMan.glb", "RobotExpressive.glb", "SimpleSkin.gltf", "BoxAnimated.glb")


def tumbling_arm(folder):
    """A BVH in metres whose joints swing through 90 degrees about every axis, in large steps."""
    joint = "{{\nOFFSET 0 {} 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
    text = f"HIERARCHY\nROOT base\n{joint.format(0)}JOINT elbow\n{joint.format(0.5)}JOINT hand\n{joint.format(0.5)}"
    text += "End Site\n{\nOFFSET 0.1 0 0\n}\n}\n}\n}\nMOTION\nFrames: 9\nFrame Time: 0.1\n"
    poses = [(0, 0, 60), (20, 5, 89.9), (-30, 0, 90), (0, 0, 90), (5, 90, 120), (90, 1, 179), (170, 0, -170)]
    poses += [(-170, -89, -90), (0, 0.01, -90.01)]
    for frame, pose in enumerate(poses):
        angles = " ".join(map(str, pose))
        text += f"0 0 0 {angles} 0 {0.5 + frame / 20} 0 {' '.join(map(str, poses[-frame]))} 0 0.5 0 {angles}\n"
    (folder / "arm.bvh").write_text(text)
    return folder / "arm.bvh"


def stepping_arm(folder):
    fbx = Fbx()
    arm = fbx.model("arm")
    fbx.model("hand", arm, Lcl_Translation=(1, 0, 0))
    fbx.animate(fbx.take()[1], arm, "Lcl Rotation", Y=[key(0, 0, STEP), key(0.5, 90, STEP), key(1, 200, STEP)])
    return fbx.save(folder)


def through_blender(gambol, folder, sources, shares=SHARES):
    """For each source: the FBX written from it, the times, and what Blender saw."""
    jobs = []
    for index, source in enumerate(sources):
        gambol("convert", source, folder / f"{index}.fbx")
        duration = gambol.json("info", source)["clips"][0]["duration"]
        jobs.append({"file": str(folder / f"{index}.fbx"), "times": [share * duration for share in shares]})
    (folder / "jobs.json").write_text(json.dumps(jobs))
    run_blender(Path(__file__).with_name("blender_play_fbx.py"), folder / "jobs.json", folder / "seen.json")
    seen = json.loads((folder / "seen.json").read_text())
    return {
        source.name: job | found | {"source": source} for source, job, found in zip(sources, jobs, seen, strict=True)
    }


def assert_same_joints(gambol, played):
    for time, moment in zip(played["times"], played["moments"], strict=True):
        wanted = joints_at(gambol, played["source"], time)
        assert len(moment["joints"]) >= 2
        for found in (moment["joints"], joints_at(gambol, played["file"], time)):
            shared = wanted.keys() & found.keys()
            assert shared >= moment["joints"].keys()
            assert max(np.linalg.norm(wanted[name] - found[name]) for name in shared) < MILLIMETRE, time


@pytest.fixture(scope="module")
def played(gambol, corpus, tmp_path_factory):
    sources = [corpus / "characters/gltf" / name for name in (*CHARACTERS, "AnimatedMorphCube.glb")]
    sources += [corpus / "mocap/cmu/16_34.bvh", corpus / "characters/fbx/pab/run.fbx"]
    return through_blender(gambol, tmp_path_factory.mktemp("played"), sources)


@pytest.mark.parametrize("name", [*CHARACTERS, "16_34.bvh", "run.fbx"])
def test_joints_agree_on_and_between_keys(gambol, played, name):
    assert_same_joints(gambol, played[name])


@pytest.mark.parametrize("name", [*CHARACTERS, "AnimatedMorphCube.glb"])
def test_skinned_and_morphed_meshes_agree(gambol, played, tmp_path, name):
    time, seen = played[name]["times"][2], np.array(played[name]["moments"][2]["points"])
    wanted = mesh_at(gambol, tmp_path, played[name]["source"], time).points
    tolerance = MILLIMETRE * max(1, np.ptp(wanted) / 10)  # The fox is 150 m long.
    assert_near(mesh_at(gambol, tmp_path, played[name]["file"], time).points, wanted, tolerance)
    assert_near(np.sort(seen, axis=0), np.sort(wanted, axis=0), tolerance)  # Blender lists its meshes in another order.


def test_takes_shapes_materials_and_pictures_arrive(gambol, played):
    fox, robot = played["Fox.glb"], played["RobotExpressive.glb"]
    assert sorted(action.split("|")[-1] for action in fox["actions"]) == ["Run", "Survey", "Walk"]
    assert (fox["materials"], fox["images"]) == (["fox_material"], [[1024, 1024]])
    assert set(robot["shapes"]) == {"Angry", "Surprised", "Sad"}
    before, after = (joints_at(gambol, file, 0.3, "--clip", "Run") for file in (fox["source"], fox["file"]))
    assert_near([after[name] for name in before], list(before.values()), MILLIMETRE)


def test_nothing_flips_near_ninety_degrees_or_slides_between_steps(gambol, tmp_path):
    sources = [tumbling_arm(tmp_path), stepping_arm(tmp_path)]
    for one in through_blender(gambol, tmp_path, sources, np.linspace(0, 1, 57)).values():
        assert_same_joints(gambol, one)


def test_mixed_dual_quaternion_skinning_survives(gambol, corpus, tmp_path):
    source = corpus / "characters/fbx/ufbx/maya_dq_weights_7500_binary.fbx"
    gambol("convert", source, tmp_path / "again.fbx", "--native")
    before, after = (mesh_at(gambol, tmp_path, file, 0.75) for file in (source, tmp_path / "again.fbx"))
    assert after.faces == before.faces
    assert_near(after.points, before.points, 1e-4)
    assert_near(after.uvs, before.uvs)


def test_the_same_input_gives_the_same_bytes(gambol, tmp_path):
    for name in ("a.fbx", "b.fbx"):
        gambol("convert", tumbling_arm(tmp_path), tmp_path / name)
    assert (tmp_path / "a.fbx").read_bytes() == (tmp_path / "b.fbx").read_bytes()
