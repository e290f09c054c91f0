"""A user's model in Python. The kernel sets the temperatures, and each sweep is a Python loop."""

from __future__ import annotations

from operator import length_hint

from annealjudge.kernel._native import ffi, lib
from annealjudge.kernel.callbacks import NAN, callback
from annealjudge.kernel.dice import Dice
from annealjudge.kernel.problem import ModelError, Problem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any

INFINITY = float("inf")
MOST_SWEEP = 2048

_IMMUTABLE = {int, float, bool, str}


class Model(Problem):
    """Derive from this, and write `start`, `energy`, `propose` and `commit`."""

    def start(self, random: Random) -> Any:
        """Returns a fresh state."""
        raise ModelError(f"{type(self).__name__} needs a start method, or anneal needs start=")

    def energy(self, state: Any) -> float:
        raise ModelError(f"{type(self).__name__} needs an energy method")

    def propose(self, state: Any, random: Random, temperature: float) -> tuple[float, Any]:
        """Returns a random move's change in energy, and the move, without making it."""
        raise ModelError(f"{type(self).__name__} needs a propose method")

    def commit(self, state: Any, move: Any) -> Any:
        """Makes the move: changes `state` and returns None, or returns the new state."""
        raise ModelError(f"{type(self).__name__} needs a commit method")

    def copy(self, state: Any) -> Any:
        """Called only when the walk leaves a best state. Override it if a deep copy is too slow."""
        if type(state) is list and _IMMUTABLE.issuperset(map(type, state)):
            return state.copy()
        from copy import deepcopy

        return deepcopy(state)

    def _anneal(self, options: Any, start: Any) -> tuple[Any, Any, Any]:
        began = lib.anneal_clock()
        walk = _Walk(self, options, start)
        handle = ffi.new_handle(walk)
        model = lib.anneal_model_of(
            handle,
            lib.anneal_python_start,
            lib.anneal_python_trial,
            lib.anneal_python_sweep,
            lib.anneal_python_finish,
        )
        model.most_sweep = MOST_SWEEP
        outcome = lib.anneal_run_model(ffi.addressof(model), options[0], ffi.NULL, began)
        return outcome, walk.kept, walk.state


class _Walk:
    """One run's states: the current one, the best of this cooling, and the best of all."""

    def __init__(self, model: Model, options: Any, start: Any) -> None:
        self.model, self.given = model, start
        self.random = Dice(options.seed)
        self.propose = self.checked if options.check else model.propose
        self.thresholds = ffi.new("double[]", MOST_SWEEP)
        self.chain: Any = None
        self.state: Any = None
        self.best: Any = None
        self.kept: Any = None

    def checked(self, state: Any, random: Random, temperature: float) -> tuple[float, Any]:
        """Makes the proposed move on a copy, to compare the claim with the energy."""
        from copy import deepcopy

        model = self.model
        before = model.energy(state)
        rise, move = model.propose(state, random, temperature)
        # Copied together, because a move may refer to parts of the state.
        after = state if rise == INFINITY else self.moved(*deepcopy((state, move)))
        lib.anneal_verify(self.chain, 0 if rise == INFINITY else rise, before, model.energy(after))
        return NAN if self.chain.status else rise, move

    def moved(self, state: Any, move: Any) -> Any:
        changed = self.model.commit(state, move)
        return state if changed is None else changed

    def sweep(self, steps: int) -> int:
        """The same loop as anneal_metropolis, whose comments apply."""
        chain, state, random = self.chain, self.state, self.random
        propose, commit = self.propose, self.model.commit
        temperature, target = chain.temperature, chain.target
        best, above, unsaved = chain.best, chain.above, chain.unsaved
        accepted = uphill = improvements = 0
        lib.anneal_draw_thresholds(chain, self.thresholds, steps)
        thresholds = iter(ffi.unpack(self.thresholds, steps))  # also counts the steps, for free
        for threshold in thresholds:
            rise, move = propose(state, random, temperature)
            if rise > threshold:
                continue
            if rise > 0:
                uphill += 1
                if unsaved:
                    step = chain.steps + steps - length_hint(thresholds)
                    if step >= chain.next_save:
                        self.best, chain.saved = self.model.copy(state), best
                        chain.next_save = step + chain.save_gap
                    above, best, unsaved = best - chain.saved, chain.saved, False
            elif not rise > -INFINITY:
                chain.status = chain.status or lib.ANNEAL_NOT_FINITE
                break
            changed = commit(state, move)
            if changed is not None:
                state = changed
            accepted += 1
            above += rise
            if above < 0:
                best, above, unsaved = best + above, 0, True
                improvements += 1
                if best <= target:
                    break
        self.state = state
        chain.best, chain.above, chain.unsaved = best, above, unsaved
        chain.accepted += accepted
        chain.uphill += uphill
        chain.improvements += improvements
        return steps - length_hint(thresholds)


@callback(on_error=NAN)
def anneal_python_start(handle: Any, chain: Any, _start: Any) -> float:
    walk: _Walk = ffi.from_handle(handle)
    model, walk.chain = walk.model, chain
    # `start` may hand out the same list every time.
    walk.state = model.copy(model.start(walk.random) if walk.given is None else walk.given)
    if hasattr(walk.state, "__len__"):
        chain.save_gap = lib.anneal_save_gap(8 * len(walk.state))
    return model.energy(walk.state)


@callback(on_error=NAN)
def anneal_python_trial(handle: Any, chain: Any) -> float:
    walk: _Walk = ffi.from_handle(handle)
    rise, move = walk.propose(walk.state, walk.random, chain.temperature)
    if -INFINITY < rise < INFINITY:
        walk.state = walk.moved(walk.state, move)
    return rise


@callback(on_error=0)
def anneal_python_sweep(handle: Any, _chain: Any, steps: int) -> int:
    walk: _Walk = ffi.from_handle(handle)
    return walk.sweep(steps)


@callback(on_error=lib.ANNEAL_WORSE)
def anneal_python_finish(handle: Any, chain: Any, _best: Any, _last: Any) -> Any:
    walk: _Walk = ffi.from_handle(handle)
    best = walk.model.copy(walk.state) if chain.unsaved else walk.best
    energy = walk.model.energy(best)
    chain.above = walk.model.energy(walk.state) - energy
    if energy < chain.record:
        walk.kept = best
    return lib.anneal_conclude(chain, energy)
