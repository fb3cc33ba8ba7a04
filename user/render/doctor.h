/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_DOCTOR_H
#define FNCOST_RENDER_DOCTOR_H

#include <stdio.h>

#include "recording/api.h"

void doctor_print_text(FILE *out, const struct findings *findings);
void doctor_print_json(FILE *out, const struct findings *findings);

#endif
