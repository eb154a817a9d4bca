"""`gambol graph` and `gambol check`, on generated clips with known faults."""

import shutil

import numpy as np
import pytest
from PIL import Image


def edited(source, target, change):
    """Copies a BVH with `change` applied to its table of frames. The root's position is its first three columns."""
    head, _, rest = source.read_text().partition("Frame Time:")
    rate, _, rows = rest.partition("\n")
    table = np.array([row.split() for row in rows.splitlines()], float)
    change(table)
    target.write_text(f"{head}Frame Time:{rate}\n" + "\n".join(" ".join(f"{x:.5f}" for x in row) for row in table))
    return target


def test_the_starter_library_is_all_connected(gambol, starter_folder):
    graph = gambol.json("graph", starter_folder)
    assert graph["labels"][:4] == ["idle", "walk", "run", "jump"]
    assert set(graph["labels"][4:]) == {
        "hurdle",
        "kick",
        "strike",
        "dodge",
        "fall",
        "lie",
        "sit",
        "ola",
        "cheer",
        "clap",
    }
    assert graph["frames_kept"] > 0.9 * graph["frames"]
    assert gambol.json("graph", starter_folder, "--no-mirror")["frames"] * 2 == graph["frames"]
    sparse, dense = (gambol.json("graph", starter_folder, "--density", value)["transitions"] for value in (0.3, 3))
    assert sparse < graph["transitions"] < dense


def test_a_link_that_leads_to_itself_is_named(gambol, tmp_path):
    (tmp_path / "loop.bvh").symlink_to("loop.bvh")
    for clips in (tmp_path, tmp_path / "*.bvh"):
        gambol.refuses("graph", clips, saying=["loop.bvh", "cannot be opened"])


def test_the_map_marks_transitions(gambol, starter_folder, tmp_path):
    graph = gambol.json("graph", starter_folder / "walk.bvh", "--map", tmp_path / "map.png")
    red, green, blue = np.array(Image.open(tmp_path / "map.png").convert("RGB"), int).transpose(2, 0, 1)
    assert ((blue > 240) & (red < 60)).sum() > 10 * graph["transitions"] > 0
    assert ((red == green) & (red == blue) & (red > 240)).sum() > graph["frames"]  # The diagonal, at least.


def test_the_cache_follows_content_and_heals(gambol, starter_folder, tmp_path):
    clip, cache = tmp_path / "a.bvh", tmp_path / "cache"
    shutil.copy(starter_folder / "walk.bvh", clip)
    fresh = gambol.json("graph", clip, "--cache", cache)
    moved = clip.rename(tmp_path / "b.bvh")
    assert not fresh["cached"] and gambol.json("graph", moved, "--cache", cache)["cached"]

    (file,) = cache.iterdir()
    good = file.read_bytes()
    for damaged in (b"", good[:-12], good[:20] + bytes([good[20] ^ 1]) + good[21:]):
        file.write_bytes(damaged)
        assert "damaged" in gambol("graph", moved, "--cache", cache).stderr
        assert file.read_bytes() == good

    shutil.copy(starter_folder / "run.bvh", moved)
    assert not gambol.json("graph", moved, "--cache", cache)["cached"]
    assert "not cached" in gambol("graph", moved, "--cache", moved / "under-a-file").stderr


def test_a_glitch_is_found_by_check_and_dropped_from_the_graph(gambol, starter_folder, tmp_path):
    def jolt(table):
        table[45, 0] += 15

    clip = edited(starter_folder / "walk.bvh", tmp_path / "jolted.bvh", jolt)
    (figure,) = gambol.json("check", clip, code=1)["figures"]
    assert [round(glitch["time"] * 30) for glitch in figure["glitches"]] == [45, 46]
    (part,) = [part for part in gambol.json("graph", clip)["dropped"] if "glitch" in part["reason"]]
    assert part["from"] < 1.5 < part["to"] < part["from"] + 0.3


def test_check_measures_a_known_slide_and_sink(gambol, starter_folder, tmp_path):
    def drag(table):
        table[:, 0] += np.arange(len(table)) * 12 / 30
        table[:, 1] -= 10

    clean = gambol.json("check", starter_folder / "walk.bvh")["figures"][0]
    (figure,) = gambol.json("check", edited(starter_folder / "walk.bvh", tmp_path / "a.bvh", drag), code=1)["figures"]
    assert figure["planted_cm_per_s"] == pytest.approx(12, abs=0.5)
    assert figure["lowest_cm"] == pytest.approx(clean["lowest_cm"] - 10, abs=0.01)
    assert [fault.split()[1] for fault in figure["faults"]] == ["slide:", "foot"]


def test_a_tilted_floor_is_measured(gambol, starter_folder, tmp_path):
    def tilt(table):
        table[:, 1] += 0.03 * table[:, 2]

    clip = edited(starter_folder / "walk.bvh", tmp_path / "tilted.bvh", tilt)
    # Slopes are drawn a little towards level.
    assert gambol.json("graph", clip)["clips"][0]["floor_tilt"] == pytest.approx(np.degrees(0.03), rel=0.15)
