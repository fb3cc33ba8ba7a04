# SPDX-License-Identifier: GPL-2.0
# Packs the rows of selftests/kernel/suites into boots, and prints "NAME|KERNEL|OPTIONS|TESTS" for
# each. "scope" is quick or all, and "kernels" has all their names.
#
# Tests share a boot if they ask for the same machine. They may differ in what is put into it:
# programs, files, modules, and parameters in capitals, which are a test's environment.

function is_content(option, value) {
	return option ~ /^--(with|copy|module)$/ || (option == "--append" && value ~ /^[A-Z_]+=/)
}

function names(list, kernel) {
	list = " " list " "
	gsub(/\t/, " ", list)
	return (index(list, " all ") || index(list, " " kernel " ")) && !index(list, " -" kernel " ")
}

function add(test, kernel, options,    words, nr, i, machine, content, boot) {
	nr = split(options, words, " ")
	for (i = 1; i <= nr; i++) {
		if (is_content(words[i], words[i + 1])) {
			content[words[i] " " words[i + 1]]
			i++
		} else {
			machine = machine " " words[i]
		}
	}
	if (!((kernel, machine) in boot_of)) {
		boot = boot_of[kernel, machine] = ++nr_boots
		name[boot] = kernel "-" substr(test, 1, index(test, "_test") - 1)
		if (times_named[name[boot]]++)
			name[boot] = name[boot] "-" times_named[name[boot]]
		boot_kernel[boot] = kernel
		boot_options[boot] = machine
	}
	boot = boot_of[kernel, machine]
	for (i in content)
		if (!has[boot, i]++)
			boot_options[boot] = boot_options[boot] " " i
	tests[boot] = tests[boot] " " test
}

BEGIN {
	FS = "[ \t]*[|][ \t]*"
	nr_kernels = split(kernels, kernel_names, " ")
}

!/^[ \t]*(#|$)/ {
	for (k = 1; k <= nr_kernels; k++)
		if (names($2, kernel_names[k]) && (scope == "all" || names($3, kernel_names[k])))
			add($1, kernel_names[k], $4)
}

END {
	for (b = 1; b <= nr_boots; b++)
		print name[b] "|" boot_kernel[b] "|" substr(boot_options[b], 2) "|" substr(tests[b], 2)
}
