"""A tune, for the terminal."""

import shlex
from collections.abc import Iterator

from annealjudge.reporting.document import Document
from annealjudge.reporting.sides import lead_text, print_sides, say_wrapped
from annealjudge.reporting.tables import heading, print_failure, print_resumption
from annealjudge.reporting.terminal import print_table, say
from annealjudge.reporting.text import counted, percent
from annealjudge.stats.change import Check, lead_of, tests_passed
from annealjudge.stats.duel import Lead
from annealjudge.stats.standing import Seeding
from annealjudge.tuning.confirmation import Checks
from annealjudge.tuning.subject import Subject
from annealjudge.tuning.tuner import Tuned

_NAMED_TESTS = 8


def print_tuning(subject: Subject, tuned: Tuned, document: Document) -> None:
    say(heading(subject.problem))
    tried, runs = counted(tuned.settings_tried, "setting"), counted(tuned.search_runs, "run")
    say(f"Tried {tried} of {subject.script.source.name} in {runs}.")
    if document["parameters"]:
        say()
        headings = ["<parameter", "<old", "<new", "importance", "<about as good"]
        print_table(headings, map(_parameter_row, document["parameters"]))
    if tuned.checks:
        _print_checks(tuned.checks, document)
    for note in _notes(tuned, document):
        say()
        say_wrapped(note)
    say()
    say_wrapped(document["conclusion"], "bold green" if tuned.improved else "bold")
    _print_next_step(tuned, document)
    print_resumption(document, "the new values are only the best guess so far")


def _parameter_row(parameter: Document) -> list[str]:
    good = ("," if parameter["scale"] == "choice" else "..").join(dict.fromkeys(parameter["good"]))
    importance = parameter["importance"]
    return [*(parameter[key] for key in ("name", "old", "new")), f"{importance:.0%}", good]


def _print_checks(checks: Checks, document: Document) -> None:
    def table(title: str, sides: Document) -> None:
        say(f"\n{title}:")
        print_sides({"old": sides["before"], "new": sides["after"]}, bool(document["objective"]))
        if sides["score_gain"]:
            gain = Lead(**sides["score_gain"])
            verb, sign = ("loses", -1) if gain.estimate < 0 else ("gains", 1)
            say(f"The new {verb} {lead_text(gain, sign)}.")

    own = checks.tests
    if own.independent:
        table("On seeds that the search never saw", document)
    else:
        table("As submitted, which is one draw of luck", document)
        if not document["objective"]:
            old, new = map(tests_passed, own)
            tests = counted(len(own.after.tally.tests), "test")
            say(f"The old passes {old} of {tests}, the new {new}.")
    if checks.reseeded:
        table("With rand() varied by seeds that the search never saw", document["reseeded"])
    if checks.generated:
        table("On fresh generated inputs", document["generated"])
    if failure := own.after.first_failure:
        say()
        say("With the new values:")
        print_failure(failure)


def _notes(tuned: Tuned, document: Document) -> Iterator[str]:
    if names := tuned.never_passed:
        listed = ", ".join(names[:_NAMED_TESTS]) + ", ..." * (len(names) > _NAMED_TESTS)
        remedies = "a larger budget, other ranges, or a change to the code"
        yield f"No setting passed test {listed} in this search. That may take {remedies}."
    for parameter in document["parameters"]:
        if parameter["at_edge"] and parameter["importance"]:
            yield f"{parameter['name']} ended at the edge of its range; a wider one may do better."
    if tuned.checks:
        yield from _notes_on(tuned.checks.tests, tuned.checks, document["headroom"])


def _notes_on(own: Check, checks: Checks, headroom: float) -> Iterator[str]:
    if not own.independent and not checks.reseeded:
        unreached = own.after.seeding is Seeding.UNREACHED
        why = "is out of the seed's reach" if unreached else "does not use the seed"
        advice = "Go by the generated inputs." if checks.generated else "Hidden tests may differ."
        yield f"The program {why}, so on its tests it repeats the search's own runs. {advice}"
    if 1 - headroom < (used := own.after.standing.limit_used) <= 1:
        yield (
            f"The new values took up to {percent(used)} of the time limit, which leaves less than "
            f"the {percent(headroom)} of --headroom."
        )


def _print_next_step(tuned: Tuned, document: Document) -> None:
    output = document["output"]
    if tuned.improved:
        say(f"Wrote {output}, ready to submit.")
        return
    if output:
        say(f"Wrote {output}, with the old values.")
    changed = [each for each in document["parameters"] if each["new"] != each["old"]]
    leads = [lead_of(check) for check in tuned.checks or () if check]
    if changed and (not leads or (min(leads) >= 0 and max(leads) > 0)):
        words = [word for each in changed for word in ("--set", f"{each['name']}={each['new']}")]
        say(f"To judge the new values further: {shlex.join(words)}")
