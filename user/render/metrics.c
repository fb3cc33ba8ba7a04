// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/metrics.h"
#include "util/api.h"

struct writer {
	FILE *out;
	enum metrics_format format;
	const char *name;	/* of the family that is being written */
	const char *suffix;	/* that its samples add */
};

/* Names and values by turns. */
#define LABELS(...) ((const char *const []){ __VA_ARGS__, NULL })

const char *metrics_content_type(enum metrics_format format)
{
	if (format == METRICS_OPENMETRICS)
		return "application/openmetrics-text; version=1.0.0; charset=utf-8";
	return "text/plain; version=0.0.4; charset=utf-8";
}

static void family(struct writer *w, const char *name, const char *type, const char *suffix,
		   const char *help)
{
	const char *shown = w->format == METRICS_OPENMETRICS ? "" : suffix;

	w->name = name;
	w->suffix = suffix;
	fprintf(w->out, "# HELP fncost_%s%s %s\n", name, shown, help);
	fprintf(w->out, "# TYPE fncost_%s%s %s\n", name, shown, type);
}

static void gauge(struct writer *w, const char *name, const char *help)
{
	family(w, name, "gauge", "", help);
}

static void counter(struct writer *w, const char *name, const char *help)
{
	family(w, name, "counter", "_total", help);
}

static void put_label_value(FILE *out, const char *value)
{
	char *text = utf8_escape(value, true);

	for (const char *c = text; *c; c++) {
		if (*c == '\\' || *c == '"')
			fputc('\\', out);
		fputc(*c, out);
	}
	free(text);
}

/* What was not measured has no sample. */
static void sample(const struct writer *w, const char *const *labels, double value)
{
	if (!isfinite(value))
		return;
	fprintf(w->out, "fncost_%s%s", w->name, w->suffix);
	for (size_t i = 0; labels && labels[i]; i += 2) {
		fprintf(w->out, "%c%s=\"", i ? ',' : '{', labels[i]);
		put_label_value(w->out, labels[i + 1]);
		fputc('"', w->out);
	}
	fprintf(w->out, "%s %.15g\n", labels ? "}" : "", value);
}

static void put_progress(struct writer *w, const struct status *s)
{
	static const char *const activities[NR_ACTIVITIES] = {
		"surveying", "learning", "watching", "inquiring",
	};
	static const char *const outcomes[NR_OUTCOMES] = {
		"surveyed", "learnt", "tested", "idle", "unfamiliar", "untested",
	};
	static const char *const failures[NR_FAILURES] = { "pull", "save", "reload", "command" };

	family(w, "kernel", w->format == METRICS_OPENMETRICS ? "info" : "gauge", "_info",
	       "The running kernel, and the one that the model was learnt on.");
	sample(w, LABELS("release", s->release, "baseline_release", s->baseline_release), 1);
	gauge(w, "activity", "1 for what the daemon is doing.");
	for (enum activity a = 0; a < NR_ACTIVITIES; a++)
		sample(w, LABELS("activity", activities[a]), a == s->activity);
	counter(w, "windows", "Windows, by what became of them.");
	for (enum outcome o = 0; o < NR_OUTCOMES; o++)
		sample(w, LABELS("outcome", outcomes[o]), (double)s->windows[o]);
	counter(w, "failures", "Operations that failed; the log says why.");
	for (enum operation f = 0; f < NR_FAILURES; f++)
		sample(w, LABELS("operation", failures[f]), (double)s->failures[f]);
	gauge(w, "last_window_timestamp_seconds", "When the last window ended.");
	sample(w, NULL, s->window_time);
}

static void put_model(struct writer *w, const struct status *s)
{
	gauge(w, "model_too_poor", "1 while the model is too poor to test by, and no alert can be raised.");
	sample(w, NULL, s->quality == FIT_UNKNOWN ? NAN : (double)(s->quality == FIT_POOR));
	counter(w, "kernel_seconds", "Kernel CPU time in the tested windows, without the probes.");
	sample(w, NULL, s->kernel_s);
	counter(w, "expected_seconds", "What the model expected of those windows.");
	sample(w, NULL, s->expected_s);
	counter(w, "probe_seconds", "The calibrated cost of the probes in those windows.");
	sample(w, NULL, s->probe_s);
	gauge(w, "change_ratio", "How much longer than expected the latest windows took.");
	sample(w, NULL, s->change_pct / 100);
	gauge(w, "boot_level_ratio", "What is put down to this boot's luck, and left out of the change.");
	sample(w, NULL, s->level_pct / 100);
	gauge(w, "noise_ratio", "The standard deviation of a window about the model.");
	sample(w, NULL, s->noise_pct / 100);
	counter(w, "calls", "Calls of the functions of the model.");
	for (size_t i = 0; i < s->nr_functions; i++)
		sample(w, LABELS("function", s->functions[i].name), s->functions[i].calls);
}

static void put_alert(struct writer *w, const struct status *s)
{
	gauge(w, "regression", "1 while an alert is raised.");
	sample(w, NULL, s->alert.firing);
	counter(w, "alerts", "Alerts that were raised.");
	sample(w, NULL, (double)s->alerts);
	gauge(w, "cause_ratio", "The part of the kernel's time that a cause of the alert added.");
	for (size_t i = 0; s->alert.firing && i < s->alert.nr_causes; i++) {
		const struct alert_cause *cause = &s->alert.causes[i];
		const char rank[] = { (char)('1' + i), '\0' };

		sample(w, LABELS("rank", rank, "function", cause->function, "kind", cause->kind),
		       cause->kernel_pct / 100);
	}
}

void metrics_render(FILE *out, const struct status *status, enum metrics_format format)
{
	struct writer w = { .out = out, .format = format };

	put_progress(&w, status);
	put_model(&w, status);
	put_alert(&w, status);
	if (format == METRICS_OPENMETRICS)
		fputs("# EOF\n", out);
}
