/* SPDX-License-Identifier: GPL-2.0 */
/* The configuration with which revisions are built. */
#ifndef FNCOST_LAB_CONFIG_H
#define FNCOST_LAB_CONFIG_H

#include "lab/lab.h"

/* Whether @config stands by itself, and is no fragment to lay over the small one. */
bool config_is_whole(const char *config);
/* All that is asked of kbuild, with later lines overriding earlier ones; for free(). */
char *config_wanted(const struct lab *lab);
/* Say which options fncost has changed, and which of a fragment's @result lacks. */
void config_tell(const struct lab *lab, const char *result);

#endif
