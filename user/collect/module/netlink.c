// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <stdlib.h>
#include <string.h>

#include "collect/module/netlink.h"
#include "util/api.h"

/* The most that the kernel puts in one message of a dump. */
#define RECEIVE_BYTES 32768

struct netlink {
	struct nl_sock *socket;
	int family;
};

struct call {
	netlink_attr_fn *on_attr;
	void *data;
	struct error *err;
	int status;
	bool done;
};

int netlink_open(struct netlink **linkp, struct error *err)
{
	struct netlink *link = xcalloc(1, sizeof(*link));
	int on = 1, ret;

	link->socket = nl_socket_alloc();
	ret = link->socket ? genl_connect(link->socket) : -NLE_NOMEM;
	if (ret) {
		netlink_close(link);
		return error_set(err, -EIO, "cannot open a netlink socket: %s", nl_geterror(ret));
	}
	link->family = genl_ctrl_resolve(link->socket, FNCOST_FAMILY_NAME);
	if (link->family < 0) {
		netlink_close(link);
		return error_set(err, -ENOENT, "the fncost module is not loaded");
	}

	setsockopt(nl_socket_get_fd(link->socket), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	setsockopt(nl_socket_get_fd(link->socket), SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on));
	nl_socket_set_buffer_size(link->socket, 4 * RECEIVE_BYTES, 2 * NETLINK_MAX_PAYLOAD);
	nl_socket_set_msg_buf_size(link->socket, RECEIVE_BYTES);
	nl_socket_disable_msg_peek(link->socket);
	*linkp = link;
	return 0;
}

void netlink_close(struct netlink *link)
{
	if (link)
		nl_socket_free(link->socket);
	free(link);
}

struct nl_msg *netlink_request(const struct netlink *link, uint8_t command, bool dump)
{
	struct nl_msg *request = alloc_checked(nlmsg_alloc_size(NETLINK_MAX_PAYLOAD + 1024));

	genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, link->family, 0, dump ? NLM_F_DUMP : 0,
		    command, FNCOST_FAMILY_VERSION);
	return request;
}

/* libnl does not parse extended acks. Their attributes follow @skip bytes of payload. */
static void finish(struct call *call, struct nlmsghdr *header, int skip, int status)
{
	const struct nlattr *text = NULL;

	call->done = true;
	if (status >= 0)
		return;
	if (header->nlmsg_flags & NLM_F_ACK_TLVS)
		text = nlmsg_find_attr(header, skip, NLMSGERR_ATTR_MSG);
	if (text)
		call->status = error_set(call->err, status, "%.*s", nla_len(text),
					 (const char *)nla_data(text));
	else
		call->status = error_set(call->err, status, "the module refused a request: %s",
					 strerror(-status));
}

static int on_error(struct sockaddr_nl *from __attribute__((unused)),
		    struct nlmsgerr *error, void *call)
{
	struct nlmsghdr *header = (struct nlmsghdr *)error - 1;
	int skip = sizeof(*error);

	if (!(header->nlmsg_flags & NLM_F_CAPPED))
		skip += nlmsg_datalen(&error->msg);
	finish(call, header, skip, error->error);
	return NL_STOP;
}

/* An ack, or the end of a dump: both start with a status. */
static int on_end(struct nl_msg *msg, void *call)
{
	struct nlmsghdr *header = nlmsg_hdr(msg);

	finish(call, header, sizeof(int), *(const int *)nlmsg_data(header));
	return NL_STOP;
}

static int on_reply(struct nl_msg *msg, void *data)
{
	struct call *call = data;
	struct nlattr *attr;
	int left;

	if (call->on_attr)
		nlmsg_for_each_attr(attr, nlmsg_hdr(msg), GENL_HDRLEN, left)
			call->on_attr(attr, call->data);
	return NL_OK;
}

int netlink_call(struct netlink *link, struct nl_msg *request, netlink_attr_fn *on_attr,
		 void *data, struct error *err)
{
	struct call call = { .on_attr = on_attr, .data = data, .err = err };
	struct nl_cb *callbacks = alloc_checked(nl_cb_alloc(NL_CB_DEFAULT));
	int ret;

	nl_cb_set(callbacks, NL_CB_VALID, NL_CB_CUSTOM, on_reply, &call);
	nl_cb_set(callbacks, NL_CB_ACK, NL_CB_CUSTOM, on_end, &call);
	nl_cb_set(callbacks, NL_CB_FINISH, NL_CB_CUSTOM, on_end, &call);
	nl_cb_err(callbacks, NL_CB_CUSTOM, on_error, &call);

	ret = nl_send_auto(link->socket, request);
	while (ret >= 0 && !call.done)
		ret = nl_recvmsgs(link->socket, callbacks);
	nl_cb_put(callbacks);
	nlmsg_free(request);

	if (call.done)
		return call.status;
	return error_set(err, -EIO, "cannot talk to the module: %s", nl_geterror(ret));
}

bool netlink_get_struct(const struct nlattr *attr, void *out, size_t size)
{
	if ((size_t)nla_len(attr) < size)
		return false;
	memcpy(out, nla_data(attr), size);
	return true;
}
