// Orders jobs on one machine for the least weighted tardiness, by moving one job at a time.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>

const double START = 1e5; // tune: 1..1000000
const double END = 1e-3;  // tune: 0.001..1000
const int STEPS = 100;    // tune: 30..100000
const int RESTARTS = 1;   // tune: 1..300
const int REACH = 1;      // tune: 1..20

struct Job {
    int length, weight, due;
};
int n;
Job jobs[32], trial[32];

int tardiness(const Job *order) {
    int clock = 0, sum = 0;
    for (int i = 0; i < n; i++)
        clock += order[i].length, sum += order[i].weight * std::max(0, clock - order[i].due);
    return sum;
}

int main() {
    std::mt19937 rng(time(0));
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d %d %d", &jobs[i].length, &jobs[i].weight, &jobs[i].due);
    int best = tardiness(jobs);
    for (int restart = 0; restart < RESTARTS; restart++) {
        std::shuffle(jobs, jobs + n, rng);
        int now = tardiness(jobs);
        double t = START, cooling = pow(END / START, 1.0 / STEPS);
        for (int step = 0; step < STEPS; step++, t *= cooling) {
            int from = rng() % (n - 1), to = std::min<int>(n - 1, from + 1 + rng() % REACH);
            std::copy(jobs, jobs + n, trial);
            std::rotate(trial + from, trial + (rng() % 2 ? from + 1 : to), trial + to + 1);
            int next = tardiness(trial);
            if (next <= now || rng() < exp((now - next) / t) * rng.max())
                std::copy(trial, trial + n, jobs), now = next, best = std::min(best, now);
        }
    }
    printf("%d\n", best);
}
