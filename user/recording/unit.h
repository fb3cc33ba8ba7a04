/* SPDX-License-Identifier: GPL-2.0 */
/* The units of metrics. */
#ifndef FNCOST_RECORDING_UNIT_H
#define FNCOST_RECORDING_UNIT_H

/* What a figure in @from is multiplied by to be in @to, or NAN if that is not certain. */
double unit_factor(const char *from, const char *to);

#endif
