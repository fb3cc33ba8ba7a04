// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>

#include "analysis/runs/api.h"
#include "collect/interrupt.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "math/rng.h"
#include "planted.h"
#include "measure/campaign.h"
#include "measure/plan.h"
#include "util/alloc.h"

static const struct probe_set everything;
static struct campaign campaign;
static struct error err;
static struct rng rng;
static int selections, selection_result;

static int select_one(void *data, struct probe_set *model, struct error *why)
{
	++*(int *)data;
	*array_push(model->functions, model->nr) = 7;
	return error_set(why, selection_result, "nothing varies");
}

static void start(size_t survey, size_t dilation, size_t model)
{
	recording_destroy(campaign.rec);
	campaign_clear(&campaign);
	selections = 0;
	campaign = (struct campaign){
		.rec = recording_create(),
		.everything = &everything,
		.select = select_one,
		.data = &selections,
		.dilation = 2,
		.sampling_survey = true,
		.start = clock_now(),
	};
	campaign.stages[STAGE_SURVEY].wanted = survey;
	campaign.stages[STAGE_DILATION].wanted = dilation;
	campaign.stages[STAGE_MODEL].wanted = model;
}

/* It takes a second, and makes 10 million calls. */
static struct step take(enum phase expected, size_t turn)
{
	struct run run = run_init(expected);
	struct step step = {};

	CHECK_EQ(campaign_next(&campaign, &step, &err), 1);
	CHECK_EQ(step.phase, expected);
	CHECK_EQ(step.probes.turn, turn);
	run.time_s = 1;
	run.wall_s = 1;
	*array_push(run.totals.counts, run.totals.nr_counts) = (struct count){ 0, 1e7 };
	recording_add_run(campaign.rec, &run);
	campaign_take_run(&campaign);
	campaign_step_done(&campaign, 1);
	campaign.start -= 1;
	return step;
}

static void phases_follow_each_other(void)
{
	struct step step;

	start(2, 1, 2);
	CHECK(take(PHASE_SURVEY, 0).probes.sampling);
	CHECK(take(PHASE_SURVEY, 1).probes.set == &everything);
	CHECK_EQ(take(PHASE_DILATION, 0).probes.dilate_ns, 200);
	CHECK_EQ(selections, 0);
	CHECK(take(PHASE_MODEL, 0).probes.set == &campaign.model);
	CHECK(!take(PHASE_MODEL, 1).probes.sampling);
	CHECK_EQ(campaign_next(&campaign, &step, &err), 0);
	CHECK(!campaign_was_cut(&campaign));

	campaign_rewind(&campaign);
	campaign.stages[STAGE_SURVEY].wanted = 1;
	take(PHASE_SURVEY, 0);
	CHECK_EQ(campaign_next(&campaign, &step, &err), 0);
	CHECK_EQ(selections, 1);
}

static void short_time_takes_runs_away(void)
{
	struct step step;

	start(0, 0, 1000);
	campaign.max_time_s = 100.5;
	for (size_t turn = 0; turn < 97; turn++)
		take(PHASE_MODEL, turn);
	CHECK_EQ(campaign_next(&campaign, &step, &err), 0);
	CHECK(campaign_was_cut(&campaign));
}

static void a_failed_selection_ends_it(void)
{
	struct step step;

	start(1, 0, 1);
	selection_result = -EDOM;
	take(PHASE_SURVEY, 0);
	CHECK_EQ(campaign_next(&campaign, &step, &err), -EDOM);
	CHECK_CONTAINS(err.msg, "nothing varies");
}

/* Takes a timing run in which the first @nr functions were timed, each longer than the last. */
static bool take_pilot(uint32_t nr)
{
	struct run run = run_init(PHASE_TIMING);
	struct step step;
	bool kept;

	CHECK(campaign_next(&campaign, &step, &err) == 1 && step.probes.sampling && !step.probes.timed);
	run.time_s = 1;
	run.wall_s = 1;
	run.sampled = nr;
	for (uint32_t f = 0; f < nr; f++) {
		char name[16];

		snprintf(name, sizeof(name), "f%u", f);
		recording_add_function(campaign.rec, name);
		totals_append_calls(&run.totals, f, 1);
		*array_push(run.totals.samples, run.totals.nr_samples) =
			(struct sample){ f, .weight = 1, .self[0].sum = f + 1, .inclusive[0].sum = f + 1 };
		*array_push(run.totals.edges, run.totals.nr_edges) = (struct edge){ .caller = f };
	}
	recording_add_run(campaign.rec, &run);
	kept = campaign_take_run(&campaign);
	campaign_step_done(&campaign, 1);
	return kept;
}

static void the_pilot_is_a_timing_run_of_the_hottest(void)
{
	const struct totals *totals;

	start(1, 0, 0);
	campaign.stages[STAGE_TIMING].wanted = 2;
	take(PHASE_SURVEY, 0);
	if (!CHECK(take_pilot(300)))
		return;
	totals = &campaign.rec->runs[1].totals;
	CHECK(totals->nr_counts == 300 && totals->nr_samples == 256 && totals->nr_edges == 256);
	CHECK(totals->samples->function == 44 && totals->edges->caller == 44);
	CHECK(take(PHASE_TIMING, 1).probes.timed == &campaign.timed);
}

static void a_pilot_that_timed_nothing_ends_its_stage(void)
{
	start(1, 0, 1);
	selection_result = 0;
	campaign.stages[STAGE_TIMING].wanted = 2;
	take(PHASE_SURVEY, 0);
	CHECK(!take_pilot(0));
	take(PHASE_MODEL, 0);
	CHECK_EQ(recording_count_runs(campaign.rec, PHASE_TIMING), 0);
}

/* Six model runs of a second, with their bare runs, take over eight. */
static void a_restart_has_to_fit_the_limit(void)
{
	start(1, 0, 6);
	selection_result = 0;
	take(PHASE_SURVEY, 0);
	for (size_t turn = 0; turn < 3; turn++)
		take(PHASE_MODEL, turn);
	CHECK(campaign_has_time_to_restart(&campaign, 1));
	campaign.max_time_s = 14;
	CHECK(campaign_has_time_to_restart(&campaign, 1));
	campaign.max_time_s = 11;
	CHECK(!campaign_has_time_to_restart(&campaign, 1));
	campaign.max_time_s = 0;
	campaign.short_by_default = true;
	CHECK(campaign_has_time_to_restart(&campaign, 1));
	campaign.start -= 70;
	CHECK(!campaign_has_time_to_restart(&campaign, 1));
	take(PHASE_MODEL, 3);
}

/* 20,000 samples take one second, at the least interval. */
static void short_runs_get_more_profile_runs(void)
{
	static const struct { double run_s, runs, interval_ns; } cases[] = {
		{ 0.001, 80, 50e3 }, { 0.04, 25, 50e3 }, { 10, 6, 3e6 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct run run = run_init(PHASE_BARE);
		struct step step;

		start(0, 0, 0);
		campaign.stages[STAGE_PROFILE] = (struct stage_runs){ .wanted = 80, .least = 5 };
		run.time_s = cases[i].run_s;
		recording_add_run(campaign.rec, &run);
		CHECK(campaign_next(&campaign, &step, &err) == 1 && step.phase == PHASE_PROFILE);
		CHECK_NEAR(campaign.stages[STAGE_PROFILE].planned, cases[i].runs, 1);
		CHECK_NEAR(step.probes.profile_ns, cases[i].interval_ns, 1);
	}
}

/* Runs a default campaign, whose probes cost what the plan expects. Returns its time. */
static double run_default(double run_s, double scatter, double calls_scatter, double *planned_s)
{
	static const double slowdown[NR_STAGES] = { 1, 1.2, 2, 3, 1, 1, 1.3, 1 };
	struct step step;

	start(20, 4, 30);
	selection_result = 0;
	recording_add_function(campaign.rec, "busy");
	campaign.rec->same_inputs = true;
	campaign.sampling_survey = false;
	campaign.short_by_default = true;
	campaign.stages[STAGE_WARMUP].wanted = 1;
	campaign.stages[STAGE_SURVEY].least = 3;
	campaign.stages[STAGE_TIMING] = (struct stage_runs){ .wanted = 8, .least = 3 };
	campaign.stages[STAGE_PROFILE] = (struct stage_runs){ .wanted = 80, .least = 3 };
	campaign.stages[STAGE_MODEL].least = 5;
	while (campaign_next(&campaign, &step, &err) > 0) {
		double net_s = run_s * exp(scatter * rng_normal(&rng)), spent_s;
		double calls = run_s / 50e-9 * (1 + calls_scatter * (double)(step.probes.turn % 2));
		struct run run = run_init(step.phase);

		if (campaign.stage == STAGE_SURVEY && step.probes.turn == 3)
			*planned_s = clock_now() - campaign.start + campaign.left_s;
		run.time_s = net_s * (step.probes.sampling && !step.probes.timed ? 4 :
				      slowdown[campaign.stage]);
		run.wall_s = run.time_s;
		run.probe_s = run.time_s - net_s;
		run.probe_ns = 50;
		run.sampled = step.probes.sampling;
		*array_push(run.totals.counts, run.totals.nr_counts) = (struct count){ 0, calls };
		if (run.sampled)
			*array_push(run.totals.samples, run.totals.nr_samples) =
				(struct sample){ .weight = 1, .self[0].sum = 9,
						 .inclusive[0].sum = 9 };
		spent_s = run.time_s * (step.phase == PHASE_MODEL ? 4.0 / 3 : 1);
		recording_add_run(campaign.rec, &run);
		campaign_take_run(&campaign);
		campaign_step_done(&campaign, spent_s);
		campaign.start -= spent_s;
	}
	CHECK(!campaign_was_cut(&campaign));
	return clock_now() - campaign.start;
}

static void a_default_recording_keeps_to_its_limit_and_its_plan(void)
{
	static const struct { double scatter, most_runs, least_model_runs, calls_scatter; } cases[] = {
		{ 0.001, 40, 5, 0 }, { 0.004, 40, 5, 0 }, { 0.03, 80, 5, 0 }, { 0.1, 80, 12, 0 },
		{ 0.001, 40, 5, 0.03 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		int as_planned = 0, in_time = 0;

		for (int trial = 0; trial < 50; trial++) {
			double planned_s = NAN;
			double total_s = run_default(10, cases[i].scatter, cases[i].calls_scatter,
						     &planned_s);
			struct runs model = runs_of_phase(campaign.rec, PHASE_MODEL);

			in_time += total_s <= cases[i].most_runs * runs_mean(&model, run_time_s);
			as_planned += fabs(planned_s - total_s) <= 0.3 * total_s;
			CHECK(model.nr >= cases[i].least_model_runs);
			CHECK_EQ(recording_count_runs(campaign.rec, PHASE_TIMING),
				 campaign.stages[STAGE_TIMING].done);
			CHECK(!campaign.stages[STAGE_DILATION].done || cases[i].scatter > 0.05);
			runs_clear(&model);
		}
		printf("# scatter %g: of 50, %d in time and %d as first planned\n",
		       cases[i].scatter, in_time, as_planned);
		CHECK_EQ(in_time, 50);
		/* Three runs can agree by chance. */
		CHECK(as_planned >= 42);
	}
}

static void very_short_runs_are_repeated_though_they_agree(void)
{
	double planned_s;

	CHECK(run_default(0.005, 0.001, 0, &planned_s) <= 5);
	CHECK_EQ(campaign.stages[STAGE_MODEL].done, 30);
	CHECK_EQ(campaign.stages[STAGE_TIMING].done, 8);
}

/* Returns whether another survey run follows one of @time_s. */
static bool survey_goes_on(double time_s)
{
	struct run run = run_init(PHASE_SURVEY);
	struct step step;

	CHECK_EQ(campaign_next(&campaign, &step, &err), 1);
	run.time_s = time_s;
	run.wall_s = time_s;
	recording_add_run(campaign.rec, &run);
	campaign_step_done(&campaign, time_s);
	return campaign_next(&campaign, &step, &err) == 1 && step.phase == PHASE_SURVEY;
}

/* Returns whether two survey runs of 125 ms, the second longer by @more, need a third. */
static bool needs_a_third_run(double more, bool expect_steady, double spent_s)
{
	start(20, 0, 30);
	campaign.short_by_default = true;
	campaign.expect_steady = expect_steady;
	campaign.stages[STAGE_SURVEY].least = 3;
	campaign.stages[STAGE_MODEL].least = 5;
	campaign.start -= spent_s;
	return survey_goes_on(0.125) && survey_goes_on(0.125 * (1 + more));
}

static void two_survey_runs_do_if_they_agree_and_time_is_short(void)
{
	selection_result = 0;
	CHECK(!needs_a_third_run(0.002, false, 4));
	CHECK(needs_a_third_run(0.002, false, 0));
	CHECK(needs_a_third_run(0.01, false, 4));
	CHECK(!needs_a_third_run(0.01, true, 4));
	CHECK(needs_a_third_run(0.03, true, 4));
}

static void one_slow_run_leaves_a_workload_steady(void)
{
	CHECK(needs_a_third_run(0.03, false, 4) && !survey_goes_on(0.1251));
	CHECK(needs_a_third_run(0.03, false, 4) && survey_goes_on(0.1265));
	CHECK(needs_a_third_run(0.03, false, 4) && survey_goes_on(0.1288));
}

static void max_time_brings_back_no_run(void)
{
	needs_a_third_run(0.002, false, 4);
	campaign.stage = STAGE_SURVEY;
	campaign.stages[STAGE_BARE] = (struct stage_runs){ .wanted = 3, .least = 1 };
	campaign.max_time_s = 4.2;
	plan_update(&campaign);
	CHECK_EQ(campaign.stages[STAGE_BARE].planned, 0);
	CHECK_EQ(campaign.stages[STAGE_MODEL].planned, 1);
}

static void the_last_stage_has_yet_to_detach(void)
{
	double left_s;

	CHECK(!needs_a_third_run(0.002, false, 4));
	left_s = campaign.left_s;
	campaign.stage = STAGE_SURVEY;
	plan_update(&campaign);
	CHECK_NEAR(left_s, campaign.left_s, 1e-9);
}

int main(void)
{
	sysfs_root = planted_reset();
	rng_seed(&rng, 1);
	RUN(phases_follow_each_other);
	RUN(short_runs_get_more_profile_runs);
	RUN(short_time_takes_runs_away);
	RUN(a_failed_selection_ends_it);
	RUN(the_pilot_is_a_timing_run_of_the_hottest);
	RUN(a_pilot_that_timed_nothing_ends_its_stage);
	RUN(a_restart_has_to_fit_the_limit);
	RUN(a_default_recording_keeps_to_its_limit_and_its_plan);
	RUN(very_short_runs_are_repeated_though_they_agree);
	RUN(two_survey_runs_do_if_they_agree_and_time_is_short);
	RUN(one_slow_run_leaves_a_workload_steady);
	RUN(max_time_brings_back_no_run);
	RUN(the_last_stage_has_yet_to_detach);
	return ktap_done();
}
