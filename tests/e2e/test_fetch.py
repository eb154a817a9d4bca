"""`gambol fetch cmu` against a loopback server with made-up clips. Every run here gives --from."""

import functools
import http.server
import os
import socket
import threading

import pytest

NAMES = [f"16_{trial:02}.bvh" for trial in range(1, 59)]
NO_PROXY = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}


def clip(name):
    rows = "".join(f"{name[3:5]} 17 {frame} 0 0 0\n" for frame in range(5))
    return (
        "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
        "CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation\n"
        "End Site\n{\nOFFSET 0 5 0\n}\n}\nMOTION\nFrames: 5\nFrame Time: .0083333\n" + rows
    )


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path.endswith(self.server.broken_off):
            self.send_response(200)
            self.send_header("Content-Length", "100000")
            self.end_headers()
            self.wfile.write(clip(NAMES[0]).encode())
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path):
    clips = tmp_path / "site/copy/data/016"
    clips.mkdir(parents=True)
    for name in NAMES:
        (clips / name).write_text(clip(name))
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path / "site"))
    server.clips, server.asked, server.broken_off = clips, [], ()
    server.address = f"http://127.0.0.1:{server.server_port}/copy"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def fetch(gambol, tmp_path):
    def run(source, *more, code=0, env=NO_PROXY):
        return gambol("fetch", "cmu", tmp_path / "my clips", "--from", source, *more, code=code, env=env)

    run.folder = tmp_path / "my clips"
    run.held = lambda: sorted(file.name for file in run.folder.glob("*"))
    return run


def fill(folder, names):
    folder.mkdir()
    for name in names:
        (folder / name).write_text(clip(name))


def test_every_clip_arrives_with_the_terms_and_only_once(fetch, mirror):
    said = fetch(mirror.address).stdout
    assert "may not resell" in said and "NSF EIA-0196217" in said and "58 downloaded" in said
    assert {file.name: file.read_text() for file in fetch.folder.iterdir()} == {name: clip(name) for name in NAMES}
    assert len(mirror.asked) == 58
    assert '"downloaded":0,"already_there":58' in fetch(mirror.address, "--json").stdout
    assert len(mirror.asked) == 58


@pytest.mark.parametrize("ending", ["/", "/data", "/data/016/", "/data/016/16_02.bvh", "/flat", "folder"])
def test_the_address_may_name_any_level(fetch, mirror, ending):
    fill(fetch.folder, NAMES[2:])
    fill(mirror.clips.parents[1] / "flat", NAMES[:2])
    fetch(mirror.clips if ending == "folder" else mirror.address + ending)
    assert fetch.held() == NAMES


def test_a_damaged_file_is_fetched_again(fetch, mirror):
    fill(fetch.folder, NAMES)
    (fetch.folder / "16_07.bvh").write_text(clip("16_07.bvh")[:-20])
    assert "16_07.bvh: it is cut off after 3 of 5 frames" in fetch(mirror.address).stderr
    assert mirror.asked == ["/copy/data/016/16_07.bvh"]
    assert (fetch.folder / "16_07.bvh").read_text() == clip("16_07.bvh")


def test_bad_clips_are_named_and_not_kept(fetch, mirror):
    fill(fetch.folder, NAMES[8:])
    (mirror.clips / "16_01.bvh").write_text("<html>Sign in to use this network</html>")
    (mirror.clips / "16_03.bvh").unlink()
    (mirror.clips / "16_04.bvh").write_text(clip("16_04.bvh")[:-20])
    mirror.broken_off = "16_05.bvh"
    bad = ["16_01.bvh", "16_03.bvh", "16_04.bvh", "16_05.bvh"]
    message = fetch(mirror.address, code=2).stderr
    assert "4 of 58" in message and ", ".join(bad) in message and "not a BVH clip" in message
    assert fetch.held() == [name for name in NAMES if name not in bad]


def test_a_wrong_address_is_given_up_early(fetch, mirror):
    message = fetch(mirror.address + "/elsewhere", code=2).stderr
    assert "no usable 16_01.bvh" in message and "404" in message
    assert len(mirror.asked) < 10 and fetch.held() == []


def test_offline_says_so(fetch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        message = fetch(f"http://127.0.0.1:{deaf.getsockname()[1]}", code=2).stderr
    assert "cannot be reached" in message and "online" in message and fetch.held() == []


def test_missing_curl_and_bad_words_are_named(gambol, fetch, mirror, tmp_path):
    assert '"curl" is not installed' in fetch(mirror.address, code=2, env={"PATH": str(tmp_path)}).stderr
    assert "neither an address nor a folder" in fetch(tmp_path / "absent", code=2).stderr
    gambol.refuses("fetch", "cnu", "--from", mirror.address, saying=['"cnu"', "fetch cmu"])
    assert mirror.asked == []
