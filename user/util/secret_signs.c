// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "util/alloc.h"
#include "util/secret_signs.h"

#define MAX_PLAIN_DIGITS 3
#define MIN_TOKEN_LENGTH 20
#define MAX_MATCHED_LENGTH 256

/* Names are matched in lower case, with "_" for "-" and ".", and without a final number. */
static const char *const innocent[] = {
	"*file", "*path", "*dir", "*stdin", "*_fd", "*_env", "*size", "*_len", "*length", "*count",
	"*_ops", "*bits", "*type", "*method", "*prompt", "no_*", "ask_*", "skip_*", "*bypass",
	"secretmem*", "max_*", "min_*", "num_*", "*put_tokens", "*tokeniz*", NULL
};

static const char *const certain[] = {
	"*passw*", "*passphrase*", "*passcode*", "*secret*", "*credential*", "*authorization",
	"*token", NULL
};

/* "stress-ng --key 4" and "ffmpeg -pass 1" have these too, so the value decides. */
static const char *const likely[] = {
	"*key", "*api_key*", "*apikey*", "*access_key*", "*pass", "passin", "passout", "*pw", "*pwd",
	"*psk", "*auth", "*token*", "*cookie", "*creds", "*jwt", "*bearer", "*_pat", "sig",
	"*signature", "*session_id", "*sessionid", "*webhook", "*webhook_url", NULL
};

/* What these hold is the name of a file, or of the function that a script sorts by. */
#define FILE_NAME "+([[:alnum:]_./-]).@(pem|key|crt|der|p12|pub|txt|log|dat|json)"
#define SORT_FUNCTION "@(len|abs|int|float|str|sum|min|max|lambda|@(item|attr)getter|" \
		      "@(str|operator).+([a-z]))?([ (),]*)"

#define TAKES(glob, ...) { .program = glob, .letters = __VA_ARGS__ }

static const struct secret_options programs[] = {
	/* After a bare -p these prompt, and the next word is something else. */
	TAKES("mysql*", "p", .value = VALUE_ATTACHED), TAKES("7z*", "p", .value = VALUE_ATTACHED),
	TAKES("mariadb*", "p", .value = VALUE_ATTACHED),
	TAKES("openssl", "kK", .value = VALUE_APART),
	TAKES("curl", "uUb", .flags = "fsSLkvi", .word = "--*user"),
	TAKES("smbclient", "U", .word = "--user"), TAKES("smbtorture", "U", .word = "--user"),
	TAKES("mongo*", "p"), TAKES("cqlsh", "p"), TAKES("tpcc_*", "p"), TAKES("mydumper", "p"),
	TAKES("login", "p"),
	TAKES("@(redis|valkey)-@(cli|benchmark)*", "a", .verb = "auth", .data_keys = true),
	TAKES("memtier_benchmark", "a", .word = "--authenticate"), TAKES("ab", "APC"),
	TAKES("hey", "a"), TAKES("oha", "a"), TAKES("ldap*", "w"), TAKES("sqlcmd", "P"),
	TAKES("mosquitto_*", "P"), TAKES("ipmitool", "P"), TAKES("zip", "P"), TAKES("unzip", "P"),
	/* The -p of what sshpass runs is not sshpass's. */
	TAKES("sshpass", "p"), TAKES("ssh", ""), TAKES("scp", ""), TAKES("rsync", ""),
	TAKES("@(sort|stress-ng)", "", .data_keys = true, .takes_files = true),
	TAKES("@(find|cp|mv|rm|ls|du|tar|cat|grep|mkdir|chown|cd|make)", "",
	      .takes_files = true),
};

bool secret_is_name_char(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '-' || c == '.';
}

static bool matches(const char *const *globs, const char *name)
{
	while (*globs && fnmatch(*globs, name, 0))
		globs++;
	return *globs;
}

static bool is_like(const char *pattern, const char *text, size_t length)
{
	char *copy;
	bool found;

	if (length > MAX_MATCHED_LENGTH)
		return false;
	copy = xstrndup(text, length);
	found = !fnmatch(pattern, copy, FNM_EXTMATCH | FNM_CASEFOLD);
	free(copy);
	return found;
}

bool secret_is_any_key(const char *name, size_t length)
{
	return is_like("*key", name, length) &&
	       !is_like("*@(api|auth|access|secret|priv|pass|token)*", name, length);
}

bool secret_is_too_plain(const char *value, size_t length)
{
	static const char *const switches[] = {
		"y", "n", "yes", "no", "on", "off", "true", "false", "auto", "none", "force", "always",
		"never", "enable", "enabled", "disable", "disabled",
	};
	size_t digits = 0;

	for (size_t i = 0; i < ARRAY_SIZE(switches); i++)
		if (length == strlen(switches[i]) && !strncasecmp(value, switches[i], length))
			return true;
	if (length > 1 && strchr("kKmMgGn%", value[length - 1]))
		length--;
	for (size_t i = 0; i < length; i++) {
		if (!strchr("0123456789,-.", value[i]))
			return false;
		digits += isdigit((unsigned char)value[i]) != 0;
	}
	return digits <= MAX_PLAIN_DIGITS;
}

bool secret_is_named(const char *name, size_t name_length, const char *value, size_t length)
{
	char plain[128];
	size_t nr = 0;

	/* The shell's working directory, and not ODBC's password. */
	if (name_length == strlen("PWD") && !strncmp(name, "PWD", name_length) && *value == '/')
		return false;
	while (name_length && !isalpha((unsigned char)name[name_length - 1]))
		name_length--;
	for (size_t i = name_length < sizeof(plain) ? 0 : name_length - sizeof(plain) + 1;
	     i < name_length; i++)
		if (nr || name[i] != '-')
			plain[nr++] = (char)(isalnum((unsigned char)name[i]) ? tolower(name[i]) : '_');
	plain[nr] = '\0';

	if (!nr || !length || matches(innocent, plain))
		return false;
	if (matches(certain, plain))
		return !is_like("@(yes|no|on|off|true|false)", value, length);
	/* Benchmarks pin to CPUs. */
	if (!strcmp(plain, "pin") || !fnmatch("*_pin", plain, 0))
		return length > MAX_PLAIN_DIGITS && strspn(value, "0123456789") >= length;
	if (!strcmp(plain, "key") && is_like(SORT_FUNCTION, value, length))
		return false;
	return matches(likely, plain) && !secret_is_too_plain(value, length) &&
	       !is_like(FILE_NAME, value, length);
}

size_t secret_token_length(const char *text)
{
	static const char *const prefixes[] = {
		"ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "sk-", "sk_live_",
		"hf_", "AKIA", "AIza", "eyJ", "tskey-", "hooks.slack.com/", "discord.com/api/webhooks/",
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		size_t length = strlen(prefixes[i]);
		bool path = prefixes[i][length - 1] == '/';

		if (strncmp(text, prefixes[i], length) != 0)
			continue;
		while (secret_is_name_char(text[length]) || (path && text[length] == '/'))
			length++;
		return length >= MIN_TOKEN_LENGTH ? length : 0;
	}
	return 0;
}

const struct secret_options *secret_options_of(const char *program)
{
	const char *extension = strrchr(program, '.') ?: "";

	/* "mysql.data" is a file, but "mysql-8.0" and "mysqltuner.pl" are programs. */
	if (!fnmatch(".[a-z]*", extension, 0) && fnmatch(".@(sh|py|pl|exe|bin)", extension, FNM_EXTMATCH))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(programs); i++)
		if (!fnmatch(programs[i].program, program, FNM_EXTMATCH))
			return &programs[i];
	return NULL;
}
