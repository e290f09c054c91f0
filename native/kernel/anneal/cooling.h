/* One cooling: a start, its temperatures, and a series of sweeps, each at one temperature. */
#ifndef ANNEAL_COOLING_H
#define ANNEAL_COOLING_H

#include "budget.h"
#include "schedule.h"
#include "trace.h"

typedef struct {
    const anneal_model *model;
    anneal_options options;
    anneal_budget budget;
    anneal_tracer tracer;
    anneal_symptoms symptoms;
    double hot, cold;
    double first;  /* the energy at which this cooling began */
    double polled; /* when `interrupted` was last asked */
    anneal_chain chain;
} anneal_run;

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
    run->first = run->model->start(run->model->self, chain, run->options.start);
    chain->best = chain->saved = run->first;
    if (!chain->status && !isfinite(chain->best)) chain->status = ANNEAL_NOT_FINITE;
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
        if (anneal_reached(&run->budget,
                           count < 4 ? anneal_part(end, run->budget.limit, 0.2) : end))
            break;
        /* A move downhill is the reverse of a move uphill, and says as much about the scale. */
        double rise = fabs(run->model->trial(run->model->self, &run->chain));
        if (isnan(rise) && !run->chain.status) run->chain.status = ANNEAL_NOT_FINITE;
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
    if (options->schedule == ANNEAL_DESCENT) return;
    run->hot = run->chain.hot;
    run->cold = INFINITY;
    if (!options->temperature && (options->acceptance || !run->hot)) {
        anneal_try_moves(run);
        if (!run->chain.status) anneal_restart(run);
    }
    double natural = run->hot ? run->hot : options->temperature;
    if (run->chain.cold)
        run->cold = run->chain.cold;
    else if (run->model->span || run->cold == INFINITY)
        run->cold = natural * (run->model->span ? run->model->span : 1e-3);
    if (options->temperature) run->hot = options->temperature;
    run->cold = anneal_min(run->cold, run->hot / 2);
    run->chain.tolerance = 1e-3 * run->cold;
    if (options->end_temperature) run->cold = anneal_min(options->end_temperature, run->hot);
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
        if (chain->best <= chain->target) return chain->status = ANNEAL_TARGET;
        if (anneal_reached(budget, end)) return ANNEAL_BUDGET;
        double step = budget->used.steps - from.steps;
        anneal_stage stage = anneal_stage_at(options, run->hot, run->cold, step,
                                             anneal_progress(budget, from, planned));
        if (!anneal_is_fitted(options) && stage.temperature < options->end_temperature)
            return ANNEAL_COOLED;
        int stuck = chain->frozen || step - last_gain >= (double)model->patience;
        if (stage.temperature == 0 && may_end_early && stuck) return ANNEAL_SETTLED;

        /* Sweeps start small, for until the clock has been read a step may take any time. */
        double steps = anneal_min((double)model->most_sweep, budget->used.steps);
        steps = anneal_min(steps, (planned.steps - from.steps) / 128);
        steps = anneal_min(steps, (planned.seconds - from.seconds) / 128 / budget->pace);
        if (stage.temperature == 0) steps = anneal_min(steps, (double)model->patience / 4);
        steps = anneal_min(anneal_max(steps, (double)model->least_sweep), stage.steps);
        steps = anneal_max(1, anneal_min(steps, anneal_steps_left(budget, end)));

        int64_t uphill = chain->uphill, improvements = chain->improvements;
        double energy = chain->best + chain->above;
        chain->temperature = stage.temperature;
        anneal_redraw_tail(chain);
        int64_t made = model->sweep(model->self, chain, (int64_t)steps);
        if (!made && !chain->status) chain->status = ANNEAL_INTERRUPTED;
        anneal_account(run, made);
        if (chain->status) break;
        if (stage.temperature > 0 || chain->improvements > improvements ||
            chain->best + chain->above < energy)
            last_gain = step + (double)made;
        anneal_note(&run->symptoms, (double)made, (double)(chain->uphill - uphill),
                    stage.temperature, run->hot);
        anneal_record(&run->tracer, chain, 0);
    }
    return chain->status;
}

#endif
