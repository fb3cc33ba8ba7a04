// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "collect/module/api.h"
#include "import/api.h"
#include "import/bench/api.h"
#include "measure/scoring.h"

/* A --metric goes first, and so replaces the benchmark's figure of that name. */
static void add_benchmark(struct recording *rec, const char *output, struct scores *scores)
{
	char *command = strlist_join(&rec->recipe.command, " ");
	struct scores known = {};

	benchmark_read(output, command, &known);
	if (known.refusal)
		caveat_add(rec, "In some runs %s.", known.refusal);
	else if (!known.nr && facts_get(&rec->recipe.options, "rule"))
		caveat_add(rec, "In some runs the rules of --benchmarks found no score; a pattern must fit a whole line of what --show-output shows.");
	for (size_t i = 0; i < known.nr; i++) {
		if (scores_find(scores, known.items[i].name))
			continue;
		scores_put_score(scores, &known.items[i]);
		if (!*known.items[i].metric.unit)
			caveat_add(rec, "The unit of %s is not known: the output does not give it.",
				   known.items[i].name);
	}
	scores_clear(&known);
	free(command);
}

static int check_pattern(struct recording *rec, const char *name, const struct scores *scores,
			 struct error *err)
{
	const struct score *score = scores_find(scores, name);

	if (!score && strlist_find(&rec->metric_names, name) < 0)
		return error_set(err, -EINVAL,
				 "--metric %s matches no line with a number; see the command's output with --show-output",
				 name);
	if (score && !score->metric.better && score->metric.role < METRIC_WORK)
		caveat_add(rec, "It is not known whether more %s is better; write --metric '%s[higher]=...' or '%s[lower]=...'.",
			   name, name, name);
	return 0;
}

static bool lacks_a_metric(const struct recording *rec, const struct run *run)
{
	for (size_t i = 0; i < rec->metric_names.nr; i++)
		if (metric_traits(rec, i).role != METRIC_INFO &&
		    (!run->metrics || isnan(run->metrics[i])))
			return true;
	return false;
}

static void keep_hint(struct recording *rec, const char *output)
{
	char *hint = metric_hint(output);

	if (hint)
		facts_set(&rec->boots[rec->runs->boot].facts, FACT_METRIC_HINT, hint);
	free(hint);
}

int scoring_take(struct recording *rec, const struct score_patterns *patterns, const char *output,
		 struct error *err)
{
	struct scores scores = {};
	int ret = 0;

	score_patterns_read(patterns, output, &scores);
	for (size_t i = 0; !ret && i < patterns->nr; i++)
		ret = check_pattern(rec, patterns->items[i].name, &scores, err);
	add_benchmark(rec, output, &scores);
	if (!scores.nr && rec->nr_runs == 1)
		keep_hint(rec, output);
	scores_store(&scores, rec, &rec->runs[rec->nr_runs - 1]);
	if (lacks_a_metric(rec, &rec->runs[rec->nr_runs - 1]))
		caveat_add(rec, "Some runs did not print every metric, and are left out where that is judged.");
	scores_clear(&scores);
	return ret;
}
