"""The pictures of one ranking."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure

from annealjudge.reporting.page import drawing
from annealjudge.reporting.page.drawing import Array, chart, mark_estimate, rows
from annealjudge.reporting.page.surveys import Row, SurveySection
from annealjudge.reporting.text import number, percent
from annealjudge.stats.scores import gap
from annealjudge.stats.standing import Standing

MOST_ROWS = 40

_BINS_IN_A_DECADE = 10
_VISIBLE_WIDTHS = 20
_TIMES = "\N{MULTIPLICATION SIGN}"


class Picture(NamedTuple):
    title: str
    caption: str
    svg: Markup


def survey_pictures(section: SurveySection) -> Iterator[Picture]:
    shown, unit = section.main_rows[:MOST_ROWS], section.rows[0].standing.tally.unit
    scored = [row for row in shown if row.scores]
    if scored:
        better = "Lower" if section.problem.objective == "minimize" else "Higher"
        caption = f"{better} is better. Bands are 95% intervals; an arrow is off the scale."
        yield Picture("Mean score", caption, _scores(scored))
        caption = "How far each valid run is from the best known score on its test."
        yield Picture("Scores against the best", caption, _gaps(scored))
    if not scored or any(row.standing.rate < 1 for row in shown):
        passing = "pass every test" if unit == "seeds" else "pass under all their seeds"
        caption = f"The share of {unit} that {passing}. Bands are 95% intervals."
        yield Picture("Pass rate", caption, _rates(shown))
    if timed := [row for row in shown if row.standing.limit_used]:
        caption = "The CPU time of every run. The line is the limit."
        yield Picture("CPU time against the limit", caption, _times(timed))
    if measured := [row for row in shown if row.recount.sample.misses]:
        caption = "The largest error in each run's numbers. The line is the tolerance."
        yield Picture("Misses against the tolerance", caption, _misses(measured))
    if curves := _speed_curves(section.rows):
        caption = "Judged as on slower and faster machines. Bands are 95% intervals."
        yield Picture("Pass rate against machine speed", caption, _speeds(curves))


@chart
def _rates(shown: Sequence[Row]) -> Figure:
    standings = [row.standing for row in shown]
    remarks = [f"{each.tally.passed:,} of {each.tally.trials:,}" for each in standings]
    figure, axes = rows(_captions(shown, remarks), f"{standings[0].tally.unit} passed")
    for place, each in enumerate(standings):
        if each.tally.trials:
            colour = (
                drawing.GREEN if each.rate == 1 else drawing.ORANGE if each.rate else drawing.RED
            )
            mark_estimate(axes, place, each.rate, each.interval, colour)
    drawing.across_all_shares(axes)
    return figure


@chart
def _scores(shown: Sequence[Row]) -> Figure:
    scores = [row.scores for row in shown if row.scores]
    figure, axes = rows(_captions(shown, [number(each.mean) for each in scores]), "mean score")
    # One that is far behind would shrink the leaders' intervals to dots: it gets an arrow instead.
    widths = [width for s in scores if s.interval and (width := s.interval[1] - s.interval[0])]
    reach = _VISIBLE_WIDTHS * np.median(widths) if widths else math.inf
    for place, each in enumerate(scores):
        if place < 2 or abs(each.mean - scores[0].mean) <= reach:
            mark_estimate(axes, place, each.mean, each.interval, drawing.BLUE)
        else:
            drawing.mark_beyond(axes, place, to_the_right=each.mean > scores[0].mean)
    drawing.round_ticks(axes.xaxis, 5)
    return figure


@chart
def _gaps(shown: Sequence[Row]) -> Figure:
    gaps = [_valid_gaps(row.standing) for row in shown]
    remarks = [f"worst {percent(each.max())}" if each.size else "" for each in gaps]
    figure, axes = rows(_captions(shown, remarks), "behind the best known")
    for place, each in enumerate(gaps):
        drawing.mark_spread(axes, place, each, _decades(-4, 0), math.inf)
    axes.set(xscale="log", xlim=(1e-4, 1))
    ends = {-4: "≤", 0: "≥"}
    drawing.logarithmic(axes.xaxis, lambda x: f"{ends.get(round(math.log10(x)), '')}{100 * x:g}%")
    return figure


def _valid_gaps(standing: Standing) -> Array:
    gaps = (
        min(gap(score, standing.ranges[test.test.name].best), 1e9)
        for test in standing.tests
        for score in test.scores
        if not math.isnan(score)
    )
    return np.fromiter(gaps, float)


@chart
def _times(shown: Sequence[Row]) -> Figure:
    remarks = [f"worst {percent(row.standing.limit_used)}" for row in shown]
    figure, axes = rows(_captions(shown, remarks), "share of the time limit")
    times = [np.asarray(row.recount.sample.limit_used) for row in shown]
    if max(map(np.median, times)) > 0.25:
        edges = np.arange(61) / 50
        drawing.as_percent(axes.xaxis)
    else:
        edges = _decades(-4 if min(map(np.median, times)) < 2e-3 else -3, 0.3)
        axes.set_xscale("log")
        drawing.logarithmic(axes.xaxis, lambda share: f"{100 * share:g}%")
    for place, each in enumerate(times):
        drawing.mark_spread(axes, place, each, edges, 1)
    drawing.mark_bound(axes, 1, len(shown))
    axes.set_xlim(edges[0], edges[-1])
    return figure


@chart
def _misses(shown: Sequence[Row]) -> Figure:
    misses = [np.asarray(row.recount.sample.misses) for row in shown]
    remarks = [f"{np.count_nonzero(each > 1):,} too far" for each in misses]
    figure, axes = rows(_captions(shown, remarks), "error as a multiple of the tolerance")
    for place, each in enumerate(misses):
        drawing.mark_spread(axes, place, each, _decades(-2, 3), 1)
    drawing.mark_bound(axes, 1, len(shown))
    axes.set(xscale="log", xlim=(1e-2, 1e3))
    ends = {-2: "≤", 3: "≥"}
    drawing.logarithmic(axes.xaxis, lambda x: f"{ends.get(round(math.log10(x)), '')}{x:g}{_TIMES}")
    return figure


def _speed_curves(everyone: Sequence[Row]) -> list[list[Row]]:
    """Of the best solutions that were judged at several speeds."""
    curves = defaultdict(list)
    for row in everyone:
        if row.standing.tally.trials and row.standing.limit_used:
            curves[row.name].append(row)
    return [curve for curve in curves.values() if len(curve) > 1][: len(drawing.SERIES)]


@chart
def _speeds(curves: Sequence[Sequence[Row]]) -> Figure:
    figure, [axes] = drawing.panels("", tall=2.2, spare=0.1 + 0.19 * math.ceil(len(curves) / 2))
    lines, names = [], []
    for curve, colour, marker in zip(curves, drawing.SERIES, "osD^vPX*", strict=False):
        standings = sorted((row.standing for row in curve), key=lambda each: each.speed)
        speeds, rates = [each.speed for each in standings], [each.rate for each in standings]
        lines += axes.plot(speeds, rates, marker=marker, color=colour, clip_on=False)
        low, high = zip(*(each.interval or (each.rate,) * 2 for each in standings), strict=True)
        axes.fill_between(speeds, low, high, color=colour, alpha=0.12, linewidth=0)
        names.append(drawing.short(curve[0].name, 21))
    speeds = sorted({row.standing.speed for curve in curves for row in curve})
    ticks = speeds[:: math.ceil(len(speeds) / 6)]
    axes.set(xscale="log", ylim=(0, 1), xlabel="speed, relative to this machine")
    axes.set_xticks(ticks, [f"{speed:g}{_TIMES}" for speed in ticks])
    axes.minorticks_off()
    drawing.as_percent(axes.yaxis)
    figure.legend(lines, names, loc="lower center", ncols=2, borderaxespad=0)
    return figure


def _captions(shown: Sequence[Row], remarks: Sequence[str]) -> list[tuple[str, str]]:
    return [(row.label, remark) for row, remark in zip(shown, remarks, strict=True)]


def _decades(first: float, last: float) -> Array:
    """Edges of bins on a logarithmic axis. One of them is exactly 1."""
    steps = np.arange(round(first * _BINS_IN_A_DECADE), round(last * _BINS_IN_A_DECADE) + 1)
    return np.power(10.0, steps / _BINS_IN_A_DECADE)
