"""Run by puppet_libigl.sh. Times are CPU seconds over all threads."""

import json
import os
import subprocess
import sys
import tempfile
import time

import igl
import numpy as np

HANDLES = 8  # The first vertices of each mesh.


def compare(program: str, size: str, folder: str) -> None:
    done = subprocess.run(
        [program, f"--benchmark_filter=^puppet_weights/{size}$", "--benchmark_format=json"],
        env={**os.environ, "GAMBOL_BENCH_MESHES": folder},
        capture_output=True,
        check=True,
    )
    ours = json.loads(done.stdout)["benchmarks"][0]["cpu_time"] / 1000
    vertices = np.loadtxt(f"{folder}/{size}.vertices")
    vertices /= np.ptp(vertices, axis=0).max()
    triangles = np.loadtxt(f"{folder}/{size}.triangles", dtype=np.int64)

    seconds: list[float] = []
    while sum(seconds) < 1:
        start = time.process_time()
        weights = igl.bbw(vertices, triangles, np.arange(HANDLES), np.eye(HANDLES))
        seconds.append(time.process_time() - start)
    theirs = min(seconds)
    weights /= weights.sum(axis=1, keepdims=True)
    difference = np.abs(weights - np.loadtxt(f"{folder}/{size}.csv", delimiter=",")).max()
    print(f"{len(vertices):8} {theirs:10.3f} {ours:10.4f} {theirs / ours:7.1f} {difference:11.1e}", flush=True)


if __name__ == "__main__":
    print("vertices   libigl s   gambol s   ratio  difference")
    with tempfile.TemporaryDirectory() as scratch:
        for vertex_count in sys.argv[2:] or ["1000", "20000"]:
            compare(sys.argv[1], vertex_count, scratch)
