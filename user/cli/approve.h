/* SPDX-License-Identifier: GPL-2.0 */
/* Whether to run what a file says, after git's safe.directory. */
#ifndef FNCOST_CLI_APPROVE_H
#define FNCOST_CLI_APPROVE_H

#include "recording/api.h"
#include "util/api.h"

/*
 * @whole is @typed, completed from @file. Show what that added to the command,
 * and refuse it if it lacks a secret or the file is not trusted.
 */
int approve_recipe(const struct recipe *typed, const struct recipe *whole,
		   const struct recording *file, struct error *err);

#endif
