"""gambol diff and gambol similar, on real revisions and on edits whose truth is known."""

import importlib.util

import numpy as np
import pytest
from editors import BinaryFbx, block
from revising import Bvh, Glb
from scipy.spatial.transform import Rotation, Slerp


@pytest.fixture
def walk(corpus):
    return corpus / "mocap/cmu/16_15.bvh"


@pytest.fixture
def fox(corpus):
    return corpus / "revisions/fox_run_fix/old.glb"


@pytest.fixture
def pair(gambol, corpus):
    def compare(name, *flags):
        files = [next((corpus / "revisions" / name).glob(side + ".*")) for side in ("old", "new")]
        return files, gambol.json("diff", *files, *flags, code=1), gambol("diff", *files, *flags, code=1).stdout

    return compare


def statuses(result):
    return {clip["name"]: clip["status"] for clip in result["clips"]}


def edited(result):
    return {(c["name"], change["joint"], change["channel"]) for c in result["clips"] for change in c["changes"]}


def sample(track, channel, times):
    keys, values, interpolation = track
    times = np.clip(times, keys[0], keys[-1])
    if interpolation == "STEP":
        return values[np.searchsorted(keys, times, "right") - 1]
    if channel == "rotation":
        return Slerp(keys, Rotation.from_quat(values))(times).as_quat()
    return np.stack([np.interp(times, keys, column) for column in values.T], axis=1)


def track_differences(old, new, shift=0.0, skip_end=0.0):
    """The largest difference of each track that both files have, in degrees or metres, by numpy and scipy alone."""
    before, after, found = Glb(old).tracks(), Glb(new).tracks(), {}
    for key in before.keys() & after.keys():
        end = min(before[key][0][-1], after[key][0][-1]) - skip_end
        times = np.minimum(np.union1d(before[key][0], after[key][0]), end)
        a, b = sample(before[key], key[2], times - shift), sample(after[key], key[2], times)
        if key[2] == "rotation":
            found[key] = np.degrees((Rotation.from_quat(b) * Rotation.from_quat(a).inv()).magnitude()).max()
        else:
            found[key] = np.linalg.norm(b - a, axis=1).max()
    tolerances = {"rotation": 0.05, "translation": 1e-4, "scale": 1e-3}
    return {key: most for key, most in found.items() if most > tolerances[key[2]]}


@pytest.mark.parametrize(
    ("name", "tracks"),
    [("fox_run_fix", 6), ("fox_nose_bone", 13 * 9 + 25), ("kaiju_loop_fix", None), ("kenney_walk_retimed", 9)],
)
def test_real_revisions_differ_in_the_tracks_and_amounts_that_numpy_finds(pair, name, tracks):
    files, result, _ = pair(name, "--frame-by-frame")
    wanted, found = track_differences(*files), {}
    for clip in result["clips"]:
        for change in clip["changes"]:
            key = clip["name"], change["joint"], change["channel"]
            if change["joint"] not in result["joints"]["added"]:
                found[key] = max(found.get(key, 0), change["max"])
    assert found == pytest.approx(wanted, rel=2e-3, abs=2e-5)
    assert tracks in (None, len(found))


def test_fox_run_fix(pair):
    _, result, text = pair("fox_run_fix")
    assert [name for name, status in statuses(result).items() if status != "same"] == ["Run"]
    assert len(edited(result)) == 6 and not result["other"] and not result["rest"]
    assert "Run: Front_Leg_Lower_L turned up to 5.2° from 0.33 to 0.43 s" in text and "13 clips are the same" in text


def test_fox_nose_bone(pair):
    _, result, text = pair("fox_nose_bone")
    assert result["joints"]["added"] == ["Nose"] and not result["joints"]["removed"] + result["joints"]["renamed"]
    assert {move["joint"] for move in result["joints"]["reparented"]} == {"Head.tip", "Ear_L", "Ear_R", "Chin"}
    assert set(statuses(result).values()) == {"modified"}
    assert "skin weights changed" in text and text.count("Ear_L moved") == 2  # At rest, and once for all clips.


def test_kaiju_loop_fix_is_a_shift_of_one_frame_and_a_new_tail_swing(pair):
    files, result, text = pair("kaiju_loop_fix")
    modified = [clip for clip in result["clips"] if clip["status"] != "same"]
    assert [clip["name"] for clip in modified] == ["Idle", "Swim", "Walk", "Walk RM"]
    assert all(f"{clip['name']}: shifted 0.033 s earlier" in text for clip in modified)
    left = track_differences(*files, shift=-1 / 30, skip_end=2 / 30)
    swum = {joint for clip, joint, _ in left if clip == "Swim"}
    assert not any(clip in ("Idle", "Walk") for clip, _, _ in left) and all("Tail" in joint for joint in swum)
    assert {joint for clip, joint, channel in edited(result) if (clip, channel) == ("Swim", "rotation")} == swum
    assert "{} vertices and 2324 faces become {} v".format(*(len(Glb(f).attribute("POSITION")) for f in files)) in text


def test_bird_clip_added(pair):
    _, result, text = pair("bird_clip_added")
    assert sorted(statuses(result).values()) == ["added"] + ["same"] * 4
    assert text == "clip Rest Pose added (0.37 s)\n4 clips are the same\n"


def test_kenney_walk_retimed(pair):
    _, result, text = pair("kenney_walk_retimed")
    assert {clip for clip, _, _ in edited(result)} == {"walk"} and len(edited(result)) == 9
    assert "walk: retimed" in text and "0.47 s becomes 0.43 s" in text


def test_makehuman_bone_rename(pair):
    _, result, _ = pair("makehuman_bone_rename")
    assert result["joints"]["renamed"] == [{"from": f"shoulder02.{s}", "to": f"upperarm01.{s}"} for s in "LR"]
    assert not (edited(result) or result["joints"]["added"] or result["joints"]["removed"] or result["rest"])


def test_makehuman_floor_offset_is_the_same_pose_in_other_axes_with_the_root_lowered(pair):
    files, result, text = pair("makehuman_floor_offset")
    old, new = (np.array(file.read_text().splitlines()[-1].split(), float) for file in files)
    (change,) = result["clips"][0]["changes"]
    assert (change["joint"], change["channel"]) == ("root", "translation")
    assert change["max"] == pytest.approx((old[1] - new[2]) / 10, abs=1e-4)  # Y became Z; MakeHuman uses decimetres.
    assert f"{len(old)} channels become {len(new)}" in text and "up axis is z" in text
    assert not any(result["joints"].values())


def test_the_account_names_the_edited_joint_and_how_far_the_hand_goes(gambol, judges, walk, tmp_path):
    new = Bvh(walk).turn("LeftArm", 0.5, 1.0, 25).save(tmp_path / "Run.bvh")
    (change,) = gambol.json("diff", walk, new, code=1)["clips"][0]["changes"]
    assert [change[key] for key in ("from", "to", "max")] == pytest.approx([0.5, 1.0, 25], abs=0.009)
    spec = importlib.util.spec_from_file_location("motion", judges / "motion.py")
    motion = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(motion)
    moved = np.linalg.norm(motion.read(walk).track("LeftHand") - motion.read(new).track("LeftHand"), axis=1).max()
    assert change["moves"] == {"joint": "LeftHand", "metres": pytest.approx(moved * 0.0254 / 0.45, rel=0.01)}
    centimetres = round(100 * change["moves"]["metres"])
    wanted = f"Run: LeftArm turned up to 25° from 0.49 to 1.01 s; the left hand moves {centimetres} cm\n"
    assert gambol("diff", walk, new, code=1).stdout == wanted
    gambol("diff", walk, new, "--degrees", 26)


Z_UP = Rotation.from_euler("x", 90, degrees=True)
REWRITES = {
    "whole turns": lambda take: take.turn("LeftArm", 0.5, 1, 360).turn("Hips", 0, 9, -720),
    "Euler order": lambda take: take.map_rotations(lambda turns: turns, "YXZ"),
    "centimetres": lambda take: take.map_lengths(lambda x: x * 2.54 / 0.45),
    "a hundredfold": lambda take: take.map_lengths(lambda x: x * 100),
    "Z up": lambda take: take.map_lengths(Z_UP.apply).map_rotations(lambda turns: Z_UP * turns * Z_UP.inv()),
}


@pytest.mark.parametrize("name", REWRITES)
def test_a_rewrite_is_no_change_and_hides_none(gambol, walk, tmp_path, name):
    gambol("diff", walk, REWRITES[name](Bvh(walk)).save(tmp_path / "same.bvh"))
    new = REWRITES[name](Bvh(walk).turn("Neck", 1, 1, 0.3)).save(tmp_path / "new.bvh")
    assert edited(gambol.json("diff", walk, new, code=1)) == {("new", "Neck", "rotation")}


def test_a_figure_a_tenth_larger_is_no_change_of_unit(gambol, walk, tmp_path):
    assert gambol.json("diff", walk, Bvh(walk).map_lengths(lambda x: x * 1.1).save(tmp_path / "a.bvh"), code=1)["rest"]


@pytest.mark.parametrize(
    ("source", "extension"),
    [
        ("mocap/cmu/16_35.bvh", "glb"),
        ("mocap/cmu/16_35.bvh", "fbx"),
        ("characters/gltf/CesiumMan.glb", "fbx"),
        ("characters/gltf/CesiumMan.glb", "gltf"),
        ("characters/gltf/AnimatedMorphCube.glb", "fbx"),
        ("characters/fbx/pab/arnaud.fbx", "glb"),
        ("characters/collada/RiggedFigure.dae", "glb"),
    ],
)
def test_a_conversion_is_equivalent(gambol, corpus, tmp_path, source, extension):
    gambol("convert", corpus / source, tmp_path / f"copy.{extension}")
    gambol("diff", corpus / source, tmp_path / f"copy.{extension}")
    gambol("diff", tmp_path / f"copy.{extension}", corpus / source)


def test_keys_closer_together_than_the_time_tolerance_are_not_mixed_up(gambol, corpus, tmp_path):
    gambol("convert", corpus / "mocap/cmu/16_35.bvh", tmp_path / "a.fbx")  # The jump from its T-pose takes many keys.
    gambol("diff", tmp_path / "a.fbx", tmp_path / "a.fbx")


def test_an_edit_is_found_across_formats_with_other_joint_axes(gambol, fox, tmp_path):
    gambol(
        "convert",
        Glb(fox).turn("Run", "Head", slice(4, 7), 9).save(tmp_path / "a.glb"),
        tmp_path / "Run.bvh",
        "--clip",
        "Run",
    )
    result = gambol.json("diff", fox, tmp_path / "Run.bvh", "--clip", "Run", code=1)
    assert edited(result) == {("Run", "Head", "rotation")} and not result["rest"]


@pytest.mark.parametrize(
    ("frames", "words"),
    [
        (np.arange(60, 472), "0.50 s trimmed from the start"),
        (np.arange(400), "0.60 s trimmed from the end"),
        (np.r_[np.zeros(60), 0:472], "shifted 0.50 s later"),
        (np.r_[0:200, np.full(36, 200), 200:472], "is held from 1.67 to 1.97 s"),
        (np.r_[0:200, 260:472], "0.50 s cut out at 1.67 s"),
        (np.arange(0, 471.1, 0.8), "retimed to 0.8 times the speed"),
        (np.r_[0:120, 120:240:0.6, 240:472], "1.00 to 2.00 s now plays from 1.00 to 2.67 s"),
        (np.arange(472) + 30 * np.sin(np.linspace(0, np.pi, 472)), "retimed along a curve"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_timing_is_told_as_timing_and_an_edit_on_top_is_found(gambol, walk, tmp_path, frames, words):
    old = Bvh(walk).replay(np.r_[1, 1:472]).save(tmp_path / "old.bvh")  # Without its T-pose.
    new = Bvh(old).replay(frames).turn("RightLeg", 2.1, 2.4, 5).save(tmp_path / "new.bvh")
    assert words in gambol("diff", old, new, code=1).stdout
    assert edited(gambol.json("diff", old, new, code=1)) == {("new", "RightLeg", "rotation")}


def test_one_joint_delayed_and_a_lower_rate(gambol, walk, tmp_path):
    late = Bvh(walk)
    late.angles("LeftArm")[120:300] = late.angles("LeftArm")[114:294].copy()
    assert "it is shifted 0.05 s later" in gambol("diff", walk, late.save(tmp_path / "a.bvh"), code=1).stdout
    gambol("convert", walk, tmp_path / "b.bvh", "--fps", 30)
    assert "resampled at 30 fps" in gambol("diff", walk, tmp_path / "b.bvh", code=1).stdout


def move_vertices(file):
    file.attribute("POSITION")[:7, 1] += 0.02


def swap_weights(file):
    weights = file.attribute("WEIGHTS_0")
    vertex = np.flatnonzero((weights[:, 1] > 0.1) & (weights[:, 0] > 0.6))[0]
    weights[vertex, :2] = weights[vertex, 1::-1].copy()


def flip_a_face(file):
    corners = file.values(file.root["meshes"][0]["primitives"][0]["indices"])
    corners[:2] = corners[1::-1].copy()


def move_a_bind(file):
    file.values(file.root["skins"][0]["inverseBindMatrices"])[4, 12] += 0.05


def node(file, name):
    return next(node for node in file.root["nodes"] if node["name"] == name)


def reparent(file):
    node(file, "Hips")["children"].append(node(file, "Head")["children"].pop(0))


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (move_vertices, "7 vertices of"),
        (swap_weights, "skin weights changed at 1 vertex"),
        (flip_a_face, "topology changed"),
        (move_a_bind, "bind pose changed"),
        (reparent, "joint Head.tip reparented from Head to Hips"),
        (lambda file: file.attribute("TEXCOORD_0")[:1].fill(0.123), "UVs changed"),
        (lambda file: node(file, "Head").update(name="Skull"), "joint Head renamed Skull"),
        (lambda file: node(file, "Chin").update(scale=[2, 2, 2]), "rest pose: Chin rescaled"),
        (lambda file: file.root["animations"][1].update(name="Nip"), "clip Bite renamed Nip"),
        (lambda file: file.root["animations"].pop(1), "clip Bite removed"),
        (lambda file: file.root["materials"][0].update(emissiveFactor=[1, 0, 0]), "material"),
        (lambda file: node(file, "Head").update(extras={"hitbox": 3}), "hitbox"),
        (
            lambda file: file.root.update(
                cameras=[{"name": "Top", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]
            ),
            "Top",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_other_kind_of_change_is_named_and_nothing_else(gambol, fox, tmp_path, edit, words):
    file = Glb(fox)
    edit(file)
    lines = gambol("diff", fox, file.save(tmp_path / "new.glb"), code=1).stdout.splitlines()
    assert words in lines[0] and lines[1].endswith("clips are the same") and len(lines) == 2


def test_morph_curves_and_labels(gambol, corpus, walk, tmp_path):
    cube = corpus / "characters/gltf/AnimatedMorphCube.glb"
    file = Glb(cube)
    next(iter(file.tracks().values()))[1][21:40:2] += 0.25
    (change,) = gambol.json("diff", cube, file.save(tmp_path / "a.glb"), code=1)["clips"][0]["changes"]
    assert (change["channel"], change["target"], change["max"]) == ("weights", "target1", pytest.approx(0.25))
    new = Bvh(walk).save(tmp_path / "new.bvh")
    (tmp_path / "new.bvh.labels.json").write_text('{"gambol": 1, "labels": [{"name": "wave", "from": 1, "to": 2}]}')
    assert gambol("diff", walk, new, code=1).stdout == "new: label wave added from 1.00 to 2.00 s\n"


def test_morph_normals_are_named_but_not_beside_a_new_shape(gambol, corpus, tmp_path):
    cube = corpus / "characters/gltf/AnimatedMorphCube.glb"
    file = Glb(cube)
    target = file.root["meshes"][0]["primitives"][0]["targets"][0]
    for attribute, words in (("NORMAL", "NORMAL changed"), ("POSITION", "reshaped")):
        file.values(target[attribute])[:] *= 0.5
        file.values(target[attribute])[0] += 0.001
        (found,) = gambol.json("diff", cube, file.save(tmp_path / "new.glb"), code=1)["other"]
        assert words in found["text"]


def test_defaults_that_are_spelled_out_are_no_change(gambol, fox, tmp_path):
    file = Glb(fox)
    material = file.root["materials"][0]
    material.update(alphaMode="OPAQUE", alphaCutoff=0.5, emissiveFactor=[0, 0, 0])
    material["pbrMetallicRoughness"].setdefault("baseColorFactor", [1, 1, 1, 1])
    gambol("diff", fox, file.save(tmp_path / "new.glb"))
    material["extras"] = {"speedFactor": 1, "doubleSided": False}
    assert (
        "extras.doubleSided, extras.speedFactor" in gambol("diff", fox, file.save(tmp_path / "new.glb"), code=1).stdout
    )


def test_an_fbx_take_names_keys_outside_its_span_and_a_new_playback_range(gambol, corpus, tmp_path):
    run = corpus / "characters/fbx/pab/run.fbx"
    late = BinaryFbx(run).changed((("run", "Camera01", "rotation"), block(1.5, 2, 10)))
    assert (
        "keys outside its span changed for Camera01"
        in gambol("diff", run, late.save(tmp_path / "a.fbx"), code=1).stdout
    )
    sausage = corpus / "characters/fbx/ufbx/blender_279_sausage_7400_binary.fbx"
    file = BinaryFbx(sausage)
    for entry in file.named("AnimationStack", "Skeleton|Spin")["Properties70"].children:
        if entry.value() == b"LocalStop":
            entry.values[4][1] *= 2
    assert "LocalStop changed" in gambol("diff", sausage, file.save(tmp_path / "b.fbx"), code=1).stdout


def test_frames_put_between_by_euler_angles_are_no_change_and_hide_none(gambol, walk, tmp_path):
    file = Bvh(walk)
    file.replay(np.arange(0, len(file.values) - 0.9, 0.5)).frame_time /= 2
    gambol("diff", walk, file.save(tmp_path / "new.bvh"))
    file.angles("LeftArm")[201, 0] += 0.3
    assert edited(gambol.json("diff", walk, file.save(tmp_path / "new.bvh"), code=1)) == {
        ("new", "LeftArm", "rotation")
    }


def test_a_bvh_is_compared_with_the_clip_that_it_came_from(gambol, corpus, tmp_path):
    fox, made = corpus / "characters/gltf/Fox.glb", tmp_path / "made.bvh"
    gambol("convert", fox, made, "--clip", "Walk")
    assert statuses(gambol.json("diff", fox, made, code=1)) == {"made": "same", "Survey": "removed", "Run": "removed"}
    assert statuses(gambol.json("diff", made, fox, "--clip", "Run", code=1)) == {"Run": "modified"}


def test_refusals(gambol, starter_folder, tmp_path):
    file = next(starter_folder.glob("*.bvh"))
    gambol.refuses("diff", file, tmp_path / "none.bvh", saying=["none.bvh"])
    gambol.refuses("diff", file, saying=["second file"])
    gambol.refuses("diff", file, file, "--degrees", -1, saying=["tolerance"])
    gambol.refuses("diff", file, file, "--clip", "Nope", saying=["Nope", file.stem])
    gambol.refuses("similar", file, tmp_path / "none.bvh", saying=["none.bvh"])


def test_similar_ignores_place_heading_and_speed_and_names_what_is_off(gambol, corpus, walk, tmp_path):
    moved = Bvh(walk).replay(np.arange(1, 471, 0.7))
    heading = Rotation.from_euler("y", 130, degrees=True)
    moved.values[:, :3] = heading.apply(moved.values[:, :3]) + [50, 0, -20]
    turns = heading * Rotation.from_euler(moved.order, moved.angles("Hips"), degrees=True)
    moved.angles("Hips")[:] = turns.as_euler(moved.order, degrees=True)
    files = [
        moved.save(tmp_path / "moved.bvh"),
        Bvh(walk).turn("LeftArm", 2, 2.6, 40).save(tmp_path / "arm.bvh"),
        corpus / "mocap/cmu/16_16.bvh",  # Another walk by the same person.
        corpus / "mocap/other/accad/Male1_B3_Walk.bvh",  # Another person and skeleton.
        corpus / "mocap/cmu/16_35.bvh",  # A run.
    ]
    ranking = gambol.json("similar", walk, *reversed(files))["files"]
    assert [entry["file"] for entry in ranking] == [str(file) for file in files]
    assert ranking[0]["score"] > 99 and ranking[-1]["score"] < 45
    assert ranking[1]["worst_joints"][0]["joint"] == ranking[1]["worst_moments"][0]["joint"] == "LeftArm"
    assert 2 <= ranking[1]["worst_moments"][0]["time"] <= 2.61


def test_similar_finds_an_excerpt_and_goes_on_past_a_bad_file(gambol, walk, tmp_path):
    (tmp_path / "bad.bvh").write_text("HIERARCHY")
    part = Bvh(walk).replay(np.arange(120, 301)).save(tmp_path / "part.bvh")
    good, bad = gambol.json("similar", walk, tmp_path / "bad.bvh", part, code=1)["files"]
    assert good["excerpt"] == pytest.approx({"from": 1, "to": 2.5}, abs=0.02) and "bad.bvh" in bad["error"]
