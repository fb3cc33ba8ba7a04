/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands that record share. */
#ifndef FNCOST_CLI_RECORD_H
#define FNCOST_CLI_RECORD_H

#include "measure/api.h"

/* For a struct recorder_request. */
extern const struct opt recorder_options[];
extern const struct recorder_ui record_ui;

/* Start the open @recorder and run it, and say if its model is of no use. */
int record_measure(struct recorder *recorder, struct error *err);

#endif
