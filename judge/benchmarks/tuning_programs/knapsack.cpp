// The most valuable items within two capacities. Overweight is allowed on the way, at a price.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>

const double START = 5000;  // tune: 1..100000
const double END = 0.1;     // tune: 0.01..1000
const int STEPS = 2000;     // tune: 1000..3000000
const double PENALTY = 100; // tune: 0.1..1000
const double SWAPS = 0.1;   // tune: 0..1

int n, room[2], value[64], size[64][2], sign[64], worth, load[2];

double uniform() { return rand() / (RAND_MAX + 1.0); }

void flip(int i) {
    worth += sign[i] * value[i];
    for (int k = 0; k < 2; k++) load[k] += sign[i] * size[i][k];
    sign[i] = -sign[i];
}

int main() {
    srand(time(0));
    scanf("%d %d %d", &n, room, room + 1);
    for (int i = 0; i < n; i++) scanf("%d %d %d", value + i, size[i], size[i] + 1), sign[i] = 1;
    int best = 0;
    double now = 0, t = START, cooling = pow(END / START, 1.0 / STEPS);
    for (int step = 0; step < STEPS; step++, t *= cooling) {
        int i = rand() % n, j = uniform() < SWAPS ? rand() % n : -1;
        flip(i);
        if (j >= 0) flip(j);
        int over = std::max(0, load[0] - room[0]) + std::max(0, load[1] - room[1]);
        double next = worth - PENALTY * over;
        if (!over) best = std::max(best, worth);
        if (next >= now || uniform() < exp((next - now) / t)) {
            now = next;
        } else {
            if (j >= 0) flip(j);
            flip(i);
        }
    }
    printf("%d\n", best);
}
