"""Comparing, merging and blending revisions of an animation."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Literal

from gambol import _core
from gambol._calls import PathLike, Progress, Unchanging, Unit, UpAxis, call, counted, reading
from gambol.character import Character, load
from gambol.errors import Error
from gambol.records import Conflict, Ranked


class Diff(Unchanging):
    """All that differs between two revisions. `str` gives it in an animator's words."""

    def __init__(self, core: _core.Comparison) -> None:
        """Not for direct use: see `diff` and `diff_revisions`."""
        self._core = core

    @property
    def equivalent(self) -> bool:
        """Whether nothing differs by more than the tolerances."""
        return self._core.equivalent()

    @cached_property
    def details(self) -> dict[str, Any]:
        """What `gambol diff --json` prints."""
        details: dict[str, Any] = json.loads(self._core.json())
        return details

    def account(self, *, everything: bool = False) -> str:
        """A line for each difference: the largest, or with `everything` each joint and span."""
        return self._core.account(everything)

    def __str__(self) -> str:
        return self.account().rstrip()

    def __repr__(self) -> str:
        return f"<gambol.Diff: {'equivalent' if self.equivalent else 'different'}>"


def diff(
    before: Character | PathLike,
    after: Character | PathLike,
    *,
    clip: str | None = None,
    retiming: bool = True,
    millimetres: float = 0.1,
    degrees: float = 0.05,
    scale: float = 0.001,
    weight: float = 0.001,
    progress: Progress | None = None,
) -> Diff:
    """Compares two characters or files of any format. Differences up to the four tolerances are none.

    Shifts and retimes are looked for, unless `retiming` is False.
    """
    options = _comparing(clip, retiming, millimetres, degrees, scale, weight)
    if not isinstance(before, Character) and not isinstance(after, Character):
        return Diff(call(_core.compare_files, before, after, options, {}, progress=progress))
    first, second = (side if isinstance(side, Character) else load(side) for side in (before, after))
    return Diff(call(_core.compare, first._core, second._core, options, progress=progress))


def diff_revisions(
    path: PathLike,
    before: str = "HEAD",
    after: str | None = None,
    *,
    clip: str | None = None,
    retiming: bool = True,
    millimetres: float = 0.1,
    degrees: float = 0.05,
    scale: float = 0.001,
    weight: float = 0.001,
    progress: Progress | None = None,
) -> Diff:
    """As `diff`, for a file as two git revisions have it. Without `after`, that is the working folder."""
    options = _comparing(clip, retiming, millimetres, degrees, scale, weight)
    return Diff(call(_core.compare_revisions, before, after or "", path, options, {}, progress=progress))


def _comparing(clip: str | None, retiming: bool, *tolerances: float) -> dict[str, object]:
    names = ("millimetres", "degrees", "scale", "weight")
    return {"clip": clip, "retiming": retiming, **dict(zip(names, tolerances, strict=True))}


def _share_of_theirs(take: Literal["ours", "theirs"] | float) -> float:
    if not isinstance(take, str):
        return take
    if take not in ("ours", "theirs"):
        raise ValueError(f"{take!r} is not one of ours, theirs")
    return float(take == "theirs")


class Merge:
    """Two BVH, glTF, GLB or FBX files that were made from one base, combined. Open conflicts are ours."""

    def __init__(
        self,
        base: PathLike,
        ours: PathLike,
        theirs: PathLike,
        *,
        fade: float = 0.25,
        self_contained: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """An edit returns within `fade` seconds of a conflict that it lost. `self_contained` is for a .gltf's data."""
        self._core = call(_core.merge, base, ours, theirs, fade, self_contained, progress=progress)

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        """Settled or not. Each keeps its place."""
        return tuple(self._core.conflicts())

    @property
    def clean(self) -> bool:
        """Whether no conflict is open."""
        return all(conflict.settled is not None for conflict in self.conflicts)

    def settle(self, which: int | str, take: Literal["ours", "theirs"] | float) -> None:
        """Settles `conflicts[which]`, or those that names such as "Run/LeftArm@0.7" pick. A number mixes in theirs."""
        if isinstance(which, str):
            self._core.settle_named(which, _share_of_theirs(take))
        else:
            self._core.settle(range(len(self.conflicts))[operator.index(which)], _share_of_theirs(take))

    def reopen(self, which: int) -> None:
        """Undoes the settling of `conflicts[which]`."""
        self._core.settle(range(len(self.conflicts))[operator.index(which)], None)

    def prefer(self, side: Literal["ours", "theirs"]) -> None:
        """Settles all that are still open."""
        self._core.prefer(_share_of_theirs(side))

    def load_resolutions(self, path: PathLike) -> None:
        """Settles conflicts as a saved file says."""
        call(self._core.load_resolutions, path)

    def save_resolutions(self, path: PathLike) -> None:
        """Writes the conflicts to a file that can be filled in."""
        self._core.save_resolutions(path)

    def result(self) -> Character:
        """As it would be saved now."""
        return Character._of(self._core.result())

    def save(self, path: PathLike, *, progress: Progress | None = None) -> None:
        """Writes ours with its keys patched, so all that nobody edited stays. `path` may be one of the inputs."""
        call(self._core.save, path, progress=progress)

    def __repr__(self) -> str:
        still_open = sum(conflict.settled is None for conflict in self.conflicts)
        return f"<gambol.Merge: {counted(len(self.conflicts), 'conflict')}, {still_open} open>"


def _shares(names: Mapping[str, float] | Iterable[str], amount: float, *, limb: bool) -> list[dict[str, object]]:
    own = names if isinstance(names, Mapping) else dict.fromkeys([names] if isinstance(names, str) else names, amount)
    return [{"joint": joint, "share": share, "limb": limb} for joint, share in own.items()]


def blend(
    first: PathLike,
    second: PathLike,
    path: PathLike | None = None,
    *,
    amount: float | None = None,
    joints: Mapping[str, float] | Iterable[str] = (),
    limbs: Mapping[str, float] | Iterable[str] = (),
    others: float = 0,
    clip: str | None = None,
    start: float | None = None,
    end: float | None = None,
    fade: float = 0.25,
    cross: bool = False,
    align: bool = False,
    progress: Progress | None = None,
) -> Character:
    """Fades from one revision towards another. With `path`, it also writes `first` there with its keys patched.

    `amount` is the share of `second`: by default half, or all with `joints`, `limbs` or `cross`. With `joints`, or
    `limbs` and all that hangs from them, only those get it, or each its own from a mapping; the rest get `others`.
    `cross` starts as the first and ends as the second; `align` undoes a retime first.
    """
    picked = 1 if amount is None else amount
    shares = [*_shares(limbs, picked, limb=True), *_shares(joints, picked, limb=False)]
    rest = others if shares else 0.5 if amount is None and not cross else picked
    span = {"start": start, "end": end, "fade": fade, "cross": cross, "align": align}
    options = {"amount": rest, "joints": shares, "clip": clip, **span}
    return Character._of(call(_core.blend, first, second, path, options, progress=progress), path)


def rank(
    reference: PathLike,
    files: PathLike | Iterable[PathLike],
    *,
    clip: str | None = None,
    unit: Unit | None = None,
    up: UpAxis | None = None,
    progress: Progress | None = None,
) -> list[Ranked]:
    """Files or patterns, from the most like the reference's clip to the least. Unreadable ones come last."""
    found = []
    for pattern in [files] if isinstance(files, str | os.PathLike) else files:
        matches = _core.find_files(pattern)
        if not matches:
            raise Error("there is no such file", "check its name and folder", pattern)
        found += matches
    return call(_core.rank, reference, found, clip or "", reading(unit, up), progress=progress)
