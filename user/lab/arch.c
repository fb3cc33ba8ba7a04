// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/utsname.h>

#include "lab/arch.h"
#include "util/api.h"

static const struct arch arches[] = {
	{
		"x86_64", "x86", "\nCONFIG_X86_64=y", "bzImage", "arch/x86/boot/bzImage",
		"x86_64-linux-gnu", "qemu-system-x86_64", "qemu-system-x86",
		.machine = "pc", .cpu = "qemu64,+rdrand", .bus = "pci", .bus_driver = "virtio_pci",
		/* A busy host must not make the guest give up its TSC or its timer. */
		.cmdline = "console=ttyS0 tsc=reliable no_timer_check",
	}, {
		"aarch64", "arm64", "\nCONFIG_ARM64=y", "Image", "arch/arm64/boot/Image",
		"aarch64-linux-gnu", "qemu-system-aarch64", "qemu-system-arm",
		/* It has LSE atomics and a PMU, but no pointer authentication or SVE, which are slow. */
		.machine = "virt,gic-version=3", .cpu = "neoverse-n1", .bus = "device",
		.bus_driver = "virtio_mmio", .cmdline = "console=ttyAMA0",
	}, {
		"ppc64le", "powerpc", "\nCONFIG_PPC64=y", "vmlinux", "vmlinux",
		"powerpc64le-linux-gnu", "qemu-system-ppc64", "qemu-system-ppc",
		/* QEMU's own firmware boots faster than SLOF. Emulation has no Spectre workarounds. */
		.machine = "pseries,x-vof=on,cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off",
		.cpu = "power9", .bus = "pci", .bus_driver = "virtio_pci",
		.cmdline = "console=hvc0",
	},
};

const struct arch *arch_find(const char *name)
{
	for (const struct arch *arch = arches; arch < arches + ARRAY_SIZE(arches); arch++)
		if (!strcmp(name, arch->name) || !strcmp(name, arch->kbuild))
			return arch;
	return NULL;
}

const struct arch *arch_of_config(const char *config)
{
	for (const struct arch *arch = arches; arch < arches + ARRAY_SIZE(arches); arch++)
		if (strstr(config, arch->option))
			return arch;
	return NULL;
}

const struct arch *arch_native(void)
{
	struct utsname uts = {};

	uname(&uts);
	return arch_find(uts.machine);
}
