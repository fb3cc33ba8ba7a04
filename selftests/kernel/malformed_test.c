// SPDX-License-Identifier: GPL-2.0
/*
 * Malformed requests give errors and nothing else. Each is a request that fits
 * the policy which the kernel reports, with one defect put in. REQUESTS and
 * SEED in the environment change their number and their sequence.
 */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "ktap.h"
#include "lib/rig.h"
#include "lib/wire.h"
#include "math/rng.h"
#include "util/alloc.h"

#define ANY_TYPE	(-1)
#define PICK(array)	((array)[below(ARRAY_SIZE(array))])

static struct form forms[FNCOST_CMD_MAX + 1];
static struct packet packet;
static struct wire wire;
static struct rng rng;
static long nr_requests;
/* Another socket's session; and two of ours, of which the first has no sites. */
static struct watch bystander;
static uint32_t empty, attached;

static uint32_t below(size_t n)
{
	return (uint32_t)rng_below(&rng, n);
}

static uint64_t number_for(const struct rule *rule)
{
	uint64_t span = (uint64_t)rule->max - (uint64_t)rule->min;
	const uint64_t offsets[] = { 0, 0, 1, below(8), span, rng_next(&rng) };
	uint64_t offset = PICK(offsets);

	return (uint64_t)rule->min + (offset > span ? offset % (span + 1) : offset);
}

static uint64_t some_address(void)
{
	uint64_t function = rig.catalog.symbols.items[below(rig.catalog.symbols.nr)].address;
	const uint64_t addresses[] = {
		function, function, function + below(32), function ^ 1ULL << below(64), 0,
		rng_next(&rng), -(uint64_t)below(4096),
	};

	return PICK(addresses);
}

static void put_binary(uint16_t type, const struct rule *rule)
{
	size_t len = rule->max ?: rule->min * (1 + below(8));
	uint8_t *data = nla_data(packet_put(&packet, type, NULL, len));

	for (size_t at = 0; at + sizeof(uint64_t) <= len; at += sizeof(uint64_t)) {
		uint64_t word = type == FNCOST_A_ADDRESSES ? some_address() : below(3);

		memcpy(data + at, &word, sizeof(word));
	}
}

static void put_some(const struct rule *rules, int except);

static void put_valid(uint16_t type, const struct rule *rule)
{
	static const char *const lists[] = { "0", "0-N", "all", "0,0", "N" };
	uint64_t number = number_for(rule);
	const char *list = PICK(lists);
	struct nlattr *nest;

	switch (rule->type) {
	case NL_ATTR_TYPE_U32:
	case NL_ATTR_TYPE_S32:
		packet_put_u32(&packet, type, (uint32_t)number);
		break;
	case NL_ATTR_TYPE_U64:
		packet_put(&packet, type, &number, sizeof(number));
		break;
	case NL_ATTR_TYPE_NUL_STRING:
		packet_put(&packet, type, list, strlen(list) + 1);
		break;
	case NL_ATTR_TYPE_BINARY:
		put_binary(type, rule);
		break;
	case NL_ATTR_TYPE_NESTED:
		nest = packet_put(&packet, type | NLA_F_NESTED, NULL, 0);
		put_some(rule->nested, 0);
		put_some(rule->nested, 0);
		packet_end_nest(&packet, nest);
		break;
	default:
		packet_put(&packet, type, NULL, 0);
	}
}

static void put_some(const struct rule *rules, int except)
{
	for (uint16_t type = 0; type < WIRE_MAX_TYPES; type++)
		if (rules[type].type && type != except && below(2))
			put_valid(type, &rules[type]);
}

/* Some attribute that has a rule of @kind, or 0. */
static uint16_t pick_type(const struct rule *rules, int kind)
{
	uint16_t found = 0, nr = 0;

	for (uint16_t type = 0; type < WIRE_MAX_TYPES; type++)
		if (rules[type].type && (kind == ANY_TYPE || (int)rules[type].type == kind) &&
		    !below(++nr))
			found = type;
	return found;
}

/* Each of these adds one defect to the packet, or returns false if it does not apply. */
static bool unknown_type(const struct rule *rules)
{
	uint16_t type = below(2) ? below(WIRE_MAX_TYPES) : below(NLA_F_NET_BYTEORDER);

	packet_put(&packet, type, NULL, below(24));
	return type >= WIRE_MAX_TYPES || !rules[type].type;
}

static bool wrong_length(const struct rule *rules)
{
	uint16_t type = pick_type(rules, ANY_TYPE);
	int64_t len = below(20);

	packet_put(&packet, type, NULL, len);
	switch (rules[type].type) {
	case NL_ATTR_TYPE_FLAG:
		return len;
	case NL_ATTR_TYPE_U32:
	case NL_ATTR_TYPE_S32:
		return len != sizeof(uint32_t);
	case NL_ATTR_TYPE_U64:
		return len != sizeof(uint64_t);
	case NL_ATTR_TYPE_BINARY:
		return len < rules[type].min || (rules[type].max && len > rules[type].max);
	default:
		return false;
	}
}

static bool out_of_range(const struct rule *rules)
{
	bool is_signed = below(2);
	uint16_t type = pick_type(rules, is_signed ? NL_ATTR_TYPE_S32 : NL_ATTR_TYPE_U32);
	uint32_t word = below(2) ? rules[type].min - 1 - below(2) : rules[type].max + 1 + below(2);
	int64_t value = is_signed ? (int64_t)(int32_t)word : word;

	packet_put_u32(&packet, type, word);
	return type && (value < rules[type].min || value > rules[type].max);
}

static bool endless_string(const struct rule *rules)
{
	uint16_t type = pick_type(rules, NL_ATTR_TYPE_NUL_STRING);
	size_t digits = below(16) ? below(12) : rules[type].max + 1;
	bool too_long = digits > (size_t)rules[type].max;

	memset(nla_data(packet_put(&packet, type, NULL, digits + too_long)), '1', digits);
	return type;
}

static bool wrong_nest_flag(const struct rule *rules)
{
	struct nlattr *attr = (struct nlattr *)(packet.body + packet.len);
	uint16_t type = pick_type(rules, ANY_TYPE);

	put_valid(type, &rules[type]);
	attr->nla_type ^= NLA_F_NESTED;
	return type;
}

static bool broken_framing(const struct rule *rules)
{
	struct nlattr *attr = (struct nlattr *)(packet.body + packet.len);
	uint16_t type = pick_type(rules, ANY_TYPE);

	put_valid(type, &rules[type]);
	if (below(2))
		attr->nla_len = below(NLA_HDRLEN);
	else
		attr->nla_len = NLA_ALIGN(attr->nla_len) + 1 + below(below(2) ? 8 : 60000);
	return true;
}

static bool (*const attribute_defects[])(const struct rule *rules) = {
	unknown_type, wrong_length, out_of_range, endless_string, wrong_nest_flag, broken_framing,
};

static bool bad_attribute(const struct rule *rules)
{
	return PICK(attribute_defects)(rules);
}

static bool bad_nested_attribute(const struct rule *rules)
{
	uint16_t type = pick_type(rules, NL_ATTR_TYPE_NESTED);
	struct nlattr *nest = packet_put(&packet, type | NLA_F_NESTED, NULL, 0);
	bool applies;

	if (!type)
		return false;
	put_some(rules[type].nested, 0);
	applies = bad_attribute(rules[type].nested);
	packet_end_nest(&packet, nest);
	return applies;
}

static bool bad_header(const struct rule *rules __attribute__((unused)))
{
	switch (below(4)) {
	case 0:
		packet.genl.cmd = below(8) ? FNCOST_CMD_MAX + 1 + below(255 - FNCOST_CMD_MAX) : 0;
		break;
	case 1:
		packet.genl.reserved = 1 + below(UINT16_MAX);
		break;
	case 2:
		packet.header.nlmsg_flags ^= NLM_F_DUMP;
		break;
	default:
		packet.header.nlmsg_len = NLMSG_HDRLEN + below(GENL_HDRLEN);
	}
	return true;
}

/* The rest pass the policy, and are for the module's own code to refuse. */
static bool not_our_session(const struct rule *rules)
{
	const uint32_t ids[] = { bystander.session.id, 0, UINT32_MAX, attached + 1 + below(99) };

	packet.len = 0;
	put_some(rules, FNCOST_A_SESSION);
	if (below(5))
		packet_put_u32(&packet, FNCOST_A_SESSION, PICK(ids));
	return rules[FNCOST_A_SESSION].type;
}

static bool wrong_stage(const struct rule *rules)
{
	uint8_t command = packet.genl.cmd;
	bool for_new = command == FNCOST_CMD_SITES_ADD || command == FNCOST_CMD_ATTACH;

	packet.len = 0;
	put_some(rules, FNCOST_A_SESSION);
	packet_put_u32(&packet, FNCOST_A_SESSION, for_new ? attached : empty);
	return command >= FNCOST_CMD_SITES_ADD && command <= FNCOST_CMD_LEDGER_GET;
}

static bool bad_cpu_list(const struct rule *rules)
{
	static const char *const starts[] = { "", "", "0,", "0-N," };
	static const char *const ends[] = {
		"x", "-", "-1", "0-", "3-1", "0-0:1/0", "0-0:2/1", "0:", "0x1", "99999", "0-99999",
		"4294967295", "4294967296", "18446744073709551616", "%s%n", "\xff", "N-", "0-N:",
	};
	char list[64];

	snprintf(list, sizeof(list), "%s%s", PICK(starts), PICK(ends));
	packet_put(&packet, FNCOST_A_CPUS, list, strlen(list) + 1);
	return rules[FNCOST_A_CPUS].type;
}

static bool ragged_array(const struct rule *rules)
{
	uint16_t type = pick_type(rules, NL_ATTR_TYPE_BINARY);

	if (!type || rules[type].max)
		return false;
	packet_put_u32(&packet, FNCOST_A_SESSION, empty);
	packet_put(&packet, type, NULL,
		   rules[type].min * (1 + below(99)) + 1 + below(rules[type].min - 1));
	return true;
}

static void put_event(bool has_type)
{
	struct nlattr *nest = packet_put(&packet, FNCOST_A_EVENT | NLA_F_NESTED, NULL, 0);

	packet_put_u32(&packet, FNCOST_A_EVENT_SLOT, below(FNCOST_MAX_EVENTS));
	if (has_type)
		packet_put_u32(&packet, FNCOST_A_EVENT_TYPE, below(8));
	packet_end_nest(&packet, nest);
}

static bool impossible_options(const struct rule *rules __attribute__((unused)))
{
	if (packet.genl.cmd != FNCOST_CMD_SESSION_NEW)
		return false;
	if (below(2))
		packet.len = 0;
	packet_put(&packet, FNCOST_A_SAMPLING, NULL, 0);
	switch (below(5)) {
	case 0:
		packet_put_u32(&packet, FNCOST_A_DILATE_NS, 1);
		break;
	case 1:
		packet_put_u32(&packet, FNCOST_A_PID, INT_MAX - below(1000));
		break;
	case 2:
		packet_put_u32(&packet, FNCOST_A_CGROUP_FD, below(2) ? wire.fd : INT_MAX);
		break;
	case 3:
		put_event(false);
		break;
	default:
		for (int i = 0; i <= FNCOST_MAX_EVENT_CODES; i++)
			put_event(true);
	}
	return true;
}

#define DEFECT(add) { #add, add }

static const struct defect {
	const char *name;
	bool (*add)(const struct rule *rules);
} defects[] = {
	DEFECT(bad_attribute), DEFECT(bad_attribute), DEFECT(bad_nested_attribute),
	DEFECT(bad_header), DEFECT(not_our_session), DEFECT(wrong_stage), DEFECT(bad_cpu_list),
	DEFECT(ragged_array), DEFECT(impossible_options),
};

static const struct rule *begin(uint8_t command, uint32_t session)
{
	const struct rule *rules = forms[command].rules;

	packet_begin(&packet, &wire, command, forms[command].dump);
	if (rules[FNCOST_A_SESSION].type)
		packet_put_u32(&packet, FNCOST_A_SESSION, session);
	return rules;
}

static int call(uint8_t command, uint32_t session)
{
	begin(command, session);
	return wire_call(&wire, &packet);
}

static uint32_t new_session(void)
{
	return call(FNCOST_CMD_SESSION_NEW, 0) ? 0 : wire.session;
}

/* Without this, a fault in building the packets would pass for a refusal. */
static void sound_requests_succeed(void)
{
	empty = new_session();
	attached = new_session();
	begin(FNCOST_CMD_SITES_ADD, attached);
	packet_put(&packet, FNCOST_A_ADDRESSES, NULL, sizeof(uint64_t));
	CHECK(empty && !wire_call(&wire, &packet) && !call(FNCOST_CMD_ATTACH, attached));

	for (int i = 0; i < 100; i++) {
		put_some(begin(FNCOST_CMD_COUNTS_GET + below(4), attached), FNCOST_A_SESSION);
		CHECK_EQ(wire_call(&wire, &packet), 0);
	}
	CHECK(forms[FNCOST_CMD_SESSION_NEW].rules[FNCOST_A_EVENT].nested);
}

static void malformed_requests_are_refused(void)
{
	long sent = 0, accepted = 0;

	for (; sent < nr_requests && accepted < 10; sent++) {
		const struct defect *defect = &PICK(defects);
		const struct rule *rules;
		uint8_t command;
		int ret;

		do {
			command = 1 + below(FNCOST_CMD_MAX);
			rules = begin(command, below(2) ? empty : attached);
			put_some(rules, FNCOST_A_SESSION);
		} while (!defect->add(rules));

		ret = wire_call(&wire, &packet);
		if (ret < 0 && !wire.nr_attrs)
			continue;
		printf("# request %ld, command %d with %s: status %d, %zu attributes\n", sent,
		       command, defect->name, ret, wire.nr_attrs);
		accepted++;
	}
	printf("# %ld requests\n", sent);
	CHECK_EQ(accepted, 0);
}

static void they_changed_nothing(void)
{
	uint32_t more[FNCOST_MAX_SESSIONS];
	int nr = 0;

	CHECK_EQ(call(FNCOST_CMD_ATTACH, empty), -EINVAL);
	CHECK(!call(FNCOST_CMD_SESSION_DEL, empty) && !call(FNCOST_CMD_SESSION_DEL, attached));
	while (nr < FNCOST_MAX_SESSIONS && (more[nr] = new_session()))
		nr++;
	CHECK_EQ(nr, FNCOST_MAX_SESSIONS - 1);
	while (nr--)
		CHECK_EQ(call(FNCOST_CMD_SESSION_DEL, more[nr]), 0);
}

/* Whatever the policy lets through, in any order: these may succeed, and have to be answered. */
static void senseless_requests_are_answered(void)
{
	size_t before = rig_traced_functions();
	long rounds = 5 + nr_requests / 1000, nr_attached = 0;

	for (long round = 0; round < rounds; round++) {
		uint32_t session;
		int ret, tries = 1000;

		do {
			put_some(begin(FNCOST_CMD_SESSION_NEW, 0), 0);
			ret = wire_call(&wire, &packet);
		} while (ret < 0 && --tries);
		if (!CHECK_EQ(ret, 0))
			return;
		session = wire.session;

		for (int i = 0; i < 100; i++) {
			uint8_t command = FNCOST_CMD_SITES_ADD +
					  below(FNCOST_CMD_MAX - FNCOST_CMD_SESSION_DEL);

			put_some(begin(command, session), FNCOST_A_SESSION);
			ret = wire_call(&wire, &packet);
			CHECK(ret != WIRE_SILENCE);
			nr_attached += command == FNCOST_CMD_ATTACH && !ret;
		}
		CHECK_EQ(call(FNCOST_CMD_SESSION_DEL, session), 0);
	}
	printf("# %ld of %ld sessions attached\n", nr_attached, rounds);
	CHECK(nr_attached);
	CHECK_EQ(rig_traced_functions(), before);
}

static void bystander_counted_throughout(void)
{
	fixture("call 20");
	watch_read(&bystander, -1);
	CHECK_EQ(watch_calls(&bystander, "fixture_counted"), 21);
}

int main(void)
{
	rig_open();
	nr_requests = rig_setting("REQUESTS", 100000);
	rng_seed(&rng, rig_setting("SEED", 1));
	wire_open(&wire);
	wire_read_forms(&wire, forms);
	watch_start(&bystander, "fixture_counted", NULL, NULL);
	fixture("call 1");

	RUN(sound_requests_succeed);
	RUN(malformed_requests_are_refused);
	RUN(they_changed_nothing);
	RUN(senseless_requests_are_answered);
	RUN(bystander_counted_throughout);
	return ktap_done();
}
