"""What `correct apply` reads and writes."""

import json
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from correcting import Curtain, Set, bump, error_left, longest, normals, read_pc2, write_obj, write_pc2
from gltf_files import Opened
from outside import gltf_errors, run_blender
from PIL import Image
from posing import assert_near, mesh_at, read_obj
from scipy.spatial import cKDTree

CLOTH = Curtain()
FRAMES = np.array([CLOTH.given(frame / 30) for frame in range(40)])


@pytest.fixture(scope="module")
def curtain(gambol, tmp_path_factory):
    corrections = Set(gambol, tmp_path_factory.mktemp("curtain"), CLOTH.rest, CLOTH.faces)
    for frame in 5, 15, 25:
        corrections.add(f"fold{frame}", FRAMES[frame], CLOTH.wanted(frame / 30))
    corrections.result = corrections.apply(FRAMES)
    return corrections


def mdd_bytes(frames, times, order=">"):
    return struct.pack(f"{order}ii{len(times)}f", *frames.shape[:2], *times) + frames.astype(f"{order}f4").tobytes()


def test_caches_keep_their_times_units_and_axes(curtain, tmp_path):
    own = 100 * FRAMES[4:8, :, [0, 2, 1]] * [1, -1, 1]
    curtain(
        "apply", write_pc2(tmp_path / "a.pc2", own, 101, 0.5), "-o", tmp_path / "b.pc2", "--unit", "cm", "--up", "z"
    )
    assert (tmp_path / "b.pc2").read_bytes()[:32] == (tmp_path / "a.pc2").read_bytes()[:32]
    assert_near(read_pc2(tmp_path / "b.pc2"), 100 * curtain.result[4:8, :, [0, 2, 1]] * [1, -1, 1], 1e-3)
    times = [0, 0.04, 0.1, 0.5]
    for order in "><":
        (tmp_path / "a.mdd").write_bytes(mdd_bytes(FRAMES[4:8], times, order))
        curtain("apply", tmp_path / "a.mdd", "-o", tmp_path / "b.mdd")
        assert (tmp_path / "b.mdd").read_bytes() == mdd_bytes(curtain.result[4:8], times)


def test_damaged_caches_are_refused(gambol, curtain, tmp_path):
    whole, output = write_pc2(tmp_path / "a.pc2", FRAMES[:3]).read_bytes(), tmp_path / "out.pc2"
    for name, data, saying in [
        ("cut.pc2", whole[:-5], ["3 frames of 1089 vertices"]),
        ("head.pc2", whole[:20], ["cut off"]),
        ("nan.pc2", whole[:-4] + struct.pack("<f", np.nan), ["frame 2", "vertex 1088"]),
        ("huge.mdd", struct.pack(">ii", 2**31 - 1, 2**31 - 1) + bytes(40), ["2147483647 frames"]),
        ("other.mdd", mdd_bytes(FRAMES[:1, :50], [0]), ["50 vertices", "1089"]),
    ]:
        (tmp_path / name).write_bytes(data)
        gambol.refuses("correct", "apply", curtain.file, tmp_path / name, "-o", output, saying=[name, *saying])
    gambol.refuses(
        "correct", "apply", curtain.file, tmp_path / "a.pc2", "-o", tmp_path / "one.obj", saying=["one_####.obj"]
    )
    assert not output.exists()


def test_sequences_go_by_number_and_keep_it(curtain, tmp_path):
    for frame in range(8, 12):
        write_obj(tmp_path / f"in/v2_cloth.{frame}.obj", FRAMES[frame], CLOTH.faces)
    curtain("apply", tmp_path / "in", "-o", tmp_path / "out")
    assert_near(read_obj(tmp_path / "out/v2_cloth.10.obj").points, curtain.result[10])
    curtain(
        "apply",
        tmp_path / "in/*.obj",
        "-o",
        tmp_path / "ply/f%03d.ply",
        "--mute",
        "fold5",
        "--mute",
        "fold15",
        "--mute",
        "fold25",
    )
    body = (tmp_path / "ply/f009.ply").read_bytes().split(b"end_header\n")[1]
    assert_near(np.frombuffer(body, "<f4", FRAMES[9].size).reshape(-1, 3), FRAMES[9])
    assert np.array_equal(
        np.frombuffer(body, [("size", "u1"), ("at", "<i4", 4)], offset=4 * FRAMES[9].size)["at"], CLOTH.faces
    )
    curtain("apply", tmp_path / "ply/f###.ply", "-o", tmp_path / "all.pc2")
    assert_near(read_pc2(tmp_path / "all.pc2"), curtain.result[8:12])
    curtain(
        "apply",
        tmp_path / "all.pc2",
        "--frame",
        9,
        "-o",
        tmp_path / "one.obj",
        "--mute",
        "fold5",
        "--mute",
        "fold15",
        "--mute",
        "fold25",
    )
    assert_near(read_obj(tmp_path / "one.obj").points, curtain.result[9])


def test_any_number_of_threads_gives_the_same_bytes(curtain, tmp_path):
    cache = write_pc2(tmp_path / "a.pc2", FRAMES)
    for threads in 1, 3:
        curtain("apply", cache, "-o", tmp_path / f"{threads}.glb", "--threads", threads)
    assert (tmp_path / "1.glb").read_bytes() == (tmp_path / "3.glb").read_bytes()


def test_the_picture_shows_heat_and_each_weight(curtain, tmp_path):
    curtain.apply(FRAMES, "--picture", tmp_path / "heat.png")
    pixels = np.array(Image.open(tmp_path / "heat.png").convert("RGB"), int)
    hot = pixels[:, :1300, 0] > pixels[:, :1300, 2] + 80
    assert not hot[44:344].any() and hot[356:656].sum() > 500
    peaks = [np.argwhere((pixels[690:, :1300] == colour).all(2))[0, 1] for colour in ((255, 127, 14), (44, 160, 44))]
    np.testing.assert_allclose(peaks, [60 + 1236 * frame / 39 for frame in (15, 25)], atol=70)


def sculpt_frames(gambol, folder, file, times, place, radius, *flags):
    """A set in which the surface round `place(joints)` is swollen at each time. Returns it and the sculpts."""
    corrections, sculpts = folder / "set.json", []
    gambol("correct", "new", corrections, "--rest", file)
    for time in times:
        mesh = mesh_at(gambol, folder, file, time, *flags)
        sculpts.append(
            mesh.points + radius / 5 * normals(mesh.points, mesh.faces) * bump(mesh.points, mesh.points[place], radius)
        )
        sculpt = write_obj(folder / "sculpt.obj", sculpts[-1], mesh.faces)
        gambol(
            "correct",
            "add",
            corrections,
            "--name",
            f"at{time}",
            "--posed",
            file,
            "--time",
            time,
            "--sculpt",
            sculpt,
            *flags,
        )
    return corrections, sculpts


def test_ase_mesh_animation(gambol, corpus, tmp_path):
    file = corpus / "characters/ase/kvadro.intro.ase"
    fps, size = gambol.json("info", file)["clips"][0]["fps"], np.ptp(mesh_at(gambol, tmp_path, file, 0).points)
    corrections, sculpts = sculpt_frames(gambol, tmp_path, file, [20 / fps], 0, size / 2)
    gambol("correct", "apply", corrections, file, "-o", tmp_path / "a.pc2")
    assert_near(read_pc2(tmp_path / "a.pc2")[20], sculpts[0], 0.005 * size / 10)
    gambol("correct", "apply", corrections, file, "-o", tmp_path / "a.fbx")
    assert_near(mesh_at(gambol, tmp_path, tmp_path / "a.fbx", 20 / fps).points, sculpts[0], 0.02 * size / 10)


def test_blender_plays_caches_and_bakes_within_the_stated_error(gambol, corpus, curtain, tmp_path):
    man = corpus / "characters/gltf/CesiumMan.glb"
    knee = np.linalg.norm(mesh_at(gambol, tmp_path, man, 0, "--rest").points - [0.08, 0.36, 0.12], axis=1).argmin()
    corrections, sculpts = sculpt_frames(gambol, tmp_path, man, [0.5, 1, 1.5], knee, 0.12)
    first = gambol.json("correct", "apply", corrections, man, "-o", tmp_path / "man.pc2")["times"][0]
    assert_near(
        read_pc2(tmp_path / "man.pc2")[round((1 - first) * gambol.json("info", man)["clips"][0]["fps"])],
        sculpts[1],
        1e-4,
    )

    cache, frames, jobs, wanted = write_pc2(tmp_path / "cloth.pc2", FRAMES), [5, 15, 20, 30, 35], [], []
    for kind in "pc2", "mdd":
        curtain("apply", cache, "-o", tmp_path / f"out.{kind}")
        jobs.append({"file": str(tmp_path / f"out.{kind}"), "frames": frames, "vertices": len(CLOTH.rest)})
        wanted.append((curtain.result[frames], 0))
    walk = []
    for frame in 15, 30, 45:
        gambol("correct", "apply", corrections, man, "--time", frame / 30, "-o", tmp_path / "frame.obj")
        walk.append(read_obj(tmp_path / "frame.obj").points)
    for kind in "glb", "fbx":
        for name, inputs, shown, shapes in (
            ("cloth", [curtain.file, cache], frames, curtain.result[frames]),
            ("man", [corrections, man], [15, 30, 45], walk),
        ):
            report = gambol.json("correct", "apply", *inputs, "-o", tmp_path / f"{name}.{kind}")
            assert report["bake"]["max_error"] < 0.0105 * report["longest_offset"]
            jobs.append({"file": str(tmp_path / f"{name}.{kind}"), "frames": shown})
            wanted.append((shapes, report["bake"]["max_error"]))
            print(f"\n{name}.{kind}: {report['bake']}, {report['frames']} frames, longest {report['longest_offset']}")
    (tmp_path / "jobs.json").write_text(json.dumps(jobs))
    run_blender(Path(__file__).with_name("blender_play_meshes.py"), tmp_path / "jobs.json", tmp_path / "seen.npz")
    for job, seen, (shapes, stated) in zip(jobs, np.load(tmp_path / "seen.npz").values(), wanted, strict=True):
        # Importers reorder vertices. Rounding through a skeleton adds a little to the bake's own error.
        error = max(cKDTree(found).query(shape)[0].max() for found, shape in zip(seen, shapes, strict=True))
        print(f"{job['file'][-9:]}: Blender is {1000 * error:.3f} mm off")
        assert error < stated + 3e-5, job["file"]

    assert gltf_errors(tmp_path / "man.glb", tmp_path / "cloth.glb") == []
    baked = Opened(tmp_path / "man.glb")
    weights = np.concatenate(
        [np.frombuffer(keys[2], "<f4") for where, keys in baked.keys().items() if where[2] == "weights"]
    )
    assert weights.min() >= 0 and weights.max() <= 1 and baked.root["skins"]


def test_a_bake_with_too_few_targets_states_its_real_error(gambol, curtain, tmp_path):
    cache, baked = write_pc2(tmp_path / "a.pc2", FRAMES[:12]), tmp_path / "a.glb"
    done = curtain("apply", cache, "-o", baked, "--max-targets", 2, "--json")
    played = np.array([mesh_at(gambol, tmp_path, baked, frame / 30).points for frame in range(12)])
    assert json.loads(done.stdout)["bake"]["max_error"] == pytest.approx(
        longest(played - curtain.result[:12]), rel=1e-3
    )
    assert "misses its tolerance" in done.stderr and error_left(played, curtain.result[:12], FRAMES[:1]) < 0.5


def test_the_example_runs(gambol, root, tmp_path):
    subprocess.run([sys.executable, root / "examples/first-correction.py", tmp_path, gambol.path], check=True)
    names = [
        entry["name"] for entry in gambol.json("correct", "list", tmp_path / "mannequin.corrections")["corrections"]
    ]
    assert names == ["left-knee", "right-knee"] and (tmp_path / "heat.png").exists()
    inputs = tmp_path / "mannequin.corrections", tmp_path / "mannequin.glb", "--clip", "jog"
    left, right = gambol.json("correct", "apply", *inputs, "-o", tmp_path / "jog.pc2")["weights"].values()
    assert_near(np.sort(left[:22]), np.sort(right[:22]), 0.06)  # One stride, in which both legs do the same.
    assert Opened(tmp_path / "corrected.glb").root["meshes"][0]["primitives"][0]["targets"]
