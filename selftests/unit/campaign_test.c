// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "collect/interrupt.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "planted.h"
#include "measure/campaign.h"
#include "util/alloc.h"

static const struct probe_set everything;
static struct campaign campaign;
static struct error err;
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
		.sampling = true,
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
	*array_push(run.totals.counts, run.totals.nr_counts) = (struct count){ 0, 1e7 };
	recording_add_run(campaign.rec, &run);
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
		campaign.stages[STAGE_PROFILE].wanted = 80;
		run.time_s = cases[i].run_s;
		recording_add_run(campaign.rec, &run);
		CHECK(campaign_next(&campaign, &step, &err) == 1 && step.phase == PHASE_PROFILE);
		CHECK_NEAR(campaign.stages[STAGE_PROFILE].planned, cases[i].runs, 1);
		CHECK_NEAR(step.probes.profile_ns, cases[i].interval_ns, 1);
	}
}

int main(void)
{
	sysfs_root = planted_reset();
	RUN(phases_follow_each_other);
	RUN(short_runs_get_more_profile_runs);
	RUN(short_time_takes_runs_away);
	RUN(a_failed_selection_ends_it);
	return ktap_done();
}
