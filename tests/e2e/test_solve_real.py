"""Real capture, judged by programs that share no code with Gambol."""

import json
import subprocess
import sys

import numpy as np
import pytest
from outside import blender_joints, gltf_errors
from solving import Take, direction, gaits, position, solve, span, write_shot

WALK = [position(0, 0, 0), direction(0, 1, 0), position(1, 5, 4), position(5, 7, 8), position(8, 2)]
RUN = [position(0, 0, 0), position(2, 11, 4), position(12, 15, 8)]
STAND_AND_JUMP = [
    position(0, 0, 0),
    span("idle", 0, 4),
    {"type": "label", "label": "jump", "at": [2, 0, 6]},
    position(6, 9),
]


def judge(gambol, judges, shot, *flags):
    command = [sys.executable, judges / "judge.py", gambol.path, shot, *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", ["cmu-path", "cmu-walk-run", "cmu-run", "cmu-two-clips", "accad-stand-walk-jump"])
def test_the_judge_holds_on_the_reference_shots(gambol, judges, tmp_path, name):
    judge(gambol, judges, judges.parent / f"shots/{name}.json", "--keep", tmp_path / "take.glb")
    assert gltf_errors(tmp_path / "take.glb") == []
    assert gambol.json("check", tmp_path / "take.glb")["clean"]


@pytest.mark.parametrize(
    ("clips", "agents"),
    [
        (["cmu/02_01.bvh"], [WALK]),
        (["cmu/02_0[134].bvh"], [WALK, RUN]),
        (["cmu/02_03.bvh", "cmu/16_1[1-9].bvh"], [WALK, RUN]),
        (["cmu/16_*.bvh"], [STAND_AND_JUMP]),
        (["other/accad/Male1_B[39]_*.bvh"], [WALK]),
        (["other/accad/*.bvh"], [WALK, RUN, STAND_AND_JUMP]),
    ],
    ids=["one clip", "no clip changes gait", "two performers", "found labels", "two walks", "an unsorted folder"],
)
def test_the_judge_holds_on_other_libraries(gambol, judges, corpus, tmp_path, clips, agents):
    library = {"clips": [str(corpus / "mocap" / pattern) for pattern in clips]}
    named = [{"name": f"agent{index}", "constraints": constraints} for index, constraints in enumerate(agents)]
    judge(gambol, judges, write_shot(tmp_path, [], library, agents=named))


def test_times_alone_make_it_run_walk_and_run(gambol, judges, tmp_path):
    report = gambol.json("solve", judges.parent / "shots/cmu-walk-run.json", "-o", tmp_path / "take.glb")
    assert gaits(report["agents"][0]) == ["run", "walk", "run"]
    take = Take(tmp_path / "take.glb", "late")
    airborne = take.clearance() > 0.05
    assert airborne[: take.frame(4)].any() and airborne[take.frame(12) :].any()
    assert not airborne[take.frame(6.5) : take.frame(9.5)].any()


def test_it_does_not_loiter_before_a_jump(gambol, judges, tmp_path):
    for seed in range(4):
        shot = judges.parent / "shots/accad-stand-walk-jump.json"
        report = gambol.json("solve", shot, "-o", tmp_path / "take.glb", "--seed", seed)
        assert gaits(report["agents"][0]) == ["idle", "walk", "jump", "walk"]


def test_a_style_that_goes_nowhere_is_a_stand(gambol, corpus, tmp_path):
    sway = {
        "file": str(corpus / "mocap/other/accad/Male1_A2_Sway.bvh"),
        "labels": [{"name": "sway", "from": 0, "to": 9}],
    }
    library = {"clips": [str(corpus / "mocap/other/accad/Male1_B[123]_*.bvh"), sway]}
    take, report = solve(gambol, tmp_path, [position(0, 0), position(0, 4), span("sway", 6, 10)], library=library)
    assert take.distances(0, 4)[take.frame(6)] < 0.001
    assert "sway" in gaits(report) and report["duration"] == pytest.approx(10)


def test_blender_reads_the_same_joints(gambol, judges, tmp_path):
    gambol("solve", judges.parent / "shots/cmu-run.json", "-o", tmp_path / "take.glb")
    take, theirs = Take(tmp_path / "take.glb", "runner"), blender_joints(judges, tmp_path / "take.glb")
    assert len(theirs) == 31
    for name, track in theirs.items():
        assert np.abs(track - take[name.split(":")[-1]]).max() < 1e-3, name


def test_an_unsorted_folder_gives_plain_walking(gambol, corpus, tmp_path):
    _, report = solve(gambol, tmp_path, WALK, library={"clips": [str(corpus / "mocap/other/accad")]})
    odd = ("Crawl", "WithBox", "Backwards", "Skipping", "Lie", "SideStep")
    assert not [use for use in report["clips"] if any(word in use["clip"] for word in odd)]


def test_skeletons_of_different_builds_mix(gambol, corpus, tmp_path):
    clips = [str(corpus / "mocap/other/accad/Male1_B[39]_*.bvh"), str(corpus / "mocap/cmu/16_3[56].bvh")]
    take, report = solve(gambol, tmp_path, [*RUN[:2], position(5, 16, 9)], library={"clips": clips})
    assert gaits(report) == ["run", "walk"]
    assert take.planted_speed() < 0.01


def test_subject_16_keeps_its_frames_and_every_jump(gambol, corpus):
    graph = gambol.json("graph", *sorted((corpus / "mocap/cmu").glob("16_*.bvh")))
    assert graph["frames_kept"] >= 0.9 * graph["frames"]
    assert graph["labels"] == ["idle", "walk", "run", "jump"]
    rows = [line.split("\t") for line in (corpus / "mocap/cmu/index.tsv").read_text().splitlines()]
    described = {row[0].removesuffix(".bvh") for row in rows if row[1] == "16" and row[5] == "jump"}
    assert {action["clip"] for action in graph["actions"]} == described
    assert all(action["kept"] for action in graph["actions"])
    dropped = json.dumps(graph["dropped"])
    assert "calibration pose" in dropped
