// SPDX-License-Identifier: GPL-2.0
/* Planted secrets all have "Zq7" in them. None may be left, and all else must be. */
#include <stdlib.h>

#include "collect/sysfs.h"
#include "ktap.h"
#include "planted.h"
#include "recording/cmdline.h"
#include "recording/db/store.h"
#include "recording/redact.h"
#include "util/alloc.h"
#include "util/secret.h"

/* Each stand-in becomes "#". */
static bool reads(const char *hidden, const char *wanted)
{
	char *plain = xstrdup(hidden), *to = plain;
	bool same;

	for (size_t length; *hidden; hidden += length ?: 1) {
		length = secret_stand_in_length(hidden);
		*to++ = (char)(length ? '#' : *hidden);
	}
	*to = '\0';
	same = !strcmp(plain, wanted);
	if (!same)
		printf("# got %s\n# not %s\n", plain, wanted);
	free(plain);
	return same;
}

/* "^" parts the words. @params may be NULL. */
static void check_command(const char *command, const char *params, const char *wanted)
{
	struct recipe recipe = {};
	char *got;

	strlist_split(&recipe.command, command, '^');
	if (params)
		strlist_split(&recipe.params, params, '^');
	CHECK_EQ(redact_recipe(&recipe), strchr(wanted, '#') != NULL);
	CHECK(!redact_recipe(&recipe));
	strlist_extend(&recipe.command, &recipe.params);
	got = strlist_join(&recipe.command, "^");
	CHECK(reads(got, wanted));
	free(got);
	recipe_clear(&recipe);
}

static void secrets_in_commands(void)
{
	static const char *const cases[][2] = {
		{ "env^PGPASSWORD=Zq7 x^N=4^pgbench", "env^PGPASSWORD=#^N=4^pgbench" },
		{ "env^API_KEY=Zq7^MYSQL_PWD=Zq7^SSHPASS=Zq7", "env^API_KEY=#^MYSQL_PWD=#^SSHPASS=#" },
		{ "env^AWS_SECRET_ACCESS_KEY=/Zq7^KEY=Zq7^GH_TOKEN2=Zq7",
		  "env^AWS_SECRET_ACCESS_KEY=#^KEY=#^GH_TOKEN2=#" },
		{ "x^--password^Zq7 Zq7^--token=Zq7^-n^4", "x^--password^#^--token=#^-n^4" },
		{ "x^--api-key^Zq7^--password^-Zq7^--pin^1234", "x^--api-key^#^--password^#^--pin^#" },
		{ "x^--password=123^--password^$Zq7", "x^--password=#^--password^#" },
		{ "java^-Ddb.password=Zq7^--env=TOKEN=Zq7", "java^-Ddb.password=#^--env=TOKEN=#" },
		{ "sysbench^--mysql-password=Zq7^run", "sysbench^--mysql-password=#^run" },
		{ "sudo^/bin/mysqlslap^-uroot^-pZq7^-P3306", "sudo^/bin/mysqlslap^-uroot^-p#^-P3306" },
		{ "mysql^-h^redis-1^-pZq7", "mysql^-h^redis-1^-p#" },
		{ "ssh^h^sudo^-E^mysql^-pZq7", "ssh^h^sudo^-E^mysql^-p#" },
		{ "redis-benchmark^-a^Zq7^-p^6379", "redis-benchmark^-a^#^-p^6379" },
		{ "sshpass^-p^Zq7^ssh^-p^22^h", "sshpass^-p^#^ssh^-p^22^h" },
		{ "curl^-su^me:Zq7^--user^me:Zq7^--user=me:Zq7", "curl^-su^#^--user^#^--user=#" },
		{ "psql^postgres://me:Zq7@Zq7@h/db", "psql^postgres://me:#@h/db" },
		{ "x^redis://:Zq7/Zq7@h^me:Zq7@tcp(h)/db", "x^redis://:#@h^me:#@tcp(h)/db" },
		{ "x^--url=https://Zq7@h/r^https://Zq7:@h", "x^--url=https://#@h/r^https://#@h" },
		{ "wrk^http://h/?a=1&token=Zq7&b=2&sig=Zq7", "wrk^http://h/?a=1&token=#&b=2&sig=#" },
		{ "wrk^-H^Authorization: Bearer Zq7", "wrk^-H^Authorization: Bearer #" },
		{ "x^--header=X-Api-Key: Zq7^-HCookie: a=Zq7; b=Zq7", "x^--header=X-Api-Key: #^-HCookie: #" },
		{ "x^-d^{\"u\": \"a b\", \"password\": \"Zq7 \\\"Zq7\" }",
		  "x^-d^{\"u\": \"a b\", \"password\": \"#\" }" },
		{ "mount^-o^user=a,pass=Zq7,Zq7,vers=3", "mount^-o^user=a,pass=#,vers=3" },
		{ "psql^host=h password=Zq7;Zq7 user=u", "psql^host=h password=# user=u" },
		{ "x^Server=h;User Id=u;Password=Zq7;Db=d", "x^Server=h;User Id=u;Password=#;Db=d" },
		{ "x^DSN=d;UID=u;PWD=Zq7^API_TOKENS=Zq7", "x^DSN=d;UID=u;PWD=#^API_TOKENS=#" },
		{ "redis-cli^-u^redis://Zq7@h^auth^Zq7", "redis-cli^-u^redis://#@h^auth^#" },
		{ "x^{\"password\":12345678,\"n\":1234}", "x^{\"password\":#,\"n\":1234}" },
		{ "x^--key^Zq7^authkey=Zq7^key=Zq7^key:Zq7", "x^--key^#^authkey=#^key=#^key:#" },
		{ "stress-ng^--api-key^Zq7", "stress-ng^--api-key^#" },
		{ "./wrap^-v^mysql^db^-pZq7", "./wrap^-v^mysql^db^-p#" },
		{ "mysql^tar^-pZq7", "mysql^tar^-p#" },
		{ "find^.^-exec^mysql^-pZq7^;", "find^.^-exec^mysql^-p#^;" },
		{ "sh^-c^PGPASSWORD='`Zq7' x; curl -u $U:Zq7", "sh^-c^PGPASSWORD='#' x; curl -u #" },
		{ "x^ghp_Zq7aaaaaaaaaaaaaaaaaaaa", "x^#" },
		{ "sh^-c^PGPASSWORD=Zq7 psql -c 'select 1'", "sh^-c^PGPASSWORD=# psql -c 'select 1'" },
		{ "sh^-ec^export TOKEN='Zq7 Zq7'; mysql -p\"Zq7\" d && mkdir -pv d",
		  "sh^-ec^export TOKEN='#'; mysql -p\"#\" d && mkdir -pv d" },
		{ "sh^-c^x --password \\\n Zq7\\ Zq7 y", "sh^-c^x --password \\\n # y" },
		{ "sh^-c^cd /;mysql -p'$Zq7'", "sh^-c^cd /;mysql -p'#'" },
		{ "sh^-c^ssh h \"curl -H 'Authorization: Basic Zq7' u\"",
		  "sh^-c^ssh h \"curl -H 'Authorization: Basic #' u\"" },
		{ "x^-e^create user u identified by 'Zq7'", "x^-e^create user u identified by '#'" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		check_command(cases[i][0], NULL, cases[i][1]);
}

static void ordinary_commands(void)
{
	static const char *const commands[] = {
		"hackbench^-g^4^-p^-l^1000", "perf^bench^sched^pipe^-l^100000",
		"stress-ng^--key^4^--key-ops^100000^--secretmem^2^--sigq^2^-t^10s",
		"fio^--name=a^--rw=randread^--verify_pattern=0xdead^--filename=/dev/a:/dev/b",
		"make^-j8^CC=clang^KCFLAGS=-O2 -g^PWD=/src", "cyclictest^-p80^-a^0-3",
		"sysbench^oltp_read_only^--mysql-user=sb^--mysql-password=^--db-driver=mysql^run",
		"mysql^-p^db", "psql^--no-password^db^--password^-h^h", "sort^--key=2,2n^/etc/passwd",
		"memtier_benchmark^--key-pattern=R:R^--key-maximum=1000000^-p^6379",
		"x^--password-file^/run/pw^--max-tokens^4096^--pin^0-127^--bypass=cache",
		"docker^run^img:1@sha256:abcd", "rsync^me@h:/a^ssh://me@h:22/b^http://auth:8080/a@b",
		"openssl^speed^-keylen^2048^-evp^aes-128-gcm", "netperf^-H^::1^--^-k^THROUGHPUT",
		"sh^-c^PGPASSWORD=$PW psql; mysql -p\"$(cat /run/pw)\" -e 'select 1'",
		"redis-benchmark^-n^1000^get^key:000000000001", "stress-ng^--key^1024",
		"redis-benchmark^set^key:__rand_int__^foo", "make^CONFIG_MODULE_SIG_KEY=certs/k.pem",
		"sort^--key=2,2nr", "python3^-c^sorted(x,key=len)", "ssh^-o^PasswordAuthentication=no",
		"find^/var/lib/mysql^-print", "perf^record^-o^redis-run.data^-a^hackbench",
		"sudo^-u^mysql^cp^-pr^a^b", "perf^record^-o^mysql.data^-p1234",
		"sh^-c^PGPASSWORD=`cat /pw` pgbench; curl -u \"$USER:$PW\" h; mysql -p${PW:?}",
		"sh^-c^curl -H \"Authorization: Bearer ${TOKEN}\" u",
	};

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		check_command(commands[i], NULL, commands[i]);
}

static void secrets_in_parameters(void)
{
	check_command("x^--password^{a}^-n^{n}", "a=Zq7,Zq77^n=1,2", "x^--password^{a}^-n^{n}^a=#,#^n=1,2");
	check_command("mysql^{a}^-p{b}Zq7", "a=-pZq7,-v^b=Zq7", "mysql^{a}^-p{b}#^a=-p#,-v^b=#");
	check_command("x^{token}^{u}", "token=Zq7^u=a://b:Zq7@c", "x^{token}^{u}^token=#^u=a://b:#@c");
	check_command("stress-ng^--key^{n}", "n=1,2", "stress-ng^--key^{n}^n=1,2");
}

static void check_cmdline(const char *cmdline, const char *wanted)
{
	char *hidden = cmdline_hide(cmdline), *again = cmdline_hide(hidden);

	CHECK(reads(hidden, wanted));
	CHECK(!strcmp(hidden, again));
	free(hidden);
	free(again);
}

static void kernel_command_lines(void)
{
	static const char readable[] =
		"BOOT_IMAGE=/vmlinuz-6.1 root=/dev/sda1 ro quiet init_on_free=1 mitigations=auto,nosmt isolcpus=managed_irq,1-7 pti=on slub_debug=F,dentry kvm-intel.ple_gap=4096 crashkernel=1G-4G:192M@16M console=ttyS0,115200n8 new.knob=off other=64M 3";
	static const char tuning[] =
		"nordrand noirqbalance nospec disable_1tb_segments sysctl.net.core.busy_poll=1000 null_blk.completion_nsec=10000 brd.rd_size=4194304 kthread_cpus=0-1,64-65";

	check_cmdline(readable, readable);
	check_cmdline(tuning, tuning);
	check_cmdline("psk=12345678 foo.pin=1234 sysctl.net.ipv4.tcp_fastopen_key=1234-5678",
		      "psk=# foo.pin=# sysctl.net.ipv4.tcp_fastopen_key=#");
	check_cmdline("api_key=Zq7 authkey=Zq7 rootpw=1234 psk=Zq7 blue=Zq7 password=1",
		      "api_key=# authkey=# rootpw=# psk=# blue=# password=#");
	check_cmdline("systemd.setenv=DB_PASSWORD=Zq7 rootflags=a,pass=Zq7 console=tty0,pass=Zq7",
		      "systemd.setenv=# rootflags=# console=#");
	check_cmdline("ks=http://h/?token=Zq7 root=iscsi:u:Zq7@h root=live:http://h/Zq7",
		      "ks=# root=# root=#");
	check_cmdline("Zq7 aZq7b== aZq7=b http://Zq7/?a=b\tquiet", "# # # # quiet");
	check_cmdline("a=\"Zq7 quiet\" \"b=Zq7 ro\" pti=\"Zq7\" c=\"Zq7 ro", "a=# b=# pti=# c=#");
	check_cmdline("ro -- --pw Zq7 12 pti=Zq7", "ro -- # # # pti=#");
}

static bool same_when_hidden(const char *a, const char *b)
{
	char *x = cmdline_hide(a), *y = cmdline_hide(b);
	bool same = cmdline_same(x, y);

	free(x);
	free(y);
	return same;
}

static void changes_still_show(void)
{
	CHECK(same_when_hidden("psk=Zq7 Zq7", "psk=Zq7  Zq7"));
	CHECK(!same_when_hidden("psk=Zq7", "psk=Zq8"));
	CHECK(!same_when_hidden("-- Zq7", "-- Zq8"));
	/* As format 1 wrote them. */
	CHECK(same_when_hidden("\"a.token=(hidden) ro passwd=(hidden)", "\"a.token=Z q\" ro passwd="));
	CHECK(same_when_hidden("-- --token=(hidden) psk=Zq7", "-- --token=Zq7 psk=Zq7"));
	CHECK(!same_when_hidden("token=(hidden) pti=on", "token=Zq7 pti=off"));
	CHECK(!same_when_hidden("token=(hidden)", "secret=Zq7"));
}

/* A PIN is one of so few values that any digest which a reader could make would give it away. */
static void only_the_key_confirms_a_guess(void)
{
	char *pin, *other, *elsewhere, *image;

	secret_set_key("0123456789abcdef0123456789abcdef");
	pin = cmdline_hide("pin=4711");
	other = cmdline_hide("pin=4712");
	image = cmdline_hide("BOOT_IMAGE=/0123456789abcdef0123456789abcdef/6.12/linux ro");
	secret_set_key("1123456789abcdef0123456789abcdef");
	elsewhere = cmdline_hide("pin=4711");
	secret_set_key(NULL);

	/* By Python's hmac. Files in the field hold these, so they can never change. */
	CHECK(!strcmp(pin, "pin=(hidden:ea28-3187)"));
	CHECK(!strcmp(elsewhere, "pin=(hidden:15cf-743b)"));
	CHECK(!cmdline_same(pin, other) && !secret_keys_differ(pin, other));
	CHECK(cmdline_same(elsewhere, other) && secret_keys_differ(elsewhere, other));
	CHECK(reads(image, "BOOT_IMAGE=# ro"));
	free(image);
	free(elsewhere);
	free(other);
	free(pin);
}

static void configuration(void)
{
	static const char *const cases[][3] = {
		{ "config.CMDLINE", "\"pti=on psk=Zq7\"", "\"pti=on psk=#\"" },
		{ "config.MODULE_SIG_KEY", "\"pkcs11:a;pin-value=Zq7\"", "\"#\"" },
		{ "config.INITRAMFS_SOURCE", "\"\"", "\"\"" },
		{ "config.DEFAULT_TCP_CONG", "\"cubic\"", "\"cubic\"" },
		{ "config.HZ", "1000", "1000" },
	};
	struct facts facts = {};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		facts_set(&facts, cases[i][0], cases[i][1]);
	CHECK(redact_facts(&facts));
	CHECK(!redact_facts(&facts));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		CHECK(reads(facts_get(&facts, cases[i][0]), cases[i][2]));
	facts_clear(&facts);
}

/* A file is hidden again whenever it is read, and must stay equal to the command that is typed. */
static void hiding_twice_changes_nothing(void)
{
	static const char *const pieces[] = {
		" ", " ", "'", "\"", "\\", "=", ":", "@", "://", "?", "&", ",", ";", "\n", "/", "$", "^",
		"^", "-c", "-p", "-u", "--password", "token", "key", "mysql", "curl", "http", "Bearer",
		"Zq7", "12", "{n}", "(", ")",
	};
	unsigned int seed = 1, unstable = 0;

	for (int i = 0; i < 20000; i++) {
		struct recipe recipe = {};
		char text[256] = "", *end = text;

		for (int k = 0; k < 12; k++)
			end = stpcpy(end, pieces[rand_r(&seed) % ARRAY_SIZE(pieces)]);
		strlist_split(&recipe.command, text, '^');
		strlist_add(&recipe.params, "n=1,Zq7");
		redact_recipe(&recipe);
		if (redact_recipe(&recipe) && unstable++ < 10)
			printf("# %s\n", text);
		recipe_clear(&recipe);
	}
	CHECK_EQ(unstable, 0);
}

static bool file_has_secret(const char *path)
{
	size_t size = 0;
	char *data = sysfs_read_bytes(path, &size);
	bool found = CHECK(data) && memmem(data, size, "Zq7", 3);

	free(data);
	return found;
}

/* As --append and the daemon do. */
static void adding_to_an_old_file_wipes_it(void)
{
	char *path = xasprintf("%s/old.fnc", planted_reset());
	struct recording *rec = recording_create();
	struct run run = run_init(PHASE_BARE);
	struct store *store;
	struct error err;

	strlist_split(&rec->recipe.command, "x --token=Zq7 {password}", ' ');
	strlist_add(&rec->param_names, "password");
	facts_set(&rec->recipe.options, "on-alert", "post Zq7");
	recording_add_boot(rec, "boot");
	facts_set(&rec->boots->facts, "cmdline", "psk=Zq7");
	run.params = xcalloc(1, sizeof(*run.params));
	*run.params = xstrdup("Zq7");
	recording_add_run(rec, &run);
	recording_add_failure(rec, 0, "exited with status 1");
	CHECK(!store_create(path, &store, &err) && !store_sync(store, rec, &err));
	CHECK(file_has_secret(path));

	for (int round = 0; round < 2; round++) {
		store_close(store);
		recording_destroy(rec);
		if (!CHECK(!store_append(path, &store, &rec, &err)))
			break;
		CHECK(rec->nr_runs == 1 && rec->nr_failures == 1 && rec->boots->facts.nr == 1);
		CHECK(!store_sync(store, rec, &err) && !file_has_secret(path));
	}
	store_close(store);
	recording_destroy(rec);
	planted_done();
	free(path);
}

static void messages(void)
{
	struct recipe recipe = {};
	struct error err;

	strlist_split(&recipe.command, "mysql -pZq7 --token Zq7Zq7", ' ');
	redact_messages(&recipe);
	error_format(&err, "denied for [%s]\nrun %s", "Zq7Zq7", "mysql -pZq7");
	CHECK(reads(err.msg, "denied for [#]\nrun mysql -p#"));
	recipe_clear(&recipe);
}

int main(void)
{
	RUN(secrets_in_commands);
	RUN(ordinary_commands);
	RUN(secrets_in_parameters);
	RUN(kernel_command_lines);
	RUN(changes_still_show);
	RUN(only_the_key_confirms_a_guess);
	RUN(configuration);
	RUN(hiding_twice_changes_nothing);
	RUN(adding_to_an_old_file_wipes_it);
	RUN(messages);
	return ktap_done();
}
