"""The inputs that fuzzing starts from, and the words that it splices in."""

import base64
import json
import re
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/e2e"))

import small_files  # noqa: E402

DIVIDER = b"\n--\n"
# Each target, with the sources whose words its inputs may hold.
TARGETS = {
    **{name: [f"io/formats/{name}"] for name in ("bvh", "acclaim", "ase", "obj", "ply", "gltf", "fbx")},
    "collada": ["io/formats/assimp"],
    "take": [],
    "cache": [],
    "shot": ["shot/shot_file", "shot/detail/read_", "shot/detail/shot_values"],
    "table": ["shot/point_table", "shot/crowd_points", "io/detail/geo_table", "io/detail/table"],
    "animator": ["io/detail/animator_", "io/animator_values"],
    "notes": ["io/label_file", "io/joint_map_file", "puppet/handles_file", "diff/resolutions"],
    "corrections": ["correct/set_file"],
    "puppet": ["puppet/puppet_file", "puppet/handles_file"],
    "kernel": [],
    "photo": [],
    "studio": ["../../apps/server/routes"],
    "theatre": ["../../apps/server/theatre", "../../apps/server/routes/puppet", "../../apps/server/routes/stage"],
}
EXTREMES = ["-1", "0", "1e38", "-1e38", "1e308", "1e-40", "nan", "2147483647", "4294967296", "null", "[]", "{}"]


def unsealed(take):
    """A take without its checksum, and with its deflated parts plain."""
    parts, start = [], 0
    for found in re.finditer(b"\x78\x9c", take):
        stream = zlib.decompressobj()
        try:
            plain = stream.decompress(take[found.start() :])
        except zlib.error:
            continue
        end = len(take) - len(stream.unused_data)
        parts += [
            take[start : found.start() - len(small_files.varint(len(plain)) + small_files.varint(end - found.start()))],
            plain,
        ]
        start = end
    return DIVIDER.join([*parts, take[start:-4]])


def embedded(glb):
    """A GLB as a .gltf that holds its data, which can be changed as a tree."""
    (length,) = struct.unpack_from("<I", glb, 12)
    root = json.loads(glb[20 : 20 + length])
    root["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(glb[28 + length :]).decode()
    return json.dumps(root).encode()


def compressed(folder):
    plain = small_files.rigged_square()
    del plain.root["meshes"][0]["primitives"][0]["targets"], plain.root["animations"]
    for accessor in plain.root["accessors"]:  # Draco's tool takes neither morph targets nor sparse accessors.
        accessor.pop("sparse", None)
    plain.save(folder / "plain.gltf")
    files = {}
    packers = [(["gltfpack", "-c"], "rig.glb"), (["gltfpack", "-cc"], "rig.glb"), (["draco_transcoder"], "plain.gltf")]
    for number, (packer, name) in enumerate(packers):
        source, packed = folder / name, folder / f"packed-{number}.glb"
        subprocess.run([*packer, "-i", source, "-o", packed], check=True, capture_output=True)
        files[f"{packed.stem}.gltf"] = embedded(packed.read_bytes())
    return files


def messages(name):
    return (Path(__file__).with_name(f"{name}.txt")).read_bytes().rstrip().split(b"\n====\n")


def inputs(files):
    def ending(*ends):
        return [data for name, data in files.items() if name.endswith(ends)]

    examples = [file.read_bytes() for file in sorted((ROOT / "examples").glob("*.json"))]
    conflict = {"clip": "", "joint": "Base", "channel": "translation", "from": 0, "to": 1, "take": 0.5}
    handles = json.loads(files["bar.puppet"])["rig"]["handles"] | {"bones": [["left", "right"]]}
    return {
        **{name: ending(f".{name}") for name in ("bvh", "ase", "ply", "fbx", "corrections", "puppet")},
        "acclaim": [files["arm.amc"] + DIVIDER + files["arm.asf"]],
        "obj": [files["house.obj"].replace(b"house.mtl", b"in.mtl") + DIVIDER + files["house.mtl"]],
        "gltf": ending(".gltf", ".glb"),
        "collada": ending(".dae"),
        "take": [unsealed(take) for take in ending(".take")],
        "cache": ending(".pc2", ".mdd"),
        "shot": [files["shot.json"], *(text for text in examples if b'"library"' in text)],
        "table": ending(".csv", ".geo"),
        "animator": [files["mix.json"]],
        "notes": [
            b"L" + files["arm.bvh.labels.json"],
            b"M" + next((ROOT / "examples/maps").iterdir()).read_bytes(),
            b"H" + json.dumps(handles).encode(),
            b"V0 3, 4-9-12 # a bone\n7\n",
            b"R" + json.dumps({"gambol": 1, "conflicts": [conflict], "settled": [{"take": "ours"}]}).encode(),
        ],
        "kernel": [bytes(2048) + DIVIDER + bytes(1024), bytes(32)],
        "photo": ending(".png", ".jpg"),
        "studio": messages("studio"),
        "theatre": messages("theatre"),
    }


def words_in(prefixes):
    words = set(EXTREMES)
    for prefix in prefixes:
        place = ROOT / "src/gambol" / prefix
        for source in place.glob("*.cpp") if place.is_dir() else place.parent.glob(f"{place.name}*.cpp"):
            words.update(re.findall(r'"([\w:*/.|-]{2,40})"', source.read_text(), re.ASCII))
    return sorted(word for word in words if not word.endswith(".h"))


def gambol(*words):
    subprocess.run([ROOT / "build/bin/gambol", *words], check=True, capture_output=True)


def write(folder):
    shutil.rmtree(folder, ignore_errors=True)
    files = small_files.write(folder / "files", gambol)
    files |= compressed(folder / "files")
    gambol("starter", folder / "starter")
    (folder / "files/mocap").mkdir()
    shutil.copy(folder / "starter/walk.bvh", folder / "files/mocap")
    for target, seeds in inputs(files).items():
        (folder / target).mkdir()
        for number, seed in enumerate(seeds):
            (folder / target / str(number)).write_bytes(seed)
        (folder / f"{target}.dict").write_text("".join(f'"{word}"\n' for word in words_in(TARGETS[target])))
