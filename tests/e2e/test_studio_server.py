"""What the studio's server lets in, and what it keeps safe."""

import contextlib
import http.client
import json
import os
import re
import threading
from pathlib import Path

import pytest
from serving import Studio


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/own.txt").write_text("own")
    (tmp_path / "private.txt").write_text("private")
    return tmp_path / "work"


@pytest.fixture
def studio(gambol, folder):
    with Studio(gambol.path, folder) as running:
        yield running


def test_it_listens_on_loopback_only(studio):
    rows = [
        line.split()
        for table in Path(f"/proc/{studio.process.pid}/net").glob("tcp*")
        for line in table.read_text().splitlines()
    ]
    listening = [row[1] for row in rows if row[1].endswith(f":{studio.address.port:04X}") and row[3] == "0A"]
    assert listening == [f"0100007F:{studio.address.port:04X}"]


def test_the_page_needs_no_network(studio):
    status, page = studio.ask("/")
    assert status == 200 and b"default-src 'none'" in page
    markup = re.sub(rb"<script>.*</script>", b"", page, flags=re.S)
    assert not re.search(rb"""(src=|href=|url\()["']?(https?:|//)""", markup)


def test_every_route_wants_the_token(root, studio):
    source = "".join(file.read_text() for file in (root / "apps/server").rglob("*.cpp"))
    routes = re.findall(r'studio\.(get|post|socket)\(\s*"([^"]+)"', source)
    assert len(routes) >= 8
    for method, route in routes:
        for token in ("", studio.token[:-1], studio.token + "a"):
            assert studio.ask(route, b"{}" if method == "post" else None, token=token)[0] in (401, 403, 404, 429), route


def test_each_start_has_a_new_token(gambol, folder, studio):
    with Studio(gambol.path, folder) as second:
        assert len(second.token) >= 20 and second.ask("/", token=studio.token)[0] == 401


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:{port}", 200),
        ("Host", "studio.example:{port}", 403),
        ("Host", "127.0.0.1.example", 403),
        ("Origin", "http://127.0.0.1:{port}", 200),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "http://studio.example", 403),
        ("Origin", "null", 403),
    ],
)
def test_host_and_origin_are_checked(studio, header, value, status):
    assert studio.ask("/api/files", headers={header: value.format(port=studio.address.port)})[0] == status


def test_nothing_outside_the_folder_is_read_written_or_listed(studio, folder):
    (folder / "link.txt").symlink_to("../private.txt")
    (folder / "dangling.txt").symlink_to("../new.txt")
    (folder / "up").symlink_to("..")
    (folder / ".git").mkdir()
    (folder / "hooks").symlink_to(".git")
    os.mkfifo(folder / "pipe")
    outside = ["../private.txt", "a/../../private.txt", folder.parent / "private.txt", "link.txt", "dangling.txt"]
    for path in [*outside, "up/private.txt", ".git/config", "hooks/config", "pipe"]:
        assert studio.ask("/api/file", path=path)[0] == 403, path
        assert studio.ask("/api/file", b"new", path=path, version="*")[0] == 403, path
    assert [file["path"] for file in json.loads(studio.ask("/api/files")[1])] == ["own.txt"]
    assert sorted(file.name for file in folder.parent.iterdir()) == ["private.txt", "work"]
    assert (folder.parent / "private.txt").read_text() == "private"


def test_a_file_cannot_name_one_outside(gambol, studio, folder, starter_folder):
    gambol("convert", starter_folder / "walk.bvh", folder / "walk.gltf")
    assert studio.ask("/api/character", path="walk.gltf")[0] == 200
    document = json.loads((folder / "walk.gltf").read_text())
    (folder.parent / "far.bin").write_bytes(bytes(document["buffers"][0]["byteLength"]))
    document["buffers"][0]["uri"] = "../far.bin"
    (folder / "far.gltf").write_text(json.dumps(document))
    status, answer = studio.ask("/api/character", path="far.gltf")
    assert status == 400 and b"outside" in answer


def test_an_oversized_upload_is_refused_before_it_is_read(studio, folder):
    status, answer = studio.ask("/api/file", b"", {"Content-Length": str(1 << 40)}, path="big.bin")
    assert status == 413 and b"limit" in answer
    assert not (folder / "big.bin").exists()


def test_a_file_that_changed_is_not_overwritten_unasked(studio, folder):
    version = json.loads(studio.ask("/api/file/version", path="own.txt")[1])["version"]
    (folder / "own.txt").write_text("new")
    for stale in (version, ""):
        assert studio.ask("/api/file", b"mine", path="own.txt", version=stale)[0] == 409
    assert (folder / "own.txt").read_text() == "new"
    assert studio.ask("/api/file", b"mine", path="own.txt", version="*")[0] == 200
    assert (folder / "own.txt").read_text() == "mine"


def test_no_result_is_saved_over_the_model_that_it_is_made_from(gambol, studio, folder):
    gambol("starter", folder / "starter")
    model = (folder / "starter/mannequin.glb").read_bytes()
    (folder / "hero.glb").write_bytes(model)
    mix = {"gambol": 1, "character": "hero.glb", "duration": 1, "animations": [{"name": "walk"}]}
    walk = [{"type": "position", "at": [0, 0, 0]}, {"type": "position", "at": [0, 0, 3]}]
    shot = {"library": {"starter": True}, "character": "hero.glb", "agents": [{"name": "hero", "constraints": walk}]}
    for route, text in (("/api/player/bake", json.dumps(mix)), ("/api/shot/export", json.dumps(shot))):
        (folder / "hero.json").write_text(text)
        status, answer = studio.ask(route, text, path="hero.json", to="hero.glb", version="*")
        assert status == 400 and b"another name" in answer
    assert (folder / "hero.glb").read_bytes() == model


def test_deleted_animators_of_one_name_are_all_kept(studio, folder):
    for text in ("first", "second"):
        (folder / "animator.json").write_text(text)
        assert studio.ask("/api/player/delete", "{}", path="animator.json")[0] == 200
    assert {file.read_text() for file in (folder / ".gambol/deleted").iterdir()} == {"first", "second"}


def test_a_kill_while_saving_leaves_a_whole_file(studio, folder):
    contents = [letter * (8 << 20) for letter in (b"a", b"b")]
    assert studio.ask("/api/file", contents[0], path="own.txt", version="*")[0] == 200

    def keep_saving():
        with contextlib.suppress(OSError, http.client.HTTPException):
            while True:
                studio.ask("/api/file", contents[1], path="own.txt", version="*")

    saver = threading.Thread(target=keep_saving)
    saver.start()
    while saver.is_alive() and not any(folder.glob(".gambol-*")):  # The draft of a write under way.
        pass
    studio.process.kill()
    studio.process.wait()
    saver.join()
    assert (folder / "own.txt").read_bytes() in contents


def test_a_number_that_no_int_holds_is_refused(studio):
    status, answer = studio.ask("/api/puppet/backdrop", '{"colour": [1.7e10, 0, 0, 0]}', path="a.puppet", kind="colour")
    assert status == 400 and b"too large" in answer


def test_a_port_in_use_and_a_missing_folder_are_named(gambol, studio, folder):
    gambol.refuses("studio", folder, "--no-open", "--port", studio.address.port, saying=["cannot listen", "--port"])
    gambol.refuses("studio", folder / "missing", "--no-open", saying=["missing", "no such folder"])
