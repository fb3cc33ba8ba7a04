// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/boot_margin.h"
#include "math/distribution.h"
#include "util/strlist.h"

/* Worth one degree of freedom: a machine's sd is 0.6% in the median, and under 3.2% in nine of ten. */
#define BOOT_SD 0.004

double boot_margin(size_t nr_base, size_t nr_new)
{
	double a = (double)nr_base, b = (double)nr_new;

	return t_quantile(0.975, a + b - 1) * BOOT_SD * sqrt(1 / a + 1 / b);
}

bool boot_is_exact(const struct boot *boot)
{
	return same_text(facts_get(&boot->facts, FACT_CLOCK_COUNTS), "instructions");
}
