"""Impossible and mistyped shots get one message, and what it suggests works."""

import json
import re

import pytest
from solving import direction, position, solve, span, write_shot


def refusal(gambol, folder, constraints, saying, /, **more):
    message = gambol.refuses("solve", write_shot(folder, constraints, **more), "-o", folder / "take.glb", saying=saying)
    assert not (folder / "take.glb").exists()
    return message


def test_too_fast_names_the_nearest_time_that_works(gambol, tmp_path):
    def shot(time):
        return [position(0, 0, 0), position(30, 0, time) | {"name": "gate"}]

    message = refusal(gambol, tmp_path, shot(2), ["shot.json", '"hero"', "constraints[1]", '"gate"', "15.0 m/s"])
    nearest = float(re.search(r"nearest time that works is ([\d.]+) s", message)[1])
    refusal(gambol, tmp_path, shot(round(nearest - 0.1, 1)), ["constraints[1]"])
    take, _ = solve(gambol, tmp_path, shot(nearest))
    assert take.distances(30, 0)[-1] < 0.001


def test_a_shot_that_only_just_works_says_so(gambol, tmp_path):
    message = refusal(gambol, tmp_path, [position(0, 0, 0), position(30, 0, 2)], [])
    nearest = float(re.search(r"is ([\d.]+) s$", message)[1])
    done = gambol(
        "solve", write_shot(tmp_path, [position(0, 0, 0), position(30, 0, nearest)]), "-o", tmp_path / "a.glb"
    )
    assert re.search(r"warning: .*constraints\[1\].*strides must be \d+% longer", done.stderr)


def test_too_fast_a_pace_names_the_nearest_speed(gambol, tmp_path):
    def shot(speed):
        return [position(0, 0), {"type": "pace", "speed": speed}, position(0, 30)]

    message = refusal(gambol, tmp_path, shot(12), ["pace 12 m/s", "nearest speed that works"])
    solve(gambol, tmp_path, shot(float(re.search(r"is ([\d.]+) m/s$", message)[1])))


def test_a_walk_that_would_have_to_be_a_run_is_not_made_one(gambol, tmp_path):
    refusal(gambol, tmp_path, [position(0, 0, 0), span("walk", 0, 5), position(0, 20, 5)], ["nearest"])


@pytest.mark.parametrize(
    ("constraints", "saying"),
    [
        ([position(0, 0), span("wlak", 0, 2)], ["constraints[1]", '"wlak"', 'nearest is "walk"']),
        ([position(0, 0, 0), span("idle", 0, 5), position(0, 4, 5)], ["constraints[2]", "no time", "nearest time"]),
        ([position(0, 0, 3), position(0, 4, 1)], ["constraints[1]", "order"]),
        ([position(0, 0, 0), position(0, 4, 0)], ["constraints[1]", "nearest time"]),
        ([span("idle", 0, 5), span("run", 3, 8)], ["constraints[1]", "overlaps", "nearest span"]),
        ([direction(1, 0), direction(0, 1, 0), span("idle", 0, 2)], ["constraints[0]", "something else"]),
        ([position(0, 0)], ['"hero"', "nothing to do"]),
        ([], ['"hero"', "nothing to do"]),
        ([{"type": "label", "label": "jump"}], ["constraints[0]", '"at" or "time"']),
        ([{"type": "curve", "points": [[0, 0, 0]]}], ["two points"]),
        ([{"type": "direction", "facing": [0, 1, 0]}], ["points nowhere"]),
        ([{"type": "postion", "at": [0, 0, 0]}], ["constraints[0].type", '"position"']),
        ([{"type": "position", "at": [0, 0, 0], "tiem": 1}], ['"tiem"', '"time"']),
        ([{"type": "position", "at": [0, 0]}], ["constraints[0].at", "[x, y, z]"]),
        ([position(0, 0, -1)], ["constraints[0].time", "out of range"]),
        ([position(0, 0), {"type": "pace", "speed": 1e9}, position(0, 30)], ["constraints[1]", "no speed"]),
        ([position(0, 0), position(19000, 0)], ["two hours"]),
    ],
)
def test_faulty_constraints(gambol, tmp_path, constraints, saying):
    refusal(gambol, tmp_path, constraints, ["shot.json", *saying])


@pytest.mark.parametrize(
    ("more", "saying"),
    [
        ({"library": {"clips": ["none/*.bvh"]}}, ["library.clips[0]", "none/*.bvh"]),
        ({"library": {"clips": []}}, ["no clips"]),
        ({"libary": {}}, ['"libary"', '"library"']),
        ({"gambol": 2}, ["version"]),
        ({"agents": []}, ["no agents"]),
        ({"agents": [{"name": "a", "constraints": []}] * 2}, ["agents[1]", "its own name"]),
        ({"ground": "hill.obj"}, ["ground", "no file", "hill.obj"]),
    ],
)
def test_faulty_shots(gambol, tmp_path, more, saying):
    refusal(gambol, tmp_path, [position(0, 0), position(0, 4)], ["shot.json", *saying], **more)


def test_a_shot_as_windows_saves_it(gambol, starter_folder, tmp_path):
    shot = write_shot(tmp_path, [position(0, 0), position(0, 4)], {"clips": [str(starter_folder / "*.bvh")]})
    gambol("solve", shot, "-o", tmp_path / "plain.glb")
    text = json.dumps(json.loads(shot.read_text()), indent=2).replace("/", "\\\\").replace("\n", "\r\n")
    shot.write_bytes(text.encode("utf-16"))
    gambol("solve", shot, "-o", tmp_path / "windows.glb")
    assert (tmp_path / "windows.glb").read_bytes() == (tmp_path / "plain.glb").read_bytes()
