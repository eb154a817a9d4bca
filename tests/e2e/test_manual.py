"""The manual's commands are run as they are written, and what it links to and names is there."""

import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import jsonschema
import manual_files
import pytest
from serving import Studio
from test_cluster import Nodes

import gambol as g

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
FENCE = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.M | re.S)

# What is not run here, by how it starts. Its syntax is still checked. Outside the blocks, docs/installing.md has
# `./run package` and what installs its results (test_packages.py) and the completions (test_completion.py).
NOT_RUN = {
    r"\./run$": "it installs and builds: test_run_script.py",
    r"\./run (test|lint|fuzz)\b": ".ci/run runs these",
    r"\./run races": "it builds everything again, to run tests that run anyway",
    r"\./run bench|node bench/|(PYTHONPATH=\S+ )?bench/": "benchmarks take minutes; their filters are checked below",
    r"cmake ": "it builds: test_embed.py",
    r"pixi ": "it downloads a compiler and builds everything again",
    r"git (difftool|mergetool)": "they wait for a person: test_git.py",
    r"gambol studio .*--(share|tablet)": "it listens to the network: studio/tests/share-guards.spec.ts",
    r"dask ": "they listen to the network; dask_node.py starts the same two on loopback",
    r"(job=\$\()?sbatch |deadlinecommand |import outline": "they need a render farm",
}
EXIT_1 = re.compile(r"(gambol|\./run) diff |gambol merge \S+ \S+ \S+ -o \S+$|git merge side")
FILM = re.compile(r"-o \S+\.(mp4|gif)\b")
SMALL_FILM = {"--fps": "2", "--size": "320x180"}
CLUSTER = "tcp://HOST:8786"
IN_BLENDER = """
import sys
sys.path.insert(0, {tests!r})
from blender_addon_scene import empty_scene, install, mannequin
install({archive!r})
empty_scene()
hero = mannequin()[0]
hero.name = "Hero"
{code}
assert hero.animation_data.action
"""


class Block(NamedTuple):
    language: str
    file: str
    text: str


def blocks(page):
    return [Block(*found) for found in FENCE.findall(PAGES[page].read_text())]


def prose(page):
    return FENCE.sub("", page.read_text())


def commands(page):
    found = []
    for language, _, text in blocks(page):
        if language == "sh":
            found += text.replace("\\\n", "").splitlines()
        elif language == "console":
            found += re.findall(r"^\$ (.*)", text, re.M)
    return [command for line in found if (command := re.sub(r"(^|\s+)# .*", "", line))]


def scripts(page):
    return [block.text for block in blocks(page) if block.language == "python"]


def quoted(page):
    """The page's commands, and all that its text sets as code."""
    return commands(page) + re.findall(r"`([^`]+)`", prose(PAGES[page]))


def is_run(code):
    return not any(re.match(start, code) for start in NOT_RUN)


class Reader:
    """Someone at a shell, in a folder that has the files which the manual speaks of."""

    def __init__(self, folder, gambol):
        self.folder, self.program = folder, gambol.path
        for name in ("examples", "integrations"):
            shutil.copytree(ROOT / name, folder / name)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(ROOT / name, folder)
        programs = folder / ".bin"
        programs.mkdir()
        mirror = shlex.quote(str(folder / "mirror"))
        for file in (folder / "run", programs / "gambol"):
            offline = f'[ "$1" = fetch ] && set -- "$@" --from {mirror}'
            file.write_text(f'#!/bin/sh\n{offline}\nexec {shlex.quote(str(gambol.path))} "$@"\n')
            file.chmod(0o755)
        self.environment = os.environ | {
            "PATH": os.pathsep.join([str(programs), str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": str(Path(g.__file__).parents[1]),
            "GAMBOL_PROGRAM": str(gambol.path),
            "GIT_EDITOR": "true",
            **dict.fromkeys(["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"], os.devnull),
            **dict.fromkeys(["BLENDER_USER_SCRIPTS", "BLENDER_USER_CONFIG"], str(programs)),
        }

    def run(self, *words, code=0):
        options = {"cwd": self.folder, "env": self.environment, "stdin": subprocess.DEVNULL, "timeout": 300}
        done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
        assert done.returncode == code, f"{words[-1]}\nexit {done.returncode}\n{done.stdout}\n{done.stderr}"

    def type(self, command):
        if opened := re.fullmatch(r"(?:gambol|\./run) studio (\S+)", command):
            with Studio(self.program, opened[1], cwd=self.folder) as studio:
                assert studio.ask("/")[0] == 200
            return
        if FILM.search(command):
            command += "".join(f" {flag} {value}" for flag, value in SMALL_FILM.items() if flag not in command)
        outputs = re.findall(r" (?:-o|--html|--picture|--save-handles) ([^\s;]+)", command)
        before = [self.written(name) for name in outputs]
        self.run("bash", "-ec", command, code=1 if EXIT_1.match(command) else 0)
        for name, old in zip(outputs, before, strict=True):
            assert self.written(name) - old, f"{command} did not write {name}"

    def written(self, name):
        """When the files of this name were last replaced. A variable in it stands for anything."""
        return {file.stat().st_mtime_ns for file in self.folder.glob(re.sub(r"\$\w+", "*", name))}

    def run_script(self, code):
        if "import bpy" not in code:
            self.run(sys.executable, "-c", code)
            return
        (archive,) = self.folder.glob("dist/gambol-blender-*.zip")
        code = IN_BLENDER.format(tests=str(Path(__file__).parent), archive=str(archive), code=code)
        self.run("blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr", code)


@pytest.fixture(scope="module")
def stand_ins(gambol, starter_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    manual_files.write(folder, gambol, starter_folder)
    return folder


@pytest.fixture
def cluster(tmp_path_factory):
    nodes = Nodes(tmp_path_factory)
    try:
        nodes.worker()
        yield nodes.address
    finally:
        nodes.close()


@pytest.mark.parametrize("page", [page for page in PAGES if any(map(is_run, commands(page) + scripts(page)))])
def test_the_commands_of_a_page_work_in_their_order(gambol, stand_ins, tmp_path, request, page):
    reader = Reader(shutil.copytree(stand_ins, tmp_path / "work"), gambol)
    text = PAGES[page].read_text()
    address = request.getfixturevalue("cluster") if CLUSTER in text else CLUSTER
    if any(command.startswith("git ") or " HEAD " in command for command in commands(page)):
        manual_files.make_repository(reader.folder)
    for block in blocks(page):
        if block.file:
            (reader.folder / block.file).write_text(block.text)
    for command in filter(is_run, commands(page)):
        reader.type(command.replace(CLUSTER, address))
    if script := "\n".join(filter(is_run, scripts(page))):
        reader.run_script(script.replace(CLUSTER, address))


def test_what_is_not_run_is_well_formed_and_still_in_the_manual():
    shell = [command for page in PAGES for command in commands(page) if not is_run(command)]
    python = [script for page in PAGES for script in scripts(page) if not is_run(script)]
    subprocess.run(["bash", "-n"], input="\n".join(shell), text=True, check=True)
    compile("\n".join(python), "the manual", "exec")
    assert [start for start in NOT_RUN if not any(re.match(start, code) for code in shell + python)] == []


def test_json_examples_parse_and_shots_fit_the_schema(gambol):
    schema = json.loads(gambol("schema").stdout)
    for page in PAGES:
        for text in (block.text for block in blocks(page) if block.language == "json"):
            example = json.loads(text if text.startswith("{") else f"{{{text}}}")
            if example.keys() & {"library", "agents", "crowds"}:
                jsonschema.validate({"library": {"starter": True}} | example, schema)


@pytest.fixture(scope="module")
def helps(gambol):
    """The help of every command, by its words."""

    def below(*words):
        text = gambol(*words, "--help").stdout
        names = re.findall(r"^  (\S+)", text.partition("Subcommands:")[2], re.M)
        return functools.reduce(dict.__or__, (below(*words, name) for name in names), {" ".join(words): text})

    return below()


def test_the_reference_lists_every_command_with_its_page(helps):
    table = PAGES["command-line.md"].read_text().split("\n## ")[1]
    cells = re.findall(r"^\| (`.+`) \| \S.* \| \[.+\) \|$", table, re.M)
    listed = [name for cell in cells for name in re.findall("`(.+?)`", cell)]
    assert sorted(listed) == sorted(name for name, text in helps.items() if "Subcommands:" not in text)


def test_commands_in_the_text_have_the_options_that_they_are_given(helps):
    names = "|".join(sorted(filter(None, helps), key=len, reverse=True))
    for page in PAGES:
        for code in quoted(page):
            if found := re.match(rf"(?:gambol )?({names})(?: |$)", code):
                assert set(re.findall(r" (--[\w-]+)", code)) <= set(re.findall(r"--[\w-]+", helps[found[1]])), code
            else:
                assert not re.match("gambol [a-z]", code), f"{page}: {code}"


def test_benchmark_filters_find_their_cases(unavailable):
    program = ROOT / "build/bin/gambol-bench"
    if not program.exists():
        unavailable("gambol-bench is not built")
    cases = subprocess.check_output([program, "--benchmark_list_tests"], text=True)
    filters = [
        each for page in PAGES.values() for each in re.findall(r"benchmark_filter='?([^\s'`]+)", page.read_text())
    ]
    assert filters
    for pattern in filters:
        start, choices = re.fullmatch(r"(\^?)\(?(.*?)\)?", pattern).groups()
        for choice in choices.split("|"):
            assert re.search(start + choice, cases, re.M), pattern


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_links_and_the_projects_paths_lead_somewhere():
    broken, reached = [], {PAGES["README.md"]}
    for name, page in PAGES.items():
        for link in re.findall(r"\]\((?!https?:)(.+?)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            reached.add(target)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{name}: {link}")
        for code in quoted(name):
            paths = re.findall(r"(?<![\w/])(?:apps|bench|cmake|examples|scripts|src/gambol|tests)/[a-z][\w./-]*", code)
            broken += [f"{name}: {path}" for path in paths if not (ROOT / path).exists()]
    assert not broken, "\n".join(broken)
    assert [file.name for file in (ROOT / "docs").iterdir() if file not in reached] == []
