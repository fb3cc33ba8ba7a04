// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "collect/machine/irq_counts.h"

/* "24:  10  20  PCI-MSI 1-edge  eth0", where two spaces set the name apart. */
static void add_row(struct irq_counts *counts, char *line, int column, int nr_columns)
{
	struct irq_count irq = { .label = strsep(&line, ":") };

	for (int i = 0; line && i < nr_columns; i++) {
		char *end;
		double count = (double)strtoull(line, &end, 10);

		irq.count = i == column ? count : irq.count;
		line = end > line ? end : NULL;
	}
	if (!line || !*line)
		return;
	for (irq.name = line; (line = strstr(line, "  ")); line++)
		irq.name = line[2] ? line + 2 : irq.name;
	irq.label += strspn(irq.label, " ");
	*array_push(counts->items, counts->nr) = irq;
}

void irq_counts_read(struct irq_counts *counts, unsigned int cpu)
{
	int column = -1, nr_columns = 0;
	char *rest, *line;

	*counts = (struct irq_counts){ .text = sysfs_read("/proc/interrupts") };
	rest = counts->text;
	line = strsep(&rest, "\n");
	for (; line && (line = strstr(line, "CPU")); nr_columns++)
		if (strtoul(line + strlen("CPU"), &line, 10) == cpu)
			column = nr_columns;
	while (column >= 0 && (line = strsep(&rest, "\n")))
		add_row(counts, line, column, nr_columns);
}

double irq_counts_get(const struct irq_counts *counts, const char *label)
{
	for (size_t i = 0; i < counts->nr; i++)
		if (!strcmp(counts->items[i].label, label))
			return counts->items[i].count;
	return 0;
}

void irq_counts_clear(struct irq_counts *counts)
{
	free(counts->items);
	free(counts->text);
	*counts = (struct irq_counts){};
}
