"""`gambol preview`, read back by Pillow and ffprobe."""

import base64
import io
import json
import os
import subprocess

import numpy as np
import pytest
from PIL import Image

QUADRANTS = np.array([[(230, 20, 20), (20, 230, 20)], [(20, 20, 230), (230, 230, 20)]], dtype=np.uint8)


@pytest.fixture(scope="module")
def clips(gambol, tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    gambol("starter", folder)
    return folder


@pytest.fixture
def draw(gambol, tmp_path):
    def run(file, *options):
        gambol("preview", file, "-o", tmp_path / "out.png", *options)
        return pixels(Image.open(tmp_path / "out.png"))

    return run


def pixels(image):
    return np.asarray(image.convert("RGB")).astype(int)


def blue(picture):
    return picture[..., 2] > picture[..., 0] + 70


def orange(picture):
    return picture[..., 0] > picture[..., 2] + 30


def centre(mask):
    """As (row, column)."""
    return np.argwhere(mask).mean(axis=0)


def runs(flags):
    return int(np.count_nonzero(np.diff(flags.astype(int), prepend=0) == 1))


def poster(folder, picture):
    """A glTF square that faces +Z and wears `picture`, the bytes of an image file."""

    def uri(data):
        return "data:application/octet-stream;base64," + base64.b64encode(data).decode()

    corners = np.array([(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)], dtype="f4")
    places = np.column_stack([corners[:, 0], 1 - corners[:, 1], np.zeros(6)]).astype("f4")
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": uri(picture), "name": "paint"}],
        "buffers": [{"uri": uri(places.tobytes() + corners.tobytes()), "byteLength": 120}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}, {"buffer": 0, "byteOffset": 72, "byteLength": 48}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            {"bufferView": 1, "componentType": 5126, "count": 6, "type": "VEC2"},
        ],
    }
    (folder / "poster.gltf").write_text(json.dumps(document))
    return folder / "poster.gltf"


def quadrants(kind, mode="RGB"):
    stream = io.BytesIO()
    Image.fromarray(QUADRANTS).resize((64, 64), Image.NEAREST).convert(mode).save(stream, kind)
    return stream.getvalue()


@pytest.mark.parametrize(("kind", "mode"), [("PNG", "RGB"), ("PNG", "P"), ("JPEG", "RGB")])
def test_a_texture_is_the_right_way_up(draw, tmp_path, kind, mode):
    picture = draw(poster(tmp_path, quadrants(kind, mode)), "--view", "front", "--size", 100, "--no-captions")
    assert ((picture[30::40, 30::40] > 110) == (QUADRANTS > 110)).all()


@pytest.mark.parametrize(
    "picture", [quadrants("PNG")[:60], quadrants("JPEG")[:100], quadrants("BMP")], ids=["png", "jpeg", "bmp"]
)
def test_a_texture_that_cannot_be_read_is_a_warning(gambol, tmp_path, picture):
    done = gambol("preview", poster(tmp_path, picture), "--size", 32, "-o", tmp_path / "out.png")
    assert "texture paint" in done.stderr
    assert Image.open(tmp_path / "out.png").size == (32, 32)


def test_left_bones_are_blue_and_seen_on_the_right_from_the_front(draw, clips):
    picture = draw(clips / "idle.bvh", "--time", 0, "--view", "front", "--size", 200, "--no-captions")
    assert centre(orange(picture))[1] < 95
    assert centre(blue(picture))[1] > 105


def test_meshes_are_drawn_unless_bones_are_asked_for(draw, clips):
    options = (clips / "mannequin.glb", "--clip", "walk", "--time", 1, "--size", 120, "--no-captions")
    assert orange(draw(*options)).sum() > 500
    assert not blue(draw(*options)).any()
    assert blue(draw(*options, "--bones")).sum() > 100


def test_an_overview_strings_poses_across_the_picture(draw, clips):
    picture = draw(clips / "run.bvh", "--view", "side", "--count", 5, "--size", "640x160", "--no-captions")
    above_the_path = picture[: int(centre(orange(picture))[0])]
    columns = (above_the_path.min(axis=2) < 150).any(axis=0)
    assert picture.shape == (160, 640, 3)
    assert runs(columns) == 5
    assert np.ptp(np.flatnonzero(columns)) > 540


def test_a_sheet_shows_consecutive_frames_round_a_time(draw, clips):
    # The jump peaks at 2.63 s.
    options = ("--sheet", "--time", 2.63, "--count", 7, "--view", "front", "--size", "698x330", "--no-captions")
    picture = draw(clips / "mannequin.glb", "--clip", "jump", *options)
    masks = [orange(picture[:, 100 * cell : 100 * cell + 98]) for cell in range(7)]
    assert np.argmin([centre(mask)[0] for mask in masks]) == 3


def test_a_gif_has_every_frame_and_follows_the_runner(gambol, clips, tmp_path):
    gambol(
        "preview", clips / "run.bvh", "--from", 1, "--to", 2, "--fps", 10, "--size", "161x91", "-o", tmp_path / "a.GIF"
    )
    film = Image.open(tmp_path / "a.GIF")
    assert (film.size, film.n_frames, film.info["duration"]) == ((161, 91), 11, 100)
    for frame in range(11):
        film.seek(frame)
        assert abs(centre(blue(pixels(film)) | orange(pixels(film)))[1] - 80) < 8


def test_an_mp4_plays_anywhere_whatever_its_name(gambol, clips, tmp_path):
    name = "a:b $(x) 100%d/-é'.mp4"
    gambol("preview", clips / "walk.bvh", "--to", 0.5, "--size", "161x91", "-o", name, cwd=tmp_path)
    probe = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", tmp_path / name]
    (stream,) = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)["streams"]
    wanted = {
        "codec_name": "h264",
        "pix_fmt": "yuv420p",
        "width": 162,
        "height": 92,
        "r_frame_rate": "30/1",
        "nb_read_frames": "16",
    }
    assert {key: stream[key] for key in wanted} == wanted
    assert len(list((tmp_path / name).parent.iterdir())) == 1


@pytest.mark.parametrize(
    ("program", "saying"), [(None, "install"), ("#!/bin/sh\necho disk full >&2\nexit 1\n", "disk full")]
)
def test_a_missing_or_failing_ffmpeg_leaves_the_old_film(gambol, clips, tmp_path, monkeypatch, program, saying):
    tools, film = tmp_path / "tools", tmp_path / "films/old.mp4"
    tools.mkdir()
    film.parent.mkdir()
    film.write_text("old")
    if program:
        (tools / "ffmpeg").write_text(program)
        (tools / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tools))
    gambol.refuses("preview", clips / "walk.bvh", "--size", 64, "-o", film, saying=["ffmpeg", saying])
    assert os.listdir(film.parent) == ["old.mp4"]
    assert film.read_text() == "old"


def test_threads_do_not_change_the_picture(draw, clips):
    options = (clips / "walk.bvh", "--size", "300x200")
    assert (draw(*options, "--threads", 1) == draw(*options, "--threads", 2)).all()


@pytest.mark.parametrize(
    ("output", "options", "saying"),
    [
        ("a.jpg", [], [".png, .gif or .mp4"]),
        ("a.png", ["--size", "big"], ["1280x720"]),
        ("a.png", ["--size", "99999x20"], ["8192"]),
        ("a.png", ["--time", 99], ["99", "0 to 4.26"]),
        ("a.png", ["--from", 3, "--to", 1], ["from 3 to 1"]),
        ("a.png", ["--time", 1, "--to", 2], ["both"]),
        ("a.png", ["--follow", "Hisp"], ["Hisp", "Hips"]),
        ("a.png", ["--count", 0], ["1 to 400"]),
        ("a.png", ["--sheet", "--size", 16], ["do not fit"]),
        ("a.mp4", ["--fps", 0], ["rate 0"]),
        ("a.mp4", ["--sheet"], ["write a .png"]),
        ("a.gif", ["--fps", 60], ["50"]),
    ],
)
def test_bad_options_are_explained(gambol, clips, tmp_path, output, options, saying):
    gambol.refuses("preview", clips / "walk.bvh", "-o", tmp_path / output, *options, saying=saying)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "file",
    [
        "characters/gltf/Fox.glb",
        "characters/gltf/AnimatedMorphCube.glb",
        "characters/gltf/Knight.glb",
        "characters/gltf/RobotExpressive.glb",
        "characters/fbx/pab/walk.fbx",
        "mocap/cmu/16_17.bvh",
        "mocap/other/05_20-daz.bvh",
    ],
)
def test_real_files_fill_the_picture_and_move(gambol, draw, corpus, file):
    duration = gambol.json("info", corpus / file)["clips"][0]["duration"]
    early, late = (
        draw(corpus / file, "--time", part * duration, "--size", 128, "--no-captions") for part in (0.1, 0.4)
    )
    # The backdrop, the floor and a shadow on it are all bluish grey.
    tint = early[..., 2] - early[..., 0]
    figure = np.argwhere((tint < 2) | (tint > 30) | (early.max(axis=2) < 120))
    assert np.ptp(figure, axis=0).max() > 80
    assert (abs(early - late).max(axis=2) > 20).sum() > 50
