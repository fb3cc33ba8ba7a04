/* SPDX-License-Identifier: GPL-2.0 */
/* In which form the report is written, and where. */
#ifndef FNCOST_CLI_OUTPUT_H
#define FNCOST_CLI_OUTPUT_H

#include <stdio.h>

#include "render/doc/api.h"
#include "util/api.h"

enum output_format {
	OUTPUT_TEXT, OUTPUT_JSON, OUTPUT_HTML, OUTPUT_KTAP, OUTPUT_FOLDED, OUTPUT_MAIL,
};

struct output {
	enum output_format format;
	const char *path;	/* NULL for stdout */
	bool verbose;
	unsigned int limit;	/* of rows; 0 unless given */
	struct strlist inputs;	/* the files that the command line names to be read */
};

/* Rows of output_options, which fill in cli_output. */
#define OUTPUT(names) OPT_FROM(output_options, names)
extern const struct opt output_options[];
extern struct output cli_output;

static inline enum doc_format output_doc_format(void)
{
	return cli_output.format == OUTPUT_HTML ? DOC_HTML : DOC_TEXT;
}

/* The parser of --limit, where 0 stands for all. */
int output_parse_limit(const struct opt *opt, const char *text, struct error *err);

/* Whether a report can go to @path, which may be NULL, and replaces no input or measurement. */
int output_check(const char *path, struct error *err);
/* Refuse a second file to write, that of @option, if it is an input or the report. */
int output_check_apart(const char *path, const char *option, struct error *err);

/* One at a time; stdout for NULL. A file is written when it is closed, whole or not at all. */
FILE *output_open_file(const char *path);
/* The same for the report's. Open it only once nothing can fail. */
FILE *output_open(void);
/* Does nothing if none is open. */
int output_close(struct error *err);

#endif
