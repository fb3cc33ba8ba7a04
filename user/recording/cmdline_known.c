// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "recording/cmdline_known.h"
#include "util/api.h"

/*
 * Globs, mostly from the kernel's Documentation/admin-guide/kernel-parameters.txt.
 * To the kernel "-" in a name is "_".
 */
static const char *const names[] = {
	/* Mitigations and hardening */
	"mitigations", "pti", "nopti", "kpti", "spectre_v2", "spectre_v2_user", "spectre_bhi",
	"nospectre_v1", "nospectre_v2", "nospectre_bhb", "spec_store_bypass_disable",
	"nospec_store_bypass_disable", "spec_rstack_overflow", "ssbd", "l1tf", "l1d_flush", "mds",
	"tsx", "tsx_async_abort", "mmio_stale_data", "retbleed", "srbds", "gather_data_sampling",
	"reg_file_data_sampling", "indirect_target_selection", "tsa", "vmscape", "no_entry_flush",
	"no_uaccess_flush", "no_rfi_flush", "no_stf_barrier", "noibrs", "noibpb", "init_on_alloc",
	"init_on_free", "hardened_usercopy", "randomize_kstack_offset", "kaslr", "nokaslr",
	"norandmaps", "rodata", "nosmap", "nosmep", "noexec", "noexec32", "cfi", "ibt", "vsyscall",
	"vdso", "vdso32", "ia32_emulation", "split_lock_detect", "mem_encrypt", "lockdown", "lsm",
	"security", "selinux", "enforcing", "apparmor", "audit", "audit_backlog_limit",
	"ima_policy", "ima_appraise", "ima_hash", "ima_tcb", "fips", "module.sig_enforce",
	"random.trust_cpu", "random.trust_bootloader", "nordrand", "nospec", "nobp",
	"nompx", "nousershstk", "sysctl.kernel.randomize_va_space",
	/* CPUs, scheduling and interrupts */
	"isolcpus", "nohz", "nohz_full", "irqaffinity", "threadirqs", "noirqdebug", "irqpoll",
	"irqfixup", "preempt", "maxcpus", "nr_cpus", "possible_cpus", "nosmp", "nosmt", "smt",
	"smt_enabled", "topology", "noautogroup", "relax_domain_level", "schedstats",
	"sched_verbose", "sched_thermal_decay_shift", "skew_tick", "psi", "delayacct",
	"nodelayacct", "cgroup_disable", "cgroup_enable", "cgroup_no_v1", "cgroup_favordynmods",
	"cgroup.memory", "swapaccount", "rcu_nocbs", "rcu_nocb_poll", "rcupdate.*", "rcutree.*",
	"srcutree.*", "workqueue.*", "cpuhp.*", "smp.*", "clearcpuid", "setcpuid", "nofsgsbase",
	"nofxsr", "noxsave", "noxsaveopt", "noxsaves", "nopcid", "noinvpcid", "nopku", "nopat",
	"no4lvl", "no5lvl", "nosgx", "fred", "rdt", "rdrand", "dis_ucode_ldr", "microcode.*",
	"arm64.*", "irqchip.*", "apic", "noapic", "lapic", "nolapic", "nolapic_timer", "nox2apic",
	"x2apic_phys", "intremap", "nointremap", "xive", "disable_radix", "disable_tlbie", "ppc_tm",
	"mce", "nomce", "noirqbalance", "acpi_irq_balance", "acpi_irq_nobalance", "noht", "nomsi",
	"kthread_cpus", "tuned.non_isolcpus", "systemd.cpu_affinity", "sched_debug", "noclflush",
	"nomtrr", "nosep", "nohalt", "cede_offline", "disable_1tb_segments", "no_slb_preload",
	/* Power and time */
	"idle", "nohlt", "hlt", "powersave", "cpuidle.*", "cpuidle_haltpoll.*", "haltpoll.*",
	"cpufreq.*", "intel_idle.*", "intel_pstate", "amd_pstate", "amd_prefcore", "processor.*",
	"thermal.*", "acpi", "apm", "pcie_aspm", "pcie_port_pm", "clocksource", "clocksource.*",
	"tsc", "notsc", "tsc_early_khz", "hpet", "nohpet", "highres", "lpj", "no_timer_check",
	"nmi_watchdog", "nowatchdog", "nosoftlockup", "watchdog_thresh", "mem_sleep_default",
	"hibernate", "nohibernate", "noresume",
	/* Memory */
	"mem", "memmap", "kernelcore", "movablecore", "movable_node", "memhp_default_state",
	"memory_hotplug.*", "accept_memory", "cma", "cma_pernuma", "numa_cma", "crashkernel",
	"vmalloc", "numa", "numa_balancing", "numa_zonelist_order", "hashdist", "hugepages",
	"hugepagesz", "default_hugepagesz", "hugetlb_cma", "hugetlb_free_vmemmap",
	"transparent_hugepage", "transparent_hugepage_shmem", "transparent_hugepage_tmpfs",
	"thp_anon", "thp_shmem", "nohugeiomap", "nohugevmalloc", "nogbpages", "gbpages",
	"align_va_addr", "stack_guard_gap", "percpu_alloc", "sl[au]b_debug", "sl[au]b_max_order",
	"sl[au]b_min_order", "sl[au]b_min_objects", "sl[au]b_merge", "sl[au]b_nomerge",
	"page_alloc.*", "page_reporting.*", "zswap.*", "[dirtu]hash_entries", "tcpmhash_entries",
	"sysctl.vm.*", "sysctl.kernel.sched_*", "sysctl.kernel.numa_*", "noaliencache",
	"hugepage_alloc_threads", "nr_hugepages", "damon_reclaim.*", "damon_lru_sort.*", "lru_gen.*",
	/* Storage and networks */
	"null_blk.*", "brd.*", "loop.*", "zram.*", "scsi_debug.*", "virtio_blk.*", "virtio_net.*",
	"ramdisk_size", "resume_offset", "nobarrier", "sysctl.fs.*", "sysctl.net.core.*",
	"sysctl.net.ipv4.tcp_*", "sysctl.net.ipv4.udp_*", "tcp_cubic.*", "nf_conntrack.*",
	/* Devices and virtual machines */
	"iommu", "iommu.*", "intel_iommu", "amd_iommu", "amd_iommu_intr", "swiotlb", "pci",
	"pcie_ports", "elevator", "scsi_mod.*", "libata.*", "nvme.*", "nvme_core.*", "nomodeset",
	"vga", "video", "efi", "noefi", "add_efi_memmap", "ipv6.disable", "net.ifnames",
	"biosdevname", "kvm.*", "kvm_intel.*", "kvm_amd.*", "kvm_arm.*", "no_kvmapf", "no_kvmclock",
	"no_steal_acc", "nopv", "nopvspin", "hv_nopvspin", "xen_nopvspin", "noreplace_smp",
	"nomodule", "module_blacklist", "modprobe.blacklist", "initcall_blacklist",
	"cryptomgr.notests", "rd.driver.blacklist", "vfio_pci.ids", "pcie_acs_override", "acpi_osi",
	"acpi_enforce_resources", "io_delay", "amdgpu.ppfeaturemask",
	/* Debugging and tracing */
	"debug", "debugfs", "debug_objects", "no_debug_objects", "debug_pagealloc",
	"debug_guardpage_minorder", "page_owner", "page_poison", "page_table_check", "vm_debug",
	"kasan", "kasan.*", "kasan_multi_shot", "kfence.*", "kmemleak", "dma_debug",
	"stack_depot_disable", "stacktrace", "csdlock_debug", "initcall_debug", "no_hash_pointers",
	"profile", "ftrace", "ftrace_filter", "ftrace_notrace", "ftrace_dump_on_oops",
	"trace_buf_size", "trace_clock", "trace_event", "trace_options", "tp_printk",
	"traceoff_on_warning", "memtest", "fncost.*",
	/* Booting and the console */
	"ro", "rw", "quiet", "splash", "rhgb", "single", "rootwait", "rootdelay", "rootfstype",
	"noinitrd", "console", "consoleblank", "earlycon", "earlyprintk", "keep_bootcon",
	"no_console_suspend", "loglevel", "ignore_loglevel", "log_buf_len", "printk.*", "panic",
	"panic_on_warn", "oops", "reboot", "sysrq_always_enabled", "vt.handoff",
	"systemd.unified_cgroup_hierarchy", "systemd.unit", "text",
};

/* These can also take a URL or a login, so only some of their forms are known. */
static const char *const forms[] = {
	"root=/dev/*", "root=UUID=*", "root=PARTUUID=*", "root=LABEL=*", "resume=/dev/*",
	"resume=UUID=*", "BOOT_IMAGE=/*", "BOOT_IMAGE=(hd*",
};

bool cmdline_is_known(const char *word)
{
	char *name = xstrndup(word, strcspn(word, "="));
	bool known = false;

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	for (size_t i = 0; !known && i < ARRAY_SIZE(names); i++)
		known = !fnmatch(names[i], name, 0);
	for (size_t i = 0; !known && i < ARRAY_SIZE(forms); i++)
		known = !fnmatch(forms[i], word, 0);
	free(name);
	return known;
}
