// Orders the vertices of a graph so that its edges are shortest in total.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#include <utility>

const double START = 1000;   // tune: 0.1..10000
const double END = 0.001;    // tune: 1e-6..2
const double COOLING = 0.95; // tune: 0.9..0.99999
const int RESTARTS = 1;      // tune: 1..300

int n, m, degree[32], neighbours[32][32], place[32];

int stretch(int v) {
    int sum = 0;
    for (int i = 0; i < degree[v]; i++) sum += abs(place[v] - place[neighbours[v][i]]);
    return sum;
}

int main() {
    std::mt19937 rng(time(0));
    scanf("%d %d", &n, &m);
    for (int i = 0, a, b; i < m; i++) {
        scanf("%d %d", &a, &b);
        neighbours[a][degree[a]++] = b, neighbours[b][degree[b]++] = a;
    }
    int now = 0;
    for (int v = 0; v < n; v++) place[v] = v;
    for (int v = 0; v < n; v++) now += stretch(v);
    int best = now /= 2;
    for (int restart = 0; restart < RESTARTS; restart++)
        for (double t = START; t > END; t *= COOLING) {
            int a = rng() % n, b = rng() % n, rise = -stretch(a) - stretch(b);
            std::swap(place[a], place[b]);
            rise += stretch(a) + stretch(b);
            if (rise <= 0 || rng() < exp(-rise / t) * rng.max())
                now += rise, best = now < best ? now : best;
            else
                std::swap(place[a], place[b]);
        }
    printf("%d\n", best);
}
