#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The kernel resumes from an image that it made of itself while the functions doing so were timed.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

if [ -z "${DISPOSABLE:-}" ] || ! grep -qw disk /sys/power/state ||
	! modprobe brd rd_nr=1 rd_size=600000; then
	echo "1..0 # SKIP needs DISPOSABLE=1, hibernation and the brd module"
	exit 4
fi

# With test_resume the kernel reads the image back at once, so a RAM disk can hold it.
resumes() {
	mkswap /dev/ram0 >/dev/null && swapon /dev/ram0 && echo test_resume >/sys/power/disk &&
	cat /sys/block/ram0/dev >/sys/power/resume || return
	echo disk 2>/dev/null >/sys/power/state ||
		ktap_skip "test_resume fails here without fncost too"
	fncost stat --json -o out.json -f 'swsusp_*,hibernat*,state_store,fixture_leaf' -- \
		sh -c "echo disk >/sys/power/state && $(job 'leaf 5 100')" &&
	holds out.json '.functions | INDEX(.name) | .swsusp_save.calls == 1 and
		.hibernation_restore.calls == 0 and .fixture_leaf.samples > 0'
}

ktap_run resumes
ktap_done
