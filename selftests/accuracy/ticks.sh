# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The experiment "ticks" of ./run: all of Debian's kernels tick at 250 Hz, so build two that do not.

tick_is() {
	selftests/vm/run --kernel "$SMALL" --icount --with jq -- sh -c "
		fncost doctor --verify --json | jq -e 'select(.ready).checks[] | select(.name == \"machine\") |
			.detail | test(\"config.HZ=$1,\")'"
}

passes() {
	selftests/vm/run --kernel "$SMALL" --icount --timeout 3000 --with jq --with setpriv -- "$1"
}

ticks() {
	local hz test SMALL

	for hz in 100 1000; do
		SMALL=$CACHE/small-hz$hz
		configure_small "CONFIG_HZ_$hz=y" && build_small "hz$hz" || echo "# cannot build $SMALL"
		ktap_run "tick_is_${hz}_hz" tick_is "$hz"
		for test in machine verdict daemon; do
			ktap_run "${test}_at_${hz}_hz" passes "${test}_test.sh"
		done
	done
}
