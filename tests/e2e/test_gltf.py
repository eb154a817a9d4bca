"""Small glTF files whose right answers are known."""

import io
import json
import subprocess

import numpy as np
import pytest
from gltf_files import Gltf, Opened
from outside import gltf_errors
from PIL import Image
from posing import assert_near, joints_at, mesh_at, saved

SQUARE = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]


def square(mode=5, **root):
    gltf = Gltf(nodes=[{"mesh": 0}], **root)
    gltf.root["meshes"] = [{"primitives": [{"attributes": {"POSITION": gltf.accessor(SQUARE)}, "mode": mode}]}]
    return gltf, gltf.root["meshes"][0]["primitives"][0]


def png():
    data = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(data, "PNG")
    return data.getvalue()


def textured(uri):
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    gltf, primitive = square(images=[{"uri": uri}], textures=[{"source": 0}], materials=[material])
    primitive["attributes"]["TEXCOORD_0"] = gltf.accessor(np.array(SQUARE)[:, :2])
    primitive["material"] = 0
    return gltf


@pytest.fixture(scope="module")
def rewritten(gambol):
    """Converts a file to GLB. All that it wrote are validated together, since the validator is slow to start."""
    written = []

    def rewrite(file, *flags):
        written.append(file.with_name(f"out{len(written)}.glb"))
        gambol("convert", file, written[-1], *flags)
        return written[-1]

    yield rewrite
    assert gltf_errors(*written) == []


@pytest.mark.parametrize(
    ("mode", "keyword", "faces"),
    [
        (0, "p", ["1", "2", "3", "4"]),
        (1, "l", ["12", "34"]),
        (2, "l", ["12", "23", "34", "41"]),
        (3, "l", ["12", "23", "34"]),
        (5, "f", ["123", "243"]),
        (6, "f", ["231", "341"]),
    ],
)
def test_primitive_modes(gambol, rewritten, tmp_path, mode, keyword, faces):
    file = rewritten(square(mode)[0].save(tmp_path / "in.gltf"))
    assert Opened(file).root["meshes"][0]["primitives"][0]["mode"] == mode
    mesh = mesh_at(gambol, tmp_path, file, 0)
    assert_near(mesh.points, SQUARE)
    assert ["".join(corner[0] for corner in face) for face in mesh.rows[keyword]] == faces


def test_keys_of_each_kind_and_matrix_nodes(gambol, rewritten, tmp_path):
    turned = [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]
    arm = {"translation": [1, 0, 0]}
    gltf = Gltf(nodes=[arm, {"matrix": turned, "children": [0]}, {}, {}, {"children": [5]}, arm, {}])
    gltf.channel(2, "translation", [1, 3], [[1, 0, 0], [9, 0, 0]], "STEP")
    gltf.channel(3, "translation", [1, 3], np.outer([7, 0, 4, -2, 1, 7], [1, 0, 0]), "CUBICSPLINE")
    gltf.channel(4, "rotation", [1, 3], [[0, 0, 0, 32767], [0, 0, 23170, 23170]], kind="int16")
    gltf.channel(6, "translation", [0, 1, 1, 3], np.outer([0, 1, 10, 20], [1, 0, 0]))
    file = gltf.save(tmp_path / "in.gltf")
    for each in (file, rewritten(file)):
        joints = joints_at(gambol, each, 2)
        assert_near(joints["node0"], [5, 2, 0])
        assert_near(joints["node2"], [1, 0, 0])
        assert_near(joints["node3"], [0.5 + 2 * (4 + 2) / 8, 0, 0])  # Hermite's formula at the middle.
        assert_near(joints["node5"], [0.5**0.5, 0.5**0.5, 0], 1e-4)
        assert_near(joints["node6"], [15, 0, 0])


def test_sparse_morph_targets_on_quantised_interleaved_vertices(gambol, rewritten, tmp_path):
    used = ["KHR_mesh_quantization"]
    gltf, primitive = square(extensionsUsed=used, extensionsRequired=used)
    stored = np.pad(np.array(SQUARE, "uint8") * 255, ((0, 0), (1, 4)), constant_values=9)
    gltf.root["accessors"][0].update(
        bufferView=gltf.view(stored.tobytes(), byteStride=8), byteOffset=1, componentType=5121, normalized=True
    )
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.float32([0, 0, 4]).tobytes())},
    }
    gltf.root["accessors"].append({"componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse})
    primitive["targets"] = [{"POSITION": 1}]
    gltf.root["meshes"][0]["extras"] = {"targetNames": ["Smile"]}
    gltf.channel(0, "weights", [0, 1], [0, 1])
    file = gltf.save(tmp_path / "in.gltf")
    wanted = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 1], [1, 1, 0]])
    for each, size in ((file, 1), (rewritten(file), 1), (rewritten(file, "--unit", "dm"), 0.1)):
        assert gambol.json("info", each)["meshes"][0]["morph_targets"] == ["Smile"]
        assert_near(mesh_at(gambol, tmp_path, each, 0.25).points, wanted * size)


@pytest.mark.parametrize("part", ["indices", "values"])
def test_sparse_data_with_no_view_is_not_read_as_zeros(gambol, tmp_path, part):
    gltf, _ = square()
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.float32([0, 0, 4]).tobytes())},
    }
    del sparse[part]["bufferView"]
    gltf.root["accessors"][0]["sparse"] = sparse
    gambol.refuses("info", gltf.save(tmp_path / "in.gltf"), saying=["in.gltf", "accessors[0]", f"sparse {part}"])


def test_eight_influences_loose_vertices_and_joints_with_no_common_root(gambol, rewritten, tmp_path):
    gltf, primitive = square(skins=[{"joints": [1, 2, 3, 4, 5, 6, 7, 7]}])
    gltf.root["nodes"] = [{"mesh": 0, "skin": 0, "translation": [0, 9, 0]}]
    gltf.root["nodes"] += [{"translation": [0, 0, joint]} for joint in range(1, 8)]
    weights = np.array([[1] * 8, [0] * 8, [0, 0, 0, 0, 0, 3, 0, 0], [1, 0, 0, 0, 0, 0, 0, 1]]) / 8
    for number, part in enumerate((slice(0, 4), slice(4, 8))):
        primitive["attributes"][f"JOINTS_{number}"] = gltf.accessor([np.arange(8)[part]] * 4, "uint8")
        primitive["attributes"][f"WEIGHTS_{number}"] = gltf.accessor(weights[:, part])
    file = gltf.save(tmp_path / "in.gltf")
    for each in (file, rewritten(file)):
        assert_near(
            mesh_at(gambol, tmp_path, each, 0).points - SQUARE, [[0, 0, 35 / 8], [0, 9, 0], [0, 0, 6], [0, 0, 4]]
        )


def test_what_is_not_modelled_comes_through(rewritten, tmp_path):
    gltf = textured("my%20skin.png")
    (tmp_path / "my skin.png").write_bytes(png())
    root, primitive = gltf.root, gltf.root["meshes"][0]["primitives"][0]
    primitive["attributes"]["NORMAL"] = gltf.accessor([[0, 0, 1]] * 4)
    primitive["attributes"]["TANGENT"] = gltf.accessor([[1, 0, 0, -1]] * 4)
    primitive["attributes"]["_HEAT"] = gltf.accessor([1, 2, 3, 4], "uint8")
    primitive["extras"] = {"lod": 2}
    gltf.channel(0, "translation", [0, 1], SQUARE[:2])
    root["animations"][0].update(name="Wave", extras={"loop": True})
    root["asset"]["copyright"] = "Someone"
    root["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}]
    root["nodes"].append({"name": "Eye", "camera": 0, "extras": [1, "two"]})
    root["scenes"], root["scene"] = [{"nodes": [1]}, {"name": "Set", "nodes": [0, 1]}], 1
    root["samplers"] = [{"wrapS": 33071}]
    root["textures"][0]["sampler"] = 0
    root["materials"][0]["extensions"] = {"KHR_materials_clearcoat": {"clearcoatFactor": 0.123456789012}}
    root["extensionsUsed"] = ["KHR_materials_clearcoat", "ACME_sound"]
    sound = {"samples": gltf.accessor([5, 6, 7]), "view": gltf.view(b"la la")}
    root["extensions"] = {"ACME_sound": sound}
    for flags in ((), ("--unit", "cm")):
        out = Opened(rewritten(gltf.save(tmp_path / "in.gltf"), *flags))
        for key in ("cameras", "nodes", "scenes", "scene", "samplers", "textures", "materials", "extensions"):
            assert out.root[key] == root[key]
        assert out.root["asset"]["copyright"] == "Someone" and out.root["animations"][0]["extras"] == {"loop": True}
        (kept,) = out.root["meshes"][0]["primitives"]
        assert kept["extras"] == {"lod": 2} and kept["attributes"].keys() == primitive["attributes"].keys()
        assert out.values(kept["attributes"]["_HEAT"]).ravel().tolist() == [1, 2, 3, 4]
        assert out.values(sound["samples"]).ravel().tolist() == [5, 6, 7] and out.view(sound["view"]) == b"la la"
        assert out.view(out.root["images"][0]["bufferView"]) == png()


def test_a_picture_outside_the_folder_is_left_out_unless_asked_for(gambol, rewritten, tmp_path):
    (tmp_path / "private.png").write_bytes(png())
    file = textured("../private.png").save(tmp_path / "model/in.gltf")
    assert "private.png" in gambol("info", file).stderr
    stand_in = Opened(rewritten(file))
    picture = Image.open(io.BytesIO(stand_in.view(stand_in.root["images"][0]["bufferView"])))
    assert list(picture.getdata()) == [(255, 255, 255)]
    assert png() in rewritten(file, "--outside-files").read_bytes()


def test_a_data_file_is_found_by_its_escaped_name(gambol, tmp_path):
    gltf = square()[0]
    file = gltf.save(tmp_path / "in.gltf", "donn%C3%A9es%201.bin")
    gambol.refuses("info", file, saying=["in.gltf", "buffers[0]", "données 1.bin"])
    (tmp_path / "données 1.bin").write_bytes(gltf.data)
    assert_near(mesh_at(gambol, tmp_path, file, 0).points, SQUARE)


DAMAGE = [
    (lambda root: root["asset"].update(version="1.0"), ["glTF 1.0"]),
    (lambda root: root["accessors"][0].update(count=2**31), ["accessors[0]", "run past"]),
    (lambda root: root["accessors"].insert(0, {"componentType": 5126, "type": "VEC3", "count": 10**9}), ["far more"]),
    (lambda root: root["accessors"][0].update(count=-1), ["accessors[0]", "count"]),
    (lambda root: root["bufferViews"][0].update(byteLength=999), ["bufferViews[0]", "cut short"]),
    (lambda root: root["nodes"][0].update(children=[0]), ["loop"]),
    (lambda root: root["nodes"][0].update(mesh=3), ["nodes[0]", "mesh 3"]),
    (lambda root: root["nodes"][0].update(scale="big"), ["nodes[0]", "scale"]),
    (lambda root: root["meshes"][0]["primitives"][0].update(mode=9), ["meshes[0]", "mode"]),
    (lambda root: root.update(extras=json.loads("[" * 300 + "]" * 300)), ["nested"]),
]


@pytest.mark.parametrize(("damage", "saying"), DAMAGE)
def test_damage_is_refused_by_place(gambol, tmp_path, damage, saying):
    gltf = square()[0]
    damage(gltf.root)
    gambol.refuses("info", gltf.save(tmp_path / "in.gltf"), saying=["in.gltf", *saying])


def test_a_file_that_is_cut_off_is_refused(gambol, rewritten, tmp_path):
    file = square()[0].save(tmp_path / "in.gltf")
    for whole in (file, rewritten(file)):
        data = whole.read_bytes()
        for length in (5, 13, 21, len(data) // 2, len(data) - 1):
            gambol.refuses("info", saved(tmp_path, "cut" + whole.suffix, data[:length]), saying=["cut.gl"])


def placed_square(folder):
    """Two triangles that share an edge. Only the first one's material moves its texture."""
    Image.new("RGB", (2, 2), "red").save(folder / "red.png")
    transform = {"KHR_texture_transform": {"offset": [0.5, 0.25], "rotation": np.pi / 2, "scale": [2, 3]}}
    infos = [{"index": 0, "extensions": transform}, {"index": 0}]
    gltf, primitive = square(
        4,
        images=[{"uri": "red.png"}],
        textures=[{"source": 0}],
        materials=[{"name": f"m{n}", "pbrMetallicRoughness": {"baseColorTexture": i}} for n, i in enumerate(infos)],
        extensionsUsed=list(transform),
        scenes=[{"nodes": [0]}],
    )
    primitive["attributes"]["TEXCOORD_0"] = gltf.accessor([corner[:2] for corner in SQUARE])
    gltf.root["meshes"][0]["primitives"] = [
        primitive | {"indices": gltf.accessor(corners, "uint16"), "material": material}
        for material, corners in enumerate([[0, 1, 2], [2, 1, 3]])
    ]
    return gltf.save(folder / "placed.gltf")


def uvs_by_corner(gambol, file):
    """Through OBJ, as a set of (material, u, v) in glTF's axes."""
    gambol("convert", file, file.with_suffix(".obj"))
    uvs, corners, material = [], set(), ""
    for word, *rest in filter(None, map(str.split, file.with_suffix(".obj").read_text().splitlines())):
        material = rest[0] if word == "usemtl" else material
        uvs += [(round(float(rest[0]), 2), round(1 - float(rest[1]), 2))] if word == "vt" else []
        corners |= {
            (material, *uvs[int(corner.split("/")[1]) - 1])
            for corner in rest
            if word == "f" and "//" not in corner and "/" in corner
        }
    return corners


def test_a_texture_transform_may_flatten_the_uvs(gambol, tmp_path):
    source = placed_square(tmp_path)
    source.write_text(source.read_text().replace('"scale": [2, 3]', '"scale": [2, 0]'))
    assert {uv for uv in uvs_by_corner(gambol, source) if uv[0] == "m0"} == {("m0", 0.5, 0.25), ("m0", 0.5, -1.75)}


def test_a_texture_transform_moves_the_uvs_once(gambol, tmp_path):
    source = placed_square(tmp_path)
    wanted = {("m0", 0.5, 0.25), ("m0", 0.5, -1.75), ("m0", 3.5, 0.25), ("m1", 0, 1), ("m1", 1, 0), ("m1", 1, 1)}
    assert uvs_by_corner(gambol, source) == wanted
    gambol("convert", source, tmp_path / "same.glb")
    same = Opened(tmp_path / "same.glb")
    assert same.root["materials"] == Opened(source).root["materials"]
    uvs = same.values(same.root["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"])
    assert uvs.tolist() == [corner[:2] for corner in SQUARE]

    # gltfpack stores UVs as integers, and scales them back by this extension.
    subprocess.run(["gltfpack", "-km", "-i", source, "-o", tmp_path / "packed.glb"], check=True, capture_output=True)
    assert uvs_by_corner(gambol, tmp_path / "packed.glb") == wanted

    # A take keeps the materials but not the stored UVs.
    walk = [{"type": "position", "at": [0, 0, 0]}, {"type": "position", "at": [0, 0, 1]}]
    shot = {"library": {"starter": True}, "scenery": [source.name], "agents": [{"name": "a", "constraints": walk}]}
    gambol("solve", saved(tmp_path, "shot.json", json.dumps(shot)), "-o", tmp_path / "shot.glb")
    assert uvs_by_corner(gambol, tmp_path / "shot.glb") >= wanted


@pytest.mark.parametrize(
    ("kind", "nodes"),
    [
        ("fbx", [{"translation": [0, 1e14, 0], "mesh": 0}]),
        ("bvh", [{"scale": [1e10] * 3, "children": [1]}, {"translation": [0, 1e10, 0], "mesh": 0}]),
    ],
)
def test_no_length_is_written_that_could_not_be_read(gambol, tmp_path, kind, nodes):
    gltf, _ = square()
    gltf.root["nodes"] = nodes
    gambol.refuses("convert", gltf.save(tmp_path / "vast.gltf"), tmp_path / f"out.{kind}", saying=["out.", "beyond"])


@pytest.mark.parametrize("kind", ["obj", "ply"])
def test_no_mesh_file_is_written_that_could_not_be_read(gambol, tmp_path, kind):
    output = tmp_path / f"out.{kind}"
    gltf, primitive = square()
    gltf.root["nodes"] = [{"scale": [1e10] * 3, "children": [1]}, {"scale": [1e10] * 3, "mesh": 0}]
    gambol.refuses("convert", gltf.save(tmp_path / "vast.gltf"), output, saying=[output.name, "beyond 1e15"])
    primitive["attributes"] = {}
    gambol.refuses("convert", gltf.save(tmp_path / "bare.gltf"), output, saying=[output.name, "none to write"])
    assert not output.exists()
