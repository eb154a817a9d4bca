import numpy as np
import pytest
from gltf_files import Gltf, Opened
from outside import gltf_errors
from posing import assert_near, joints_at, mesh_at


def clips_of(gambol, file):
    return {clip["name"]: clip for clip in gambol.json("info", file)["clips"]}


def test_fps_resamples_every_kind_of_curve(gambol, tmp_path):
    gltf = Gltf(nodes=[{}, {}])
    gltf.channel(0, "translation", [0, 1], np.outer([0, 0, 0, 0, 1, 0], [1, 0, 0]), "CUBICSPLINE")
    gltf.channel(1, "scale", [0, 0.6], [[1, 1, 1], [2, 2, 2]], "STEP")
    file = gltf.save(tmp_path / "in.gltf")
    gambol("convert", file, tmp_path / "out.glb", "--fps", 4)
    keys, times = Opened(tmp_path / "out.glb").keys(), np.arange(5) / 4
    for target, kind, values in [
        ((0, 0, "translation"), "LINEAR", 3 * times**2 - 2 * times**3),
        ((0, 1, "scale"), "STEP", [1, 1, 1, 2, 2]),
    ]:
        assert keys[target][:2] == (kind, np.float32(times).tobytes())
        assert_near(np.frombuffer(keys[target][2], "float32")[::3], values)
    assert clips_of(gambol, tmp_path / "out.glb")["animation0"]["fps"] == 4
    gambol.refuses("convert", file, tmp_path / "out.glb", "--fps", 0, saying=["positive rate"])


def test_added_clips_bind_across_namespaces_and_an_extra_scaled_node(gambol, tmp_path):
    holder = {"name": "Armature", "scale": [0.01] * 3, "rotation": [0.6, 0, 0, 0.8], "children": [1]}
    base = Gltf(nodes=[holder, {"name": "Hips", "children": [2]}, {"name": "Tail", "translation": [0, 50, 0]}])
    clip = Gltf(nodes=[{"name": "rig:Hips", "children": [1]}, {"name": "rig:Tail", "translation": [0, 0.5, 0]}])
    clip.channel(0, "translation", [0, 1], [[0, 1, 0], [2, 1, 0]])
    clip.channel(0, "rotation", [0, 1], [[0, 0, 0, 1], [0, 0, 1, 0]])
    clip.root["animations"][0]["name"] = "mixamo.com"
    wag, out = clip.save(tmp_path / "wag.gltf"), tmp_path / "out.glb"
    gambol("convert", base.save(tmp_path / "base.gltf"), out, "--add", wag, "--add", wag)
    assert list(clips_of(gambol, out)) == ["wag", "wag_2"]
    assert_near(joints_at(gambol, out, 0.5, "--clip", "wag")["Tail"], [0.5, 1, 0])
    stranger = Gltf(nodes=[{"name": "Wing"}]).save(tmp_path / "bird.gltf")
    gambol.refuses("convert", stranger, out, "--add", wag, saying=["wag.gltf", "retarget"])


def test_a_base_fbx_and_its_animation_files_make_one_character(gambol, corpus, tmp_path):
    pab, out = corpus / "characters/fbx/pab", tmp_path / "arnaud.glb"
    gambol("convert", pab / "arnaud.fbx", out, "--add", pab / "walk.fbx", "--add", pab / "run.fbx")
    assert list(clips_of(gambol, out)) == ["walk", "run"] and gltf_errors(out) == []
    for name in ("walk", "run"):
        wanted, found = joints_at(gambol, pab / f"{name}.fbx", 0.4), joints_at(gambol, out, 0.4, "--clip", name)
        shared = sorted(wanted.keys() & found.keys())
        assert len(shared) > 50
        assert_near([found[joint] for joint in shared], [wanted[joint] for joint in shared], 1e-4)


def test_added_vertex_animation_brings_its_morph_targets(gambol, tmp_path):
    def triangle(name, height, offset=None):
        gltf = Gltf(nodes=[{"name": "Flag", "mesh": 0}])
        primitive = {"attributes": {"POSITION": gltf.accessor([[0, 0, 0], [1, 0, 0], [0, height, 0]])}}
        gltf.root["meshes"] = [{"primitives": [primitive]}]
        if offset:
            primitive["targets"] = [{"POSITION": gltf.accessor([offset] * 3)}]
            gltf.channel(0, "weights", [0, 1], [0, 1])
        return gltf.save(tmp_path / f"{name}.gltf")

    clips, out = [triangle("slide", 1, [4, 0, 0]), triangle("billow", 2, [0, 0, 8])], tmp_path / "out.glb"
    gambol("convert", triangle("base", 1), out, "--add", clips[0], "--add", clips[1])
    assert gltf_errors(out) == []
    for clip in clips:
        wanted = mesh_at(gambol, tmp_path, clip, 0.5).points
        assert_near(mesh_at(gambol, tmp_path, out, 0.5, "--clip", clip.stem).points, wanted)


def test_labels_beside_a_file_follow_it(gambol, tmp_path):
    gltf = Gltf(nodes=[{}])
    gltf.channel(0, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]])
    label = '{"gambol": 1, "labels": [{"name": "jump", "from": 0.25, "to": 0.5}]}'
    (tmp_path / "in.gltf.labels.json").write_text(label)
    gambol("convert", gltf.save(tmp_path / "in.gltf"), tmp_path / "out.bvh")
    assert clips_of(gambol, tmp_path / "out.bvh")["out"]["labels"] == [{"name": "jump", "from": 0.25, "to": 0.5}]


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        (["convert", "out.xyz"], [".xyz", ".glb"]),
        (["pose", "-o", "out.obj"], ["no mesh"]),
        (["convert", "out.glb", "--clip", "Run"], ["in.gltf", "no animation"]),
    ],
)
def test_what_cannot_be_done_is_refused_and_writes_nothing(gambol, tmp_path, words, saying):
    file = Gltf(nodes=[{}]).save(tmp_path / "in.gltf")
    gambol.refuses(words[0], file, *[tmp_path / w if w.startswith("out.") else w for w in words[1:]], saying=saying)
    assert list(tmp_path.iterdir()) == [file]
