// SPDX-License-Identifier: GPL-2.0
/* Finding the time-driven functions, and choosing those that model runs count. */
#include <errno.h>
#include <unistd.h>

#include "analysis/model/baseline.h"
#include "analysis/model/model.h"
#include "analysis/model/select.h"
#include "analysis/runs/time_driven.h"
#include "import/load.h"
#include "ktap.h"
#include "simulated.h"

#define HACKBENCH "../shared/data/kernel-hackbench/"

static struct rng rng;

static bool is_time_driven(const struct recording *rec, const char *name)
{
	return rec->functions[recording_find_function(rec, name)].flags & FUNCTION_TIME_DRIVEN;
}

static struct recording *survey(const struct sim *sim, int runs)
{
	struct recording *rec = sim_recording(sim);

	sim_record(sim, rec, PHASE_SURVEY, runs, NULL, &rng);
	sim_record(sim, rec, PHASE_DILATION, runs < 4 ? runs : 4, NULL, &rng);
	time_driven_mark(rec, NULL);
	return rec;
}

/* The tick has a name that fncost does not know. Frees @sim. */
static void check_time_driven(struct sim *sim)
{
	struct recording *rec;

	sim->anonymous_tick = true;
	rec = survey(sim, 20);
	CHECK(is_time_driven(rec, "timer_interrupt") && is_time_driven(rec, "tick_helper"));
	CHECK(!is_time_driven(rec, "send") && !is_time_driven(rec, "free") &&
	      !is_time_driven(rec, "wake"));
	/* This one drives the time, and so goes with the ticks. */
	CHECK(!is_time_driven(rec, "refill"));
	recording_destroy(rec);
	free(sim);
}

static void time_driven_of_fixed_work(void)
{
	check_time_driven(sim_create(40));
}

static void time_driven_of_a_fixed_duration(void)
{
	struct sim *sim = sim_create(40);

	sim->duration_s = 0.5;
	check_time_driven(sim);
}

static void time_driven_when_dilation_barely_slows(void)
{
	struct sim *sim = sim_create(0);

	sim->work = 1000;
	sim->user_ns = 200000;
	sim->sweep = true;
	check_time_driven(sim);
}

static void the_tick_gives_no_false_fit(void)
{
	struct sim *sim = sim_create(0);
	struct selection selection;
	struct recording *rec;
	struct error err;

	sim->work = 1000;
	sim->user_ns = 1000000;
	sim->noise = 0.2;
	rec = survey(sim, 20);
	CHECK_EQ(select_functions(rec, 1, &selection, &err), 0);
	CHECK(selection.nr && !selection.explains && !selection.steady && selection.r2 < 0.3);
	selection_clear(&selection);
	recording_destroy(rec);
	free(sim);
}

/* Returns the spread of the residuals of model runs with what @runs of survey selected. */
static double model_residual_pct(const struct sim *sim, int runs)
{
	struct model_options options = { .budget_pct = INFINITY };
	struct recording *rec = survey(sim, runs);
	struct selection selection;
	struct strlist names = {};
	struct model model;
	struct error err;
	double residual_pct;

	CHECK_EQ(select_functions(rec, 1, &selection, &err), 0);
	CHECK(selection.nr >= 8 && selection.overhead_pct <= 1);
	CHECK(isnan(selection.r2) == (runs < MIN_VALIDATION_RUNS));
	for (size_t k = 0; k < selection.nr; k++) {
		CHECK(!(rec->functions[selection.functions[k]].flags & FUNCTION_TIME_DRIVEN));
		strlist_add(&names, rec->functions[selection.functions[k]].name);
	}
	sim_record(sim, rec, PHASE_MODEL, 30, &names, &rng);
	CHECK_EQ(model_build(rec, &options, &model, &err), 0);
	residual_pct = model.validation.residual_pct;
	printf("# %d survey runs: %zu functions, times %.2f%%, residuals %.2f%%\n", runs,
	       selection.nr, model.validation.spread_pct, residual_pct);
	model_clear(&model);
	strlist_clear(&names);
	selection_clear(&selection);
	recording_destroy(rec);
	return residual_pct;
}

static void selection_serves_the_model_runs(void)
{
	struct sim *sim = sim_create(300);

	/* The times scatter by 5%, and the noise that no model can remove is 0.4%. */
	CHECK(model_residual_pct(sim, 20) < 0.8);
	sim->sweep = true;
	CHECK(model_residual_pct(sim, 20) < 0.8);
	/* So few runs need not show what scatters, but the sweep of 70% has to be followed. */
	CHECK(model_residual_pct(sim, 3) < 6);
	CHECK(model_residual_pct(sim, 1) < 6);
	free(sim);
}

/* The survey's probes cost more than they were priced at, so that its net times are too long. */
static void the_budget_is_a_part_of_a_bare_run(void)
{
	struct sim *sim = xcalloc(1, sizeof(*sim));
	struct selection selection;
	struct recording *rec;
	struct error err;

	sim->work = 10000;
	sim->noise = 0.002;
	sim_add(sim, NULL, "unit", 1, 10000)->scatter = 0.02;
	rec = survey(sim, 20);
	for (size_t i = 0; i < rec->nr_runs; i++)
		rec->runs[i].time_s *= 4;
	sim_record(sim, rec, PHASE_BARE, 2, NULL, &rng);
	if (CHECK_EQ(select_functions(rec, 1, &selection, &err), 0))
		CHECK_NEAR(selection.overhead_pct, 100.0 * SIM_PROBE_NS / 10000, 0.05);
	selection_clear(&selection);
	recording_destroy(rec);
	free(sim);
}

/* Counting the only function that tells the work costs 1.25%. */
static void only_a_default_budget_grows(void)
{
	struct sim *sim = xcalloc(1, sizeof(*sim));

	sim->work = 10000;
	sim->noise = 0.002;
	sim_add(sim, NULL, "unit", 1, 4000)->scatter = 0.1;
	sim_add(sim, NULL, "aside", 0.01, 100)->scatter = 0.1;
	for (int named = 0; named < 2; named++) {
		struct recording *rec = survey(sim, 20);
		struct selection selection;
		struct error err;

		if (named)
			facts_set(&rec->recipe.options, "budget", "1");
		CHECK_EQ(select_functions(rec, 1, &selection, &err), 0);
		CHECK_EQ(selection.explains, !named);
		CHECK_EQ(selection.overhead_pct <= 1, named);
		CHECK(selection.overhead_pct <= 1.8);
		selection_clear(&selection);
		recording_destroy(rec);
	}
	free(sim);
}

/* Counting the only function that tells the work costs 5%, and the survey's probes cost 55%. */
static void bare_times_buy_a_dear_function(void)
{
	struct sim *sim = xcalloc(1, sizeof(*sim));

	sim->work = 10000;
	sim->noise = 0.002;
	sim->sweep = true;
	sim_add(sim, NULL, "unit", 1, 20 * SIM_PROBE_NS);
	sim_add(sim, "unit", "inner", 10, 0);
	sim_add(sim, NULL, "aside", 0.01, 0)->scatter = 0.5;
	for (int named = 0; named < 2; named++) {
		struct recording *rec = survey(sim, 20);
		struct selection selection;
		struct error err;

		sim_record(sim, rec, PHASE_BARE, 20, NULL, &rng);
		if (named)
			facts_set(&rec->recipe.options, "budget", "1");
		CHECK_EQ(select_by_bare_times(rec, 1, &selection, &err), 0);
		CHECK_EQ(selection.r2 > 0.97, !named);
		CHECK_NEAR(selection.overhead_pct, named ? 0 : 5, 0.2);
		selection_clear(&selection);
		recording_destroy(rec);
	}
	free(sim);
}

/* "unit" is the cheapest function that follows the sweep. Frees @sim. */
static void check_sweep_is_followed(struct sim *sim)
{
	sim->work = 1000;
	sim->sweep = true;
	sim_add(sim, NULL, "unit", 1, 1000);
	sim_add(sim, "unit", "copy", 4, 250);
	sim_add(sim, NULL, "wake", 1, 5000)->scatter = 0.2;
	sim_add(sim, NULL, "refill", 0.05, 1000)->scatter = 0.2;
	for (int k = 0; k < 20; k++) {
		struct recording *rec = survey(sim, 8);
		uint32_t unit = recording_find_function(rec, "unit");
		struct selection selection;
		struct error err;

		facts_set(&rec->recipe.options, "budget", "1");
		if (CHECK_EQ(select_functions(rec, 1, &selection, &err), 0))
			CHECK(selection.functions[0] == unit && selection.overhead_pct <= 1);
		selection_clear(&selection);
		recording_destroy(rec);
	}
	free(sim);
}

/* Under a survey's probes the tasks wake each other so often that this explains the times best. */
static void a_sweep_is_followed_whatever_the_survey_disturbs(void)
{
	struct sim *sim = xcalloc(1, sizeof(*sim));

	sim->noise = 0.01;
	check_sweep_is_followed(sim);
}

/* Where probes are dear, what is left of a survey run's time says nothing. */
static void a_sweep_is_followed_whatever_the_survey_takes(void)
{
	struct sim *sim = xcalloc(1, sizeof(*sim));

	sim->noise = 1;
	sim->user_ns = 20000;
	check_sweep_is_followed(sim);
}

/* Runs whose time is the @power of their one count, which is 1,000 to 4,000 times @volume. */
static void plant_power(struct dataset *data, size_t rows, double power, double volume)
{
	*data = (struct dataset){ .calls = matrix_create(rows, 1), .time_s = vector_create(rows),
				  .functions = xcalloc(1, sizeof(*data->functions)),
				  .overhead_pct = vector_create(1) };
	for (size_t i = 0; i < rows; i++) {
		double work = volume * (1 + 3 * rng_uniform(&rng));

		data->calls.data[i] = 1000 * work;
		data->time_s[i] = pow(work, power) * exp(0.01 * rng_normal(&rng));
	}
}

static enum kind baseline_kind(size_t rows, double power, double volume)
{
	struct dataset base, other;
	struct validation v;
	struct fit fit;
	enum kind kind;

	plant_power(&base, rows, power, 1);
	plant_power(&other, rows, power, volume);
	baseline_fit(&fit, &v, &base, &other);
	kind = fit.kind;
	CHECK((v.residual_pct < 5) == (power == 1 || kind == KIND_FOREST));
	fit_clear(&fit);
	validation_clear(&v);
	dataset_clear(&other);
	dataset_clear(&base);
	return kind;
}

static void a_baseline_takes_a_forest_only_where_it_is_safe(void)
{
	CHECK_EQ(baseline_kind(100, 2, 1), KIND_FOREST);
	CHECK_EQ(baseline_kind(100, 1, 1), KIND_NNLS);
	CHECK_EQ(baseline_kind(MIN_FOREST_RUNS - 1, 2, 1), KIND_NNLS);
	CHECK_EQ(baseline_kind(100, 2, 1.5), KIND_NNLS);
}

/* The counts of "moody" never vary, but its cost does; those of "busy" vary a little. */
static void criteria_read_self_times(void)
{
	static const char *const names[] = { "moody", "busy", "a", "b", "c", "d" };
	struct recording *rec = recording_create();
	uint32_t all[ARRAY_SIZE(names)];
	struct error err;

	for (size_t f = 0; f < ARRAY_SIZE(names); f++)
		all[f] = recording_add_function(rec, names[f]);
	for (int i = 0; i < 30; i++) {
		struct run run = run_init(PHASE_SURVEY);

		run.time_s = 1;
		run.probe_set = recording_add_probe_set(rec, all, ARRAY_SIZE(all));
		for (uint32_t f = 0; f < ARRAY_SIZE(all); f++) {
			struct sample *sample = array_push(run.totals.samples, run.totals.nr_samples);

			sim_count(&run, (int)f, f == 1 ? 100 + 5 * (i % 2) : 100);
			*sample = (struct sample){ .function = f, .weight = 10 };
			sample->self[Q_CPU_NS].sum = f ? 1000 : 1000 * (1 + i);
		}
		recording_add_run(rec, &run);
	}
	for (enum criterion c = CRITERION_ENTROPY; c <= CRITERION_COV; c++) {
		struct model_options options = { .criteria = CRITERION_BIT(c), .budget_pct = INFINITY };
		struct model model;

		CHECK_EQ(model_build(rec, &options, &model, &err), 0);
		if (CHECK_EQ(model.nr_terms, 1))
			CHECK_CONTAINS(model.terms[0].name, "moody");
		model_clear(&model);
	}
	recording_destroy(rec);
}

static void nothing_to_select_from(void)
{
	struct recording *rec = recording_create();
	struct selection selection;
	struct error err;

	CHECK_EQ(time_driven_mark(rec, NULL), 0);
	CHECK_EQ(select_functions(rec, 1, &selection, &err), -ENODATA);
	CHECK_CONTAINS(err.msg, "no timed run");
	recording_destroy(rec);
}

/* Copy the first @nr runs of a file that has the same columns as the others. */
static void add_file(struct recording *rec, const char *path, enum phase phase, size_t nr)
{
	uint32_t *functions;
	struct recording *from;
	struct error err;

	if (!CHECK_EQ(recording_load(path, &from, &err), 0))
		return;
	functions = xcalloc(from->nr_functions, sizeof(*functions));
	for (size_t f = 0; f < from->nr_functions; f++)
		functions[f] = recording_add_function(rec, from->functions[f].name);
	for (size_t i = 0; i < nr; i++) {
		const struct totals *totals = &from->runs[i].totals;
		struct run run = run_init(phase);

		run.time_s = from->runs[i].time_s;
		run.probe_set = recording_add_probe_set(rec, functions, from->nr_functions);
		run.params = xcalloc(1, sizeof(*run.params));
		run.params[0] = xasprintf("%zu", i);
		for (size_t k = 0; k < totals->nr_counts; k++)
			sim_count(&run, (int)functions[totals->counts[k].function],
				  totals->counts[k].calls);
		totals_sort(&run.totals);
		recording_add_run(rec, &run);
	}
	free(functions);
	recording_destroy(from);
}

static void a_slow_first_timing_run_hides_no_tick(void)
{
	struct sim *sim = sim_create(40);
	struct recording *rec;

	sim->anonymous_tick = true;
	sim->work *= 10;
	rec = sim_recording(sim);
	sim_record(sim, rec, PHASE_SURVEY, 3, NULL, &rng);
	for (int i = 0; i < 3; i++) {
		sim->user_ns = i ? 5000 : 40000;
		sim_record(sim, rec, PHASE_TIMING, 1, NULL, &rng);
	}
	time_driven_mark(rec, NULL);
	CHECK(is_time_driven(rec, "timer_interrupt") && is_time_driven(rec, "tick_helper"));
	CHECK(!is_time_driven(rec, "send") && !is_time_driven(rec, "free"));
	recording_destroy(rec);
	free(sim);
}

static void time_driven_of_real_dilation(void)
{
	static const char *const clocks[] = {
		"account_system_time", "irq_enter_rcu", "account_process_tick", "ktime_get",
	};

	if (access(HACKBENCH, R_OK)) {
		ktap_skip("needs ../shared/data");
		return;
	}
	for (size_t runs = 3; runs <= 12; runs *= 4) {
		struct recording *rec = recording_create();

		strlist_add(&rec->param_names, "row");
		add_file(rec, HACKBENCH "dilation-normal.csv", PHASE_SURVEY, 12);
		add_file(rec, HACKBENCH "dilation-slowed.csv", PHASE_DILATION, runs);
		CHECK(time_driven_mark(rec, NULL) < (int)rec->nr_functions / 5);
		for (size_t k = 0; k < ARRAY_SIZE(clocks); k++)
			CHECK(is_time_driven(rec, clocks[k]));
		CHECK(!is_time_driven(rec, "ksys_write") && !is_time_driven(rec, "schedule"));
		recording_destroy(rec);
	}
}

int main(void)
{
	rng_seed(&rng, 1);
	RUN(time_driven_of_fixed_work);
	RUN(time_driven_of_a_fixed_duration);
	RUN(time_driven_when_dilation_barely_slows);
	RUN(a_slow_first_timing_run_hides_no_tick);
	RUN(time_driven_of_real_dilation);
	RUN(the_tick_gives_no_false_fit);
	RUN(selection_serves_the_model_runs);
	RUN(only_a_default_budget_grows);
	RUN(bare_times_buy_a_dear_function);
	RUN(a_sweep_is_followed_whatever_the_survey_disturbs);
	RUN(a_sweep_is_followed_whatever_the_survey_takes);
	RUN(a_baseline_takes_a_forest_only_where_it_is_safe);
	RUN(criteria_read_self_times);
	RUN(nothing_to_select_from);
	RUN(the_budget_is_a_part_of_a_bare_run);
	return ktap_done();
}
