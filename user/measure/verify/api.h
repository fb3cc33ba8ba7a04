/* SPDX-License-Identifier: GPL-2.0 */
/* "doctor --verify": whether what is measured on this machine is true, and how noisy it is. */
#ifndef FNCOST_MEASURE_VERIFY_API_H
#define FNCOST_MEASURE_VERIFY_API_H

#include "recording/api.h"

/* Add to @findings. It takes up to a minute, on one CPU, and changes no setting. */
int verify_machine(struct findings *findings, struct error *err);

#endif
