"""The pictures of a `tune` or a `compare`, drawn from its JSON document."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from annealjudge.reporting.document import Document
from annealjudge.reporting.page import drawing
from annealjudge.reporting.page.drawing import Array, chart, mark_estimate, panels, rows
from annealjudge.reporting.text import number, percent
from annealjudge.tuning.literals import value_of

_MOST_CHOICES = 16


@chart
def sides_chart(sides: Sequence[tuple[str, Document]]) -> Figure:
    """By score if all have one, and otherwise by pass rate."""
    if all(side["mean_score"] is not None for _, side in sides):
        captions = [(name, number(side["mean_score"])) for name, side in sides]
        figure, axes = rows(captions, "mean score")
        for place, (_, side) in enumerate(sides):
            mark_estimate(axes, place, side["mean_score"], side["score_interval"], _colour(place))
        axes.xaxis.set_major_locator(MaxNLocator(4))
        return figure
    captions = [(name, f"{side['seeds_passed']:,} of {side['seeds']:,}") for name, side in sides]
    figure, axes = rows(captions, "passed")
    for place, (_, side) in enumerate(sides):
        if side["seeds"]:
            rate = side["seeds_passed"] / side["seeds"]
            mark_estimate(axes, place, rate, side["interval"], _colour(place))
    drawing.across_all_shares(axes)
    return figure


def _colour(place: int) -> str:
    return drawing.BLUE if place % 2 else drawing.GREY


@chart
def progress_chart(progress: Sequence[Document], scored: bool) -> Figure:
    figure, [axes] = panels("", tall=1.7)
    runs, quality = ([step[name] for step in progress] for name in ("runs", "quality"))
    axes.plot(runs, quality, "o-" if len(runs) < 40 else "-", color=drawing.BLUE, markersize=3)
    axes.set(xlim=(0, 1.03 * max(runs) + 1), xlabel="runs")
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    _as_quality(axes, scored)
    return figure


@chart
def effect_chart(parameter: Document, scored: bool) -> Figure:
    if parameter["scale"] == "choice":
        return _choices(parameter)
    figure, [axes] = panels("", tall=1.7)
    scale = parameter["scale"]
    values = np.array([point["value"] for point in parameter["effect"]], float)
    places = _place(values, scale)
    axes.plot(places, [point["quality"] for point in parameter["effect"]], color=drawing.BLUE)
    ticks = np.unique(values[np.linspace(0, len(values) - 1, 4).round().astype(int)])
    axes.set_xticks(_place(ticks, scale), [_brief(tick, scale) for tick in ticks])
    axes.set_xlabel(drawing.short(parameter["name"], 40))

    good = [_place_of(text, scale) for text in parameter["good"]]
    if good and np.isfinite(good).all():
        axes.axvspan(min(good), max(good), color=drawing.GREEN, alpha=0.14, linewidth=0)
    marks = {name: _place_of(parameter[name], scale) for name in ("old", "new")}
    for name, colour, dashes in ("old", drawing.GREY, "--"), ("new", drawing.GREEN, "-"):
        if np.isfinite(marks[name]):
            axes.axvline(marks[name], color=colour, linestyle=dashes, linewidth=1.2, label=name)
    figure.legend(loc="upper right", ncols=2, borderaxespad=0, borderpad=0.2)
    _as_quality(axes, scored)
    return figure


def _choices(parameter: Document) -> Figure:
    points = sorted(parameter["effect"], key=lambda point: -point["quality"])[:_MOST_CHOICES]
    captions = [(str(point["value"]), percent(point["quality"])) for point in points]
    figure, axes = rows(captions, drawing.short(parameter["name"], 40))
    for place, point in enumerate(points):
        colour = drawing.GREEN if point["value"] == parameter["new"] else drawing.BLUE
        axes.barh(0.24 - place, point["quality"], 0.3, color=colour)
    drawing.across_all_shares(axes)
    return figure


def _as_quality(axes: Axes, scored: bool) -> None:
    if not scored:  # scores differ by a few percent at most
        axes.set_ylim(-0.02, 1.02)
    drawing.as_percent(axes.yaxis)


def _place(values: Array, scale: str) -> Array:
    with np.errstate(all="ignore"):
        return (
            -np.log1p(-values) if scale == "rate" else np.log(values) if scale == "log" else values
        )


def _place_of(text: str, scale: str) -> float:
    return float(_place(np.array(value_of(text), float), scale))


def _brief(value: float, scale: str) -> str:
    """A rate's digits that matter come after its nines."""
    return (
        f"{1 - float(f'{1 - value:.2g}'):.12g}"
        if scale == "rate"
        else number(float(f"{value:.3g}"))
    )
