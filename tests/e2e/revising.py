"""Edits BVH and GLB files without Gambol, so that what a diff must find is known."""

import json
import re
import struct

import numpy as np
from gltf_files import Opened
from scipy.spatial.transform import Rotation


class Bvh:
    """A file whose joints all have three rotation channels, and whose root has three positions before them."""

    def __init__(self, file):
        self.head, motion = file.read_text().split("MOTION")
        timing, numbers = motion.split("Frame Time:")[1].split("\n", 1)
        self.frame_time = float(timing)
        self.names = re.findall(r"(?:ROOT|JOINT) (\S+)", self.head)
        self.order = "".join(re.findall(r"([XYZ])rotation", self.head)[:3])
        self.values = np.array(numbers.split(), float).reshape(-1, 3 + 3 * len(self.names))

    def angles(self, joint):
        first = 3 + 3 * self.names.index(joint)
        return self.values[:, first : first + 3]

    def frames(self, start, end):
        return slice(round(start / self.frame_time), round(end / self.frame_time) + 1)

    def turn(self, joint, start, end, degrees):
        self.angles(joint)[self.frames(start, end), 0] += degrees
        return self

    def map_rotations(self, function, order=None):
        order = order or self.order
        for joint in self.names:
            turns = function(Rotation.from_euler(self.order, self.angles(joint), degrees=True))
            self.angles(joint)[:] = turns.as_euler(order, degrees=True)
        self.head = re.sub(r"([XYZ]rotation ?){3}", " ".join(axis + "rotation" for axis in order), self.head)
        self.order = order
        return self

    def map_lengths(self, function):
        def offset(match):
            return "OFFSET " + " ".join(f"{x:.7f}" for x in function(np.array(match[1].split(), float)))

        self.head = re.sub(r"OFFSET (.*)", offset, self.head)
        self.values[:, :3] = function(self.values[:, :3])
        return self

    def replay(self, frames):
        """Shows these frames, which may be fractions, with straight lines between the angles."""
        columns = np.concatenate([self.values[:, :3], np.unwrap(self.values[:, 3:], period=360, axis=0)], axis=1)
        self.values = np.stack([np.interp(frames, np.arange(len(columns)), column) for column in columns.T], axis=1)
        return self

    def save(self, file):
        rows = "\n".join(" ".join(f"{x:.5f}" for x in row) for row in self.values)
        file.write_text(f"{self.head}MOTION\nFrames: {len(self.values)}\nFrame Time: {self.frame_time:.7f}\n{rows}\n")
        return file


class Glb(Opened):
    """A GLB whose arrays can be written to."""

    def __init__(self, file):
        super().__init__(file)
        self.data = bytearray(self.data)

    def tracks(self):
        """{(clip, joint, channel): (times, values, interpolation)}."""
        return {
            (clip.get("name"), self.root["nodes"][channel["target"]["node"]].get("name"), channel["target"]["path"]): (
                self.values(sampler["input"])[:, 0],
                self.values(sampler["output"]),
                sampler.get("interpolation", "LINEAR"),
            )
            for clip in self.root["animations"]
            for channel in clip["channels"]
            for sampler in [clip["samplers"][channel["sampler"]]]
        }

    def turn(self, clip, joint, keys, degrees):
        values = self.tracks()[clip, joint, "rotation"][1]
        values[keys] = (Rotation.from_quat(values[keys]) * Rotation.from_euler("x", degrees, degrees=True)).as_quat()
        return self

    def attribute(self, name):
        return self.values(self.root["meshes"][0]["primitives"][0]["attributes"][name])

    def save(self, file):
        """A .gltf gets its data beside it."""
        buffer = {"byteLength": len(self.data)}
        if file.suffix == ".gltf":
            file.with_suffix(".bin").write_bytes(self.data)
            buffer["uri"] = file.with_suffix(".bin").name.replace(" ", "%20")
        text = json.dumps({**self.root, "buffers": [buffer]}).encode()
        if file.suffix != ".gltf":
            text += b" " * (-len(text) % 4)
            chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN")
            text = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.data)) + chunks + self.data
        file.write_bytes(text)
        return file
