"""Real files through the glTF reader and writer, judged by outside readers."""

import shutil
import subprocess

import numpy as np
import pytest
from gltf_files import Opened
from outside import blender_joints, gltf_errors, motion_reader
from posing import assert_near, joints_at, mesh_at
from scipy.spatial import cKDTree


def test_gltf_to_gltf_keeps_every_key_and_vertex_and_is_valid(gambol, corpus, tmp_path):
    files = sorted([*corpus.rglob("*.glb"), *corpus.rglob("*.gltf")])
    written = [tmp_path / f"{number}{'.glb' if number % 4 else '.gltf'}" for number in range(len(files))]
    assert len(files) > 20
    for file, out in zip(files, written, strict=True):
        gambol("convert", file, out)
        if file.name == "SimpleSkin.gltf":  # It has several buffers, which Opened does not take.
            continue
        old, new = Opened(file), Opened(out)
        assert new.keys() == old.keys(), file
        for key in ("materials", "textures", "samplers", "cameras"):
            assert new.root.get(key) == old.root.get(key), file
        primitives = [[part for mesh in each.root["meshes"] for part in mesh["primitives"]] for each in (old, new)]
        for before, after in zip(*primitives, strict=True):
            assert before["attributes"].keys() == after["attributes"].keys()
            for name, index in before["attributes"].items():
                if not name.startswith(
                    ("JOINTS", "WEIGHTS")
                ):  # Those of some old files break the rules and are mended.
                    assert np.array_equal(old.values(index), new.values(after["attributes"][name])), (file, name)
    assert gltf_errors(*written) == []


def test_other_formats_become_valid_glb_of_the_same_shape(gambol, corpus, tmp_path):
    names = [
        "fbx/pab/arnaud.fbx",
        "ase/RotatingCube.ASE",
        "ase/anim.ASE",
        "fbx/ufbx/maya_blend_inbetween_7500_ascii.fbx",
    ]
    written = []
    for file in [corpus / "characters" / name for name in names]:
        written.append(tmp_path / f"{file.stem}.glb")
        gambol("convert", file, written[-1])
        before, after = (mesh_at(gambol, tmp_path, each, 0.5).points for each in (file, written[-1]))
        assert max(cKDTree(before).query(after)[0].max(), cKDTree(after).query(before)[0].max()) < 1e-5 * np.ptp(before)
    assert gltf_errors(*written) == []


@pytest.mark.parametrize("name", ["Fox.glb", "CesiumMan.glb", "RobotExpressive.glb", "RecursiveSkeletons.glb"])
def test_poses_match_another_reader_between_keys(gambol, corpus, judges, name):
    file = corpus / "characters/gltf" / name
    motion = motion_reader(judges).read(file, fps=7)
    wanted = {
        name: at for name, at in zip(motion.names, motion.positions[3], strict=True) if motion.names.count(name) == 1
    }
    found = joints_at(gambol, file, 3 / 7)
    assert_near([found[name] for name in wanted], list(wanted.values()), 1e-5 * np.ptp(motion.positions))


def test_writing_again_gives_the_same_bytes(gambol, corpus, tmp_path):
    for file in (corpus / "characters/gltf/RobotExpressive.glb", corpus / "mocap/cmu/16_15.bvh"):
        gambol("convert", file, tmp_path / "a.glb")
        gambol("convert", tmp_path / "a.glb", tmp_path / "b.gltf")
        gambol("convert", tmp_path / "b.gltf", tmp_path / "c.glb")
        assert (tmp_path / "a.glb").read_bytes() == (tmp_path / "c.glb").read_bytes()


@pytest.mark.parametrize(("name", "metres"), [("accad/Male1_B3_Walk.bvh", 0.01), ("quaternius_death01-blender.bvh", 1)])
def test_a_bvh_comes_into_blender_as_an_armature(gambol, corpus, judges, tmp_path, name, metres):
    file, out = corpus / "mocap/other" / name, tmp_path / "out.glb"
    gambol("convert", file, out)
    assert gltf_errors(out) == []
    motion, tracks = motion_reader(judges).read(file), blender_joints(judges, out)
    assert list(tracks) == gambol.json("info", file)["joints"]
    for joint, track in tracks.items():
        x, y, z = motion.positions[:, motion.names.index(joint)].T * metres
        assert_near(track.T, [x, z, -y] if "blender" in name else [x, y, z], 1e-4)


def test_end_sites_survive_a_trip_through_glb(gambol, corpus, judges, tmp_path):
    file = corpus / "mocap/other/accad/Male1_B3_Walk.bvh"
    gambol("convert", file, tmp_path / "a.glb")
    gambol("convert", tmp_path / "a.glb", tmp_path / "b.bvh")
    before, after = (motion_reader(judges).read(each) for each in (file, tmp_path / "b.bvh"))
    assert after.names == before.names
    assert_near(after.positions, before.positions, 1e-3)


PACKERS = {
    "quantised": ["gltfpack", "-kn"],
    "meshopt": ["gltfpack", "-kn", "-c"],
    "meshopt filters": ["gltfpack", "-kn", "-cc"],
    "draco": ["draco_transcoder", "-qp", "14"],
}


@pytest.mark.parametrize("packer", PACKERS)
def test_compressed_files_give_the_same_moving_mesh(gambol, corpus, unavailable, tmp_path, packer):
    if shutil.which(PACKERS[packer][0]) is None:
        unavailable(f"{PACKERS[packer][0]} is not installed")
    file, packed, plain = corpus / "characters/gltf/CesiumMan.glb", tmp_path / "packed.glb", tmp_path / "plain.glb"
    subprocess.run([*PACKERS[packer], "-i", file, "-o", packed], check=True, capture_output=True)
    assert ("compression" in str(Opened(packed).root["extensionsRequired"])) == (packer != "quantised")
    gambol("convert", packed, plain)
    assert gltf_errors(plain) == [] and "compression" not in str(Opened(plain).root)
    wanted = mesh_at(gambol, tmp_path, file, 1)
    for each in (packed, plain):
        found = mesh_at(gambol, tmp_path, each, 1)
        assert len(found.faces) == len(wanted.faces)
        middles = [mesh.points[np.array(mesh.faces)].mean(axis=1) for mesh in (wanted, found)]
        assert cKDTree(middles[0]).query(middles[1])[0].max() < 0.005  # Weights in 8 bits and rotations in 12.
