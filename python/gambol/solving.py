"""Solving shots on this machine."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Literal, TypeAlias

from gambol import _core
from gambol._calls import PathLike, Progress, Unchanging, call, warn
from gambol.graph import Graph, cache_folder
from gambol.records import AgentReport, CloseCall, CrowdReport
from gambol.shot import Shot, as_json, as_shot
from gambol.take import Take

Search: TypeAlias = Literal["beam", "exact"]
Cost: TypeAlias = Literal["path", "deformation"]

_SET = ("ground", "obstacles", "scenery", "clearance")


def unpack_solution(parcel: bytes) -> Solution:
    """What a pickle calls."""
    return Solution(_core.unpack_solved(parcel))


class Solution(Unchanging):
    """A take, and how its agents were solved. It can be pickled."""

    def __init__(self, core: _core.Solved, shot: _core.Shot | None = None) -> None:
        """Not for direct use: see `solve`."""
        self._core = core
        self.take = Take(core.take(), shot)
        """The animation."""

    @cached_property
    def agents(self) -> dict[str, AgentReport]:
        """By name: those that the shot lists, and the first 2,000 of each crowd."""
        return {report.name: report for report in self._core.agents()}

    @cached_property
    def crowds(self) -> dict[str, CrowdReport]:
        """By name."""
        return {report.name: report for report in self._core.crowds()}

    @cached_property
    def close_calls(self) -> tuple[CloseCall, ...]:
        """What avoidance could not part."""
        return tuple(self._core.close_calls())

    def save(self, path: PathLike, *, progress: Progress | None = None) -> None:
        """Saves the take."""
        self.take.save(path, progress=progress)

    def __reduce__(self) -> tuple[Callable[[bytes], Solution], tuple[bytes]]:
        return unpack_solution, (self._core.pack(),)

    def __repr__(self) -> str:
        return f"<gambol.Solution of {self.take!r}>"


def prepared(shot: Shot, seed: int | None) -> _core.Shot:
    """Parsed, with another seed if one is given."""
    return shot._parsed() if seed is None else shot._parsed().with_seed(seed % 2**64)


def solution_of(shot: Shot, parsed: _core.Shot, solved: _core.Solved) -> Solution:
    """Warns of close calls, as the command line does."""
    solution = Solution(solved, parsed)
    if solution.close_calls:
        message = f"{len(solution.close_calls)} close calls are left; more room or time would let them pass"
        warn(f"{shot.path}: {message}" if shot.path else message)
    return solution


class Solver:
    """Solves shots, and keeps what it loaded for as long as they name the same libraries, characters and set.

    It does not notice files that change on disk: make a new one then. Several threads may use it at once.
    """

    def __init__(self, *, graph: Graph | None = None, cache: PathLike | bool = True) -> None:
        """`graph` stands for every shot's "library". `cache` is the folder in which graphs are remembered."""
        self._graphs = [graph._core] if graph else []
        self._cache = cache_folder(cache)
        self._guard = threading.RLock()
        self._loaded: tuple[object, _core.Solver] | None = None

    def solve(
        self,
        shot: Mapping[str, Any] | PathLike,
        *,
        seed: int | None = None,
        search: Search = "beam",
        beam: int = 100,
        cost: Cost = "path",
        window: int = 90,
        shard: tuple[int, int] = (0, 1),
        progress: Progress | None = None,
    ) -> Solution:
        """As `gambol.solve`."""
        written = as_shot(shot)
        parsed = prepared(written, seed)
        assets = (
            written.folder.absolute(),
            parsed.libraries(),
            parsed.characters(),
            as_json([*map(written.get, _SET)]),
        )
        with self._guard:
            if self._loaded is None or self._loaded[0] != assets:
                self._loaded = assets, call(parsed.solver, self._graphs, self._cache, progress=progress)
            solver = self._loaded[1]
        options = {"search": search, "beam": beam, "cost": cost, "window": window}
        index, count = shard
        return solution_of(written, parsed, call(solver.solve, parsed, options, index, count, progress=progress))

    def __repr__(self) -> str:
        return f"<gambol.Solver{' with a graph' if self._graphs else ''}>"


def solve(
    shot: Mapping[str, Any] | PathLike,
    *,
    graph: Graph | None = None,
    seed: int | None = None,
    search: Search = "beam",
    beam: int = 100,
    cost: Cost = "path",
    window: int = 90,
    shard: tuple[int, int] = (0, 1),
    cache: PathLike | bool = True,
    progress: Progress | None = None,
) -> Solution:
    """Turns a shot, or its file, into animation.

    `graph` stands for the shot's "library", and `seed` for its seed. `beam` is how many states the beam search keeps;
    `cost` and `window` are the exact search's. `shard=(i, n)` solves one of n parts, for `gather`. What the clips
    cannot do is an `Error` that names the constraint and the nearest value that works.
    """
    return Solver(graph=graph, cache=cache).solve(
        shot, seed=seed, search=search, beam=beam, cost=cost, window=window, shard=shard, progress=progress
    )
