"""Solving a crowd on a Dask cluster. Workers need this package, and share no files with the client or each other."""

from __future__ import annotations

import contextlib
import hashlib
import queue
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from typing import Any

from gambol import _core
from gambol._calls import PathLike, Progress, call, warn
from gambol.errors import Error
from gambol.graph import Graph, cache_folder
from gambol.shot import as_shot
from gambol.solving import Cost, Search, Solution, prepared, solution_of

try:
    from distributed import Client, KilledWorker
except ImportError as missing:
    raise ImportError(
        "gambol.distributed needs Dask; install Debian's python3-distributed, or pip's distributed"
    ) from missing

from gambol._workers import Parcel, solve_shard

__all__ = ["Cluster", "solve"]

_TASKS_PER_THREAD = 4  # Enough to even out slow workers; each task first lays out the whole crowd.
_SENDING_ATTEMPTS = 3


class Cluster:
    """A Dask cluster that solves shots. Each graph is sent to each worker once, and stays there until `close`.

    It does not notice clips that change on disk: open a new one then. Use it from one thread at a time.
    """

    def __init__(self, scheduler: str | Client, *, cache: PathLike | bool = True, wait: float = 60) -> None:
        """`scheduler` is an address such as "tcp://HOST:8786", or a `distributed.Client`, which is left open.

        A solve gives up after `wait` seconds with no worker. `cache` is the folder in which graphs are remembered.
        """
        self._owns_client = isinstance(scheduler, str)
        self._client = _connect(scheduler) if isinstance(scheduler, str) else scheduler
        self._address: str = self._client.scheduler.address
        self._cache = cache_folder(cache)
        self._wait = wait
        self._prefix = f"gambol-{uuid.uuid4().hex}"
        self._built: dict[bytes, Graph] = {}
        self._sent: set[str] = set()

    def solve(
        self,
        shot: Mapping[str, Any] | PathLike,
        *,
        graph: Graph | None = None,
        seed: int | None = None,
        search: Search = "beam",
        beam: int = 100,
        cost: Cost = "path",
        window: int = 90,
        tasks: int | None = None,
        progress: Progress | None = None,
    ) -> Solution:
        """As `gambol.solve`, with the same bytes. `tasks` is the number of shards: 4 for each worker thread."""
        if tasks is not None and tasks < 1:
            raise ValueError("tasks must be 1 or more")
        written = as_shot(shot)
        parsed = prepared(written, seed)
        keys = parsed.libraries()
        graphs = [b""] * len(keys)
        for library in parsed.libraries_in_use():
            if graph and library == 0:
                graphs[0] = graph._parcel
                continue
            if keys[library] not in self._built:
                self._built[keys[library]] = Graph(call(parsed.graph, library, self._cache, progress=progress))
            graphs[library] = self._built[keys[library]]._parcel
        parcel = call(parsed.pack, {"search": search, "beam": beam, "cost": cost, "window": window}, progress=progress)
        return solution_of(written, parsed, self._solve_parcels(parcel, graphs, tasks, parsed.most_shards(), progress))

    def close(self) -> None:
        """Takes the graphs off the cluster."""
        for name in list(self._sent):
            self._withdraw(name)
        if self._owns_client:
            self._client.close()

    def _solve_parcels(
        self, shot: bytes, graphs: Sequence[bytes], tasks: int | None, most_tasks: int, progress: Progress | None
    ) -> _core.Solved:
        report = progress or (lambda stage, fraction: None)
        report("sending", 0)
        name = f"{self._prefix}-shot-{uuid.uuid4().hex}"
        futures = []
        try:
            with self._explaining():
                threads = self._wait_for_threads()
                graph_names = [self._send_graph(graph) if graph else None for graph in graphs]
                self._send(name, shot)
            report("solving", 0)
            count = min(tasks or _TASKS_PER_THREAD * threads, most_tasks)
            for index in range(count):
                key = f"gambol-solve-{uuid.uuid4().hex}"
                futures.append(self._client.submit(solve_shard, name, graph_names, index, count, key=key))
            parts: list[bytes] = []
            said: set[str] = set()
            for part, messages in self._results(futures):
                parts.append(part)
                for message in messages:
                    if message not in said:  # Every shard warns of what concerns the whole shot.
                        said.add(message)
                        warn(message)
                report("solving", len(parts) / count)
        finally:
            for future in futures:
                future.release()
            self._withdraw(name)
        return call(_core.gather_solved, parts, progress=progress)

    def _results(self, futures: Sequence[Any]) -> Iterator[tuple[bytes, list[str]]]:
        """As they come. Dask itself solves a shard again whose worker has died."""
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(finished.put)
        for _ in futures:
            result = None
            with self._explaining():
                while result is None:
                    try:
                        result = finished.get(timeout=1).result()
                    except queue.Empty:
                        self._wait_for_threads()
            yield result

    def _wait_for_threads(self) -> int:
        """How many tasks the workers can run at once, as soon as there are any."""
        deadline = time.monotonic() + self._wait
        while True:
            if self._client.status != "running":
                raise OSError("the connection is closed")
            if threads := sum(self._client.nthreads().values()):
                return int(threads)
            if time.monotonic() > deadline:
                raise self._error(f"it has had no workers for {self._wait:g} s", "start some with `dask worker`")
            time.sleep(0.2)

    def _send_graph(self, parcel: bytes) -> str:
        name = f"{self._prefix}-graph-{hashlib.sha256(parcel).hexdigest()}"
        if name not in self._sent:
            self._send(name, parcel)
        return name

    def _send(self, name: str, parcel: bytes) -> None:
        # Dask 2023.9 renamed it.
        register = getattr(self._client, "register_plugin", None) or self._client.register_worker_plugin
        self._sent.add(name)
        for attempts_left in reversed(range(_SENDING_ATTEMPTS)):
            try:
                register(Parcel(parcel), name=name)
                return
            except BaseException as error:
                if not attempts_left or not isinstance(error, OSError):  # Which a worker's death just now is.
                    self._withdraw(name)
                    raise

    def _withdraw(self, name: str) -> None:
        if name in self._sent and self._client.status == "running":
            self._sent.remove(name)
            # The scheduler forgets it first, so a worker that has died or never had it does no harm.
            with contextlib.suppress(Exception):
                self._client.unregister_worker_plugin(name)

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except ImportError as error:
            cause = f"a worker or the scheduler cannot import Gambol ({error})"
            raise self._error(cause, "install the same version on every machine") from error
        except KilledWorker as error:
            remedy = "look at their logs; if they ran out of memory, give each fewer threads"
            raise self._error("workers died again and again on one shard", remedy) from error
        except (OSError, CancelledError) as error:
            raise self._error("the connection to the cluster was lost", "look at the scheduler's log") from error

    def _error(self, cause: str, remedy: str) -> Error:
        return Error(cause, remedy, place=self._address)

    def __enter__(self) -> Cluster:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<gambol.distributed.Cluster {self._address}>"


def _connect(address: str) -> Client:
    try:
        if not address:
            raise ValueError("the address is empty")
        return Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        remedy = "give the address that `dask scheduler` prints, as in tcp://HOST:8786"
        raise Error(f"no Dask scheduler answers there ({error})", remedy, place=address) from error


def solve(
    shot: Mapping[str, Any] | PathLike,
    scheduler: str | Client,
    *,
    graph: Graph | None = None,
    seed: int | None = None,
    search: Search = "beam",
    beam: int = 100,
    cost: Cost = "path",
    window: int = 90,
    tasks: int | None = None,
    cache: PathLike | bool = True,
    progress: Progress | None = None,
) -> Solution:
    """Solves one shot on a cluster, and leaves nothing there. For several shots, keep a `Cluster`."""
    with Cluster(scheduler, cache=cache) as cluster:
        return cluster.solve(
            shot,
            graph=graph,
            seed=seed,
            search=search,
            beam=beam,
            cost=cost,
            window=window,
            tasks=tasks,
            progress=progress,
        )
