// SPDX-License-Identifier: GPL-2.0
/* The probes that fncost's cost is compared with. One is attached while the module is loaded. */
#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/timekeeping.h>

static char *function = "";
module_param(function, charp, 0);
MODULE_PARM_DESC(function, "The function to probe (default: all)");

static bool timed;
module_param(timed, bool, 0);
MODULE_PARM_DESC(timed, "Time each call with a kretprobe, instead of calling an empty callback");

static DEFINE_PER_CPU(u64, total_ns);

static void notrace empty_callback(unsigned long ip, unsigned long parent_ip,
				   struct ftrace_ops *ops, struct ftrace_regs *fregs)
{
}

static struct ftrace_ops empty_ops = {
	.func = empty_callback,
};

static int timed_entry(struct kretprobe_instance *call, struct pt_regs *regs)
{
	*(u64 *)call->data = ktime_get_mono_fast_ns();
	return 0;
}

static int timed_return(struct kretprobe_instance *call, struct pt_regs *regs)
{
	this_cpu_add(total_ns, ktime_get_mono_fast_ns() - *(u64 *)call->data);
	return 0;
}

static struct kretprobe timed_probe = {
	.entry_handler = timed_entry,
	.handler = timed_return,
	.data_size = sizeof(u64),
};

static int __init fncost_baseline_init(void)
{
	int err;

	if (timed) {
		timed_probe.kp.symbol_name = function;
		return register_kretprobe(&timed_probe);
	}

	if (*function) {
		err = ftrace_set_filter(&empty_ops, function, strlen(function), 1);
		if (err)
			return err;
	}
	err = register_ftrace_function(&empty_ops);
	if (err)
		ftrace_free_filter(&empty_ops);
	return err;
}
module_init(fncost_baseline_init);

static void __exit fncost_baseline_exit(void)
{
	if (timed) {
		unregister_kretprobe(&timed_probe);
		return;
	}
	unregister_ftrace_function(&empty_ops);
	ftrace_free_filter(&empty_ops);
}
module_exit(fncost_baseline_exit);

MODULE_DESCRIPTION("Baseline probes for fncost's benchmarks");
MODULE_LICENSE("GPL");
