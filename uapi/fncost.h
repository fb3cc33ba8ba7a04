/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The fncost generic netlink family. Documentation/netlink/fncost.yaml
 * describes each name. Numbers are only ever appended.
 */
#ifndef _UAPI_FNCOST_H
#define _UAPI_FNCOST_H

#include <linux/types.h>

#define FNCOST_FAMILY_NAME	"fncost"
#define FNCOST_FAMILY_VERSION	1

#define FNCOST_MAX_SESSIONS	16
#define FNCOST_MAX_SITES	262144
#define FNCOST_MAX_EVENTS	6
#define FNCOST_MAX_EVENT_CODES	24
#define FNCOST_MAX_SAMPLE_EVERY	1048576
#define FNCOST_MAX_DILATE_NS	2000
#define FNCOST_MAX_CPUS_LEN	32768
#define FNCOST_OCTAVE_BUCKETS	8
#define FNCOST_OCTAVES		48

enum fncost_site_state {
	FNCOST_SITE_STATE_ATTACHED,
	FNCOST_SITE_STATE_UNSAMPLED,
	FNCOST_SITE_STATE_UNTRACEABLE,
	FNCOST_SITE_STATE_DUPLICATE,
	FNCOST_SITE_STATE_RETURN_PATH,
	FNCOST_SITE_STATE_UNLOADED,
	FNCOST_SITE_STATE_DIRECT,
};

enum fncost_quantity {
	FNCOST_QUANTITY_CPU_NS,
	FNCOST_QUANTITY_SLEEP_NS,
	FNCOST_QUANTITY_WAIT_NS,
	FNCOST_QUANTITY_EVENT,
};

enum fncost_loss {
	FNCOST_LOSS_UNSAFE_CONTEXT,
	FNCOST_LOSS_NO_FRAME,
	FNCOST_LOSS_NO_MEMORY,
	FNCOST_LOSS_TASK_EXITED,
	FNCOST_LOSS_SPANNED,
	FNCOST_LOSS_LEFT_SCOPE,
	FNCOST_LOSS_PMU,
	FNCOST_LOSS_UNBALANCED,
	FNCOST_LOSS_THROTTLED,
};

enum fncost_opener {
	FNCOST_OPENER_EMULATED,
	FNCOST_OPENER_STEPPED,
	FNCOST_OPENER_HINT,
};

enum fncost_charge {
	FNCOST_CHARGE_COUNTED,
	FNCOST_CHARGE_TIMED,
	FNCOST_CHARGE_CALLEE,
	FNCOST_CHARGE_JUMP,
	FNCOST_CHARGE_STEPPED,
	FNCOST_CHARGE_HINT,
};

/*
 * Netlink aligns attributes to four bytes, so copy these out before use. A
 * pair of _lo and _hi members is one 128-bit two's complement number.
 */
struct fncost_site_status {
	__u32 site;
	__u32 state;
};

struct fncost_count {
	__u32 site;
	__u32 reserved;
	__u64 calls;
};

struct fncost_moments {
	__u32 quantity;
	__u32 reserved;
	__u64 inclusive_lo;
	__u64 inclusive_hi;
	__u64 inclusive_sq_lo;
	__u64 inclusive_sq_hi;
	__u64 self_lo;
	__u64 self_hi;
	__u64 self_sq_lo;
	__u64 self_sq_hi;
};

struct fncost_bucket {
	__u32 index;
	__u32 reserved;
	__u64 weight;
};

struct fncost_edge {
	__u32 caller;
	__u32 callee;
	__u64 calls;
	__u64 cpu_ns_lo;
	__u64 cpu_ns_hi;
	__u64 sleep_ns_lo;
	__u64 sleep_ns_hi;
	__u64 wait_ns_lo;
	__u64 wait_ns_hi;
};

struct fncost_lost {
	__u32 reason;
	__u32 reserved;
	__u64 calls;
};

struct fncost_wakeup_bucket {
	__u32 cpu;
	__u32 index;
	__u64 wakeups;
	__u64 ns;
};

struct fncost_uprobe {
	__u64 offset;
	__u32 opener;
	__u32 timed;
};

struct fncost_price {
	__u32 charge;
	__u32 quantity;
	__s32 thousandths;
};

enum {
	FNCOST_A_PAD = 1,
	FNCOST_A_SESSION,
	FNCOST_A_CPUS,
	FNCOST_A_PID,
	FNCOST_A_NEW_CHILDREN,
	FNCOST_A_CGROUP_FD,
	FNCOST_A_SAMPLING,
	FNCOST_A_SAMPLE_EVERY,
	FNCOST_A_DILATE_NS,
	FNCOST_A_EVENT,
	FNCOST_A_ADDRESSES,
	FNCOST_A_COUNT_PS,
	FNCOST_A_SAMPLE_PS,
	FNCOST_A_NO_SAMPLING,
	FNCOST_A_NO_WAIT_TIME,
	FNCOST_A_SITE_STATUS,
	FNCOST_A_COUNT,
	FNCOST_A_SAMPLE,
	FNCOST_A_EDGE,
	FNCOST_A_ENTRIES,
	FNCOST_A_EXITS,
	FNCOST_A_IN_FLIGHT,
	FNCOST_A_LOST,
	FNCOST_A_BUSY_NS,
	FNCOST_A_USER_NS,
	FNCOST_A_READ_KEY,
	FNCOST_A_WAKEUP_BUCKET,
	FNCOST_A_WAKEUPS_LOST,
	FNCOST_A_FILE_FD,
	FNCOST_A_UPROBES,
	FNCOST_A_PRICE,
	FNCOST_A_NO_CPU_TIME,
	FNCOST_A_ALLOW_DIRECT,
	FNCOST_A_DIRECT_PS,
	FNCOST_A_NO_SHARING_CHECK,

	__FNCOST_A_MAX,
	FNCOST_A_MAX = __FNCOST_A_MAX - 1
};

enum {
	FNCOST_A_EVENT_PAD = 1,
	FNCOST_A_EVENT_SLOT,
	FNCOST_A_EVENT_CPUS,
	FNCOST_A_EVENT_TYPE,
	FNCOST_A_EVENT_CONFIG,
	FNCOST_A_EVENT_CONFIG1,
	FNCOST_A_EVENT_CONFIG2,

	__FNCOST_A_EVENT_MAX,
	FNCOST_A_EVENT_MAX = __FNCOST_A_EVENT_MAX - 1
};

enum {
	FNCOST_A_SAMPLE_PAD = 1,
	FNCOST_A_SAMPLE_SITE,
	FNCOST_A_SAMPLE_SAMPLES,
	FNCOST_A_SAMPLE_WEIGHT,
	FNCOST_A_SAMPLE_WEIGHT_SQ,
	FNCOST_A_SAMPLE_MOMENTS,
	FNCOST_A_SAMPLE_BUCKET,
	FNCOST_A_SAMPLE_MISSED,
	FNCOST_A_SAMPLE_BYTES,

	__FNCOST_A_SAMPLE_MAX,
	FNCOST_A_SAMPLE_MAX = __FNCOST_A_SAMPLE_MAX - 1
};

enum {
	FNCOST_CMD_SELF_TEST = 1,
	FNCOST_CMD_BUSY_GET,
	FNCOST_CMD_SESSION_NEW,
	FNCOST_CMD_SESSION_DEL,
	FNCOST_CMD_SITES_ADD,
	FNCOST_CMD_ATTACH,
	FNCOST_CMD_ENABLE,
	FNCOST_CMD_DISABLE,
	FNCOST_CMD_SITES_GET,
	FNCOST_CMD_COUNTS_GET,
	FNCOST_CMD_SAMPLES_GET,
	FNCOST_CMD_EDGES_GET,
	FNCOST_CMD_LEDGER_GET,
	FNCOST_CMD_WAKEUPS_START,
	FNCOST_CMD_WAKEUPS_GET,
	FNCOST_CMD_UPROBES_ADD,

	__FNCOST_CMD_MAX,
	FNCOST_CMD_MAX = __FNCOST_CMD_MAX - 1
};

#endif /* _UAPI_FNCOST_H */
