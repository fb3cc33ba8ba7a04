# SPDX-License-Identifier: GPL-2.0
# check, demo, bench and accuracy work in QEMU: they load nothing into this machine's kernel.

KDIR ?= /lib/modules/$(shell uname -r)/build
PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system

VERSION := $(shell sed -n 's/.*FNCOST_VERSION "\(.*\)"/\1/p' user/util/version.h)
ROOT = $(DESTDIR)$(PREFIX)
DKMS_SOURCE = $(DESTDIR)/usr/src/fncost-$(VERSION)
MODULE_SOURCES = find Kbuild kmod uapi \( -name Kbuild -o -name Makefile -o -name '*.[chS]' \) \
	! -name '*.mod.c' ! -name kernel_features.h

.PHONY: all module user install install-module install-user install-dkms uninstall deb
.PHONY: kselftest-install check check-all lint demo bench accuracy clean headers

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

install: install-module install-user

install-module: module
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" INSTALL_MOD_PATH="$(DESTDIR)" INSTALL_MOD_DIR=updates \
		$(if $(DESTDIR),DEPMOD=true) modules_install
	$(if $(DESTDIR),,depmod -a "$$(modinfo -F vermagic kmod/fncost.ko | cut -d' ' -f1)")

install-user: user
	Documentation/man/generate user/fncost "$(PREFIX)" build/man
	install -D user/fncost "$(ROOT)/bin/fncost"
	install -Dm644 -t "$(ROOT)/share/man/man1" build/man/*.1
	install -Dm644 -t "$(ROOT)/share/doc/fncost" README.md Documentation/*.rst
	install -Dm644 -t "$(ROOT)/share/doc/fncost/netlink" Documentation/netlink/fncost.yaml
	install -Dm644 -t "$(ROOT)/share/fncost" user/daemon/daemon.conf user/daemon/*.yml
	install -Dm644 -t "$(ROOT)/share/fncost/suites" user/lab/suites/*
	$(MODULE_SOURCES) -exec install -Dm644 {} "$(ROOT)/share/fncost/module/{}" \;
	install -Dm644 user/cli/completion.bash "$(ROOT)/share/bash-completion/completions/fncost"
	sed 's|/usr/local/bin/|$(PREFIX)/bin/|' user/daemon/fncost.service >build/fncost.service
	install -Dm644 -t "$(DESTDIR)$(UNITDIR)" build/fncost.service

# Then: dkms install fncost/VERSION
install-dkms:
	$(MODULE_SOURCES) -exec install -Dm644 {} "$(DKMS_SOURCE)/{}" \;
	sed 's/@VERSION@/$(VERSION)/' kmod/dkms.conf >"$(DKMS_SOURCE)/dkms.conf"

# Recordings, the daemon's state and /etc/fncost stay.
uninstall:
	$(if $(DESTDIR),,[ ! -d /var/lib/dkms/fncost/$(VERSION) ] || dkms remove fncost/$(VERSION) --all)
	$(RM) -r "$(ROOT)/share/doc/fncost" "$(ROOT)/share/fncost" "$(DKMS_SOURCE)"
	$(RM) "$(ROOT)/bin/fncost" "$(ROOT)"/share/man/man1/fncost*.1 \
		"$(ROOT)/share/bash-completion/completions/fncost" "$(DESTDIR)$(UNITDIR)/fncost.service"
	for module in "$(DESTDIR)"/lib/modules/*/updates/kmod/fncost.ko*; do \
		[ -e "$$module" ] || continue; \
		$(RM) "$$module" $(if $(DESTDIR),,&& depmod -a "$$(echo "$$module" | cut -d/ -f4)") || exit; \
	done

deb:
	@selftests/packages deb
	+@user/debian/build $(VERSION)

kselftest-install: headers
	+@selftests/kselftest-install "$(KDIR)" "$(INSTALL_PATH)"

check:
	@selftests/packages check
	@selftests/check $(ONLY)

check-all:
	@selftests/packages check-all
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
	@selftests/packages accuracy
	@$(MAKE) -s user
	@selftests/accuracy/run $(ONLY)

# Recordings in the checkout stay, and so do the kernels in the cache.
clean:
	$(RM) -r build user/fncost
	$(RM) Module.symvers modules.order .*.cmd .module-common.o
	$(RM) $(addprefix kmod/,*.o *.ko *.mod *.mod.c .*.cmd .*.d modules.order kernel_features.h)
