"""The one door through which an output is judged."""

from annealjudge.checking.outcome import Outcome
from annealjudge.checking.protocols import ask
from annealjudge.checking.tokens import compare, mapped
from annealjudge.problems.problem import Test
from annealjudge.running.tool import RunChecker
from annealjudge.verdict import Verdict


def check(test: Test, output: bytes, run: RunChecker) -> Outcome:
    compared = _compared(test, output)
    checker = test.checker
    if checker is None or (checker.on_mismatch and compared.verdict is not Verdict.WA):
        return compared
    outcome = ask(checker, test, output, run)
    if outcome.verdict is Verdict.WA and not outcome.message:
        unexplained = Outcome(Verdict.WA, f"rejected by {checker.path.name}")
        return compared if checker.on_mismatch else unexplained
    return outcome._replace(exact=compared.exact and outcome.verdict is Verdict.AC)


def _compared(test: Test, output: bytes) -> Outcome:
    if test.answer is None:
        return Outcome(Verdict.JE, f"test {test.name} has no answer")
    with mapped(test.answer) as answer:
        return compare(answer, output, test.comparison)
