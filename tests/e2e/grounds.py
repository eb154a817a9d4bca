"""Builds grounds as triangles, and measures a take's feet against them by casting rays with numpy alone."""

import numpy as np
from solving import solve

SIDES = ("Left", "Right")


def quads(*corners):
    return [triangle for a, b, c, d in corners for triangle in ((a, b, c), (a, c, d))]


def strip(profile, half_width=2):
    """A ground that is the same at every x, from (z, y) points."""
    pairs = zip(profile, profile[1:], strict=False)
    w = half_width
    return quads(*[((-w, y, z), (-w, y2, z2), (w, y2, z2), (w, y, z)) for (z, y), (z2, y2) in pairs])


def stairs(count, rise, going, start=4):
    risers = [(start + step * going, (step + top) * rise) for step in range(count) for top in (0, 1)]
    return strip([(-3, 0), *risers, (20, count * rise)])


def block(height, start, length):
    return strip([(-3, 0), (start, 0), (start, height), (start + length, height), (start + length, 0), (20, 0)])


def field(height, cell=0.5):
    """A height function of x and z over 8 by 20 m."""
    cells = [(x, z) for x in np.arange(-4, 4, cell) for z in np.arange(-3, 17, cell)]
    rims = [[(x, z), (x, z + cell), (x + cell, z + cell), (x + cell, z)] for x, z in cells]
    return quads(*[[(x, height(x, z), z) for x, z in rim] for rim in rims])


def save(folder, triangles):
    """Every other face is wound the wrong way round."""
    lines = [f"v {x} {y} {z}" for triangle in triangles for x, y, z in triangle]
    lines += [f"f {3 * face + 1} {3 * face + 2 + face % 2} {3 * face + 3 - face % 2}" for face in range(len(triangles))]
    (folder / "ground.obj").write_text("\n".join(lines) + "\n")
    return folder / "ground.obj"


def at(x, y, z, time=None):
    return {"type": "position", "at": [x, y, z]} | ({} if time is None else {"time": time})


def heights_under(triangles, points):
    """Of the first face under each point, counting faces up to 0.4 m above it so that a sunken foot shows."""
    a, b, c = np.array(triangles, float).transpose(1, 0, 2)
    b, c = b - a, c - a
    area = b[:, 0] * c[:, 2] - b[:, 2] * c[:, 0]
    a, b, c, area = (values[np.abs(area) > 1e-9] for values in (a, b, c, area))
    x, z = (points[:, None, axis] - a[:, axis] for axis in (0, 2))
    u, v = (x * c[:, 2] - z * c[:, 0]) / area, (z * b[:, 0] - x * b[:, 2]) / area
    y = a[:, 1] + u * b[:, 1] + v * c[:, 1]
    hit = (u > -1e-6) & (v > -1e-6) & (u + v < 1 + 1e-6) & (y < points[:, None, 1] + 0.4)
    return np.where(hit, y, -np.inf).max(axis=1)


class Walked:
    """One agent solved on a ground."""

    def __init__(self, gambol, folder, triangles, constraints, library=None, **more):
        self.triangles, self.file = triangles, save(folder, triangles)
        self.take, self.report = solve(gambol, folder, constraints, library=library, ground=self.file.name, **more)

    def gaps(self, joint):
        return self.take[joint][:, 1] - heights_under(self.triangles, self.take[joint])

    def still(self, joint):
        """The frames that a joint reaches and leaves at under 2 cm/s."""
        slow = np.linalg.norm(np.diff(self.take[joint], axis=0), axis=1) / np.diff(self.take.times) < 0.02
        return np.flatnonzero(slow[1:] & slow[:-1]) + 1

    def clips(self):
        return {use["clip"] for use in self.report["clips"]}

    def clips_between(self, near, far):
        """Those that are on show while the hips are between two values of z."""
        z = self.take["Hips"][:, 2]
        times = self.take.times[(z > near) & (z < far)]
        return {use["clip"] for use in self.report["clips"] if ((times >= use["from"]) & (times < use["to"])).any()}

    def assert_feet_keep_to_it(self, sole):
        """`sole` is the toe joint's height on a level floor."""
        for side in SIDES:
            gaps, still = self.gaps(side + "ToeBase"), self.still(side + "ToeBase")
            assert len(still) > 0.15 * len(gaps), "the foot slides"
            assert np.abs(gaps[still] - sole).max() < 0.01
            assert gaps.min() > sole - 0.01 and self.gaps(side + "Foot").min() > sole
