"""Meshes to correct, the shapes that they should take, and readers and writers that share no code with Gambol."""

import struct
from dataclasses import dataclass

import numpy as np
from gltf_files import Opened
from posing import read_obj
from scipy.spatial.transform import Rotation


def write_obj(file, points, faces, decimals=7):
    lines = [f"v {x:.{decimals}f} {y:.{decimals}f} {z:.{decimals}f}" for x, y, z in points]
    lines += ["f " + " ".join(str(vertex + 1) for vertex in face) for face in faces]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join(lines) + "\n")
    return file


def write_pc2(file, frames, start=0, step=1):
    frames = np.asarray(frames, "<f4")
    file.write_bytes(
        struct.pack("<12siiffi", b"POINTCACHE2", 1, frames.shape[1], start, step, len(frames)) + frames.tobytes()
    )
    return file


def read_pc2(file):
    data = file.read_bytes()
    _, _, vertices, _, _, frames = struct.unpack_from("<12siiffi", data)
    return np.frombuffer(data, "<f4", offset=32).reshape(frames, vertices, 3).astype(float)


def longest(offsets):
    return np.linalg.norm(offsets, axis=-1).max()


def error_left(found, wanted, given):
    """The share of the uncorrected RMS error that remains."""
    return np.linalg.norm(np.asarray(found) - wanted) / np.linalg.norm(np.asarray(given) - wanted)


def moved_about(points):
    return Rotation.from_rotvec([0.9, -2.1, 0.4]).apply(np.reshape(points, (-1, 3))).reshape(np.shape(points)) + [
        3,
        -1,
        7,
    ]


def bump(points, centre, radius):
    """1 at the centre, and smoothly 0 from `radius` on; as a column."""
    return (np.clip(1 - ((points - centre) ** 2).sum(1) / radius**2, 0, 1) ** 2)[:, None]


def normals(points, faces):
    _, same = np.unique(points.round(6), axis=0, return_inverse=True)
    same, faces, sums = same.ravel(), np.asarray(faces), np.zeros_like(points)
    crossed = np.cross(points[faces[:, 2]] - points[faces[:, 0]], points[faces[:, -1]] - points[faces[:, 1]])
    np.add.at(sums, same[faces], crossed[:, None])
    return sums[same] / np.maximum(np.linalg.norm(sums[same], axis=1, keepdims=True), 1e-20)


def grid_faces(rows, columns):
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    return np.stack([first, first + 1, first + columns + 1, first + columns], 1)


class Set:
    """A set of corrections, driven through the command line."""

    def __init__(self, gambol, folder, rest, faces):
        self.gambol, self.folder, self.faces, self.file = gambol, folder, faces, folder / "mesh.corrections"
        gambol("correct", "new", self.file, "--rest", write_obj(folder / "rest.obj", rest, faces))

    def __call__(self, command, *arguments):
        return self.gambol("correct", command, self.file, *arguments)

    def adding(self, name, posed, sculpt, faces=None, decimals=7):
        posed = write_obj(self.folder / "posed.obj", posed, self.faces)
        sculpt = write_obj(self.folder / "sculpt.obj", sculpt, self.faces if faces is None else faces, decimals)
        return "correct", "add", self.file, "--name", name, "--posed", posed, "--sculpt", sculpt

    def add(self, name, posed, sculpt, *flags, **export):
        return self.gambol(*self.adding(name, posed, sculpt, **export), *flags)

    def apply(self, frames, *flags):
        cache, output = write_pc2(self.folder / "in.pc2", frames), self.folder / "out.pc2"
        self.report = self.gambol.json("correct", "apply", self.file, cache, "-o", output, *flags)
        return read_pc2(output)

    def apply_to_mesh(self, points, faces):
        self("apply", write_obj(self.folder / "in.obj", points, faces), "-o", self.folder / "out.obj")
        return read_obj(self.folder / "out.obj").points

    def listed(self):
        return self.gambol.json("correct", "list", self.file)


@dataclass
class Hinge:
    """A joint, and the muscle that swells as it bends."""

    bones: list  # That it carries.
    pivot: np.ndarray
    axis: np.ndarray
    muscle: np.ndarray  # The offsets at rest that 120 degrees give.


@dataclass
class Skinned:
    rest: np.ndarray
    faces: np.ndarray
    weights: np.ndarray  # Vertices by bones.
    hinges: list  # Children first.

    def bones(self, angles):
        matrices = np.tile(np.eye(4), (self.weights.shape[1], 1, 1))
        for hinge, angle in zip(self.hinges, angles, strict=True):
            turn = np.eye(4)
            turn[:3, :3] = Rotation.from_rotvec(np.radians(angle) * hinge.axis).as_matrix()
            turn[:3, 3] = hinge.pivot - turn[:3, :3] @ hinge.pivot
            matrices[hinge.bones] = turn @ matrices[hinge.bones]
        return matrices

    def blended(self, angles):
        return np.einsum("vb,bij->vij", self.weights, self.bones(angles))[:, :3]

    def linear(self, *angles, offsets=0):
        matrices = self.blended(angles)
        return np.einsum("vij,vj->vi", matrices[:, :, :3], self.rest + offsets) + matrices[:, :, 3]

    def wanted(self, *angles):
        """Dual-quaternion skinning of the rest shape with its muscles swollen."""
        points = self.rest + sum(
            hinge.muscle * (1 - np.cos(np.radians(angle))) / 1.5
            for hinge, angle in zip(self.hinges, angles, strict=True)
        )
        bones = self.bones(angles)
        real, half = Rotation.from_matrix(bones[:, :3, :3]).as_quat(), bones[:, :3, 3] / 2
        dual = np.c_[real[:, 3:] * half + np.cross(half, real[:, :3]), -(half * real[:, :3]).sum(1)]
        signed = self.weights * np.where(real[self.weights.argmax(1)] @ real.T < 0, -1, 1)
        real, dual = (signed @ part / np.linalg.norm(signed @ real, axis=1, keepdims=True) for part in (real, dual))
        shift = real[:, 3:] * dual[:, :3] - dual[:, 3:] * real[:, :3] + np.cross(real[:, :3], dual[:, :3])
        return Rotation.from_quat(real).apply(points) + 2 * shift

    def pose_space(self, sculpted, *kernel):
        """The baseline: offsets before skinning, interpolated over each joint's own angle; a function of a pose."""

        def before_skinning(pose):
            return np.linalg.solve(self.blended(pose)[:, :, :3], (self.wanted(*pose) - self.linear(*pose))[..., None])[
                ..., 0
            ]

        alone = np.eye(len(self.hinges))
        drivers = [
            pose_interpolator([0, *sculpted], [before_skinning(angle * one) for angle in [0, *sculpted]], *kernel)
            for one in alone
        ]
        return lambda *pose: self.linear(
            *pose, offsets=sum(driver(angle) for driver, angle in zip(drivers, pose, strict=True))
        )


def pose_interpolator(angles, offsets, gaps=1, ridge=1e-6):
    """Gaussians over an angle, `gaps` times as wide as the widest gap between sculpts."""
    angles = np.array(angles, float)
    width = gaps * np.diff(np.sort(angles)).max()

    def kernel(angle):
        return np.exp(-0.5 * ((angle - angles) / width) ** 2)

    inverse = np.linalg.inv(kernel(angles[:, None]) + ridge * np.eye(len(angles)))
    return lambda angle: np.tensordot(inverse @ kernel(angle), offsets, 1)


def limb(rings=61, sides=16, blend=0.08, radius=0.05):
    """An open tube of quads, 0.9 m along X, split at a seam, with hinges at 0.3 and 0.6 m."""
    along, turn = (
        grid.ravel()
        for grid in np.meshgrid(np.linspace(0, 0.9, rings), np.linspace(0, 2 * np.pi, sides + 1), indexing="ij")
    )
    outwards = np.stack([0 * along, np.cos(turn), np.sin(turn)], 1)
    rest = radius * outwards + along[:, None] * [1, 0, 0]
    past = [np.clip((along - x) / (2 * blend) + 0.5, 0, 1) for x in (0.3, 0.6)]
    first, second = (share**2 * (3 - 2 * share) for share in past)
    hinges = [
        Hinge(
            bones, np.array([x, 0, 0]), np.array([0, 0, 1]), 0.02 * outwards * bump(rest, [x - 0.13, radius, 0], 0.12)
        )
        for x, bones in ((0.6, [2]), (0.3, [1, 2]))
    ]
    return Skinned(rest, grid_faces(rings, sides + 1), np.stack([1 - first, first - second, second], 1), hinges)


def cesium_man(corpus):
    """The real mesh and skin weights, with Y up, hinged at the left knee and hip."""
    file = Opened(corpus / "characters/gltf/CesiumMan.glb")
    primitive, skin = file.root["meshes"][0]["primitives"][0], file.root["skins"][0]
    points, slots, shares = (
        file.values(primitive["attributes"][name]) for name in ("POSITION", "JOINTS_0", "WEIGHTS_0")
    )
    rest, faces = points[:, [1, 2, 0]].astype(float), file.values(primitive["indices"]).reshape(-1, 3).astype(int)
    weights = np.zeros((len(rest), len(skin["joints"])))
    np.add.at(weights, (np.arange(len(rest))[:, None], slots), shares / shares.sum(1, keepdims=True))
    pivots = np.linalg.inv(file.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4))[:, 3, [1, 2, 0]]
    leg, outwards = [11, 13, 15, 17], normals(rest, faces)
    on_leg = weights[:, leg].sum(1, keepdims=True)

    def hinge(first, sign, front):
        centre = (pivots[leg[first]] + pivots[leg[first + 1]]) / 2 + [0, 0, front]
        return Hinge(
            leg[first:], pivots[leg[first]], np.array([sign, 0, 0]), 0.02 * outwards * on_leg * bump(rest, centre, 0.13)
        )

    return Skinned(rest, faces, weights, [hinge(1, 1, -0.05), hinge(0, -1, 0.05)])


class Curtain:
    """A square metre of cloth on a swinging rod, through which folds travel. The wanted shape has sharper folds in its
    middle. `swing` is the only angle that a pose-space rig could be driven by."""

    SIDE = 33

    def __init__(self):
        self.down, self.across = (
            grid.ravel() for grid in np.meshgrid(*[np.linspace(0, 1, self.SIDE)] * 2, indexing="ij")
        )
        self.rest = np.stack([self.across, -self.down, 0 * self.down], 1)
        self.faces = grid_faces(self.SIDE, self.SIDE)

    def swing(self, time):
        return 25 * np.sin(2.6 * time)

    def turn(self, time):
        return Rotation.from_rotvec([np.radians(self.swing(time)), 0, 0])

    def folds(self, time):
        return (1 + 0.2 * np.sin(1.7 * time)) * np.sin(11 * self.across - 2 * np.pi * time + 2 * self.down)

    def given(self, time):
        depth = 0.06 * np.sqrt(self.down) * self.folds(time) + 0.08 * self.down**2 * np.sin(2.6 * time - 1)
        return self.turn(time).apply(self.rest + depth[:, None] * [0, 0, 1])

    def wanted(self, time):
        given = self.given(time)
        return (
            given
            - 0.02 * normals(given, self.faces) * bump(self.rest, [0.5, -0.6, 0], 0.35) * self.folds(time)[:, None]
        )

    def pose_space(self, sculpted, *kernel):
        offsets = [self.turn(time).inv().apply(self.wanted(time) - self.given(time)) for time in sculpted]
        driver = pose_interpolator([self.swing(time) for time in sculpted], offsets, *kernel)
        return lambda time: self.given(time) + self.turn(time).apply(driver(self.swing(time)))
