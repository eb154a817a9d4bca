"""That a merge of glTF or FBX loses nothing, and is a valid file however its conflicts are settled."""

import copy
from pathlib import Path

import numpy as np
import pytest
from editors import BinaryFbx, Glb, Node, block, bump
from fbx_text import CUBIC, STEP, WEIGHTED, Fbx, key
from gltf_files import Gltf, Opened
from merging import Merger, assert_same_keys, moving, poses, stored
from outside import gltf_errors, motion_reader, run_blender
from scipy.spatial.transform import Rotation

NECK = ("Run", "b_Neck_04", "rotation")


@pytest.fixture
def merge(gambol, tmp_path):
    return Merger(gambol, tmp_path)


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Keeps a merge's output for one run of the validator, which takes a second to start."""
    folder, kept = tmp_path_factory.mktemp("valid"), []

    def keep(merge):
        kept.append(folder / f"{merge.folder.name}-{len(kept)}.glb")
        kept[-1].write_bytes(merge.output.read_bytes())

    yield keep
    assert not kept or gltf_errors(*kept) == []


@pytest.fixture
def fox(corpus):
    return Glb(corpus / "characters/gltf/Fox.glb")


def with_clip(editor, name, like):
    made = editor.copy()
    made.root["animations"].append(copy.deepcopy(made.named("animations", like)) | {"name": name})
    return made


def remove_leaf(editor, name):
    """Of a glTF that no skin uses it in."""
    index, root = editor.index(name), editor.root
    assert index == len(root["nodes"]) - 1
    root["nodes"].pop()
    for node in root["nodes"]:
        if index in node.get("children", []):
            node["children"].remove(index)
            if not node["children"]:
                del node["children"]


@pytest.mark.parametrize("pair", ["bird_clip_added", "fox_nose_bone", "fox_run_fix", "kaiju_loop_fix"])
def test_a_real_commit_merges_with_another_edit(merge, corpus, outputs, pair):
    old, new = (Glb(corpus / "revisions" / pair / name) for name in ("old.glb", "new.glb"))
    before, after = stored(old), stored(new)
    edit = next(each for each in moving(old, 5) if before[each] == after.get(each)), block(0.1, 0.3, 12)
    theirs = old.changed(edit)
    theirs.root["materials"][0]["extras"] = {"approved": True}
    for sides in ((new, theirs), (theirs, new)):
        result = merge(old, *sides)
        outputs(merge)
        found, wanted = result.curves(), new.changed(edit).curves()
        assert found.keys() == wanted.keys()
        assert all(np.array_equal(found[each][1], wanted[each][1]) for each in wanted)
        assert result.skin_weights() == new.skin_weights()
        assert result.root["materials"][0]["extras"] == {"approved": True}


def test_a_real_retime_with_edits_is_a_conflict(gambol, merge, corpus):
    old, new = (Glb(corpus / "revisions/kenney_walk_retimed" / name) for name in ("old.glb", "new.glb"))
    walk = next(each for each in moving(old, 5) if each[0] == "walk")
    result = merge(old, new, old.changed((walk, block(0.1, 0.3, 20))), code=1)
    assert {conflict["clip"] for conflict in merge.conflicts} == {"walk"}
    assert_same_keys(result, new)


def test_what_is_not_modelled_survives_a_renumbering(merge, corpus, outputs):
    base = Glb(corpus / "characters/gltf/RobotExpressive.glb")
    head = base.index("Head")
    theirs = base.copy()
    theirs.named("materials", "Main")["pbrMetallicRoughness"]["baseColorFactor"] = [0.1, 0.2, 0.9, 1]
    theirs.root["materials"].append({"name": "Glow", "extensions": {"KHR_materials_unlit": {}}})
    theirs.root["meshes"][3]["primitives"][0]["material"] = len(theirs.root["materials"]) - 1
    theirs.root["extensions"] = {"ACME_look": {"node": head, "speed": 3}}
    theirs.root["extensionsUsed"] = ["KHR_materials_unlit", "ACME_look"]
    theirs.root["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}]
    theirs.root["nodes"][head] |= {"camera": 0, "extras": {"node": 3, "tags": ["a"]}}
    theirs.named("animations", "Wave")["channels"][0]["extras"] = {"note": "ease"}
    ours = base.copy()
    ours.named("materials", "Main")["pbrMetallicRoughness"]["roughnessFactor"] = 0.25
    ours.root["nodes"][head]["extras"] = {"owner": "Ada"}
    for sides in ((ours.renumbered(1), theirs), (theirs, ours.renumbered(2))):
        result = merge(base, *sides)
        outputs(merge)
        root, paint = result.root, result.named("materials", "Main")["pbrMetallicRoughness"]
        assert (paint["baseColorFactor"], paint["roughnessFactor"]) == ([0.1, 0.2, 0.9, 1], 0.25)
        glowing = [each for each in result.primitives() if root["materials"][each["material"]]["name"] == "Glow"]
        assert [each["indices"].tolist() for each in glowing] == [
            base.root["meshes"][3]["primitives"][0]["indices"].tolist()
        ]
        node = root["nodes"][root["extensions"]["ACME_look"]["node"]]
        assert (node["name"], node["camera"], node["extras"]) == ("Head", 0, {"node": 3, "tags": ["a"], "owner": "Ada"})
        assert root["cameras"] == theirs.root["cameras"] and root["extensions"]["ACME_look"]["speed"] == 3
        assert [c["extras"] for c in result.named("animations", "Wave")["channels"] if "extras" in c] == [
            {"note": "ease"}
        ]
        assert result.skin_weights() == base.skin_weights()
        assert len(root["nodes"]) == len(base.root["nodes"])


def test_what_cannot_be_promised_is_a_conflict(gambol, merge, fox, outputs):
    ours, theirs = fox.renumbered(1), fox.copy()
    ours.root["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"] = 0.1
    theirs.root["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"] = 0.9
    theirs.root |= {"extensions": {"ACME_aim": {"targetIndex": 5}}, "extensionsUsed": ["ACME_aim"]}
    result = merge(fox, ours, theirs, code=1)
    outputs(merge)
    assert merge.listed("item", "channel") == [
        ("the file", "extensions.ACME_aim"),
        ('material "fox_material"', "pbrMetallicRoughness.roughnessFactor"),
    ]
    assert result.root["materials"] == ours.root["materials"] and "extensions" not in result.root
    result = merge(fox, ours, theirs, "--theirs", "fox_material", code=1)
    assert result.root["materials"] == theirs.root["materials"]
    gambol.refuses("merge", *merge.inputs, "-o", merge.output, "--mix", 2, saying=["cannot be mixed"])


def test_data_of_an_unknown_extension_is_carried_only_when_asked(gambol, tmp_path):
    def revision(name, turn=0, data=None):
        made = Gltf(nodes=[{"name": "Arm"}], extensionsUsed=["ACME_cloth"])
        made.channel(0, "translation", [0, 1], [[0, 0, 0], [turn, 0, 0]])
        if data:
            made.root["nodes"][0]["extensions"] = {"ACME_cloth": {"cache": made.view(data)}}
        return made.save(tmp_path / name)

    command = [
        "merge",
        revision("base.gltf"),
        revision("ours.gltf", 1),
        revision("theirs.gltf", data=b"silk"),
        "-o",
        tmp_path / "out.glb",
    ]
    assert [each["channel"] for each in gambol.json(*command, code=1)["conflicts"]] == ["extensions.ACME_cloth"]
    gambol(*command, "--theirs", 1)
    result = Opened(tmp_path / "out.glb")
    assert result.view(result.root["nodes"][0]["extensions"]["ACME_cloth"]["cache"]) == b"silk"


def test_an_added_clip_follows_a_rename_and_a_new_parent(merge, fox, judges, outputs):
    ours = fox.copy()
    ours.rename("b_Head_05", "Skull")
    # A joint goes in above the neck, whose keys make up for it.
    turn, neck, nodes = Rotation.from_euler("z", 40, degrees=True), ours.index("b_Neck_04"), ours.root["nodes"]
    children = next(node["children"] for node in nodes if neck in node.get("children", []))
    children[children.index(neck)] = len(nodes)
    nodes.append({"name": "Collar", "rotation": turn.as_quat().tolist(), "children": [neck]})
    nodes[neck]["translation"] = turn.inv().apply(nodes[neck]["translation"]).tolist()
    nodes[neck]["rotation"] = (turn.inv() * Rotation.from_quat(nodes[neck]["rotation"])).as_quat().tolist()
    for (_, joint, path), sampler in ours.samplers().items():
        if (joint, path) == NECK[1:]:
            sampler["output"][:] = (turn.inv() * Rotation.from_quat(sampler["output"])).as_quat()
    theirs = with_clip(fox.changed((NECK, bump(0.2, 0.8, 30))), "Sprint", "Run")
    read = motion_reader(judges).read
    for sides in ((ours.renumbered(3), theirs), (theirs, ours.renumbered(3))):
        merge(fox, *sides)
        outputs(merge)
        for clip in ("Sprint", "Run", "Walk"):
            wanted = read(theirs.save(merge.folder / "wanted.glb"), animation=clip).track("b_Head_05")
            assert np.abs(read(merge.output, animation=clip).track("Skull") - wanted).max() < 0.02  # Of 100.


def test_both_sides_add_joints_to_a_skin(merge, fox, outputs):
    def with_bone(editor, name, vertices):
        editor.add_joint(name, "b_Head_05")
        skin, attributes = editor.root["skins"][0], editor.primitives()[0]["attributes"]
        skin["joints"].append(editor.index(name))
        skin["inverseBindMatrices"] = np.vstack([skin["inverseBindMatrices"], np.eye(4, dtype="f4").ravel()])
        attributes["JOINTS_0"][vertices, 0] = len(skin["joints"]) - 1
        return editor

    ours, theirs = with_bone(fox.copy(), "Ear", []), with_bone(fox.copy(), "Nose", [0, 1, 2])
    ours.primitives()[0]["attributes"]["POSITION"][5] += 1
    result = merge(fox, ours.renumbered(1), theirs)
    outputs(merge)
    assert result.skin_weights() == theirs.skin_weights() and len(result.root["skins"][0]["joints"]) == 26
    assert np.array_equal(*(each.primitives()[0]["attributes"]["POSITION"] for each in (result, ours)))

    for name, values in (attributes := ours.primitives()[0]["attributes"]).items():
        attributes[name] = values[3:]
    for flags, code, side in (((), 1, ours), (("--prefer", "theirs"), 0, theirs)):
        assert merge(fox, ours, theirs, *flags, code=code).skin_weights() == side.skin_weights()
        outputs(merge)


def test_removing_what_the_other_side_changed_is_a_conflict(merge, fox, outputs):
    fox.add_joint("Hat", "b_Head_05")
    ours, theirs = fox.copy(), fox.changed((NECK, block(0, 9, 5)))
    ours.root["animations"] = [ours.named("animations", "Walk")]
    remove_leaf(ours, "Hat")
    theirs.add_joint("Feather", "Hat")
    for flags, code, clips, added in (
        ((), 1, ["Walk"], []),
        (("--prefer", "theirs"), 0, ["Walk", "Run"], ["Hat", "Feather"]),
    ):
        root = merge(fox, ours, theirs, *flags, code=code).root
        outputs(merge)
        assert code == 0 or sorted(merge.listed("clip", "joint", "channel")) == [
            ("", "Hat", "existence"),
            ("Run", "", "existence"),
        ]
        assert [clip["name"] for clip in root["animations"]] == clips
        assert [node["name"] for node in root["nodes"][len(ours.root["nodes"]) :]] == added


def test_new_parents_make_no_loop(merge, fox, outputs):
    for name in "AB":
        fox.add_joint(name, "b_Head_05")
    sides = fox.copy(), fox.copy()
    for side, (child, parent) in zip(sides, ("AB", "BA"), strict=True):
        side.named("nodes", "b_Head_05")["children"].remove(side.index(child))
        side.named("nodes", parent)["children"] = [side.index(child)]
    assert merge(fox, *sides, code=1).root["nodes"] == sides[0].root["nodes"]
    assert merge(fox, *sides, "--prefer", "theirs").root["nodes"] == sides[1].root["nodes"]
    outputs(merge)


def test_morph_targets_merge_one_by_one(merge, corpus, outputs):
    base = Glb(corpus / "characters/gltf/AnimatedMorphCube.glb")
    (lane,) = base.curves()
    ours, theirs, both = base.copy(), base.copy(), base.copy()
    for side, target in ((ours, 0), (theirs, 1), (both, 0), (both, 1)):
        side.change(lane, bump(1, 3, 0.3), target)
    assert_same_keys(merge(base, ours, theirs), both)
    for side in (ours, both):
        mesh, sampler = side.root["meshes"][0], side.samplers()[lane]
        mesh["primitives"][0]["targets"].append(
            {name: 2 * values for name, values in mesh["primitives"][0]["targets"][0].items()}
        )
        mesh["weights"].append(0)
        sampler["output"] = np.insert(sampler["output"].reshape(-1, 2), 2, 0.5, axis=1).reshape(-1, 1)
    assert_same_keys(merge(base, theirs, ours), both)
    outputs(merge)


@pytest.mark.parametrize("interpolation", ["STEP", "CUBICSPLINE"])
def test_steps_and_tangents_stay(merge, fox, outputs, interpolation):
    sampler = fox.samplers()[NECK]
    sampler["interpolation"] = interpolation
    if interpolation == "CUBICSPLINE":
        slopes = np.gradient(sampler["output"], sampler["input"].ravel(), axis=0).astype("f4")
        sampler["output"] = np.stack([slopes, sampler["output"], slopes], axis=1).reshape(-1, 4)
    first, second = (NECK, bump(0, 0.4, 10)), (NECK, bump(0.5, 1, 10))
    result = merge(fox, fox.changed(first), fox.changed(second))
    assert_same_keys(result, fox.changed(first, second))
    assert result.samplers()[NECK]["interpolation"] == interpolation
    result = merge(fox, fox.changed(first), fox.changed((NECK, bump(0.2, 0.7, -20))), "--mix", 1)
    assert result.samplers()[NECK]["interpolation"] == interpolation
    outputs(merge)


def test_side_files_go_with_a_gltf(gambol, tmp_path, fox):
    picture = fox.root["images"][0].pop("bufferView")
    fox.root["images"][0]["uri"] = "my%20skin.png"
    first, second = (NECK, bump(0, 0.4, 10)), (NECK, bump(0.5, 1, 10))
    files = []
    for name, side in (("base", fox), ("ours", fox.changed(first)), ("theirs", fox.changed(second))):
        files.append(side.save(tmp_path / name / "fox.gltf"))
        (tmp_path / name / "my skin.png").write_bytes(picture + (b"\0" if name == "theirs" else b""))
    for out in (tmp_path / "new/merged.gltf", files[1]):
        gambol("merge", *files, "-o", out)
        assert sorted(file.name for file in out.parent.iterdir()) == [f"{out.stem}.bin", out.name, "my skin.png"]
        assert (out.parent / "my skin.png").read_bytes() == picture + b"\0"
        assert_same_keys(Glb(out), fox.changed(first, second))
    assert gltf_errors(files[1]) == []


def test_every_corpus_file_comes_through_the_patching(gambol, corpus, tmp_path):
    """Blending a file with itself changes nothing, but takes it apart and puts it together."""
    written = []
    for file in sorted((corpus / "characters").rglob("*")):
        old = any(version in file.name for version in ("_5000_", "_6100_"))
        if file.suffix not in (".glb", ".gltf", ".fbx") or old or file.stat().st_size > 1e6 or "Universal" in str(file):
            continue
        if not gambol.json("info", file)["clips"]:
            continue
        out = tmp_path / file.name
        gambol("blend", file, file, "-o", out)
        if file.read_bytes().startswith(b"Kaydara"):
            assert out.read_bytes() == file.read_bytes(), file
        else:
            gambol("diff", file, out)
            written += [(file, out)] if file.suffix != ".fbx" else []
    sources, results = zip(*written, strict=True)
    # Some sources have errors of their own.
    assert len(written) > 5 and [line.split()[:2] for line in gltf_errors(*results)] == [
        line.split()[:2] for line in gltf_errors(*sources)
    ]


def test_fbx_nodes_survive_a_renumbering(merge, corpus):
    base = BinaryFbx(corpus / "characters/fbx/ufbx/maya_kenney_character_7700_binary.fbx")
    ours, theirs = base.copy(), base.copy()
    material, joint = base.objects("Material")[0].title(), moving(base, 3)[4][1]
    BinaryFbx.set(ours.named("Material", material), "Shininess", 7.0)
    ours.rename(joint, "Renamed")
    BinaryFbx.set(theirs.named("Material", material), "DiffuseColor", 0.1, 0.2, 0.9)
    BinaryFbx.set(theirs.named("Model", joint), "Stiffness", 0.5)
    theirs.add(
        "AcmeSpring", "Bounce", b"", theirs.named("Model", joint), [Node("Rates", [("d", np.array([1.5, 2.5]))])]
    )
    theirs.root.children.append(Node("AcmeNotes", children=[Node("Text", [("S", b"final")])]))
    for sides in ((ours.renumbered(1), theirs), (theirs, ours.renumbered(2))):
        result = merge(base, *sides)
        paint, model, spring = (
            result.named("Material", material),
            result.named("Model", "Renamed"),
            result.named("AcmeSpring", "Bounce"),
        )
        assert (result.get(paint, "Shininess"), result.get(paint, "DiffuseColor")) == ([7], [0.1, 0.2, 0.9])
        assert result.get(model, "Stiffness") == [0.5] and spring["Rates"].value().tolist() == [1.5, 2.5]
        assert ("C", [b"OO", spring.value(), model.value()], []) in result.root["Connections"].plain()[2]
        assert result.root["AcmeNotes"]["Text"].value() == b"final"
        assert [
            len(result.root[name].children) - len(base.root[name].children) for name in ("Objects", "Connections")
        ] == [1, 1]
        assert_same_keys(result, ours)


def test_an_added_fbx_take_follows_a_rename(gambol, merge, corpus):
    theirs = BinaryFbx(corpus / "characters/fbx/ufbx/blender_279_sausage_7400_binary.fbx")
    base, stack = theirs.copy(), theirs.objects("AnimationStack")[-1]
    gone, links = {stack.value()}, base.root["Connections"].children
    for _ in range(3):
        gone |= {link.value(1) for link in links if link.value(2) in gone}
    links[:] = [link for link in links if link.value(1) not in gone]
    base.root["Objects"].children[:] = [node for node in base.root["Objects"].children if node.value() not in gone]
    ours, both = base.renumbered(1), theirs.copy()
    for side in (ours, both):
        side.rename("Middle", "Waist")
    assert_same_keys(merge(base, ours, theirs), both)
    flags = ["--clip", stack.title()]
    assert np.array_equal(
        poses(gambol, merge.output, [0.4], *flags), poses(gambol, both.save(merge.folder / "both.fbx"), [0.4], *flags)
    )
    assert_same_keys(merge(theirs, ours, theirs.renumbered(2)), ours)


def test_fbx_tangents_stay_with_their_keys(gambol, tmp_path):
    def revision(name, early=10, late=40, slope=30, turns=0, last=0):
        made = Fbx()
        arm = made.model("Arm")
        made.model("Hand", arm, Lcl_Translation=(0, 1, 0))
        keys = [
            key(0, 0, CUBIC, (5, 6)),
            key(1, early, WEIGHTED, (7, 8), (2000, 5000)),
            key(2, 20, STEP),
            key(3, 30, CUBIC, (9, slope)),
        ]
        keys += [key(4, late, CUBIC, (slope, 3)), key(5, 50, 0x108), key(6, last, 0x108)]
        made.animate(
            made.take()[1], arm, "Lcl Rotation", X=[(time, value + 360 * turns, *rest) for time, value, *rest in keys]
        )
        (tmp_path / name).write_text(made.text())
        return tmp_path / name

    base, out, times = revision("base.fbx"), tmp_path / "out.fbx", [0.4, 1.3, 2.5, 3.5, 4.4]
    wanted = poses(gambol, revision("both.fbx", early=-25, late=70, slope=-50), times)
    gambol("merge", base, revision("ours.fbx", early=-25), revision("theirs.fbx", late=70, slope=-50), "-o", out)
    gambol("diff", out, tmp_path / "both.fbx")
    assert np.array_equal(poses(gambol, out, times), wanted)
    # Angles a whole turn apart are one curve, and must not be joined by a spin.
    gambol("merge", base, tmp_path / "ours.fbx", revision("theirs.fbx", late=70, slope=-50, turns=1), "-o", out)
    assert np.abs(poses(gambol, out, times) - wanted).max() < 2e-3
    conflicts = gambol.json(
        "merge", base, revision("ours.fbx", slope=90), revision("theirs.fbx", slope=-50), "-o", out, code=1
    )["conflicts"]
    assert [(each["joint"], each["from"], each["to"]) for each in conflicts] == [("Arm", 4, 4)]


def test_text_and_binary_fbx_are_not_mixed(gambol, tmp_path):
    made = Fbx()
    made.model("Arm")
    base = made.save(tmp_path).rename(tmp_path / "base.fbx")
    made.model("Leg")
    gambol("convert", base, tmp_path / "theirs.fbx")
    files = [base, made.save(tmp_path), tmp_path / "theirs.fbx"]
    (conflict,) = gambol.json("merge", *files, "-o", tmp_path / "out.fbx", code=1)["conflicts"]
    assert "ASCII" in conflict["reason"] and (tmp_path / "out.fbx").read_bytes() == files[1].read_bytes()


def test_revisions_that_blender_exported_merge_to_what_it_makes_of_both_edits(gambol, corpus, tmp_path):
    run_blender(Path(__file__).with_name("blender_revisions.py"), corpus / "characters/gltf/CesiumMan.glb", tmp_path)
    for suffix in (".glb", ".fbx"):
        *files, both, out = (tmp_path / (name + suffix) for name in ("base", "ours", "theirs", "both", "out"))
        gambol("merge", *files, "-o", out)
        # Its FBX exporter drops other keys each time, which moves a hand by up to 3.3 mm.
        assert np.abs(poses(gambol, out, [0.5, 1.45]) - poses(gambol, both, [0.5, 1.45])).max() < 4e-3
    gambol("diff", tmp_path / "out.glb", tmp_path / "both.glb")
