/* The annealing loop, for every model.
 *
 * A run is a series of coolings, and a cooling a series of sweeps, each at one temperature.
 * Left to itself, a run begins with short coolings of growing length. If enough of them reach
 * the same best, the result has settled. Otherwise they end after a tenth of the budget, having
 * shown where the model freezes, and one long cooling gets the rest. */
#ifndef ANNEAL_LOOP_H
#define ANNEAL_LOOP_H

#include "budget.h"
#include "schedule.h"
#include "trace.h"

typedef struct {
    const anneal_model *model;
    anneal_options options;
    anneal_budget budget;
    anneal_tracer tracer;
    anneal_symptoms symptoms;
    double hot, cold, polled;
    anneal_chain chain;
} anneal_run;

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

static inline void anneal_account(anneal_run *run, int64_t steps) {
    run->chain.steps += steps;
    anneal_spend(&run->budget, steps);
    if (run->options.interrupted && run->budget.used.seconds > run->polled + 0.05) {
        run->polled = run->budget.used.seconds;
        if (!run->chain.status && run->options.interrupted())
            run->chain.status = ANNEAL_INTERRUPTED;
    }
}

static inline void anneal_restart(anneal_run *run) {
    anneal_chain *chain = &run->chain;
    chain->above = 0;
    chain->frozen = 0;
    chain->unsaved = 1;
    chain->next_save = 0;
    chain->best = chain->saved = run->model->start(run->model->self, chain, run->options.start);
    if (!chain->status && !isfinite(chain->best))
        chain->status = ANNEAL_NOT_FINITE;
    anneal_read_clock(&run->budget);
}

/* Sets the start temperature from trial moves, and a first guess at the end temperature. */
static inline void anneal_try_moves(anneal_run *run) {
    enum { WANTED = 100 };
    anneal_amount end = anneal_part(run->budget.used, run->budget.limit, 0.05);
    double rises[WANTED], least = INFINITY;
    int count = 0;
    run->chain.temperature = run->options.temperature ? run->options.temperature : 1;
    for (int tried = 0; count < WANTED && tried < 100 * WANTED && !run->chain.status; tried++) {
        if (anneal_reached(&run->budget, count < 4 ? anneal_part(end, run->budget.limit, 0.2) : end))
            break;
        /* A move downhill is the reverse of a move uphill, and says as much about the scale. */
        double rise = fabs(run->model->trial(run->model->self, &run->chain));
        if (isnan(rise) && !run->chain.status)
            run->chain.status = ANNEAL_NOT_FINITE;
        if (rise > 1e-13 * fabs(run->chain.best) && rise < INFINITY)
            least = anneal_min(least, rises[count++] = rise);
        anneal_account(run, 1);
    }
    double share = run->options.acceptance ? run->options.acceptance : 0.5;
    run->hot = count ? anneal_temperature_for(rises, count, share) : 1;
    run->cold = least / 8;
}

static inline void anneal_choose_temperatures(anneal_run *run) {
    const anneal_options *options = &run->options;
    if (options->schedule == ANNEAL_DESCENT)
        return;
    run->hot = run->chain.hot;
    run->cold = INFINITY;
    if (!options->temperature && (options->acceptance || !run->hot)) {
        anneal_try_moves(run);
        if (!run->chain.status)
            anneal_restart(run);
    }
    double natural = run->hot ? run->hot : options->temperature;
    if (run->chain.cold)
        run->cold = run->chain.cold;
    else if (run->model->span || run->cold == INFINITY)
        run->cold = natural * (run->model->span ? run->model->span : 1e-3);
    if (options->temperature)
        run->hot = options->temperature;
    run->cold = anneal_min(run->cold, run->hot / 2);
    run->chain.tolerance = 1e-3 * run->cold;
    if (options->end_temperature)
        run->cold = anneal_min(options->end_temperature, run->hot);
}

/* One cooling, fitted to last until `planned`. A descent after it may go on until `end`. */
static inline anneal_status anneal_cool(anneal_run *run, anneal_amount planned, anneal_amount end,
                                        int may_end_early) {
    const anneal_model *model = run->model;
    const anneal_options *options = &run->options;
    anneal_chain *chain = &run->chain;
    anneal_budget *budget = &run->budget;
    anneal_amount from = budget->used;
    if (options->schedule == ANNEAL_AUTOMATIC)
        planned = anneal_part(from, planned, 1 - model->quench);
    double last_gain = 0;
    memset(&run->symptoms, 0, sizeof run->symptoms);
    while (!chain->status) {
        if (chain->best <= chain->target)
            return chain->status = ANNEAL_TARGET;
        if (anneal_reached(budget, end))
            return ANNEAL_BUDGET;
        double step = budget->used.steps - from.steps;
        anneal_stage stage = anneal_stage_at(options, run->hot, run->cold, step,
                                             anneal_progress(budget, from, planned));
        if (!anneal_is_fitted(options) && stage.temperature < options->end_temperature)
            return ANNEAL_COOLED;
        if (stage.temperature > 0)
            last_gain = step;
        else if (may_end_early && (chain->frozen || step - last_gain >= (double)model->patience))
            return ANNEAL_SETTLED;

        /* Sweeps start small, for until the clock has been read a step may take any time. */
        double steps = anneal_min((double)model->most_sweep, budget->used.steps);
        steps = anneal_min(steps, (planned.steps - from.steps) / 128);
        steps = anneal_min(steps, (planned.seconds - from.seconds) / 128 / budget->pace);
        if (stage.temperature == 0)
            steps = anneal_min(steps, (double)model->patience / 4);
        steps = anneal_min(anneal_max(steps, (double)model->least_sweep), stage.steps);
        steps = anneal_max(1, anneal_min(steps, end.steps - budget->used.steps));

        int64_t uphill = chain->uphill, improvements = chain->improvements;
        double energy = chain->best + chain->above;
        chain->temperature = stage.temperature;
        anneal_redraw_tail(chain);
        int64_t made = model->sweep(model->self, chain, (int64_t)steps);
        if (!made && !chain->status)
            chain->status = ANNEAL_INTERRUPTED;
        anneal_account(run, made);
        if (chain->status)
            break;
        if (chain->improvements > improvements || chain->best + chain->above < energy)
            last_gain = step + (double)made;
        anneal_note(&run->symptoms, (double)made, (double)(chain->uphill - uphill),
                    stage.temperature, run->hot);
        anneal_record(&run->tracer, chain, 0);
    }
    return chain->status;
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
    double length = (double)(model->length ? model->length : 100 * model->patience);
    for (int agreeing = 0;; length *= 1.5) {
        double coolings_left = anneal_max(options->restarts, 0) + 1 - (double)result->coolings;
        anneal_amount zero = {0, 0}, end = budget->limit;
        int is_short = coolings_left == INFINITY || (automatic && model->stays_short);
        if (automatic && !is_short) {
            anneal_amount early = anneal_part(zero, end, agreeing < 3 ? 0.1 : 0.5);
            is_short = model->length && budget->used.steps + length <= early.steps &&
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
        if (chain->status >= ANNEAL_INTERRUPTED)
            return chain->status;

        double tracked = chain->best;
        result->last_energy = chain->best + chain->above;
        result->diagnosis = anneal_diagnose(&run->symptoms, chain, run->hot);
        result->coolings++;
        anneal_rank rank = model->finish(model->self, chain, best, options->last);
        if (!chain->status && !isfinite(chain->best))
            chain->status = ANNEAL_NOT_FINITE;
        result->last_energy += chain->best - tracked;
        chain->record = anneal_min(chain->record, chain->best);
        agreeing = rank == ANNEAL_BETTER ? 1 : agreeing + (rank == ANNEAL_EQUAL);
        if (chain->status)
            return chain->status;
        if (is_last)
            return automatic && ending == ANNEAL_SETTLED ? ANNEAL_BUDGET : ending;
        if (automatic && options->settle && agreeing >= model->agreement)
            return ANNEAL_SETTLED;
        if (anneal_reached(budget, budget->limit))
            return ANNEAL_BUDGET;
        anneal_learn_cold(run);
        anneal_restart(run);
    }
}

/* Anneals any model. `began` is anneal_clock() from before the model was set up. */
static inline anneal_result anneal_run_model(const anneal_model *model, anneal_options options,
                                             void *best, double began) {
    anneal_result result = anneal_failure(ANNEAL_BAD_INPUT);
    if (!(options.seconds >= 0 && options.steps >= 0 && options.temperature >= 0 &&
          options.end_temperature >= 0 && options.cooling >= 0 && options.cooling < 1 &&
          options.acceptance >= 0 && options.acceptance < 1))
        return result;
    if (options.cooling && options.schedule == ANNEAL_AUTOMATIC)
        options.schedule = ANNEAL_GEOMETRIC;
    int ends_itself = options.cooling && options.end_temperature && options.restarts < INFINITY;
    if (!options.seconds && !options.steps && !ends_itself)
        options.seconds = 1;

    anneal_run run;
    anneal_trace printed;
    anneal_chain *chain = &run.chain;
    memset(&run, 0, sizeof run);
    run.model = model;
    run.options = options;
    run.budget.began = began;
    run.budget.limit.steps = options.steps ? (double)options.steps : INFINITY;
    run.budget.limit.seconds = options.seconds ? options.seconds : INFINITY;
    int prints = anneal_claim_printing();
    anneal_trace *trace = run.tracer.trace = options.trace || !prints ? options.trace : &printed;
    if (trace)
        trace->count = 0;
    run.tracer.stride = 1;
    chain->random.state = options.seed;
    chain->random.state = anneal_bits(&chain->random);
    chain->target = options.target;
    chain->record = INFINITY;
    anneal_fill_noise(chain);

    anneal_restart(&run);
    if (!chain->status && chain->best > chain->target)
        anneal_choose_temperatures(&run);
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
        if (prints)
            anneal_print_trace(trace, result.diagnosis);
    }
    result.cpu_seconds = anneal_clock() - began;
    return result;
}

#endif
