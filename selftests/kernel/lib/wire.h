/* SPDX-License-Identifier: GPL-2.0 */
/* Netlink byte by byte, for requests that a library would not build. */
#ifndef FNCOST_SELFTESTS_WIRE_H
#define FNCOST_SELFTESTS_WIRE_H

#include <linux/genetlink.h>

#include "collect/module/netlink.h"

/* What wire_call() returns if the kernel says nothing. */
#define WIRE_SILENCE 1
#define WIRE_MAX_TYPES 64

struct packet {
	struct nlmsghdr header;		/* wire_call() sets its number, and a length of 0 */
	struct genlmsghdr genl;
	uint8_t body[2 * FNCOST_MAX_CPUS_LEN];
	size_t len;			/* of the body */
};

struct wire {
	int fd;
	uint16_t family;
	uint32_t seq;
	size_t nr_attrs;		/* that the last answer had */
	uint32_t session;		/* from the last answer that named one */
};

/* What the kernel says that it accepts for one attribute. */
struct rule {
	enum netlink_attribute_type type;	/* NL_ATTR_TYPE_INVALID for none */
	int64_t min, max;			/* the value of a number, else the length */
	const struct rule *nested;
};

/* The rules for a command, by attribute type. */
struct form {
	const struct rule *rules;
	bool dump;
};

/* Any failure to open ends the test. */
void wire_open(struct wire *wire);
/* Returns 0, a negative errno, or WIRE_SILENCE. */
int wire_call(struct wire *wire, struct packet *packet);
/* Asks the kernel, so a command that is added to the module is here too. */
void wire_read_forms(struct wire *wire, struct form forms[FNCOST_CMD_MAX + 1]);

void packet_begin(struct packet *packet, const struct wire *wire, uint8_t command, bool dump);
/* With NULL for @data, the payload is zeros. */
struct nlattr *packet_put(struct packet *packet, uint16_t type, const void *data, size_t len);
void packet_put_u32(struct packet *packet, uint16_t type, uint32_t value);
/* Make @nest hold all that was put after it. */
void packet_end_nest(struct packet *packet, struct nlattr *nest);

#endif
