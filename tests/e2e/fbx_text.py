"""Small ASCII FBX files, put together from objects and connections."""

import struct

TICKS = 46186158000
STEP, STEP_TO_NEXT, LINEAR, CUBIC = 0x2, 0x102, 0x4, 0x408
WEIGHTED = CUBIC | 0x3000000


def array(name, numbers):
    numbers = list(numbers)
    return f"{name}: *{len(numbers)} {{\n a: {','.join(map(str, numbers))}\n}}\n"


def properties(given):
    rows = ""
    for name, value in given.items():
        values = ",".join(map(str, value)) if isinstance(value, tuple) else value
        rows += f'P: "{name.replace("_", " ")}", "", "", "A",{values}\n'
    return f"Properties70: {{\n{rows}}}\n"


def key(time, value, flags=LINEAR, slopes=(0, 0), weights=(3333, 3333)):
    """`slopes` and `weights` are those of this key's way out and the next key's way in."""
    bits = struct.unpack("<2i", struct.pack("<2f", *slopes))
    return round(time * TICKS), value, flags, [*bits, weights[0] | weights[1] << 16, 0]


class Fbx:
    def __init__(self, version=7500, **settings):
        self.version = version
        self.settings = {"UnitScaleFactor": 100, "UpAxis": 1, "TimeMode": 11} | settings
        self.objects, self.connections = [], []

    def add(self, kind, name="", subkind="", to=None, on=None, body="", **given):
        number = len(self.objects) + 1
        self.objects.append(f'{kind}: {number}, "{kind}::{name}", "{subkind}" {{\n{properties(given)}{body}}}\n')
        if to is not None:
            self.connect(number, to, on)
        return number

    def connect(self, source, destination, on=None):
        self.connections.append(
            f'C: "OP",{source},{destination}, "{on}"\n' if on else f'C: "OO",{source},{destination}\n'
        )

    def model(self, name, parent=0, **given):
        return self.add("Model", name, "Null", parent, **given)

    def mesh(self, model, points=(0, 0, 0, 1, 0, 0, 0, 1, 0), corners=(0, 1, -3), body=""):
        body = array("Vertices", points) + array("PolygonVertexIndex", corners) + body
        return self.add("Geometry", "", "Mesh", model, body=body)

    def take(self, name="take", start=0, stop=0):
        """Returns the stack and its base layer."""
        stack = self.add("AnimationStack", name, LocalStart=round(start * TICKS), LocalStop=round(stop * TICKS))
        return stack, self.add("AnimationLayer", "base", to=stack)

    def animate(self, layer, target, on, body="", **channels):
        node = self.add("AnimationCurveNode", to=layer)
        self.connect(node, target, on)
        for channel, keys in channels.items():
            times, values, flags, data = zip(*keys, strict=True)
            lists = array("KeyTime", times) + array("KeyValueFloat", values) + array("KeyAttrFlags", flags)
            lists += array("KeyAttrDataFloat", [number for four in data for number in four])
            lists += array("KeyAttrRefCount", [1] * len(keys))
            self.add("AnimationCurve", to=node, on=f"d|{channel}", body=lists + body)

    def text(self):
        return (
            f"; FBX {self.version // 1000}.{self.version // 100 % 10}.0 project file\n"
            f"FBXHeaderExtension: {{\nFBXVersion: {self.version}\n}}\n"
            f"GlobalSettings: {{\n{properties(self.settings)}}}\n"
            f"Objects: {{\n{''.join(self.objects)}}}\nConnections: {{\n{''.join(self.connections)}}}\n"
        )

    def save(self, folder):
        (folder / "made.fbx").write_text(self.text())
        return folder / "made.fbx"
