"""Photos of a drawing as it might be found: shaded, ruled, on a table. Each comes with its true mask."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

PAGE = (600, 800)


def overlap(a, b):
    return (a & b).sum() / max((a | b).sum(), 1)


def upright(file):
    return ImageOps.exif_transpose(Image.open(file))


def alpha(file):
    return np.asarray(Image.open(file).getchannel("A"))


def mask_of(picture):
    return Image.open(picture.with_suffix(".mask.png"))


def as_image(array):
    return Image.fromarray(np.clip(array + 0.5, 0, 255).astype(np.uint8))


def noise(seed, size, cell):
    """Smooth, of about unit spread, in blobs `cell` pixels wide and high."""
    coarse = np.random.default_rng(seed).normal(size=(size[1] // cell[1] + 2, size[0] // cell[0] + 2))
    return np.asarray(Image.fromarray(coarse.astype(np.float32)).resize(size, Image.BICUBIC))[..., None]


def layer(draw, size, blur):
    """What `draw` paints on white, as a factor."""
    image = Image.new("RGB", (2 * size[0], 2 * size[1]), "white")
    draw(ImageDraw.Draw(image), *image.size)
    return np.asarray(image.reduce(2).filter(ImageFilter.GaussianBlur(blur))) / 255


def ruled(pen, width, height):
    for y in range(120, height, 50):
        pen.line([0, y, width, y], (150, 180, 225), 3)
    pen.line([150, 0, 150, height], (235, 120, 130), 3)


def squared(pen, width, height):
    for at in range(10, max(width, height), 34):
        pen.line([0, at, width, at], (185, 190, 200), 2)
        pen.line([at, 0, at, height], (185, 190, 200), 2)


def cluttered(pen, width, height):
    pen.ellipse([width - 220, 40, width - 60, 200], (255, 220, 40))
    pen.line([40, height - 150, 700, height - 50], (200, 40, 40), 36)
    pen.line([(60 + 14 * step, 70 + 50 * (step * 7 % 3)) for step in range(24)], (40, 40, 60), 5)


def hard_shadow(pen, width, height):
    corners = [(0, height * 0.55), (width * 0.6, height * 0.42), (width * 0.75, height), (0, height)]
    pen.polygon(corners, (140, 145, 158))


TABLES = {
    "wood": lambda size: np.array([170, 120, 75]) * (1 + 0.13 * noise(1, size, (150, 4))),
    "white": lambda size: np.array([246, 246, 248]) + noise(2, size, (90, 90)),
    "cloth": lambda size: np.array([150, 150, 150]) + 35 * noise(3, size, (5, 5)),
    "dark": lambda size: np.array([35, 35, 42]) + 3 * noise(4, size, (3, 3)),
}

SCENES = {
    "small": {"scale": 0.5},
    "large": {"scale": 2.5, "blur": 2},
    "turned": {"turn": 25, "table": "dark"},
    "hard shadow": {"shadow": hard_shadow},
    "dim": {"light": (110, 95, 70), "grain": 4},
    "faint": {"strength": 0.4},
    "ruled": {"marks": ruled},
    "ruled on wood": {"marks": ruled, "turn": -7, "table": "wood"},
    "squared": {"marks": squared, "turn": 3, "table": "dark"},
    "clutter": {"marks": cluttered},
    "wood": {"turn": 5, "table": "wood"},
    "white table": {"turn": -4, "table": "white"},
    "cloth": {"turn": 9, "table": "cloth", "shadow": hard_shadow},
}


def photograph(drawing, mask, scene):
    """A drawing on white, put on a page and photographed as `scene` says."""
    page, true = Image.new("RGB", PAGE, "white"), Image.new("L", PAGE)
    corner = ((PAGE[0] - drawing.width) // 2, (PAGE[1] - drawing.height) // 2)
    page.paste(drawing, corner)
    true.paste(mask, corner)
    pixels = 1 - scene.get("strength", 1) * (1 - np.asarray(page) / 255)
    if "marks" in scene:
        pixels = pixels * layer(scene["marks"], PAGE, 0.3)
    pixels = pixels * 232 * (1 + 0.008 * noise(5, PAGE, (3, 3)))
    if "table" in scene:

        def laid(image):
            return ImageOps.expand(image, 120).rotate(scene["turn"], Image.BICUBIC)

        sheet, true = laid(Image.new("L", PAGE, 255)), laid(true)
        edge = 1 - 0.35 * np.roll(np.asarray(sheet.filter(ImageFilter.GaussianBlur(2))), (2, 2), (0, 1)) / 255
        table = as_image(TABLES[scene["table"]](sheet.size) * edge[..., None])
        pixels = np.asarray(Image.composite(laid(as_image(pixels)), table, sheet)).astype(float)
    size = true.size
    pixels = pixels * np.array(scene.get("light", (255, 248, 235))) / 255 * (0.9 + 0.05 * noise(6, size, (400, 400)))
    if "shadow" in scene:
        pixels = pixels * layer(scene["shadow"], size, 1.5)
    size = tuple(round(side * scene.get("scale", 1)) for side in size)
    photo = as_image(pixels).resize(size, Image.LANCZOS).filter(ImageFilter.GaussianBlur(scene.get("blur", 0.3)))
    photo = as_image(np.asarray(photo) + scene.get("grain", 1.5) * noise(7, size, (1, 1)))
    return photo, np.asarray(true.resize(size, Image.BILINEAR)) > 127
