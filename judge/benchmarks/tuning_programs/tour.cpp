// A short round trip, by reversing stretches of it. Prints its length.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>

const double START = 10000; // tune: 1..100000
const double END = 0.01;    // tune: 0.001..1000
const int STEPS = 3000;     // tune: 1000..3000000

int n, tour[100];
double x[100], y[100], distance[100][100];

int main() {
    std::mt19937 rng(time(0));
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lf %lf", x + i, y + i), tour[i] = i;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) distance[i][j] = hypot(x[i] - x[j], y[i] - y[j]);
    double t = START, cooling = pow(END / START, 1.0 / STEPS), length = 0;
    for (int step = 0; step < STEPS; step++, t *= cooling) {
        int i = rng() % (n - 1) + 1, j = rng() % (n - 1) + 1;
        if (i > j) std::swap(i, j);
        int a = tour[i - 1], b = tour[i], c = tour[j], d = tour[(j + 1) % n];
        double rise = distance[a][c] + distance[b][d] - distance[a][b] - distance[c][d];
        if (rise <= 0 || rng() < exp(-rise / t) * rng.max()) std::reverse(tour + i, tour + j + 1);
    }
    for (int i = 0; i < n; i++) length += distance[tour[i]][tour[(i + 1) % n]];
    printf("%.3f\n", length);
}
