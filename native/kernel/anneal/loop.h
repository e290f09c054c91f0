/* The annealing loop, for every model. A run is a series of coolings.
 *
 * Left to itself, a run begins with short coolings of growing length. If enough of them reach
 * the same best, the result has settled. Otherwise they end after a tenth of the budget, having
 * shown where the model freezes, and one long cooling gets the rest. A model may ask for long
 * coolings alone. */
#ifndef ANNEAL_LOOP_H
#define ANNEAL_LOOP_H

#include "cooling.h"

static inline anneal_result anneal_failure(anneal_status status) {
    anneal_result result;
    memset(&result, 0, sizeof result);
    result.status = status;
    result.energy = result.last_energy = NAN;
    result.diagnosis = "failed: the status says why";
    return result;
}

/* The default options. The seed is JUDGE_SEED if that is set, and else differs from run to run. */
static inline anneal_options anneal_for_seconds(double seconds) {
    anneal_options options;
    memset(&options, 0, sizeof options);
    const char *seed = getenv("JUDGE_SEED");
    options.seed = seed ? strtoull(seed, NULL, 10)
                        : (uint64_t)time(NULL) << 32 ^ (uint64_t)(anneal_clock() * 1e9);
    options.seconds = seconds;
    options.restarts = -1;
    options.target = -INFINITY;
    options.settle = 1;
    return options;
}

static inline anneal_options anneal_for_steps(int64_t steps) {
    anneal_options options = anneal_for_seconds(0);
    options.steps = steps;
    return options;
}

/* A model with the settings that suit one of which nothing is known. */
static inline anneal_model anneal_model_of(void *self, anneal_starter *start, anneal_trier *trial,
                                           anneal_sweeper *sweep, anneal_finisher *finish) {
    anneal_model model;
    memset(&model, 0, sizeof model);
    model.self = self;
    model.start = start;
    model.trial = trial;
    model.sweep = sweep;
    model.finish = finish;
    model.quench = 0.03;
    model.length = 2000;
    model.agreement = 12;
    model.patience = 1000;
    model.least_sweep = 1;
    model.most_sweep = 2048;
    return model;
}

/* Moves the end temperature towards the point at which the last cooling froze. */
static inline void anneal_learn_cold(anneal_run *run) {
    double froze = run->symptoms.last_uphill_temperature;
    if (!run->model->span && !run->chain.cold && !run->options.end_temperature && froze > 0)
        run->cold = anneal_max(sqrt(run->cold) * sqrt(froze / 3), run->hot * 1e-30);
}

static inline anneal_status anneal_cool_repeatedly(anneal_run *run, void *best,
                                                   anneal_result *result) {
    const anneal_model *model = run->model;
    const anneal_options *options = &run->options;
    anneal_chain *chain = &run->chain;
    anneal_budget *budget = &run->budget;
    int automatic = options->restarts < 0 && options->schedule == ANNEAL_AUTOMATIC;
    double restarts = automatic ? model->restarts : anneal_max(options->restarts, 0);
    double length = (double)(model->length ? model->length : 100 * model->patience);
    double longest = 0; /* of the coolings so far: the one to diagnose */
    for (int agreeing = 0, drifted = 0;; length *= 1.5) {
        double coolings_left = restarts + 1 - (double)result->coolings;
        anneal_amount zero = {0, 0}, end = budget->limit;
        int is_short = coolings_left == INFINITY || (automatic && model->stays_short);
        if (automatic && !is_short && model->length) {
            anneal_amount early = anneal_part(zero, end, agreeing < 3 ? 0.1 : 0.5);
            is_short = budget->used.steps + length <= early.steps &&
                       budget->used.seconds + length * budget->pace <= early.seconds;
            end = is_short ? early : end;
        } else if (!is_short) {
            end = anneal_part(budget->used, end, 1 / coolings_left);
        }
        anneal_amount planned = end;
        if (is_short && anneal_is_fitted(options)) {
            int descends = model->converges && options->schedule == ANNEAL_AUTOMATIC;
            planned.steps = anneal_min(end.steps, budget->used.steps + ceil(length));
            end.steps = anneal_min(end.steps, planned.steps + (descends ? 8 * ceil(length) : 0));
        }
        int is_last = !is_short && coolings_left <= 1;
        anneal_status ending = anneal_cool(run, planned, end, options->settle || !is_last);
        if (chain->status >= ANNEAL_INTERRUPTED) return chain->status;

        double tracked = chain->best, above = chain->above;
        if (run->symptoms.steps >= longest || chain->status) {
            longest = run->symptoms.steps;
            result->diagnosis = anneal_diagnose(&run->symptoms, chain, run->hot);
        }
        result->coolings++;
        anneal_rank rank = model->finish(model->self, chain, best, options->last);
        if (!chain->status && !isfinite(chain->best)) chain->status = ANNEAL_NOT_FINITE;
        result->last_energy = chain->best + chain->above;
        drifted |= fabs(chain->best - tracked) + fabs(chain->above - above) >
                   1e-4 * (fabs(run->first) + fabs(tracked)) + 1e-3 * run->hot;
        if (drifted)
            result->diagnosis = "wrong changes: they do not add up to the energy; turn on `check`";
        chain->record = anneal_min(chain->record, chain->best);
        agreeing = rank == ANNEAL_BETTER ? 1 : agreeing + (rank == ANNEAL_EQUAL);
        if (chain->status) return chain->status;
        if (is_last) return automatic && ending == ANNEAL_SETTLED ? ANNEAL_BUDGET : ending;
        if (automatic && options->settle && agreeing >= model->agreement) return ANNEAL_SETTLED;
        if (anneal_reached(budget, budget->limit)) return ANNEAL_BUDGET;
        anneal_learn_cold(run);
        anneal_restart(run);
    }
}

/* Fills in the schedule and the budget that the other options imply. */
static inline void anneal_complete(anneal_options *options) {
    if (options->cooling && options->schedule == ANNEAL_AUTOMATIC)
        options->schedule = ANNEAL_GEOMETRIC;
    int ends_itself = options->cooling && options->end_temperature && options->restarts < INFINITY;
    if (!options->seconds && !options->steps && !ends_itself) options->seconds = 1;
}

/* About how many steps the budget holds, if each takes `pace` seconds. */
static inline double anneal_affordable(anneal_options options, double pace) {
    anneal_complete(&options);
    return anneal_min(options.steps ? (double)options.steps : INFINITY,
                      options.seconds ? options.seconds / pace : INFINITY);
}

/* Anneals any model. `began` is anneal_clock() from before the model was set up. */
static inline anneal_result anneal_run_model(const anneal_model *model, anneal_options options,
                                             void *best, double began) {
    anneal_result result = anneal_failure(ANNEAL_BAD_INPUT);
    if (!(options.seconds >= 0 && options.steps >= 0 && options.temperature >= 0 &&
          options.end_temperature >= 0 && options.cooling >= 0 && options.cooling < 1 &&
          options.acceptance >= 0 && options.acceptance < 1))
        return result;
    anneal_complete(&options);

    anneal_run run;
    anneal_trace printed;
    anneal_chain *chain = &run.chain;
    memset(&run, 0, sizeof run);
    run.model = model;
    run.options = options;
    run.budget.began = began;
    run.budget.limit.steps = options.steps ? (double)options.steps : INFINITY;
    run.budget.limit.seconds = options.seconds ? options.seconds : INFINITY;
    int prints = !model->unprinted && anneal_claim_printing();
    anneal_trace *trace = run.tracer.trace = options.trace || !prints ? options.trace : &printed;
    if (trace) trace->count = 0;
    run.tracer.stride = 1;
    chain->random.state = options.seed;
    chain->random.state = anneal_bits(&chain->random);
    chain->target = options.target;
    chain->record = INFINITY;
    anneal_fill_noise(chain);

    anneal_restart(&run);
    if (!chain->status && chain->best > chain->target) anneal_choose_temperatures(&run);
    result.status = chain->status ? chain->status : anneal_cool_repeatedly(&run, best, &result);
    result.steps = chain->steps;
    result.accepted = chain->accepted;
    result.uphill = chain->uphill;
    result.temperature = run.hot;
    result.claimed = chain->claimed;
    result.actual = chain->actual;
    if (result.status < ANNEAL_INTERRUPTED) {
        result.energy = chain->record;
        anneal_record(&run.tracer, chain, 1);
        for (int i = 0; trace && i < trace->count; i++)
            trace->samples[i].progress /= (double)chain->steps;
        if (prints) anneal_print_trace(trace, result.diagnosis);
    }
    result.cpu_seconds = anneal_clock() - began;
    return result;
}

#endif
