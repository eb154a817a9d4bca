"""Agents that meet, measured in the GLB with numpy alone."""

import json
import subprocess

import numpy as np
import pytest
from solving import Take, direction, position, span


def agent(name, *constraints, **more):
    return {"name": name, "constraints": list(constraints)} | more


def write(folder, agents, relations, **more):
    path = folder / "shot.json"
    path.write_text(json.dumps({"library": {"starter": True}, "agents": agents, "relations": relations} | more))
    return path


def solve(gambol, folder, agents, relations, **more):
    report = gambol.json("solve", write(folder, agents, relations, **more), "-o", folder / "take.glb")
    for own in report["agents"]:
        assert own["quality"]["planted_cm_per_s"] < 1 and own["quality"]["pops"] == 0, own
    return [Take(folder / "take.glb", own["name"]) for own in agents]


def hips(take, frame):
    return take["Hips"][min(frame, len(take.times) - 1), [0, 2]]


def axes(take, frame):
    """The hips' left and forward."""
    left = (take["LeftUpLeg"] - take["RightUpLeg"])[frame, [0, 2]]
    left /= np.linalg.norm(left)
    return np.array([left, [-left[1], left[0]]])


def relation(kind, **keys):
    return {"type": kind, "a": "ann", "b": "bob"} | keys


LANES = [agent("ann", position(0, 3, 0), position(14, 3, 11)), agent("bob", position(0, -3, 0), position(14, -3, 11))]


def test_the_judge_holds_on_real_capture(gambol, judges):
    shot = judges.parent / "shots/accad-meet.json"
    done = subprocess.run(
        ["/usr/bin/python3", judges / "judge.py", gambol.path, shot], capture_output=True, check=False
    )
    assert done.returncode == 0, done.stdout


def test_both_give_way_for_an_offset_and_keep_their_own_places(gambol, tmp_path):
    ann, bob = solve(gambol, tmp_path, LANES, [relation("offset", time=5.5, offset=[0.5, 0, -1])])
    assert hips(bob, 165) - hips(ann, 165) == pytest.approx([0.5, -1], abs=0.005)
    assert hips(ann, 165)[1] == pytest.approx(0.5, abs=0.5)  # By symmetry each comes half way.
    assert max(ann.distances(14, 3)[330], bob.distances(14, -3)[330], bob.distances(0, -3)[0]) < 0.005


@pytest.mark.parametrize("whose", ["ann", "bob"])
def test_an_offset_in_an_agents_own_axes(gambol, tmp_path, whose):
    offset = [-1, 0, 0.4]
    ann, bob = solve(gambol, tmp_path, LANES, [relation("offset", frame=150, offset=offset, axes=whose)])
    seen = axes(ann if whose == "ann" else bob, 150) @ (hips(bob, 150) - hips(ann, 150))
    assert seen == pytest.approx([-1, 0.4], abs=0.02)  # A degree at a metre.


def test_two_walk_side_by_side_over_a_span(gambol, tmp_path):
    agents = [
        agent("ann", position(0, 2, 0), position(20, 2, 16)),
        agent("bob", position(0, -2, 0), position(20, -2, 16)),
    ]
    ann, bob = solve(gambol, tmp_path, agents, [relation("offset", offset=[0, 0, -0.8], **{"from": 5, "to": 11})])
    misses = [np.linalg.norm(hips(bob, frame) - hips(ann, frame) - [0, -0.8]) for frame in range(150, 331)]
    assert max(misses[::15]) < 0.005 and max(misses) < 0.15


def test_one_who_stands_stays_and_is_faced_from_its_front(gambol, tmp_path):
    agents = [agent("ann", position(-6, -1, 0)), agent("bob", position(0, 0, 0), direction(0, 1), span("idle", 0, 9))]
    relations = [relation("offset", time=8, offset=[0, 0, 1], axes="ann"), relation("facing", time=8)]
    ann, bob = solve(gambol, tmp_path, agents, relations)
    apart = hips(bob, 240) - hips(ann, 240)
    assert bob.distances(0, 0).max() < 0.1
    assert hips(ann, 240) == pytest.approx([0, 1], abs=0.25)
    assert np.linalg.norm(apart) == pytest.approx(1, abs=0.005)
    assert ann.facing_error(240, *apart) < 2 and bob.facing_error(240, *-apart) < 2


def test_one_with_no_place_starts_where_it_is_needed(gambol, tmp_path):
    agents = [LANES[0], agent("bob", span("idle", 0, 11))]
    ann, bob = solve(gambol, tmp_path, agents, [relation("offset", time=6, offset=[0, 0, 1.5])])
    assert hips(bob, 180) - hips(ann, 180) == pytest.approx([0, 1.5], abs=0.005)
    assert np.ptp(bob["Hips"][:, [0, 2]], axis=0).max() < 0.2 and abs(hips(ann, 180)[1] - 3) < 0.2


def jump(x, z):
    return {"type": "label", "label": "jump", "at": [x, 0, z]}


def test_synced_jumps_peak_a_delay_apart(gambol, tmp_path):
    agents = [
        agent("ann", position(0, 0), jump(7, 0), position(13, 0)),
        agent("bob", position(0, 3), jump(10, 3), position(15, 3)),
    ]
    ann, bob = solve(gambol, tmp_path, agents, [relation("sync", a_event="jump", delay=0.5)])
    peaks = [int(take.distances(*place).argmin()) for take, place in ((ann, (7, 0)), (bob, (10, 3)))]
    assert peaks[1] - peaks[0] == 15
    assert ann.clearance()[peaks[0]] > 0.15 and bob.clearance()[peaks[1]] > 0.15


def test_a_sync_adds_the_action_that_an_agent_lacks(gambol, tmp_path):
    timed = {"type": "label", "label": "jump", "time": 4}
    agents = [agent("ann", position(0, 0), timed), agent("bob", position(3, 0))]
    ann, bob = solve(gambol, tmp_path, agents, [relation("sync", a_event="jump", delay=1)])
    assert abs(ann["Hips"][:, 1].argmax() - 120) <= 2 and abs(bob["Hips"][:, 1].argmax() - 150) <= 2


def test_durations_in_seconds_and_between_agents(gambol, tmp_path):
    ann = agent("ann", position(0, 0), position(4, 0) | {"name": "gate"}, position(12, 0))
    relations = [
        {"type": "duration", "a": "ann", "from": "gate", "seconds": 5},
        {"type": "duration", "a": "ann", "b": "bob"},
    ]
    ann, bob = solve(gambol, tmp_path, [ann, agent("bob", position(0, 3), position(9, 3))], relations)
    end = ann.distances(12, 0).argmin()
    assert end - ann.distances(4, 0).argmin() == 150 and bob.distances(9, 3).argmin() == end


def test_a_duration_runs_from_the_start_of_a_curve(gambol, tmp_path):
    curve = {"type": "curve", "points": [[0, 0, 0], [3, 0, 1], [7, 0, 0]]}
    (ann,) = solve(gambol, tmp_path, [agent("ann", curve)], [{"type": "duration", "a": "ann", "seconds": 5}])
    assert ann.distances(7, 0).argmin() == 150


def test_a_meeting_in_the_middle_of_a_curve(gambol, tmp_path):
    curve = {"type": "curve", "points": [[0, 0, 0], [4, 0, 2], [8, 0, 2], [12, 0, 0], [16, 0, -1]], "time": 13}
    agents = [agent("ann", curve), agent("bob", position(7, 10, 0), position(9, -6, 13))]
    ann, bob = solve(gambol, tmp_path, agents, [relation("offset", time=6, offset=[1, 0, 0])])
    assert hips(bob, 180) - hips(ann, 180) == pytest.approx([1, 0], abs=0.005)
    assert ann.distances(12, 0).min() < 0.15 and ann.distances(16, -1)[390] < 0.005


def test_each_has_its_own_library_and_size(gambol, tmp_path, corpus):
    agents = [LANES[0] | {"library": "cmu"}, LANES[1] | {"size": 0.8, "tempo": 1.1}]
    libraries = {"cmu": {"clips": [str(corpus / "mocap/cmu/16_[123]?.bvh")]}}
    shot = write(tmp_path, agents, [relation("offset", time=5, offset=[0, 0, -1])], libraries=libraries)
    report = gambol.json("solve", shot, "-o", tmp_path / "take.glb")
    assert [{use["clip"].startswith("16_") for use in own["clips"]} for own in report["agents"]] == [{True}, {False}]
    joints = gambol.json("pose", tmp_path / "take.glb", "--time", 5)["joints"]
    assert np.subtract(joints["bob:Hips"], joints["ann:Hips"])[[0, 2]] == pytest.approx([0, -1], abs=0.005)


def test_the_other_comes_to_a_locked_agent(gambol, tmp_path):
    gambol("solve", write(tmp_path, LANES, []), "-o", tmp_path / "approved.take")
    alone, _ = solve(gambol, tmp_path, LANES, [])
    agents = [LANES[0] | {"locked": "approved.take"}, LANES[1]]
    ann, bob = solve(gambol, tmp_path, agents, [relation("offset", time=5.5, offset=[0, 0, -3])], seed=9)
    assert np.array_equal(ann["LeftFoot"], alone["LeftFoot"])
    assert hips(bob, 165) - hips(ann, 165) == pytest.approx([0, -3], abs=0.005)


@pytest.mark.parametrize(
    ("relations", "saying"),
    [
        ([relation("offset", time=1, offset=[0, 0, -1], b="bobb")], ["relations[0]", 'no agent "bobb"', '"bob"']),
        ([relation("ofset", time=1)], ["relations[0].type", '"offset"']),
        ([relation("offset", offset=[0, 0, 1])], ["relations[0]", "when it holds"]),
        ([relation("offset", time=0, offset=[0, 0, -1])], ["relations[0]", "5.00 m out"]),
        ([relation("offset", time=0.4, offset=[0, 0, -1])], ["relations[0]", "it works at"]),
        ([relation("sync", a_event="jumpp")], ["relations[0]", '"jumpp"', 'nearest is "jump"']),
        ([relation("sync", a_event="end", delay=2)], ["relations[0]", "2.00 s out"]),
        ([relation("facing", time=3, b="ann")], ["relations[0]", "itself"]),
    ],
)
def test_refusals_name_the_relation(gambol, tmp_path, relations, saying):
    gambol.refuses("solve", write(tmp_path, LANES, relations), "-o", tmp_path / "x.glb", saying=["shot.json", *saying])
