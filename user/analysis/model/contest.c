// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "analysis/model/automatic.h"
#include "analysis/model/contest.h"
#include "util/alloc.h"

/* The path takes every size up to the first, and then doubles up to the second. */
#define PATH_STEPS 8
#define PATH_DOUBLES 64

#define VARIED (CRITERION_BIT(CRITERION_ENTROPY) | CRITERION_BIT(CRITERION_COV))
#define MEASURED (VARIED | CRITERION_BIT(CRITERION_CORRELATION) | \
		  CRITERION_BIT(CRITERION_SIGNIFICANCE))

/* Only a survey knows of all the calls. */
static double *call_shares_pct(const struct runs *runs, const struct dataset *data)
{
	struct runs survey = runs_of_phase(runs->rec, PHASE_SURVEY);
	double *calls = runs_mean_calls(survey.nr ? &survey : runs);
	double *share_pct = vector_create(data->calls.cols), all = 0;

	for (size_t f = 0; f < runs->rec->nr_functions; f++)
		all += calls[f];
	for (size_t j = 0; j < data->calls.cols; j++)
		share_pct[j] = 100 * calls[data->functions[j]] / all;
	free(calls);
	runs_clear(&survey);
	return share_pct;
}

void contest_init(struct contest *contest, const struct runs *runs, const struct dataset *data,
		  const struct model_options *options)
{
	*contest = (struct contest){ .data = data, .options = options,
				     .kinds = KIND_BIT(options->kind),
				     .share_pct = call_shares_pct(runs, data) };
	if (options->any_kind)
		contest->kinds = KIND_BIT(KIND_NNLS) | KIND_BIT(KIND_RIDGE) |
				 (data->calls.rows >= MIN_FOREST_RUNS ? KIND_BIT(KIND_FOREST) : 0);
}

void contest_clear(struct contest *contest)
{
	for (enum criterion c = 0; c < NR_CRITERIA; c++)
		trial_clear(&contest->trials[c]);
	free(contest->share_pct);
}

double contest_share_pct(const struct contest *contest, const struct columns *columns)
{
	double sum = 0;

	for (size_t k = 0; k < columns->nr; k++)
		sum += contest->share_pct[columns->items[k]];
	return sum;
}

struct request {
	enum criterion criterion;
	const double *static_scores;
};

static struct columns choose(const struct dataset *data, const void *context)
{
	const struct request *req = context;

	return criterion_choose(req->criterion, data, req->static_scores);
}

static const struct trial *try_all(struct contest *contest)
{
	struct trial *trial = &contest->trials[CRITERION_ALL];
	struct choice choice;

	if (!(contest->tried & CRITERION_BIT(CRITERION_ALL))) {
		choice_init_all(&choice, contest->data);
		trial_init(trial, contest->data, choice, contest->kinds);
		contest->tried |= CRITERION_BIT(CRITERION_ALL);
	}
	return trial;
}

const struct trial *contest_single(struct contest *contest, enum criterion criterion)
{
	const struct model_options *options = contest->options;
	struct trial *trial = &contest->trials[criterion];
	const struct trial *all = try_all(contest);
	const struct dataset *data = contest->data;
	struct choice wanted, afforded;

	if (contest->tried & CRITERION_BIT(criterion))
		return trial;
	contest->tried |= CRITERION_BIT(criterion);
	if (criterion == CRITERION_AUTO) {
		automatic_choose(trial, data, contest->kinds, options->budget_pct, all);
		return trial;
	}
	choice_init_by(&wanted, data, choose, &(struct request){ criterion, options->static_scores });
	choice_init(&afforded, data);
	choice_extend(&afforded, &wanted, data, options->budget_pct, SIZE_MAX);
	choice_clear(&wanted);
	trial_init(trial, data, afforded, contest->kinds);
	return trial;
}

void contest_union(struct contest *contest, unsigned int criteria, struct trial *trial)
{
	const struct dataset *data = contest->data;
	const struct trial *member = NULL;
	struct choice choice;

	choice_init(&choice, data);
	for (enum criterion c = 0; c < NR_CRITERIA; c++) {
		if (!(criteria & CRITERION_BIT(c)))
			continue;
		member = contest_single(contest, c);
		choice_extend(&choice, &member->choice, data,
			      c == CRITERION_ALL ? INFINITY : contest->options->budget_pct, SIZE_MAX);
	}
	if (!member || criteria & (criteria - 1)) {
		trial_init(trial, data, choice, contest->kinds);
		return;
	}
	*trial = *member;
	trial->choice = choice;
	validation_copy(&trial->validation, &member->validation, data);
}

static struct model_point point_of(const struct contest *contest, const struct trial *trial)
{
	return (struct model_point){
		.kind = trial->kind,
		.nr_functions = trial->choice.whole.nr,
		.call_share_pct = contest_share_pct(contest, &trial->choice.whole),
		.r2 = trial->validation.r2,
		.residual_pct = trial->validation.residual_pct,
	};
}

/* Each fold takes its own choice first, and then what its fit of all the functions leant on. */
static struct model_point path_point(struct contest *contest, const struct trial *own, size_t nr)
{
	struct model_point point;
	struct choice choice;
	struct trial trial;

	choice_init(&choice, contest->data);
	choice_extend(&choice, &own->choice, contest->data, INFINITY, nr);
	choice_extend(&choice, &try_all(contest)->choice, contest->data, INFINITY, nr);
	trial_init(&trial, contest->data, choice, KIND_BIT(own->kind));
	point = point_of(contest, &trial);
	point.call_share_pct = 0;
	for (size_t f = 0; f < trial.choice.nr_folds; f++)
		point.call_share_pct += contest_share_pct(contest, &trial.choice.in_fold[f]) /
					(double)trial.choice.nr_folds;
	trial_clear(&trial);
	return point;
}

void contest_trace_path(struct contest *contest, const struct trial *own, struct model *model)
{
	size_t cols = contest->data->calls.cols;

	for (size_t nr = 0; own->choice.nr_folds && nr <= cols; nr++) {
		bool step = nr && (nr <= PATH_STEPS || (nr <= PATH_DOUBLES && !(nr & (nr - 1))));
		bool chosen = nr == own->choice.whole.nr;
		struct model_point point;

		if (chosen || nr == cols)
			point = point_of(contest, chosen ? own : try_all(contest));
		else if (step)
			point = path_point(contest, own, nr);
		else
			continue;
		point.chosen = chosen;
		*array_push(model->path, model->nr_path) = point;
	}
}

static void add_rival(struct contest *contest, const struct trial *own, unsigned int criteria,
		      struct model *model)
{
	bool chosen = criteria == model->criteria;
	struct model_point *point;
	struct trial trial = {};

	for (size_t k = 0; k < model->nr_alternatives; k++)
		if (model->alternatives[k].criteria == criteria)
			return;
	if (!chosen)
		contest_union(contest, criteria, &trial);
	point = array_push(model->alternatives, model->nr_alternatives);
	*point = point_of(contest, chosen ? own : &trial);
	point->criteria = criteria;
	point->chosen = chosen;
	trial_clear(&trial);
}

void contest_list_rivals(struct contest *contest, const struct trial *own, struct model *model)
{
	for (enum criterion c = 0; c < CRITERION_ALL; c++)
		if (c != CRITERION_STATIC || contest->options->static_scores)
			add_rival(contest, own, CRITERION_BIT(c), model);
	add_rival(contest, own, VARIED, model);
	add_rival(contest, own, MEASURED, model);
	add_rival(contest, own, model->criteria, model);
	add_rival(contest, own, CRITERION_BIT(CRITERION_ALL), model);
}
