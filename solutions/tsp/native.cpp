// The reference in C++. `annealjudge export` makes it a file that can be submitted.
// expect: AC
#include <cstdio>
#include <vector>

#include "anneal.h"

const double SECONDS = 0.05;

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    std::vector<double> points(2 * n);
    for (double &coordinate : points)
        if (std::scanf("%lf", &coordinate) != 1) return 1;
    std::vector<int> tour(n);
    anneal_tour(n, points.data(), ANNEAL_ROUNDED, anneal_for_seconds(SECONDS), tour.data());
    for (int city : tour) std::printf("%d\n", city + 1);
}
