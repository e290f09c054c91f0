"""Fresh tests, from a problem's generator and exact solver."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from queue import SimpleQueue

from annealjudge.errors import InputError, JudgeError
from annealjudge.problems.files import scratch_path
from annealjudge.problems.problem import Problem, Test
from annealjudge.running.runner import Runner
from annealjudge.running.sandbox import Sandbox
from annealjudge.running.tool import ToolCall


def can_generate(problem: Problem) -> bool:
    needs_answers = problem.rules.needs_answers(problem.objective)
    return bool(problem.generator and (problem.solver or not needs_answers))


def generate_tests(
    problem: Problem, seeds: Iterable[int], cores: int, sandbox: Sandbox
) -> Iterator[Test]:
    """One test for each seed, in order, named `gen-SEED`."""
    from concurrent.futures import ThreadPoolExecutor

    if not can_generate(problem):
        lacking = "exact solver" if problem.generator else "generator"
        raise InputError(f"{problem.name} has no {lacking}, so its inputs cannot be generated")
    folder = scratch_path("generated")
    folder.mkdir()
    runners = [Runner(sandbox) for _ in range(cores)]
    idle: SimpleQueue[Runner] = SimpleQueue()
    for runner in runners:
        idle.put(runner)

    def generate(seed: int) -> Test:
        runner = idle.get()
        try:
            return _generate(problem, seed, runner, folder)
        finally:
            idle.put(runner)

    pool = ThreadPoolExecutor(cores)
    try:
        yield from pool.map(generate, seeds)
    finally:
        for runner in runners:
            runner.interrupt()
        pool.shutdown(cancel_futures=True)
        for runner in runners:
            runner.close()


def _generate(problem: Problem, seed: int, runner: Runner, folder: Path) -> Test:
    def output_of(call: ToolCall) -> bytes:
        reply = runner.run_tool(call, seed)
        if reply.exit_code != 0:
            why = reply.failure or f"exit status {reply.exit_code}"
            words = reply.stderr.decode(errors="replace").strip()[-600:]
            raise JudgeError(
                f"{call.program.name} failed on generated input {seed}: {why}\n{words}"
            )
        return reply.stdout

    assert problem.generator
    name = f"gen-{seed}"
    input_path, answer_path = folder / f"{name}.in", folder / f"{name}.ans"
    input_path.write_bytes(output_of(ToolCall(problem.generator, (str(seed),))))
    if problem.validator:
        output_of(ToolCall(problem.validator, stdin=input_path))
    if not problem.solver:
        return problem.rules.test(name, input_path, None)
    answer_path.write_bytes(output_of(ToolCall(problem.solver, stdin=input_path)))
    return problem.rules.test(name, input_path, answer_path)
