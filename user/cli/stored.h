/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of a command that come from a file, and the line that would type them instead. */
#ifndef FNCOST_CLI_STORED_H
#define FNCOST_CLI_STORED_H

#include "recording/recording.h"
#include "util/error.h"

/*
 * @whole is @typed, completed from @file. Show what that added to the command,
 * and refuse it if it lacks a secret or the file is not trusted.
 */
int stored_approve(const struct recipe *typed, const struct recipe *whole,
		   const struct recording *file, struct error *err);

#endif
