"""Each kind of constraint, on the starter library, measured from the GLB."""

import json
import math

import numpy as np
import pytest
from outside import gltf_errors
from solving import Take, direction, gaits, position, solve, span, write_shot

MISS = 0.001  # The promise is a centimetre; the deformer's pins are exact to float rounding.
ZIGZAG = [position(0, 0), position(0, 5), position(4, 7), position(8, 3), position(3, 1)]


def passes_in_order(take, constraints):
    frames = [take.distances(rule["at"][0], rule["at"][2]).argmin() for rule in constraints]
    misses = [take.distances(rule["at"][0], rule["at"][2]).min() for rule in constraints]
    return frames == sorted(frames) and max(misses) < MISS


def test_the_bundled_example_is_clean_and_valid(gambol, root, tmp_path):
    done = gambol("solve", root / "examples/first-shot.json", "-o", tmp_path / "a.glb", "--json")
    assert done.stderr == ""
    assert [name for name in gaits(json.loads(done.stdout)["agents"][0]) if name in ("idle", "jump")] == [
        "idle",
        "jump",
        "idle",
    ]
    assert gambol.json("check", tmp_path / "a.glb")["clean"]
    assert gltf_errors(tmp_path / "a.glb") == []


@pytest.mark.parametrize("flags", [[], ["--search", "exact"], ["--search", "exact", "--cost", "deformation"]])
def test_places_without_times_are_passed_in_order_at_a_walk(gambol, tmp_path, flags):
    take, report = solve(gambol, tmp_path, ZIGZAG, *flags)
    assert passes_in_order(take, ZIGZAG)
    assert take.planted_speed() < 0.01
    assert "run" not in gaits(report)


@pytest.mark.parametrize("metres", [8, 20, 60])
def test_an_early_arrival_at_a_run_does_not_win_over_walking(gambol, tmp_path, metres):
    for seed in range(3):
        _, report = solve(gambol, tmp_path, [position(0, 0), position(3, metres)], "--seed", seed)
        assert gaits(report) == ["walk"]


@pytest.mark.parametrize("fps", [24, 30, 60, 120])
def test_times_choose_the_gait_at_any_rate(gambol, tmp_path, fps):
    places = [(0, 0, 0), (14, 2, 5), (19, 6, 10.5), (19, 20, 15.5)]
    take, report = solve(gambol, tmp_path, [position(*place) for place in places], fps=fps)
    assert len(take.times) == 15.5 * fps + 1
    assert max(take.distances(x, z)[take.frame(time)] for x, z, time in places) < MISS
    assert gaits(report) == ["run", "walk", "run"]
    assert take.planted_speed() < 0.01
    assert gambol.json("check", tmp_path / "take.glb")["clean"]


def test_a_frame_stands_for_a_time(gambol, tmp_path):
    take, _ = solve(gambol, tmp_path, [position(0, 0), position(0, 6) | {"frame": 120}], fps=24)
    assert take.times[-1] == pytest.approx(5)


@pytest.mark.parametrize("facing", [(1, 0), (0, -1), (-1, -1)])
def test_it_starts_and_ends_facing_as_told_even_away_from_its_way(gambol, tmp_path, facing):
    take, _ = solve(gambol, tmp_path, [position(0, 0, 0), direction(*facing, 0), position(0, 7), direction(*facing)])
    assert take.facing_error(0, *facing) < 6  # Hips keep up to 4 degrees of their sway.
    assert take.facing_error(-1, *facing) < 6
    assert take.distances(0, 7)[-1] < MISS


def test_it_turns_on_the_spot_by_stepping(gambol, tmp_path):
    take, _ = solve(gambol, tmp_path, [position(0, 0, 0), direction(0, 1, 0), position(0, 0, 5), direction(1, 0, 5)])
    assert take.facing_error(-1, 1, 0) < 6
    assert take.distances(0, 0).max() < 0.5
    assert take.planted_speed() < 0.01


def test_a_long_stand_neither_drifts_nor_turns(gambol, tmp_path):
    take, report = solve(gambol, tmp_path, [position(2, 3), direction(1, 0), span("idle", 0, 60)])
    assert gaits(report) == ["idle"]
    assert take.distances(2, 3).max() < 0.15
    assert take.facing_error(-1, 1, 0) < 15
    assert np.ptp(take["LeftToeBase"], axis=0).max() < 0.005


def test_it_stands_at_the_place_listed_before_a_stand(gambol, tmp_path):
    take, report = solve(gambol, tmp_path, [position(0, 0), position(0, 5), span("idle", 8, 11), position(4, 8)])
    assert take.distances(0, 5)[take.frame(8) : take.frame(11)].max() < 0.15
    assert gaits(report) == ["walk", "idle", "walk"]


def test_time_to_spare_is_spent_standing_and_not_shuffling(gambol, tmp_path):
    take, report = solve(gambol, tmp_path, [position(0, 0, 0), position(0, 5, 20)])
    assert take.distances(0, 5)[-1] < MISS
    assert gaits(report) == ["walk", "idle"]


def test_a_span_decides_the_gait(gambol, tmp_path):
    take, report = solve(gambol, tmp_path, [position(0, 0), span("walk", 0, 4), span("run", 4, 9), position(0, 30)])
    assert take.speeds()[: take.frame(3)].mean() < 2 < take.speeds()[take.frame(6) : take.frame(9)].mean()
    assert gaits(report)[:2] == ["walk", "run"]


@pytest.mark.parametrize("search", ["beam", "exact"])
@pytest.mark.parametrize("where", [{"at": [1, 0, 7]}, {"time": 5.5}, {"at": [1, 0, 7], "time": 5.5}])
def test_a_jump_peaks_at_its_place_and_time_and_only_there(gambol, tmp_path, where, search):
    jump = {"type": "label", "label": "jump"} | where
    take, report = solve(gambol, tmp_path, [position(0, 0, 0), jump, position(3, 14)], "--search", search)
    top = take.clearance().argmax()
    assert take.clearance()[top] > 0.25
    assert gaits(report).count("jump") == 1
    assert "at" not in where or take.distances(1, 7)[top] < 0.1
    assert "time" not in where or abs(take.times[top] - 5.5) < 0.07


def test_a_shot_may_open_and_close_with_a_jump(gambol, tmp_path):
    jumps = [{"type": "label", "label": "jump", "at": [0, 0, z]} for z in (0, 8)]
    take, report = solve(gambol, tmp_path, jumps)
    assert gaits(report).count("jump") == 2
    assert min(take.clearance()[take.distances(0, z).argmin()] for z in (0, 8)) > 0.25
    assert max(take.clearance()[0], take.clearance()[-8:].min()) < 0.1


def test_a_curve_is_followed_closely(gambol, tmp_path):
    circle = [[3 * math.sin(step / 6), 0, 3 * math.cos(step / 6)] for step in range(36)]
    take, _ = solve(gambol, tmp_path, [{"type": "curve", "points": circle}])
    assert np.abs(take.distances(0, 0) - 3).max() < 0.06  # Hips sway by about 3 cm.
    assert take.distances(circle[-1][0], circle[-1][2])[-1] < MISS
    assert take.planted_speed() < 0.01


@pytest.mark.parametrize("speed", [0.9, 1.6, 3.2])
def test_a_pace_sets_the_speed(gambol, tmp_path, speed):
    take, _ = solve(
        gambol, tmp_path, [position(0, 0), {"type": "pace", "speed": speed}, position(2, 8), position(0, 16)]
    )
    halves = np.array_split(take.speeds(), 2)
    assert take.speeds().mean() == pytest.approx(speed, rel=0.04)
    assert halves[0].mean() == pytest.approx(halves[1].mean(), rel=0.2)


def test_paces_hold_before_a_place_with_a_time(gambol, tmp_path):
    paces = [{"type": "pace", "speed": speed} for speed in (3, 1)]
    take, _ = solve(gambol, tmp_path, [position(0, 0), paces[0], position(0, 9), paces[1], position(0, 15, 9)])
    assert take.distances(0, 9)[take.frame(3)] < MISS


def test_a_short_span_is_not_dropped(gambol, tmp_path):
    _, report = solve(gambol, tmp_path, [position(0, 0), span("walk", 0, 3), span("run", 3, 4.2), span("walk", 4.2, 8)])
    assert any(label["name"] == "run" and label["from"] < 4 < label["to"] for label in report["labels"])


def test_an_action_comes_before_the_stand_listed_after_it(gambol, tmp_path):
    jump = {"type": "label", "label": "jump", "at": [0, 0, 6]}
    take, report = solve(gambol, tmp_path, [position(0, 0), span("idle", 0, 3), jump, span("idle", 12, 14)])
    assert take.times[take.clearance().argmax()] < 12 and report["duration"] == pytest.approx(14)


def test_a_place_listed_twice_is_one_place(gambol, tmp_path):
    take, _ = solve(gambol, tmp_path, [position(0, 0), position(0, 4), position(0, 4), position(3, 8)])
    assert take.distances(0, 4).min() < MISS


def test_it_turns_between_two_stands_and_stays_turned(gambol, tmp_path):
    stands = [position(0, 0), direction(0, 1), span("idle", 0, 2), direction(1, 0, 5), span("idle", 5, 8)]
    take, _ = solve(gambol, tmp_path, stands)
    assert take.facing_error(-1, 1, 0) < 15
    assert take.distances(0, 0).max() < 0.6


def test_feet_hold_still_kilometres_from_the_origin(gambol, tmp_path):
    take, _ = solve(gambol, tmp_path, [position(9000, -7000), position(9003, -6994)])
    assert take.planted_speed() < 0.001
    assert take.distances(9003, -6994)[-1] < MISS


def test_agents_depend_on_seed_and_name_alone(gambol, tmp_path):
    def crowd(names, *flags):
        shot = write_shot(tmp_path, [], agents=[{"name": name, "constraints": ZIGZAG} for name in names])
        gambol("solve", shot, "-o", tmp_path / "crowd.glb", *flags)
        return (tmp_path / "crowd.glb").read_bytes(), Take(tmp_path / "crowd.glb", "b")["Hips"]

    one_thread, hips = crowd("abcde", "--threads", 1, "--no-cache")
    assert crowd("abcde", "--threads", 4, "--no-cache")[0] == one_thread
    assert np.array_equal(crowd("b")[1], hips)
    assert len({crowd("b", "--seed", seed)[0] for seed in range(4)}) > 1


def test_a_library_of_files_may_have_labels_of_its_own(gambol, starter_folder, tmp_path):
    leap = next(path for path in sorted(starter_folder.glob("*.bvh")) if "leap" in path.name)
    found = next(one for one in gambol.json("graph", starter_folder)["actions"] if one["clip"] == leap.stem)
    entry = {"file": str(leap), "labels": [{"name": "hurdle", "from": found["from"], "to": found["to"]}]}
    hurdle = {"type": "label", "label": "hurdle", "at": [0, 0, 9]}
    library = {"clips": [str(starter_folder / "*.bvh"), entry]}
    take, report = solve(gambol, tmp_path, [position(0, 0), hurdle, position(0, 16)], library=library)
    assert "hurdle" in gaits(report) and "jump" not in gaits(report)
    assert take.clearance()[take.distances(0, 9).argmin()] > 0.25


def test_bend_takes_one_clip_through_places(gambol, tmp_path):
    solve(gambol, tmp_path, [position(0, 0, 0), position(0, 8, 6)])
    places = [position(1, 1), position(3, 4), position(7, 5.5)]
    gambol("bend", tmp_path / "take.glb", write_shot(tmp_path, places), "-o", tmp_path / "bent.glb")
    bent = Take(tmp_path / "bent.glb")
    assert bent.times[-1] == pytest.approx(6)
    assert passes_in_order(bent, places)
    assert bent.planted_speed() < 0.01
    late = write_shot(tmp_path, [position(0, 0, 0), position(0, 8, 9)])
    gambol.refuses("bend", tmp_path / "take.glb", late, "-o", tmp_path / "bent.glb", saying=["shot.json", "6.00 s"])


@pytest.mark.parametrize("on_the_way", [[], [direction(3, 8, 200)]])
def test_a_long_leg_is_walked_as_calmly_as_a_short_one(gambol, tmp_path, on_the_way):
    _, short = solve(gambol, tmp_path, [position(0, 0), position(15, 40)])
    take, long = solve(gambol, tmp_path, [position(0, 0), *on_the_way, position(150, 400)])
    assert take.distances(150, 400)[-1] < 0.001
    assert take.times[-1] == pytest.approx(10 * short["duration"], rel=0.1)
    assert len(long["clips"]) < 13 * len(short["clips"])
    assert np.abs(take["Hips"][:, [0, 2]] @ [8, -3] / np.hypot(8, 3)).max() < 1
