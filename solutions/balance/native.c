// The reference in C. `annealjudge export` makes it a file that can be submitted.
// expect: AC
#include <stdio.h>

#include "anneal.h"

enum { MOST = 10000 };

static double points[2 * MOST], weights[MOST];

// Keeps "-0.000" out of the output.
static double unsigned_zero(double value) { return fabs(value) < 0.0005 ? 0 : value; }

int main(void) {
    int n;
    if (scanf("%d", &n) != 1 || n > MOST) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%lf %lf %lf", points + 2 * i, points + 2 * i + 1, weights + i) != 3) return 1;
    double knot[2] = {0, 0};
    anneal_median(n, points, weights, anneal_for_seconds(0.5), knot);
    printf("%.3f %.3f\n", unsigned_zero(knot[0]), unsigned_zero(knot[1]));
    return 0;
}
