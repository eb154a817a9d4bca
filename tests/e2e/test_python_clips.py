"""Characters, poses and clip tools from Python, against the command line's bytes and independent maths."""

import numpy as np
import pytest
from PIL import Image
from posing import joints_at, mesh_at
from revising import Bvh
from scipy.spatial.transform import Rotation

import gambol as g
from gambol.constraints import position


@pytest.fixture(scope="module")
def starter():
    return g.starter()


@pytest.fixture(scope="module")
def mannequin(starter, tmp_path_factory):
    path = tmp_path_factory.mktemp("mannequin") / "mannequin.glb"
    starter.with_clips([starter.clip("run")]).save(path)
    return path


@pytest.mark.parametrize("extension", ["bvh", "glb", "fbx"])
def test_saving_writes_what_convert_does(gambol, starter_folder, tmp_path, extension):
    gambol("convert", starter_folder / "walk.bvh", tmp_path / f"theirs/walk.{extension}")
    g.load(starter_folder / "walk.bvh").save(tmp_path / f"ours/walk.{extension}")
    assert contents(tmp_path / "ours") == contents(tmp_path / "theirs")


def contents(folder):
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert files
    return files


@pytest.mark.parametrize(
    ("words", "tool"),
    [
        ("trim --from 0.5 --to 1.5", lambda clip: clip.trim(0.5, 1.5)),
        ("trim --label kick", lambda clip: clip.trim(label="kick")),
        ("loop --in-place --repeat 2", lambda clip: clip.loop(in_place=True, repeats=2).clip),
        ("resample --fps 24", lambda clip: clip.resample(24)),
        ("mirror", lambda clip: clip.mirror()),
        ("clean", lambda clip: clip.clean()),
        ("label --add hop --from 0.2 --to 1 --peak 0.5", lambda clip: clip.with_label("hop", 0.2, 1, peak=0.5)),
    ],
)
def test_clip_tools_write_what_the_commands_do(gambol, starter_folder, tmp_path, words, tool):
    command, *flags = words.split()
    gambol(command, starter_folder / "kick.bvh", *flags, "-o", tmp_path / "theirs/out.bvh")
    tool(g.load(starter_folder / "kick.bvh").clip()).save(tmp_path / "ours/out.bvh")
    assert contents(tmp_path / "ours") == contents(tmp_path / "theirs")


def test_retargeting_and_bending_write_what_the_commands_do(gambol, starter_folder, mannequin, tmp_path):
    walk, route = starter_folder / "walk.bvh", [position((0, 0, 0)), position(np.array([1, 0, 3]))]
    g.Shot(agents=[{"constraints": route}]).save(tmp_path / "route.json")
    gambol("retarget", walk, "--to", mannequin, "-o", tmp_path / "theirs/played.glb")
    gambol("bend", walk, tmp_path / "route.json", "-o", tmp_path / "theirs/bent.bvh")
    clip = g.load(walk).clip()
    clip.retarget(g.load(mannequin)).save(tmp_path / "ours/played.glb")
    clip.bend(route).save(tmp_path / "ours/bent.bvh", label_file=False)
    assert contents(tmp_path / "ours") == contents(tmp_path / "theirs")


def test_rotations_are_those_of_the_file(starter_folder):
    file = Bvh(starter_folder / "walk.bvh")
    clip = g.load(starter_folder / "walk.bvh").clip()
    knee = clip.skeleton.index("LeftLeg")
    wanted = Rotation.from_euler(file.order, file.angles("LeftLeg"), degrees=True)
    assert clip.pose().rotations.shape == (len(file.values), len(clip.skeleton), 4)
    assert (Rotation.from_quat(clip.pose().rotations[:, knee].copy()) * wanted.inv()).magnitude().max() < 1e-4
    keys = clip.keys("LeftLeg")
    assert (Rotation.from_quat(keys.values) * wanted.inv()).magnitude().max() < 1e-4
    assert keys.times == pytest.approx(clip.times) and clip.keys(knee, "scale") is None


def test_joints_and_vertices_are_where_the_command_line_has_them(gambol, mannequin, tmp_path):
    character = g.load(mannequin)
    clip = character.clip()
    wanted = np.array(list(joints_at(gambol, mannequin, 0.4).values()))
    assert clip.pose(0.4).positions == pytest.approx(wanted, abs=1e-6)
    assert clip.pose([[0.1, 0.4]]).position("Head").shape == (1, 2, 3)
    obj = mesh_at(gambol, tmp_path, mannequin, 0.4)
    assert np.abs(clip.vertices([0, 0.4])[1] - obj.points).max() < 1e-5  # The OBJ's six places.
    assert np.array_equal(character.vertices(clip.pose(0.4)), clip.vertices(0.4))
    assert character.meshes[0].triangles.tolist() == obj.faces
    clip.still(0.4).save(tmp_path / "ours/posed.obj")
    assert (tmp_path / "ours/posed.obj").read_bytes() == (tmp_path / "posed.obj").read_bytes()


def test_a_clip_made_from_arrays_moves_as_trigonometry_says(gambol, tmp_path):
    arm = g.Skeleton(["shoulder", "elbow", "hand"], [-1, 0, 1], [[0, 0, 0], [2, 0, 0], [1, 0, 0]])
    angles = np.linspace(0, 1, 11)[:, None] * [1.2, -0.7, 0]
    turns = Rotation.from_euler("z", angles.reshape(-1, 1)).as_quat().reshape(11, 3, 4)
    poses = arm.rest.replace(rotations=turns)
    hand = 2 * np.exp(1j * angles[:, 0]) + np.exp(1j * angles.sum(axis=1))
    wanted = np.stack([hand.real, hand.imag, np.zeros(11)], axis=1)
    assert poses.position("hand") == pytest.approx(wanted, abs=1e-6)
    assert (poses.matrices[:, 1] @ [1, 0, 0, 1])[:, :3] == pytest.approx(wanted, abs=1e-6)
    g.Character(arm).new_clip("swing", poses, fps=10).save(tmp_path / "arm.glb")
    assert joints_at(gambol, tmp_path / "arm.glb", 0.7)["hand"] == pytest.approx(wanted[7], abs=1e-5)


def test_checks_and_previews_are_the_command_lines(gambol, mannequin, tmp_path):
    clip = g.load(mannequin).clip()
    [found], [wanted] = clip.check(), gambol.json("check", mannequin)["figures"]
    assert (found.name, list(found.faults)) == (wanted["name"], wanted["faults"])
    assert found.footing.pace == pytest.approx(wanted["pace"], abs=1e-4)
    gambol("preview", mannequin, "--time", 0.3, "--size", "160x120", "--view", "side", "-o", tmp_path / "run.png")
    image = Image.open(tmp_path / "run.png").convert("RGBA")
    assert np.array_equal(g.preview(clip, time=0.3, size=(160, 120), view="side"), np.asarray(image))


@pytest.mark.parametrize("mix", ["first-mix.json", "playground.json"])  # The second has props, and plants its feet.
def test_a_baked_animator_file_is_the_command_lines(gambol, root, tmp_path, mix):
    report = gambol.json("bake", root / "examples" / mix, "--duration", 3, "-o", tmp_path / "theirs/mix.glb")
    bake = g.Animator.load(root / "examples" / mix).bake(3)
    bake.clip.save(tmp_path / "ours/mix.glb")
    assert contents(tmp_path / "ours") == contents(tmp_path / "theirs")
    assert [event.name for event in bake.events] == [event["name"] for event in report["events"]] != []


def test_an_animator_plays_fades_and_goes_back(starter):
    animator = g.Animator(starter)
    for name in ("walk", "run"):
        animator.add(starter.clip(name), ending="repeat")
    animator.play("walk")
    events = animator.advance(1.5)
    assert {"left_foot", "right_foot"} <= {event.name for event in events}
    knee = starter.skeleton.index("LeftLeg")
    walking = starter.clip("walk").pose(1.5).rotations[knee]
    assert animator.pose().rotations[knee] == pytest.approx(walking, abs=1e-5)

    animator.cross_fade("run", 0.5)
    animator.advance(1)
    assert (animator.playback("walk").state, animator.playback("run").state) == ("stopped", "playing")
    running = animator.pose().positions
    assert animator.bake(3).clip.pose(2.5).positions == pytest.approx(running, abs=1e-4)
    assert animator.vertices() == pytest.approx(starter.vertices(animator.pose()), abs=1e-5)
    animator.advance_to(1.5)
    assert animator.pose().rotations[knee] == pytest.approx(walking, abs=1e-5)


def test_an_animator_has_layers_blend_spaces_and_goals(starter):
    animator = g.Animator(starter)
    animator.add_layer("arms", mask={"RightArm": 1})
    for name in ("walk", "run"):
        animator.add(starter.clip(name), ending="repeat")
    animator.add(starter.clip("idle"), layer="arms")
    animator.add_blend_space("move", {"walk": 0, "run": 1})
    animator.place(5, 0, 90)
    animator.play("move")
    animator.play("idle")
    animator.set_position("move", 1, over=0.5, at=0.5)
    animator.advance(2)
    elbow = starter.skeleton.index("RightForeArm")
    assert animator.pose().rotations[elbow] == pytest.approx(starter.clip("idle").pose(2).rotations[elbow], abs=1e-5)
    x, _, z = animator.pose().position("Hips")
    assert x > 9 and abs(z) < 0.3  # Over 2 m/s along +X.
    goal = animator.pose().position("LeftArm") + np.array([0.3, 0.1, 0])
    animator.add_reach("grab", "LeftHand", (0, 0, 0))
    animator.set_goal("grab", goal)
    assert animator.pose().position("LeftHand") == pytest.approx(goal, abs=1e-3)
