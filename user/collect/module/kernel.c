// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/module/kernel.h"
#include "collect/process/api.h"
#include "util/api.h"

/* Runs modprobe, which sudo and cron do not always have on their PATH. */
static int load_module(struct error *err)
{
	char *modprobe = access("/sbin/modprobe", X_OK) ? "modprobe" : "/sbin/modprobe";
	struct child_options options = { .output = CHILD_OUTPUT_CAPTURE };
	struct error why;
	struct utsname uts;
	double wall_s;
	char *lockdown;
	bool locked;

	if (geteuid())
		return error_set(err, -EPERM,
				 "the fncost module is not loaded, and only root can load it: run this with sudo");
	if (!child_run((char *[]){ modprobe, FNCOST_FAMILY_NAME, NULL }, &options, &wall_s, &why))
		return 0;

	lockdown = sysfs_read("/sys/kernel/security/lockdown");
	locked = lockdown && !strstr(lockdown, "[none]");
	free(lockdown);
	uname(&uts);
	return error_set(err, -ENOENT,
			 "cannot load the fncost module: %s\nBuild it for %s with 'make module' and load it with 'insmod kmod/fncost.ko'.%s",
			 why.msg, uts.release,
			 locked ? " The kernel is locked down, as by Secure Boot, so sign the module first." :
				  "");
}

int kernel_open(struct netlink **link, struct error *err)
{
	int ret = netlink_open(link, err);

	hugepages_refuse();
	file_limit_raise();
	if (ret == -ENOENT)
		ret = load_module(err) ?: netlink_open(link, err);
	if (ret)
		return ret;

	/* The cheapest command, so that a lack of privilege is the first thing reported. */
	ret = netlink_call(*link, netlink_request(*link, FNCOST_CMD_BUSY_GET, false), NULL, NULL,
			   err);
	if (ret) {
		netlink_close(*link);
		*link = NULL;
	}
	return ret;
}

static void on_info(const struct nlattr *attr, void *data)
{
	struct kernel_info *info = data;

	switch (nla_type(attr)) {
	case FNCOST_A_COUNT_PS:
		info->count_ns = (double)nla_get_u64(attr) / 1000;
		break;
	case FNCOST_A_SAMPLE_PS:
		info->sample_ns = (double)nla_get_u64(attr) / 1000;
		break;
	case FNCOST_A_DIRECT_PS:
		info->direct_ns = (double)nla_get_u64(attr) / 1000;
		break;
	case FNCOST_A_ERROR_PS:
		info->error_ns = (double)nla_get_u64(attr) / 1000;
		break;
	case FNCOST_A_NO_CPU_TIME:
		info->no_cpu_time = true;
		break;
	case FNCOST_A_NO_SHARING_CHECK:
		info->no_sharing_check = true;
		break;
	case FNCOST_A_NO_WAIT_TIME:
		info->no_wait_time = true;
		break;
	case FNCOST_A_NO_SAMPLING:
		nla_strlcpy(info->no_sampling, attr, sizeof(info->no_sampling));
		break;
	}
}

int kernel_call_for_info(struct netlink *link, struct nl_msg *request, struct kernel_info *info,
			 struct error *err)
{
	*info = (struct kernel_info){
		.count_ns = NAN, .sample_ns = NAN, .direct_ns = NAN, .error_ns = NAN,
	};
	return netlink_call(link, request, on_info, info, err);
}

int kernel_info(struct netlink *link, struct kernel_info *info, struct error *err)
{
	return kernel_call_for_info(link, netlink_request(link, FNCOST_CMD_SELF_TEST, false), info,
				    err);
}
