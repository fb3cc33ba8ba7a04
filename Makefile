# SPDX-License-Identifier: GPL-2.0
# check, demo, bench and accuracy work in QEMU: they load nothing into this machine's kernel.

KDIR ?= /lib/modules/$(shell uname -r)/build
PREFIX ?= /usr/local

.PHONY: all module user install kselftest-install check check-all lint demo bench accuracy clean headers

all: module user

headers:
	@test -e "$(KDIR)/Makefile" || { \
		echo "No kernel headers in $(KDIR): install linux-headers-$$(uname -r)," \
			"or set KDIR to a kernel's build directory." >&2; exit 1; }

module: headers
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" $(if $(WERROR),KCFLAGS=-Werror) \
		$(if $(shell command -v pahole),,CONFIG_DEBUG_INFO_BTF_MODULES=) modules

user:
	$(MAKE) -C user

install: all
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" INSTALL_MOD_PATH="$(DESTDIR)" modules_install
	$(if $(DESTDIR),,depmod -a "$$(modinfo -F vermagic kmod/fncost.ko | cut -d' ' -f1)")
	install -D user/fncost "$(DESTDIR)$(PREFIX)/bin/fncost"

kselftest-install: headers
	+@selftests/kselftest-install "$(KDIR)" "$(INSTALL_PATH)"

check:
	@selftests/packages check
	@selftests/check $(ONLY)

check-all:
	@selftests/packages check
	@selftests/check --all $(ONLY)

lint:
	@selftests/packages lint
	@selftests/check lint

demo:
	@selftests/packages vm
	@selftests/demo

bench:
	@selftests/packages bench
	@selftests/bench/run $(KERNELS)

accuracy:
	@selftests/packages check
	@$(MAKE) -s user
	@selftests/accuracy/run $(ONLY)

# Recordings in the checkout stay, and so do the kernels in the cache.
clean:
	$(RM) -r build user/fncost
	$(RM) Module.symvers modules.order .*.cmd .module-common.o
	$(RM) $(addprefix kmod/,*.o *.ko *.mod *.mod.c .*.cmd .*.d modules.order)
