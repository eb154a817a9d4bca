"""Files that are past a limit, lie about a count, are cut off, or stand in for a file in Git LFS."""

import json
import resource
import struct
import warnings
import zlib

import pytest
import small_files
from gltf_files import Gltf
from posing import saved
from small_files import varint

import gambol as g

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"
COMMANDS = {
    "shot.json": ["solve", "shot.json", "-o", "out.take"],
    "mix.json": ["bake", "mix.json", "-o", "out.glb"],
    "fold.corrections": ["correct", "list", "fold.corrections"],
    "bar.puppet": ["puppet", "render", "bar.puppet", "-o", "out.png"],
    "photo.png": ["puppet", "cut", "photo.png", "-o", "out.png"],
    "square.pc2": ["correct", "apply", "fold.corrections", "square.pc2", "-o", "out.pc2"],
    "square.mdd": ["correct", "apply", "fold.corrections", "square.mdd", "-o", "out.pc2"],
    "version-1.places.csv": ["solve", "shot.json", "-o", "out.take"],
    "arm.bvh.labels.json": ["label", "arm.bvh"],
    "arm.asf": ["info", "arm.amc"],
    "house.mtl": ["info", "house.obj"],
}


@pytest.fixture(scope="module")
def sound(gambol, tmp_path_factory):
    return small_files.write(tmp_path_factory.mktemp("limits") / "files", gambol)


@pytest.fixture
def folder(sound, tmp_path):
    for name, data in sound.items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


def capped():
    """Processor time and not the clock's, so that a busy machine changes nothing."""
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


def refusal(gambol, folder, name, data):
    saved(folder, name, data)
    message = gambol(*COMMANDS.get(name, ["info", name]), code=2, cwd=folder, preexec_fn=capped).stderr.splitlines()[-1]
    assert name in message and "out of memory" not in message
    assert not list(folder.glob("out*"))
    return message


def zeros(size):
    packer = zlib.compressobj(9)
    first = packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    again = packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    return first + again * ((size >> 20) - 1) + b"\3\0" + struct.pack(">HH", size % 65521, 1)


def take_with_scenery(size):
    packed = zeros(size)
    take = b"\x89TAKE\r\n\x1a\1\0" + struct.pack("<d", 30) + b"\0\2\0\1\0" + varint(size) + varint(len(packed)) + packed
    return take + struct.pack("<I", zlib.crc32(take))


def fbx_with_arrays(count, size):
    data, packed = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400), zeros(size)
    value = b"d" + struct.pack("<3I", size // 8, 1, len(packed)) + packed
    for _ in range(count):
        data += struct.pack("<3IB", len(data) + 14 + len(value), 1, len(value), 1) + b"V" + value
    return data + bytes(13)


def png_of(width, height):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    head = chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zeros(1 << 20)) + chunk(b"IEND", b"")


def gltf_of(**root):
    return json.dumps(Gltf(**root).root)


def bvh_of(joints):
    return (
        f"HIERARCHY\nROOT a\n{{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n{joints}}}\nMOTION\nFrames: 1\nFrame Time: 1\n0\n"
    )


def crowd_of(**keys):
    return json.dumps({"library": {"starter": True}, "crowds": [{"name": "a", "formation": {"shape": "grid"}, **keys}]})


def walk_until(time):
    places = [{"type": "position", "at": [0, 0, 0], "time": 0}, {"type": "position", "at": [0, 0, 5], "time": time}]
    return json.dumps({"library": {"starter": True}, "agents": [{"name": "a", "constraints": places}]})


JOINT = "JOINT j\n{\nOFFSET 0 1 0\nCHANNELS 0\n"
BILLION_POINTS = [{"componentType": 5126, "count": 10**9, "type": "VEC3"}]
PAST_A_LIMIT = {
    "joints in BVH": ("a.bvh", lambda: bvh_of((JOINT + "}\n") * 1_000_001), "1000000 joints"),
    "joints in glTF": ("a.gltf", lambda: gltf_of(nodes=[{}] * 1_000_001), "1000000 joints"),
    "depth in BVH": ("a.bvh", lambda: bvh_of(JOINT * 200_000 + "}\n" * 200_000), "2000 levels"),
    "depth in glTF": (
        "a.gltf",
        lambda: gltf_of(nodes=[{"children": [n + 1]} for n in range(99_999)] + [{}]),
        "2000 levels",
    ),
    "depth of JSON": ("shot.json", lambda: "[" * 1_000_000, "nested"),
    "depth of glTF's JSON": ("a.gltf", lambda: '{"asset": {"version": "2.0"}, "extras": ' + "[" * 1_000_000, "nested"),
    "depth of XML": ("a.dae", lambda: "<COLLADA>" + "<node>" * 1_000_000, "1000 deep"),
    "depth of FBX": ("a.fbx", lambda: "; FBX 7.5.0 project file\n" + "A: {\n" * 1_000_000, "nested"),
    "depth of ASE": ("a.ase", lambda: "*3DSMAX_ASCIIEXPORT 200\n" + "*GROUP {\n" * 1_000_000, "nested"),
    "a vertex": ("a.obj", lambda: "v 0 0 1e37\n", "beyond 1e15"),
    "a joint's place": ("a.gltf", lambda: gltf_of(nodes=[{"translation": [0, 1e30, 0]}]), "beyond 1e15"),
    "pixels": ("photo.png", lambda: png_of(20_000, 20_000), "16384"),
    "agents": ("shot.json", lambda: crowd_of(count=10_000_001), "10000000"),
    "a formation": ("shot.json", lambda: crowd_of(count=500, formation={"shape": "line", "across": 100}), "20000 m"),
    "frames of a shot": ("shot.json", lambda: walk_until(1e7), "7200"),
    "frames of a mix": (
        "mix.json",
        lambda: json.dumps({"character": "arm.bvh", "duration": 1e9, "animations": []}),
        "",
    ),
    "one array's unpacked size": ("a.fbx", lambda: fbx_with_arrays(1, 3 << 30), "unpack"),
    "many arrays' unpacked size": ("a.fbx", lambda: fbx_with_arrays(50, 100 << 20), "unpack"),
    "a take's unpacked size": ("a.take", lambda: take_with_scenery(3 << 30), "unpack"),
    "numbers that a glTF does not hold": (
        "a.gltf",
        lambda: gltf_of(
            accessors=BILLION_POINTS, meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}], nodes=[{"mesh": 0}]
        ),
        "far more data",
    ),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_past_a_limit_is_a_refusal(gambol, folder, case):
    name, make, saying = PAST_A_LIMIT[case]
    assert saying in refusal(gambol, folder, name, make())


def test_a_file_too_large_is_refused_unread(gambol, tmp_path):
    with (tmp_path / "a.glb").open("wb") as file:
        file.truncate(5 << 30)
    assert "a.glb: it is larger than 4 GiB" in gambol("info", tmp_path / "a.glb", code=2, preexec_fn=capped).stderr


def test_the_deepest_chain_allowed_is_converted(gambol, tmp_path):
    file = saved(tmp_path, "a.bvh", bvh_of(JOINT * 1999 + "}\n" * 1999))
    for name in ("b.glb", "b.fbx", "b.bvh"):
        gambol("convert", file, tmp_path / name, "--unit", "m", preexec_fn=capped)
        joints = gambol.json("pose", tmp_path / name, "--time", 0, *(["--unit", "m"] if name == "b.bvh" else []))[
            "joints"
        ]
        assert max(y for _, y, _ in joints.values()) == pytest.approx(1999)


@pytest.mark.parametrize(
    ("name", "true", "lie"),
    [
        ("text.ply", b"vertex 5", b"vertex 2000000000"),
        ("binary.ply", b"face 2", b"face 2000000000"),
        ("text.fbx", b"Vertices: *9", b"Vertices: *2000000000"),
        ("rig.gltf", b'"count": 6', b'"count": 2000000000'),
        ("box.ase", b"*MESH_VERTEX 3", b"*MESH_VERTEX 2000000000"),
        ("arm.bvh", b"CHANNELS 3", b"CHANNELS 2000000000"),
        ("figure.dae", b'<vertex_weights count="6"', b'<vertex_weights count="2000000000"'),
        ("square.pc2", struct.pack("<fi", 1, 2), struct.pack("<fi", 1, 2 * 10**9)),
        ("square.mdd", struct.pack(">2i", 2, 4), struct.pack(">2i", 2 * 10**9, 4)),
        ("bar.puppet", b"[32, 32]", b"[2000000000, 2000000000]"),
    ],
)
def test_a_count_that_lies_is_a_refusal(gambol, sound, folder, name, true, lie):
    assert true in sound[name]
    refusal(gambol, folder, name, sound[name].replace(true, lie, 1))


def test_a_bvh_that_claims_more_frames_keeps_those_it_has(gambol, sound, tmp_path):
    file = saved(tmp_path, "a.bvh", sound["arm.bvh"].replace(b"Frames: 3", b"Frames: 2000000000"))
    done = gambol("info", file, "--json", preexec_fn=capped)
    assert "2000000000" in done.stderr and json.loads(done.stdout)["clips"][0]["duration"] == 1


@pytest.mark.parametrize("name", [*COMMANDS, "arm.bvh", "rig.glb", "rig.fbx", "hero.take"])
def test_a_git_lfs_pointer_is_recognised(gambol, folder, name):
    assert "git lfs pull" in refusal(gambol, folder, name, POINTER)


def test_a_pointer_for_a_gltfs_data_or_picture_is_recognised(gambol, folder):
    saved(folder, "photo.png", POINTER)
    assert "Git LFS" in gambol("convert", folder / "rig.gltf", folder / "whole.glb").stderr
    small_files.rigged_square().save(folder / "apart.gltf", "apart.bin")
    saved(folder, "apart.bin", POINTER)
    gambol.refuses("info", folder / "apart.gltf", saying=["apart.bin", "git lfs pull"])


READERS = {
    **dict.fromkeys(["arm.bvh", "arm.amc", "arm.asf", "box.ase", "house.obj", "text.ply", "binary.ply"], g.load),
    **dict.fromkeys(["rig.gltf", "rig.glb", "rig.fbx", "text.fbx", "figure.dae"], g.load),
    "hero.take": g.load_take,
    "shot.json": g.Shot.load,
    "mix.json": g.Animator.load,
    "fold.corrections": g.CorrectionSet.load,
    "bar.puppet": g.Puppet.load,
}
# These have no count and no closing word, so a file cut between two entries is a sound, shorter one.
ENDS_OF_ENTRIES = {"house.obj": b"\n", "box.ase": (b"}", b"\n"), "arm.amc": b"\n"}


@pytest.mark.parametrize("name", READERS)
def test_a_file_cut_off_at_any_byte_is_refused_by_name_or_warned_of(sound, folder, name):
    whole, silent = sound[name], []
    size = len(whole.rstrip())
    # tests/io tries every byte of a binary FBX, which takes long from here.
    for length in {*range(0, size, 1 + size // 2000), *range(max(size - 200, 0), size)}:
        file = saved(folder, name, whole[:length])
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always")
            try:
                READERS[name](file)
            except g.Error as error:
                assert name in str(error), length
                continue
        if not heard and not whole[:length].endswith(ENDS_OF_ENTRIES.get(name, ())):
            silent.append(whole[:length][-24:])
    assert silent[:3] == []
