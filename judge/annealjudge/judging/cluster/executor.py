"""Sharing batches out among a cluster's workers.

Dask carries tasks and data, but each task's worker is chosen here, because Dask knows nothing of
CPU models: a trial counts only if all of its runs were measured on the same one. Batches wait in
their model's queue, and leave it several to a task, since a task costs milliseconds.
"""

import time
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from distributed import Future

from annealjudge.errors import InputError, JudgeError
from annealjudge.judging.cluster.connection import Answer, Connection, Machine
from annealjudge.judging.executor import Done
from annealjudge.judging.request import Request, Result

REMEMBERED_TRIALS = 200_000

_TASK_US = 500_000  # costs are estimates in whole microseconds, so that their sums stay exact
_TASKS_PER_CORE = 2  # one runs while the other travels
_MOST_WAITING = 10_000  # batches held while looking ahead for a trial to give to an idle model
_ATTEMPTS = 5
_ROLL_CALL_SECONDS = 1.0
_FIRST_WORKER_SECONDS, _MODEL_SECONDS, _LAST_WORKER_SECONDS = 5, 15, 600  # how long each is awaited


@dataclass
class _Batch:
    missing: int
    results: list[Result] = field(default_factory=list)
    seconds: float = 0.0


@dataclass
class _Part:
    """The requests of a batch that go to one CPU model."""

    batch: _Batch
    requests: list[Request]
    cost: int
    attempts: int = 0


@dataclass
class _Model:
    queue: deque[_Part] = field(default_factory=deque)
    queued: int = 0  # the queue's cost
    backlog: int = 0  # the cost of all that is unfinished
    cores: int = 0
    last_seen: float = field(default_factory=time.monotonic)


@dataclass(eq=False)
class _Task:
    worker: str
    model: _Model
    parts: list[_Part]


class ClusterExecutor:
    def __init__(self, connection: Connection, by_input: bool, warn: Callable[[str], None]) -> None:
        """A trial is one seed, or with `by_input` one test."""
        self._connection, self._by_input, self._warn = connection, by_input, warn
        self._machines: dict[str, Machine] = {}
        self._models: defaultdict[str, _Model] = defaultdict(_Model)
        self._homes: OrderedDict[Hashable, str] = OrderedDict()  # each trial's model
        self._tasks: defaultdict[str, dict[_Task, Future[bytes]]] = defaultdict(dict)  # by worker
        self._answers: SimpleQueue[tuple[_Task, Answer]] = SimpleQueue()
        self._finished: deque[Done] = deque()
        self._seconds_per_run: dict[Hashable, float] = {}
        self._called_at = 0.0
        self._await_first_workers()

    @property
    def cores(self) -> int:
        return max(1, sum(model.cores for model in self._models.values()))

    def continue_trials(self, runs: Iterable[tuple[int, str, str]]) -> None:
        """Takes the seed, test and CPU model of runs from before --resume."""
        present = {machine.model for machine in self._machines.values()}
        for seed, test, model in runs:
            if model in present:
                self._homes[test if self._by_input else seed] = model

    def is_full(self, unfinished: int) -> bool:
        enough = (_TASKS_PER_CORE + 1) * _TASK_US
        hungry = any(model.backlog < enough * model.cores for model in self._models.values())
        waiting = sum(len(model.queue) for model in self._models.values())
        return bool(self._finished) or not hungry or waiting >= _MOST_WAITING

    def submit(self, batch: Sequence[Request]) -> None:
        self._enqueue(_Batch(len(batch)), batch)

    def next_done(self) -> Done:
        while True:
            if time.monotonic() > self._called_at + _ROLL_CALL_SECONDS:
                for fault in self._call_roll():
                    self._warn(fault)
                self._rehouse_orphans()
            self._dispatch()
            if self._finished:
                return self._finished.popleft()
            with suppress(Empty):
                self._receive(*self._answers.get(timeout=_ROLL_CALL_SECONDS))

    def close(self) -> None:
        self._connection.close()

    def _await_first_workers(self) -> None:
        self._connection.check_scheduler()
        deadline = time.monotonic() + _FIRST_WORKER_SECONDS
        while not (faults := self._call_roll()) and not self._machines:
            if time.monotonic() > deadline:
                address = self._connection.address
                raise InputError(f"the cluster has no workers; start one: dask worker {address}")
            time.sleep(0.2)
        if faults:
            raise InputError("\n".join(faults))

    def _call_roll(self) -> list[str]:
        machines, faults = self._connection.machines()
        lost, self._machines = self._machines.keys() - machines.keys(), machines
        self._called_at = time.monotonic()
        for worker in lost:
            waiting = "" if machines else " Waiting for another to join."
            self._warn(f"lost worker {worker}; its runs will be repeated.{waiting}")
            for task in list(self._tasks[worker]):
                self._receive(task, JudgeError("it was lost"))
            del self._tasks[worker]
        for model in self._models.values():
            model.cores = 0
        for name, cores in machines.values():
            self._models[name].cores += cores
            self._models[name].last_seen = self._called_at
        return faults

    def _rehouse_orphans(self) -> None:
        """Gives the work of a CPU model that has lost its last worker to the others."""
        absent = {name: self._called_at - model.last_seen for name, model in self._models.items()}
        if min(absent.values()) > _LAST_WORKER_SECONDS:
            raise JudgeError("no worker is left. Once there is one, add --resume to go on.")
        for name, seconds in absent.items():
            if self._machines and seconds > _MODEL_SECONDS:
                orphans = self._models.pop(name).queue
                self._warn(f"no {name} is left, so seeds that it had only begun will not count.")
                for part in orphans:
                    self._enqueue(part.batch, part.requests)

    def _enqueue(self, batch: _Batch, requests: Sequence[Request]) -> None:
        def load(name: str) -> tuple[bool, float]:
            model = self._models[name]
            return not model.cores, model.backlog / max(1, model.cores)

        idlest, shares = min(self._models, key=load), defaultdict(list)
        for request in requests:
            trial = request.test.name if self._by_input else request.seed
            if self._homes.get(trial) not in self._models:
                self._homes[trial] = idlest
            self._homes.move_to_end(trial)
            shares[self._homes[trial]].append(request)
        while len(self._homes) > REMEMBERED_TRIALS:
            self._homes.popitem(last=False)
        seconds = self._seconds_per_run.get(_kind(requests[0]), _TASK_US / 1e6)
        for name, share in shares.items():
            part = _Part(batch, share, min(_TASK_US, 1 + int(1e6 * seconds * len(share))))
            model = self._models[name]
            model.queue.append(part)
            model.queued += part.cost
            model.backlog += part.cost

    def _dispatch(self) -> None:
        for depth in range(1, _TASKS_PER_CORE + 1):  # idle cores come first
            for worker, (name, cores) in self._machines.items():
                model = self._models[name]
                while model.queue and len(self._tasks[worker]) < depth * cores:
                    self._send(worker, model)

    def _send(self, worker: str, model: _Model) -> None:
        # Tasks shrink as the work runs out, so that all cores finish together.
        share = min(_TASK_US, model.queued // model.cores, model.backlog // (3 * model.cores))
        task, cost = _Task(worker, model, []), 0
        while model.queue and (not task.parts or cost + model.queue[0].cost // 2 <= share):
            task.parts.append(model.queue.popleft())
            cost += task.parts[-1].cost
        model.queued -= cost
        self._tasks[worker][task] = self._connection.send(
            worker,
            [part.requests for part in task.parts],
            lambda answer: self._answers.put((task, answer)),
        )

    def _receive(self, task: _Task, answer: Answer) -> None:
        # Only a task's first answer counts: one that was given up for lost may yet bring another.
        if not (future := self._tasks.get(task.worker, {}).pop(task, None)):
            return
        future.release()  # type: ignore[no-untyped-call]
        if isinstance(answer, BaseException):
            self._called_at = 0.0  # the worker or the scheduler may be gone
            self._repeat(task, answer)
            return
        for part, (results, seconds) in zip(task.parts, answer, strict=True):
            task.model.backlog -= part.cost
            kind, each = _kind(part.requests[0]), seconds / len(results)
            self._seconds_per_run[kind] = 0.7 * self._seconds_per_run.get(kind, each) + 0.3 * each
            batch = part.batch
            batch.results += results
            batch.seconds += seconds
            batch.missing -= len(results)
            if not batch.missing:
                self._finished.append(Done(batch.results, batch.seconds))

    def _repeat(self, task: _Task, cause: BaseException) -> None:
        for part in reversed(task.parts):
            part.attempts += 1
            if part.attempts == _ATTEMPTS:
                raise JudgeError(
                    f"the same runs failed {_ATTEMPTS} times, last on {task.worker}: {cause}"
                )
            task.model.queue.appendleft(part)
            task.model.queued += part.cost


def _kind(request: Request) -> Hashable:
    """Runs of a kind take about equally long."""
    return request.entry.problem, request.entry.name, request.speed
