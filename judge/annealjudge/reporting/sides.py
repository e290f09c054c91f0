"""Two versions side by side, in JSON and as a table."""

import math
import textwrap
from collections.abc import Mapping

from annealjudge.reporting.document import Document
from annealjudge.reporting.terminal import Cell, print_table, say, styled
from annealjudge.reporting.text import number, percent, percent_range
from annealjudge.stats.duel import Lead
from annealjudge.stats.intervals import Interval
from annealjudge.stats.side import Side
from annealjudge.stats.standing import Seeding


def side_document(side: Side, interval: Interval | None) -> Document:
    standing, tally, failure = side.standing, side.tally, side.first_failure
    scores = standing.scores
    return {
        "name": side.solution.name,
        "unit": tally.unit,
        "seeds": tally.trials,
        "seeds_passed": tally.passed,
        "interval": interval and [round(bound, 6) for bound in interval],
        "uses_seed": side.seeding is Seeding.SEEDED,
        "seeding": side.seeding,
        "verdicts": dict(tally.verdicts()),
        "limit_used": round(standing.limit_used, 4),
        "mean_score": scores and scores.mean,
        "score_interval": scores and scores.interval,
        "relative_score": scores and scores.relative,
        "hosts": [
            {"host": host, "seeds": trials, "seeds_passed": side.passed_by_host[host]}
            for host, trials in side.trials_by_host.items()
        ],
        "first_failure": failure
        and {
            "run": failure.id,
            "test": failure.request.test.name,
            "seed": failure.request.seed,
            "verdict": failure.verdict,
            "message": failure.message,
        },
    }


def print_sides(sides: Mapping[str, Document], scored: bool) -> None:
    """From their documents, by label."""
    rows = [_row(label, side, scored) for label, side in sides.items()]
    print_table(list(rows[0]), [list(row.values()) for row in rows])
    if len({each["host"] for side in sides.values() for each in side["hosts"]}) > 1:
        for label, side in sides.items():
            for each in side["hosts"]:
                say(f"  {label} passed {each['seeds_passed']} of {each['seeds']} on {each['host']}")


def lead_text(lead: Lead, sign: int = 1) -> str:
    by_rate = lead.measure == "pass rate"
    steps = 10 if by_rate else 1000  # in one percent
    size = f"{round(100 * steps * sign * lead.estimate) / steps:g}"
    where = "on average" if lead.measure == "mean score" else "at the median"
    text = f"{size} points of pass rate" if by_rate else f"{size}% of the larger score {where}"
    if not lead.interval:
        return text
    low, high = sorted(100 * steps * sign * bound for bound in lead.interval)
    return f"{text} (95% interval {math.floor(low) / steps:g} to {math.ceil(high) / steps:g})"


def say_wrapped(text: str, style: str = "") -> None:
    say(textwrap.fill(text, 80, break_on_hyphens=False, break_long_words=False), style)


def _row(label: str, side: Document, scored: bool) -> dict[str, Cell]:
    rate, failure = side["seeds_passed"] / max(1, side["seeds"]), side["first_failure"]
    colour = "green" if rate == 1 else "yellow" if rate else "red"
    row: dict[str, Cell] = {"<": label, side["unit"]: f"{side['seeds']}"}
    row["pass"] = styled(percent(rate), colour) if side["seeds"] else "-"
    if scored:
        mean, interval = side["mean_score"], side["score_interval"]
        row["mean score"] = "-" if mean is None else number(mean)
        row["95% interval"] = f"±{number(float(f'{interval[1] - mean:.3g}'))}" if interval else "-"
        row["of best"] = "-" if mean is None else f"{side['relative_score']:.2%}"
    else:
        row["95% interval"] = percent_range(side["interval"])
    row["CPU/limit"] = percent(side["limit_used"])
    row["<fails most"] = f"{failure['test']} {failure['verdict']}" if failure else "-"
    return row
