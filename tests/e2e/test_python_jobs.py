"""Diff, merge, corrections and puppets from Python, against the command line's bytes."""

import dataclasses
import subprocess

import numpy as np
import pytest
from PIL import Image
from revising import Bvh

import gambol as g


@pytest.fixture
def revisions(starter_folder, tmp_path):
    """Both sides turn the left arm at once, and theirs also turns the head."""
    walk = starter_folder / "walk.bvh"
    ours = Bvh(walk).turn("LeftArm", 0.5, 1, 20)
    theirs = Bvh(walk).turn("LeftArm", 0.5, 1, -10).turn("Head", 0, 0.4, 15)
    return [
        file.save(tmp_path / f"{name}.bvh") for name, file in dict(base=Bvh(walk), ours=ours, theirs=theirs).items()
    ]


def test_a_diff_is_the_command_lines(gambol, revisions, tmp_path):
    base, ours, _ = revisions
    found = g.diff(base, ours)
    assert not found.equivalent and "LeftArm" in str(found)
    assert found.account() == gambol("diff", base, ours, code=1).stdout
    assert found.details == gambol.json("diff", base, ours, code=1)
    assert g.diff(base, ours, degrees=25).equivalent
    assert "LeftArm" in str(g.diff(g.load(base), ours))

    for words in ("init -q", "add base.bvh", "-c user.name=Test -c user.email=test@example.com commit -qm Base"):
        subprocess.run(["git", *words.split()], cwd=tmp_path, check=True)
    assert g.diff_revisions(base).equivalent
    base.write_bytes(ours.read_bytes())
    assert g.diff_revisions(base).account() == gambol("diff", base, code=1).stdout


def test_merges_blends_and_rankings_are_the_command_lines(gambol, revisions, tmp_path):
    ours, theirs = tmp_path / "python.bvh", tmp_path / "command.bvh"
    merge = g.Merge(*revisions)
    [conflict] = merge.conflicts
    assert (conflict.joint, conflict.channel, merge.clean) == ("LeftArm", "rotation", False)
    merge.settle(0, 0.3)
    merge.save(ours)
    merge.save_resolutions(tmp_path / "choices.json")
    gambol("merge", *revisions, "--resolutions", tmp_path / "choices.json", "-o", theirs)
    assert merge.clean and ours.read_bytes() == theirs.read_bytes()
    merge.reopen(0)
    merge.settle("LeftArm", "theirs")
    assert g.diff(merge.result(), revisions[2]).equivalent

    g.blend(revisions[0], revisions[2], ours, limbs={"LeftArm": 0.4})
    gambol("blend", revisions[0], revisions[2], "--limb", "LeftArm=0.4", "-o", theirs)
    assert ours.read_bytes() == theirs.read_bytes()
    g.blend(revisions[0], revisions[2], ours, joints=["Hips"], amount=0.7, others=0.2)
    gambol("blend", revisions[0], revisions[2], "--joint", "Hips", "--amount", 0.7, "--others", 0.2, "-o", theirs)
    assert ours.read_bytes() == theirs.read_bytes()

    ranking = g.rank(revisions[0], revisions)
    wanted = gambol.json("similar", revisions[0], *revisions)["files"]
    assert [(str(own.file), round(own.similarity.score, 1)) for own in ranking] == [
        (own["file"], own["score"]) for own in wanted
    ]
    first, last = (g.load(own.file).clip() for own in (ranking[0], ranking[-1]))
    assert first.similarity(last).score == ranking[-1].similarity.score < 100


def test_a_sculpt_returns_from_arrays_and_files_alike(gambol, tmp_path):
    starter = g.starter()
    run = starter.clip("run").trim(0, 0.7)
    run.save(tmp_path / "run.glb")
    legs = run.pose()
    time = run.times[np.linalg.norm(legs.position("LeftUpLeg") - legs.position("LeftFoot"), axis=1).argmin()]
    posed = run.vertices(time)
    away = posed - run.pose(time).position("LeftLeg")
    sculpt = posed + 0.5 * away * np.maximum(1 - (np.linalg.norm(away, axis=1, keepdims=True) / 0.14) ** 2, 0) ** 2
    assert np.abs(sculpt - posed).max() > 0.01

    corrections = g.CorrectionSet(starter)
    assert len(corrections.add("left-knee", posed, sculpt).moved) > 10
    assert np.abs(corrections.apply(posed + 5) - (sculpt + 5)).max() < 1e-3
    assert corrections.weights([corrections.rest, posed]) == pytest.approx(np.array([[0], [1]]), abs=0.01)
    assert corrections.mirror("left-knee").name == "right-knee"
    corrections.edit("left-knee", span=(1, None))
    assert corrections.weights([posed, posed], [0, 2])[:, 0] == pytest.approx([0, 1], abs=0.01)
    corrections.remove("left-knee")
    corrections.save(tmp_path / "set")
    gambol("correct", "apply", tmp_path / "set", tmp_path / "run.glb", "-o", tmp_path / "theirs.pc2")
    report = g.CorrectionSet.load(tmp_path / "set").apply_to_file(tmp_path / "run.glb", tmp_path / "ours.pc2")
    assert (
        report.longest_offset > 0.005 and (tmp_path / "ours.pc2").read_bytes() == (tmp_path / "theirs.pc2").read_bytes()
    )

    run.still(time).save(tmp_path / "posed.obj")
    rows = iter(sculpt)
    lines = (tmp_path / "posed.obj").read_text().splitlines()
    lines = ["v " + " ".join(map(str, next(rows))) if line.startswith("v ") else line for line in lines]
    (tmp_path / "sculpt.obj").write_text("\n".join(lines))
    files = ["--posed", tmp_path / "posed.obj", "--sculpt", tmp_path / "sculpt.obj"]
    gambol("correct", "new", tmp_path / "theirs", "--rest", tmp_path / "run.glb")
    gambol("correct", "add", tmp_path / "theirs", "--name", "knee", *files)
    from_files = g.CorrectionSet(tmp_path / "run.glb")
    from_files.add_files("knee", *files[1::2])
    from_files.save(tmp_path / "ours")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()


def test_a_puppet_is_the_command_lines_and_follows_its_handles(gambol, starter_folder, tmp_path):
    photo, walk = tmp_path / "cat.png", starter_folder / "walk.bvh"
    g.save_example_photo(photo)
    Image.open(photo).reduce(4).save(photo)
    gambol("puppet", "new", photo, "--body", "human", "--motion", walk, "-o", tmp_path / "theirs.puppet")
    puppet = g.Puppet(photo, body="human")
    puppet.add_motion(g.load(walk).clip())
    puppet.save(tmp_path / "ours.puppet")
    assert (tmp_path / "ours.puppet").read_bytes() == (tmp_path / "theirs.puppet").read_bytes()
    gambol("puppet", "render", tmp_path / "theirs.puppet", "--time", 0.5, "--height", 200, "-o", tmp_path / "still.png")
    still = g.Puppet.load(tmp_path / "ours.puppet").render(time=0.5, height=200)
    assert np.array_equal(still, np.asarray(Image.open(tmp_path / "still.png").convert("RGBA")))
    assert 0.1 < (puppet.cutout()[..., 3] > 128).mean() < 0.5

    handles = [dataclasses.replace(own, pinned=own.name == "hips") for own in puppet.handles]
    puppet.set_handles(handles)
    hand = np.array(next(own.at for own in puppet.handles if own.name == "left_hand"))
    puppet.add_take("wave", [0, 1], {"left_hand": [hand, hand - (0, 30)]}, travel=[[0, 0], [10, 0]])
    vertex = np.linalg.norm(puppet.vertices() - hand, axis=1).argmin()
    assert puppet.vertices([0, 1])[:, vertex] == pytest.approx(np.array([hand, hand + (10, -30)]), abs=0.5)
    puppet.set_backdrop((0, 177, 64))
    assert list(puppet.takes) == ["walk", "wave"] and puppet.render(height=100)[0, 0].tolist() == [0, 177, 64, 255]
    with pytest.raises(g.Error):
        puppet.set_handles([g.Handle("lost", (-900, -900))])
    assert len(puppet.handles) == len(handles)


def test_weights_on_a_strip_are_symmetric_and_sum_to_one():
    x, y = np.meshgrid(np.arange(9), np.arange(3), indexing="ij")
    corners = np.arange(27).reshape(9, 3)[:-1, :-1].reshape(-1, 1)
    triangles = np.concatenate([corners + [0, 3, 4], corners + [0, 4, 1]])
    weights = g.biharmonic_weights(np.stack([x.ravel(), y.ravel()], axis=1), triangles, [[0, 1, 2], range(24, 27)])
    assert weights.sum(axis=1) == pytest.approx(np.ones(27)) and weights[:3, 0].tolist() == [1, 1, 1]
    assert weights[:, 0] == pytest.approx(weights[::-1, 1], abs=1e-6)  # The mesh is the same after a half turn.
