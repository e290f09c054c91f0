// The reference in C. `annealjudge export` makes it a file that can be submitted.
// expect: AC
#include <stdio.h>

#include "anneal.h"

int main(void) {
    int queries;
    double y, x;
    if (scanf("%d", &queries) != 1) return 1;
    anneal_options options = anneal_for_seconds(0.005);
    for (; queries-- && scanf("%lf", &y) == 1; options.seed++) {
        double coefficients[] = {0, -y, 5, 7, 0, 0, 8, 6};
        printf("%.4f\n", anneal_polynomial(8, coefficients, 0, 100, options, &x).energy);
    }
    return 0;
}
