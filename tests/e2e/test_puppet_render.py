"""`gambol puppet new` and `puppet render`, judged by ffmpeg, Pillow, the glTF validator and Blender."""

import base64
import io
import json
import subprocess

import numpy as np
import pytest
from drawings import alpha, overlap
from outside import gltf_errors, run_blender
from PIL import Image, ImageDraw
from posing import mesh_at
from scipy.spatial import cKDTree

SMALL = ("--size", "120x160", "--to", 0.6, "--fps", 10)


@pytest.fixture(scope="module")
def cat(gambol, tmp_path_factory):
    """A folder with cat.jpg, which says where it was taken, and cat.puppet, which walks."""
    folder = tmp_path_factory.mktemp("cat")
    gambol("puppet", "example", "-o", folder / "cat.jpg")
    exif = Image.Exif()
    exif.update({0x0112: 8, 0x010E: "17 Secret Street"})
    Image.open(folder / "cat.jpg").reduce(3).transpose(Image.ROTATE_270).save(folder / "cat.jpg", exif=exif)
    gambol("puppet", "new", folder / "cat.jpg", "-o", folder / "cat.puppet", "--motion", "walk", "--duration", 1)
    return folder


def decoded(film, *decoder):
    command = ["ffmpeg", "-v", "error", *decoder, "-i", film, "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
    raw = subprocess.run(command, capture_output=True, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, 160, 120, 4).astype(int)


def frames_in(folder):
    return np.array([np.asarray(Image.open(file)) for file in sorted(folder.iterdir())]).astype(int)


def picture_in(uri):
    return Image.open(io.BytesIO(base64.b64decode(uri.split(",")[1])))


def test_one_command_makes_a_photo_walk(gambol, cat, tmp_path):
    gambol("puppet", "render", cat / "cat.jpg", "-o", f"{tmp_path}/frames/", "--height", 160, "--fps", 10)
    figure = frames_in(tmp_path / "frames")[..., 3] > 127
    assert len(figure) >= 30 and figure.shape[1:] == (160, 120)
    strides = [np.ptp(np.flatnonzero(frame[115:].any(axis=0))) for frame in figure]
    assert max(strides) > 1.4 * min(strides)
    assert figure.sum(axis=(1, 2)).min() > 0.8 * figure.sum(axis=(1, 2)).max()


@pytest.mark.parametrize("kind", ["mp4", "webm", "gif"])
def test_films_show_the_frames(gambol, cat, tmp_path, kind):
    gambol("puppet", "render", cat / "cat.puppet", "-o", tmp_path / "f/%03d.png", "--background", "page", *SMALL)
    gambol("puppet", "render", cat / "cat.puppet", "-o", tmp_path / f"film.{kind}", *SMALL)
    frames, film = frames_in(tmp_path / "f"), decoded(tmp_path / f"film.{kind}")
    assert film.shape == frames.shape == (6, 160, 120, 4)
    errors = np.abs(film[:, None] - frames[None]).mean(axis=(2, 3, 4))
    assert list(errors.argmin(axis=1)) == list(range(6)) and errors.diagonal().max() < 4  # The codecs' loss.


@pytest.mark.parametrize(("kind", "decoder"), [("webm", ["-c:v", "libvpx-vp9"]), ("gif", [])])
def test_films_keep_transparency(gambol, cat, tmp_path, kind, decoder):
    gambol("puppet", "render", cat / "cat.puppet", "-o", tmp_path / "f/cat-####.png", *SMALL)
    gambol("puppet", "render", cat / "cat.puppet", "-o", tmp_path / f"film.{kind}", "--background", "none", *SMALL)
    assert (
        overlap(decoded(tmp_path / f"film.{kind}", *decoder)[..., 3] > 127, frames_in(tmp_path / "f")[..., 3] > 127)
        > 0.97
    )


def test_backgrounds_and_threads(gambol, cat, tmp_path):
    Image.new("RGB", (50, 20), (10, 200, 90)).save(tmp_path / "field.png")
    for background, corner in (("#102030", (16, 32, 48, 255)), (tmp_path / "field.png", (10, 200, 90, 255))):
        gambol("puppet", "new", cat / "cat.puppet", "-o", tmp_path / "a.puppet", "--background", background)
        gambol("puppet", "render", tmp_path / "a.puppet", "-o", tmp_path / "a.png", "--time", 0.3, "--size", 200)
        assert Image.open(tmp_path / "a.png").getpixel((0, 0)) == corner
    gambol(
        "puppet",
        "render",
        tmp_path / "a.puppet",
        "-o",
        tmp_path / "b.png",
        "--time",
        0.3,
        "--size",
        200,
        "--threads",
        1,
    )
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_a_travelling_figure_stays_in_view(gambol, cat, starter_folder, tmp_path):
    motion = ["--motion", starter_folder / "run.bvh", "--travel", "--duration", 4]
    gambol("puppet", "render", cat / "cat.puppet", "-o", f"{tmp_path}/f/", *motion, "--height", 90, "--fps", 5)
    figure = frames_in(tmp_path / "f")[..., 3] > 127
    assert not figure[:, [0, -1]].any() and not figure[:, :, [0, -1]].any()
    assert figure.any(axis=2).sum(axis=1).min() > 45


def test_the_glb_is_valid_and_plays_in_blender_as_the_film_does(gambol, cat, tmp_path):
    glb = tmp_path / "cat.glb"
    gambol("puppet", "render", cat / "cat.puppet", "-o", glb)
    assert gltf_errors(glb) == []
    run_blender(__file__.replace("test_puppet_render", "blender_play_mesh"), glb, tmp_path / "blender.npy", 8, 21)
    for frame, theirs in zip((8, 21), np.load(tmp_path / "blender.npy"), strict=True):
        mesh = mesh_at(gambol, tmp_path, glb, frame / 30)
        assert cKDTree(theirs).query(mesh.points)[0].max() < 1e-4
    flags = ["--time", 0.7, "--framing", "figure", "--background", "none", "--height", 400]
    gambol("puppet", "render", cat / "cat.puppet", "-o", tmp_path / "still.png", *flags)
    still = Image.fromarray(alpha(tmp_path / "still.png") > 0)
    still = still.crop(still.getbbox())
    points = (mesh.points[:, :2] - mesh.points[:, :2].min(axis=0)) / np.ptp(mesh.points[:, :2], axis=0) * still.size
    outline = Image.new("1", still.size)
    for face in mesh.faces:
        ImageDraw.Draw(outline).polygon([(x, still.height - y) for x, y in points[face]], 1)
    assert overlap(np.asarray(outline), np.asarray(still)) > 0.9  # The mesh has a margin round the figure.


def test_the_file_holds_the_photo_but_not_where_it_was_taken(cat):
    photo = json.loads((cat / "cat.puppet").read_text())["photo"]
    assert b"Secret" in (cat / "cat.jpg").read_bytes() and b"Secret" not in base64.b64decode(photo.split(",")[1])
    assert dict(picture_in(photo).getexif()) == {0x0112: 8}
    assert picture_in(photo).tobytes() == Image.open(cat / "cat.jpg").tobytes()


def test_edited_handles_keep_the_takes(gambol, cat, tmp_path):
    gambol(
        "puppet", "new", cat / "cat.puppet", "-o", tmp_path / "a.puppet", "--save-handles", tmp_path / "handles.json"
    )
    assert (tmp_path / "a.puppet").read_bytes() == (cat / "cat.puppet").read_bytes()
    handles = json.loads((tmp_path / "handles.json").read_text())
    handles["handles"].append({"name": "ear", "at": [158, 90], "floppy": 0.5})
    (tmp_path / "handles.json").write_text(json.dumps(handles))
    flags = ["--handles", tmp_path / "handles.json", "--motion", "jump"]
    made = gambol.json("puppet", "new", tmp_path / "a.puppet", "-o", tmp_path / "a.puppet", *flags)
    assert made["handles"][-1] == {"name": "ear", "at": [158, 90]}
    assert [take["name"] for take in made["takes"]] == ["walk", "jump"]


def test_a_rig_that_cannot_walk_is_exported_at_rest(gambol, cat, tmp_path):
    gambol("puppet", "render", cat / "cat.jpg", "-o", tmp_path / "a.glb", "--body", "free")
    info = gambol.json("info", tmp_path / "a.glb")
    assert info["meshes"] and not info["clips"] and not gltf_errors(tmp_path / "a.glb")


def test_mistakes_get_one_clear_message(gambol, cat, tmp_path):
    puppet, out = cat / "cat.puppet", tmp_path / "out.mp4"
    Image.new("RGB", (300, 400), (240, 238, 230)).save(tmp_path / "blank.png")
    gambol.refuses("puppet", "render", tmp_path / "blank.png", "-o", out, saying=["blank.png", "blank"])
    gambol.refuses("puppet", "render", puppet, "-o", tmp_path / "out.avi", saying=["out.avi", ".webm"])
    gambol.refuses("puppet", "render", puppet, "-o", out, "--take", "run", saying=["run", "walk"])
    gambol.refuses("puppet", "render", puppet, "-o", out, "--motion", "wlak", saying=["--motion", "walk"])
    gambol.refuses("puppet", "render", puppet, "-o", out, "--to", 9, saying=["outside the take"])
    gambol.refuses("puppet", "render", puppet, "-o", out, "--background", "sky.jpg", saying=["sky.jpg"])
    assert "install" in gambol("puppet", "render", puppet, "-o", out, code=2, env={"PATH": str(tmp_path)}).stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "blank.png"]


DAMAGE = {
    "newer Gambol": lambda file: file.update(gambol=2, novelty=1),
    "not a puppet": lambda file: file.pop("kind"),
    "within the photo": lambda file: file.update(size=[8, 8]),
    "figure.picture": lambda file: file["figure"].update(picture=file["figure"]["picture"][:70]),
    "data: URI": lambda file: file.update(page="page.png"),
    "page": lambda file: file.update(page="data:,text"),
    "rig": lambda file: file["rig"].update(triangles=[0, 1, 99]),
    "rig.pivots": lambda file: file["rig"].update(pivots=[1]),
    "rig.slots": lambda file: file["rig"]["slots"].pop(),
    "no such handle": lambda file: file["takes"][0]["layers"][0]["gestures"][0].update(handle="tail"),
    "gestures[0]": lambda file: file["takes"][0]["layers"][0]["gestures"][0].update(times=[1, 0]),
}


@pytest.mark.parametrize("reason", DAMAGE)
def test_a_damaged_file_is_refused_at_its_place(gambol, root, tmp_path, reason):
    file = json.loads((root / "tests/samples/version-1.puppet").read_text())
    DAMAGE[reason](file)
    (tmp_path / "a.puppet").write_text(json.dumps(file))
    gambol.refuses("puppet", "render", tmp_path / "a.puppet", "-o", tmp_path / "a.png", saying=["a.puppet", reason])
