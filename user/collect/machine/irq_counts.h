/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's column of /proc/interrupts. */
#ifndef FNCOST_COLLECT_MACHINE_IRQ_COUNTS_H
#define FNCOST_COLLECT_MACHINE_IRQ_COUNTS_H

#include <stddef.h>

struct irq_counts {
	struct irq_count {
		const char *label;	/* "24", "LOC" */
		const char *name;	/* the device's, or what the kernel calls it */
		double count;
	} *items;
	size_t nr;
	char *text;			/* private */
};

/* It is empty if there is no such column. */
void irq_counts_read(struct irq_counts *counts, unsigned int cpu);
/* 0 for one that is not listed. */
double irq_counts_get(const struct irq_counts *counts, const char *label);
void irq_counts_clear(struct irq_counts *counts);

#endif
