"""Graphs, shots and takes from Python, against the command line's bytes and an independent reader."""

import copy
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from solving import Take

import gambol as g
from gambol.constraints import curve, direction, label, pace, position


@pytest.fixture(scope="module")
def graph(gambol):
    return g.Graph.build(starter=True)


@pytest.fixture(scope="module")
def first(graph, root):
    return g.solve(root / "examples/first-shot.json", graph=graph)


def test_a_solve_is_the_command_lines(gambol, root, first, tmp_path):
    report = gambol.json("solve", root / "examples/first-shot.json", "-o", tmp_path / "theirs.take")
    assert first.take.to_bytes() == (tmp_path / "theirs.take").read_bytes()
    [wanted], found = report["agents"], first.agents["hero"]
    assert [use.clip for use in found.clips] == [use["clip"] for use in wanted["clips"]]
    assert found.bend == pytest.approx(wanted["quality"]["bend_degrees"], abs=1e-4)
    assert [check.faults for check in first.take.check()] == [()]


def test_poses_are_those_of_the_exported_file(first, tmp_path):
    first.save(tmp_path / "shot.glb")
    exported, hero = Take(tmp_path / "shot.glb"), first.take["hero"]
    assert np.abs(hero.pose().position("LeftHand") - exported["LeftHand"]).max() < 1e-4
    assert np.abs(hero.clip().pose().position("Head") - exported["Head"]).max() < 1e-4
    assert np.abs(hero.roots()[:, [0, 2]] - exported["Hips"][:, [0, 2]]).max() < 0.1  # The hips sway round the root.
    assert np.array_equal(first.take.roots(3.0)[0], hero.roots(3.0))
    assert np.ptp(hero.vertices(0)[:, 1]) == pytest.approx(1.75, abs=0.1)


def test_a_shot_made_in_python_is_met_and_saves_as_a_shot_file(gambol, graph, tmp_path):
    shot = g.Shot(library={"starter": True})
    bend = np.array([[2, 0, 3], [4, 0, 4], [7, 0, 4]])
    route = [position(np.zeros(3), time=0), label("idle", start=0, end=1), pace(np.float32(1.25)), curve(bend)]
    shot.add_agent("hero", [*route, position((10, 0, 4), time=11), direction((1, 0, 0))], size=1.1)
    hero = g.solve(shot, graph=graph).take["hero"]
    assert hero.pose(11).position("Hips")[[0, 2]] == pytest.approx([10, 4], abs=0.01)
    assert hero.roots(11)[3] == pytest.approx(90, abs=6)
    shot.save(tmp_path / "shot.json")
    gambol("solve", tmp_path / "shot.json", "-o", tmp_path / "shot.take")
    assert np.array_equal(g.load_take(tmp_path / "shot.take")[0].pose().matrices, hero.pose().matrices)


def test_a_shot_file_may_have_comments(tmp_path):
    (tmp_path / "shot.json").write_text('{"fps": 24, // Film.\n /* "x" */ "agents": [{"name": "a//b\\"/*"}]}', "utf-16")
    shot = g.Shot.load(tmp_path / "shot.json")
    assert shot == {"fps": 24, "agents": [{"name": 'a//b"/*'}]}
    assert pickle.loads(pickle.dumps(shot)).folder == copy.deepcopy(shot).folder == shot.copy().folder == tmp_path


def test_a_solver_follows_edits_and_its_shards_gather(graph):
    shot, solver = g.Shot(), g.Solver(graph=graph)
    shot.add_crowd("folk", count=3, formation={"shape": "line", "across": 2}, travel=[0, 0, 6])
    whole = solver.solve(shot)
    assert whole.crowds["folk"].agents == 3 and whole.crowds["folk"].likeness.twins == 0
    parts = [solver.solve(shot, shard=(index, 2)).take for index in (1, 0)]
    assert g.gather(parts).to_bytes() == whole.take.to_bytes()
    assert [agent.name for agent in whole.take.select("folk.[02]")] == ["folk.0", "folk.2"]
    with pytest.raises(g.Error, match="shard"):
        g.gather(parts[:1])

    shot["obstacles"] = [{"at": [0, 0, 3], "radius": 0.3}]
    before, after = (take["folk.1"].roots() for take in (whole.take, solver.solve(shot).take))
    assert np.hypot(before[:, 0], before[:, 2] - 3).min() < 0.2 and np.hypot(after[:, 0], after[:, 2] - 3).min() > 0.55


def test_a_graph_is_the_command_lines_from_files_or_clips(gambol, starter_folder, tmp_path):
    files = [starter_folder / "walk.bvh", starter_folder / "run.bvh"]
    wanted = gambol.json("graph", *files, "--density", 2, "--map", tmp_path / "theirs.png")
    clips = [g.load(file).clip() for file in files]
    for graph in (g.Graph.build(files, density=2), g.Graph.from_clips(clips, density=2, cache=False)):
        found = [graph.frames, graph.frames_kept, len(graph.transitions), list(graph.labels)]
        assert found == [wanted[key] for key in ("frames", "frames_kept", "transitions", "labels")]
        assert [part.reason for part in graph.dropped] == [part["reason"] for part in wanted["dropped"]]
    graph.save_map(tmp_path / "ours.png")
    assert (tmp_path / "ours.png").read_bytes() == (tmp_path / "theirs.png").read_bytes()


def test_what_a_cluster_needs_can_be_pickled(graph, first, root):
    graph_again, first_again, take = pickle.loads(pickle.dumps((graph, first, first.take)))
    solved_again = g.solve(root / "examples/first-shot.json", graph=graph_again)
    assert solved_again.take.to_bytes() == first_again.take.to_bytes() == take.to_bytes() == first.take.to_bytes()
    assert first_again.agents == first.agents
    damaged = bytearray(pickle.dumps(graph))
    damaged[len(damaged) // 2] ^= 1
    with pytest.raises(g.Error, match="damaged"):
        pickle.loads(damaged)


def test_the_example_script_and_python_m_gambol_run(gambol, root, tmp_path):
    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(Path(g.__file__).parents[1])}
        return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, check=True)

    assert python(root / "examples/first-script.py", tmp_path).stderr == ""
    for lane in range(5):
        hips = Take(tmp_path / "runners.glb", f"runner{lane}")["Hips"]
        assert hips[hips[:, 1].argmax(), 2] == pytest.approx(7 + lane, abs=0.3)
    assert python("-m", "gambol", "--version").stdout == f"gambol {g.__version__}\n"
    assert json.loads(python("-m", "gambol", "info", tmp_path / "runners.glb", "--json").stdout)["clips"]


def test_no_take_replaces_its_shots_character(graph, tmp_path):
    hero = tmp_path / "hero.glb"
    g.starter().clip("walk").save(hero)
    before = hero.read_bytes()
    shot = g.Shot(folder=tmp_path, library={"starter": True})
    shot.add_agent("a", [position((0, 0, 0)), position((0, 0, 3))], character="hero.glb")
    solution = g.solve(shot, graph=graph)
    for result in (solution, solution.take.select("a").resample(24)):
        with pytest.raises(g.Error, match="a character of the shot"):
            result.save(hero)
    assert hero.read_bytes() == before
