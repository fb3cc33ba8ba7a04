// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "collect/module/api.h"
#include "measure/uprobes.h"
#include "util/api.h"

#define REFUSED "Skipped, since uprobes cannot run their first instruction"

/* Prices that changed between the runs of a recording would read as noise in them. */
static int update_prices(struct uprobes *uprobes, struct netlink *link,
			 const struct session_config *config, struct error *err)
{
	const struct session_config *priced = &uprobes->priced;
	int ret;

	if (uprobes->has_prices && priced->sampling == config->sampling &&
	    priced->nr_uprobes == config->nr_uprobes &&
	    !memcmp(priced->events, config->events, sizeof(config->events)))
		return 0;
	ret = prices_measure(&uprobes->prices, link, config, err);
	uprobes->priced = *config;
	uprobes->has_prices = !ret;
	return ret;
}

/* Selection weighs each function by what counting it costs, even if this session times it. */
static int price_counting(struct uprobes *uprobes, struct netlink *link, struct recording *rec,
			  const struct application_sites *found, struct error *err)
{
	const struct session_config counting = {};
	int ret = 0;

	for (size_t i = 0; i < found->nr && !ret; i++) {
		struct function *function = &rec->functions[found->sites[i].function];

		if (function->probe_ns)
			continue;
		ret = update_prices(uprobes, link, &counting, err);
		function->probe_ns = uprobes->prices.counted_ns[found->uprobes[i].request.opener];
	}
	return ret;
}

/* A breakpoint in a library would otherwise slow every process on the machine. */
static bool only_the_command(const struct recipe *recipe, const struct scope *scope)
{
	return scope->children || (recipe->command.nr && !scope->pid && !scope->cgroup &&
				   !facts_get(&recipe->options, "all-cpus"));
}

static size_t add_interrupt_bounds(const struct catalog *catalog, const struct recording *rec,
				   struct application_sites *found)
{
	size_t nr = found->nr;
	struct site *bounds;
	size_t nr_bounds = catalog_sites(catalog, rec, &(struct probe_set){}, true, &bounds);

	for (size_t i = 0; i < nr_bounds; i++)
		*array_push(found->sites, nr) = bounds[i];
	free(bounds);
	return nr;
}

int uprobes_attach(struct uprobes *uprobes, struct netlink *link, const struct catalog *catalog,
		   struct recording *rec, const struct probe_set *set, const struct scope *scope,
		   const struct session_config *config, struct error *err)
{
	struct session_config ours = *config;
	struct application_sites found;
	struct scope whose = *scope;
	size_t nr_sites;
	int ret;

	if (!catalog->applications->nr)
		return 0;
	whose.children = only_the_command(&rec->recipe, scope);
	applications_sites(catalog->applications, rec, set, config->sampling,
			   whose.children && rec->recipe.command.nr ? rec->recipe.command.items[0] : NULL,
			   &found);
	caveat_add_names(rec, REFUSED, &found.refused);
	caveat_add_names(rec, "Skipped, since each turn of a loop would count as a call",
			 &found.looping);
	strlist_clear(&found.refused);
	strlist_clear(&found.looping);
	if (!found.nr)
		return 0;
	nr_sites = config->sampling ? add_interrupt_bounds(catalog, rec, &found) : found.nr;

	ours.dilate_ns = 0;
	ours.uprobes = found.uprobes;
	ours.nr_uprobes = found.nr;
	ours.charges = &uprobes->prices.charges;
	ret = price_counting(uprobes, link, rec, &found, err) ?:
	      update_prices(uprobes, link, &ours, err) ?:
	      session_start(&uprobes->session, link, &whose, &ours, found.sites, nr_sites, err);
	uprobes->session.sites = found.sites;
	uprobes->requests = found.uprobes;
	uprobes->nr = found.nr;
	if (ret) {
		uprobes_detach(uprobes);
		return ret;
	}
	if (uprobes->session.info.no_cpu_time)
		caveat_add(rec, "A program's functions have no CPU times or events here: with KASAN or kmemleak, a uprobe's cost varies by more than most calls take.");
	caveat_add_sites(rec, &uprobes->session, FNCOST_SITE_STATE_UNTRACEABLE, REFUSED);
	caveat_add_sites(rec, &uprobes->session, FNCOST_SITE_STATE_DUPLICATE,
			 "Skipped, since they are probed by another path to the same file");
	caveat_add_sites(rec, &uprobes->session, FNCOST_SITE_STATE_UNSAMPLED,
			 "Counted but not timed, since a hook on their return could break the program");
	return 0;
}

double uprobes_cost_s(const struct uprobes *uprobes, const struct totals *totals)
{
	const struct prices *prices = &uprobes->prices;
	double ns = 0;

	for (size_t i = 0; i < uprobes->nr; i++) {
		const struct fncost_uprobe *request = &uprobes->requests[i].request;
		bool timed = request->timed && uprobes->session.sampling;

		ns += totals_calls(totals, uprobes->session.sites[i].function) *
		      (timed ? prices->timed_ns : prices->counted_ns)[request->opener];
	}
	return ns * 1e-9;
}

void uprobes_detach(struct uprobes *uprobes)
{
	session_stop(&uprobes->session);
	free(uprobes->session.sites);
	free(uprobes->requests);
	uprobes->session = (struct session){};
	uprobes->requests = NULL;
	uprobes->nr = 0;
}
