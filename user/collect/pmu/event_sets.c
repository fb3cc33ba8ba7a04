// SPDX-License-Identifier: GPL-2.0
#include "collect/pmu/event_sets.h"
#include "util/api.h"

/*
 * perf's generic names serve where they mean what they say. Its "cache-misses" are
 * L2's on Zen, and L1's on Arm and POWER, and on Arm its TLB misses are those of the
 * first level. It has no name for sharing, and only some CPUs have its "node" events.
 * The rest are libpfm4's names: for Intel from Sandy Bridge on, AMD from Zen 2, Arm,
 * and POWER8 to POWER10.
 * analysis/diagnose/event_meaning.c has to know each name.
 */
#define INTEL_L3_MISS(source) "MEM_LOAD_L3_MISS_RETIRED:" source \
	" MEM_LOAD_UOPS_L3_MISS_RETIRED:" source " MEM_LOAD_UOPS_LLC_MISS_RETIRED:" source " "
#define INTEL_L3_HIT(snoop) "MEM_LOAD_L3_HIT_RETIRED:" snoop \
	" MEM_LOAD_UOPS_L3_HIT_RETIRED:" snoop " MEM_LOAD_UOPS_LLC_HIT_RETIRED:" snoop " "
#define ZEN2_FILL(source) "DATA_CACHE_REFILLS_FROM_SYSTEM:" source " "
#define ZEN_FILL(source) ZEN_FILLS source " "

const struct event_set event_sets[] = {
	{ "@cache", {
		"L1-dcache-load-misses",
		"LLC-load-misses " ZEN2_FILL("LS_MABRESP_LCL_DRAM") ZEN_FILL("MEM_IO_LCL")
		ZEN_FILL("DRAM_IO_NEAR") "L3D_CACHE_REFILL L2D_CACHE_REFILL cache-misses",
		"DTLB_WALK dTLB-load-misses",
	} },
	{ "@sharing", {
		/* A line that another core had written. Arm counts the lines taken away instead. */
		INTEL_L3_HIT("XSNP_HITM") INTEL_L3_HIT("XSNP_FWD")
		ZEN_FILL("EXT_CACHE_LCL") ZEN_FILL("NEAR_CACHE_NEAR_FAR")
		"L2D_CACHE_INVAL PM_DATA_FROM_L21_MOD PM_DATA_FROM_L21_NON_REGENT_MOD",
		/* The same from another node. */
		INTEL_L3_MISS("REMOTE_HITM")
		ZEN2_FILL("LS_MABRESP_RMT_CACHE") ZEN_FILL("EXT_CACHE_RMT")
		ZEN_FILL("FAR_CACHE_NEAR_FAR") "PM_DATA_FROM_RL2L3_MOD",
		/* Lines that are only written, or shared within a cluster, show in these. */
		"MACHINE_CLEARS:MEMORY_ORDERING L1D_CACHE_INVAL PM_DATA_FROM_L21_REGENT_MOD",
	} },
	{ "@numa", {
		INTEL_L3_MISS("REMOTE_DRAM")
		ZEN2_FILL("LS_MABRESP_RMT_DRAM") ZEN_FILL("MEM_IO_RMT") ZEN_FILL("DRAM_IO_FAR")
		"REMOTE_ACCESS PM_DATA_FROM_RMEM node-load-misses",
		"PM_DATA_FROM_DMEM",
	} },
	{ "@frontend", {
		"L1-icache-load-misses",
		"ITLB_WALK iTLB-load-misses",
		"branch-misses",
	} },
};

const size_t nr_event_sets = ARRAY_SIZE(event_sets);
