"""Takes: solved shots."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from numpy.typing import ArrayLike

from gambol import _core
from gambol._arrays import Doubles, Floats, frame_times, shaped_like
from gambol._calls import PathLike, Progress, Unchanging, call, counted
from gambol.character import Character
from gambol.clip import Clip
from gambol.errors import Error
from gambol.records import Check, Label
from gambol.skeleton import Pose


class Agent(Unchanging):
    """One figure of a take. Before time 0 and after its `duration` it holds its pose."""

    def __init__(self, core: _core.Agent, fps: float) -> None:
        """Not for direct use: index a `Take`."""
        self._core = core
        self._fps = fps

    @property
    def name(self) -> str:
        """As in the shot; "fans.12" for one of a crowd."""
        return self._core.name()

    @property
    def duration(self) -> float:
        """When it stops moving."""
        return self._core.end()

    @property
    def times(self) -> Doubles:
        """The time of each of its frames."""
        return frame_times(0, self.duration, self._fps)

    @property
    def labels(self) -> tuple[Label, ...]:
        """What it does when."""
        return tuple(self._core.labels())

    @cached_property
    def character(self) -> Character:
        """Who plays it."""
        return Character._of(self._core.character())

    def pose(self, time: ArrayLike | None = None) -> Pose:
        """In the world, at a time or an array of times; by default on every frame."""
        times = self.times if time is None else time
        return Pose(self.character.skeleton, shaped_like(times, self._core.poses(times)))

    def vertices(self, time: ArrayLike | None = None) -> Floats:
        """(..., vertices, 3): its meshes in the world."""
        return self.character.vertices(self.pose(time))

    def roots(self, time: ArrayLike | None = None) -> Floats:
        """(..., 4): x, y and z of the ground under its hips, and its heading in degrees from +Z towards +X."""
        times = self.times if time is None else time
        return shaped_like(times, self._core.roots(times)[:, 0])

    def clip(self) -> Clip:
        """Its motion as a clip of its character, for the clip tools."""
        return self.character.new_clip(self.name, self.pose(), fps=self._fps)

    def __repr__(self) -> str:
        return f"<gambol.Agent {self.name!r}: {self.duration:.2f} s>"


class Take(Unchanging):
    """A solved shot, in a few bytes for each agent and frame. Index it by name or number for an `Agent`."""

    def __init__(self, core: _core.Take, shot: _core.Shot | None = None) -> None:
        """Not for direct use: see `solve` and `load_take`."""
        self._core = core
        self._shot = shot

    @staticmethod
    def from_bytes(data: bytes) -> Take:
        """From what `to_bytes` gave, or a .take holds."""
        return Take(_core.decode_take(bytes(data)))

    @property
    def name(self) -> str:
        """That of its shot's file."""
        return self._core.name()

    @property
    def fps(self) -> float:
        """The rate at which it is exported."""
        return self._core.fps()

    @property
    def duration(self) -> float:
        """Until the last agent stops."""
        return self._core.duration()

    @property
    def times(self) -> Doubles:
        """The time of each of its frames."""
        return frame_times(0, self.duration, self.fps)

    @property
    def shard(self) -> tuple[int, int]:
        """Which part of its shot it is, from 0, and of how many."""
        return self._core.shard()

    def roots(self, time: ArrayLike, *, progress: Progress | None = None) -> Floats:
        """(..., agents, 4): `Agent.roots` of all agents, for a small part of the cost of their poses."""
        return shaped_like(time, call(self._core.roots, time, progress=progress))

    def select(self, *patterns: str) -> Take:
        """The agents that match any name, crowd or pattern such as "fans.1*", with all of the scenery."""
        return Take(self._core.select(patterns), self._shot)

    def resample(self, fps: float) -> Take:
        """The same motion, to be exported at another rate."""
        return Take(self._core.at_rate(fps), self._shot)

    def scene(self, *, progress: Progress | None = None) -> Character:
        """All agents as one character with one clip. Every pose is in memory: this is for some hundreds at most."""
        return Character._of(call(self._core.scene, progress=progress))

    def check(self, *, progress: Progress | None = None) -> list[Check]:
        """Sliding and sinking feet and pops, for each agent, on the take's own ground."""
        return call(self._core.check, progress=progress)

    def save(self, path: PathLike, *, progress: Progress | None = None) -> None:
        """Writes a .take, or exports to the format that the extension names, whole or not at all.

        A take that was just solved refuses to replace a character, clip, mesh or table that its shot reads.
        """
        if self._shot:
            self._shot.require_no_part(path)
        call(self._core.save, path, progress=progress)

    def to_bytes(self) -> bytes:
        """The bytes of a .take. They depend on what it holds, and not on how or where it was solved."""
        return self._core.encode()

    def __len__(self) -> int:
        return self._core.size()

    def __getitem__(self, agent: str | int) -> Agent:
        if not isinstance(agent, str):
            return Agent(self._core.agent(range(len(self))[operator.index(agent)]), self.fps)
        found = self._core.find(agent)
        if found is None:
            raise KeyError(agent)
        return Agent(found, self.fps)

    def __iter__(self) -> Iterator[Agent]:
        return (self[index] for index in range(len(self)))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._core.find(name) is not None

    def __reduce__(self) -> tuple[Callable[[bytes], Take], tuple[bytes]]:
        return Take.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        index, count = self.shard
        part = f", shard {index}/{count}" if count > 1 else ""
        return f"<gambol.Take {self.name!r}: {counted(len(self), 'agent')}, {self.duration:.2f} s{part}>"


def load_take(path: PathLike, *, progress: Progress | None = None) -> Take:
    """Reads a .take."""
    return Take(call(_core.load_take, path, progress=progress))


def gather(parts: Iterable[Take | PathLike]) -> Take:
    """The whole take from those of all its shards, or their files, in any order."""
    if isinstance(parts, str | os.PathLike):
        raise Error("there is only one part to gather", "give a list with the take of every shard", parts)
    given = list(parts)
    takes = [part if isinstance(part, Take) else load_take(part) for part in given]
    sources = [f"part {index}" if isinstance(part, Take) else os.fspath(part) for index, part in enumerate(given)]
    return Take(_core.gather([take._core for take in takes], sources))
