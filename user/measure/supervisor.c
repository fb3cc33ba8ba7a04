// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/module/api.h"
#include "collect/process/api.h"
#include "measure/meter.h"
#include "measure/supervisor.h"

#define NOTICE_S 10

/* A time, from the predicted one. */
struct margin {
	double factor;
	double more_s;
};

static const struct margin cold = { 3, 1 };
static const struct margin usual = { 2, 0.05 };
static const struct margin overdue = { 3, 1 };
static const struct margin limit = { 20, 10 };

static double widen(double seconds, struct margin margin)
{
	return seconds ? margin.factor * seconds + margin.more_s : 0;
}

static void tell_waiting(const char *name, double running_s, void *data)
{
	const struct supervisor *supervisor = data;
	double limit_s = supervisor->child->times.limit_s;

	if (limit_s)
		supervisor->warn("'%s' is still running after %.0f s, and will be ended at %.0f s",
				 name, running_s, limit_s);
	else
		supervisor->warn("'%s' is still running after %.0f s; --timeout sets a limit",
				 name, running_s);
}

void supervisor_learn(struct supervisor *supervisor, const struct recording *rec,
		      const struct recipe *ours)
{
	const struct recipe *theirs = &rec->recipe;
	bool alike = strlist_equal(&theirs->command, &ours->command) &&
		     strlist_equal(&theirs->filters, &ours->filters) &&
		     same_text(facts_get(&theirs->options, "sample-every"),
			       facts_get(&ours->options, "sample-every"));

	for (size_t i = 0; i < rec->nr_runs; i++)
		durations_add(&supervisor->durations, rec, &rec->runs[i], alike);
}

int supervisor_start(struct supervisor *supervisor, struct child_options *child,
		     struct recording *rec, struct error *err)
{
	supervisor->child = child;
	supervisor->rec = rec;
	child->interactive = !child->no_input && isatty(STDIN_FILENO);
	child->on_notice = tell_waiting;
	child->data = supervisor;
	child->outcome = &supervisor->outcome;
	child->capture = &supervisor->capture;
	interrupt_watch_stops(child->interactive);
	return descendants_watch(err) ?:
	       child->output == CHILD_OUTPUT_CAPTURE ? capture_open(child->capture, err) : 0;
}

void supervisor_begin_run(struct supervisor *supervisor, const struct run *run, bool warm_up)
{
	struct child_options *child = supervisor->child;
	struct duration predicted;
	double seconds;

	if (!child)
		return;
	predicted = durations_predict(&supervisor->durations, supervisor->rec, run,
				      supervisor->dear_probes);
	seconds = warm_up ? widen(predicted.seconds, cold) : predicted.seconds;
	/* The command may be waiting for the user, whose screen it has. */
	if (child->interactive)
		child->times = (struct child_times){ .limit_s = supervisor->timeout_s };
	else
		child->times = (struct child_times){
			.usual_s = predicted.guessed ? 0 : widen(seconds, usual),
			.overdue_s = supervisor->timeout_s ?: widen(seconds, overdue),
			.limit_s = supervisor->timeout_s ?: widen(seconds, limit),
			.notice_s = fmax(NOTICE_S, predicted.guessed ? 0 : widen(seconds, overdue)),
		};
	supervisor->outcome = (struct child_outcome){};
	if (child->output == CHILD_OUTPUT_CAPTURE)
		capture_reset(child->capture);
	interrupt_resumed();
}

int supervisor_end_run(struct supervisor *supervisor, int ret, struct error *err)
{
	struct recording *rec = supervisor->rec;
	struct strlist names = {};
	struct error why;
	int stuck;

	if (!supervisor->child)
		return ret;
	supervisor->outcome.suspended |= interrupt_resumed();
	stuck = descendants_end(&names, &why);
	if (!ret && !stuck)
		caveat_add_names(rec, "The command left processes running, which were ended",
				 &names);
	strlist_clear(&names);

	if (!ret && !supervisor->outcome.suspended)
		durations_add(&supervisor->durations, rec, &rec->runs[rec->nr_runs - 1], true);
	if (supervisor->outcome.late && !supervisor->timeout_s)
		error_format(err, "%s\nIf a run may take that long, give --timeout.", err->msg);
	if (!stuck)
		return ret;
	if (ret && ret != -ETIME)
		return error_set(err, ret, "%s\nAlso, %s.", err->msg, why.msg);
	if (!ret)
		meter_drop_run(rec);
	snprintf(supervisor->outcome.failure, sizeof(supervisor->outcome.failure),
		 "left a process that could not be ended");
	*err = why;
	return stuck;
}

bool supervisor_disturbed(const struct supervisor *supervisor)
{
	return supervisor->outcome.suspended || supervisor->outcome.held_up;
}

void supervisor_note_disturbance(const struct supervisor *supervisor)
{
	if (supervisor->outcome.suspended)
		caveat_add(supervisor->rec, "The time of a run includes a pause, as by Ctrl-Z.");
	if (supervisor->outcome.held_up)
		caveat_add(supervisor->rec,
			   "The time of a run includes a wait for its output to be read.");
}

void supervisor_stop(struct supervisor *supervisor)
{
	descendants_unwatch();
	capture_close(&supervisor->capture);
	durations_clear(&supervisor->durations);
}
