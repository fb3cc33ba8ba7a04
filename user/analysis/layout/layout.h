/* SPDX-License-Identifier: GPL-2.0 */
/* How the placement of hot code differs between two builds. A is BASE, and B is NEW. */
#ifndef FNCOST_ANALYSIS_LAYOUT_LAYOUT_H
#define FNCOST_ANALYSIS_LAYOUT_LAYOUT_H

#include "analysis/layout/pressure.h"
#include "analysis/runs/api.h"
#include "binary/api.h"

#define DEFAULT_HOT_PCT 0.1

enum fate { FATE_UNMOVED, FATE_MOVED, FATE_CHANGED, FATE_NEW, FATE_GONE, NR_FATES };

/* Bytes of a function, from its start, that run about so often. */
struct span {
	uint64_t start;
	uint64_t size;
	double visits;
};

/* A hot function in one build. */
struct placement {
	int function;		/* in the image; -1, with nothing else set, if it has none */
	int64_t offset;		/* from the start of the kernel or module; a program's address */
	int64_t size;		/* or -1 */
	uint64_t address;	/* the offset, in a space where modules lie apart */
	unsigned int lines;	/* that the whole function spans */
	unsigned int pages;
	struct code code;
	struct span *spans;	/* ascending */
	size_t nr_spans;
};

struct hot_function {
	const char *name;	/* the profile's */
	const char *module;	/* or NULL */
	double calls;		/* in a run */
	double self_ns;		/* in a run; NAN if it was not timed */
	double visits;		/* of its busiest line: more than @calls if a loop drives others */
	enum fate fate;
	bool code_compared;	/* if not, only a change of size counts as one */
	struct placement at[NR_SIDES];
};

/* Indices in hot[]. */
struct hot_arc {
	size_t caller;
	size_t callee;
	double calls;
};

enum shift_kind {
	SHIFT_NONE,
	SHIFT_GREW,
	SHIFT_SHRANK,
	SHIFT_ADDED,
	SHIFT_REMOVED,
	SHIFT_REORDERED,	/* it left this place, or came to it */
	SHIFT_GAP,		/* padding or unlisted code before the function changed */
};

struct shift {
	enum shift_kind kind;
	int function[NR_SIDES];	/* in the images, or -1 */
	const char *name;
	const char *module;
	int64_t size[NR_SIDES];	/* or -1 */
	int64_t bytes;		/* how much further it pushed what follows */
	const char *next_hot;	/* the first hot function behind it */
	int64_t next_hot_bytes;	/* and how far that moved in all */
	char *source;		/* NULL, unless the caller looks it up; freed with the layout */
};

/* A set of B with more hot lines than ways. */
struct conflict {
	unsigned int set;
	bool is_new;		/* A has none there */
	size_t *functions;	/* indices in hot[], ascending */
	size_t nr;
};

enum hazard_kind {
	HAZARD_LOOP_LINE,	/* amounts: lines that the loop touches */
	HAZARD_LOOP_FETCH,	/* fetch blocks that it touches */
	HAZARD_LOOP_PADDING,	/* bytes of no-ops in it */
	HAZARD_JCC,		/* the function's jumps that cross or end on 32 bytes */
	HAZARD_BRANCH_ALIAS,	/* pairs of branches with equal low bits */
	HAZARD_PREFETCH,	/* 1 if no hot line leads into the function's first */
	NR_HAZARD_KINDS
};

struct hazard {
	enum hazard_kind kind;
	bool is_new;		/* only padding and JCC are listed if they are not */
	size_t function;	/* in hot[] */
	int64_t offset;		/* in B's function */
	long other;		/* in hot[]: the alias, or A's neighbour; or -1 */
	double amount[NR_SIDES];	/* NAN if A has nothing to compare */
	double weight;		/* the function's visits */
};

struct suggestion {
	unsigned int alignment;	/* for functions, in bytes */
	struct strlist steps;	/* what to try, and how to confirm it */
	size_t *order;		/* indices in hot[] */
	size_t nr;
	unsigned int packing;	/* the alignment that the prediction assumes */
	struct pressure pressure;	/* of B in that order */
	size_t conflicts;
	size_t pages;
};

struct layout_options {
	struct icache icache;
	const struct recording *profiles[NR_SIDES];	/* either may be NULL */
	double hot_pct;		/* of the calls of the most called function */
	bool suggest;
};

struct layout {
	const struct image *images[NR_SIDES];
	struct layout_options options;
	const char *arch;	/* or NULL */
	int *partner[NR_SIDES];	/* by primary function: that of the other side, or -1 */
	int64_t load_offset;	/* taken off B's offsets, outside modules */
	struct hot_function *hot;	/* the most visited first; none without a profile */
	size_t nr_hot;
	size_t fates[NR_FATES];
	struct hot_arc *arcs;
	size_t nr_arcs;
	const char *arc_source;	/* "recorded", "static" or NULL */
	struct shift first_shift;
	struct shift *shifts;	/* all that lie before hot code, the largest first */
	size_t nr_shifts;
	struct pressure pressure[NR_SIDES];
	size_t hot_pages[NR_SIDES];
	size_t conflict_sets[NR_SIDES];
	struct conflict *conflicts;	/* by the rise in misses */
	size_t nr_conflicts;
	bool has_code;		/* both sides were disassembled */
	struct hazard *hazards;	/* by kind; then the new ones, and the heaviest, first */
	size_t nr_hazards;
	struct suggestion suggestion;	/* with options.suggest */
	struct strlist notes;
};

const char *fate_name(enum fate fate);
const char *shift_kind_name(enum shift_kind kind);
const char *hazard_kind_name(enum hazard_kind kind);
bool hazard_is_heuristic(enum hazard_kind kind);

/* @layout points into the images and the profiles. Clear it after an error too. */
int layout_compare(struct layout *layout, const struct image *a, const struct image *b,
		   const struct layout_options *options, struct error *err);
void layout_clear(struct layout *layout);

/* A function's offset, less the load offset. */
int64_t layout_offset(const struct layout *layout, enum side which, int function);
/* The sizes of a function on the two sides, measured alike; -1 where unknown. */
void layout_sizes(const struct layout *layout, const int function[NR_SIDES],
		  int64_t size[NR_SIDES]);
/* What the hot functions would do to a cache if they were at @addresses, or NULL. */
void layout_load(const struct layout *layout, enum side which, const uint64_t *addresses,
		 struct pressure *pressure, size_t *conflicts, size_t *pages);

/* The steps of layout_compare(), in order, each in a file of its own. */
int layout_find_hot(struct layout *layout, struct error *err);
void layout_place_hot(struct layout *layout);
void layout_find_shifts(struct layout *layout);
void layout_find_hazards(struct layout *layout);
void layout_suggest(struct layout *layout);

#endif
