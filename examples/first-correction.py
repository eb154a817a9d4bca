#!/usr/bin/env python3
"""Gives the starter mannequin a thigh muscle that swells whenever its knee bends, from one sculpt.

    python3 examples/first-correction.py FOLDER [PROGRAM]

`inflate` stands in for a sculpting tool: open FOLDER/posed.obj in your own, save it as sculpt.obj, and repeat the
commands that this prints.
"""

import json
import math
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "first-correction")
program = Path(sys.argv[2] if len(sys.argv) > 2 else Path(__file__).parent / "../build/bin/gambol").resolve()


def gambol(words: str) -> str:
    done = subprocess.run([program, *words.split()], cwd=folder, stdout=subprocess.PIPE, text=True, check=True)
    if "--json" not in words:
        print(f"$ gambol {words}\n{done.stdout}", end="", flush=True)
    return done.stdout


def knee_at(time: float) -> tuple[list[float], list[float], list[float]]:
    """The left hip, knee and ankle."""
    joints = json.loads(gambol(f"pose mannequin.glb --clip run --time {time} --json"))["joints"]
    return joints["LeftUpLeg"], joints["LeftLeg"], joints["LeftFoot"]


def inflate(line: str, centre: list[float], radius: float = 0.13, strength: float = 0.6) -> str:
    if not line.startswith("v "):
        return line
    point = [float(word) for word in line.split()[1:4]]
    push = strength * max(1 - (math.dist(point, centre) / radius) ** 2, 0) ** 2
    return "v " + " ".join(f"{at + push * (at - middle):.6f}" for at, middle in zip(point, centre, strict=True))


folder.mkdir(parents=True, exist_ok=True)
gambol("starter .")
time = min((frame / 10 for frame in range(7)), key=lambda time: math.dist(*knee_at(time)[::2]))  # The deepest bend.
gambol(f"pose mannequin.glb --clip run --time {time} -o posed.obj")

hip, knee, _ = knee_at(time)
centre = [0.35 * a + 0.65 * b for a, b in zip(hip, knee, strict=True)]
lines = (folder / "posed.obj").read_text().splitlines()
(folder / "sculpt.obj").write_text("".join(inflate(line, centre) + "\n" for line in lines))

gambol("correct new mannequin.corrections --rest mannequin.glb --replace")
gambol("correct add mannequin.corrections --name left-knee --posed posed.obj --sculpt sculpt.obj")
gambol("correct mirror mannequin.corrections left-knee")
gambol("correct apply mannequin.corrections mannequin.glb --clip jog -o corrected.glb --picture heat.png")
print(f"Look at {folder / 'heat.png'}, or play {folder / 'corrected.glb'}")
