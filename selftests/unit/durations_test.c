// SPDX-License-Identifier: GPL-2.0
#include "analysis/runs/durations.h"
#include "ktap.h"

static struct recording *rec;
static struct durations durations;

static void ran(enum phase phase, char *size, double seconds, bool alike)
{
	durations_add(&durations, rec,
		      &(struct run){ .phase = phase, .params = &size, .wall_s = seconds }, alike);
}

static struct duration predict(enum phase phase, char *size, bool dear)
{
	return durations_predict(&durations, rec, &(struct run){ .phase = phase, .params = &size },
				 dear);
}

static void each_input_and_phase_has_its_own(void)
{
	ran(PHASE_MODEL, "1", 2, true);
	ran(PHASE_MODEL, "1", 1, true);
	ran(PHASE_MODEL, "100", 200, true);
	ran(PHASE_SURVEY, "1", 9, true);
	CHECK_EQ(predict(PHASE_MODEL, "1", false).seconds, 2);
	CHECK_EQ(predict(PHASE_MODEL, "100", false).seconds, 200);
	CHECK_EQ(predict(PHASE_SURVEY, "1", true).seconds, 9);
	CHECK_EQ(predict(PHASE_BARE, "1", false).seconds, 2);
	CHECK(!predict(PHASE_BARE, "1", false).guessed);
	durations_clear(&durations);
}

static void probes_are_allowed_for(void)
{
	ran(PHASE_BARE, "1", 1, true);
	CHECK(predict(PHASE_SURVEY, "1", false).seconds >= 5);
	CHECK(predict(PHASE_SURVEY, "1", true).seconds >= 100);
	ran(PHASE_SURVEY, "1", 30, true);
	CHECK(predict(PHASE_DILATION, "1", false).seconds >= 2.5 * 30);
	durations_clear(&durations);
}

static void other_inputs_give_only_a_guess(void)
{
	CHECK_EQ(predict(PHASE_BARE, "1", false).seconds, 0);
	ran(PHASE_BARE, "1", 1, true);
	ran(PHASE_BARE, "100", 1, false);
	CHECK(predict(PHASE_BARE, "100", false).guessed);
	CHECK(predict(PHASE_BARE, "100", false).seconds >= 100);
	durations_clear(&durations);
}

int main(void)
{
	rec = recording_create();
	strlist_add(&rec->param_names, "size");
	RUN(each_input_and_phase_has_its_own);
	RUN(probes_are_allowed_for);
	RUN(other_inputs_give_only_a_guess);
	recording_destroy(rec);
	return ktap_done();
}
