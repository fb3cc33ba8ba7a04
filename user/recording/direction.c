// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "recording/direction.h"
#include "util/api.h"

enum sense {
	SENSE_NONE,
	SENSE_PER,
	SENSE_TIME_UNIT,
	SENSE_LATENCY,
	SENSE_COST,
	SENSE_GAIN,
	SENSE_WORK,
	SENSE_AMOUNT,
	SENSE_DONE,		/* good by the second, but no measure by itself */
	SENSE_TIMED,		/* what "_s" is the time of */
	SENSE_PERCENTILE,
	SENSE_NEITHER,		/* more of it is not better, but less need not be either */
	NR_SENSES
};

/* Patterns for fnmatch(), each of a whole word. The first sense to match is the word's. */
static const char *const vocabulary[NR_SENSES] = {
	[SENSE_PER] = "per",
	[SENSE_TIME_UNIT] = "?([num]|\u00b5|\u03bc)s|?([num]|nano|micro|milli)sec?(ond)?(s)|nanos|"
			    "micros|millis|minute?(s)|hour?(s)",
	[SENSE_LATENCY] = "?([cs])lat|*latenc@(y|ies)|rtt",
	[SENSE_COST] = "?(run|wall|real|cpu|sys|user|boot|build|exec|wait)time|duration|delay|elapsed",
	[SENSE_GAIN] = "throughput|tput|bandwidth|bw|iops|[rtqfp]ps|?([kmg])bps|?([kmgt])flops|score",
	[SENSE_WORK] = "?([km])ops",
	[SENSE_AMOUNT] = "*([0-9])?([kmgt]?(i))@(b|byte?(s)|bit?(s))|req?(s)|requests|msg?(s)|messages|"
			 "pkt?(s)|packets|tx?(n)|trans|transactions|events|files|jobs|items|op",
	[SENSE_DONE] = "quer@(y|ies)|@(read|write|row|record|insert|update|delete|lookup|commit|get|"
		       "set|put|operation|iteration|iter|it|loop|?(sys)call|fork|exec|spawn|open|"
		       "frame|token|image|line|io|connection|conn|request|response|message|packet|"
		       "transaction|event|file|job|item|task|run|transfer|fsync|element|?(k|m|g)flop)"
		       "?(s)|hashes|replies|written|completed|processed|served|handled|sent|received",
	[SENSE_TIMED] = "build|boot|compile|link|make|wall|real|user|sys|system|cpu|total|start?(up)|"
			"shutdown|init|setup|load|wait|sleep|suspend|resume|test|*bench?(mark)|mean|"
			"median|avg|average|min|max",
	[SENSE_PERCENTILE] = "p+([0-9])|+([0-9])th",
	[SENSE_NEITHER] = "err?(s)|errors|failures|failed|fails|drops|dropped|lost|loss|misses|"
			  "timeouts|retries|retrans*|overruns|stalls|faults|switches|migrations|"
			  "interrupts|irqs|wakeups|idle|remaining|saved|between|stddev|stdev|std|sd|"
			  "variance|spread|percent|outputs|inputs|count|samples|crash*|evict*|"
			  "?(p)sw?(a)p*|reject*|abort*|refused|leak*|discard*|wasted|oom",
};

static bool matches(const char *word, const char *patterns)
{
	char *any = xasprintf("@(%s)", patterns);
	bool found = !fnmatch(any, word, FNM_CASEFOLD | FNM_EXTMATCH);

	free(any);
	return found;
}

static enum sense sense_of(const char *word)
{
	for (enum sense sense = SENSE_PER; sense < NR_SENSES; sense++)
		if (matches(word, vocabulary[sense]))
			return sense;
	return SENSE_NONE;
}

static bool in_word(char c)
{
	return isalnum((unsigned char)c) || c & 0x80;
}

/* "readMiB/s" is "read", "MiB", "per", "s". */
static void split_words(const char *text, struct strlist *words)
{
	for (size_t length; *text; text += length ?: 1) {
		for (length = 0; in_word(text[length]); length++)
			if (length >= 2 && isupper((unsigned char)text[length]) &&
			    islower((unsigned char)text[length - 1]) &&
			    strncmp(text + length - 1, "iB", 2) != 0)
				break;
		if (length)
			strlist_addf(words, "%.*s", (int)length, text);
		else if (*text == '/')
			strlist_add(words, "per");
		else if (!strncmp(text, "(s)", 3) || !strncmp(text, "(sec)", 5))
			strlist_add(words, "time");
	}
}

/* What the words of a name say. The places count from 1, and are 0 for none. */
struct reading {
	size_t last[NR_SENSES];
	enum metric_better ratio;	/* of work to time, or of time to work */
	bool good;			/* what comes before the first "per" */
	bool unclear;
	bool maybe_rate;		/* "widgets_s" */
};

static void read_pair(struct reading *r, const struct strlist *words, size_t i, enum sense before,
		      enum sense sense, enum sense after)
{
	bool counted = before == SENSE_WORK || before == SENSE_AMOUNT;
	bool second = i && sense == SENSE_TIME_UNIT && matches(words->items[i], "s|sec|second");

	if (sense == SENSE_PER && !r->last[SENSE_PER])
		r->good = counted || before == SENSE_DONE || r->last[SENSE_GAIN];
	if (sense == SENSE_PER && before >= SENSE_TIME_UNIT && before <= SENSE_COST) {
		r->ratio = BETTER_LOWER;
		/* A time per anything is a latency, whatever the next word is. */
		r->last[SENSE_LATENCY] = i + 2;
	} else if (sense == SENSE_PER && i + 1 < words->nr) {
		if (after != SENSE_TIME_UNIT && !matches(words->items[i + 1], "min"))
			return;
		if (r->good)
			r->ratio = r->ratio ?: BETTER_HIGHER;
		else
			r->unclear = true;
	} else if (sense == SENSE_TIME_UNIT && counted && after != SENSE_PER) {
		/* "mb_s" is a rate, but "copy_4_mb_ms" and "op_s" may be times. */
		if (second && !matches(words->items[i - 1], "op"))
			r->ratio = r->ratio ?: BETTER_HIGHER;
		else
			r->unclear = second || !matches(words->items[i - 1], "op|req|msg|txn|byte|pkt");
	} else if (second && after != SENSE_PER && (before == SENSE_NONE || before == SENSE_DONE)) {
		r->maybe_rate = true;
		r->good = before == SENSE_DONE && matches(words->items[i - 1], "*s");
	}
}

/* Of two words, the later names the measure: "ops_latency" is a latency. */
static enum metric_better weigh(const struct reading *r)
{
	const size_t *last = r->last, latency = last[SENSE_LATENCY];
	bool cost = latency || last[SENSE_COST] || last[SENSE_TIME_UNIT];
	bool gain = last[SENSE_GAIN] || last[SENSE_WORK];

	if (last[SENSE_NEITHER] > latency || (r->ratio == BETTER_HIGHER && latency))
		return BETTER_UNKNOWN;
	if (r->ratio)
		return r->ratio;
	if (latency > last[SENSE_GAIN] && latency > last[SENSE_WORK])
		return BETTER_LOWER;
	if (r->maybe_rate && !latency && !last[SENSE_COST])
		return r->good ? BETTER_HIGHER : BETTER_UNKNOWN;
	if (r->unclear || cost == gain)
		return BETTER_UNKNOWN;
	return gain ? BETTER_HIGHER : BETTER_LOWER;
}

/* Returns whether @text says anything, if only that the direction is unclear. */
static bool read_text(const char *text, enum metric_better *better)
{
	enum sense before = SENSE_NONE, sense, after;
	struct strlist words = {};
	struct reading r = {};
	bool said = false;

	split_words(text, &words);
	sense = words.nr ? sense_of(words.items[0]) : SENSE_NONE;
	for (size_t i = 0; i < words.nr; i++, before = sense, sense = after) {
		after = i + 1 < words.nr ? sense_of(words.items[i + 1]) : SENSE_NONE;
		read_pair(&r, &words, i, before, sense, after);
		/* "bytes_per_ops" is not about ops. */
		if (before != SENSE_PER || sense != SENSE_WORK)
			r.last[sense] = i + 1;
		said |= (sense >= SENSE_TIME_UNIT && sense <= SENSE_WORK) || sense == SENSE_NEITHER;
	}
	strlist_clear(&words);
	*better = weigh(&r);
	return said || *better;
}

static bool has_word(const char *text, const char *patterns)
{
	struct strlist words = {};
	bool found = false;

	split_words(text, &words);
	for (size_t i = 0; !found && i < words.nr; i++)
		found = matches(words.items[i], patterns);
	strlist_clear(&words);
	return found;
}

enum metric_better direction_of(const char *name, const char *unit)
{
	enum metric_better by_name = BETTER_UNKNOWN, by_unit;
	struct strlist parts = {};
	bool said = false;

	/* Such a unit does not say what is counted. */
	if (!fnmatch("?(1)/?*", unit, FNM_EXTMATCH)) {
		char *rate = xasprintf("%s%s", name, strchr(unit, '/'));

		read_text(rate, &by_name);
		free(rate);
		return by_name;
	}
	/* In "stress-ng.time.ops_per_s", the last part is the measure and the others its subject. */
	strlist_split(&parts, name, '.');
	for (size_t i = parts.nr; !said && i--;)
		said = read_text(parts.items[i], &by_name);
	strlist_clear(&parts);
	if (read_text(unit, &by_unit)) {
		if (!by_name && has_word(strrchr(name, '.') ?: name, vocabulary[SENSE_NEITHER]))
			return BETTER_UNKNOWN;
		/* "throughput[widgets/s]" */
		return !by_unit && by_name == BETTER_HIGHER && !has_word(unit, vocabulary[SENSE_NEITHER]) ?
		       by_name : by_unit;
	}
	return !said && has_word(name, vocabulary[SENSE_PERCENTILE]) ? BETTER_LOWER : by_name;
}

bool direction_is_tail(const char *name)
{
	return has_word(name, "p9[0-9]*|9*([0-9])th|max|tail|worst");
}
