"""`gambol starter`, against outside readers and against real people."""

import importlib

import numpy as np
import pytest
from outside import gltf_errors

VIOLENT = ("kick", "fall", "run_hurdle", "jump_up", "hop_down", "jump_down")


@pytest.fixture(scope="module")
def folder(gambol, tmp_path_factory):
    made = tmp_path_factory.mktemp("starter") / "new folder"
    gambol("starter", made)
    return made


@pytest.fixture
def read(judges, monkeypatch):
    monkeypatch.syspath_prepend(judges)
    return importlib.import_module("motion").read


def length(vectors):
    return np.linalg.norm(vectors, axis=-1)


def stride(moves):
    """Angles and the hips' bob at 50 points of one stride, from the left knee's greatest bend."""

    def bone(first, last):
        return moves.track(last)[4:] - moves.track(first)[4:]  # CMU's clips begin with a T-pose.

    def bend(upper, lower):
        return np.degrees(np.arccos((upper * lower).sum(axis=1) / length(upper) / length(lower)))

    hips = moves.track("Hips")[4:]
    ahead = (hips[-1] - hips[0]) * (1, 0, 1)

    def swing(vector):
        return np.degrees(np.arctan2(vector @ ahead / length(ahead), -vector[:, 1]))

    thigh, shin = bone("LeftUpLeg", "LeftLeg"), bone("LeftLeg", "LeftFoot")
    curves = {
        "knee": bend(thigh, shin),
        "thigh": swing(thigh),
        "foot": swing(bone("LeftFoot", "LeftToeBase")),
        "arm": swing(bone("LeftArm", "LeftForeArm")),
        "bob": hips[:, 1] / (length(thigh) + length(shin)),
    }
    knee = curves["knee"]
    high = np.flatnonzero(knee > 0.75 * knee.max())
    swings = np.split(high, np.flatnonzero(np.diff(high) > 1) + 1)
    peaks = [peak for frames in swings if 0 < (peak := frames[knee[frames].argmax()]) < len(knee) - 1]
    times = np.linspace(peaks[0], peaks[1], 50)
    return {name: np.interp(times, np.arange(len(knee)), curve) for name, curve in curves.items()}


def test_it_writes_every_clip_and_the_same_bytes_each_time(gambol, folder, tmp_path):
    report = gambol.json("starter", tmp_path)
    files = [str(file) for file in tmp_path.iterdir() if not file.name.endswith(".labels.json")]
    assert sorted([*report["clips"], report["character"]]) == sorted(files)
    clips = gambol.json("info", report["character"])["clips"]
    assert [str(tmp_path / f"{clip['name']}.bvh") for clip in clips] == report["clips"]
    for file in tmp_path.iterdir():
        assert file.read_bytes() == (folder / file.name).read_bytes(), file.name


def test_a_file_in_the_folders_place_is_refused(gambol, tmp_path):
    (tmp_path / "taken").write_text("")
    gambol.refuses("starter", tmp_path / "taken", saying=["taken", "cannot be written"])


def test_the_validator_finds_no_error(folder):
    assert gltf_errors(folder / "mannequin.glb") == []


def test_bvh_and_glb_hold_the_same_motion(read, folder):
    text, binary = read(folder / "run_leap.bvh"), read(folder / "mannequin.glb", 30, "run_leap")
    for joint in ("Hips", "Head", "LeftHand", "RightToeBase"):
        assert length(text.track(joint) / 100 - binary.track(joint)).max() < 1e-4


@pytest.mark.parametrize(
    ("clip", "real"),
    [("walk", "cmu/16_15"), ("walk_brisk", "cmu/16_21"), ("jog", "cmu/16_36"), ("run", "other/accad/Male1_C03_Run")],
)
def test_gaits_have_the_shape_and_range_of_real_ones(read, folder, corpus, clip, real):
    ours, theirs = stride(read(folder / f"{clip}.bvh")), stride(read(corpus / f"mocap/{real}.bvh"))
    for name, curve in ours.items():
        assert np.corrcoef(curve, theirs[name])[0, 1] > (0.7 if name in ("arm", "bob") else 0.9), name
    # People differ most in their arms, so only the legs' ranges are compared.
    for name in ("knee", "thigh", "foot"):
        assert np.ptp(ours[name]) == pytest.approx(np.ptp(theirs[name]), rel=0.3), name


def test_no_joint_accelerates_harder_than_a_real_performers(read, folder, corpus):
    def hardest(clips, joints):
        """In shin lengths a frame squared. All these clips are at 30 fps."""
        return max(
            length(np.diff(moves.track(joint), 2, axis=0)).max()
            / length(moves.track("LeftLeg") - moves.track("LeftFoot"))[0]
            for moves in clips
            for joint in joints
        )

    takes = ("B18_Walk2Leap2Walk", "C20_Run2Jump2Walk", "C02_RunToStand", "C13_RunTurnLeft135")
    real = [read(corpus / f"mocap/other/accad/Male1_{take}.bvh") for take in takes]
    # Blows, falls and hard landings have their own test.
    ours = [read(file) for file in folder.glob("*.bvh") if file.stem not in VIOLENT]
    for joints in (["Hips"], ["Head"], *([f"Left{part}", f"Right{part}"] for part in ("Leg", "Foot", "Hand"))):
        assert hardest(ours, joints) < hardest(real, joints), joints
