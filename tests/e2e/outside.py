"""Readers that share no code with Gambol: the Khronos glTF validator, Blender and the judges' own."""

import functools
import importlib.util
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np


def _run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def gltf_errors(*paths):
    """One line for each error that the validator finds in these files."""
    return json.loads(_run("node", Path(__file__).with_name("validate_gltf.mjs"), *paths))


def run_blender(script, *arguments):
    """Runs a Python file in an empty Blender; its arguments follow "--" in sys.argv."""
    _run("blender", "-b", "--factory-startup", "--python-exit-code", 1, "-P", script, "--", *arguments)


def blender_joints(judges, path, fps=30):
    """{joint: frames x 3} in world space with Y up, as Blender plays the first clip of a BVH, glTF or FBX file."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "joints.json"
        run_blender(judges / "blender_joints.py", path, result, fps)
        return {name: np.array(track) for name, track in json.loads(result.read_text())["joints"].items()}


@functools.cache
def motion_reader(judges):
    """The judges' module that reads BVH and GLB into world-space tracks."""
    spec = importlib.util.spec_from_file_location("motion", judges / "motion.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
