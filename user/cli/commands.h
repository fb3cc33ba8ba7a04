/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_CLI_COMMANDS_H
#define FNCOST_CLI_COMMANDS_H

#include "cli/cli.h"

extern const struct command check_command;
extern const struct command compare_command;
extern const struct command daemon_command;
extern const struct command diagnose_command;
extern const struct command doctor_command;
extern const struct command export_command;
extern const struct command history_command;
extern const struct command import_command;
extern const struct command layout_command;
extern const struct command list_command;
extern const struct command merge_command;
extern const struct command model_command;
extern const struct command record_command;
extern const struct command report_command;
extern const struct command sched_command;
extern const struct command stat_command;
extern const struct command top_command;

#endif
