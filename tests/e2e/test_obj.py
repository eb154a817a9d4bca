import pytest
from posing import assert_near, converted, read_obj, saved

HOUSE = """# A quad, a triangle, and a vertex that no face uses
v 1 1 0
v 9 9 9
v 0 0 0
v 1 0 0
v 0 1 0
v 0.5 1.5 0
vt 0.25 0.5
vt 1 0
vn 0 0.6 0.8
f 3/1/1 4/2/1 1/2/1 5/1/1
f 5/2/1 1/1/1 6/1/1
"""
POINTS = [[1, 1, 0], [9, 9, 9], [0, 0, 0], [1, 0, 0], [0, 1, 0], [0.5, 1.5, 0]]
PNG = b"\x89PNG a picture"

SPELLINGS = {
    "plain": HOUSE,
    "utf16": HOUSE.encode("utf-16"),
    "bom and cr": "\ufeff" + HOUSE.replace("\n", "\r"),
    "no-break spaces": HOUSE.replace("v 9 9", "v\u00a09\u00a09"),
    "decimal commas": HOUSE.replace(".", ","),
    "negative": HOUSE.replace("5/2/1 1/1/1 6/1/1", "-2/-1/-1 -6/-2/-1 -1/-2/-1"),
    "continued": HOUSE.replace(" 4/2/1", " \\\r\n 4/2/1").replace("no face uses", "ends in \\"),
    "tabs, signs and notes": HOUSE.replace("v 1 0 0", "\tV\t+1e0 -0 .0 1.0 # weighted").rstrip(),
    "faces first": "".join(sorted(HOUSE.splitlines(keepends=True), key=lambda line: line[0] != "f")),
    "groups that share": HOUSE.replace("f 3", "g wall\nf 3").replace("f 5", "g roof\nf 5"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_vertex_order_polygons_uvs_and_normals_survive(gambol, tmp_path, spelling):
    mesh = converted(gambol, tmp_path, saved(tmp_path, "house.obj", SPELLINGS[spelling]))
    assert mesh.points.tolist() == POINTS and mesh.faces == [[2, 3, 0, 4], [4, 0, 5]]
    assert mesh.uvs[:, 0].tolist() == [0.25, 1, 1, 0.25, 1, 0.25, 0.25] and mesh.uvs[0, 1] == 0.5
    assert mesh.normals.tolist() == [[0, 0.6, 0.8]] * 7


def test_objects_become_meshes_and_keep_their_loose_vertices(gambol, tmp_path):
    text = "o a b\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 5 5\nf 1 2 3\no c\nv 6 6 6\nv 0 0 1\nv 1 0 1\nv 0 1 1\nl 6 7 8\np 8\n"
    file = saved(tmp_path, "two.obj", text)
    meshes = gambol.json("info", file)["meshes"]
    assert [(mesh["name"], mesh["vertices"]) for mesh in meshes] == [("a b", 4), ("c", 4)]
    rows = converted(gambol, tmp_path, file).rows
    assert rows["v"] == read_obj(file).rows["v"] and rows["l"] == [["6", "7"], ["7", "8"]] and rows["p"] == [["8"]]


@pytest.mark.parametrize("colour", ["1 0.2 0", "255 51 0"])
def test_vertex_colours_come_back(gambol, tmp_path, colour):
    rows = converted(gambol, tmp_path, saved(tmp_path, "a.obj", f"v 0 0 0 {colour}\nv 1 0 0\n")).rows["v"]
    assert_near([[float(word) for word in row[3:]] for row in rows], [[1, 0.2, 0], [1, 1, 1]])


def test_unit_and_up_axis_can_be_given(gambol, tmp_path):
    mesh = converted(gambol, tmp_path, saved(tmp_path, "a.obj", "v 100 200 300\n"), "--unit", "cm", "--up", "z")
    assert_near(mesh.points, [[1, 3, -2]])


def test_materials_and_pictures_travel_but_from_outside_only_if_asked(gambol, tmp_path):
    saved(tmp_path, "private.png", PNG + b" that is private")
    saved(tmp_path, "model/maps/Red Brick.png", PNG)
    saved(tmp_path, "out/Red_Brick.png", b"someone else's")
    library = "newmtl red wall\nKd 0.5 0.25 0\nd 0.5\nmap_Kd -s 1 1 1 -clamp on C:\\art\\MAPS\\red brick.png\n"
    saved(tmp_path, "model/my house.mtl", library + "newmtl roof\nNs 250\nmap_Kd ../private.png\n")
    text = "mtllib my house.mtl\n" + HOUSE.replace("f 3", "usemtl red wall\nf 3").replace("f 5", "usemtl roof\nf 5")
    done = gambol("convert", saved(tmp_path, "model/a.obj", text), tmp_path / "out/b.obj")
    assert "../private.png" in done.stderr
    wall, roof = (tmp_path / "out/b.mtl").read_text().split("newmtl roof")
    assert "Kd 0.5 0.25 0\n" in wall and "d 0.5\n" in wall and "Pr 0.5\n" in roof
    pictures = {file.name: file.read_bytes() for file in (tmp_path / "out").glob("*.png")}
    assert pictures.pop(wall.split("map_Kd ")[1].strip()) == PNG
    assert pictures == {"Red_Brick.png": b"someone else's"}
    gambol("convert", tmp_path / "model/a.obj", tmp_path / "asked/b.obj", "--outside-files")
    assert (tmp_path / "asked/private.png").exists()


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("v 0 0 0\nv 1 x 0\n", ["a.obj:2", '"x"']),
        ("v 0 0 0\nv 1e99 0 0\n", ["a.obj:2", "finite"]),
        ("v 0 0 0\nv 1 0", ["a.obj:2", "cut off"]),
        ("v 0 0 0\nf 1 1 1\nf 1 1 2000000000\n", ["a.obj:3", "has 1"]),
        ("v 0 0 0\nf 1 1 -2\n", ["a.obj:2", "-2"]),
        ("v 0 0 0\nf 0 1 1\n", ["a.obj:2", "count from 1"]),
        ("hello\n", ["a.obj", "no vertex"]),
    ],
)
def test_bad_files_are_refused_with_their_line(gambol, tmp_path, text, saying):
    gambol.refuses("info", saved(tmp_path, "a.obj", text), saying=saying)


def test_real_files_keep_every_vertex_and_polygon(gambol, corpus, tmp_path):
    files = sorted(corpus.rglob("*.obj"))
    assert files
    for file in files:
        before, after = read_obj(file), converted(gambol, tmp_path, file)
        assert after.faces == before.faces, file
        assert after.points == pytest.approx(before.points, rel=2e-7), file  # One float's rounding.
