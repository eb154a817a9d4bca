#!/usr/bin/python3
"""Runs clang-tidy on C++ sources, and remembers by content which ones passed.

A file is checked again when it, a project header that it includes, its flags, the settings or clang-tidy change.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gambol"
# From version 22 it does not look inside system headers, which halves its time on a file with Eigen.
TIDY = os.environ.get("CLANG_TIDY", str(TOOLS / "clang-tidy/bin/clang-tidy"))
PASSED = TOOLS / "tidy"
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
INCLUDE_FOLDERS = [ROOT / "src", ROOT / "apps", ROOT / "tests", ROOT]


@functools.cache
def direct_includes(file: Path) -> list[Path]:
    names = [name.decode() for name in INCLUDE.findall(file.read_bytes())]
    places = [folder / name for name in names for folder in [file.parent, *INCLUDE_FOLDERS]]
    return [place.resolve() for place in places if place.is_file()]


def fingerprint(source: Path, settings: bytes) -> str:
    files = [source]
    for file in files:
        files += [header for header in dict.fromkeys(direct_includes(file)) if header not in files]
    return hashlib.sha256(b"\0".join([settings, *(file.read_bytes() for file in files)])).hexdigest()


def passes(source: Path, mark: Path, compiled: bool) -> bool:
    # A source that this build does not compile, such as an example, borrows the flags of its nearest neighbour.
    borrowed = [] if compiled else [f"--extra-arg=-I{ROOT / 'src'}"]
    # The flags are GCC's, Google Benchmark's macros use __COUNTER__, and libstdc++ 12's stable_sort calls what it has
    # itself deprecated. GCC reports the project's own use of deprecated things.
    silenced = ["unknown-warning-option", "c2y-extensions", "deprecated-declarations"]
    quiet = ["--quiet", *(f"--extra-arg=-Wno-{name}" for name in silenced)]
    command = [TIDY, "-p", str(ROOT / "build"), *quiet, *borrowed, str(source)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout or done.stderr, flush=True)
    else:
        mark.touch()
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--full", action="store_true", help="also check what has passed before")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()

    database = json.loads((ROOT / "build/compile_commands.json").read_text())
    flags = {Path(entry["file"]).resolve(): entry["command"].replace(str(ROOT), "") for entry in database}
    version = subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout.split(b"Host")[0]
    settings = version + (ROOT / ".clang-tidy").read_bytes()
    PASSED.mkdir(parents=True, exist_ok=True)

    due = []
    for source in (path.resolve() for path in arguments.sources):
        meaningful = sorted(re.findall(r" -(?:D|std=|march=)\S+", flags.get(source, "")))
        mark = PASSED / fingerprint(source, settings + "".join(meaningful).encode())
        if arguments.full or not mark.exists():
            due.append((source, mark, source in flags))
    with ThreadPoolExecutor(arguments.jobs) as pool:
        failed = list(pool.map(lambda job: passes(*job), due)).count(False)
    print(f"clang-tidy: {len(due)} files checked, {failed} at fault, {len(arguments.sources) - len(due)} unchanged")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
