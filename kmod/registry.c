// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/netlink.h>
#include <net/sock.h>

#include "registry.h"

/* Never held together with a session's lock. */
static DEFINE_MUTEX(registry_lock);
static struct fncost_session *sessions[FNCOST_MAX_SESSIONS];
static u32 last_id;

int fncost_registry_add(struct fncost_session *session, const struct sk_buff *request, u32 *id,
			struct netlink_ext_ack *extack)
{
	int err = -EMFILE;

	session->owner.sk = NETLINK_CB(request).sk;
	session->owner.net = sock_net(session->owner.sk);
	session->owner.portid = NETLINK_CB(request).portid;

	mutex_lock(&registry_lock);
	for (int i = 0; i < FNCOST_MAX_SESSIONS && err; i++) {
		if (sessions[i])
			continue;
		if (!try_module_get(THIS_MODULE)) {
			err = -ENODEV;
			break;
		}
		session->id = ++last_id;
		*id = session->id;
		sessions[i] = session;
		err = 0;
	}
	mutex_unlock(&registry_lock);

	if (err == -EMFILE)
		NL_SET_ERR_MSG(extack,
			       "there are " __stringify(FNCOST_MAX_SESSIONS) " sessions already: end one");
	return err;
}

static struct fncost_session **find(const struct sk_buff *request, u32 id, u64 read_key)
{
	lockdep_assert_held(&registry_lock);
	for (int i = 0; i < FNCOST_MAX_SESSIONS; i++)
		if (sessions[i] && sessions[i]->id == id &&
		    (sessions[i]->owner.sk == NETLINK_CB(request).sk ||
		     sessions[i]->read_key == read_key))
			return &sessions[i];
	return NULL;
}

static int no_such_session(struct netlink_ext_ack *extack)
{
	NL_SET_ERR_MSG(extack, "this socket has no session of that number");
	return -ENOENT;
}

struct fncost_session *fncost_registry_lock(const struct sk_buff *request, u32 id, u64 read_key,
					    bool write, struct netlink_ext_ack *extack)
{
	struct fncost_session **found, *session = NULL;

	mutex_lock(&registry_lock);
	found = find(request, id, write ? 0 : read_key);
	if (found) {
		session = *found;
		kref_get(&session->refs);
	}
	mutex_unlock(&registry_lock);
	if (!session)
		return ERR_PTR(no_such_session(extack));

	if (write)
		down_write(&session->lock);
	else
		down_read(&session->lock);
	if (session->stage != FNCOST_STAGE_DEAD)
		return session;
	fncost_registry_unlock(session, write);
	return ERR_PTR(no_such_session(extack));
}

void fncost_registry_unlock(struct fncost_session *session, bool write)
{
	if (write)
		up_write(&session->lock);
	else
		up_read(&session->lock);
	fncost_session_put(session);
}

/* The module outlives its last reference: unloading waits for our callers. */
static void destroy(struct fncost_session *session)
{
	fncost_session_destroy(session);
	module_put(THIS_MODULE);
}

int fncost_registry_delete(const struct sk_buff *request, u32 id, struct netlink_ext_ack *extack)
{
	struct fncost_session **found, *session = NULL;

	mutex_lock(&registry_lock);
	found = find(request, id, 0);
	if (found)
		swap(session, *found);
	mutex_unlock(&registry_lock);
	if (!session)
		return no_such_session(extack);
	destroy(session);
	return 0;
}

/* Done here and now, so that no probe outlives a process that was killed. */
static int on_socket_event(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *socket = data;

	if (event != NETLINK_URELEASE || socket->protocol != NETLINK_GENERIC)
		return NOTIFY_DONE;

	for (int i = 0; i < FNCOST_MAX_SESSIONS; i++) {
		struct fncost_session *session = NULL;

		mutex_lock(&registry_lock);
		if (sessions[i] && sessions[i]->owner.portid == socket->portid &&
		    net_eq(sessions[i]->owner.net, socket->net) &&
		    sock_flag(sessions[i]->owner.sk, SOCK_DEAD))
			swap(session, sessions[i]);
		mutex_unlock(&registry_lock);
		if (session)
			destroy(session);
	}
	return NOTIFY_OK;
}

/*
 * A module that is coming is checked too: an address may have been added after
 * the previous tenant's notification.
 */
static int on_module_event(struct notifier_block *block, unsigned long state, void *module)
{
	for (int i = 0; i < FNCOST_MAX_SESSIONS; i++) {
		struct fncost_session *session;

		mutex_lock(&registry_lock);
		session = sessions[i];
		if (session)
			kref_get(&session->refs);
		mutex_unlock(&registry_lock);
		if (!session)
			continue;

		down_write(&session->lock);
		fncost_session_forget_module(session, module, state == MODULE_STATE_LIVE);
		fncost_registry_unlock(session, true);
	}
	return NOTIFY_OK;
}

static struct notifier_block socket_notifier = { .notifier_call = on_socket_event };
static struct notifier_block module_notifier = { .notifier_call = on_module_event };

int fncost_registry_module_init(void)
{
	int err = register_module_notifier(&module_notifier);

	if (err)
		return err;
	err = netlink_register_notifier(&socket_notifier);
	if (err)
		unregister_module_notifier(&module_notifier);
	return err;
}

void fncost_registry_module_exit(void)
{
	netlink_unregister_notifier(&socket_notifier);
	unregister_module_notifier(&module_notifier);
}
