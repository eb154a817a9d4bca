"""Fixtures for tests that drive the built program, as its users do."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def _unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(f"CI must not skip: {reason}")
    pytest.skip(reason)


class Gambol:
    path = Path(os.environ.get("GAMBOL_PROGRAM", ROOT / "build/bin/gambol"))

    def __call__(self, *arguments, code=0, **options):
        done = subprocess.run([self.path, *map(str, arguments)], capture_output=True, text=True, check=False, **options)
        assert done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def json(self, *arguments, code=0):
        return json.loads(self(*arguments, "--json", code=code).stdout)

    def refuses(self, *arguments, saying):
        """Bad input: exit 2, nothing on standard output, and one message with all of `saying`."""
        done = self(*arguments, code=2)
        errors = [line for line in done.stderr.splitlines() if "warning:" not in line]
        assert done.stdout == "" and len(errors) == 1, done.stderr
        for part in saying:
            assert part in errors[0]
        return errors[0]


@pytest.fixture(scope="session")
def gambol(tmp_path_factory):
    os.environ["GAMBOL_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    return Gambol()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def unavailable():
    """Call with a reason to skip for want of an outside reader. In CI that is a failure."""
    return _unavailable


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("GAMBOL_CORPUS", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        _unavailable("no corpus of real files: set GAMBOL_CORPUS to one")
    return folder.resolve()


@pytest.fixture(scope="session")
def judges(corpus):
    """The independent judges that stand beside the corpus."""
    if not (corpus.parent / "tools/judge.py").exists():
        _unavailable("no tools/ folder beside the corpus")
    return corpus.parent / "tools"


@pytest.fixture(scope="session")
def starter_folder(gambol, tmp_path_factory):
    """The generated clips, as BVH files."""
    folder = tmp_path_factory.mktemp("starter")
    gambol("starter", folder)
    (folder / "mannequin.glb").unlink()
    return folder
