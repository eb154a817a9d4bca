"""The drivers and the two tools, under real git and git-lfs."""

import base64
import json
import os
import re
import shutil
import struct
import subprocess
import urllib.parse
import urllib.request

import numpy as np
import pytest
from revising import Bvh, Glb

NAME = "my clips/it's a -walk"


class Repository:
    def __init__(self, gambol, folder):
        self.program, self.folder = gambol, folder
        (folder / "my clips").mkdir(parents=True)
        who = {f"GIT_{role}_{part}": "a@b" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
        ours = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        self.env = {**ours, **who, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true"}
        for name in ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"):
            self.env.pop(name, None)
        self.git("init", "-b", "main")

    def git(self, *words, code=0):
        done = subprocess.run(["git", *words], cwd=self.folder, env=self.env, capture_output=True, check=False)
        text = (done.stdout + done.stderr).decode(errors="replace")
        assert done.returncode == code, text
        return text

    def gambol(self, *words, code=0, below=""):
        return self.program(*words, code=code, cwd=self.folder / below, env=self.env).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Edit")


def packet_head(packet):
    return json.loads(packet[4 : 4 + struct.unpack_from("<I", packet)[0]])


def strays_from_file(preview, asset):
    """How far a preview's joints are from the file's, on the frame in its middle, which the edits reach."""
    head = packet_head(preview)
    motion, names = head["motion"], [joint["name"] for joint in head["rig"]["joints"]]
    start = 4 + struct.unpack_from("<I", preview)[0] + motion["matrices"]["at"]
    places = np.frombuffer(preview, "<f4", motion["matrices"]["count"], start).reshape(motion["frames"], -1, 4, 3)
    frame = motion["frames"] // 2
    clip = [] if asset.file.suffix == ".bvh" else ["--clip", "Run"]
    time = motion["start"] + frame / motion["fps"]
    joints = json.loads(asset.repository.gambol("pose", asset.file, "--time", time, "--json", *clip))["joints"]
    return np.abs(places[frame, :, 3] - [joints[name] for name in names]).max()


class Tool:
    """`git difftool` or `git mergetool`, waiting on a studio that the test uses as its page would."""

    def __init__(self, repository, *words):
        self.git = subprocess.Popen(
            ["git", *words],
            cwd=repository.folder,
            env=repository.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = urllib.parse.urlsplit(next(line for line in self.git.stdout if line.startswith("http")).strip())
        self.place = dict(urllib.parse.parse_qsl(self.address.fragment.partition("?")[2]))

    def ask(self, route, body=None, **query):
        words = urllib.parse.urlencode({**self.place, **query}, quote_via=urllib.parse.quote)
        address = f"http://{self.address.netloc}/api/diff/{route}?{self.address.query}&{words}"
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(address, None if body is None else json.dumps(body).encode()) as answer:
            return answer.read()

    def account(self):
        return [line["text"] for line in packet_head(self.ask("review"))["account"]]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.ask("tool/done", {})
        self.git.communicate(timeout=60)


class Asset:
    """One animation in the repository, in any format, with two joints to edit."""

    def __init__(self, repository, source, extension):
        self.repository, self.source = repository, source
        self.path = f"{NAME}.{extension}"
        self.file = repository.folder / self.path

    def write(self, *edits, file=None):
        file = file or self.file
        if self.source.suffix == ".glb":
            take = Glb(self.source)
            for joint, degrees in edits:
                take.turn("Run", joint, slice(4, 8), degrees)
            return take.save(file)
        take = Bvh(self.source)
        for joint, degrees in edits:
            take.turn(joint, 0.6, 0.8, degrees)
        if file.suffix == ".bvh":
            return take.save(file)
        self.repository.gambol("convert", take.save(self.repository.folder.parent / "take.bvh"), file)
        return file

    def holds(self, *edits):
        wanted = self.write(*edits, file=self.repository.folder.parent / f"wanted{self.file.suffix}")
        return self.repository.gambol("diff", wanted, self.file).startswith("equivalent")

    def branch(self, ours, theirs):
        self.repository.git("checkout", "-b", "side")
        self.write(theirs)
        self.repository.commit()
        self.repository.git("checkout", "main")
        self.write(ours)
        self.repository.commit()


@pytest.fixture
def repository(gambol, tmp_path):
    return Repository(gambol, tmp_path / "the repository")


@pytest.fixture
def asset(request, repository, corpus, unavailable):
    extension, _, lfs = request.param.partition(" ")
    if lfs:
        if not shutil.which("git-lfs"):
            unavailable("git-lfs is not installed")
        repository.git("lfs", "install", "--local")
        repository.git("lfs", "track", "*.bin" if extension == "gltf" else f"*.{extension}")
    source = corpus / ("mocap/cmu/16_35.bvh" if extension in ("bvh", "fbx") else "revisions/fox_run_fix/old.glb")
    made = Asset(repository, source, extension)
    made.write()
    repository.gambol("git-setup")
    repository.commit()
    return made


every_kind = pytest.mark.parametrize("asset", ["bvh", "glb", "gltf", "fbx", "glb lfs", "gltf lfs"], indirect=True)
HEAD, HIPS = ("Head", 20), ("Hips", 10)


def test_set_up_twice_after_lfs_and_undone(repository):
    attributes = repository.folder / ".gitattributes"
    attributes.write_text("*.png binary")
    assert "now" in repository.gambol("git-setup", below="my clips")
    first = attributes.read_text(), repository.git("config", "--local", "--list")
    assert "already" in repository.gambol("git-setup")
    assert (attributes.read_text(), repository.git("config", "--local", "--list")) == first
    attributes.write_text(first[0] + "*.glb filter=lfs diff=lfs merge=lfs -text\n")
    for name in ("a.glb", "b c/d.BVH", "e.gltf", "f.fbx"):
        assert repository.git("check-attr", "diff", "merge", "--", name).count(": gambol") == 2
    repository.gambol("git-setup", "--remove")
    assert "gambol" not in (attributes.read_text() + repository.git("config", "--local", "--list")).lower()
    assert attributes.read_text().startswith("*.png binary\n")


def test_set_up_needs_a_repository(gambol, tmp_path):
    done = gambol(
        "git-setup", code=2, cwd=tmp_path, env={**os.environ, "GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}
    )
    assert "git init" in done.stderr


def test_a_gltf_that_names_an_impossible_file_does_not_end_the_diff(repository):
    repository.gambol("git-setup")
    for length in (4, 8):
        buffers = [{"uri": "long" * 100 + ".bin", "byteLength": length}]
        (repository.folder / "a.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, "buffers": buffers}))
        if length == 4:
            repository.commit()
    assert "diff --gambol a/a.gltf" in repository.git("diff")


@every_kind
def test_diff_log_show_and_history(asset):
    repository, told = asset.repository, "Head turned up to 20°"
    asset.write(HEAD)
    assert told in repository.git("diff") and told in repository.gambol("diff", asset.path, code=1)
    repository.git("add", "-A")
    assert told in repository.git("diff", "--cached")
    repository.commit()
    asset.write(HEAD, HIPS)
    repository.commit()
    for text in (
        repository.git("diff", "HEAD~2", "HEAD~1"),
        repository.git("show", "--ext-diff", "HEAD~1"),
        repository.gambol("diff", "HEAD~2", "HEAD~1", "--", asset.path, code=1),
        repository.gambol("diff", "HEAD~2..HEAD~1", "--", asset.file.name, code=1, below="my clips"),
    ):
        assert told in text and "Hips" not in text
    for text in (repository.git("show", "HEAD~1"), repository.git("log", "-p", "-1", "HEAD~1")):
        lines = [line for line in text.splitlines() if line[:1] in "+-" and line[1:2] not in "+-"]
        assert lines and all("Head rotation from 0." in line or line[1:].startswith("file:") for line in lines)
    assert repository.gambol("diff", "HEAD", "--", asset.path) == "equivalent\n"


@pytest.mark.parametrize("asset", ["glb lfs"], indirect=True)
def test_files_added_renamed_damaged_and_deleted(asset):
    repository = asset.repository
    repository.env["GIT_LFS_SKIP_SMUDGE"] = "1"  # git then hands the drivers pointers.
    assert "clip Run added" in repository.git("show", "--ext-diff") and "+Run: Head" in repository.git("show")
    repository.git("mv", asset.path, "moved.glb")
    assert "its content is the same" in repository.git("diff", "--cached")
    repository.commit()
    (repository.folder / "moved.glb").write_bytes(b"glTF and no more")
    assert "cannot be read" in repository.git("diff")
    (repository.folder / "moved.glb").unlink()
    assert "clip Run removed" in repository.git("diff")
    repository.commit()
    assert "clip Run removed" in repository.gambol("diff", "HEAD~1", "HEAD", "--", "moved.glb", code=1)
    repository.gambol("diff", "HEAD~1", "HEAD", "--", "never.glb", code=2)
    repository.gambol("diff", "HEAD~9", "HEAD", "--", "moved.glb", code=2)


@every_kind
def test_merge_rebase_and_cherry_pick_combine_edits(asset):
    asset.branch(HEAD, HIPS)
    asset.repository.git("tag", "start")
    for verb in ("merge", "cherry-pick", "rebase"):
        asset.repository.git("reset", "--hard", "start")
        asset.repository.git(verb, "side")
        assert asset.holds(HEAD, HIPS) and asset.repository.git("status", "--porcelain") == ""
        if "filter=lfs" in (asset.repository.folder / ".gitattributes").read_text():
            assert "OK" in asset.repository.git("lfs", "fsck", "--pointers", "--objects")


@every_kind
def test_a_conflict_leaves_ours_and_can_be_settled(asset):
    repository = asset.repository
    asset.branch(HEAD, ("Head", -30))
    assert "Head rotation" in repository.git("merge", "side", code=1)
    assert asset.holds(HEAD)
    repository.git("diff")
    (conflicted,) = repository.git("diff", "--name-only", "-z", "--diff-filter=U").split("\0")[:1]
    repository.gambol("merge", conflicted, "--theirs", 1)
    repository.commit()
    assert asset.holds(("Head", -30))


@pytest.mark.parametrize("asset", ["gltf"], indirect=True)
def test_both_sides_change_a_gltf_and_its_data(asset):
    repository = asset.repository
    for branch, edit, clip in (("side", HIPS, 1), ("other", HEAD, 2)):
        repository.git("checkout", "-b", branch, "main")
        take = Glb(asset.source).turn("Run", edit[0], slice(4, 8), edit[1])
        take.root["animations"][clip]["name"] = branch
        take.save(asset.file)
        repository.commit()
    repository.git("merge", "side")
    text = repository.gambol("diff", "main", "HEAD", "--", asset.path, code=1)
    assert all(words in text for words in ("renamed side", "renamed other", "Head turned", "Hips turned"))


@pytest.mark.parametrize("asset", ["bvh"], indirect=True)
def test_a_damaged_side_is_a_conflict_that_keeps_ours(asset):
    asset.branch(HEAD, HIPS)
    asset.repository.git("checkout", "side")
    asset.file.write_text("HIERARCHY\n")
    asset.repository.commit()
    asset.repository.git("checkout", "main")
    assert "is left as ours" in asset.repository.git("merge", "side", code=1) and asset.holds(HEAD)


@pytest.mark.parametrize("asset", ["bvh", "gltf", "glb lfs"], indirect=True)
def test_difftool_opens_what_git_compares(asset):
    repository = asset.repository
    asset.write(HEAD)
    repository.commit()
    asset.write(HEAD, HIPS)
    for words, revisions in ((["HEAD~1", "HEAD"], ["HEAD~1", "HEAD"]), (["--tool=gambol"], ["HEAD"])):
        with Tool(repository, "difftool", *words) as tool:
            assert tool.place["old"] == tool.place["new"] == asset.path
            assert tool.account() == repository.gambol("diff", *revisions, "--", asset.path, code=1).splitlines()
        assert tool.git.returncode == 0
    assert ".gambol" not in repository.git("status", "--porcelain")
    assert not list((repository.folder / ".gambol/revisions").iterdir())


@pytest.mark.parametrize("asset", ["bvh"], indirect=True)
def test_difftool_with_other_formats_and_other_tools(asset):
    repository = asset.repository
    notes, mesh = repository.folder / "notes.txt", repository.folder / "prop.obj"
    for text, height in (("before", 1), ("after", 2)):
        repository.git("add", "-A")
        notes.write_text(f"{text}\n")
        mesh.write_text(f"v 0 0 0\nv 1 0 0\nv 0 {height} 0\nf 1 2 3\n")
    assert "+after" in repository.git("difftool", "-y", "--", notes.name)
    with Tool(repository, "difftool", "-y", "--", mesh.name) as tool:
        assert any("1 vertex of 3 moved" in line for line in tool.account())
    asset.write(HEAD)
    repository.git("config", "difftool.mine.cmd", 'echo "mine got $MERGED"')
    assert f"mine got {asset.path}" in repository.git("difftool", "-y", "--tool=mine", "--", asset.path)


@pytest.mark.parametrize("asset", ["bvh", "gltf", "glb lfs"], indirect=True)
def test_mergetool_fails_when_given_up_and_succeeds_when_saved(asset):
    repository = asset.repository
    asset.branch(HEAD, ("Head", -30))
    repository.git("merge", "side", code=1)
    with Tool(repository, "mergetool") as tool:
        (conflict,) = json.loads(tool.ask("merge"))["conflicts"]
        assert conflict["joint"] == "Head"
        tool.ask("merge/takes", {"takes": [1]})
    assert tool.git.returncode == 1 and asset.holds(HEAD) and repository.git("ls-files", "--unmerged")
    with Tool(repository, "mergetool") as tool:
        merge = json.loads(tool.ask("merge"))
        assert merge["takes"] == [1]
        preview = tool.ask("merge/preview", {"takes": [1], "clip": ["Run"]})
        tool.ask("merge/save", {"takes": [1]}, version=merge["version"])
    assert tool.git.returncode == 0 and not repository.git("ls-files", "--unmerged")
    assert strays_from_file(preview, asset) < 1e-5
    repository.git("merge", "--continue")
    assert asset.holds(("Head", -30)) and repository.git("status", "--porcelain", "--untracked-files=no") == ""


def test_set_up_keeps_a_chosen_merge_tool(repository):
    repository.git("config", "merge.tool", "meld")
    for words in ([], ["--remove"]):
        repository.gambol("git-setup", *words)
        assert repository.git("config", "merge.tool") == "meld\n"


@pytest.mark.parametrize("asset", ["gltf lfs"], indirect=True)
def test_a_review_page_of_two_commits(asset):
    repository, page = asset.repository, asset.repository.folder.parent / "review.html"
    asset.write(HEAD)
    repository.commit()
    told = repository.gambol("diff", "HEAD~1", "HEAD", "--html", page, "--", asset.path, code=1)
    review = packet_head(base64.b64decode(re.search('id="data"[^>]*>([^<]*)<', page.read_text())[1]))["review"]
    assert [line["text"] for line in review["account"]] == told.splitlines()
    assert review["titles"] == [f"{asset.file.name} at HEAD~1", f"{asset.file.name} at HEAD"]
    repository.gambol("diff", "HEAD~1", "HEAD", "--html", asset.path, "--", asset.path, code=2)
    assert asset.holds(HEAD)
