/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of "record", which "check" takes too. */
#ifndef FNCOST_CLI_RECORD_H
#define FNCOST_CLI_RECORD_H

#include "cli/recorder.h"

struct record_request {
	struct recipe recipe;
	const char *output;	/* NULL to keep the recording in memory */
	const char *suspects;
	bool append;
	bool show_output;
	bool typed_filters;	/* -f was on the command line, and so overrides @like's functions */
};

/* Open the file and check the options, touching no kernel. @like may be NULL. */
int record_prepare(struct recorder *recorder, struct record_request *request,
		   const struct recording *like, struct error *err);
int record_measure(struct recorder *recorder, const struct record_request *request,
		   const struct recording *like, struct error *err);
void record_release(struct recorder *recorder);

#endif
