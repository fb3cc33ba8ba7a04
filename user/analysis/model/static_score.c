// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/model/static_score.h"
#include "binary/api.h"
#include "util/api.h"

/* What repeats work counts for more than what only adds to it. The sum is 1. */
static const double weights[NR_STATIC_FEATURES] = {
	[STATIC_SIZE] = 0.15,
	[STATIC_LOOPS] = 0.25,
	[STATIC_NESTED_LOOPS] = 0.25,
	[STATIC_CALLS] = 0.15,
	[STATIC_RECURSION] = 0.10,
	[STATIC_BRANCHES] = 0.10,
};

/* Returns false if there is no code to go by. */
static bool count_features(const struct image *image, int function, double *features)
{
	struct code code;
	bool decoded;

	code_read(&code, image, (uint32_t)function);
	for (size_t i = 0; i < code.nr; i++) {
		const struct insn *insn = &code.insns[i];

		features[STATIC_SIZE] += insn->kind != INSN_NOP && insn->kind != INSN_TRAP;
		features[STATIC_CALLS] += insn->kind == INSN_CALL;
		features[STATIC_BRANCHES] += insn->kind == INSN_BRANCH ||
					     insn->kind == INSN_INDIRECT_JUMP;
		if (code_callee(&code, image, insn) == function)
			features[STATIC_RECURSION] = 1;
	}
	features[STATIC_LOOPS] = (double)code.nr_loops;
	for (size_t i = 0; i < code.nr_loops; i++)
		features[STATIC_NESTED_LOOPS] += code.loops[i].depth > 1;
	decoded = code.nr;
	code_clear(&code);
	return decoded;
}

/* On a log scale, so that one giant does not flatten all the others. */
static void weigh(struct static_score *scores, size_t nr)
{
	for (int k = 0; k < NR_STATIC_FEATURES; k++) {
		double most = 1;

		for (size_t f = 0; f < nr; f++)
			most = fmax(most, scores[f].features[k]);
		for (size_t f = 0; f < nr; f++)
			scores[f].score += weights[k] * log1p(scores[f].features[k]) / log1p(most);
	}
}

int static_scores(const struct elf_file *elf, const struct recording *rec, const bool *wanted,
		  struct static_score **scores, struct error *err)
{
	struct static_score *all;
	struct image image;
	size_t scored = 0;
	int ret;

	*scores = NULL;
	if (!insns_can_decode(elf->arch))
		return error_set(err, -ENOTSUP,
				 "%s is for %s: only x86_64, aarch64 and ppc64le code can be scored",
				 elf->path, elf->arch);
	if (!elf->functions->code)
		return error_set(err, -ENODATA,
				 "%s holds only debug information: use the file that it belongs to",
				 elf->path);
	ret = image_from_elf(&image, elf, err);
	if (ret)
		return ret;
	all = xcalloc(rec->nr_functions + 1, sizeof(*all));
	for (uint32_t f = 0; f < rec->nr_functions; f++) {
		int found = !wanted || wanted[f] ? image_match(&image, rec, f) : -1;

		if (found >= 0 && count_features(&image, found, all[f].features))
			scored++;
		else
			for (int k = 0; k < NR_STATIC_FEATURES; k++)
				all[f].features[k] = NAN;
	}
	image_clear(&image);
	if (!scored) {
		free(all);
		return error_set(err, -ENODATA, "%s has none of the functions of %s", elf->path,
				 rec->path ?: "the recording");
	}
	weigh(all, rec->nr_functions);
	*scores = all;
	return 0;
}
