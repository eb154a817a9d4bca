"""Each bundled scene tells its story, as measured from the exported joints alone."""

import json

import numpy as np
import pytest
from solving import Take

FEET = [side + part for side in ("Left", "Right") for part in ("Foot", "ToeBase")]


@pytest.fixture
def solved(gambol, root, tmp_path):
    def solve(name, extension="glb"):
        path = tmp_path / f"{name}.{extension}"
        assert gambol("solve", root / f"examples/{name}.json", "-o", path).stderr == ""
        return path

    return solve


def length(vectors):
    return np.linalg.norm(vectors, axis=-1)


def from_trunk(point, take, frame):
    """To the line from the hips to the neck. The mannequin's trunk is 0.1 m deep and 0.15 m wide round it."""
    return length(np.linspace(take["Hips"][frame], take["Neck"][frame], 50) - point).min()


def boxes_in(obj, name):
    """The least and greatest corner of each box of an object."""
    lines = obj.read_text().partition(f"o {name}\n")[2].splitlines()
    corners = np.array([line.split()[1:] for line in lines if line.startswith("v ")], float).reshape(-1, 8, 3)
    return list(zip(corners.min(axis=1), corners.max(axis=1), strict=True))


def test_the_kick_lands_and_its_victim_falls_lies_and_gets_up(gambol, solved):
    path = solved("kick")
    kicker, victim = Take(path, "kicker"), Take(path, "victim")
    hit = victim.frame(5)
    toes = max((kicker["LeftToeBase"], kicker["RightToeBase"]), key=lambda toe: toe[hit, 1])
    assert 0.08 < from_trunk(toes[hit], victim, hit) < 0.19
    assert from_trunk(toes[hit - 6], victim, hit - 6) > 0.5

    hips, head = victim["Hips"], victim["Head"]
    assert length(hips[:hit] - hips[0]).max() < 0.05
    lying = victim.frame(8)
    assert max(hips[lying, 1], head[lying, 1]) < 0.2
    assert head[lying, 2] > hips[lying, 2] > hips[hit, 2] + 1  # Away from the kicker.
    assert head[-1, 1] > 1.5
    assert gambol.json("check", path)["clean"]


def test_every_runner_clears_a_box_and_runs_on(root, solved):
    path = solved("boxes")
    boxes = boxes_in(root / "examples/sets/boxes.obj", "boxes")
    assert len(boxes) == 5
    for lane, (low, high) in enumerate(boxes, 1):
        runner = Take(path, f"lane{lane}")
        for joint in (*FEET, "LeftLeg", "RightLeg"):
            # Four points to a frame, and as far beyond the box as a shoe reaches beyond its joints.
            points = runner[joint]
            points = np.concatenate([points[:-1] + share * np.diff(points, axis=0) for share in (0, 0.25, 0.5, 0.75)])
            over = points[(points[:, 2] > low[2] - 0.07) & (points[:, 2] < high[2] + 0.07)]
            assert len(over) > 0 and (over[:, 1] > high[1] + 0.07).all(), (lane, joint)
            assert (over[:, 0] > low[0]).all() and (over[:, 0] < high[0]).all()
        before_the_end = runner["Hips"][1:, 2] < 11
        assert runner.speeds()[before_the_end].min() > 2.3


def test_the_ambusher_jumps_down_and_misses_and_the_walker_flees(solved):
    path = solved("ambush")
    attacker, walker = Take(path, "attacker"), Take(path, "walker")
    feet = attacker.clearance()
    assert np.abs(feet[: attacker.frame(3.5)] - 1.025).max() < 0.015
    assert abs(feet[-1] - 0.025) < 0.015
    falling = (feet > 0.1) & (feet < 0.95)
    assert np.diff(attacker["Hips"][falling, 1], 2) * 30**2 == pytest.approx(-9.81, abs=2.5)

    blow = attacker.frame(6.5)
    hand = max((attacker["LeftHand"], attacker["RightHand"]), key=lambda wrist: wrist[blow, 1])
    assert hand[blow - 8 : blow, 1].max() > hand[blow, 1] + 0.2
    # The hand passes where the walker's head would have been.
    head = walker["Head"]
    assert length(hand[blow] - [head[blow, 0], head[0, 1], head[blow, 2]]) < 0.55
    assert head[blow, 1] < head[0, 1] - 0.35
    assert length(hand - head[: len(hand)]).min() > 0.2
    assert length(attacker["Hips"] - walker["Hips"][: len(hand)]).min() > 0.6
    assert walker.speeds()[: blow - 30].max() < 2
    assert walker.speeds()[blow + 45 : blow + 90].min() > 2.5


def test_the_stand_sits_passes_a_wave_round_and_cheers(gambol, solved):
    path = solved("stadium", "take")

    def pose(time):
        joints = gambol.json("pose", path, "--time", time)["joints"]
        return {
            name: np.array([joints[f"fans.{fan}:{name}"] for fan in range(420)])
            for name in ("Hips", "Head", "LeftHand", "RightHand", "LeftToeBase")
        }

    def arms_up(joints):
        return np.maximum(joints["LeftHand"][:, 1], joints["RightHand"][:, 1]) > joints["Head"][:, 1] - 0.05

    start = pose(0.5)
    radius = length(start["Hips"][:, [0, 2]])
    floor = 0.45 * np.round(radius - 9)
    assert np.abs(start["LeftToeBase"][:, 1] - floor - 0.025).max() < 0.015
    for joints in (start, pose(21.9)):
        # The hips joint of one who sits is 0.15 m over the seat.
        assert np.abs(joints["Hips"][:, 1] - floor - 0.45 - 0.15).max() < 0.035
        assert length(joints["Hips"] - start["Hips"]).max() < 0.05

    bearing = np.exp(1j * np.arctan2(start["Hips"][:, 0], start["Hips"][:, 2]))
    crests = []
    for time in (4.75, 6.5, 8.25):
        up = arms_up(pose(time))
        assert 0.05 < up.mean() < 0.25 and abs(bearing[up].mean()) > 0.9
        crests.append(bearing[up].mean())
    assert np.degrees(np.angle(np.divide(crests[1:], crests[:-1]))) == pytest.approx(-90, abs=8)

    cheering = pose(16.5)
    assert (cheering["Hips"][:, 1] - floor > 0.85).all() and arms_up(cheering).mean() > 0.9
    assert length(cheering["LeftToeBase"] - start["LeftToeBase"]).max() < 0.03
    hands = cheering["LeftHand"][:, 1] - floor
    assert np.median(np.abs(np.diff(hands))) > 0.08  # Neighbours differ.


def test_the_crowd_crosses_the_square_round_obstacles_and_keeps_apart(root, solved):
    path = solved("square")
    shot = json.loads((root / "examples/square.json").read_text())
    paths = []
    for crowd in shot["crowds"]:
        for agent in range(crowd["count"]):
            paths.append(Take(path, f"{crowd['name']}.{agent}")["Hips"][:, [0, 2]])
            assert length(paths[-1][-1] - paths[-1][0] - np.array(crowd["travel"])[[0, 2]]) < 0.02
    frames = max(map(len, paths))
    hips = np.array([np.pad(own, ((0, frames - len(own)), (0, 0)), "edge") for own in paths])
    assert min(length(hips[:agent] - hips[agent]).min() for agent in range(1, len(hips))) > shot["avoid"] - 0.005

    for obstacle in shot["obstacles"]:
        corners = np.array(obstacle.get("wall") or obstacle.get("area") or [obstacle["at"]] * 2, float)[:, [0, 2]]
        outline = np.linspace(corners, np.roll(corners, 1, axis=0), 30).reshape(-1, 2)
        reach = obstacle.get("radius", obstacle.get("thickness", 0) / 2)
        assert min(length(hips - point).min() for point in outline) > reach + 0.25, obstacle
