"""What OpenUSD's UsdSkel makes of a written .usda, against what the program itself makes of the source."""

import base64
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from posing import assert_near, joints_at, mesh_at, saved
from scipy.spatial.transform import Rotation

MILLIMETRE = 1e-3


@pytest.fixture(scope="module")
def openusd(unavailable):
    python = os.environ.get("GAMBOL_USD_PYTHON")
    if not python or not Path(python).exists():
        unavailable("no OpenUSD: set GAMBOL_USD_PYTHON to a Python that has it")
    script = Path(__file__).with_name("usd_reader.py")
    with subprocess.Popen([python, "-B", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader:

        def read(file, times=(), clip=None):
            print(json.dumps({"file": str(file), "times": list(times), "clip": clip}), file=reader.stdin, flush=True)
            return json.loads(reader.stdout.readline())

        yield read


@pytest.fixture
def compare(gambol, openusd, tmp_path):
    def run(source, times, clip=None, *, skinned=True):
        gambol("convert", source, tmp_path / "usd/out.usda")
        stage = openusd(tmp_path / "usd/out.usda", times, clip)
        assert stage["faults"] == []
        flags = ["--clip", clip] if clip else []
        for time, pose in zip(times, stage["poses"], strict=True):
            for name, wanted in joints_at(gambol, source, time, *flags).items():
                assert np.linalg.norm(pose["joints"][name] - wanted) < MILLIMETRE, (name, time)
            if skinned:
                wanted = mesh_at(gambol, tmp_path, source, time, *flags).points
                assert np.linalg.norm(pose["points"] - wanted, axis=1).max() < MILLIMETRE, time
        return stage

    return run


class Gltf:
    """A glTF file with one triangle that has a morph target, and two skin weights on all but its last vertex."""

    def __init__(self, nodes):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "nodes": nodes, "accessors": [], "bufferViews": []}
        children = {child for node in nodes for child in node.get("children", [])}
        self.json["scenes"] = [{"nodes": sorted(set(range(len(nodes))) - children)}]
        attributes = {
            "POSITION": self.add([[0, 0, 0], [1, 0, 0], [0, 1, 0]]),
            "JOINTS_0": self.add([[0, 1, 0, 0]] * 3, np.uint16),
            "WEIGHTS_0": self.add([[0.75, 0.25, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]]),
        }
        targets = [{"POSITION": self.add([[0, 0, 0], [0, 0, 0.5], [0, 0, 0]])}]
        self.json["meshes"] = [{"primitives": [{"attributes": attributes, "targets": targets}]}]

    def add(self, values, kind=np.float32):
        values = np.array(values, kind).reshape(len(values), -1)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes})
        self.data += values.tobytes()
        self.json["accessors"].append(
            {
                "bufferView": len(self.json["accessors"]),
                "componentType": 5126 if kind is np.float32 else 5123,
                "count": len(values),
                "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]],
            }
        )
        return len(self.json["accessors"]) - 1

    def skin(self, joints, shifts):
        binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *shift, 1] for shift in shifts]
        self.json.setdefault("skins", []).append({"joints": joints, "inverseBindMatrices": self.add(binds)})

    def animate(self, name, interpolation, *channels):
        clip = {"name": name, "channels": [], "samplers": []}
        for node, path, times, values in channels:
            if interpolation == "CUBICSPLINE":
                values = [key for value in np.array(values) for key in (value * 0.3, value, value * -0.2)]
            clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": node, "path": path}})
            clip["samplers"].append(
                {"input": self.add(times), "output": self.add(values), "interpolation": interpolation}
            )
        self.json.setdefault("animations", []).append(clip)

    def save(self, folder):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return saved(
            folder, "in.gltf", json.dumps(self.json | {"buffers": [{"byteLength": len(self.data), "uri": uri}]})
        )


def arm(prefix="", first=0):
    return [
        {"name": prefix + "shoulder", "children": [first + 1], "translation": [0, 1, 0]},
        {"name": prefix + "elbow", "children": [first + 2], "translation": [1, 0, 0]},
        {"name": prefix + "hand", "translation": [1, 0, 0], "mesh": 0, "skin": first // 3},
    ]


TURNS = Rotation.from_rotvec([[0, 0, 0], [1.2, 0.5, 1], [-0.4, 1.5, 0]]).as_quat() * [[1], [1], [-1]]


@pytest.mark.parametrize("interpolation", ["STEP", "LINEAR", "CUBICSPLINE"])
def test_joints_and_points_match_on_and_between_keys(compare, tmp_path, interpolation):
    gltf = Gltf(arm())
    gltf.skin([0, 1], [(0, -1, 0), (-1, -1, 0)])
    gltf.animate(
        "wave",
        interpolation,
        (0, "rotation", [0.1, 0.7, 1.3], TURNS),
        (0, "translation", [0, 0.45, 1], [[0, 0, 0], [1, 2, 0], [3, 0, 1]]),
        (1, "scale", [0.2, 1.1], [[1, 1, 1], [0.9, 0.7, 0.6]]),
        (2, "weights", [0.3, 0.9], [0, 1]),
    )
    compare(gltf.save(tmp_path), [0, 0.1, 0.23, 0.449, 0.45, 0.58, 0.699, 0.7, 0.9, 0.97, 1.1, 1.21, 1.3, 2])


def test_a_scale_that_a_half_float_cannot_hold_moves_no_joint(compare, tmp_path):
    """Characters in centimetres hang from a scale of 0.01, whose half float is 2 mm out after 10 m."""
    gltf = Gltf([*arm(), {"name": "armature", "children": [0], "scale": [0.01] * 3}])
    gltf.skin([0, 1], [(0, -1, 0), (-1, -1, 0)])
    gltf.animate("walk", "LINEAR", (0, "translation", [0, 9], [[0, 0, 0], [0, 0, 5000]]))
    compare(gltf.save(tmp_path), [0, 4.4, 9])


def test_skins_that_bind_one_joint_differently_and_rigid_parts(compare, tmp_path):
    more = [
        {"name": "sleeve", "mesh": 0, "skin": 1},
        {"name": "sword", "mesh": 0, "weights": [0.5], "scale": [1, 2, 3]},
    ]
    gltf = Gltf(arm() + more)
    gltf.json["nodes"][2]["children"] = [4]
    gltf.skin([0, 1], [(0, -1, 0), (-1, -1, 0)])
    gltf.skin([1, 0], [(3, 0, 0), (0, 0, 2)])
    gltf.animate("wave", "LINEAR", (1, "rotation", [0, 1, 2], TURNS))
    compare(gltf.save(tmp_path), [0, 0.6, 1.7])


def test_each_agent_is_a_skel_root_and_each_clip_a_variant(compare, tmp_path):
    gltf = Gltf(arm("a:") + arm("b:", 3))
    gltf.skin([0, 1], [(0, -1, 0), (-1, -1, 0)])
    gltf.skin([3, 4], [(0, 0, 0), (0, 2, 0)])
    gltf.animate("first", "LINEAR", (0, "rotation", [0, 1, 2], TURNS))
    gltf.animate("second", "LINEAR", (4, "rotation", [0, 1, 2], TURNS), (5, "weights", [0, 2], [0, 1]))
    assert compare(gltf.save(tmp_path), [0.6])["roots"] == ["a:shoulder", "b:shoulder"]
    compare(gltf.save(tmp_path), [0.6, 1.5], "second")
    assert (tmp_path / "usd/out.usda").read_text().count("point3f[] points") == 1


def test_names_stay_text(compare, tmp_path):
    names = ['9 "quoted" \\ }\nface', "Fuß/腕", "Fu_/_", "Skeleton", "def"]
    gltf = Gltf([{"name": name, "mesh": 0, "translation": [index, 0, 0]} for index, name in enumerate(names)])
    gltf.json["materials"] = [{"name": names[0]}]
    gltf.json["meshes"][0]["extras"] = {"targetNames": [names[0]]}
    gltf.animate(names[0], "LINEAR", (0, "rotation", [0, 1, 2], TURNS))
    assert list(compare(gltf.save(tmp_path), [0.5])["poses"][0]["joints"]) == names


def test_a_still_mesh_keeps_its_materials_and_native_units(gambol, openusd, tmp_path):
    saved(tmp_path, "oak.png", b"\x89PNG oak")
    saved(tmp_path, "a.mtl", "newmtl red\nKd 1 0 0\nnewmtl oak\nmap_Kd oak.png\n")
    text = (
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 2\nvt 0 0\nusemtl red\nf 1/1 2/1 3/1\nl 1 2\nusemtl oak\nf 3/1 2/1 1/1\n"
    )
    gambol("convert", saved(tmp_path, "a.obj", text), tmp_path / "usd/a.usda", "--native", "--unit", "cm", "--up", "z")
    stage = openusd(tmp_path / "usd/a.usda", [0])
    assert (stage["faults"], stage["unit"], stage["up"]) == ([], 0.01, "Z")
    assert_near(stage["poses"][0]["points"], [[0, 0, 0], [1, 0, 0], [0, 1, 2]])
    assert stage["pictures"] == {"faces_red": [1, 0, 0], "faces_oak": str(tmp_path / "usd/oak.png")}


@pytest.mark.parametrize(
    ("file", "clip"),
    [
        ("gltf/CesiumMan.glb", None),
        ("gltf/Fox.glb", "Run"),
        ("gltf/RobotExpressive.glb", "Dance"),
        ("gltf/AnimatedMorphCube.glb", None),
        ("gltf/BoxAnimated.glb", None),
        ("fbx/ufbx/max_transformed_skin_7500_binary.fbx", None),
        ("ase/kvadro.intro.ase", None),
        ("collada/RiggedFigure.dae", None),
    ],
)
def test_real_characters(compare, corpus, file, clip):
    compare(corpus / "characters" / file, [0, 0.137, 0.5, 0.81], clip)


def test_mixed_skinning_is_warned_of(gambol, corpus, tmp_path):
    source = corpus / "characters/fbx/ufbx/maya_dq_weights_7500_binary.fbx"
    assert "mixes linear and dual-quaternion" in gambol("convert", source, tmp_path / "a.usda").stderr


def test_real_mocap(compare, corpus):
    compare(corpus / "mocap/cmu/16_15.bvh", [0.004, 1, 2.3456], skinned=False)


@pytest.mark.parametrize(
    ("name", "start"), [("a.usda", "#usda 1.0\n"), ("a.usd", "PXR-USDC\0"), ("a.usdz", "PK\3\4a.usdc")]
)
def test_reading_is_refused(gambol, tmp_path, name, start):
    gambol.refuses("info", saved(tmp_path, name, start), saying=[name, "USD", "does not read"])
