"""The corpus's shots on real characters, measured with a reader that shares no code with Gambol."""

import json

import numpy as np
import pytest
from checking import checked
from outside import gltf_errors, motion_reader

SHOTS = ["cmu-path", "cmu-run", "cmu-two-clips", "cmu-walk-run", "accad-stand-walk-jump"]
# File, hips, and the left hip, knee and ankle.
CHARACTERS = {
    "knight": ("gltf/Knight.glb", "hips", ["upperleg.l", "lowerleg.l", "foot.l"]),
    "mannequin": (
        "gltf/UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf",
        "DEF-hips",
        ["DEF-thigh.L", "DEF-shin.L", "DEF-foot.L"],
    ),
    "arnaud": ("fbx/pab/arnaud.fbx", "Hips", ["LeftUpLeg", "LeftLeg", "LeftFoot"]),
    "cesium": ("collada/CesiumMan.dae", "Skeleton_torso_joint_1", ["leg_joint_L_1", "leg_joint_L_2", "leg_joint_L_3"]),
}


def leg_length(motion, leg):
    hip, knee, ankle = (motion.track(name)[0] for name in leg)
    return np.linalg.norm(hip - knee) + np.linalg.norm(knee - ankle)


def read_shot(corpus, name):
    folder = corpus.parent / "shots"
    shot = json.loads((folder / f"{name}.json").read_text())
    shot["library"]["clips"] = [
        str(folder / clip) if isinstance(clip, str) else clip | {"file": str(folder / clip["file"])}
        for clip in shot["library"]["clips"]
    ]
    return shot


def solve(gambol, shot, folder):
    """The solved file, and what `check` finds of its feet."""
    (folder / "shot.json").write_text(json.dumps(shot))
    gambol("solve", folder / "shot.json", "-o", folder / "solved.glb")
    return folder / "solved.glb", checked(gambol, folder / "solved.glb")


@pytest.fixture(scope="module", params=SHOTS)
def on_source(request, gambol, corpus, judges, tmp_path_factory):
    file, feet = solve(gambol, read_shot(corpus, request.param), tmp_path_factory.mktemp("source"))
    return request.param, leg_length(motion_reader(judges).read(file), ["LeftUpLeg", "LeftLeg", "LeftFoot"]), feet


@pytest.mark.parametrize("character", CHARACTERS)
def test_a_shot_plays_on_a_character(gambol, corpus, judges, root, tmp_path, on_source, character):
    name, source_leg, source_feet = on_source
    file, hips, leg = CHARACTERS[character]
    file = corpus / "characters" / file
    at_rest = gambol.json("pose", file, "--time", 0)["joints"]
    scale = np.linalg.norm(np.diff([at_rest[joint] for joint in leg], axis=0), axis=1).sum() / source_leg

    shot = read_shot(corpus, name)
    shot["character"] = str(file)
    if character == "cesium":
        shot["character"] = {"file": str(file), "map": str(root / "examples/maps/cesium-man.json")}
    constraints = shot["agents"][0]["constraints"]
    for rule in constraints:
        if "at" in rule:
            rule["at"] = [scale * metres for metres in rule["at"]]
    solved, feet = solve(gambol, shot, tmp_path)

    path, passed = motion_reader(judges).read(solved).track(hips)[:, [0, 2]], 0
    for rule in (rule for rule in constraints if rule["type"] == "position"):
        away = np.linalg.norm(path - np.array(rule["at"])[[0, 2]], axis=1)
        passed = round(rule["time"] * 30) if "time" in rule else passed + away[passed:].argmin()
        assert away[passed] < 0.01, rule
    # A hundredth of a centimetre a second is the rounding of floats some metres from the origin.
    assert feet["planted_cm_per_s"] <= source_feet["planted_cm_per_s"] + 0.01
    # The mean takes in touch-down and take-off. It passes `check`, or else is under the source's.
    faults = " ".join(feet["faults"])
    assert "slide" not in faults or feet["slip_cm_per_s"] <= source_feet["slip_cm_per_s"]
    assert "sinks" not in faults
    if name == SHOTS[0]:
        assert gltf_errors(solved) == []
