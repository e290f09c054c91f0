// The lowest energy of a spin glass, by rounds of cooling. Each starts from a shaken copy of the
// last one's end.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>

const double START = 500;    // tune: 1..10000
const double COOLING = 0.5;  // tune: 0.3..0.999
const int LEVELS = 5;        // tune: 1..300
const int TRIES = 20;        // tune: 5..5000
const int ROUNDS = 1;        // tune: 1..300
const double SHAKING = 0.02; // tune: 0..0.5

int n, m, degree[128], other[128][4], bond[128][4], spin[128], energy;

int rise(int i) {
    int field = 0;
    for (int k = 0; k < degree[i]; k++) field += bond[i][k] * spin[other[i][k]];
    return -2 * spin[i] * field;
}

void flip(int i) { energy += rise(i), spin[i] = -spin[i]; }

int main() {
    std::minstd_rand rng(time(0));
    scanf("%d %d", &n, &m);
    for (int i = 0, a, b, w; i < m; i++) {
        scanf("%d %d %d", &a, &b, &w);
        other[a][degree[a]] = b, bond[a][degree[a]++] = w;
        other[b][degree[b]] = a, bond[b][degree[b]++] = w;
        energy += w;
    }
    std::fill(spin, spin + n, 1);
    int best = energy;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < n; i++)
            if (rng() < SHAKING * rng.max()) flip(i);
        double t = START;
        for (int level = 0; level < LEVELS; level++, t *= COOLING)
            for (int attempt = 0; attempt < TRIES; attempt++) {
                int i = rng() % n, change = rise(i);
                if (change <= 0 || rng() < exp(-change / t) * rng.max()) flip(i);
                best = std::min(best, energy);
            }
    }
    printf("%d\n", best);
}
