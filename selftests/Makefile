# SPDX-License-Identifier: GPL-2.0
# Builds the tool and the test programs into $(O)/bin. Each set of flags has its own O.

O ?= ../build/native

include ../user/flags.mk

TEST_CFLAGS := $(ALL_CFLAGS) -I../selftests/unit -I../selftests/kernel -pthread
LIBRARY := $(O)/user/libfncost.a
programs = $(patsubst $(1)/%.c,$(O)/bin/%,$(wildcard $(1)/*.c))
KERNEL_LIB := $(patsubst %.c,$(O)/%.o,$(wildcard kernel/lib/*.c))

.PHONY: guest unit boot tool cflags
guest: tool $(call programs,kernel) $(call programs,bench)
unit: tool $(call programs,unit)
boot: $(O)/bin/boot

tool:
	@mkdir -p $(O)/bin
	@$(MAKE) -C ../user O=$(abspath $(O))/user BIN=$(abspath $(O))/bin/fncost

cflags:
	@echo $(TEST_CFLAGS)

$(LIBRARY): tool ;

link = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ $(LIBS)

$(call programs,kernel): $(O)/bin/%: $(O)/kernel/%.o $(KERNEL_LIB) $(LIBRARY)
	$(link)

$(call programs,unit): $(O)/bin/%: $(O)/unit/%.o $(LIBRARY)
	$(link)

$(call programs,bench): $(O)/bin/%: $(O)/bench/%.o $(LIBRARY)
	$(link)

$(O)/bin/boot: $(O)/vm/boot.o $(LIBRARY)
	$(link)

$(O)/%.o: %.c ../user/flags.mk
	@mkdir -p $(@D)
	$(CC) $(TEST_CFLAGS) -MMD -MP -MT $@ -c -o $@ $<

-include $(wildcard $(O)/kernel/*.d $(O)/kernel/lib/*.d $(O)/unit/*.d $(O)/bench/*.d $(O)/vm/*.d)
