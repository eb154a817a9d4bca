"""Sculpts, and what a set makes of them."""

import json

import numpy as np
import pytest
from correcting import Curtain, Set, bump, cesium_man, error_left, limb, longest, moved_about, normals, write_obj

ARM = limb()


def arm_set(gambol, folder, *poses):
    corrections = Set(gambol, folder, ARM.rest, ARM.faces)
    for pose in poses:
        corrections.add("left-{}-{}".format(*pose), ARM.linear(*pose), ARM.wanted(*pose))
    return corrections


def assert_comes_back(found, sculpt, posed):
    assert longest(found - sculpt) < 0.005 * longest(sculpt - posed)


def check_figures(corrections, rest, sculpts, shapes, poses):
    """Returns the error left, and prints the manual's figures. `shapes` are the given, the wanted and the baseline."""
    given, wanted = (np.array([shape(*pose) for pose in poses]) for shape in shapes[:2])
    for number, (posed, sculpt) in enumerate(sculpts):
        corrections.add(f"fix{number}", posed, sculpt)
    posed, sculpted = np.swapaxes(sculpts, 0, 1)
    found = corrections.apply([*posed, *moved_about(posed), rest, moved_about(rest), *given])
    returned = zip(found, [*sculpted, *moved_about(sculpted)], [*posed, *moved_about(posed)], strict=False)
    own = max(longest(frame - sculpt) / longest(sculpt - before) for frame, sculpt, before in returned)
    assert own < 0.005
    assert np.array_equal(found[2 * len(posed) :][:2], np.float32([rest, moved_about(rest)]))
    assert not corrections.report["contradictions"]
    left = error_left(found[-len(given) :], wanted, given)
    kernels = [(gaps, ridge) for gaps in (0.5, 1, 2, 4) for ridge in (1e-9, 1e-3, 1)]  # The best, with hindsight.
    baseline = min(error_left([rig(*pose) for pose in poses], wanted, given) for rig in map(shapes[2], kernels))
    print(f"\nown pose {own:.2%}, error left {left:.1%}, baseline {baseline:.1%}")
    return left


@pytest.mark.parametrize("subject", ["limb", "character"])
def test_three_sculpts_a_joint_leave_little_of_linear_skinnings_error(gambol, tmp_path, request, subject):
    mesh, top = (ARM, 120) if subject == "limb" else (cesium_man(request.getfixturevalue("corpus")), 90)
    sculpted, between = [top / 3, 2 * top / 3, top], [share * top for share in (1 / 6, 1 / 2, 5 / 6, 11 / 12)]
    sculpts = [(mesh.linear(*pose), mesh.wanted(*pose)) for angle in sculpted for pose in ((angle, 0), (0, angle))]
    poses = [(a, b) for a in [0, *between] for b in [0, *between]][1:]
    shapes = mesh.linear, mesh.wanted, lambda kernel: mesh.pose_space(sculpted, *kernel)
    assert check_figures(Set(gambol, tmp_path, mesh.rest, mesh.faces), mesh.rest, sculpts, shapes, poses) < 0.15


def test_cloth_is_corrected_where_no_angle_could_drive_it(gambol, tmp_path):
    cloth, sculpted = Curtain(), np.arange(6) / 6
    sculpts = [(cloth.given(time), cloth.wanted(time)) for time in sculpted]
    poses = np.arange(90)[:, None] / 30 + 0.01
    shapes = cloth.given, cloth.wanted, lambda kernel: cloth.pose_space(sculpted, *kernel)
    assert check_figures(Set(gambol, tmp_path, cloth.rest, cloth.faces), cloth.rest, sculpts, shapes, poses) < 0.15


def test_sculpts_of_different_places_on_cloth_each_come_back_alone(gambol, tmp_path):
    cloth = Curtain()
    corrections = Set(gambol, tmp_path, cloth.rest, cloth.faces)
    posed = [cloth.given(time) for time in (0.2, 0.45, 0.7)]
    sculpts = [frame + 0.03 * bump(cloth.rest, [x, -1, 0], 0.2) for frame, x in zip(posed, (0, 0.5, 1), strict=True)]
    for number in range(3):
        corrections.add(f"hem{number}", posed[number], sculpts[number])
    for case in zip(corrections.apply(posed), sculpts, posed, strict=True):
        assert_comes_back(*case)


def test_a_fix_stays_away_from_other_bends_and_holds_beyond_its_own(gambol, tmp_path):
    corrections = arm_set(gambol, tmp_path, (90, 0))
    sideways = ARM.linear(90, 0)[
        np.roll(np.arange(len(ARM.rest)).reshape(61, 17)[:, :16], 4, 1)[:, [*range(16), 0]].ravel()
    ]
    corrections.apply([ARM.linear(-90, 0), sideways, ARM.linear(0, 90), ARM.linear(90, 90), ARM.linear(130, 0)])
    np.testing.assert_allclose(corrections.report["weights"]["left-90-0"][:4], [0, 0, 0, 1], atol=0.1)
    assert 0.9 < corrections.report["weights"]["left-90-0"][4] < 1.3


def test_one_sculpt_of_two_joints_serves_each_alone(gambol, tmp_path):
    corrections = Set(gambol, tmp_path, ARM.rest, ARM.faces)
    both = ARM.linear(90, 90)
    spots = [0.02 * bump(ARM.rest, [x, -0.05, 0], 0.07) * [0, 0, 1] for x in (0.6, 0.3)]
    corrections.add("both", both, both + sum(spots))
    assert corrections.listed()["corrections"][0]["patches"] == 2
    assert_comes_back(corrections.apply([ARM.linear(90, 0)])[0], ARM.linear(90, 0) + spots[0], ARM.linear(90, 0))


def test_near_duplicates_stay_bounded_and_smooth(gambol, tmp_path):
    corrections = arm_set(gambol, tmp_path, (45, 0), (90, 0), (91, 0), (0, 90), (0, 91), (90, 90))
    angles = np.arange(0, 140, 0.5)
    given = np.array([ARM.linear(angle, 0) for angle in angles])
    offsets = corrections.apply(given) - given
    weights = np.array(list(corrections.report["weights"].values()))
    assert weights.min() >= -0.3 and weights.max() <= 1.3 and not corrections.report["contradictions"]
    size = longest(ARM.wanted(90, 0) - ARM.linear(90, 0))
    assert longest(offsets) < 1.6 * size and longest(np.diff(offsets, axis=0)) < 0.03 * size
    for pose in (90, 0), (91, 0), (90, 90):
        assert_comes_back(corrections.apply([ARM.linear(*pose)])[0], ARM.wanted(*pose), ARM.linear(*pose))


@pytest.mark.parametrize("angle", [90, 91.5])
def test_contradicting_sculpts_are_named_and_the_newer_is_used(gambol, tmp_path, angle):
    corrections = arm_set(gambol, tmp_path, (90, 0))
    posed = moved_about(ARM.linear(angle, 0))
    dent = 2 * posed - moved_about(ARM.wanted(angle, 0))
    assert '"left-90-0" and "dent" contradict' in corrections.add("dent", posed, dent).stderr
    assert [(found["older"], found["newer"]) for found in corrections.listed()["contradictions"]] == [
        ("left-90-0", "dent")
    ]
    assert_comes_back(corrections.apply([posed])[0], dent, posed)
    given = np.array([ARM.linear(step, 0) for step in range(140)])
    assert longest(np.diff(corrections.apply(given) - given, axis=0)) < 0.03 * longest(dent - posed)


@pytest.mark.parametrize("angle", [80, 60])
@pytest.mark.parametrize("handed_back", ["uncorrected", "corrected"])
def test_a_sculpt_on_a_corrected_frame_adds_only_what_is_new(gambol, tmp_path, angle, handed_back):
    corrections = arm_set(gambol, tmp_path, (40, 0), (80, 0))
    frames = [ARM.linear(angle, 0), ARM.linear(40, 0), ARM.linear(100, 30)]
    before = corrections.apply(frames)
    sculpt = before[0] + 0.01 * bump(ARM.rest, [0.6, -0.05, 0], 0.06) * [0, 0, 1]
    assert (
        "contradict"
        not in corrections.add("more", frames[0] if handed_back == "uncorrected" else before[0], sculpt).stderr
    )
    added = corrections.listed()["corrections"][-1]
    assert added["size"] == pytest.approx(0.01, rel=0.01) and "left-80-0" in added["made_on"]
    after = corrections.apply(frames)
    assert_comes_back(after[0], sculpt, frames[0])
    assert_comes_back(after[1], before[1], frames[1])
    assert np.array_equal(corrections.apply(frames, "--mute", "more"), before)


def test_exported_frames_are_known_as_corrected_after_the_set_has_grown(gambol, tmp_path):
    corrections = arm_set(gambol, tmp_path, (100, 0))
    frames = [ARM.linear(55, 0), ARM.linear(125, 20)]
    sculpts = []
    for number, frame in enumerate(frames):
        sculpts.append(corrections.apply_to_mesh(frame, ARM.faces) + 0.01 * bump(ARM.rest, [0.6, 0, 0], 0.3))
        (tmp_path / "out.obj").rename(tmp_path / f"frame{number}.obj")
    for number, sculpt in enumerate(sculpts):
        files = "--posed", tmp_path / f"frame{number}.obj", "--sculpt", write_obj(tmp_path / "s.obj", sculpt, ARM.faces)
        corrections("add", "--name", f"more{number}", *files)
    for case in zip(corrections.apply(frames), sculpts, frames, strict=True):
        assert_comes_back(*case)


def test_muting_scaling_spans_and_removal(gambol, tmp_path):
    corrections = arm_set(gambol, tmp_path, (90, 0))
    posed, name = ARM.linear(90, 0), "left-90-0"

    def strengths():
        return np.linalg.norm(corrections.apply([posed] * 9, "--fps", 2) - posed, axis=(1, 2)) / np.linalg.norm(
            ARM.wanted(90, 0) - posed
        )

    for flags, wanted in [
        (["--mute"], 0),
        (["--unmute", "--scale", 0.5], 0.5),
        (["--scale", 1, "--from", 1, "--to", 2], [0, 0, 1, 1, 1, 0, 0, 0, 0]),
        (["--from", 0, "--to", 4, "--fade", 1], [0, 0.5, 1, 1, 1, 1, 1, 0.5, 0]),
        (["--always"], 1),
    ]:
        corrections("edit", name, *flags)
        np.testing.assert_allclose(strengths(), wanted, atol=2e-3)
    doubled = 2 * ARM.wanted(90, 0) - posed
    assert not corrections.add("shot", posed, doubled, "--from", 1, "--to", 2).stderr
    np.testing.assert_allclose(strengths(), [1, 1, 2, 2, 2, 1, 1, 1, 1], atol=5e-3)
    corrections("remove", "--name", name)
    np.testing.assert_allclose(strengths(), [0, 0, 2, 2, 2, 0, 0, 0, 0], atol=5e-3)


def test_a_mirrored_sculpt_serves_the_other_side(gambol, tmp_path):
    corrections = arm_set(gambol, tmp_path, (90, 0))
    corrections("mirror")
    twins = np.arange(len(ARM.rest)).reshape(61, 17)[::-1].ravel()
    posed, sculpt = (moved_about(shape[twins] * [-1, 1, 1]) for shape in (ARM.linear(90, 0), ARM.wanted(90, 0)))
    assert_comes_back(corrections.apply([posed])[0], sculpt, posed)
    assert corrections.report["weights"] == {"left-90-0": [0], "right-90-0": [1]}


def test_a_bulge_on_a_rigid_stretch_follows_the_joint_or_a_given_region(gambol, tmp_path):
    corrections = Set(gambol, tmp_path, ARM.rest, ARM.faces)
    spot = 0.01 * bump(ARM.rest, [0.1, 0.05, 0], 0.05)
    corrections.add("found", ARM.linear(0, 90), ARM.linear(0, 90) + spot)
    far = np.flatnonzero(abs(ARM.rest[:, 0] - 0.6) < 0.1)
    (tmp_path / "far.txt").write_text(f"# the far joint\n{far[0]}-{far[-2]}, {far[-1]}\n")
    corrections.add("given", ARM.linear(90, 0), ARM.linear(90, 0) + spot, "--region", tmp_path / "far.txt")
    corrections.apply([ARM.linear(0, 90), ARM.linear(90, 0), ARM.linear(0, 45)])
    weights = corrections.report["weights"]
    assert weights["found"][:2] == [1, 0] and weights["given"] == [0, 1, 0] and 0.3 < weights["found"][2] < 0.7


def exported(points, faces, how):
    """A mesh as a sculpting tool might hand it back."""
    random = np.random.default_rng(1)
    if "merged" in how:
        _, kept, numbers = np.unique(ARM.rest.round(6), axis=0, return_index=True, return_inverse=True)
        points, faces = points[kept], numbers.ravel()[faces]
    if "triangles" in how:
        faces = np.concatenate([faces[:, :3], faces[:, [0, 2, 3]]])
    if "split" in how:
        points, faces = points[faces.ravel()], np.arange(faces.size).reshape(faces.shape)
    if "reordered" in how:
        order = random.permutation(len(points))
        points, faces = points[order], np.argsort(order)[faces]
    if "shuffled" in how:
        faces = np.roll(random.permutation(faces), 1, axis=1)
    if "centimetres" in how:
        points = 100 * points[:, [0, 2, 1]] * [1, -1, 1]
    return (moved_about(points) if "moved" in how else points), faces


@pytest.mark.parametrize(
    "how",
    [
        "merged",
        "reordered",
        "split",
        "triangles",
        "moved",
        "centimetres",
        "reordered shuffled",
        "merged triangles reordered shuffled centimetres",
    ],
)
def test_a_sculpt_is_matched_whatever_its_exporter_did(gambol, tmp_path, how):
    corrections = Set(gambol, tmp_path, ARM.rest, ARM.faces)
    posed, sculpt = ARM.linear(110, 0), ARM.wanted(110, 0)
    points, faces = exported(sculpt, ARM.faces, how)
    corrections.add("fix", posed, points, faces=faces, decimals=5)
    assert_comes_back(corrections.apply([posed])[0], sculpt, posed)


def test_frames_in_another_order_or_unit_are_corrected(gambol, tmp_path):
    corrections = arm_set(gambol, tmp_path, (90, 0))
    how = "merged reordered centimetres"
    posed, faces = exported(ARM.linear(90, 0), ARM.faces, how)
    assert_comes_back(corrections.apply_to_mesh(posed, faces), exported(ARM.wanted(90, 0), ARM.faces, how)[0], posed)


def test_seams_loose_pieces_wires_and_degenerate_faces(gambol, tmp_path):
    count, bent = len(ARM.rest), ARM.linear(90, 0)
    extra = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [2, 2, 1], [3, 2, 1], [4, 2, 1], [0, 3, 3]]) * 0.004 + [
        0.58,
        0,
        0.06,
    ]
    faces = [*ARM.faces, count + np.arange(3), count + np.arange(3, 6), [680, 680, 681], ARM.faces[640][::-1]]
    rest, posed = np.r_[ARM.rest, extra], np.r_[bent, extra]
    sculpt = posed + 0.015 * bump(rest, [0.6, 0.03, 0.04], 0.09) * [0.3, 0.2, 1]
    torn, seam = sculpt.copy(), np.arange(16, count, 17)
    torn[seam] = posed[seam]
    corrections = Set(gambol, tmp_path, rest, faces)
    corrections.add("fix", posed, torn)
    found = corrections.apply([moved_about(posed), np.r_[ARM.linear(50, 20), extra], 0 * posed + 1][::-1])
    assert_comes_back(found[2], moved_about(sculpt), moved_about(posed))
    assert np.isfinite(found).all() and longest(found[1][seam] - found[1][seam - 16]) < 1e-6


def test_refusals_leave_the_set_as_it_was(gambol, tmp_path):
    corrections = arm_set(gambol, tmp_path, (90, 0))
    before, posed, finer = corrections.file.read_bytes(), ARM.linear(0, 60), limb(rings=81)
    gambol.refuses(
        *corrections.adding("a", posed, finer.wanted(0, 60), finer.faces), saying=["sculpt.obj", "1377", "1037"]
    )
    swollen = exported(posed + 0.03 * normals(posed, ARM.faces), ARM.faces, "reordered shuffled")
    gambol.refuses(*corrections.adding("a", posed, *swollen), saying=["no match", "1037", "vertex order"])
    gambol.refuses(*corrections.adding("a", posed, posed), saying=["same as the posed"])
    gambol.refuses(*corrections.adding("a", ARM.rest, ARM.rest + 0.01 * bump(ARM.rest, 0, 0.1)), saying=["rest shape"])
    gambol.refuses(*corrections.adding("left-90-0", posed, ARM.wanted(0, 60)), saying=["already", "--replace"])
    gambol.refuses("correct", "remove", corrections.file, "left-90", saying=['nearest is "left-90-0"'])
    gambol.refuses("correct", "edit", corrections.file, "left-90-0", "--from", 2, "--to", 1, saying=["earlier"])
    gambol.refuses("correct", "new", corrections.file, "--rest", tmp_path / "rest.obj", saying=["exists", "--replace"])
    gambol.refuses("correct", "ad", saying=['nearest is "correct add"'])
    other = write_obj(tmp_path / "other.obj", finer.rest, finer.faces)
    gambol.refuses(
        "correct", "apply", corrections.file, other, "-o", tmp_path / "no.obj", saying=["other.obj", "1377", "1037"]
    )
    assert corrections.file.read_bytes() == before and not (tmp_path / "no.obj").exists()

    document = json.loads(before)
    for change, saying in [
        ({"gambol": 2}, ["2"]),
        ({"rest": {**document["rest"], "corners": "data:;base64,AAAA"}}, ["corners"]),
    ]:
        corrections.file.write_text(json.dumps(document | change))
        gambol.refuses("correct", "list", corrections.file, saying=["mesh.corrections", *saying])
