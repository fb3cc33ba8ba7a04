# SPDX-License-Identifier: GPL-2.0
# Compile tests, for where a version number would be wrong in the middle of a bisect or on a
# backport. For each features/NAME.c beside the including Kbuild file that compiles,
# kernel_features.h defines FNCOST_HAVE_NAME. The objects in feature-users wait for it.

feature-tests := $(sort $(wildcard $(src)/features/*.c))
feature-flags = $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) \
	$(KBUILD_CFLAGS_MODULE) -include $(srctree)/include/linux/compiler_types.h \
	-DKBUILD_MODNAME='"feature"' -Wno-missing-prototypes -Wno-missing-declarations \
	-Werror=implicit-function-declaration -Werror=incompatible-pointer-types \
	-Werror=int-conversion -fsyntax-only

# They run on every build, since the same directory may hold another kernel by now.
define filechk_features
	for test in $(feature-tests); do \
		if $(CC) $(feature-flags) $$test 2>/dev/null; then \
			echo "#define FNCOST_HAVE_$$(basename $$test .c | tr a-z A-Z) 1"; \
		fi; \
	done
endef

$(obj)/kernel_features.h: FORCE
	$(call filechk,features)

$(addprefix $(obj)/,$(feature-users)): $(obj)/kernel_features.h
ccflags-y += -I$(obj)
clean-files += kernel_features.h
