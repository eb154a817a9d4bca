"""Merges of revisions that the editors made."""

import numpy as np
from editors import BinaryFbx, edit_file


class Merger:
    def __init__(self, gambol, folder):
        self.gambol, self.folder = gambol, folder
        self.conflicts, self.output, self.inputs = [], None, []

    def __call__(self, base, ours, theirs, *flags, code=0):
        """Returns the result, opened in an editor. `conflicts` has those that are open."""
        sides = zip(("base", "ours", "theirs"), (base, ours, theirs), strict=True)
        self.inputs = [side.save(self.folder / (name + side.suffix)) for name, side in sides]
        self.output = self.folder / ("merged" + ours.suffix)
        self.conflicts = self.gambol.json("merge", *self.inputs, "-o", self.output, *flags, code=code)["conflicts"]
        return edit_file(self.output)

    def listed(self, *keys):
        return [tuple(conflict[key] for key in keys) for conflict in self.conflicts]


def stored(editor):
    """Every key as the file stores it."""
    if isinstance(editor, BinaryFbx):
        return editor.stored_keys()
    return {key: (times.tobytes(), values.tolist()) for key, (times, values) in editor.curves().items()}


def assert_same_keys(found, wanted):
    found, wanted = stored(found), stored(wanted)
    assert found.keys() == wanted.keys()
    assert [key for key in wanted if found[key] != wanted[key]] == []


def moving(editor, least=12):
    """The rotations that have at least this many keys."""
    return sorted(key for key, (times, _) in editor.curves().items() if key[2] == "rotation" and len(times) >= least)


def change_in(editor, base, key):
    """The times of a curve, and how far its first number is from the base's at each."""
    (times, values), (_, old) = editor.curves()[key], base.curves()[key]
    return times, (values.astype(float) - old.astype(float)).reshape(len(times), -1)[:, 0]


def poses(gambol, file, times, *flags):
    """times x joints x 3, with the joints in the order of their names."""
    found = [gambol.json("pose", file, "--time", time, *flags)["joints"] for time in times]
    return np.array([[pose[name] for name in sorted(pose)] for pose in found])
