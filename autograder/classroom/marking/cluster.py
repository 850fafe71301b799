"""Marks on a Dask cluster. Jobs and results travel as messages, so no disk is shared."""

import contextlib
import functools
import hashlib
import importlib.metadata
import threading
from collections.abc import Iterator

from autograder import locations
from autograder.classroom.marking.pool import Pool
from autograder.classroom.marking.results import Envelope, Fault, Job, Marked, enclose
from autograder.classroom.sandbox.messages import Settings
from autograder.classroom.sandbox.support import require_isolation
from autograder.classroom.sandbox.wire import decode, encode
from autograder.errors import CourseError

PATIENCE = 10  # seconds to wait for the scheduler, or for it to have a worker
IDLE_SECONDS = 5  # after which a Dask worker ends the processes that it started for us

_DECISIVE = ("checking", "exercises", "questions", "classroom/marking", "classroom/sandbox")


class Cluster:
    """The grader's side."""

    def __init__(self, address: str, settings: Settings) -> None:
        try:
            import distributed
        except ImportError as error:
            raise CourseError("--scheduler needs Dask: pip install distributed") from error
        self._settings = settings
        try:
            self._client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CourseError(f"No Dask scheduler answers at {address}: {error}") from error
        try:
            self._vet_workers()
        except CourseError:
            self.close()
            raise
        self.width = 2 * sum(self._client.nthreads().values())  # one job running, one on its way

    def mark(self, job: Job) -> Marked | Fault:
        """Dask gives a lost worker's jobs to the others."""
        try:
            future = self._client.submit(
                mark_here, encode(job), self._settings, version(), pure=False
            )
            while True:
                try:
                    marked, fault = decode(future.result(PATIENCE), Envelope)
                    return marked or fault
                except TimeoutError:
                    self._client.wait_for_workers(1, timeout=PATIENCE)
        except Exception as error:
            return Fault(f"the cluster failed: {type(error).__name__}: {error}")

    def close(self) -> None:
        self._client.close()

    def _vet_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            raise CourseError("The Dask scheduler has no workers. Start one first.") from error
        answers = self._client.run(require_fit, self._settings, version(), on_error="return")
        if unfit := [f"{worker}: {error}" for worker, error in answers.items() if error]:
            raise CourseError("\n".join(["These Dask workers cannot grade this course:", *unfit]))


@functools.cache
def version() -> str:
    """The release, and a digest of all the files that decide a mark, answer keys included."""
    digest = hashlib.sha256()
    folders = [locations.PACKAGE / name for name in _DECISIVE]
    for folder in (*folders, locations.PACKAGE.parent / "cs229lib"):
        for path in sorted(folder.rglob("*"), key=lambda path: path.parts):
            if path.suffix in (".py", ".toml", ".csv") and "explore" not in path.parent.name:
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{importlib.metadata.version('cs229-course')} ({digest.hexdigest()[:8]})"


def require_fit(settings: Settings, wanted: str) -> None:
    if version() != wanted:
        raise CourseError(f"it has cs229-course {version()}. Install {wanted} there.")
    if settings.confined:
        require_isolation()


def mark_here(job: bytes, settings: Settings, wanted: str) -> bytes:
    """The Dask worker's side. It checks itself each time, since it may have joined late."""
    require_fit(settings, wanted)
    with _POOLS.borrow(settings) as pool:
        result = pool.mark(decode(job, Job))
    return encode(enclose(result))


class _Pools:
    """Kept warm between jobs, and closed once none has come for a while."""

    def __init__(self) -> None:
        self._pools: dict[Settings, Pool] = {}
        self._lock = threading.Lock()
        self._begun = self._ended = 0

    @contextlib.contextmanager
    def borrow(self, settings: Settings) -> Iterator[Pool]:
        with self._lock:
            if settings not in self._pools:
                self._pools[settings] = Pool(settings)
            self._begun += 1
        try:
            yield self._pools[settings]
        finally:
            with self._lock:
                self._ended += 1
                if self._ended == self._begun:
                    timer = threading.Timer(IDLE_SECONDS, self._close_if_idle, [self._begun])
                    timer.daemon = True
                    timer.start()

    def _close_if_idle(self, begun: int) -> None:
        with self._lock:
            while self._begun == begun and self._pools:
                self._pools.popitem()[1].close()


_POOLS = _Pools()
