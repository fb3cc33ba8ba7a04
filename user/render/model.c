// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/doc/text.h"
#include "render/model.h"
#include "util/alloc.h"

#define NAME_WIDTH 34
#define CRITERIA_WIDTH 24

struct text_number text_r2(double r2)
{
	struct text_number number = { TEXT_MISSING };

	if (isfinite(r2))
		snprintf(number.s, sizeof(number.s), r2 > -100 ? "%.4f" : "%.1e", r2);
	return number;
}

static void print_method(FILE *out, const struct model *model)
{
	char *criteria = criteria_name(model->criteria);

	text_wrap(out, "  selection                      ", "%s", criteria);
	fprintf(out, "  %-30s %s\n", "kind", kind_name(model->fit.kind));
	free(criteria);
}

char *model_warning(const struct model *model)
{
	bool budget = isfinite(model->budget_pct);

	switch (model->validation.quality) {
	case QUALITY_UNKNOWN:
		return xasprintf("Too few runs to test the model: it takes at least %d.",
				 MIN_VALIDATION_RUNS);
	case QUALITY_STEADY:
		return xstrdup("The times hardly vary, so there is little to explain and R2 says little.");
	case QUALITY_NOTHING:
		if (model->r2_full > 0.5)
			return xasprintf("These functions explain nothing, though others would%s.",
					 budget ? "; --budget may be too small" : "");
		return xasprintf("The counts explain nothing: the times vary for some other reason, such as work in user space, I/O or other load%s.",
				 budget ? ", or --budget is too small" : "");
	default:
		return NULL;
	}
}

static void print_quality(FILE *out, const struct model *model)
{
	const struct validation *v = &model->validation;
	char *warning = model_warning(model);

	fprintf(out, "  %-30s %s\n", "R2, held out", text_r2(v->r2).s);
	if (model->criteria != CRITERION_BIT(CRITERION_ALL))
		fprintf(out, "  %-30s %s (%s)\n", "R2 with every function", text_r2(model->r2_full).s,
			kind_name(model->kind_full));
	fprintf(out, "  %-30s %s\n", "spread of the times", text_percent(v->spread_pct).s);
	fprintf(out, "  %-30s %s\n", "spread of the residuals", text_percent(v->residual_pct).s);
	fprintf(out, "  %-30s %s\n", "share of the calls", text_percent(model->call_share_pct).s);
	fprintf(out, "  %-30s %s", "overhead of counting", text_percent(model->overhead_pct).s);
	if (model->overhead_assumed)
		fprintf(out, " (assuming %d ns a call)", ASSUMED_PROBE_NS);
	fputs("\n\n", out);

	if (warning) {
		text_wrap(out, "", "%s", warning);
		fputc('\n', out);
	}
	free(warning);
}

static void print_importances(FILE *out, const struct model *model)
{
	fprintf(out, "  %-*s %12s %11s\n", NAME_WIDTH, "function", "calls/run", "importance");
	for (const struct model_term *t = model->terms; t && t < model->terms + model->nr_terms; t++) {
		text_print_name(out, "  ", t->name, NAME_WIDTH);
		fprintf(out, " %12s %11s\n", text_count(t->calls).s, text_percent(t->importance_pct).s);
	}
	fputc('\n', out);
	text_wrap(out, "", "Importance is a function's share of what the trees explain.");
}

static void print_terms(FILE *out, const struct model *model)
{
	fprintf(out, "  %-*s %12s %11s %9s\n", NAME_WIDTH, "function", "calls/run", "time/call",
		"of time");
	for (size_t k = 0; k < model->nr_terms; k++) {
		const struct model_term *term = &model->terms[k];

		text_print_name(out, "  ", term->name, NAME_WIDTH);
		fprintf(out, " %12s %11s %9s\n", text_count(term->calls).s,
			text_duration(term->ns_per_call).s, text_percent(term->time_share_pct).s);
	}
	if (model->fit.constant_s)
		fprintf(out, "  %-*s %12s %11s\n", NAME_WIDTH, "(constant)", "",
			text_duration(1e9 * model->fit.constant_s).s);
	fputc('\n', out);
	text_wrap(out, "", "A function's time stands for all the work that goes with its calls.");
}

static void print_rivals(FILE *out, const struct model *model)
{
	fprintf(out, "\n  %-*s %9s %8s %8s %8s  %s\n", CRITERIA_WIDTH, "selection", "functions",
		"of calls", "R2", "residual", "kind");
	for (const struct model_point *p = model->alternatives; p < model->alternatives + model->nr_alternatives; p++) {
		char *name = criteria_name(p->criteria);

		text_print_name(out, p->chosen ? "* " : "  ", name, CRITERIA_WIDTH);
		fprintf(out, " %9zu %8s %8s %8s  %s\n", p->nr_functions,
			text_percent(p->call_share_pct).s, text_r2(p->r2).s,
			text_percent(p->residual_pct).s, kind_name(p->kind));
		free(name);
	}
}

static void print_prediction(FILE *out, const struct model *model, const struct prediction *p)
{
	const struct forecast *example = NULL;
	size_t outside = 0;

	fprintf(out, "\n  %5s %10s %21s %10s %8s\n", "run", "predicted", "95% interval", "actual",
		"off by");
	for (const struct forecast *f = p->runs; f < p->runs + p->nr; f++) {
		fprintf(out, "  %5td %10s %10s %10s %10s %8s%s\n", f - p->runs + 1,
			text_duration(1e9 * f->predicted_s).s, text_duration(1e9 * f->low_s).s,
			text_duration(1e9 * f->high_s).s, text_duration(1e9 * f->actual_s).s,
			text_change(100 * (f->actual_s / f->predicted_s - 1)).s,
			f->outside.nr ? "  outside" : "");
		if (f->outside.nr && !outside++)
			example = f;
	}
	if (!example)
		return;
	fputc('\n', out);
	text_wrap(out, "",
		  "%zu run%s outside the range of counts that was learnt, such as run %td in %s. The interval does not hold there%s.",
		  outside, outside > 1 ? "s are" : " is", example - p->runs + 1,
		  example->outside.items[0],
		  model->fit.kind == KIND_FOREST ? ", and a forest cannot extrapolate: try --kind nnls" : "");
}

void model_print_text(FILE *out, const struct model *model, const struct prediction *prediction)
{
	size_t candidates = model->data.calls.cols;

	text_wrap(out, "", "Model of %s: %zu run%s, %zu of %zu function%s",
		  model->runs.rec->path, model->runs.nr, text_plural(model->runs.nr),
		  model->nr_terms, candidates, text_plural(candidates));
	fputc('\n', out);
	print_method(out, model);
	print_quality(out, model);
	if (model->fit.kind == KIND_FOREST)
		print_importances(out, model);
	else
		print_terms(out, model);
	if (model->time_driven.nr)
		text_wrap(out, "", "Left out: %zu clock%s, whose calls follow time.",
			  model->time_driven.nr, text_plural(model->time_driven.nr));
	for (size_t i = 0; i < model->notes.nr; i++)
		text_wrap(out, "Note: ", "%s", model->notes.items[i]);
	if (model->nr_alternatives)
		print_rivals(out, model);
	if (prediction)
		print_prediction(out, model, prediction);
}
