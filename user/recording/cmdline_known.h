/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel parameters whose values are settings, and never secrets. */
#ifndef FNCOST_RECORDING_CMDLINE_KNOWN_H
#define FNCOST_RECORDING_CMDLINE_KNOWN_H

#include <stdbool.h>

/* @word is NAME or NAME=VALUE. */
bool cmdline_is_known(const char *word);

#endif
