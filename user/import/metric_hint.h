/* SPDX-License-Identifier: GPL-2.0 */
/* A --metric to offer for the output of a benchmark that is not known. */
#ifndef FNCOST_IMPORT_METRIC_HINT_H
#define FNCOST_IMPORT_METRIC_HINT_H

/*
 * "NAME[rate]=REGEX" for the last figure of @output that reads as work done, for free(); or NULL.
 * It holds no more of @output than the few words that name the figure.
 */
char *metric_hint(const char *output);

#endif
