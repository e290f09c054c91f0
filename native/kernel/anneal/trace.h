/* Watches a run: samples for a picture, and a diagnosis of a cooling. */
#ifndef ANNEAL_TRACE_H
#define ANNEAL_TRACE_H

#include <stdio.h>

#include "chain.h"

/* Counts over one cooling. It is warm while above half of its start temperature. */
typedef struct {
    double steps, warm_steps, warm_uphill;
    double last_uphill_step, last_uphill_temperature;
    double late_uphill_rate; /* a moving average over about the last twentieth */
} anneal_symptoms;

typedef struct {
    anneal_trace *trace;
    int64_t stride, steps, accepted; /* the spacing of the samples, and the counts at the last */
} anneal_tracer;

static inline void anneal_note(anneal_symptoms *seen, double steps, double uphill,
                               double temperature, double hot) {
    seen->steps += steps;
    if (temperature >= hot / 2) {
        seen->warm_steps += steps;
        seen->warm_uphill += uphill;
    }
    if (uphill > 0) {
        seen->last_uphill_step = seen->steps;
        seen->last_uphill_temperature = temperature;
    }
    double weight = anneal_min(1, 20 * steps / seen->steps);
    seen->late_uphill_rate += weight * (uphill / steps - seen->late_uphill_rate);
}

static inline const char *anneal_diagnose(const anneal_symptoms *seen, const anneal_chain *chain,
                                          double hot) {
    if (chain->status == ANNEAL_TARGET) return "healthy: it reached the target";
    if (seen->steps == 0) return "never started: setting up took the whole budget";
    if (hot == 0)
        return "descent: no uphill move is accepted, so it ends in the first local minimum";
    if (seen->warm_steps >= 20 && seen->warm_uphill < 0.002 * seen->warm_steps)
        return "started too cold: hardly an uphill move was accepted; raise the temperature";
    if (seen->last_uphill_step < 0.1 * seen->steps && !chain->frozen)
        return "cooled too fast: it froze in the first tenth of the run; cool more slowly";
    if (seen->late_uphill_rate > 0.02 && chain->temperature > 0)
        return "never froze: it still went uphill at the end; end at a lower temperature";
    return "healthy: it went uphill at the start and froze towards the end";
}

/* The run's length is not known ahead, so a full trace drops every other sample. */
static inline void anneal_record(anneal_tracer *tracer, const anneal_chain *chain, int forced) {
    anneal_trace *trace = tracer->trace;
    int64_t steps = chain->steps - tracer->steps;
    if (!trace || steps < (forced ? 1 : tracer->stride)) return;
    if (trace->count == ANNEAL_TRACE_POINTS) {
        trace->count /= 2;
        for (int i = 0; i < trace->count; i++) {
            double earlier = trace->samples[2 * i].acceptance;
            trace->samples[i] = trace->samples[2 * i + 1];
            trace->samples[i].acceptance = (earlier + trace->samples[i].acceptance) / 2;
        }
        tracer->stride = chain->steps / trace->count;
    }
    anneal_sample sample = {(double)chain->steps, chain->temperature, chain->best + chain->above,
                            anneal_min(chain->best, chain->record),
                            (double)(chain->accepted - tracer->accepted) / (double)steps};
    trace->samples[trace->count++] = sample;
    tracer->steps = chain->steps;
    tracer->accepted = chain->accepted;
}

/* With ANNEAL_TRACE=1 the first run of a process is printed. The flag is the only global. */
static inline int anneal_claim_printing(void) {
    static char claimed;
    const char *wish = getenv("ANNEAL_TRACE");
    return wish && !strcmp(wish, "1") && !__atomic_test_and_set(&claimed, __ATOMIC_RELAXED);
}

static inline void anneal_print_trace(const anneal_trace *trace, const char *diagnosis) {
    const char *names[] = {"progress", "temperature", "energy", "best", "acceptance"};
    char line[ANNEAL_TRACE_POINTS * 5 * 20 + 512], *end = line;
    end += sprintf(end, "anneal-trace: {");
    for (int column = 0; column < 5; column++) {
        end += sprintf(end, "\"%s\": [", names[column]);
        for (int i = 0; i < trace->count; i++) {
            anneal_sample at = trace->samples[i];
            double row[] = {at.progress, at.temperature, at.energy, at.best, at.acceptance};
            int digits = column == 2 || column == 3 ? 10 : 4;
            end += sprintf(end, "%s%.*g", i ? ", " : "", digits, row[column]);
        }
        end += sprintf(end, "], ");
    }
    sprintf(end, "\"diagnosis\": \"%s\"}\n", diagnosis);
    fputs(line, stderr);
}

#endif
