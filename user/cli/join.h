/* SPDX-License-Identifier: GPL-2.0 */
/* "import" and "merge", which both make one new file of several. */
#ifndef FNCOST_CLI_JOIN_H
#define FNCOST_CLI_JOIN_H

#define JOIN_OPTIONS \
"  -o, --output FILE    the new recording, or a CSV file if its name ends in\n" \
"                       .csv. It must not exist\n" \
"      --same-inputs    note in it that runs with equal parameters did equal work\n" \
"      --boot-per-file  each FILE is of other boots than the rest\n" \
"      --force          join other kernels, other commands or repeated runs\n" \
"      --json           describe the result in one JSON object\n"

/* Parse the command line, and do it all. Returns the exit status. */
int join_run(int argc, char **argv, int least_files);

#endif
