"""Killed or out of room, every kind of write leaves the old file or the new one. Stored files keep opening."""

import itertools
import json
import os
import resource
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import small_files
from correcting import write_obj
from PIL import Image, ImageDraw
from posing import assert_near, joints_at, saved

# Each command, and the files that it replaces.
WRITES = {
    **{
        f"convert rig.gltf out.{kind}": [f"out.{kind}"] for kind in ("glb", "gltf", "fbx", "bvh", "usda", "ply", "clip")
    },
    "convert rig.gltf out.obj": ["out.obj", "out.mtl"],
    **{f"convert hero.take out.{kind}": [f"out.{kind}"] for kind in ("take", "glb", "fbx", "bvh", "usda", "geo")},
    "solve walk.json -o out.take": ["out.take"],
    "label arm.bvh --add kick --from 0 --to 0.5": ["arm.bvh.labels.json"],
    "trim arm.bvh --from 0.5 -o out.bvh": ["out.bvh", "out.bvh.labels.json"],
    "bake mix.json -o out.glb": ["out.glb"],
    "preview arm.bvh -o out.png": ["out.png"],
    "preview arm.bvh -o out.gif --size 64x64 --fps 4": ["out.gif"],
    "merge arm.bvh ours.bvh theirs.bvh --prefer theirs -o ours.bvh": ["ours.bvh"],
    "blend arm.bvh ours.bvh -o out.bvh": ["out.bvh"],
    "diff arm.bvh arm.bvh --html out.html": ["out.html"],
    "correct remove fold.corrections --name fold": ["fold.corrections"],
    "correct apply square.corrections square.pc2 -o out.mdd": ["out.mdd"],
    "correct apply square.corrections square.obj -o out.obj": ["out.obj"],
    "puppet new figure.png --body free -o out.puppet": ["out.puppet"],
    "puppet render bar.puppet -o out.png": ["out.png"],
    "puppet weights square.obj --handles corners.txt -o out.csv": ["out.csv"],
    "schema -o out.json": ["out.json"],
}


@pytest.fixture(scope="module")
def killer(tmp_path_factory):
    library = tmp_path_factory.mktemp("killer") / "kill.so"
    subprocess.run(["c++", "-shared", "-fPIC", Path(__file__).with_name("kill_at_step.cpp"), "-o", library], check=True)
    return library


@pytest.fixture(scope="module")
def inputs(gambol, starter_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("writes") / "files"
    small_files.write(folder, gambol)
    places = [{"type": "position", "at": [0, 0, 0]}, {"type": "position", "at": [0, 0, 2]}]
    library = {"clips": [str(starter_folder / "walk.bvh")]}
    saved(folder, "walk.json", json.dumps({"library": library, "agents": [{"name": "a", "constraints": places}]}))
    figure = Image.new("RGBA", (80, 60))
    ImageDraw.Draw(figure).ellipse((10, 15, 70, 45), "red")
    figure.save(folder / "figure.png")
    saved(folder, "corners.txt", "0 3")
    write_obj(folder / "square.obj", small_files.SQUARE, [[0, 1, 2], [2, 1, 3]])
    gambol("correct", "new", folder / "square.corrections", "--rest", folder / "square.obj")
    return folder


def run_in_a_copy(gambol, inputs, folder, command, **options):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(inputs, folder)
    return subprocess.run(
        [gambol.path, *command.split()], cwd=folder, capture_output=True, text=True, check=False, **options
    )


def killed_at_each_step(gambol, killer, inputs, folder, command):
    """Yields after each run that was killed, until one gets through."""
    for step in itertools.count(1):
        environment = os.environ | {"LD_PRELOAD": str(killer), "KILL_AT_STEP": str(step)}
        done = run_in_a_copy(gambol, inputs, folder, command, env=environment)
        if done.returncode != -9:
            assert done.returncode == 0 and step > 3, done.stderr
            return
        yield


@pytest.mark.parametrize("command", WRITES)
def test_a_kill_or_a_full_disk_leaves_the_old_file_or_the_new(gambol, killer, inputs, tmp_path, command):
    before, folder = shutil.copytree(inputs, tmp_path / "before"), tmp_path / "work"
    for name in WRITES[command]:
        if name.startswith("out."):
            saved(before, name, '{"labels": []}')
    done = run_in_a_copy(gambol, before, folder, command)
    assert done.returncode == 0, done.stderr
    whole = {name: ((before / name).read_bytes(), (folder / name).read_bytes()) for name in WRITES[command]}
    assert all(old != new for old, new in whole.values())

    def assert_whole():
        for name, versions in whole.items():
            assert (folder / name).read_bytes() in versions, name

    for _ in killed_at_each_step(gambol, killer, before, folder, command):
        assert_whole()

    size = len(whole[WRITES[command][0]][1])
    for room in (size // 3, size - 1):
        limit = (resource.RLIMIT_FSIZE, (room, room))
        done = run_in_a_copy(gambol, before, folder, command, preexec_fn=lambda: resource.setrlimit(*limit))  # noqa: B023
        assert done.returncode == 2 and WRITES[command][0].split(".")[0] in done.stderr, done.stderr
        assert_whole()
        assert not list(folder.glob(".gambol-*"))


def test_a_gltf_and_its_data_file_never_disagree(gambol, killer, tmp_path):
    inputs, folder = tmp_path / "inputs", tmp_path / "work"
    for name, times in {"base": None, "ours": None, "theirs": [0, 0.25, 1]}.items():
        gltf = small_files.rigged_square()
        if times:
            gltf.channel(2, "translation", times, [[0, 0.5, 0], [0, 2, 0], [0, 3, 0]])
        gltf.save(inputs / f"{name}.gltf", f"{name}.bin")
        saved(inputs, f"{name}.bin", gltf.data)
    wanted = [joints_at(gambol, inputs / f"{name}.gltf", 0.25)["node2"].tolist() for name in ("ours", "theirs")]
    for _ in killed_at_each_step(gambol, killer, inputs, folder, "merge base.gltf ours.gltf theirs.gltf -o ours.gltf"):
        assert joints_at(gambol, folder / "ours.gltf", 0.25)["node2"].tolist() in wanted
    assert json.loads((folder / "ours.gltf").read_text())["buffers"][0]["uri"] == "ours.bin"
    assert joints_at(gambol, folder / "ours.gltf", 0.25)["node2"].tolist() == wanted[1]


def test_a_killed_merge_driver_leaves_our_file_or_the_merged_one(gambol, killer, inputs, tmp_path):
    before, folder = shutil.copytree(inputs, tmp_path / "before"), tmp_path / "work"
    subprocess.run(["git", "init", "-q", before], check=True)
    old = shutil.copy(before / "arm.bvh", before / "mine").read_bytes()
    command = "git-merge arm.bvh mine theirs.bvh arm.bvh"
    new = (before / "theirs.bvh").read_bytes()
    for _ in killed_at_each_step(gambol, killer, before, folder, command):
        assert (folder / "mine").read_bytes() in (old, new)
    assert (folder / "mine").read_bytes() == new


def test_processes_share_the_graph_cache(gambol, inputs, tmp_path):
    def solve(number):
        environment = os.environ | {"GAMBOL_CACHE": str(tmp_path / "cache")}
        done = gambol("solve", inputs / "walk.json", "-o", tmp_path / f"{number}.take", env=environment)
        return "cache" in done.stderr, (tmp_path / f"{number}.take").read_bytes()

    with ThreadPoolExecutor(4) as pool:
        ((warned, take),) = set(pool.map(solve, range(8)))
    (cached,) = (tmp_path / "cache").iterdir()
    assert not warned
    cached.write_bytes(cached.read_bytes()[:-5])
    assert [solve(8), solve(9)] == [(True, take), (False, take)]


def test_the_first_version_of_a_shot_still_solves(gambol, root, tmp_path):
    gambol("solve", root / "tests/samples/version-1.shot.json", "-o", tmp_path / "a.take")
    at_the_gate, at_the_start = (joints_at(gambol, tmp_path / "a.take", time) for time in (5, 0))
    assert_near([at_the_gate[f"{name}:Hips"][::2] for name in ("hero", "foe")], [[0, 4], [2, 4]], 0.02)
    assert_near(at_the_start["bo, jr:Hips"][::2], [-10, 0], 0.02)
    assert len([name for name in at_the_start if name.endswith(":Hips")]) == 8


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("shot.json", "solve shot.json -o out.take"),
        ("hero.take", "info hero.take"),
        ("mix.json", "bake mix.json -o out.glb"),
        ("arm.bvh.labels.json", "label arm.bvh --add kick"),
        ("fold.corrections", "correct remove fold.corrections --name fold"),
        ("bar.puppet", "puppet render bar.puppet -o out.png"),
    ],
)
def test_a_newer_version_is_refused_and_left_as_it_is(gambol, inputs, tmp_path, name, command):
    newer = (inputs / name).read_bytes().replace(b'"gambol": 1', b'"new key": 0, "gambol": 2', 1)
    newer = newer.replace(b"TAKE\r\n\x1a\1", b"TAKE\r\n\x1a\2")
    saved(shutil.copytree(inputs, tmp_path / "newer"), name, newer)
    done = run_in_a_copy(gambol, tmp_path / "newer", tmp_path / "work", command)
    assert done.returncode == 2 and all(part in done.stderr for part in (name, "version 2", "use a newer Gambol"))
    assert (tmp_path / "work" / name).read_bytes() == newer
