import struct

import pytest
from posing import assert_near, converted, saved

# In little-endian order, the first byte of this float is a line feed.
FIRST = struct.unpack("<f", b"\n\0\x80\x3f")[0]
POINTS = [[FIRST, 2, 3], [9, 9, 9], [0, 0, 0], [-1.5, 0, 0], [0, 1, 0]]
FACES = [[4, 2, 3, 0], [0, 3, 2]]
HEADER = """ply
format {} 1.0
comment end_header is not here
comment TextureFile oak tree.png
element vertex 5
property float x
property float32 y
property double z
property uchar red
property uchar green
property uchar blue
property short quality
element face 2
property list uchar int vertex_indices
property list uchar float texcoord
end_header
"""


def ply(order=None, line_end="\n"):
    rows = [("ffd3Bh", [*point, 255, 51, 0, -7]) for point in POINTS]
    for face in FACES:
        uvs = [value for vertex in face for value in (vertex / 4, len(face) / 8)]
        rows.append((f"B{len(face)}iB{len(uvs)}f", [len(face), *face, len(uvs), *uvs]))
    kind = {None: "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = HEADER.format(kind).replace("\n", line_end).encode()
    if order is None:
        return header + "".join(" ".join(map(str, row)) + line_end for _, row in rows).encode()
    return header + b"".join(struct.pack(order + layout, *row) for layout, row in rows)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("order", [None, "<", ">"])
def test_vertex_order_polygons_colours_and_uvs_survive(gambol, tmp_path, order, line_end):
    saved(tmp_path, "oak tree.png", b"\x89PNG oak")
    mesh = converted(gambol, tmp_path, saved(tmp_path, "a.ply", ply(order, line_end)))
    assert_near(mesh.points, POINTS, 1e-7)
    assert mesh.faces == FACES
    assert mesh.uvs.tolist() == [[vertex / 4, len(face) / 8] for face in FACES for vertex in face]
    assert_near([float(word) for word in mesh.rows["v"][0][3:]], [1, 0.2, 0])
    assert (tmp_path / "out/oak_tree.png").exists()


def test_a_second_picture_is_warned_of(gambol, tmp_path):
    file = saved(tmp_path, "a.ply", ply().replace(b"element vertex", b"comment TextureFile elm.png\nelement vertex"))
    assert "2 pictures" in gambol("info", file).stderr


def test_strips_and_normals(gambol, tmp_path):
    properties = "".join(f"property float {name}\n" for name in ["x", "y", "z", "nx", "ny", "nz"])
    strips = "element tristrips 1\nproperty list int int vertex_indices\n"
    text = f"\ufeffply\nformat ascii 1.0\nelement vertex 4\n{properties}{strips}end_header\n"
    text += "0 0 0 0 0,6 0,8\n" * 4 + "8 0 1 2 3 -1 3 2 0\n"
    mesh = converted(gambol, tmp_path, saved(tmp_path, "a.ply", text))
    assert mesh.faces == [[0, 1, 2], [2, 1, 3], [3, 2, 0]] and mesh.normals[0].tolist() == [0, 0.6, 0.8]


@pytest.mark.parametrize(
    ("content", "saying"),
    [
        (ply()[:60], ["end_header"]),
        (ply("<")[:-3], ["cut off", '"face" 2 of 2']),
        (ply("<").replace(b"vertex 5", b"vertex 2000000000"), ["cut off", "2000000000"]),
        (ply().replace(b"4 4 2", b"4 5 2"), ["vertex 5", "are 5"]),
        (ply().replace(b"9 9 9", b"9 x 9"), ["a.ply:18", '"x"']),
        (ply().replace(b"9 9 9", b"9 9 9 9"), ["a.ply:18", "more numbers"]),
        (ply().replace(b"short", b"long"), ["a.ply:12", '"long"']),
    ],
    ids=range(7),
)
def test_bad_files_are_refused(gambol, tmp_path, content, saying):
    gambol.refuses("info", saved(tmp_path, "a.ply", content), saying=["a.ply", *saying])
