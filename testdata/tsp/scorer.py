"""The length of the tour, each leg rounded to the nearest integer as TSPLIB does."""

import math

OBJECTIVE = "minimize"


def score(input: str, output: str) -> int | str:
    numbers = list(map(float, input.split()))
    points = zip(numbers[1::2], numbers[2::2], strict=True)
    unvisited = {str(number): point for number, point in enumerate(points, 1)}
    n, words = len(unvisited), output.split()
    if len(words) != n:
        return f"expected {n} cities, got {len(words)}"
    tour = []
    for word in words:
        if word not in unvisited:
            repeated = word in words[: len(tour)]
            return f"city {word} is visited twice" if repeated else f"{word} is not from 1 to {n}"
        tour.append(unvisited.pop(word))
    return sum(int(math.dist(tour[leg - 1], tour[leg]) + 0.5) for leg in range(n))
