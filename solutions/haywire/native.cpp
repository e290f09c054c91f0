// The reference in C++. `annealjudge export` makes it a file that can be submitted.
// expect: AC
#include <cstdio>
#include <vector>

#include "anneal.h"

int main() {
    int n, other;
    if (std::scanf("%d", &n) != 1) return 1;
    std::vector<int> wires, order(n);
    for (int at = 0; at < 3 * n && std::scanf("%d", &other) == 1; at++)
        if (at / 3 < other - 1) wires.insert(wires.end(), {at / 3, other - 1});
    int count = int(wires.size() / 2);
    anneal_result result =
        anneal_arrangement(n, count, wires.data(), anneal_for_seconds(0.5), order.data());
    std::printf("%.0f\n", result.energy);
}
