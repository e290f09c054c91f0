"""A tune as the JSON document of `tune --json`; docs/tuning.md describes it."""

from pathlib import Path

from annealjudge.reporting.document import FORMAT, Document
from annealjudge.reporting.sides import side_document
from annealjudge.stats.change import Check, score_gain, time_taken
from annealjudge.tuning.effects import Effect
from annealjudge.tuning.literals import value_of
from annealjudge.tuning.parameters import Parameter
from annealjudge.tuning.subject import Subject
from annealjudge.tuning.tuner import Tuned


def tuning_document(
    subject: Subject, tuned: Tuned, headroom: float, output: Path | None
) -> Document:
    own, reseeded, generated = map(_check, tuned.checks or (None, None, None))
    found = zip(subject.parameters, tuned.setting or (), tuned.effects, strict=False)
    return {
        "format": FORMAT,
        "command": "tune",
        "problem": subject.problem.name,
        "solution": subject.solution.name,
        "objective": subject.problem.objective,
        "runs": tuned.runs,
        "search_runs": tuned.search_runs,
        "settings_tried": tuned.settings_tried,
        "headroom": headroom,
        "parameters": [_parameter(*each) for each in found],
        "progress": [{"runs": runs, "quality": round(q, 6)} for runs, q in tuned.progress],
        "never_passed": tuned.never_passed,
        **(own or dict.fromkeys(("before", "after", "score_gain"))),
        "reseeded": reseeded,
        "generated": generated,
        "improved": tuned.improved,
        "change": tuned.change,
        "conclusion": _conclusion(tuned, headroom),
        "output": output and str(output),
    }


def _check(check: Check | None) -> Document | None:
    if check is None:
        return None
    before, after = (side_document(side, side.standing.interval) for side in check)
    gain = score_gain(check)._asdict() if check.after.tally.problem.objective else None
    return {"before": before, "after": after, "score_gain": gain}


def _parameter(parameter: Parameter, new: str, effect: Effect) -> Document:
    site, scale = parameter.site, parameter.range.scale
    return {
        "name": site.name,
        "line": site.line,
        "old": site.text,
        "new": site.spelled(new),
        "scale": scale,
        "importance": round(effect.importance, 4),
        "good": effect.good,
        "at_edge": effect.at_edge,
        "effect": [
            {"value": text if scale == "choice" else value_of(text), "quality": round(quality, 6)}
            for text, quality in zip(effect.values, effect.qualities, strict=True)
        ],
    }


def _conclusion(tuned: Tuned, headroom: float) -> str:
    if not tuned.checks:
        return "Not measured: the search was interrupted."
    own = tuned.checks.tests
    match tuned.change:
        case "better" if any(check and check.independent for check in tuned.checks):
            return "Better than before."
        case "better":
            return "Better than before on these tests, which may be luck."
        case "faster":
            factor = time_taken(own.before) / max(time_taken(own.after), 1e-9)
            return f"No worse than before in these runs, and {factor:.1f} times as fast."
        case "safer":
            return (
                f"No worse than before in these runs, and now leaves {headroom:.0%} of the limit."
            )
        case "mixed":
            return "No better than before: it gains on one measure and loses on another."
        case "worse":
            return "No better than before: the new values did worse."
    if own.before is own.after:
        return "No better than before: the search chose the old values."
    return "No better than before, as far as these runs can tell."
