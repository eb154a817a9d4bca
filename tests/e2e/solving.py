"""Writes shots and reads takes back with numpy and scipy alone."""

import copy
import json
import struct

import numpy as np
from scipy.spatial.transform import Rotation


def position(x, z, time=None):
    return {"type": "position", "at": [x, 0, z]} | ({} if time is None else {"time": time})


def direction(x, z, time=None):
    return {"type": "direction", "facing": [x, 0, z]} | ({} if time is None else {"time": time})


def span(label, start, end):
    return {"type": "label", "label": label, "from": start, "to": end}


def write_shot(folder, constraints, library=None, **more):
    path = folder / "shot.json"
    agents = [{"name": "hero", "constraints": constraints}]
    path.write_text(json.dumps({"gambol": 1, "library": library or {"starter": True}, "agents": agents} | more))
    return path


class Take:
    """World positions, key by key, of one agent of a GLB whose curves have a linear key on every frame."""

    def __init__(self, path, agent="hero"):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.document, self._blob = json.loads(data[20 : 20 + length]), data[28 + length :]
        nodes = self.document["nodes"]
        self._names = [node["name"] for node in nodes]
        self._parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}
        self._choose(agent)

    def of(self, agent):
        """Another agent of the same file."""
        other = copy.copy(self)
        other._choose(agent)
        return other

    def _choose(self, agent):
        self._prefix = f"{agent}:" if agent else ""
        nodes, clip = self.document["nodes"], self.document["animations"][0]
        self._keys = {}
        for channel in clip["channels"]:
            sampler, target = clip["samplers"][channel["sampler"]], channel["target"]
            if nodes[target["node"]]["name"].startswith(self._prefix):
                self._keys[target["node"], target["path"]] = self._floats(sampler["output"])
                self.times = self._floats(sampler["input"])[:, 0]

    def _floats(self, index):
        accessor = self.document["accessors"][index]
        start = self.document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        shape = (accessor["count"], {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]])
        return np.ndarray(shape, "<f4", self._blob, start + accessor.get("byteOffset", 0)).astype(float)

    def __getitem__(self, joint):
        nodes = self.document["nodes"]
        index = self._names.index(self._prefix + joint)
        points = np.zeros((len(self.times), 3))
        while index is not None:
            turn = self._keys.get((index, "rotation"), nodes[index].get("rotation", [0, 0, 0, 1]))
            move = self._keys.get((index, "translation"), nodes[index].get("translation", [0, 0, 0]))
            points, index = (
                Rotation.from_quat(turn).apply(points * nodes[index].get("scale", 1)) + move,
                self._parents.get(index),
            )
        return points

    def frame(self, time):
        return int(np.abs(self.times - time).argmin())

    def distances(self, x, z):
        return np.linalg.norm(self["Hips"][:, [0, 2]] - [x, z], axis=1)

    def speeds(self, joint="Hips"):
        return np.linalg.norm(np.diff(self[joint][:, [0, 2]], axis=0), axis=1) / np.diff(self.times)

    def facing_error(self, frame, x, z):
        left = (self["LeftUpLeg"] - self["RightUpLeg"])[frame]
        return abs(np.degrees(np.angle(complex(left[0], -left[2]) / complex(z, x))))

    def clearance(self):
        """The height of the lowest ankle or toe."""
        return np.min([self[side + part][:, 1] for side in ("Left", "Right") for part in ("Foot", "ToeBase")], axis=0)

    def planted_speed(self):
        """The median speed of the slower toe, over the frames on which one is at its lowest."""
        toes = ["LeftToeBase", "RightToeBase"]
        speeds = [np.where(self[toe][1:, 1] < self[toe][:, 1].min() + 0.01, self.speeds(toe), np.inf) for toe in toes]
        slower = np.min(speeds, axis=0)
        return np.median(slower[np.isfinite(slower)])


def solve(gambol, folder, constraints, *flags, library=None, **more):
    """Returns the take and the solver's own report of it."""
    shot = write_shot(folder, constraints, library, **more)
    report = gambol.json("solve", shot, "-o", folder / "take.glb", *flags)
    return Take(folder / "take.glb"), report["agents"][0]


def gaits(report):
    """The labels shown for more than half a second, in order, with repeats merged."""
    names = [label["name"] for label in report["labels"] if label["to"] - label["from"] > 0.5]
    return [name for index, name in enumerate(names) if index == 0 or names[index - 1] != name]
