import re

import numpy as np
import pytest
from posing import assert_near, converted, joints_at, mesh_at, saved
from scipy.spatial import cKDTree

# One vertex is unused, and two lie in one place.
POINTS = np.array([[1, 1, 0], [9, 9, 9], [0, 0, 0], [1.5, 0, 0], [0, 1, 0], [0, 0, 0]])
FACES = [[2, 3, 0, 4], [5, 0, 3]]


def source(name, values, stride=1, kind="float"):
    words = " ".join(map(str, np.ravel(values)))
    parameters = '<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>'
    parameters = {3: parameters, 16: '<param type="float4x4"/>'}.get(stride, f'<param type="{kind}"/>' * stride)
    return (
        f'<source id="{name}"><{kind}_array id="{name}-a" count="{np.size(values)}">{words}</{kind}_array>'
        f'<technique_common><accessor source="#{name}-a" count="{np.size(values) // stride}" stride="{stride}">'
        f"{parameters}</accessor></technique_common></source>\n"
    )


def inputs(**sources):
    return "".join(f'<input semantic="{semantic}" source="#{name}"/>' for semantic, name in sources.items())


def geometry(name, points):
    corner = f'<input semantic="VERTEX" source="#{name}-v" offset="0"/>'
    return (
        f'<geometry id="{name}" name="{name}"><mesh>{source(name + "-p", points, 3)}'
        f'<vertices id="{name}-v">{inputs(POSITION=name + "-p")}</vertices>'
        f'<polylist count="1" material="a">{corner}<vcount>4</vcount><p>2 3 0 4</p></polylist>'
        f'<triangles count="1" material="b">{corner}<p>5 0 3</p></triangles></mesh></geometry>\n'
    )


def animation(name, target, times, values, joins="LINEAR", **tangents):
    tables = {"INPUT": times, "OUTPUT": values, **tangents}
    sources = "".join(source(name + key, table, np.size(table) // len(times)) for key, table in tables.items())
    sources += source(name + "INTERPOLATION", [joins] * len(times), kind="Name")
    sampler = inputs(**{key: name + key for key in [*tables, "INTERPOLATION"]})
    channel = f'<channel source="#{name}-s" target="{target}"/>'
    return f'<animation id="{name}">{sources}<sampler id="{name}-s">{sampler}</sampler>{channel}</animation>\n'


def document(nodes, asset="", **libraries):
    libraries = {"geometries": geometry("shape", POINTS)} | libraries
    body = "".join(f"<library_{name}>{text}</library_{name}>\n" for name, text in libraries.items())
    return (
        '<?xml version="1.0"?>\n<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">\n'
        f'<asset>{asset}</asset>{body}<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene>'
        '</library_visual_scenes>\n<scene><instance_visual_scene url="#scene"/></scene></COLLADA>\n'
    )


HOLDER = '<node id="n" name="Fuß &amp; co"><instance_geometry url="#shape"/></node>'
ARM = (
    '<node id="arm"><translate sid="t">0 0 0</translate><rotate sid="r">0 0 1 0</rotate>'
    '<node id="hand"><matrix sid="m">1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1</matrix></node></node>'
)


@pytest.mark.parametrize(
    "spell", [str.encode, lambda text: text.encode("utf-16"), lambda text: text.replace("1.5", "1,5").encode("cp1252")]
)
def test_vertex_order_and_polygons_survive(gambol, tmp_path, spell):
    file = saved(tmp_path, "a.dae", spell(document(HOLDER)))
    mesh = converted(gambol, tmp_path, file)
    assert mesh.points.tolist() == POINTS.tolist() and mesh.faces == FACES
    assert gambol.json("info", file)["joints"] == ["Fuß & co"]


@pytest.mark.parametrize(("up", "wanted"), [("Y", [0, 1, 0]), ("Z", [0, 0, -1]), ("X", [-1, 0, 0])])
def test_unit_and_up_axis(gambol, tmp_path, up, wanted):
    file = saved(tmp_path, "a.dae", document(HOLDER, f'<unit meter="0.01"/><up_axis>{up}_UP</up_axis>'))
    assert_near(converted(gambol, tmp_path, file).points[4], np.array(wanted) / 100)
    assert_near(converted(gambol, tmp_path, file, "--native").points, POINTS)


@pytest.mark.parametrize(
    ("channel", "hand_at_a_quarter"),
    [
        (("arm/t.Y", [0, 1], [0, 8]), [1, 2, 0]),
        (("arm/t", [0, 1], [0, 0, 4, 8, 8, 8], "STEP"), [1, 0, 4]),
        (("arm/r.ANGLE", [0, 1], [0, 720]), [-1, 0, 0]),
        (("hand/m(3)(1)", [0, 1], [0, 8]), [1, 2, 0]),
    ],
)
def test_channels(gambol, tmp_path, channel, hand_at_a_quarter):
    file = saved(tmp_path, "a.dae", document(ARM, animations=animation("move", *channel)))
    assert_near(joints_at(gambol, file, 0.25)["hand"], hand_at_a_quarter)


def test_bezier_keys_follow_their_control_points(gambol, tmp_path):
    curve = animation("a", "arm/t.Y", [0, 1], [0, 1], "BEZIER", OUT_TANGENT=[0.6, 0, 0, 0], IN_TANGENT=[0, 0, 0.9, 2])
    file = saved(tmp_path, "a.dae", document(ARM, animations=curve))
    time, height = np.array([1, 3, 3, 1]) / 8 @ [[0, 0], [0.6, 0], [0.9, 2], [1, 1]]
    assert_near(joints_at(gambol, file, time)["hand"], [1, height, 0], 1e-3)  # Between samples 1/60 s apart.


def test_animations_play_together_unless_clips_part_them(gambol, tmp_path):
    both = animation("x", "arm/t.X", [0, 1], [0, 4]) + animation("y", "arm/t.Y", [0, 2], [0, 4])
    assert_near(joints_at(gambol, saved(tmp_path, "a.dae", document(ARM, animations=both)), 1)["arm"], [4, 2, 0])
    clips = '<animation_clip name="run"><instance_animation url="#x"/></animation_clip>'
    clips += '<animation_clip name="rise" start="0.5" end="1.5"><instance_animation url="#y"/></animation_clip>'
    file = saved(tmp_path, "b.dae", document(ARM, animations=both, animation_clips=clips))
    assert [(clip["name"], clip["duration"]) for clip in gambol.json("info", file)["clips"]] == [
        ("run", 1),
        ("rise", 1),
    ]
    assert_near(joints_at(gambol, file, 1, "--clip", "rise")["arm"], [0, 2, 0])
    lamp = saved(tmp_path, "c.dae", document(ARM, animations=animation("a", "lamp/color", [0], [1])))
    assert "lamp/color" in gambol("info", lamp).stderr


def skin(name, mesh, joint_numbers="0 0 " * 6):
    weights = f'<input semantic="JOINT" source="#{name}-j" offset="0"/>'
    weights += f'<input semantic="WEIGHT" source="#{name}-w" offset="1"/>'
    return (
        f'<controller id="{name}"><skin source="#{mesh}">'
        + "<bind_shape_matrix>2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1</bind_shape_matrix>"
        + source(name + "-j", ["bone"], kind="Name")
        + source(name + "-b", np.eye(4), 16)
        + source(name + "-w", [1])
        + f"<joints>{inputs(JOINT=name + '-j', INV_BIND_MATRIX=name + '-b')}</joints>"
        + f'<vertex_weights count="6">{weights}<vcount>{"1 " * 6}</vcount><v>{joint_numbers}</v></vertex_weights>'
        + "</skin></controller>"
    )


def figure(name, height):
    return (
        f'<node id="{name}-bone" sid="bone" name="bone"><translate>0 {height} 0</translate></node>'
        f'<node><instance_controller url="#{name}"><skeleton>#{name}-bone</skeleton></instance_controller></node>'
    )


def test_skins_over_morphs_on_two_skeletons_with_the_same_names(gambol, tmp_path):
    targets = source("targets", ["smile"], kind="IDREF") + source("weights", [0])
    targets += f"<targets>{inputs(MORPH_TARGET='targets', MORPH_WEIGHT='weights')}</targets>"
    text = document(
        figure("one", 10) + figure("two", 20),
        geometries=geometry("shape", POINTS) + geometry("smile", POINTS + [0, 0, 4]),
        controllers=f'<controller id="face"><morph source="#shape">{targets}</morph></controller>'
        + skin("one", "face")
        + skin("two", "face"),
        animations=animation("a", "weights(0)", [0, 1], [0, 1]),
    )
    used = [0, 2, 3, 4, 5]
    points = mesh_at(gambol, tmp_path, saved(tmp_path, "a.dae", text), 0.25).points.reshape(2, 6, 3)[:, used]
    assert_near(points, [2 * POINTS[used] + [0, height, 2] for height in (10, 20)])


def test_a_mesh_used_again_with_one_material_changed(gambol, tmp_path):
    def use(second):
        bindings = f'<instance_material symbol="a" target="#red"/><instance_material symbol="b" target="#{second}"/>'
        bound = f"<bind_material><technique_common>{bindings}</technique_common></bind_material>"
        return f'<node><instance_geometry url="#shape">{bound}</instance_geometry></node>'

    shader = "<lambert><diffuse><color>\n 0.5 0 0 1 </color></diffuse></lambert>"
    shader = f"<profile_COMMON><technique>{shader}</technique></profile_COMMON>"
    materials = "".join(f'<material id="{name}"><instance_effect url="#paint"/></material>' for name in ("red", "blue"))
    text = document(use("red") + use("blue"), effects=f'<effect id="paint">{shader}</effect>', materials=materials)
    mesh = converted(gambol, tmp_path, saved(tmp_path, "a.dae", text))
    assert mesh.faces == FACES + [[vertex + 6 for vertex in face] for face in FACES]
    assert re.findall("usemtl (.*)", (tmp_path / "out/converted.obj").read_text()) == ["red", "blue"]
    assert "Kd 0.5 0 0" in (tmp_path / "out/converted.mtl").read_text()


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        (document(HOLDER)[:-40], ["cut off"]),
        (document(HOLDER).replace('count="18"', 'count="4000000000"'), ["count", "4000000000"]),
        (document(HOLDER).replace("5 0 3", "5 0 77"), ["assimp"]),
        (document(HOLDER).replace("5 0 3", "5 0 x"), ["<p>", "whole numbers"]),
        (document(HOLDER).replace("1.5", "one"), ['"one"']),
        (document(figure("one", 0), controllers=skin("one", "shape", "900000000 0 " * 6)), ["assimp"]),
        (document('<node id="a"><instance_node url="#a"/></node>'), ["assimp"]),
        (document("<node>" * 5000 + "</node>" * 5000), ["deep"]),
        (document(""), ["empty"]),
    ],
    ids=range(9),
)
def test_bad_files_are_refused(gambol, tmp_path, text, saying):
    gambol.refuses("info", saved(tmp_path, "a.dae", text), saying=["a.dae", *saying])


@pytest.mark.parametrize("name", ["CesiumMan", "RiggedFigure"])
def test_real_files_pose_as_their_gltf_does(gambol, corpus, tmp_path, name):
    collada, gltf = corpus / f"characters/collada/{name}.dae", corpus / f"characters/gltf/{name}.glb"
    # The glTF keeps only four weights of a vertex.
    counts = re.search("<vertex_weights.*?<vcount>([^<]*)", collada.read_text(), re.DOTALL)[1]
    few_weights = np.array(counts.split(), int) <= 4
    assert few_weights.mean() > 0.9
    for time in (0.05, 0.5, 1.01):
        ours, theirs = joints_at(gambol, collada, time), joints_at(gambol, gltf, time)
        bones = [at for joint, at in ours.items() if "joint" in joint]  # The glTF's nodes have no names.
        assert len(bones) == 19 and cKDTree(list(theirs.values())).query(bones)[0].max() < 1e-4
        points = [mesh_at(gambol, tmp_path, file, time).points for file in (collada, gltf)]
        assert cKDTree(points[1]).query(points[0][few_weights])[0].max() < 1e-5


def test_a_real_file_keeps_its_vertex_order(gambol, corpus, tmp_path):
    file = corpus / "characters/collada/CesiumMan.dae"
    stated = np.array(re.search('positions-array" count="7014">([^<]*)', file.read_text())[1].split(), float)
    assert_near(converted(gambol, tmp_path, file, "--native").points.ravel(), stated, 1e-4)
    assert (tmp_path / "out/CesiumMan.jpg").read_bytes() == file.with_suffix(".jpg").read_bytes()
