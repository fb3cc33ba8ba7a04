/* SPDX-License-Identifier: GPL-2.0 */
/* A campaign's plan and progress, on stderr. */
#ifndef FNCOST_CLI_PROGRESS_H
#define FNCOST_CLI_PROGRESS_H

#include "measure/api.h"

/* Before a step. NULL takes the line off the terminal, to make room for other output. */
void progress_show(const struct campaign *campaign);

#endif
