"""FBX against its exporters' own meshes, and against closed forms on files made here."""

import base64
import csv
import json
import re

import numpy as np
import pytest
from fbx_text import CUBIC, STEP, STEP_TO_NEXT, WEIGHTED, Fbx, array, key
from outside import gltf_errors
from posing import assert_near, joints_at, mesh_at, read_obj, saved

# Times that are neither keys nor frames.
BETWEEN = (0.013, 0.171, 0.377, 0.519, 0.803, 0.991)


def turn(axis, degrees):
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix, cos, sin = np.eye(4), np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix[first, first] = matrix[second, second] = cos
    matrix[second, first], matrix[first, second] = sin, -sin
    return matrix


def euler(angles, order="XYZ"):
    first, second, third = (turn("XYZ".index(axis), angles["XYZ".index(axis)]) for axis in order)
    return third @ second @ first


def move(offset):
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def farthest(points, others):
    """The greatest distance from a point of either set to the nearest of the other."""
    squares = (points**2).sum(1)[:, None] + (others**2).sum(1) - 2 * points @ others.T
    return np.sqrt(max(squares.min(0).max(), squares.min(1).max(), 0))


def test_every_reference_frame_matches_its_exporters_mesh(gambol, corpus, tmp_path):
    folder = corpus / "characters/fbx/ufbx"
    table = csv.DictReader((folder / "frames.tsv").read_text().splitlines(), delimiter="\t")
    rows = [row for row in table if re.search(r"_7\d00_", row["fbx"])]
    assert len(rows) >= 44
    for row in rows:
        notes = dict(re.findall(r"# ufbx:(\w+)=(\S+)", (folder / row["obj"]).read_text(errors="replace")))
        points = read_obj(folder / row["obj"]).points
        time = 0 if row["frame"] == "static" else int(row["frame"]) / int(row["fps"])
        flags = [] if row["take"] == "-" else ["--clip", row["take"]]
        found = mesh_at(gambol, tmp_path, folder / row["fbx"], time, "--native", *flags)
        assert len(found.points) == len(points), row
        tolerance = float(notes.get("tolerance", 1e-3 * np.ptp(points, axis=0).max()))
        assert farthest(found.points, points) < tolerance, row


def test_vertex_order_and_polygons_are_the_exporters(gambol, corpus, tmp_path):
    folder = corpus / "characters/fbx/ufbx"
    wanted = read_obj(folder / "maya_game_sausage_wiggle_10.obj")
    found = mesh_at(gambol, tmp_path, folder / "maya_game_sausage_7500_binary_combined.fbx", 10 / 24, "--native")
    assert found.faces == wanted.faces
    assert_near(found.points, wanted.points, 1e-3)
    assert_near(found.uvs, wanted.uvs)


def test_every_file_becomes_valid_gltf_with_the_same_pose(gambol, corpus, tmp_path):
    files = [file for file in sorted(corpus.glob("characters/fbx/*/*.fbx")) if not re.search(r"_[56]\d00_", file.name)]
    assert len(files) >= 17
    for file in files:
        glb = tmp_path / f"{file.stem}.glb"
        gambol("convert", file, glb)
        before, after = joints_at(gambol, file, 0.377), joints_at(gambol, glb, 0.377)
        assert_near([after[name] for name in before], list(before.values()), 2e-5)
        if file.stem not in ("walk", "run", "maya_dq_weights_7500_binary"):  # No mesh; no dual quaternions in glTF.
            points = mesh_at(gambol, tmp_path, file, 0.377).points
            gap = farthest(mesh_at(gambol, tmp_path, glb, 0.377).points, points)
            assert gap < 1e-3 * np.ptp(points, axis=0).max(), file
    assert gltf_errors(*tmp_path.glob("*.glb")) == []


def test_a_baked_take_ends_with_its_bake(gambol, corpus):
    done = gambol("info", corpus / "characters/fbx/pab/walk.fbx", "--json")
    info = json.loads(done.stdout)
    assert [(clip["name"], round(clip["duration"] * 30, 3), clip["fps"]) for clip in info["clips"]] == [
        ("walk", 40, 30)
    ]
    assert "outside the span" in done.stderr
    assert not [name for name in info["joints"] if name.startswith("Producer")]


def test_old_versions_are_refused_with_a_remedy(gambol, corpus):
    files = sorted(corpus.glob("characters/fbx/ufbx/*_[56]?00_*.fbx"))
    assert len(files) == 3
    for file in files:
        gambol.refuses("info", file, saying=[file.name, "FBX version", "re-export"])


@pytest.mark.parametrize(("code", "order"), enumerate(["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"]))
def test_pivots_and_rotation_orders_hold_between_keys(gambol, tmp_path, code, order):
    turn_offset, turn_pivot, scale_offset, scale_pivot = (0.1, 0, 0.2), (0.3, 0.1, 0), (0, 0.2, 0.1), (0.2, 0, 0.4)
    pre, post, end = (10, 20, 30), (-40, 15, 5), np.array([720, 100, -65])
    fbx = Fbx()
    arm = fbx.model(
        "arm",
        RotationActive=1,
        RotationOrder=code,
        PreRotation=pre,
        PostRotation=post,
        RotationOffset=turn_offset,
        RotationPivot=turn_pivot,
        ScalingOffset=scale_offset,
        ScalingPivot=scale_pivot,
        Lcl_Scaling=(1, 2, 0.5),
    )
    fbx.model("hand", arm, Lcl_Translation=(0.5, 0.2, 0.1))
    keys = {axis: [key(0, 0), key(1, angle)] for axis, angle in zip("XYZ", end, strict=True)}
    fbx.animate(fbx.take()[1], arm, "Lcl Rotation", **keys)
    for time in BETWEEN:
        rotation = (
            move(turn_pivot) @ euler(pre) @ euler(end * time, order) @ euler(post).T @ move(-np.array(turn_pivot))
        )
        scale = move(scale_pivot) @ np.diag([1, 2, 0.5, 1]) @ move(-np.array(scale_pivot))
        wanted = move(turn_offset) @ rotation @ move(scale_offset) @ scale @ [0.5, 0.2, 0.1, 1]
        assert_near(joints_at(gambol, fbx.save(tmp_path), time)["hand"], wanted[:3], 1e-4)


def test_one_curve_mixes_steps_lines_and_weighted_cubics(gambol, tmp_path):
    fbx = Fbx()
    keys = [key(0, 0, STEP), key(1, 1, STEP_TO_NEXT), key(2, 3), key(3, 2, CUBIC, (2, 2))]
    keys += [key(4, 2, WEIGHTED, (3, -1), (8000, 1000)), key(5, 4)]
    fbx.animate(fbx.take()[1], fbx.model("ball"), "Lcl Translation", X=keys)
    wanted = {0.999: 0, 1: 1, 1.001: 3, 2.25: 2.75, 3.25: 2 + 2 * 0.25 * 0.75 * 0.5, 9: 4}
    for share in BETWEEN:
        basis = np.array([(1 - share) ** 3, 3 * share * (1 - share) ** 2, 3 * share**2 * (1 - share), share**3])
        wanted[basis @ [4, 4.8, 4.9, 5]] = basis @ [2, 2 + 0.8 * 3, 4 + 0.1, 4]
    for time, x in wanted.items():
        assert_near(joints_at(gambol, fbx.save(tmp_path), time)["ball"], [x, 0, 0], 1e-4)


@pytest.mark.parametrize(("mode", "wanted"), [("C", 2), ("R", 0.5), ("M", 1.5), ("A", 6.5), ("K", 6.5)])
def test_curves_carry_on_to_the_end_of_their_take(gambol, tmp_path, mode, wanted):
    fbx = Fbx()
    beyond = f"Post-Extrapolation: {{\nType: {mode}\nRepetition: -1\n}}\n"
    fbx.animate(fbx.take(stop=4)[1], fbx.model("ball"), "Lcl Translation", beyond, X=[key(0, 0), key(1, 2)])
    assert_near(joints_at(gambol, fbx.save(tmp_path), 3.25)["ball"], [wanted, 0, 0], 1e-4)


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [({"BlendMode": 0}, 1 + 0.25 * 4), ({"BlendMode": 1}, 4), ({"BlendMode": 2}, 0.75 + 0.25 * 4), ({"Mute": 1}, 1)],
)
def test_layers_add_replace_and_mix(gambol, tmp_path, settings, wanted):
    fbx = Fbx()
    ball, (stack, base) = fbx.model("ball"), fbx.take()
    fbx.animate(base, ball, "Lcl Translation", X=[key(0, 0), key(1, 2)])
    layer = fbx.add("AnimationLayer", "over", to=stack, Weight=25, **settings)
    fbx.animate(layer, ball, "Lcl Translation", X=[key(0, 0), key(1, 8)])
    assert_near(joints_at(gambol, fbx.save(tmp_path), 0.5)["ball"], [wanted, 0, 0])


@pytest.mark.parametrize(("inherit", "wanted"), [(0, [3, 3, 0]), (1, [3, 1, 0]), (2, [3, 1, 0])])
def test_scale_inheritance(gambol, tmp_path, inherit, wanted):
    fbx = Fbx()
    top = fbx.model("top", Lcl_Scaling=(3, 1, 5))
    middle = fbx.model("middle", top, InheritType=inherit, Lcl_Translation=(1, 0, 0), Lcl_Rotation=(0, 0, 90))
    fbx.model("end", middle, Lcl_Translation=(1, 0, 1))
    assert_near(joints_at(gambol, fbx.save(tmp_path), 0)["end"], np.add(wanted, [0, 0, 1 if inherit == 2 else 5]))


def test_takes_on_one_time_line_are_cut_to_their_spans(gambol, tmp_path):
    fbx = Fbx()
    ball = fbx.model("ball")
    for name, start, stop in (("in", 0, 1), ("out", 1, 4)):
        fbx.animate(fbx.take(name, start, stop)[1], ball, "Lcl Translation", X=[key(0, 0), key(4, 8)])
    fbx.take("empty")
    clips = gambol.json("info", fbx.save(tmp_path))["clips"]
    assert [(clip["name"], clip["duration"], clip["fps"]) for clip in clips] == [("in", 1, 24), ("out", 3, 24)]
    assert_near(joints_at(gambol, fbx.save(tmp_path), 1.5, "--clip", "out")["ball"], [3, 0, 0])


def test_a_take_that_is_only_a_pose_is_not_the_default(gambol, tmp_path):
    fbx = Fbx()
    ball = fbx.model("ball")
    fbx.animate(fbx.take("Take 001")[1], ball, "Lcl Translation", X=[key(0, 5)])
    fbx.animate(fbx.take("mixamo.com")[1], ball, "Lcl Translation", X=[key(0, 0), key(1, 2)])
    assert_near(joints_at(gambol, fbx.save(tmp_path), 0.5)["ball"], [1, 0, 0])
    assert_near(joints_at(gambol, fbx.save(tmp_path), 0.5, "--clip", "Take 001")["ball"], [5, 0, 0])


@pytest.mark.parametrize(
    ("axes", "wanted"),
    [
        ({"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}, [1, 3, -2]),
        ({"UpAxis": 0, "FrontAxis": 1, "CoordAxis": 2}, [3, 1, 2]),
        ({"FrontAxisSign": -1}, [1, 2, -3]),
    ],
)
def test_units_and_axes(gambol, tmp_path, axes, wanted):
    fbx = Fbx(UnitScaleFactor=2.54, **axes)
    fbx.model("tip", fbx.model("root", Lcl_Translation=(1, 1, 1), Lcl_Rotation=(0, 0, 90)), Lcl_Translation=(1, 0, 2))
    assert_near(joints_at(gambol, fbx.save(tmp_path), 0)["tip"], np.multiply(wanted, 0.0254))
    assert_near(joints_at(gambol, fbx.save(tmp_path), 0, "--native")["tip"], [1, 2, 3])


def test_a_geometric_transform_moves_the_mesh_and_not_the_children(gambol, tmp_path):
    fbx = Fbx()
    prop = fbx.model("prop", GeometricTranslation=(0, 0, 5), GeometricScaling=(-1, 1, 1))
    fbx.mesh(prop)
    fbx.model("child", prop)
    found = mesh_at(gambol, tmp_path, fbx.save(tmp_path), 0)
    assert_near(found.points, [[0, 0, 5], [-1, 0, 5], [0, 1, 5]])
    assert_near(found.normals, [[0, 0, 1]] * 3)
    assert_near(joints_at(gambol, fbx.save(tmp_path), 0)["child"], [0, 0, 0])


def test_shapes_inside_a_mesh_of_version_7_1(gambol, tmp_path):
    fbx = Fbx(7100)
    mesh = fbx.mesh(
        fbx.model("face"), body=f'Shape: "smile" {{\n{array("Indexes", [1])}{array("Vertices", [0, 0, 2])}}}\n'
    )
    fbx.animate(fbx.take()[1], mesh, "smile", smile=[key(0, 0), key(1, 100)])
    assert_near(mesh_at(gambol, tmp_path, fbx.save(tmp_path), 0.25).points[1], [1, 0, 0.5])


def test_materials_and_embedded_pictures(gambol, tmp_path):
    picture = b"\x89PNG\r\n\x1a\n" + bytes(range(200))
    fbx = Fbx()
    model = fbx.model("sign")
    uvs = f'LayerElementUV: 0 {{\nMappingInformationType: "ByVertice"\n{array("UV", [0, 0, 1, 0, 0, 1])}}}\n'
    fbx.mesh(
        model, corners=(0, 1, -3, 2, 1, -1), body=uvs + f"LayerElementMaterial: 0 {{\n{array('Materials', [1, 0])}}}\n"
    )
    fbx.add("Material", "red", to=model, DiffuseColor=(1, 0, 0), DiffuseFactor=0.5)
    texture = fbx.add("Texture", "wood", to=fbx.add("Material", "wood", to=model), on="DiffuseColor")
    pieces = ",\n".join(f'"{base64.b64encode(piece).decode()}"' for piece in (picture[:100], picture[100:]))
    fbx.add("Video", "wood", "Clip", texture, body=f'RelativeFilename: "art\\wood.png"\nContent: ,\n{pieces}\n')
    gambol("convert", fbx.save(tmp_path), tmp_path / "out/sign.obj")
    assert (tmp_path / "out/wood.png").read_bytes() == picture
    assert re.findall(r"usemtl (\w+)", (tmp_path / "out/sign.obj").read_text()) == ["wood", "red"]
    gambol("convert", fbx.save(tmp_path), tmp_path / "sign.gltf")
    red = json.loads((tmp_path / "sign.gltf").read_text())["materials"][0]
    assert red["pbrMetallicRoughness"]["baseColorFactor"] == [0.5, 0, 0, 1]


def test_what_is_not_understood_is_named(gambol, tmp_path):
    fbx = Fbx()
    knee = fbx.model("knee", RotationActive=1, RotationMaxX=1, RotationMax=(10, 0, 0))
    fbx.add("Geometry", "", "NurbsSurface", fbx.model("vase"))
    fbx.add("Deformer", "cloth", "VertexCacheDeformer", fbx.mesh(knee))
    fbx.add("Constraint", "aim_head", "Aim")
    fbx.add("Teapot")
    layer = fbx.take()[1]
    fbx.animate(layer, knee, "Visibility", Visibility=[key(0, 0), key(1, 1)])
    fbx.animate(layer, knee, "Lcl Rotation", X=[key(0, 0), key(1, 30)])
    warnings = gambol("info", fbx.save(tmp_path)).stderr.splitlines()
    assert len(warnings) == 6
    for what, name in (
        ("NurbsSurface", "vase"),
        ("VertexCacheDeformer", "cloth"),
        ("constraints", "aim_head"),
        ("not understood", "Teapot"),
        ("Visibility", "knee"),
        ("limits", "knee"),
    ):
        assert any(what in line and name in line for line in warnings), what


def ball_file():
    fbx = Fbx()
    ball = fbx.model("bål &quot;one&quot;")
    fbx.mesh(ball)
    fbx.animate(fbx.take()[1], ball, "Lcl Translation", X=[key(0, 0), key(1, 2.5)])
    return fbx.text()


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n"), ("utf-8", "\r")]
)
def test_text_in_any_encoding(gambol, tmp_path, encoding, line_end):
    file = saved(tmp_path, "ball.FBX", ball_file().replace("\n", line_end), encoding)
    assert_near(joints_at(gambol, file, 0.5)['bål "one"'], [1.25, 0, 0])


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ("Vertices: *9", "Vertices: *4000000000000", "4000000000000 numbers, but has 9"),
        ("0,1,-3", "0,1,-9", "vertex 8, of 3"),
        ("0,2.5", "0,2.5.1", 'not "2.5.1'),
        ("0,2.5", "0,nan", "key 1 is not a number"),
        ("0,46186158000", "9,1", "key 1 comes before key 0"),
        ('"OO",1,0', '"OO",1,1', "circle"),
        ("Connections", "Cut", "no Connections"),
    ],
)
def test_damage_is_refused_with_its_cause(gambol, tmp_path, old, new, saying):
    gambol.refuses("info", saved(tmp_path, "bad.fbx", ball_file().replace(old, new)), saying=["bad.fbx", saying])


def test_endless_repeats_are_refused_before_they_are_made(gambol, tmp_path):
    fbx = Fbx()
    beyond = "Post-Extrapolation: {\nType: R\nRepetition: -1\n}\n"
    fbx.animate(fbx.take(stop=1e8)[1], fbx.model("ball"), "Lcl Translation", beyond, X=[key(0, 0), key(0.01, 2)])
    gambol.refuses("info", fbx.save(tmp_path), saying=["take", "memory"])
