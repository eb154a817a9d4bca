"""Crowds, obstacles and avoidance, measured in the GLB with numpy alone."""

import json

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from solving import Take, position, span


def box(x0, z0, x1, z1, y=0):
    return [[x0, y, z0], [x1, y, z0], [x1, y, z1], [x0, y, z1]]


def write(folder, *crowds, **more):
    path = folder / "shot.json"
    path.write_text(json.dumps({"library": {"starter": True}, "crowds": crowds} | more))
    return path


def solve(gambol, folder, *crowds, **more):
    """The report, and every agent's hips as (agent, frame, xyz), with their last places held."""
    report = gambol.json("solve", write(folder, *crowds, **more), "-o", folder / "take.glb")
    whole = Take(folder / "take.glb", report["agents"][0]["name"])
    paths = [whole.of(own["name"])["Hips"] for own in report["agents"]]
    frames = max(map(len, paths))
    return report, np.array([np.pad(path, ((0, frames - len(path)), (0, 0)), "edge") for path in paths])


def flat(points):
    return points[..., [0, 2]]


def nearest(hips):
    return min(pdist(flat(frame)).min() for frame in hips.transpose(1, 0, 2))


WALKERS = {"name": "fans", "count": 12, "area": box(0, 0, 5, 5), "travel": [0, 0, 7]}


def test_walkers_start_in_a_concave_area_and_travel(gambol, tmp_path):
    area = [[0, 0, 0], [6, 0, 0], [6, 0, 2], [2, 0, 2], [2, 0, 6], [0, 0, 6]]
    report, hips = solve(gambol, tmp_path, WALKERS | {"area": area, "size": [0.8, 1.2], "pace": [1.1, 1.5]})
    starts = flat(hips[:, 0])
    assert [own["name"] for own in report["agents"]] == [f"fans.{index}" for index in range(12)]
    assert starts.min() > 0 and starts.max() < 6 and starts.min(axis=1).max() < 2 and pdist(starts).min() > 0.69
    assert np.abs(flat(hips[:, -1]) - starts - [0, 7]).max() < 0.005
    assert np.ptp(hips[:, 0, 1]) > 0.15 and np.ptp([own["duration"] for own in report["agents"]]) > 0.5
    assert report["crowds"][0]["likeness"]["twins"] == 0


def test_feet_in_a_crowd_are_as_good_as_alone(gambol, tmp_path):
    crowd = {"name": "fans", "points": [[0, 0, 0], [3, 0, 0]], "travel": [0, 0, 9], "time": 7, "tempo": 1}
    solve(gambol, tmp_path, crowd)
    together = gambol.json("check", tmp_path / "take.glb")
    solve(gambol, tmp_path, agents=[{"name": "fans.1", "constraints": [position(3, 0, 0), position(3, 9, 7)]}])
    alone = gambol.json("check", tmp_path / "take.glb")
    assert together["figures"][1] == alone["figures"][0]


def test_editing_one_agent_or_the_count_changes_no_other(gambol, tmp_path):
    _, before = solve(gambol, tmp_path, WALKERS)
    edit = {"name": "fans.3", "constraints": [position(-5, 0), position(-5, 4)]}
    _, after = solve(gambol, tmp_path, WALKERS | {"count": 14}, agents=[edit])
    frames = min(before.shape[1], after.shape[1])
    assert [index for index in range(12) if not np.array_equal(before[index, :frames], after[index, :frames])] == [3]


def test_a_locked_crowd_outlives_a_new_seed_but_for_a_listed_agent(gambol, tmp_path):
    gambol("solve", write(tmp_path, WALKERS), "-o", tmp_path / "approved.take")
    _, before = solve(gambol, tmp_path, WALKERS)
    _, after = solve(gambol, tmp_path, WALKERS | {"locked": "approved.take"}, seed=5, agents=[{"name": "fans.7"}])
    assert [index for index in range(12) if not np.array_equal(before[index, :90], after[index, :90])] == [7]


def test_a_goal_gives_each_its_own_place_and_a_curve_its_own_lane(gambol, tmp_path):
    base = {"name": "c", "count": 9, "formation": {"at": [0, 0, 1]}}
    _, hips = solve(gambol, tmp_path, base | {"goal": [0, 0, 9], "duration": 14})
    assert hips.shape[1] == 421 and np.linalg.norm(flat(hips[:, -1]) - [0, 9], axis=1).max() < 2.5
    assert pdist(flat(hips[:, -1])).min() > 0.5
    _, hips = solve(gambol, tmp_path, base | {"curve": [[0, 0, 0], [0, 0, 6], [4, 0, 10], [12, 0, 10]]})
    assert np.abs(pdist(flat(hips[:, -1])) - pdist(flat(hips[:, 0]))).max() < 0.1  # The square has only turned.
    assert flat(hips[4, -1]) == pytest.approx([12, 10], abs=0.01)


def test_a_wave_goes_round_on_time_in_shared_motions(gambol, tmp_path):
    wave = {"label": "jump", "time": 3, "wave": {"around": [0, 0, 0], "seconds": 4}}
    ring = {"shape": "ring", "radius": 5, "across": 0.7, "rise": 0.5}
    report, hips = solve(
        gambol, tmp_path, {"name": "c", "count": 80, "formation": ring, "labels": [wave], "variety": 6}
    )
    clockwise = np.arctan2(hips[:, 0, 2], hips[:, 0, 0] + 1e-3) % (2 * np.pi) / (2 * np.pi)
    late = (hips[..., 1].argmax(axis=1) / 30 - 3 - 4 * clockwise + 2) % 4 - 2
    assert np.abs(late).max() < 0.1
    assert report["crowds"][0]["motions"] <= 6 and report["crowds"][0]["likeness"]["twins"] == 0
    assert hips[-1, 0, 1] - hips[0, 0, 1] == pytest.approx(0.5, abs=0.03)


def test_a_delay_spreads_a_label_within_its_range(gambol, tmp_path):
    label = {"label": "jump", "time": 3, "delay": 1.5}
    _, hips = solve(
        gambol, tmp_path, {"name": "c", "count": 60, "area": box(0, 0, 9, 9), "labels": [label], "variety": 8}
    )
    peaks = hips[..., 1].argmax(axis=1) / 30
    assert peaks.min() > 2.9 and peaks.max() < 4.6 and np.ptp(peaks) > 0.9 and len(set(peaks)) > 20


def test_the_last_of_many_nested_spans_wins(gambol, tmp_path):
    labels = [{"label": "sit", "from": 2 - step / 50, "to": 2.01 + step / 50} for step in range(60)]
    labels.append({"label": "idle", "from": 0, "to": 4})
    report, _ = solve(gambol, tmp_path, {"name": "c", "points": [[0, 0, 0]], "labels": labels})
    assert "sit" not in {label["name"] for label in report["agents"][0]["labels"]}


def test_a_mesh_is_scattered_over_its_chosen_level_faces(gambol, tmp_path):
    def quad(name, corners, first):
        return (
            f"o {name}\n"
            + "".join("v {} {} {}\n".format(*corner) for corner in corners)
            + f"f {first} {first + 1} {first + 2} {first + 3}\n"
        )

    wall = [[0, 0, 9], [9, 0, 9], [9, 9, 9], [0, 9, 9]]
    text = quad("Stand_low", box(0, 0, 4, 4, 1), 1) + quad("stand_wall", wall, 5) + quad("pitch", box(10, 0, 20, 9), 9)
    (tmp_path / "set.obj").write_text(text)
    crowd = {"name": "c", "count": 12, "mesh": {"file": "set.obj", "parts": "stand"}, "duration": 1, "variety": 2}
    _, hips = solve(gambol, tmp_path, crowd)
    assert flat(hips[:, 0]).min() > 0.2 and flat(hips[:, 0]).max() < 3.8 and np.abs(hips[:, 0, 1] - 1.95).max() < 0.15


@pytest.mark.parametrize(
    "table",
    [
        b"x,y,z\n1.5,0,-2\n4,0,3\n",
        b'\xef\xbb\xbfSeats, north stand\r\n\r\nId;X (m);Z (m);Note\r\n1;1,5;-2;"a;b"\r\n2;4;3;\r\n;;;\r\n',
        "P[x]\tP[y]\tP[z]\r1,5\t0\t\u22122\r4\t0\t3".encode("utf-16"),
        b'sep=,\n"z","x",\n"-2","1,5",\n3,4,\n',
        b"# seats\n1.5  0 -2\n4 0 3\n",
        b"1.5,-2\n4,3",
        b"x z\n1,5 -2,0\n4,0 3,0\n",
        b'name,x,z\n#1,1.5,-2\n# row 2, 18" wide\n#2,4,3\n',
        b"#,x,z\n1,1.5,-2\n2,4,3\n",
        b"# z,x\n-2,1.5\n3,4\n",
        b"# z x\n-2 1.5\n3 4\n",
        b'Plan\nSeats 18" wide\nBlock A\nv3\nx,z\n1.5,-2\n4,3\n',
        b"seat,x,z\n-,m,m\nA,1.5,-2\nB,4,3\nTotal,5.5,1\n",
    ],
)
def test_tables_as_spreadsheets_save_them(gambol, tmp_path, table):
    (tmp_path / "seats.csv").write_bytes(table)
    _, hips = solve(gambol, tmp_path, {"name": "c", "points": "seats.csv", "duration": 1, "variety": 1})
    assert flat(hips[:, 0]) == pytest.approx(np.array([[1.5, -2], [4, 3]]), abs=0.005)


def test_a_table_gives_names_headings_goals_and_delays(gambol, tmp_path):
    (tmp_path / "seats.csv").write_text("name,x,z,heading,goal x,goal z,delay\nJosé,0,0,90,,,\nEve,3,0,,3,6,2\n")
    report, hips = solve(gambol, tmp_path, {"name": "c", "points": "seats.csv"})
    assert [own["name"] for own in report["agents"]] == ["José", "Eve"]
    assert Take(tmp_path / "take.glb", "José").facing_error(0, 1, 0) < 8
    assert abs(hips[1, 60, 2]) < 0.15 and flat(hips[1, -1]) == pytest.approx([3, 6], abs=0.005)


def test_an_obstacle_may_be_kilometres_wide(gambol, tmp_path):
    agents = [{"name": "hero", "constraints": [position(-3, 4), position(4, -3)]}]
    _, hips = solve(gambol, tmp_path, agents=agents, obstacles=[{"area": box(0, 0, 20000, 20000)}])
    assert np.linalg.norm(np.minimum(flat(hips[0]), 0), axis=1).min() > 0.3


def test_paths_go_round_obstacles_of_every_kind(gambol, tmp_path):
    corners = "".join(f"v {x} {y} {z}\n" for y in (0, 1) for x, _, z in box(-1, 14, 1, 15))
    (tmp_path / "block.obj").write_text(corners + "f 1 2 3 4\nf 5 6 7 8\n")
    cup = [[-2, 0, 6], [-2, 0, 9], [2, 0, 9], [2, 0, 6]]
    obstacles = [
        {"at": [0, 0, 3], "radius": 0.6},
        {"wall": cup, "thickness": 0},
        {"area": box(-3, 11, 0.5, 12)},
        "block.obj",
    ]
    agents = [{"name": "hero", "constraints": [position(0, 0), position(0, 19)]}]
    report, hips = solve(gambol, tmp_path, agents=agents, obstacles=obstacles)
    path = flat(hips[0])

    def distance(x0, z0, x1, z1):
        return np.linalg.norm(path - np.clip(path, [x0, z0], [x1, z1]), axis=1).min()

    walls = [(-2, 6, -2, 9), (-2, 9, 2, 9), (2, 6, 2, 9), (-3, 11, 0.5, 12), (-1, 14, 1, 15)]
    assert min(distance(0, 3, 0, 3) - 0.6, *(distance(*wall) for wall in walls)) > 0.35
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).sum() < 22.5 and report["too_close"] == []
    assert report["agents"][0]["quality"]["planted_cm_per_s"] < 1


def test_200_agents_cross_a_square_and_keep_apart(gambol, tmp_path):
    sides = {
        "w": (-14, -8, -9, 8, 23, 0),
        "e": (9, -8, 14, 8, -23, 0),
        "n": (-8, -14, 8, -9, 0, 23),
        "s": (-8, 9, 8, 14, 0, -23),
    }
    crowds = [
        {"name": name, "count": 50, "area": box(*at[:4]), "travel": [at[4], 0, at[5]]} for name, at in sides.items()
    ]
    report, hips = solve(gambol, tmp_path, *crowds, avoid=0.6)
    assert report["too_close"] == [] and nearest(hips) >= 0.6
    travels = np.repeat([at[4:] for at in sides.values()], 50, axis=0)
    assert np.abs(flat(hips[:, -1] - hips[:, 0]) - travels).max() < 0.005
    assert max(own["quality"]["planted_cm_per_s"] for own in report["agents"]) < 1
    assert sum(crowd["quality"]["pops"] for crowd in report["crowds"]) == 0


def test_timed_agents_swerve_and_keep_their_times_and_others_are_untouched(gambol, tmp_path):
    agents = [
        {"name": "east", "constraints": [position(-7, 0, 0), position(7, 0, 10)]},
        {"name": "west", "constraints": [position(7, 0, 0), position(-7, 0, 10)]},
        {"name": "king", "gives_way": False, "constraints": [position(0, -7, 0), position(0, 7, 10)]},
        {"name": "far", "constraints": [position(30, 0, 0), position(40, 0, 8)]},
    ]
    _, free = solve(gambol, tmp_path, agents=agents)
    _, hips = solve(gambol, tmp_path, agents=agents, avoid=0.8)
    assert nearest(free) < 0.3 and nearest(hips) >= 0.8
    assert np.array_equal(hips[2:], free[2:]) and np.abs(flat(hips - free)[:, [0, -1]]).max() < 0.005


def test_no_one_swerves_off_a_bridge(gambol, tmp_path):
    (tmp_path / "bridge.obj").write_text(
        "".join(f"v {x} {y} {z}\n" for x, y, z in box(-9, -1, 9, 1, 3)) + "f 1 2 3 4\n"
    )
    agents = [
        {"name": name, "constraints": [position(-x, 0.6, 0), position(x, 0.6, 10)]} for name, x in (("a", 7), ("b", -7))
    ]
    _, hips = solve(gambol, tmp_path, agents=agents, avoid=0.8, ground="bridge.obj")
    assert nearest(hips) >= 0.8 and np.abs(hips[..., 2]).max() < 0.9 and hips[..., 1].min() > 3.8


def test_a_standing_crowd_jumps_on_the_spot_and_an_edit_keeps_its_heading(gambol, tmp_path):
    crowd = {"name": "c", "count": 4, "area": box(0, 0, 6, 6), "labels": [{"label": "jump", "time": 3}], "variety": 2}
    _, hips = solve(gambol, tmp_path, crowd)
    assert np.abs(flat(hips - hips[:, :1])).max() < 0.5
    left = np.subtract(*(Take(tmp_path / "take.glb", "c.2")[side + "UpLeg"][0] for side in ("Left", "Right")))
    solve(gambol, tmp_path, crowd, agents=[{"name": "c.2", "size": 1.2}])
    assert Take(tmp_path / "take.glb", "c.2").facing_error(0, -left[2], left[0]) < 10


def test_avoidance_knows_heights_shared_goals_and_those_who_only_stand(gambol, tmp_path):
    decks = {"name": "c", "points": [[0, 0, 0], [0, 5, 0]], "travel": [0, 0, 4]}
    assert solve(gambol, tmp_path, decks, avoid=0.6)[0]["too_close"] == []
    crowds = [{"name": name, "points": [[x, 0, 0]], "goal": [0, 0, 6]} for name, x in (("a", -3), ("b", 3))]
    assert nearest(solve(gambol, tmp_path, *crowds, avoid=0.6)[1]) >= 0.6
    row = {"name": "c", "points": [[0, 0, 0], [0.4, 0, 0], [3, 0, 0]], "duration": 1, "variety": 1}
    assert solve(gambol, tmp_path, row, avoid=0.6)[0]["too_close"] == [
        {"a": "c.0", "b": "c.1", "time": 0, "distance": 0.4}
    ]


def test_those_who_cannot_part_are_listed(gambol, tmp_path):
    agents = [{"name": name, "constraints": [position(x, 0), span("idle", 0, 1)]} for name, x in (("a", 0), ("b", 0.3))]
    report, hips = solve(gambol, tmp_path, agents=agents, avoid=0.6)
    (call,) = report["too_close"]
    assert (call["a"], call["b"]) == ("a", "b") and call["distance"] == pytest.approx(nearest(hips), abs=0.002)


@pytest.mark.parametrize("parts", [2, 5])
def test_shards_gather_into_one_machines_bytes_at_any_thread_count(gambol, tmp_path, parts):
    standing = {
        "name": "row",
        "count": 20,
        "formation": {"shape": "line", "at": [0, 0, -4]},
        "duration": 3,
        "variety": 3,
    }
    relations = [{"type": "offset", "a": "fans.0", "b": "fans.1", "time": 3, "offset": [1, 0, 0]}]
    shot = write(tmp_path, WALKERS | {"count": 5, "area": box(0, 0, 2, 2)}, standing, relations=relations)
    gambol("solve", shot, "-o", tmp_path / "whole.take", "--threads", 1)
    files = [tmp_path / f"part{index}.take" for index in range(parts)]
    reports = [
        gambol.json("solve", shot, "--shard", f"{index}/{parts}", "-o", file) for index, file in enumerate(files)
    ]
    assert {"fans.0", "fans.1"} <= {own["name"] for own in reports[0]["agents"]}
    assert max(len(report["agents"]) for report in reports) < 25
    gambol("gather", *reversed(files), "-o", tmp_path / "joined.take")
    assert (tmp_path / "joined.take").read_bytes() == (tmp_path / "whole.take").read_bytes()


@pytest.mark.parametrize(
    ("change", "more", "saying"),
    [
        ({"count": 900}, {}, ['crowd "fans"', "holds only", "widen"]),
        ({"count": 2.5}, {}, ["crowds[0].count", "whole number"]),
        ({"area": [[0, 0, 0], [4, 0, 0], [0, 0, 4], [5, 0, 5]]}, {}, ["crowds[0].area", "cross"]),
        ({"area": [[0, 0, 0], [4, 0, 0], [4, 4, 0]]}, {}, ["crowds[0].area", "no ground"]),
        ({"goal": [0, 0, 9]}, {}, ["crowds[0]", '"travel" and "goal"']),
        ({"trvel": 1}, {}, ["trvel", '"travel"']),
        ({"time": 0.5}, {}, ['"fans.0"', "nearest time that works"]),
        ({"locked": "gone.take"}, {}, ["gone.take"]),
        ({"area": None, "points": "bad.csv", "count": None}, {}, ["bad.csv:3", 'z is "far"']),
        (
            {"area": None, "points": [[0, 0, 0]], "count": 1},
            {"obstacles": [{"at": [0, 0, 7], "radius": 1}]},
            ["inside an obstacle"],
        ),
        ({"count": 1}, {"obstacles": [{"wall": [*box(-1, -1, 6, 6), [-1, 0, -1]]}]}, ["no way"]),
    ],
)
def test_refusals(gambol, tmp_path, change, more, saying):
    (tmp_path / "bad.csv").write_text("x,z\n1,2\n3,far\n")
    gambol.refuses("solve", write(tmp_path, WALKERS | change, **more), "-o", tmp_path / "x.take", saying=saying)


@pytest.mark.parametrize(
    "rows",
    [
        "x,z\n1.5m,2m",
        "x,z\n#N/A,2",
        "x,z\n5 2,1",
        "x,z\n#DIV/0!,#DIV/0!",
        "1,2\n#N/A,2",
        "#seats\n#REF!,#REF!",
        "name,x,z\n#1,#N/A,#N/A",
        "x,z\nErr:502,Err:502",
        "#TODO!\n#Н/Д,2",
    ],
)
def test_no_row_of_a_table_is_passed_over(gambol, tmp_path, rows):
    (tmp_path / "seats.csv").write_text(f"{rows}\n3,4\n", encoding="utf-8")
    shot = {"library": {"starter": True}, "crowds": [{"name": "c", "points": "seats.csv", "duration": 1}]}
    (tmp_path / "shot.json").write_text(json.dumps(shot))
    gambol.refuses("solve", tmp_path / "shot.json", "-o", tmp_path / "a.take", saying=["seats.csv:2", "x is"])
