// A model of your own in C++: n queens, one in each row and column, and none on a shared diagonal.
#include <cstdio>
#include <utility>

#include "anneal.h"

const int MOST = 1000;
int n;

struct Board {
    int column[MOST], rising[2 * MOST], falling[2 * MOST];

    // Each returns the change in the number of pairs on a diagonal.
    int put(int row) { return rising[row + column[row]]++ + falling[n + row - column[row]]++; }
    int lift(int row) { return -(--rising[row + column[row]] + --falling[n + row - column[row]]); }

    int swap(int a, int b) {
        int change = lift(a);
        change += lift(b);
        std::swap(column[a], column[b]);
        change += put(a);
        return change + put(b);
    }
};

struct Swap {
    int a, b;
};

void start(Board *board, anneal_random *) {
    for (int row = 0; row < n; row++) {
        board->column[row] = row;
        board->put(row);
    }
}

double attacks(const Board *board) {
    int pairs = 0;
    for (int k = 0; k < 2 * n; k++)
        for (int count : {board->rising[k], board->falling[k]}) pairs += count * (count - 1) / 2;
    return pairs;
}

// A proposal may try its move, if it takes it back.
double propose(Board *board, Swap *swap, anneal_random *random, double) {
    *swap = {int(anneal_below(random, n)), int(anneal_below(random, n))};
    if (swap->a == swap->b) return INFINITY;
    int change = board->swap(swap->a, swap->b);
    board->swap(swap->a, swap->b);
    return change;
}

void commit(Board *board, const Swap *swap) { board->swap(swap->a, swap->b); }

ANNEAL_MODEL(place_queens, Board, Swap, start, attacks, propose, commit)

int main() {
    static Board best;
    if (std::scanf("%d", &n) != 1 || n > MOST) return 1;
    anneal_options options = anneal_for_seconds(0.9);
    options.target = 0;
    place_queens(options, &best);
    for (int row = 0; row < n; row++) std::printf("%d\n", best.column[row] + 1);
}
