"""Editors of BVH, glTF and binary FBX files that share no code with Gambol, for making revisions.

Each has `curves()`, {(clip, joint, channel): (times, values)}, and `change(key, function)`, which adds
`function(times)` to a curve: degrees about the first axis, or a length along it.
"""

import json
import pickle
import re
import struct
import zlib

import numpy as np
from fbx_text import TICKS
from gltf_files import COMPONENTS, Gltf, Opened
from scipy.spatial.transform import Rotation


def bump(start, stop, size):
    return lambda times: np.where(
        (times > start) & (times < stop), size * np.sin(np.pi * (times - start) / (stop - start)) ** 2, 0
    )


def block(start, stop, size):
    return lambda times: np.where((times > start - 1e-4) & (times < stop + 1e-4), size, 0)


class Editor:
    def copy(self):
        return pickle.loads(pickle.dumps(self))

    def changed(self, *edits):
        made = self.copy()
        for key, function in edits:
            made.change(key, function)
        return made


class Bvh(Editor):
    suffix = ".bvh"

    def __init__(self, file):
        text = file.read_bytes().decode()
        motion = re.search(r"Frames:\s*\d+\s+Frame Time:\s*(\S+)[ \t]*(\r?\n)", text)
        self.head, self.step, self.newline = text[: motion.start()], motion[1], motion[2]
        self.rows = [line.split() for line in text[motion.end() :].splitlines() if line.strip()]

    def columns(self):
        found, column = {}, 0
        for joint, names in re.findall(r"(?:ROOT|JOINT) +([^\r\n]+?)\s*\{[^{}]*?CHANNELS +\d+([^\r\n]*)", self.head):
            for name in names.split():
                found.setdefault(("", joint, "rotation" if "rotation" in name else "translation"), []).append(column)
                column += 1
        return found

    def times(self):
        return np.arange(len(self.rows)) / round(1 / float(self.step))

    def curves(self):
        """The values are the file's words."""
        words = np.array(self.rows)
        return {key: (self.times(), words[:, columns]) for key, columns in self.columns().items()}

    def change(self, key, function):
        column = self.columns()[key][0]
        for row, amount in zip(self.rows, function(self.times()), strict=True):
            if abs(amount) > 1e-4:
                row[column] = f"{float(row[column]) + amount:.4f}"

    def rename(self, old, new):
        self.head = re.sub(rf"(ROOT|JOINT) {re.escape(old)}(\s)", rf"\1 {new}\2", self.head)

    def add_joint(self, name, parent):
        """As its parent's first child."""
        line = re.search(rf"(?:ROOT|JOINT) {re.escape(parent)}\s[^}}]*?CHANNELS[^\r\n]*", self.head)
        column = max(self.columns()["", parent, "rotation"]) + 1
        text = f"\nJOINT {name}\n{{\nOFFSET 0 1 2\nCHANNELS 3 Zrotation Xrotation Yrotation"
        text += "\nEnd Site\n{\nOFFSET 0 1 0\n}\n}"
        self.head = self.head[: line.end()] + text + self.head[line.end() :]
        for row in self.rows:
            row[column:column] = ["5.0", "0.0", "0.0"]

    def save(self, file):
        lines = [f"Frames: {len(self.rows)}", f"Frame Time: {self.step}", *map(" ".join, self.rows), ""]
        file.write_bytes((self.head + self.newline.join(lines)).encode())
        return file


class Glb(Editor):
    """Accessors and views are held as arrays and bytes in place of their indices."""

    suffix = ".glb"

    def __init__(self, file):
        opened = Opened(file)
        self.root = opened.root
        for owner, key in self.accessor_places():
            owner[key] = np.array(opened.values(owner[key]))
        for image in self.root.get("images", []):
            if "bufferView" in image:
                image["bufferView"] = opened.view(image["bufferView"])
        for key in ("accessors", "bufferViews", "buffers"):
            del self.root[key]

    def primitives(self):
        return [primitive for mesh in self.root.get("meshes", []) for primitive in mesh["primitives"]]

    def accessor_places(self):
        places = [(skin, "inverseBindMatrices") for skin in self.root.get("skins", [])]
        for primitive in self.primitives():
            places.append((primitive, "indices"))
            places += [
                (group, key) for group in [primitive["attributes"], *primitive.get("targets", [])] for key in group
            ]
        for animation in self.root.get("animations", []):
            places += [(sampler, key) for sampler in animation["samplers"] for key in ("input", "output")]
        return [(owner, key) for owner, key in places if key in owner]

    def named(self, kind, name):
        return next(entry for entry in self.root[kind] if entry.get("name") == name)

    def index(self, name):
        return [node.get("name") for node in self.root["nodes"]].index(name)

    def samplers(self):
        return {
            (
                animation.get("name", ""),
                self.root["nodes"][channel["target"]["node"]].get("name"),
                channel["target"]["path"],
            ): animation["samplers"][channel["sampler"]]
            for animation in self.root.get("animations", [])
            for channel in animation["channels"]
            if "node" in channel["target"]
        }

    def curves(self):
        return {key: (sampler["input"].ravel(), sampler["output"]) for key, sampler in self.samplers().items()}

    def change(self, key, function, target=0):
        sampler = self.samplers()[key]
        amounts = function(sampler["input"].ravel().astype(float))
        values = sampler["output"].reshape(len(amounts), 3 if sampler.get("interpolation") == "CUBICSPLINE" else 1, -1)
        values = values[:, values.shape[1] // 2]
        for row in np.flatnonzero(np.abs(amounts) > 1e-4):
            if key[2] == "rotation":
                turned = (
                    Rotation.from_quat(values[row]) * Rotation.from_euler("x", amounts[row], degrees=True)
                ).as_quat()
                values[row] = turned * np.sign(turned @ values[row])
            else:
                values[row, target] += amounts[row]

    def rename(self, old, new):
        self.named("nodes", old)["name"] = new

    def add_joint(self, name, parent):
        self.named("nodes", parent).setdefault("children", []).append(len(self.root["nodes"]))
        self.root["nodes"].append({"name": name, "translation": [0, 1, 2]})

    def renumbered(self, seed):
        """As an export from another program: every list in another order, the joints of skins too."""
        made, random = self.copy(), np.random.default_rng(seed)
        root = made.root

        def shuffle(kind, places):
            order = (
                random.permutation(len(root.get(kind, [])))[::-1]
                if len(root.get(kind, [])) > 2
                else np.arange(len(root.get(kind, [])))[::-1]
            )
            new = np.argsort(order).tolist()
            for owner, key in places:
                if key in owner:
                    owner[key] = [new[i] for i in owner[key]] if isinstance(owner[key], list) else new[owner[key]]
            if kind in root:
                root[kind] = [root[kind][i] for i in order]

        def every(kind, *keys):
            return [(entry, key) for entry in root.get(kind, []) for key in keys]

        for node in root["nodes"]:
            if "skin" in node and "reversed" not in (mesh := root["meshes"][node["mesh"]]):
                mesh["reversed"] = True
                for primitive in mesh["primitives"]:
                    slots, weights = primitive["attributes"]["JOINTS_0"], primitive["attributes"]["WEIGHTS_0"]
                    slots[:] = np.where(weights > 0, len(root["skins"][node["skin"]]["joints"]) - 1 - slots, 0)
        for mesh in root.get("meshes", []):
            mesh.pop("reversed", None)
        for skin in root.get("skins", []):
            skin["joints"], skin["inverseBindMatrices"] = skin["joints"][::-1], skin["inverseBindMatrices"][::-1]
        targets = [(channel["target"], "node") for clip in root.get("animations", []) for channel in clip["channels"]]
        shuffle(
            "nodes",
            every("nodes", "children") + every("scenes", "nodes") + every("skins", "joints", "skeleton") + targets,
        )
        shuffle("meshes", every("nodes", "mesh"))
        shuffle("materials", [(primitive, "material") for primitive in made.primitives()])
        groups = [
            group
            for material in root.get("materials", [])
            for group in (material, material.get("pbrMetallicRoughness", {}))
        ]
        shuffle("textures", [(group[key], "index") for group in groups for key in group if key.endswith("Texture")])
        shuffle("images", every("textures", "source"))
        for animation in root.get("animations", []):
            animation["channels"].reverse()
        root["asset"]["generator"] = f"another program, {seed}"
        return made

    def skin_weights(self):
        """For each skinned primitive, {joint: weight of each vertex}."""
        found = {}
        for node in self.root["nodes"]:
            for number, primitive in enumerate(
                self.root["meshes"][node["mesh"]]["primitives"] if "skin" in node else []
            ):
                slots, weights = primitive["attributes"]["JOINTS_0"], primitive["attributes"]["WEIGHTS_0"]
                for slot, joint in enumerate(self.root["skins"][node["skin"]]["joints"]):
                    if (sums := np.where(slots == slot, weights, 0).sum(axis=1)).any():
                        found[node.get("name"), number, self.root["nodes"][joint]["name"]] = sums.tobytes()
        return found

    def save(self, file):
        """A .gltf gets its data beside it."""
        made, built = self.copy(), Gltf()
        for owner, key in made.accessor_places():
            values = owner[key]
            more = (
                {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
                if key in ("input", "POSITION")
                else {}
            )
            if values.dtype != np.float32 and key != "indices" and not key.startswith("JOINTS"):
                more["normalized"] = True
            assert values.dtype.name in COMPONENTS
            owner[key] = built.accessor(values, values.dtype.name, **more)
        for image in made.root.get("images", []):
            if "bufferView" in image:
                image["bufferView"] = built.view(image["bufferView"])
        root = built.root | made.root | {"buffers": [{"byteLength": len(built.data)}]}
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".gltf":
            root["buffers"][0]["uri"] = file.stem + ".bin"
            file.with_suffix(".bin").write_bytes(built.data)
            file.write_text(json.dumps(root))
            return file
        text = json.dumps(root).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(built.data), b"BIN\0") + built.data
        )
        file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return file


class Node:
    """`values` are pairs of a type's letter and a number, bytes or an array."""

    def __init__(self, name, values=(), children=None):
        self.name, self.values, self.children = name, [list(value) for value in values], children

    def __getitem__(self, name):
        return next(child for child in self.children if child.name == name)

    def value(self, index=0):
        return self.values[index][1]

    def title(self):
        return self.value(1).split(b"\0")[0].decode()

    def plain(self):
        values = [value.tobytes() if isinstance(value, np.ndarray) else value for _, value in self.values]
        return self.name, values, [child.plain() for child in self.children or []]


class BinaryFbx(Editor):
    suffix = ".fbx"
    NUMBERS = {"C": "<B", "B": "<B", "Y": "<h", "I": "<i", "L": "<q", "F": "<f", "D": "<d"}
    ARRAYS = {"b": "u1", "c": "u1", "i": "<i4", "l": "<i8", "f": "<f4", "d": "<f8"}
    CHANNELS = {b"Lcl Rotation": "rotation", b"Lcl Translation": "translation"}

    def __init__(self, file):
        data = file.read_bytes()
        self.head = data[:27]
        self.header = "<QQQB" if struct.unpack_from("<I", data, 23)[0] >= 7500 else "<IIIB"
        nodes, end = self.read_nodes(data, 27)
        self.root, self.foot = Node("", children=nodes), data[end:]

    def read_nodes(self, data, at):
        nodes = []
        while True:
            end, count, _, length = struct.unpack_from(self.header, data, at)
            at += struct.calcsize(self.header) + length
            if end == 0:
                return nodes, at
            node = Node(data[at - length : at].decode())
            for _ in range(count):
                kind, at = chr(data[at]), at + 1
                if kind in self.NUMBERS:
                    value, size = (
                        struct.unpack_from(self.NUMBERS[kind], data, at)[0],
                        struct.calcsize(self.NUMBERS[kind]),
                    )
                elif kind in self.ARRAYS:
                    _, packed, size = struct.unpack_from("<III", data, at)
                    stored, size = data[at + 12 : at + 12 + size], size + 12
                    value = np.frombuffer(zlib.decompress(stored) if packed else stored, self.ARRAYS[kind]).copy()
                else:
                    size = 4 + struct.unpack_from("<I", data, at)[0]
                    value = data[at + 4 : at + size]
                node.values.append([kind, value])
                at += size
            if at < end:
                node.children, at = self.read_nodes(data, at)
            nodes.append(node)

    def write_nodes(self, nodes, out):
        size = struct.calcsize(self.header)
        for node in nodes:
            start, values = len(out), b""
            for kind, value in node.values:
                if kind in self.NUMBERS:
                    values += kind.encode() + struct.pack(self.NUMBERS[kind], value)
                elif kind in self.ARRAYS:
                    values += kind.encode() + struct.pack("<III", len(value), 0, value.nbytes) + value.tobytes()
                else:
                    values += kind.encode() + struct.pack("<I", len(value)) + value
            out += bytes(size) + node.name.encode() + values
            if node.children is not None:
                self.write_nodes(node.children, out)
            struct.pack_into(self.header, out, start, len(out), len(node.values), len(values), len(node.name))
        out += bytes(size)

    def save(self, file):
        out = bytearray(self.head)
        self.write_nodes(self.root.children, out)
        file.write_bytes(out + self.foot)
        return file

    def objects(self, kind):
        return [node for node in self.root["Objects"].children if node.name == kind]

    def named(self, kind, name):
        return next(node for node in self.objects(kind) if node.title() == name)

    def curve_nodes(self):
        """{(clip, joint, channel): its curves' nodes, by axis}."""
        by_id = {node.value(): node for node in self.root["Objects"].children}
        above, below = {}, {}
        for link in self.root["Connections"].children:
            on = link.value(3) if len(link.values) > 3 else b""
            above.setdefault(link.value(1), {})[on] = by_id.get(link.value(2))
            below.setdefault(link.value(2), {})[on] = by_id.get(link.value(1))
        found = {}
        for node in self.objects("AnimationCurveNode"):
            ends, curves = above.get(node.value(), {}), below.get(node.value(), {})
            for on in ends.keys() & self.CHANNELS.keys() if curves and b"" in ends else []:
                clip = above[ends[b""].value()][b""].title()
                found[clip, ends[on].title(), self.CHANNELS[on]] = [curves[axis] for axis in sorted(curves)]
        return found

    def curves(self):
        """Those of the first axis."""
        return {
            key: (nodes[0]["KeyTime"].value() / TICKS, nodes[0]["KeyValueFloat"].value())
            for key, nodes in self.curve_nodes().items()
        }

    def stored_keys(self):
        """For every curve, each key's time, value, flags and tangent data."""
        found = {}
        for key, nodes in self.curve_nodes().items():
            for axis, node in enumerate(nodes):
                runs = node["KeyAttrRefCount"].value()
                parts = (
                    node["KeyTime"].value(),
                    node["KeyValueFloat"].value(),
                    np.repeat(node["KeyAttrFlags"].value(), runs),
                    np.repeat(node["KeyAttrDataFloat"].value().reshape(-1, 4), runs, axis=0),
                )
                found[*key, axis] = [part.tobytes() for part in parts]
        return found

    def change(self, key, function):
        times, values = self.curves()[key]
        amounts = function(times)
        values[np.abs(amounts) > 1e-4] += amounts[np.abs(amounts) > 1e-4].astype("f4")

    def rename(self, old, new, kind="Model"):
        name = self.named(kind, old).values[1]
        name[1] = new.encode() + name[1][len(old) :]

    def add(self, kind, name, subkind, to, children=()):
        number = max(node.value() for node in self.root["Objects"].children) + 1
        self.root["Objects"].children.append(
            Node(kind, [("L", number), ("S", f"{name}\0\1{kind}".encode()), ("S", subkind)], list(children))
        )
        self.root["Connections"].children.append(Node("C", [("S", b"OO"), ("L", number), ("L", to.value())]))

    def add_joint(self, name, parent):
        self.add(
            "Model",
            name,
            b"Null",
            self.named("Model", parent),
            [Node("Version", [("I", 232)]), Node("Properties70", children=[])],
        )

    @staticmethod
    def set(node, name, *numbers):
        entries = node["Properties70"].children
        entries[:] = [entry for entry in entries if entry.value() != name.encode()]
        kind = b"Color" if len(numbers) == 3 else b"Number"
        entries.append(
            Node("P", [("S", name.encode()), ("S", kind), ("S", b""), ("S", b"A"), *(("D", x) for x in numbers)])
        )

    @staticmethod
    def get(node, name):
        return next(
            [value for _, value in entry.values[4:]]
            for entry in node["Properties70"].children
            if entry.value() == name.encode()
        )

    def renumbered(self, seed):
        """As another export: new IDs, and the objects in another order."""
        made, random = self.copy(), np.random.default_rng(seed)
        objects = made.root["Objects"].children
        new = dict(
            zip([node.value() for node in objects], (random.permutation(len(objects)) + 5000).tolist(), strict=True)
        )
        places = [node.values[0] for node in objects]
        places += [value for link in made.root["Connections"].children for value in link.values if value[0] == "L"]
        places += [
            child["Node"].values[0]
            for pose in made.objects("Pose")
            for child in pose.children
            if child.name == "PoseNode"
        ]
        for place in places:
            place[1] = new.get(place[1], place[1])
        objects.sort(key=lambda node: 0 if node.name == "AnimationStack" else node.value())
        return made


def edit_file(file):
    return {".bvh": Bvh, ".glb": Glb, ".gltf": Glb, ".fbx": BinaryFbx}[file.suffix](file)
