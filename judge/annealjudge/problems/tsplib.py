"""Reads TSPLIB's EUC_2D files as plain lists of points."""

from pathlib import Path

from annealjudge.errors import InputError
from annealjudge.problems import values
from annealjudge.problems.files import scratch_path
from annealjudge.problems.text import read_text


def as_points(path: Path) -> Path:
    """Writes the file's cities as n, then `x y` lines in the order of their numbers."""
    head, _, body = read_text(path).partition("NODE_COORD_SECTION")
    fields = (line.partition(":") for line in head.splitlines())
    header = {key.strip(): value.strip() for key, _, value in fields}
    if "EDGE_WEIGHT_TYPE" not in header:
        raise InputError(f"{path} is not a TSPLIB file: it has no EDGE_WEIGHT_TYPE.")
    for key, supported in ("TYPE", "TSP"), ("EDGE_WEIGHT_TYPE", "EUC_2D"):
        if (value := header.get(key, supported)) != supported:
            raise InputError(f"{path}: {key} is {value!r}, and only {supported} is supported.")
    if "FIXED_EDGES_SECTION" in head + body:
        raise InputError(f"{path}: FIXED_EDGES_SECTION is not supported.")

    rows = [line.split() for line in body.lstrip(" :").partition("EOF")[0].splitlines()]
    rows = [row for row in rows if row]
    for row in rows:
        if len(row) != 3:
            raise InputError(f"{path}: expected a city's number, x and y, got {' '.join(row)!r}.")
    cities = sorted([values.number(word, str(path)) for word in row] for row in rows)
    count = values.number(header.get("DIMENSION", ""), f"{path}: DIMENSION")
    if not cities or count != len(cities) or any(c[0] != n for n, c in enumerate(cities, 1)):
        raise InputError(
            f"{path}: DIMENSION is {count}, but its {len(cities)} cities are not 1 to {count}."
        )
    points = scratch_path(f"{path.stem}.in")
    lines = (f"{x.normalize():f} {y.normalize():f}\n" for _, x, y in cities)
    points.write_text(f"{len(cities)}\n{''.join(lines)}")
    return points
