"""What the program says a file looks like at one moment, as arrays."""

from types import SimpleNamespace

import numpy as np


def read_obj(file):
    """Vertices, polygons and each corner's UV and normal, from an OBJ with positive indices."""
    rows = {"v": [], "vt": [], "vn": [], "f": [], "l": [], "p": [], "o": []}
    for line in file.read_text(errors="replace").splitlines():
        keyword, *words = line.split() or [""]
        rows.get(keyword, []).append(words)
    corners = [[[int(n or 0) - 1 for n in (word + "//").split("/")[:3]] for word in face] for face in rows["f"]]

    def picked(keyword, field):
        values = np.array(rows[keyword], dtype=float)
        return np.array([values[corner[field]] for face in corners for corner in face if corner[field] >= 0])

    return SimpleNamespace(
        points=np.array([row[:3] for row in rows["v"]], dtype=float),
        faces=[[corner[0] for corner in face] for face in corners],
        uvs=picked("vt", 1),
        normals=picked("vn", 2),
        rows=rows,
    )


def joints_at(gambol, file, time, *flags):
    return {name: np.array(at) for name, at in gambol.json("pose", file, "--time", time, *flags)["joints"].items()}


def mesh_at(gambol, folder, file, time, *flags):
    gambol("pose", file, "--time", time, "-o", folder / "posed.obj", *flags)
    return read_obj(folder / "posed.obj")


def converted(gambol, folder, file, *flags):
    gambol("convert", file, folder / "out/converted.obj", *flags)
    return read_obj(folder / "out/converted.obj")


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode(encoding) if isinstance(text, str) else text)
    return folder / name


def assert_near(found, wanted, tolerance=1e-5):
    np.testing.assert_allclose(found, wanted, rtol=0, atol=tolerance)
