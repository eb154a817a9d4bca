"""`gambol puppet weights`, against libigl's result and against scipy's bounded least squares."""

import numpy as np
import pytest
from scipy.optimize import lsq_linear

WIDTH, HEIGHT = 21, 7


def grid_obj():
    """Unit squares. Their diagonals have no weight in the cotangent Laplacian, whichever way they are cut."""
    lines = [f"v {x} {y} 0" for y in range(HEIGHT) for x in range(WIDTH)]
    corners = [y * WIDTH + x + 1 for y in range(HEIGHT - 1) for x in range(WIDTH - 1)]
    return "\n".join(lines + [f"f {c} {c + 1} {c + WIDTH + 1} {c + WIDTH}" for c in corners]) + "\n"


def grid_weights(handles):
    def along(count):
        steps = np.diff(np.eye(count), axis=0)
        return steps.T @ steps, np.diag([0.5] + [1] * (count - 2) + [0.5])

    (stiff_x, mass_x), (stiff_y, mass_y) = along(WIDTH), along(HEIGHT)
    laplacian = np.kron(mass_y, stiff_x) + np.kron(stiff_y, mass_x)
    root = laplacian / np.sqrt(np.diag(np.kron(mass_y, mass_x)))[:, None]
    free = np.setdiff1d(np.arange(WIDTH * HEIGHT), np.concatenate(handles))
    weights = np.zeros((WIDTH * HEIGHT, len(handles)))
    for column, vertices in enumerate(handles):
        weights[vertices, column] = 1
        load = -root[:, vertices].sum(axis=1)
        weights[free, column] = lsq_linear(root[:, free], load, bounds=(0, 1), method="bvls", tol=1e-14).x
    return weights / weights.sum(axis=1, keepdims=True)


@pytest.fixture
def arguments(tmp_path):
    def make(handles, mesh=None):
        (tmp_path / "mesh.obj").write_text(mesh or grid_obj())
        (tmp_path / "handles.txt").write_text(handles)
        return (
            "puppet",
            "weights",
            tmp_path / "mesh.obj",
            "--handles",
            tmp_path / "handles.txt",
            "-o",
            tmp_path / "w.csv",
        )

    return make


def test_weights_match_libigl(gambol, corpus, tmp_path):
    case = corpus / "reference/bbw"
    report = gambol.json(
        "puppet", "weights", case / "mesh.obj", "--handles", case / "handles.txt", "-o", tmp_path / "w.csv"
    )
    found, wanted = (np.loadtxt(file, delimiter=",") for file in (tmp_path / "w.csv", case / "weights_normalised.csv"))
    assert (report["vertices"], report["handles"]) == wanted.shape == found.shape
    assert np.abs(found - wanted).max() < 1e-3


def test_points_and_a_bone_match_bounded_least_squares(gambol, arguments):
    words = arguments("# two points, then a bone\r\n64, 20\r\n72-73-74-75\r\n")
    gambol(*words)
    wanted = grid_weights([[64], [20], [72, 73, 74, 75]])
    assert np.abs(np.loadtxt(words[-1], delimiter=",") - wanted).max() < 1e-3


def test_a_piece_with_no_handle_follows_the_nearest(gambol, arguments):
    words = arguments("0 20", grid_obj() + "v 30 0 0\nv 31 0 0\nv 30 1 0\nf -3 -2 -1\nv -5 0 0\nf 1 1 2\n")
    assert "4 vertices are joined to no handle" in gambol(*words).stderr
    assert np.loadtxt(words[-1], delimiter=",")[-4:].tolist() == [[0, 1], [0, 1], [0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("handles", "saying"),
    [
        ("", ["handles.txt", "no handles"]),
        ("3\nfoot\n", ["handles.txt:2", "foot"]),
        ("3\n-1\n", ["handles.txt:2", "from 0"]),
        ("0.5 0.25\n", ["handles.txt:1", "whole numbers"]),
        ("3 147", ["handles.txt", "vertex 147", "0 to 146"]),
        ("3 5 3", ["handles 0 and 2", "vertex 3"]),
    ],
)
def test_bad_handles_are_refused(gambol, arguments, handles, saying):
    words = arguments(handles)
    gambol.refuses(*words, saying=saying)
    assert not words[-1].exists()
