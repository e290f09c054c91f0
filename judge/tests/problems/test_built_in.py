"""The built-in problems' data, checked by methods other than their solvers'."""

import io
import math
import runpy
import subprocess
import sys
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import pairwise, permutations

import pytest

from annealjudge.errors import InputError
from annealjudge.problems.load import Overrides, builtin_names, load_problem
from example_problems import judged, verdicts, write
from folder import ROOT, SHARED, needs_shared

TESTDATA = ROOT / "testdata"
TSPLIB = SHARED / "tsplib"
OPTIMA = {"berlin52": 7542, "kroA100": 21282, "pcb442": 50778, "pr1002": 259045}
TRIANGLE = """\
NAME: triangle
TYPE : TSP
DIMENSION: 3
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
2 3.00000e+02 0
1 0.0 -0.5
3 0 400
EOF
"""


def names_in(script):
    return runpy.run_path(str(TESTDATA / script))


def rows(text):
    return [tuple(map(int, line.split())) for line in text.splitlines()[1:]]


@pytest.mark.parametrize("name", builtin_names())
def test_generator_and_solver_reproduce_the_committed_files(name):
    folder = TESTDATA / name
    committed = {p.name: p.read_bytes() for p in folder.iterdir() if p.suffix in (".in", ".ans")}
    assert names_in("regenerate.py")["generated_files"](folder) == committed


@pytest.mark.parametrize(
    ("name", "answer"),
    [("hdu2899", "-74.4291\n-178.8534\n"), ("balance", "0.577 1.000\n"), ("haywire", "17\n")],
)
def test_the_first_test_is_the_official_sample(name, answer):
    assert load_problem(name).tests[0].answer.read_text() == answer


@pytest.mark.parametrize("name", builtin_names())
def test_the_validator_accepts_generated_inputs_and_not_cut_ones(name, monkeypatch):
    generate = names_in(f"{name}/generator.py")["generate"]
    for seed in range(100):
        monkeypatch.setattr(sys, "argv", ["validator.py"])
        monkeypatch.setattr(sys, "stdin", io.StringIO(generate(seed)))
        names_in(f"{name}/validator.py")
    monkeypatch.setattr(sys, "stdin", io.StringIO("".join(generate(0).splitlines(True)[:-1])))
    with pytest.raises(AssertionError):
        names_in(f"{name}/validator.py")


def test_hdu2899s_minima_agree_with_a_ternary_search_in_fractions():
    minimum = names_in("hdu2899/solver.py")["minimum"]
    for y in "0.000001", "0.5", "100", "123456.789", "9999999999.999":

        def value(x, y=Fraction(y)):
            return 6 * x**7 + 8 * x**6 + 7 * x**3 + 5 * x**2 - y * x

        low, high = Fraction(0), Fraction(100)
        for _ in range(90):
            left, right = (2 * low + high) / 3, (low + 2 * high) / 3
            low, high = (low, right) if value(left) < value(right) else (left, high)
        assert abs(Fraction(minimum(Decimal(y))) - value(low)) < 1e-12


def least_curvature(pulls):
    """A lower bound: the Hessian's determinant over its trace."""
    xx, xy, yy = (
        sum(pull[i] * pull[j] * pull[2] / (pull[0] ** 2 + pull[1] ** 2) for pull in pulls)
        for i, j in ((0, 0), (0, 1), (1, 1))
    )
    return (xx * yy - xy * xy) / (xx + yy)


@pytest.mark.parametrize("shape", names_in("balance/generator.py")["SHAPES"])
def test_no_direction_leads_down_from_the_balance_solvers_point(shape):
    generate, solve = (
        names_in("balance/generator.py")["generate"],
        names_in("balance/solver.py")["solve"],
    )
    for seed, n in enumerate([4, 4, 4, 5, 6, 7, 10, 30, 200]):
        points = rows(generate(seed, shape, n))
        x, y = solve(points)
        with localcontext(prec=80):
            offsets = [(px - x, py - y, w) for px, py, w in points]
            pulls = [(a, b, w / (a * a + b * b).sqrt()) for a, b, w in offsets if a or b]
            force = [sum((pull[axis] * pull[2] for pull in pulls), Decimal()) for axis in (0, 1)]
            held = sum(w for a, b, w in offsets if not (a or b))
            surplus = (force[0] ** 2 + force[1] ** 2).sqrt() - held
            # Over the least curvature, the force that is left gives the distance to the optimum.
            assert surplus <= Decimal("1e-9") * least_curvature(pulls) + Decimal("1e-40")


@pytest.mark.parametrize("shape", ["random", "split", "wheel", "prism"])
def test_haywires_answers_agree_with_trying_every_order(shape):
    text = names_in("haywire/generator.py")["generate"](1, shape, 8)
    wires = [(a, b - 1) for a, friends in enumerate(rows(text)) for b in friends if a < b - 1]
    least = min(sum([abs(at[a] - at[b]) for a, b in wires]) for at in permutations(range(8)))
    solver = [sys.executable, TESTDATA / "haywire/solver.py"]
    assert subprocess.check_output(solver, input=text, text=True) == f"{least}\n"


def test_balance_accepts_any_point_of_an_optimal_segment_and_no_other(tmp_path):
    tie = {"tie/1.in": "4\n0 0 1\n10 20 2\n20 40 2\n30 60 1\n", "tie/1.ans": "15.000 30.000\n"}
    outputs = {
        "end": ("10.000 20.000", "AC"),
        "inside": ("12.346 24.691", "AC"),
        "edge": ("20.001 40.001", "AC"),
        "past": ("20.001 40.002", "WA"),
        "aside": ("12.000 24.004", "WA"),
        "nan": ("nan nan", "WA"),
        "odd": ("1_0 20", "WA"),
    }
    write(tmp_path, tie | {f"{name}.py": f"print({out!r})" for name, (out, _) in outputs.items()})
    solutions = judged(tmp_path, "balance", *(f"{name}.py" for name in outputs), "--tests", "tie")
    got = {solution["name"]: verdicts(solution) for solution in solutions}
    assert got == {name: [verdict] for name, (_, verdict) in outputs.items()}


@pytest.mark.parametrize(
    ("tour", "score"),
    [
        ("1 3 2 5 4", 150),
        ("1 2 3 4 5", 50 + 30 + 50 + 25 + 49),
        ("1 3 2 5", "expected 5 cities, got 4"),
        ("1 3 2 5 3", "city 3 is visited twice"),
        ("0 2 1 4 3", "0 is not from 1 to 5"),
    ],
)
def test_a_tour_scores_its_rounded_length_if_it_visits_every_city_once(tour, score):
    sample = (TESTDATA / "tsp/01-sample.in").read_text()
    assert names_in("tsp/scorer.py")["score"](sample, tour) == score


def test_a_tsplib_file_reaches_the_solution_as_plain_points(tmp_path):
    path = write(tmp_path, {"a.TSP": TRIANGLE.replace("\n", "\r\n")}) / "a.TSP"
    for given in tmp_path, path:
        [test] = load_problem("tsp", Overrides(tests=given)).tests
        assert (test.name, test.input.read_text()) == ("a", "3\n0 -0.5\n300 0\n0 400\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("EUC_2D", "GEO", "only EUC_2D"),
        (": TSP", ": ATSP", "only TSP"),
        (": 3", ": 4", "DIMENSION is 4"),
        ("3 0 400", "2 0 400", "not 1 to 3"),
        ("3 0 400", "3 0 nan", "not a usable number"),
    ],
)
def test_a_tsplib_file_of_another_kind_is_refused(tmp_path, old, new, cause):
    write(tmp_path, {"a.tsp": TRIANGLE.replace(old, new)})
    with pytest.raises(InputError, match=cause):
        load_problem("tsp", Overrides(tests=tmp_path))


@needs_shared
def test_tour_lengths_on_tsplib_match_an_independent_computation(tmp_path):
    write(tmp_path, {"in_order.py": "print(*range(1, int(input()) + 1))"})
    solutions = judged(tmp_path, "tsp", "in_order.py", "reference", "--tests", TSPLIB)
    scores = {
        solution["name"]: {test["name"]: test["mean_score"] for test in solution["tests"]}
        for solution in solutions
    }
    assert scores["in_order"]["pcb442"] == 221440  # as TSPLIB's own description gives it
    for name, optimum in OPTIMA.items():
        lines = (TSPLIB / f"{name}.tsp").read_text().splitlines()
        cities = [complex(*map(float, line.split()[1:])) for line in lines if line[:1].isdigit()]
        legs = pairwise([*cities, cities[0]])
        assert scores["in_order"][name] == sum(math.floor(abs(a - b) + 0.5) for a, b in legs)
        assert optimum <= scores["reference"][name] < 1.1 * optimum
