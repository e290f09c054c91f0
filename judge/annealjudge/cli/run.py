"""annealjudge run"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from annealjudge.cli import Exit
from annealjudge.cli.options import Judging, generate_option, judging_options, survey_options
from annealjudge.cli.progress import Show, progress_bar
from annealjudge.cli.setting_up import contestants_of, open_session
from annealjudge.problems.load import builtin_names, load_problem
from annealjudge.problems.saving import save_tests
from annealjudge.reporting.document import print_with_tests, standings_document
from annealjudge.reporting.text import counted
from annealjudge.session import Session
from annealjudge.stats.standing import ProblemStandings
from annealjudge.survey import Contestant, Plan, Survey
from annealjudge.verdict import Verdict

# Far from the seeds from which problems make their own tests.
FIRST_GENERATOR_SEED = 1_000_000


@click.command("run", short_help="Judge solutions over many seeds.")
@click.argument("problem", required=False)
@click.argument("solutions", nargs=-1)
@survey_options
@generate_option("Judge on N fresh inputs, and save those that fail.")
@judging_options
def command(**given: Any) -> Exit:
    """Judge SOLUTIONS on every test of PROBLEM over many seeds, and say how often they pass.

    PROBLEM is a built-in name, a folder or a zip. A solution is a file, or the name of a variant.
    Without solutions, all variants are judged; without a problem, all built-in ones.
    """
    judging = Judging.of(given)
    specs = builtin_names() if given["problem"] is None else [given["problem"]]
    problems = [load_problem(spec, judging.overrides) for spec in specs]
    contestants = [
        c for each in problems for c in contestants_of(each, given["solutions"], judging)
    ]
    return judge("run", given, contestants)[0]


def judge(
    name: str, given: dict[str, Any], contestants: Sequence[Contestant]
) -> tuple[Exit, list[ProblemStandings]]:
    judging, count = Judging.of(given), given.get("generate")
    plan = Plan(
        given["seeds"], judging.first_seed, judging.speeds, judging.reseed, bool(count),
        given["gap"] / 100,
    )  # fmt: skip
    with open_session(name, given, contestants, judging) as session, progress_bar() as show:
        if count:
            contestants = on_fresh_inputs(session, contestants, judging.first_seed, count, show)
        survey = Survey(session, contestants, plan)
        try:
            survey.run(lambda each, share: show(f"{each.problem.name}/{each.entry.name}", share))
            problems, finished = survey.standings(probe=True), True
        except KeyboardInterrupt:
            session.executor.close()
            problems, finished = survey.standings(probe=False), False
        saved = _save_failing_inputs(problems, session.job.id) if count else []
        document = session.save(standings_document(problems) | {"saved_tests": saved}, finished)
    if judging.as_json:
        print_with_tests(document, problems)
    else:
        _print(problems, document, given["detail"])
    return _status(problems) if finished else Exit.INTERRUPTED, problems


def on_fresh_inputs(
    session: Session, contestants: Sequence[Contestant], first_seed: int, count: int, show: Show
) -> list[Contestant]:
    seeds = range(FIRST_GENERATOR_SEED + first_seed, FIRST_GENERATOR_SEED + first_seed + count)
    problems = {each.problem.name: each.problem for each in contestants}
    for name, problem in problems.items():
        tests = []
        for test in session.generate(problem, seeds):
            tests.append(test)
            show(f"generating inputs for {name}", len(tests) / count)
        problems[name] = problem._replace(tests=tuple(tests), groups=())
    return [each._replace(problem=problems[each.problem.name]) for each in contestants]


def _save_failing_inputs(problems: Sequence[ProblemStandings], job: int) -> list[str]:
    saved: list[str] = []
    for problem, standings in problems:
        failing = {
            test.test
            for standing in standings
            for test in standing.tests
            if set(test.verdicts) - {Verdict.AC, Verdict.CE, Verdict.JE}
        }
        saved += map(str, save_tests(failing, Path("failing", f"{problem.name}-{job}")))
    return saved


def _print(problems: Sequence[ProblemStandings], document: dict[str, Any], detail: bool) -> None:
    from annealjudge.reporting.tables import print_resumption, print_standings
    from annealjudge.reporting.terminal import say

    for index, (problem, standings) in enumerate(problems):
        if index:
            say()
        print_standings(problem, standings, detail)
    for folder, count in Counter(Path(path).parent for path in document["saved_tests"]).items():
        say(f"\nSaved {counted(count, 'failing input')}, smallest first: --tests {folder}")
    print_resumption(document, "rates count only whole seeds")


def _status(problems: Sequence[ProblemStandings]) -> Exit:
    standings = [standing for problem in problems for standing in problem.standings]
    if any(Verdict.JE in standing.tally.verdicts() for standing in standings):
        return Exit.JUDGE_FAILED
    return Exit.MET if all(standing.met for standing in standings) else Exit.NOT_MET
