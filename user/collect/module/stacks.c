// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "collect/module/stacks.h"
#include "util/api.h"

_Static_assert(FNCOST_MAX_STACK_DEPTH + 2 <= MAX_FRAME_DEPTH, "a recording holds any stack");

struct reader {
	const struct symbols *symbols;
	struct frames *frames;
	int root;
	struct stack_pull *pull;
};

static int add_frame(struct reader *r, int parent, const char *name)
{
	return (int)frames_add(r->frames, parent, name, 0);
}

static int add_address(struct reader *r, int parent, uint64_t address)
{
	const struct text_symbol *text = symbols_find(r->symbols, address);
	char *name;
	int frame;

	if (!text)
		return add_frame(r, parent, FRAME_UNKNOWN);
	name = text->symbol < 0 ? xstrdup(text->name) :
				  symbol_unique_name(&r->symbols->items[text->symbol]);
	frame = (int)frames_add(r->frames, parent, name, (uint32_t)(address - text->address));
	free(name);
	return frame;
}

/* A link register that has been used since the function began names no caller. */
static size_t drop_stale_link(const struct symbols *symbols, uint64_t *ip, size_t depth)
{
	const struct text_symbol *caller = depth > 2 ? symbols_find(symbols, ip[1] - 1) : NULL;

	if (depth <= 2 || (caller && caller != symbols_find(symbols, ip[0])))
		return depth;
	memmove(ip + 1, ip + 2, (depth - 2) * sizeof(*ip));
	return depth - 1;
}

/* A retpoline returns to the start of its target. That is no caller, and the walk is lost there. */
static bool ends_in_retpoline(const struct symbols *symbols, const uint64_t *ip)
{
	const struct text_symbol *leaf = symbols_find(symbols, ip[0]), *next = symbols_find(symbols, ip[1]);

	return leaf && leaf->symbol < 0 && next && next->address == ip[1];
}

static int add_kernel_stack(struct reader *r, const struct nlattr *addresses)
{
	uint64_t ip[FNCOST_MAX_STACK_DEPTH];
	size_t nr = (size_t)nla_memcpy(ip, addresses, sizeof(ip)) / sizeof(*ip);
	size_t depth = nr > 1 && ends_in_retpoline(r->symbols, ip) ? 1 : drop_stale_link(r->symbols, ip, nr);
	bool entry = depth > 1;
	int frame;

	for (size_t i = 0; i < depth; i++) {
		const struct text_symbol *text;

		/* A return address can be the start of the next function. */
		ip[i] -= i > 0;
		text = symbols_find(r->symbols, ip[i]);
		entry &= text && text->symbol < 0;
		/* A stack that could not be walked tells nothing, unless it is in entry code itself. */
		entry |= depth == 1 && text && text->in_entry_text;
	}
	frame = add_frame(r, r->root, entry ? FRAME_ENTRY : FRAME_KERNEL);
	while (depth--)
		frame = add_address(r, frame, ip[depth]);
	return frame;
}

static void on_stack(const struct nlattr *nest, void *data)
{
	struct nlattr *attrs[FNCOST_A_STACK_MAX + 1];
	struct reader *r = data;
	struct stack_total total;

	if (nla_type(nest) != FNCOST_A_STACK ||
	    nla_parse_nested(attrs, FNCOST_A_STACK_MAX, (struct nlattr *)nest, NULL) ||
	    !attrs[FNCOST_A_STACK_KIND] || !attrs[FNCOST_A_STACK_SAMPLES] ||
	    !attrs[FNCOST_A_STACK_WEIGHT])
		return;
	total.samples = (double)nla_get_u64(attrs[FNCOST_A_STACK_SAMPLES]);
	total.weight = (double)nla_get_u64(attrs[FNCOST_A_STACK_WEIGHT]);

	switch (nla_get_u32(attrs[FNCOST_A_STACK_KIND])) {
	case FNCOST_STACK_KIND_THROTTLED:
		r->pull->throttles += total.samples;
		return;
	case FNCOST_STACK_KIND_USER:
		total.frame = (uint32_t)add_frame(r, r->root, FRAME_USER);
		break;
	case FNCOST_STACK_KIND_RETURN:
		total.frame = (uint32_t)add_frame(r, add_frame(r, r->root, FRAME_ENTRY), FRAME_RETURN);
		break;
	case FNCOST_STACK_KIND_KERNEL:
		total.frame = (uint32_t)add_kernel_stack(r, attrs[FNCOST_A_STACK_ADDRESSES]);
		break;
	default:
		r->pull->lost += total.samples;
		r->pull->samples += total.samples;
		return;
	}
	r->pull->samples += total.samples;
	*array_push(r->pull->totals, r->pull->nr) = total;
}

int stacks_pull(const struct session *session, const struct symbols *symbols, const char *event,
		struct frames *frames, struct stack_pull *pull, struct error *err)
{
	struct reader reader = { symbols, frames, (int)frames_add(frames, -1, event, 0), pull };
	int ret;

	*pull = (struct stack_pull){};
	ret = netlink_call(session->link, session_request(session, FNCOST_CMD_STACKS_GET, true),
			   on_stack, &reader, err);
	pull->nr = stack_totals_normalize(pull->totals, pull->nr);
	return ret;
}
