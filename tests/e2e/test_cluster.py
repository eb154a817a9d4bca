"""A real Dask scheduler and worker processes on loopback. What they solve must be what one machine solves."""

import json
import os
import pickle
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from gltf_files import Opened

import gambol as g
from gambol import distributed


class Nodes:
    """Each process has a folder, a home and a cache of its own."""

    def __init__(self, folders):
        self.folders, self.processes = folders, []
        self.address = self.start("scheduler").address

    def start(self, *arguments):
        folder = self.folders.mktemp("node")
        own = dict.fromkeys(["HOME", "TMPDIR", "GAMBOL_CACHE"], str(folder))
        environment = os.environ | own | {"PYTHONPATH": str(Path(g.__file__).parents[1])}
        command = [sys.executable, Path(__file__).with_name("dask_node.py"), *arguments]
        with (folder / "log.txt").open("w") as log:
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
            )
        self.processes.append(process)
        process.folder, process.address = folder, process.stdout.readline().strip()
        assert process.address.startswith("tcp://127.0.0.1:"), (folder / "log.txt").read_text()
        return process

    def worker(self, *flags):
        return self.start("worker", self.address, *flags)

    def close(self):
        for process in self.processes:
            process.kill()
            process.communicate()


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    nodes = Nodes(tmp_path_factory)
    try:
        nodes.workers = [nodes.worker(), nodes.worker()]
        yield nodes
    finally:
        nodes.close()


@pytest.fixture(scope="module")
def walking(gambol, starter_folder):
    return {"clips": [str(starter_folder / f"{name}*.bvh") for name in ("walk", "idle", "turn")]}


def crowd(count, **more):
    area = [[0, 0, 0], [12, 0, 0], [12, 0, 6], [0, 0, 6]]
    return {"name": "folk", "count": count, "area": area, "travel": [0, 0, 5], "size": [0.9, 1.1], **more}


def saved(folder, name="shot.json", **keys):
    (folder / name).write_text(json.dumps(keys))
    return folder / name


def alone(gambol, shot, *flags):
    """The command line's take and report, from one machine."""
    take = shot.with_suffix(".take")
    report = gambol.json("solve", shot, "-o", take, *flags)
    return take.read_bytes(), report


def received(worker):
    return [int(size) for size in (worker.folder / "received.txt").read_text().split()]


def test_each_worker_gets_the_graph_once_however_many_tasks_and_solves(gambol, nodes, walking, tmp_path):
    shot = saved(tmp_path, library=walking, crowds=[crowd(12)])
    graph_size = len(pickle.dumps(g.Graph.from_shot(shot)))
    before = [len(received(worker)) for worker in nodes.workers]
    progress = []
    with distributed.Cluster(nodes.address) as cluster:
        first = cluster.solve(shot, tasks=6, progress=lambda *report: progress.append(report))
        second = cluster.solve(shot, tasks=5, seed=7)
    assert first.take.to_bytes() == alone(gambol, shot)[0]
    assert second.take.to_bytes() == alone(gambol, shot, "--seed", 7)[0] != first.take.to_bytes()
    assert [share for stage, share in progress if stage == "solving"] == [done / 6 for done in range(7)]

    # Counted on the workers' sockets: one message of the graph's size, and little else.
    for worker, start in zip(nodes.workers, before, strict=True):
        *others, largest = sorted(received(worker)[start:])
        assert largest == pytest.approx(graph_size, rel=0.01)
        assert sum(others) < graph_size / 2
    with distributed.Client(nodes.address, set_as_default=False) as client:
        left = client.run(lambda dask_worker: [name for name in dask_worker.plugins if "gambol" in name])
    assert left == {worker.address: [] for worker in nodes.workers}


def test_workers_need_none_of_the_shots_files(gambol, root, nodes, starter_folder, tmp_path):
    folder = tmp_path / "show"
    for clip in [*starter_folder.glob("walk*"), *starter_folder.glob("idle*")]:
        (folder / "clips").mkdir(parents=True, exist_ok=True)
        shutil.copy(clip, folder / "clips")
    shutil.copy(root / "examples/ground/hill.obj", folder)
    g.starter().with_clips([]).save(folder / "models/actor.gltf")
    actor = Opened(folder / "models/actor.gltf")
    actor.root["buffers"][0]["uri"] = "actor.bin"
    (folder / "models/actor.bin").write_bytes(actor.data)
    (folder / "models/actor.gltf").write_text(json.dumps(actor.root))
    (folder / "places.csv").write_text("x,z\n-6,-8\n-4,-8\n-2,-8\n")
    (folder / "shots").mkdir()
    walk = [{"type": "position", "at": [4, 0, -8]}, {"type": "position", "at": [4, 0, -5]}]
    common = {"library": {"clips": ["../clips"]}, "ground": str(folder / "hill.obj")}
    alone(gambol, saved(folder / "shots", "approved.json", **common, agents=[{"name": "star", "constraints": walk}]))
    folk = {"name": "folk", "points": "../places.csv", "travel": [0, 0, 3], "character": "../models/actor.gltf"}
    shot = saved(folder / "shots", **common, agents=[{"name": "star", "locked": "approved.take"}], crowds=[folk])
    wanted, _ = alone(gambol, shot)

    def remove_files(stage, share):
        if stage == "sending":
            shutil.rmtree(folder)

    assert distributed.solve(shot, nodes.address, tasks=3, progress=remove_files).take.to_bytes() == wanted
    assert not folder.exists()


@pytest.mark.parametrize("avoid", [0, 0.6])
def test_relations_and_avoidance_come_out_the_same(gambol, nodes, walking, tmp_path, avoid):
    standing = {
        "name": "fans",
        "count": 6,
        "formation": {"shape": "line", "at": [0, 0, -6]},
        "duration": 3,
        "variety": 2,
    }
    meeting = {"type": "offset", "a": "folk.0", "b": "folk.1", "offset": [1, 0, 0], "time": 3}
    folk = {"name": "folk", "count": 5, "formation": {"shape": "line", "across": 1.4}, "travel": [0, 0, 7]}
    shot = saved(tmp_path, library=walking, crowds=[folk, standing], relations=[meeting], avoid=avoid)
    assert distributed.solve(shot, nodes.address, tasks=4).take.to_bytes() == alone(gambol, shot)[0]


def test_a_listed_agent_of_a_crowd_needs_only_the_crowds_library(gambol, nodes, walking, tmp_path):
    shot = saved(tmp_path, crowds=[crowd(2, library=walking)], agents=[{"name": "folk.1", "seed": 5}])
    assert distributed.solve(shot, nodes.address, tasks=2).take.to_bytes() == alone(gambol, shot)[0]


def test_a_worker_killed_midway_changes_nothing(gambol, nodes, walking, tmp_path):
    shot = saved(tmp_path, library=walking, crowds=[crowd(12)])
    doomed, heard = nodes.worker("stall"), []

    def kill_in_its_task():
        heard.append(doomed.stdout.readline())
        doomed.kill()

    killer = threading.Thread(target=kill_in_its_task)
    killer.start()
    try:
        solution = distributed.solve(shot, nodes.address, tasks=9)
    finally:
        doomed.kill()
        killer.join()
    assert heard == ["stalled\n"]
    assert solution.take.to_bytes() == alone(gambol, shot)[0]


def test_a_workers_refusal_is_the_command_lines(gambol, nodes, walking, tmp_path):
    dash = [{"type": "position", "at": [0, 0, 0], "time": 0}, {"type": "position", "at": [0, 0, 90], "time": 2}]
    shot = saved(tmp_path, library=walking, agents=[{"name": "hero", "constraints": dash}])
    message = gambol.refuses("solve", shot, "-o", tmp_path / "out.take", saying=[str(shot), "hero"])
    with pytest.raises(g.Error) as refusal:
        distributed.solve(shot, nodes.address)
    assert f"gambol: {refusal.value}" == message and refusal.value.file == shot
    gambol.refuses("solve", shot, "-o", tmp_path / "out.take", "--scheduler", nodes.address, saying=[message])


def test_the_command_line_solves_on_a_cluster(gambol, nodes, walking, tmp_path):
    shot, output = saved(tmp_path, library=walking, crowds=[crowd(8)]), tmp_path / "cluster.take"
    flags = ["--seed", 3, "--no-mirror", "--density", 2, "--beam", 60]
    wanted, report = alone(gambol, shot, *flags)
    found = gambol.json("solve", shot, "-o", output, *flags, "--scheduler", nodes.address, "--tasks", 3)
    assert output.read_bytes() == wanted
    assert found["agents"] == report["agents"]
    [folk], [whole] = found["crowds"], report["crowds"]
    assert folk["likeness"] is None and (folk["agents"], folk["motions"]) == (8, 8)
    assert folk["quality"] == pytest.approx(whole["quality"], abs=2e-4)  # Means, printed to four places.


def test_the_command_line_says_what_is_missing(gambol, root, tmp_path, monkeypatch):
    output = tmp_path / "out.take"
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        solve = ["solve", root / "examples/first-shot.json", "-o", output, "--scheduler", address]
        monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
        gambol.refuses(*solve, saying=[address, "no Dask scheduler answers"])
        gambol.refuses(*solve, "--shard", "0/2", saying=["--shard"])

        monkeypatch.setenv("GAMBOL_PYTHON", str(tmp_path / "python"))
        gambol.refuses(*solve, saying=["needs Python", str(tmp_path / "python"), "GAMBOL_PYTHON"])
        monkeypatch.setenv("GAMBOL_PYTHON", sys.executable)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        for hidden, saying in {"distributed": "needs Dask", "numpy": "cannot import Gambol's Python package"}.items():
            (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules['{hidden}'] = None")
            gambol.refuses(*solve, saying=[saying])
    assert not output.exists()


def test_a_cluster_with_no_workers_is_an_error(walking, tmp_path_factory):
    empty = Nodes(tmp_path_factory)
    try:
        with distributed.Cluster(empty.address, wait=0) as cluster, pytest.raises(g.Error, match="no workers"):
            cluster.solve({"library": walking, "crowds": [crowd(2)]})
    finally:
        empty.close()
