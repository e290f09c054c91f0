"""Kattis's problem package, in the legacy format and in 2025-09."""

import re
from collections.abc import Callable
from pathlib import Path

from annealjudge.errors import InputError
from annealjudge.problems import values
from annealjudge.problems.files import entries, find, is_source
from annealjudge.problems.kattis_flags import kattis_comparison
from annealjudge.problems.layouts import kattis_points
from annealjudge.problems.layouts.kattis_data import DataFolder, read_data
from annealjudge.problems.layouts.kattis_submissions import submissions
from annealjudge.problems.problem import Checker, Limits, Objective, Problem, Rules, Test
from annealjudge.problems.settings import Settings
from annealjudge.problems.text import read_text

_VERSIONS = "legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"
_DEFAULT_LIMITS = Limits(1.0, 2048, 8)
_INI_LIMIT = r"""(?m)^timelimit *= *["']?([^"'\s]+)"""
_GIVES_SCORES = re.compile(r"score\.txt|score_multiplier\.txt|accept_with_score")


def read(folder: Path) -> Problem:
    settings = Settings.from_yaml(find(folder, "problem.yaml"))
    legacy = settings.choice("problem_format_version", _VERSIONS, "legacy").startswith("legacy")
    kinds = settings.words("type") + settings.words("validation")
    for kind in "interactive", "multi-pass", "submit-answer":
        if kind in kinds:
            raise values.unsupported(settings.where, f"a problem of the type {kind!r}")
    for name, what in ("include", "included code"), ("static_validator", "a static validator"):
        if entries(folder / name):
            raise values.unsupported(str(folder / name), what)

    limits, origin = _limits(folder, settings.table("limits"))
    validator = _validator(folder, legacy, "custom" in kinds)
    constants = settings.table("constants")
    if validator and any(f"{{{{{name}}}}}" in read_text(validator) for name in constants):
        raise values.unsupported(str(validator), "a validator that uses constants")

    def rules_of(*levels: Settings) -> Rules:
        key = "output_validator_flags" if legacy else "output_validator_args"
        stated = next((level for level in levels if key in level), settings)
        flags = settings.words("validator_flags") + stated.words(key)
        for name in constants:
            if not constants.is_table(name):
                flags = [flag.replace(f"{{{{{name}}}}}", constants.text(name)) for flag in flags]
        if validator:
            return Rules(limits, checker=Checker(validator, "kattis", tuple(flags)))
        return Rules(limits, kattis_comparison(flags, stated.where))

    data = read_data(folder, legacy)
    tests = _tests(data, rules_of)
    secret = data.child("secret") or data
    problem = Problem(
        folder.name,
        folder,
        tuple(tests),
        origin,
        submissions(folder / "submissions", legacy),
        rules=rules_of(*secret.levels),
    )
    if "scoring" not in kinds:
        return problem
    if legacy and "score" in kinds:
        minimize = settings.table("grading").choice("objective", ("min", "max"), "max") == "min"
        objective: Objective = "minimize" if minimize else "maximize"
        return problem._replace(objective=objective)
    if legacy:
        return problem._replace(groups=(kattis_points.legacy_group(data),))
    return _with_points(problem, data, validator)


def _with_points(problem: Problem, data: DataFolder, validator: Path | None) -> Problem:
    """A 2025-09 scoring problem: scored if its validator gives scores, and else by groups."""
    if not (validator and _GIVES_SCORES.search(read_text(validator))):
        return problem._replace(groups=(kattis_points.secret_group(data),))
    worths = kattis_points.test_worths(data)
    tests = tuple(
        test._replace(checker=test.checker._replace(worth=worths.get(test.name)))
        for test in problem.tests
        if test.checker and test.name in worths  # samples give no score
    )
    return problem._replace(tests=tests, objective="maximize")


def _tests(data: DataFolder, rules_of: Callable[..., Rules]) -> list[Test]:
    tests = []
    for item in data.items:
        if isinstance(item, DataFolder):
            tests += _tests(item, rules_of)
            continue
        own = Settings.from_yaml(
            path if (path := item.input.with_suffix(".yaml")).exists() else None
        )
        levels = own, *data.levels
        if any(level.is_set("args") for level in levels):
            raise values.unsupported(f"test {item.name}", "passing arguments to the solution")
        tests.append(rules_of(*levels).test(*item))
    return tests


def _limits(folder: Path, stated: Settings) -> tuple[Limits, str]:
    limits = _DEFAULT_LIMITS._replace(
        memory_mb=stated.get("memory", values.megabytes, _DEFAULT_LIMITS.memory_mb),
        output_mb=stated.get("output", values.megabytes, _DEFAULT_LIMITS.output_mb),
    )
    if "time_limit" in stated:
        seconds = stated.get("time_limit", values.time_limit, limits.seconds)
        return limits._replace(seconds=seconds), "problem.yaml"
    # Where BAPCtools and DOMjudge keep the limit that the format itself leaves out.
    for name, pattern in (".timelimit", r"(\S+)"), ("domjudge-problem.ini", _INI_LIMIT):
        if (path := find(folder, name)) and (match := re.search(pattern, read_text(path))):
            return limits._replace(seconds=values.time_limit(match[1], str(path))), name
    return limits, "the defaults, as the package states no time limit"


def _validator(folder: Path, legacy: bool, custom: bool) -> Path | None:
    if legacy and not custom:
        return None
    place = find(folder, "output_validator", "output_validators")
    if place is None and not custom:
        return None
    inside = entries(place) if place else []
    if len(inside) == 1 and inside[0].is_dir():
        inside = entries(inside[0])
    sources = [path for path in inside if is_source(path)]
    if len(sources) > 1:  # Python modules beside the one that runs
        sources = [path for path in sources if path.stem in ("main", "__main__")] or sources
    if len(sources) == 1 and not any(path.name == "build" for path in inside):
        return sources[0]
    if len(inside) == 1 and inside[0].is_file():
        return inside[0]
    if not inside:
        raise InputError(f"{folder} needs a custom output validator, and has none.")
    raise values.unsupported(str(place), "a validator of several programs or with a build script")
