"""The player: clips mixed by layers, blend spaces and fades."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gambol import _core
from gambol._arrays import Floats
from gambol._calls import PathLike, Progress, call, naming
from gambol.character import Character
from gambol.clip import Clip
from gambol.records import Event, Playback
from gambol.skeleton import Pose


@dataclass(frozen=True)
class Bake:
    """An animator's time line as one clip, and what happened on the way."""

    clip: Clip
    events: tuple[Event, ...]


def _in_plane(position: ArrayLike) -> ArrayLike:
    return np.append(position, 0) if np.ndim(position) == 0 else position


class Animator:
    """Plays named clips on a character, several at once. Its clock starts at 0 and moves only when it is told to.

    A command acts now, or with `at` at that time. Either way it joins the time line, so the clock can be set back and
    the whole can be baked. `over` is how many seconds a change takes.
    """

    def __init__(self, character: Character) -> None:
        """With no clips yet."""
        self._core = _core.new_animator(character._core)
        self._path: Path | None = None
        self.character = character
        """Whom it plays on."""

    @classmethod
    def load(cls, path: PathLike, *, progress: Progress | None = None) -> Animator:
        """Reads an animator file, with the character and clips that it names."""
        animator = cls.__new__(cls)
        with naming(path):
            animator._core = call(_core.load_animator, path, progress=progress)
        animator._path = Path(path)
        animator.character = Character._of(animator._core.character())
        return animator

    def add(
        self,
        clip: Clip,
        name: str | None = None,
        *,
        ending: Literal["constant", "none", "repeat", "oscillate"] = "constant",
        layer: str = "main",
        root_motion: Literal["auto", "none", "straight", "full"] = "auto",
        start: float | None = None,
        end: float | None = None,
    ) -> None:
        """Adds a clip, by default under its own name. Its joints are bound by name.

        `ending` is as in an animator file: "constant" holds the last pose, and "none" stops there.
        """
        options = {"start": start, "end": end, "root_motion": root_motion}
        self._core.add(name or clip.name, clip.skeleton._core, clip._core, options, ending, layer)

    def add_layer(
        self, name: str, *, additive: bool = False, mask: Mapping[str, float] | None = None, weight: float = 1
    ) -> None:
        """Lays a layer over the others. `mask` weighs joints, each with all that hangs from it."""
        self._core.add_layer(name, "additive" if additive else "override", dict(mask or {}), weight)

    def add_blend_space(
        self, name: str, points: Mapping[str, ArrayLike], *, in_step: bool = True, layer: str = "main"
    ) -> None:
        """Mixes clips by a position among them, which is a number or a pair. It is played by name, as a clip is."""
        self._core.add_blend_space(name, [(clip, _in_plane(at)) for clip, at in points.items()], in_step, layer)

    def add_reach(self, name: str, joints: str | Sequence[str], target: ArrayLike) -> None:
        """Has a hand or foot reach for a point in the world. `joints` are the limb's three, or its last."""
        self._core.add_goal(False, name, [joints] if isinstance(joints, str) else joints, target)

    def add_look(self, name: str, joints: str | Sequence[str], target: ArrayLike) -> None:
        """Has the last of `joints` look at a point in the world. They share the turn."""
        self._core.add_goal(True, name, [joints] if isinstance(joints, str) else joints, target)

    def set_goal(self, name: str, target: ArrayLike | None = None, *, weight: float | None = None) -> None:
        """Moves or weakens a reach or look. This is no command: a bake has goals as they were last set."""
        self._core.set_goal(name, target, weight)

    def play(self, name: str, *, at: float | None = None) -> None:
        """Plays from where its head is."""
        self._cue("play", name, at)

    def pause(self, name: str, *, at: float | None = None) -> None:
        """Holds its head."""
        self._cue("pause", name, at)

    def stop(self, name: str, *, at: float | None = None) -> None:
        """Takes it away and rewinds it."""
        self._cue("stop", name, at)

    def seek(self, name: str, time: float, *, at: float | None = None) -> None:
        """Moves its head to so many seconds from its start."""
        self._cue("seek", name, at, value=time)

    def set_speed(self, name: str, speed: float, *, over: float = 0, at: float | None = None) -> None:
        """Below 0 it plays backwards."""
        self._cue("speed", name, at, value=speed, seconds=over)

    def set_amount(self, name: str, amount: float, *, over: float = 0, at: float | None = None) -> None:
        """0 is the rest pose, 1 the clip, and more exaggerates it."""
        self._cue("amount", name, at, value=amount, seconds=over)

    def fade_in(self, name: str, over: float, *, at: float | None = None) -> None:
        """Plays, rising from nothing."""
        self._cue("fade_in", name, at, seconds=over)

    def fade_out(self, name: str, over: float, *, at: float | None = None) -> None:
        """Falls to nothing, then stops."""
        self._cue("fade_out", name, at, seconds=over)

    def cross_fade(
        self, name: str, over: float, *, leave: str | None = None, in_step: bool | None = None, at: float | None = None
    ) -> None:
        """Fades to `name` from `leave`, or from all that plays in its layer. Loops with footfalls keep in step."""
        self._cue("cross_fade", name, at, seconds=over, leave=leave, in_step=in_step)

    def switch_to(
        self, name: str, over: float, *, leave: str | None = None, in_step: bool | None = None, at: float | None = None
    ) -> None:
        """As `cross_fade`, but inertialized: the old clip stops at once, and the gap dies away."""
        self._cue("switch", name, at, seconds=over, leave=leave, in_step=in_step)

    def set_position(self, name: str, position: ArrayLike, *, over: float = 0, at: float | None = None) -> None:
        """Moves within a blend space."""
        self._cue("position", name, at, position=_in_plane(position), seconds=over)

    def set_layer_weight(self, name: str, weight: float, *, over: float = 0, at: float | None = None) -> None:
        """From 0 to 1."""
        self._cue("layer_weight", name, at, value=weight, seconds=over)

    def place(self, x: float, z: float, heading: float = 0, *, at: float | None = None) -> None:
        """Puts the character on the ground, facing so many degrees from +Z towards +X."""
        self._cue("place", "", at, position=(x, z), value=math.radians(heading))

    @property
    def time(self) -> float:
        """On its clock."""
        return self._core.time()

    def advance(self, seconds: float) -> list[Event]:
        """Moves the clock on, and returns the footfalls and labels that were passed."""
        if seconds < 0:
            raise ValueError("seconds must not be negative; `advance_to` sets the clock back")
        return self.advance_to(self.time + seconds)

    def advance_to(self, time: float) -> list[Event]:
        """Moves the clock to `time`. For an earlier one, the time line is played again and there are no events."""
        return self._core.advance_to(time)

    def playback(self, name: str) -> Playback:
        """The state of a clip, or of a blend space's heaviest."""
        return Playback(*self._core.playback(name))

    def pose(self) -> Pose:
        """Now, with root motion and goals. A file's `plant_feet` acts only in `bake`."""
        return Pose(self.character.skeleton, self._core.pose()[0])

    def vertices(self) -> Floats:
        """(vertices, 3): all meshes now, morphed and skinned, in the world."""
        return self._core.vertices().reshape(-1, 3)

    def bake(
        self,
        duration: float | None = None,
        *,
        fps: float | None = None,
        name: str | None = None,
        progress: Progress | None = None,
    ) -> Bake:
        """Plays the time line from 0 into a clip: by default until all is played through once. The clock stays."""
        with naming(self._path):
            clip, events = call(self._core.snapshot().bake, name, fps, duration, progress=progress)
        return Bake(Clip(self.character, clip), tuple(events))

    def _cue(self, action: str, name: str, at: float | None, **details: object) -> None:
        self._core.cue({"action": action, "name": name, **details}, at)

    def __repr__(self) -> str:
        return f"<gambol.Animator at {self.time:.3f} s>"
