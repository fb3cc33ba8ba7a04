// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/socket.h>

#include "rig.h"
#include "wire.h"

#define MAX_POLICIES 32

static struct rule policies[MAX_POLICIES][WIRE_MAX_TYPES];

void packet_begin(struct packet *packet, const struct wire *wire, uint8_t command, bool dump)
{
	packet->header = (struct nlmsghdr){
		.nlmsg_type = wire->family,
		.nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | (dump ? NLM_F_DUMP : 0),
	};
	packet->genl = (struct genlmsghdr){ .cmd = command, .version = FNCOST_FAMILY_VERSION };
	packet->len = 0;
}

struct nlattr *packet_put(struct packet *packet, uint16_t type, const void *data, size_t len)
{
	struct nlattr *attr = (struct nlattr *)(packet->body + packet->len);
	size_t size = NLA_HDRLEN + NLA_ALIGN(len);
	struct error err;

	if (packet->len + size > sizeof(packet->body))
		rig_must(error_set(&err, -EMSGSIZE, "the packet is full"), &err);
	memset(attr, 0, size);
	attr->nla_type = type;
	attr->nla_len = (uint16_t)(NLA_HDRLEN + len);
	if (data)
		memcpy(nla_data(attr), data, len);
	packet->len += size;
	return attr;
}

void packet_put_u32(struct packet *packet, uint16_t type, uint32_t value)
{
	packet_put(packet, type, &value, sizeof(value));
}

void packet_end_nest(struct packet *packet, struct nlattr *nest)
{
	nest->nla_len = (uint16_t)(packet->body + packet->len - (uint8_t *)nest);
}

/* The kernel has answered by the time that send() returns, so there is no need to wait. */
static int exchange(struct wire *wire, struct packet *packet, netlink_attr_fn *on_attr, void *data)
{
	static uint32_t buffer[32768 / sizeof(uint32_t)];
	uint32_t len = packet->header.nlmsg_len ?: NLMSG_HDRLEN + GENL_HDRLEN + packet->len;
	int left;

	packet->header.nlmsg_len = len;
	packet->header.nlmsg_seq = ++wire->seq;
	if (send(wire->fd, packet, len, 0) != (ssize_t)len)
		return WIRE_SILENCE;

	while ((left = (int)recv(wire->fd, buffer, sizeof(buffer), MSG_DONTWAIT)) > 0) {
		for (struct nlmsghdr *msg = (struct nlmsghdr *)buffer; nlmsg_ok(msg, left);
		     msg = nlmsg_next(msg, &left)) {
			struct nlattr *attr;
			int rest;

			if (msg->nlmsg_seq != wire->seq)
				return WIRE_SILENCE;
			if (msg->nlmsg_type == NLMSG_ERROR || msg->nlmsg_type == NLMSG_DONE)
				return *(const int *)nlmsg_data(msg);
			nlmsg_for_each_attr(attr, msg, GENL_HDRLEN, rest)
				on_attr(attr, data);
		}
	}
	return WIRE_SILENCE;
}

static void on_answer(const struct nlattr *attr, void *data)
{
	struct wire *wire = data;

	wire->nr_attrs++;
	if (nla_type(attr) == FNCOST_A_SESSION)
		wire->session = nla_get_u32(attr);
}

int wire_call(struct wire *wire, struct packet *packet)
{
	wire->nr_attrs = 0;
	return exchange(wire, packet, on_answer, wire);
}

static void ask_controller(struct wire *wire, uint8_t command, netlink_attr_fn *on_attr, void *data)
{
	static struct packet packet;
	struct error err;

	packet_begin(&packet, wire, command, command == CTRL_CMD_GETPOLICY);
	packet.header.nlmsg_type = GENL_ID_CTRL;
	packet_put(&packet, CTRL_ATTR_FAMILY_NAME, FNCOST_FAMILY_NAME, sizeof(FNCOST_FAMILY_NAME));
	if (exchange(wire, &packet, on_attr, data))
		rig_must(error_set(&err, -EIO, "cannot look up the netlink family"), &err);
}

static void on_family(const struct nlattr *attr, void *wire)
{
	if (nla_type(attr) == CTRL_ATTR_FAMILY_ID)
		((struct wire *)wire)->family = nla_get_u16(attr);
}

void wire_open(struct wire *wire)
{
	int on = 1;

	*wire = (struct wire){ .fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_GENERIC) };
	setsockopt(wire->fd, SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	setsockopt(wire->fd, SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on));
	ask_controller(wire, CTRL_CMD_GETFAMILY, on_family, wire);
}

static const struct rule *policy_at(uint32_t index)
{
	struct error err;

	if (index >= MAX_POLICIES)
		rig_must(error_set(&err, -E2BIG, "the family has too many policies"), &err);
	return policies[index];
}

static void read_rule(const struct nlattr *nest, struct rule *rule)
{
	struct nlattr *attr;
	int left;

	nla_for_each_nested(attr, nest, left) {
		switch (nla_type(attr)) {
		case NL_POLICY_TYPE_ATTR_TYPE:
			rule->type = nla_get_u32(attr);
			break;
		case NL_POLICY_TYPE_ATTR_MIN_VALUE_S:
		case NL_POLICY_TYPE_ATTR_MIN_VALUE_U:
			rule->min = (int64_t)nla_get_u64(attr);
			break;
		case NL_POLICY_TYPE_ATTR_MAX_VALUE_S:
		case NL_POLICY_TYPE_ATTR_MAX_VALUE_U:
			rule->max = (int64_t)nla_get_u64(attr);
			break;
		case NL_POLICY_TYPE_ATTR_MIN_LENGTH:
			rule->min = nla_get_u32(attr);
			break;
		case NL_POLICY_TYPE_ATTR_MAX_LENGTH:
			rule->max = nla_get_u32(attr);
			break;
		case NL_POLICY_TYPE_ATTR_POLICY_IDX:
			rule->nested = policy_at(nla_get_u32(attr));
			break;
		}
	}
	/* The kernel does not report a minimum alone. Our arrays are made of 64-bit words. */
	if (rule->type == NL_ATTR_TYPE_BINARY && !rule->min)
		rule->min = sizeof(uint64_t);
}

/* Either kind is a nest in a nest, and their types are the two indices. */
static void on_policy(const struct nlattr *attr, void *data)
{
	const struct nlattr *outer = nla_data(attr), *inner = nla_data(outer);
	struct form *forms = data;

	if (nla_type(attr) == CTRL_ATTR_POLICY && nla_type(inner) < WIRE_MAX_TYPES) {
		read_rule(inner, (struct rule *)policy_at(nla_type(outer)) + nla_type(inner));
	} else if (nla_type(attr) == CTRL_ATTR_OP_POLICY && nla_type(outer) <= FNCOST_CMD_MAX &&
		   nla_len(outer)) {
		forms[nla_type(outer)].rules = policy_at(nla_get_u32(inner));
		forms[nla_type(outer)].dump = nla_type(inner) == CTRL_ATTR_POLICY_DUMP;
	}
}

void wire_read_forms(struct wire *wire, struct form forms[FNCOST_CMD_MAX + 1])
{
	static const struct rule none[WIRE_MAX_TYPES];

	for (int command = 0; command <= FNCOST_CMD_MAX; command++)
		forms[command] = (struct form){ .rules = none };
	ask_controller(wire, CTRL_CMD_GETPOLICY, on_policy, forms);
}
