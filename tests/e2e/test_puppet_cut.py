"""`gambol puppet cut` on real drawings, on made scenes and on every kind of picture file."""

import subprocess

import numpy as np
import pytest
from drawings import SCENES, alpha, as_image, mask_of, noise, overlap, photograph, upright
from PIL import Image, ImageDraw, ImageOps


@pytest.fixture(scope="module")
def example(gambol, tmp_path_factory):
    """A small copy of the example photo, and its cut-out's mask."""
    folder = tmp_path_factory.mktemp("example")
    gambol("puppet", "example", "-o", folder / "cat.jpg")
    photo = Image.open(folder / "cat.jpg").reduce(4)
    photo.save(folder / "small.png")
    return photo, cut(gambol, folder / "small.png", folder)


def cut(gambol, picture, folder, *flags):
    gambol("puppet", "cut", picture, "-o", folder / "cut.png", *flags)
    return alpha(folder / "cut.png") > 127


def test_real_drawings_are_found_with_no_help(gambol, corpus, tmp_path):
    pictures = [file for file in sorted((corpus / "drawings").glob("*-*.*g")) if ".mask" not in file.name]
    scores = {file.stem: overlap(cut(gambol, file, tmp_path), np.asarray(mask_of(file)) > 127) for file in pictures}
    print(f"{len(scores)} drawings: mean {np.mean(list(scores.values())):.3f}, least {min(scores.values()):.3f}")
    assert len(scores) >= 30 and np.mean(list(scores.values())) >= 0.93 and min(scores.values()) >= 0.75, scores


@pytest.mark.parametrize("scene", SCENES)
def test_a_drawing_is_found_in_any_scene_and_nothing_on_its_blank_page(gambol, corpus, tmp_path, scene):
    sources = sorted(file for file in (corpus / "drawings").glob("white-*.png") if ".mask" not in file.name)
    source = sources[list(SCENES).index(scene) % len(sources)]
    photo, true = photograph(Image.open(source).convert("RGB"), mask_of(source), SCENES[scene])
    photo.save(tmp_path / "photo.jpg", quality=88)
    score = overlap(cut(gambol, tmp_path / "photo.jpg", tmp_path), true)
    print(f"{scene}: {score:.3f}")
    assert score > 0.85  # A faint line along a ruled one is lost with it, and what it enclosed.
    if scene in ("ruled on wood", "white table", "cloth"):
        photograph(Image.new("RGB", (1, 1), "white"), Image.new("L", (1, 1)), SCENES[scene])[0].save(tmp_path / "a.jpg")
        gambol.refuses("puppet", "cut", tmp_path / "a.jpg", "-o", tmp_path / "a.png", saying=["a.jpg", "blank"])


def gingerbread(ground, fill, line):
    picture = Image.new("RGB", (600, 700), ground)
    pen = ImageDraw.Draw(picture)
    half = [(40, 200), (180, 260), (165, 300), (50, 270), (55, 420), (100, 630), (40, 630), (0, 460)]
    pen.polygon([(300 + x, y) for x, y in half] + [(300 - x, y) for x, y in half[-2::-1]], fill, line, 4)
    pen.ellipse((235, 80, 365, 210), fill, line, 4)
    return picture


def on_table(sheet, shade, grain):
    table = as_image(np.full(3, shade) + grain * noise(1, (1000, 1100), (60, 3)))
    table.paste(sheet, (200, 200))
    return table


def in_open_border(sheet, true):
    page = ImageOps.expand(sheet.reduce(2), 280, sheet.getpixel((0, 0)))
    if not true:
        ImageDraw.Draw(page).line([(700, 140), (140, 140), (140, 780), (700, 780)], "black", 30)
    return page


# The colours of the ground, the body and its outline, and what is then done to the sheet.
HARD_CASES = {
    "grained pale table": (
        ("white", "red", "black"),
        lambda sheet, true: on_table(sheet, *((0, 0) if true else (200, 7))),
    ),
    "dim sheet on white": (("#808080", "#808080", "black"), lambda sheet, true: on_table(sheet, 0 if true else 250, 0)),
    "open border": (("white", "red", "black"), in_open_border),
    "paint on black": (("black", "orange", "orange"), lambda sheet, true: sheet),
}


@pytest.mark.parametrize("case", HARD_CASES)
def test_the_figure_is_told_from_its_surroundings(gambol, tmp_path, case):
    colours, placed = HARD_CASES[case]
    placed(gingerbread(*colours), False).save(tmp_path / "a.png")
    true = np.asarray(placed(gingerbread("black", "white", "white"), True))[..., 0] > 127
    assert overlap(cut(gambol, tmp_path / "a.png", tmp_path), true) > 0.95


@pytest.mark.parametrize("orientation", range(2, 9))
def test_exif_orientations_agree_with_pillow(gambol, example, tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    for name in ("photo.jpg", "photo.png"):
        example[0].save(tmp_path / name, exif=exif)
        clear = ~cut(gambol, tmp_path / name, tmp_path) & (alpha(tmp_path / "cut.png") == 0)
        ours = np.asarray(Image.open(tmp_path / "cut.png"))[..., :3].astype(int)
        assert np.abs(ours - np.asarray(upright(tmp_path / name)))[clear].max() <= 1


def sixteen_bit_colour(photo, file):
    photo.save(file.with_suffix(".bmp"))
    subprocess.run(["ffmpeg", "-v", "error", "-i", file.with_suffix(".bmp"), "-pix_fmt", "rgb48be", file], check=True)


KINDS = {
    "grey.jpg": lambda photo, file: photo.convert("L").save(file),
    "progressive.jpg": lambda photo, file: photo.save(file, progressive=True),
    "cmyk.jpg": lambda photo, file: photo.convert("CMYK").save(file),
    "jpeg named.png": lambda photo, file: photo.save(file, "JPEG"),
    "palette.png": lambda photo, file: photo.quantize(256).save(file),
    "opaque.png": lambda photo, file: photo.convert("RGBA").save(file),
    "grey16.png": lambda photo, file: Image.fromarray(np.asarray(photo.convert("L")).astype(np.uint16) * 257).save(
        file
    ),
    "colour16.png": sixteen_bit_colour,
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_file_gives_the_same_figure(gambol, example, tmp_path, name):
    photo, mask = example
    KINDS[name](photo, tmp_path / name)
    assert overlap(cut(gambol, tmp_path / name, tmp_path), mask) > 0.96
    clear = alpha(tmp_path / "cut.png") == 0
    ours = np.asarray(Image.open(tmp_path / "cut.png").convert("L")).astype(int)
    assert np.abs(ours - np.asarray(photo.convert("L")))[clear].mean() < 4  # A wrong gamma would be tens.


def test_alpha_is_the_mask_unless_it_is_only_a_margin(gambol, example, tmp_path):
    photo, mask = example
    ImageOps.expand(photo.convert("RGBA"), 20, (0, 0, 0, 0)).save(tmp_path / "margin.png")
    assert overlap(cut(gambol, tmp_path / "margin.png", tmp_path)[20:-20, 20:-20], mask) > 0.96
    (tmp_path / "cut.png").rename(tmp_path / "art.png")
    cut(gambol, tmp_path / "art.png", tmp_path)
    assert np.array_equal(alpha(tmp_path / "cut.png"), alpha(tmp_path / "art.png"))


def test_a_box_and_strokes_are_in_upright_pixels(gambol, example, tmp_path):
    photo, mask = example
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.transpose(Image.ROTATE_90).save(tmp_path / "photo.jpg", exif=exif, quality=95)
    head = cut(gambol, tmp_path / "photo.jpg", tmp_path, "--box", "95,40,110,112")
    assert not head[152:].any() and overlap(head[:150], mask[:150]) > 0.95
    flags = ["--outside", "100,290,148,290", "--inside", "180,220,250,260", "--brush", 6]
    changed = cut(gambol, tmp_path / "photo.jpg", tmp_path, *flags)
    assert mask[332, 120] and not changed[332, 120] and changed[332, 180] and changed[254, 240]
    before = (tmp_path / "cut.png").read_bytes()
    cut(gambol, tmp_path / "photo.jpg", tmp_path, *flags, "--threads", 1)
    assert (tmp_path / "cut.png").read_bytes() == before


def test_bad_input_is_refused_by_name(gambol, example, tmp_path):
    good, out = tmp_path / "good.jpg", tmp_path / "out.png"
    example[0].save(good)
    example[0].save(tmp_path / "good.png")
    files = {
        "a.heic": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        "heic named.jpg": (b"\0\0\0\x18ftypheix\0\0\0\0mif1heix", "HEIC"),
        "a.webp": (b"RIFF\0\0\0\0WEBPVP8 ", "WebP"),
        "empty.png": (b"", "empty"),
        "short.jpg": (good.read_bytes()[:5000], "cut short"),
        "short.png": ((tmp_path / "good.png").read_bytes()[:5000], "cut short"),
        "notes.txt": (b"a cat", "not a PNG or JPEG"),
    }
    for name, (content, reason) in files.items():
        (tmp_path / name).write_bytes(content)
        gambol.refuses("puppet", "cut", tmp_path / name, "-o", out, saying=[name, reason])
    gambol.refuses("puppet", "cut", good, "-o", out, "--box", "1,2,3", saying=["--box", "X,Y,W,H"])
    gambol.refuses("puppet", "cut", good, "-o", out, "--box", "900,0,9,9", saying=["300 by 400"])
    gambol.refuses("puppet", "cut", good, "-o", out, "--inside", "900,900", saying=["--inside", "misses"])
    gambol.refuses("puppet", "cut", good, "-o", tmp_path / "out.jpg", saying=[".png"])
    assert not out.exists()
