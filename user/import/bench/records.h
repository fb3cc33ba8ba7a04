/* SPDX-License-Identifier: GPL-2.0 */
/*
 * JSON and tables with headings, turned into lines that patterns can read: "KEY = VALUE" for
 * each field, and RECORD_END after the last of a document or row.
 */
#ifndef FNCOST_IMPORT_BENCH_RECORDS_H
#define FNCOST_IMPORT_BENCH_RECORDS_H

#include "import/bench/transcript.h"

#define RECORD_END "END"

struct record_sink {
	/* @key is NULL at a record's end. */
	void (*field)(struct record_sink *sink, const char *key, const char *value);
	/* A line of the transcript from byte @start, before any record that it completes. */
	void (*line)(struct record_sink *sink, size_t index, size_t start);
};

/* Both return whether every record was whole. A whole document is given only as its record. */
bool records_of_json(const struct transcript *t, struct record_sink *sink);
bool records_of_tables(const struct transcript *t, struct record_sink *sink);

#endif
