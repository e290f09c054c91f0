// The point with the least weighted sum of distances. The step follows the temperature.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>

const double START = 3000;  // tune: 1..100000
const double END = 1e-3;    // tune: 1e-15..0.1
const double COOLING = 0.9; // tune: 0.9..0.99999
const double STEP = 1;      // tune: 0.01..100000

int n;
double px[200], py[200], weight[200];

double energy(double x, double y) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += weight[i] * hypot(x - px[i], y - py[i]);
    return sum;
}

double uniform() { return rand() / (double)RAND_MAX; }

int main() {
    srand(time(0));
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lf %lf %lf", px + i, py + i, weight + i);
    double x = 0, y = 0, now = energy(x, y);
    for (double t = START; t > END; t *= COOLING) {
        double nx = x + (2 * uniform() - 1) * STEP * t, ny = y + (2 * uniform() - 1) * STEP * t;
        double next = energy(nx, ny);
        if (next < now || uniform() < exp((now - next) / t)) x = nx, y = ny, now = next;
    }
    printf("%.4f %.4f\n", x, y);
}
