// Spreads points over a rectangle by letting them repel. Prints the least distance between two.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>

const double START = 100;  // tune: 0.001..1000
const double END = 0.1;    // tune: 1e-7..1
const int STEPS = 500;     // tune: 300..1000000
const double STRIDE = 5;   // tune: 0.01..10
const double SHRINK = 0.5; // tune: 0.001..1
const int HARDNESS = 1;    // tune: 1..6

int n;
double width, height, x[40], y[40];

double squared(int i, double px, double py) {
    return (x[i] - px) * (x[i] - px) + (y[i] - py) * (y[i] - py);
}

double repulsion(int moved, double px, double py) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        double force = i == moved ? 0 : 1 / (squared(i, px, py) + 1e-3);
        for (int k = 1; k < HARDNESS; k++) force *= force;
        sum += force;
    }
    return sum;
}

int main() {
    std::mt19937 rng(time(0));
    std::uniform_real_distribution<double> uniform;
    scanf("%d %lf %lf", &n, &width, &height);
    for (int i = 0; i < n; i++) x[i] = uniform(rng) * width, y[i] = uniform(rng) * height;
    double t = START, cooling = pow(END / START, 1.0 / STEPS);
    double stride = STRIDE, shrinking = pow(SHRINK, 1.0 / STEPS);
    for (int step = 0; step < STEPS; step++, t *= cooling, stride *= shrinking) {
        int i = rng() % n;
        double px = std::clamp(x[i] + stride * (2 * uniform(rng) - 1), 0.0, width);
        double py = std::clamp(y[i] + stride * (2 * uniform(rng) - 1), 0.0, height);
        double rise = repulsion(i, px, py) - repulsion(i, x[i], y[i]);
        if (rise <= 0 || uniform(rng) < exp(-rise / t)) x[i] = px, y[i] = py;
    }
    double least = 1e9;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) least = std::min(least, squared(i, x[j], y[j]));
    printf("%.6f\n", sqrt(least));
}
