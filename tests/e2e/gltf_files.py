"""Builds small glTF files, and opens the ones that Gambol writes."""

import base64
import json
import struct

import numpy as np

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    def __init__(self, **root):
        self.root = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], **root}
        self.data = b""

    def view(self, data, **more):
        self.root["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more})
        self.data += data + bytes(-len(data) % 4)
        return len(self.root["bufferViews"]) - 1

    def accessor(self, values, kind="float32", **more):
        rows = np.array(values, kind).reshape(len(values), -1)
        accessor = {"componentType": COMPONENTS[kind], "count": len(rows), "type": TYPES[rows.shape[1]]}
        self.root["accessors"].append({**accessor, "bufferView": self.view(rows.tobytes()), **more})
        return len(self.root["accessors"]) - 1

    def channel(self, node, path, times, values, interpolation="LINEAR", kind="float32"):
        animation = self.root.setdefault("animations", [{"channels": [], "samplers": []}])[-1]
        output = self.accessor(values, kind, **({} if kind == "float32" else {"normalized": True}))
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": {"node": node, "path": path}})
        animation["samplers"].append({"input": self.accessor(times), "output": output, "interpolation": interpolation})

    def save(self, file, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({**self.root, "buffers": [{"byteLength": len(self.data), "uri": uri}]}))
        return file


class Opened:
    """A GLB, or a glTF with one buffer."""

    def __init__(self, file):
        data = file.read_bytes()
        if data.startswith(b"glTF"):
            (length,) = struct.unpack_from("<I", data, 12)
            self.root, self.data = json.loads(data[20 : 20 + length]), data[28 + length :]
            return
        self.root = json.loads(data)
        uri = self.root["buffers"][0]["uri"]
        self.data = base64.b64decode(uri.split(",")[1]) if uri.startswith("data:") else (file.parent / uri).read_bytes()

    def view(self, index):
        view = self.root["bufferViews"][index]
        return self.data[view.get("byteOffset", 0) :][: view["byteLength"]]

    def values(self, index):
        accessor = self.root["accessors"][index]
        view = self.root["bufferViews"][accessor["bufferView"]]
        kind = np.dtype(next(name for name, code in COMPONENTS.items() if code == accessor["componentType"]))
        width = next(width for width, name in TYPES.items() if name == accessor["type"])
        strides = (view.get("byteStride", kind.itemsize * width), kind.itemsize)
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.ndarray((accessor["count"], width), kind, self.data, start, strides)

    def keys(self):
        """{(animation, node, path): (interpolation, times, values)}, with the numbers as bytes."""
        return {
            (number, channel["target"]["node"], channel["target"]["path"]): (
                sampler.get("interpolation", "LINEAR"),
                self.values(sampler["input"]).tobytes(),
                self.values(sampler["output"]).tobytes(),
            )
            for number, animation in enumerate(self.root.get("animations", []))
            for channel in animation["channels"]
            for sampler in [animation["samplers"][channel["sampler"]]]
        }
