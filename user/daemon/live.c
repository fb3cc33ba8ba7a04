// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "collect/machine/api.h"
#include "daemon/live.h"

static struct live *live_of(struct source *source)
{
	return (struct live *)source;
}

static int live_open(struct source *source, struct recording *rec, struct error *err)
{
	struct live *live = live_of(source);
	int ret = meter_open(&live->meter, &live->options, live->events, rec, err);

	if (ret)
		return ret;
	live->meter.boot = machine_add_boot(rec);
	source->can_profile = meter_can_profile(&live->meter);
	return 0;
}

static int live_list(struct source *source, struct probe_set *set, struct error *err)
{
	struct meter *meter = &live_of(source)->meter;
	const struct strlist none = {};

	return catalog_select(&meter->catalog, &none, meter->rec, set, err);
}

static int live_begin(struct source *source, const struct probes *probes, struct error *err)
{
	return meter_begin(&live_of(source)->meter, probes, err);
}

static int live_end(struct source *source, enum phase phase, struct error *err)
{
	struct live *live = live_of(source);
	struct run run = run_init(phase);
	int ret;

	/* Pulling every function is work enough to show in the next window. */
	live->options.continuous = phase == PHASE_MODEL;
	ret = meter_end(&live->meter, &run, err);
	if (ret != -ESRCH || live->options.continuous)
		return ret;
	/* No time could be measured, which makes it an idle window. */
	recording_add_run(live->meter.rec, &run);
	return 0;
}

static void live_detach(struct source *source)
{
	meter_detach(&live_of(source)->meter);
}

static void live_close(struct source *source)
{
	meter_close(&live_of(source)->meter);
}

void live_init(struct live *live, const struct meter_options *options,
	       const struct strlist *events)
{
	*live = (struct live){
		.source = { live_open, live_list, live_begin, live_end, live_detach, live_close,
			    false },
		.options = *options,
		.events = events,
	};
	live->options.kernel_time = true;
}
