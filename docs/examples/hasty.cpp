// For haywire. It cools too fast and passes few seeds; docs/tuning.md tunes it.
#include <bits/stdc++.h>
using namespace std;

const double START = 3000, END = 1e-4;
#define COOLING 0.95
const int RESTARTS = 1;

int n, friends[13][3], stall[13];

int length() {
    int sum = 0;
    for (int cow = 1; cow <= n; cow++)
        for (int other : friends[cow]) sum += abs(stall[cow] - stall[other]);
    return sum / 2;
}

int main() {
    mt19937 rng(time(0));
    cin >> n;
    for (int cow = 1; cow <= n; cow++)
        for (int &other : friends[cow]) cin >> other;
    iota(stall, stall + n + 1, 0);
    int now = length(), best = now;
    for (int restart = 0; restart < RESTARTS; restart++)
        for (double t = START; t > END; t *= COOLING) {
            int a = rng() % n + 1, b = rng() % n + 1;
            swap(stall[a], stall[b]);
            int next = length();
            if (next <= now || rng() < exp((now - next) / t) * rng.max())
                now = next, best = min(best, now);
            else
                swap(stall[a], stall[b]);
        }
    cout << best << endl;
}
