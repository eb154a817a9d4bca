"""What holds of a merge in every format: its laws, its conflicts and their settling, and timing."""

import itertools
import json

import numpy as np
import pytest
from editors import BinaryFbx, Bvh, Glb, block, bump, edit_file
from merging import Merger, assert_same_keys, change_in, moving, poses, stored
from outside import blender_joints, gltf_errors, motion_reader
from scipy.spatial.transform import Rotation

REAL = {"bvh": "mocap/cmu/16_35.bvh", "glb": "characters/gltf/Fox.glb", "fbx": "characters/fbx/pab/run.fbx"}
ARM, LEG, HIPS = ("", "LeftArm", "rotation"), ("", "RightUpLeg", "rotation"), ("", "Hips", "translation")


@pytest.fixture
def merge(gambol, tmp_path):
    return Merger(gambol, tmp_path)


@pytest.fixture(params=REAL)
def base(request, corpus):
    return edit_file(corpus / REAL[request.param])


@pytest.fixture
def walk(corpus):
    """2.7 s at 120 frames a second."""
    return Bvh(corpus / "mocap/cmu/16_21.bvh")


def planted(base, random):
    """Two lists of edits that share curves but no key."""
    edits, curves, keys = ([], []), base.curves(), moving(base)
    for index in random.choice(len(keys), 5, replace=False):
        times = curves[keys[index]][0]
        cuts = np.sort(random.choice(len(times), 4, replace=False))
        for first, last in zip(cuts, cuts[1:], strict=False):
            size = random.choice([-1, 1]) * random.uniform(2, 30)
            shape = (
                block(times[first], times[last - 1], size)
                if random.random() < 0.5
                else bump(times[first], times[last], size)
            )
            edits[random.integers(2)].append((keys[index], shape))
    return edits


@pytest.mark.parametrize(("kind", "seed"), [*itertools.product(("bvh", "glb"), range(5)), ("fbx", 0)])
def test_laws(merge, corpus, kind, seed):
    base = edit_file(corpus / REAL[kind])
    ours, theirs = planted(base, np.random.default_rng(seed))
    x, y = base.changed(*ours), base.changed(*theirs)
    for sides in ((x, base), (base, x), (x, x)):
        merge(base, *sides)
        assert merge.output.read_bytes() == x.save(merge.folder / ("x" + x.suffix)).read_bytes()
    both = x.changed(*theirs)
    assert_same_keys(merge(base, x, y), both)
    assert_same_keys(merge(base, y, x), both)
    # With an edit that both made, no side is a plain copy.
    assert_same_keys(merge(base, x, both), both)
    if not isinstance(base, Bvh):
        assert_same_keys(merge(base, x.renumbered(seed), y), both)
        assert_same_keys(merge(base, base.renumbered(seed), y.renumbered(seed + 1)), y)


def test_a_merged_bvh_is_the_text_with_both_edits(merge, walk):
    walk.head = walk.head.replace("HIERARCHY", "HIERARCHY\n# Take 3").replace("OFFSET", "OFFSET ")
    ours, theirs = walk.changed((ARM, bump(0.2, 0.8, 20))), walk.changed((ARM, bump(1, 2, -15)), (HIPS, block(0, 9, 2)))
    ours.head = ours.head.replace("Take 3", "Take 3, cleaned")
    theirs.rename("Head", "Skull")
    both = ours.changed((ARM, bump(1, 2, -15)), (HIPS, block(0, 9, 2)))
    both.rename("Head", "Skull")
    merge(walk, ours, theirs)
    assert merge.output.read_bytes() == both.save(merge.folder / "both.bvh").read_bytes()


def test_a_rename_and_a_new_joint_combine_with_motion(gambol, merge, base):
    key = moving(base)[3]
    times = base.curves()[key][0]
    edit = (key, bump(times[2], times[-3], 25))

    def restructured(editor):
        editor.rename(key[1], "Renamed")
        editor.add_joint("Added", "Renamed")
        return editor

    both = restructured(base.changed(edit))
    wanted = poses(gambol, both.save(merge.folder / ("both" + base.suffix)), times[5:6])
    for sides in ((restructured(base.copy()), base.changed(edit)), (base.changed(edit), restructured(base.copy()))):
        assert_same_keys(merge(base, *sides), both)
        assert np.array_equal(poses(gambol, merge.output, times[5:6]), wanted)


def test_overlapping_edits_are_a_conflict_that_is_left_ours(merge, base):
    key, other = moving(base)[2], moving(base)[4]
    times = base.curves()[key][0]
    ours = base.changed((key, block(times[2], times[8], 20)))
    theirs = base.changed((key, block(times[5], times[8], -10)), (other, block(0, 9, 5)))
    result = merge(base, ours, theirs, code=1)
    assert merge.listed("joint", "channel") == [(key[1], "rotation")]
    assert merge.listed("from", "to")[0] == pytest.approx((times[5], times[8]), abs=1e-4)
    assert merge.conflicts[0]["clip"] == (key[0] or "ours")
    assert_same_keys(result, ours.changed((other, block(0, 9, 5))))
    ours = base.changed((key, block(times[5], times[8], 20)))
    assert_same_keys(merge(base, ours, theirs, "--prefer", "theirs"), theirs)


@pytest.mark.parametrize("shape", [bump, block])
@pytest.mark.parametrize(("flag", "share"), [("--ours=1", 0), ("--theirs=LeftArm", 1), ("--mix=1=0.25", 0.25)])
def test_a_settled_span_has_no_pop_at_its_edges(merge, walk, shape, flag, share):
    first, second = shape(0.3, 1.5, 30), shape(1, 2.3, -25)
    result = merge(walk, walk.changed((ARM, first)), walk.changed((ARM, second)), flag)
    times, change = change_in(result, walk, ARM)
    inside, early, late = (times > 1.03) & (times < 1.47), times < 0.75, times > 1.76
    # A mix of rotations is not quite that of their angles.
    assert change[inside] == pytest.approx(((1 - share) * first(times) + share * second(times))[inside], abs=1e-3)
    assert change[early] == pytest.approx(first(times)[early], abs=1e-3)
    assert change[late] == pytest.approx(second(times)[late], abs=1e-3)
    # An eased 55 degrees over 30 frames is 2.75 a frame at its steepest; a cut would be all 55.
    assert np.abs(np.diff(change[(times > 0.4) & (times < 2.2)])).max() < 2.9


def test_conflicts_are_settled_one_by_one_from_flags_or_a_file(gambol, merge, walk):
    spans = [(ARM, 0.2, 0.6), (ARM, 1.5, 2), (LEG, 1, 2)]
    ours, theirs = (walk.changed(*((key, block(a, b, size)) for key, a, b in spans)) for size in (10, 20))
    saved = merge.folder / "resolutions.json"
    merge(walk, ours, theirs, "--theirs", "LeftArm/rotation@1.7", "--save-resolutions", saved, code=1)
    assert sorted(merge.listed("joint", "from")) == [("LeftArm", 0.2), ("RightUpLeg", 1)]
    file = json.loads(saved.read_text())
    for conflict in file["conflicts"]:
        conflict["take"] = "ours" if conflict["joint"] == "LeftArm" else 0.5
    saved.write_text(json.dumps(file))
    result = merge(walk, ours, theirs, "--resolutions", saved)
    assert change_in(result, walk, ARM)[1][[48, 120, 200]] == pytest.approx([10, 0, 20], abs=1e-3)
    assert change_in(result, walk, LEG)[1][180] == pytest.approx(15, abs=1e-3)

    command = ["merge", *merge.inputs, "-o", merge.output]
    assert "CONFLICT   ours: RightUpLeg rotation from 1.00 to 2.00 s" in gambol(*command, code=1).stdout
    gambol.refuses(*command, "--theirs", "Tail", saying=["Tail", "picks no conflict"])
    gambol.refuses(*command, "--mix", "1=2", saying=["from 0 to 1"])
    for text, saying in [
        ('{"gambol": 2}', "2"),
        ('{"conflicts": [{"take": "mine"}]}', "take"),
        ('{"conflict": []}', "conflicts"),
    ]:
        saved.write_text(text)
        gambol.refuses(*command, "--resolutions", saved, saying=["resolutions.json", saying])


def test_git_files_have_no_extension_and_may_have_no_base(gambol, tmp_path, base):
    key, other = moving(base)[:2]
    times = base.curves()[key][0]
    sides = [base, base.changed((key, block(0, 9, 5))), base.changed((other, block(0, 9, 5)))]
    files = [
        side.save(tmp_path / (name + base.suffix)).rename(tmp_path / f".merge_file_{name}")
        for name, side in zip("bot", sides, strict=True)
    ]
    gambol("merge", *files, "-o", files[1])
    result = edit_file(files[1].rename(tmp_path / ("out" + base.suffix)))
    assert_same_keys(result, sides[1].changed((other, block(0, 9, 5))))

    files[0].write_bytes(b"")
    sides[2].changed((key, block(times[3], times[6], 9))).save(tmp_path / ("o" + base.suffix)).rename(files[1])
    before = files[1].read_bytes()
    (conflict,) = gambol.json("merge", *files, "-o", files[1], code=1)["conflicts"]
    assert (conflict["joint"], conflict["from"]) == (key[1], pytest.approx(times[3], abs=1e-4))
    (tmp_path / ("before" + base.suffix)).write_bytes(before)
    assert_same_keys(
        edit_file(files[1].rename(tmp_path / ("out" + base.suffix))), edit_file(tmp_path / ("before" + base.suffix))
    )


def retime(editor, how):
    made = editor.copy()
    if isinstance(made, Bvh):
        rows = made.rows
        made.rows = {"trim": rows[40:], "hold": rows[:50] + [rows[50]] * 30 + rows[50:], "faster": rows[::2]}.get(
            how, rows
        )
        made.rows = [list(row) for row in made.rows]
        made.step = {"slower": "0.0166667"}.get(how, made.step)
        return made
    move = {"shift": lambda t: t + 0.25, "slower": lambda t: t * 1.5, "eased": lambda t: t + 0.2 * t * t}[how]
    if isinstance(made, Glb):
        for sampler in made.samplers().values():
            sampler["input"] = move(sampler["input"])
    else:
        for curve in made.objects("AnimationCurve"):
            ticks = curve["KeyTime"].value()
            ticks[:] = np.round(move(ticks / 46186158000) * 46186158000)
    return made


@pytest.mark.parametrize(
    ("kind", "how"),
    [("bvh", how) for how in ("trim", "hold", "faster", "slower")]
    + [(kind, how) for kind in ("glb", "fbx") for how in ("shift", "slower", "eased")],
)
def test_a_retime_is_carried_over(merge, corpus, kind, how):
    base = edit_file(corpus / REAL[kind])
    key = moving(base)[5]
    times = base.curves()[key][0]
    edited = base.changed((key, bump(times[len(times) // 2], times[-2], 25)))
    wanted = retime(edited, how).curves()
    for sides in ((retime(base, how), edited), (edited, retime(base, how))):
        found = merge(base, *sides).curves()
        assert found.keys() == wanted.keys()
        for each, (times, values) in wanted.items():
            assert found[each][0] == pytest.approx(times, abs=1e-6), each
            assert np.array_equal(found[each][1], values), each


def test_a_resampled_clip_keeps_its_own_frames_beside_the_other_edit(merge, walk):
    slower, values = walk.copy(), np.array(walk.rows, float)
    shown = np.arange(0, len(values) - 1, 0.8)
    slower.rows = np.char.mod("%.4f", [np.interp(shown, np.arange(len(values)), c) for c in values.T]).T.tolist()
    edited = walk.changed((ARM, block(1, 1.5, 20)))
    for sides in ((slower, edited), (edited, slower)):
        found = merge(walk, *sides)
        times, change = change_in(found, slower, ARM)
        beside = (times < 1.25 - 0.02) | (times > 1.875 + 0.02)
        assert np.array_equal(np.array(found.rows, float)[beside], np.array(slower.rows, float)[beside])
        assert change[(times > 1.27) & (times < 1.85)] == pytest.approx(20, abs=0.1)


def test_timing_that_cannot_be_carried_over_is_a_conflict(merge, walk):
    edited = walk.changed((ARM, bump(0.05, 0.3, 20)))
    assert_same_keys(merge(walk, retime(walk, "trim"), edited, code=1), retime(walk, "trim"))
    assert merge.listed("joint", "channel") == [("LeftArm", "rotation")]
    assert_same_keys(merge(walk, retime(walk, "trim"), edited, "--prefer", "theirs"), edited)
    assert_same_keys(merge(walk, retime(walk, "hold"), retime(edited, "faster"), code=1), retime(walk, "hold"))
    assert merge.listed("joint", "channel") == [("", "timing")]


def test_a_clip_made_shorter_or_longer_keeps_the_other_edits(merge, walk):
    edit = (ARM, block(0, 9, 10))
    shorter = walk.copy()
    shorter.rows = shorter.rows[:200]
    theirs = walk.changed(edit)
    theirs.add_joint("Prop", "LeftHand")
    both = shorter.changed(edit)
    both.add_joint("Prop", "LeftHand")
    assert_same_keys(merge(walk, shorter, theirs), both)
    assert_same_keys(merge(walk, theirs, shorter), both)
    edit = (ARM, bump(0.2, 1, 10))
    assert_same_keys(merge(shorter, shorter.changed(edit), walk), walk.changed(edit))


def test_another_euler_order_and_unit_take_the_other_edits(merge, walk, judges):
    def reexported(editor):
        made = editor.copy()
        made.head = made.head.replace("Zrotation Yrotation Xrotation", "Xrotation Zrotation Yrotation")
        lines = [line.split() for line in made.head.splitlines()]
        made.head = (
            "\n".join(
                " ".join([w[0], *(f"{float(x) * 4:.5f}" for x in w[1:])] if w[0] == "OFFSET" else w) for w in lines
            )
            + "\n"
        )
        values = np.array(made.rows, float)
        values[:, :3] *= 4
        values[:, 3:] = (
            Rotation.from_euler("ZYX", values[:, 3:].reshape(-1, 3), degrees=True)
            .as_euler("XZY", degrees=True)
            .reshape(len(values), -1)
        )
        made.rows = [[f"{x:.5f}" for x in row] for row in values]
        return made

    first, second = [(ARM, bump(0.2, 0.9, 20))], [(ARM, bump(1.2, 2, -30)), (HIPS, bump(0.5, 2, 3))]
    read = motion_reader(judges).read
    wanted = read(reexported(walk.changed(*first, *second)).save(merge.folder / "both.bvh")).positions
    sides = reexported(walk.changed(*first)), walk.changed(*second)
    for ours, theirs in (sides, sides[::-1]):
        merge(walk, ours, theirs)
        # The thin ends of an edit, under 0.05 degrees, may go to the side that rewrote every number.
        assert np.abs(read(merge.output).positions - wanted).max() < 0.04


def test_outside_readers_play_both_edits(merge, base, judges):
    first, second = moving(base)[1], moving(base)[6]
    if isinstance(base, Glb):
        base.root["animations"] = [base.named("animations", first[0])]
    times = base.curves()[first][0]
    ours = base.changed((first, bump(times[0], times[6], 20)))
    ours.rename(second[1], "Renamed")
    edits = [(first, bump(times[7], times[-1], -20)), (second, block(0, 9, 15))]
    theirs = base.changed(*edits)
    both = base.changed((first, bump(times[0], times[6], 20)), *edits)
    both.rename(second[1], "Renamed")
    merge(base, ours, theirs if isinstance(base, Bvh) else theirs.renumbered(1))
    found = blender_joints(judges, merge.output)
    wanted = blender_joints(judges, both.save(merge.folder / ("both" + base.suffix)))
    assert found.keys() == wanted.keys() and "Renamed" in " ".join(found)
    assert max(np.abs(found[name] - wanted[name]).max() for name in wanted) < 1e-5
    if isinstance(base, Glb):
        assert gltf_errors(merge.output) == []


def test_bad_input_is_refused_and_writes_nothing(gambol, corpus, tmp_path):
    bvh, glb, out = corpus / REAL["bvh"], corpus / REAL["glb"], tmp_path / "out.glb"
    cut = tmp_path / "cut.glb"
    cut.write_bytes(glb.read_bytes()[:5000])
    dae = corpus / "characters/collada/RiggedFigure.dae"
    gambol.refuses("merge", glb, glb, bvh, "-o", out, saying=["16_35.bvh", "format"])
    gambol.refuses("merge", glb, glb, cut, "-o", out, saying=["cut.glb", "cut short"])
    gambol.refuses("merge", dae, dae, dae, "-o", out, saying=["RiggedFigure.dae", "convert"])
    gambol.refuses("merge", tmp_path / "none", glb, glb, "-o", out, saying=["none"])
    assert not out.exists()


def test_blend_fades_a_limb_over_a_span(gambol, tmp_path, walk):
    hand = ("", "LeftHand", "rotation")
    other = walk.changed((ARM, block(0, 9, 40)), (hand, block(0, 9, 20)), (LEG, block(0, 9, 10)))
    files, out = [walk.save(tmp_path / "a.bvh"), other.save(tmp_path / "b.bvh")], tmp_path / "out.bvh"

    def blended(*flags):
        gambol("blend", *files, "-o", out, *flags)
        return [change_in(Bvh(out), walk, key)[1] for key in (ARM, hand, LEG)]

    assert [change[100] for change in blended()] == pytest.approx([20, 10, 5], abs=1e-3)
    assert [change[100] for change in blended("--limb", "LeftShoulder=50%", "--joint", "LeftHand")] == pytest.approx(
        [20, 20, 0], abs=1e-3
    )
    arm, _, leg = blended("--joint", "LeftArm", "--from", 0.5, "--to", 2)
    assert arm[[60, 75, 90, 210, 225, 240]] == pytest.approx([0, 20, 40, 40, 20, 0], abs=1e-3) and not leg.any()
    result = Bvh(out)
    assert result.head == walk.head and result.rows[:61] == walk.rows[:61] and result.rows[240:] == walk.rows[240:]
    assert blended("--cross", "--from", 1, "--to", 2)[0][[120, 180, 240, 300]] == pytest.approx(
        [0, 20, 40, 40], abs=1e-3
    )
    for amount, file in enumerate(files):
        blended("--amount", amount)
        assert out.read_bytes() == file.read_bytes()

    files[1] = retime(other, "slower").save(tmp_path / "slow.bvh")
    assert blended("--align")[0][1:] == pytest.approx(20, abs=1e-3)
    gambol("convert", tmp_path / "b.bvh", tmp_path / "b.glb")
    files[1] = tmp_path / "b.glb"
    assert blended()[0][100] == pytest.approx(20, abs=1e-2)
    gambol.refuses("blend", *files, "-o", out, "--joint", "LeftArn", saying=["LeftArn", "LeftArm"])
    gambol.refuses("blend", *files, "-o", out, "--from", 50, saying=["span"])


def test_blend_patches_only_what_it_blends(gambol, tmp_path, base):
    key, other = moving(base)[2:4]
    files = [
        base.save(tmp_path / ("a" + base.suffix)),
        base.changed((key, block(0, 9, 40)), (other, block(0, 9, 9))).save(tmp_path / ("b" + base.suffix)),
    ]
    out = tmp_path / ("out" + base.suffix)
    gambol("blend", *files, "-o", out, "--joint", key[1], "--amount", 0.25)
    before, after = stored(base), stored(edit_file(out))
    assert {each[:3] for each in before if before[each] != after[each]} == {key}
    wanted = base.changed((key, block(0, 9, 10))).save(tmp_path / ("wanted" + base.suffix))
    times, flags = base.curves()[key][0][3:9:5], ["--clip", key[0]] if key[0] else []
    assert np.abs(poses(gambol, out, times, *flags) - poses(gambol, wanted, times, *flags)).max() < 1e-3
    if isinstance(base, BinaryFbx):
        others = [
            [node.plain() for node in each.root["Objects"].children if node.name != "AnimationCurve"]
            for each in (base, BinaryFbx(out))
        ]
        assert others[0] == others[1]
