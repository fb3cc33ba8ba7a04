// SPDX-License-Identifier: GPL-2.0
/* Which returns may be hooked, in programs that are compiled here. */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "binary/insn.h"
#include "collect/uprobe/entry.h"
#include "collect/uprobe/returns.h"
#include "ktap.h"
#include "util/alloc.h"

#ifdef __aarch64__
#define SWITCH_STACK	"ldr x2, [x1]; mov sp, x2"
#define GO_CHECK	"subs x17, sp, 8; b.lo 1f; cmp x17, x16; b.ls 1f"
#define GO_GROW		"mov x3, x30; bl runtime.morestack; b go"
#else
#define SWITCH_STACK	"mov %rsi, %rsp"
#define GO_CHECK	"sub $8, %r12; jb 1f; cmp 16(%r14), %r12; jbe 1f"
#define GO_GROW		"mov %rax, 8(%rsp); call runtime.morestack; mov 8(%rsp), %rax; jmp go"
#endif

static const char source[] =
	"#include <setjmp.h>\n#include <stdlib.h>\n#include <string.h>\n"
	"#define KEPT __attribute__((noipa, visibility(\"hidden\")))\n"
	"KEPT int leaf(const char *s) { return strlen(s) + 1; }\n"
	"KEPT int closed(int n) { return n ? 2 * closed(n - 1) + closed(n / 2) : leaf(\"\"); }\n"
	"KEPT int calls_back(int (*f)(void)) { return f() + 1; }\n"
	"KEPT int far(int (*f)(void)) { return calls_back(f); }\n"
	"KEPT int sorts(void *f) { qsort(f, 2, 1, f); return 1; }\n"
	"KEPT __attribute__((naked)) void loops(void) { __asm__(\"jmp loops\"); }\n"
	"#ifdef JUMPS\nKEPT void jumps(jmp_buf to) { longjmp(to, 1); }\n#endif\n"
	"#ifdef THROWS\nvoid thrower(void) { extern void _Unwind_Resume(); _Unwind_Resume(); }\n#endif\n"
	"#ifdef RUNS\nint runs(void) { return system(\"\"); }\n#endif\n"
	"#ifdef GO\n__attribute__((section(\".go.buildinfo\"))) char info[] = \"go\";\n#endif\n"
	"#ifdef SIGNALS\n#include <signal.h>\nint alt(stack_t *s) { return sigaltstack(s, 0); }\n#endif\n"
	"KEPT int grows(int n) { for (int i = 1; i < n; i++) { char a[i]; qsort(a, 1, 1, 0); } }\n"
	"#ifdef SWITCHES\n__asm__(\"swap: " SWITCH_STACK "; ret\");\n#endif\n"
	"__asm__(\"runtime.morestack: ret; .size runtime.morestack, . - runtime.morestack;\"\n"
	"\"go: " GO_CHECK "; .Lchecked: ret; 1: " GO_GROW ";\"\n"
	"\".size go, . - go; check_bytes: .byte .Lchecked - go, 0, 0, 0;\"\n"
	"\".size check_bytes, 4\");\n"
	"int main(void) { return 0; }\n";

static char *path;

static void build(const char *flags)
{
	char *command = xasprintf("echo \"$1\" | cc -O2 %s -o %s -x c -", flags, path);
	int status = -1;
	pid_t pid;

	fflush(stdout);
	pid = fork();
	if (!pid) {
		execlp("sh", "sh", "-c", command, "sh", source, NULL);
		_exit(127);
	}
	waitpid(pid, &status, 0);
	CHECK_EQ(status, 0);
	free(command);
}

/* @wanted has the safe ones among these, each followed by a space. */
static void check_safe(const char *file, bool plain_host, const char *wanted)
{
	static const char *const names[] = {
		"_start", "leaf", "closed", "calls_back", "far", "sorts", "loops", "malloc", "qsort",
		"vfork", "_setjmp", "dlsym",
	};
	struct binary binary;
	struct error err;
	char found[128];
	size_t used = 0;
	bool *safe;

	if (!CHECK_EQ(binary_open(&binary, file, &err), 0))
		return;
	for (size_t i = 0; i < binary.nr; i++)
		for (size_t k = 0; k < ARRAY_SIZE(names); k++)
			if (!strncmp(binary.functions[i].symbol->name, names[k], strlen(names[k])))
				binary.functions[i].function = 0;
	safe = returns_find_safe(&binary, plain_host);
	found[0] = '\0';
	for (size_t k = 0; k < ARRAY_SIZE(names); k++) {
		const struct elf_function *symbol = elf_file_find(binary.elf, names[k]);

		if (symbol && safe[binary_function_at(&binary, symbol->address) - binary.functions])
			used += (size_t)snprintf(found + used, sizeof(found) - used, "%s ", names[k]);
	}
	CHECK_CONTAINS(found, wanted);
	CHECK_EQ(used, strlen(wanted));
	free(safe);
	binary_close(&binary);
}

#define CLOSED	"leaf closed "
#define ALL	CLOSED "calls_back far sorts "

static void plain_c_is_all_timed(void)
{
	build("");
	check_safe(path, false, ALL);
	CHECK(returns_is_plain_program(path));
	build("-DRUNS -no-pie");
	check_safe(path, false, ALL);
	CHECK(!returns_is_plain_program(path));
}

static void unwinding_leaves_the_closed_functions(void)
{
	static const char *const flags[] = {
		"-DJUMPS", "-DTHROWS -fno-plt", "-DTHROWS -fcf-protection -Wl,-z,ibtplt",
	};

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		build(flags[i]);
		check_safe(path, true, CLOSED);
		CHECK(!returns_is_plain_program(path));
	}
}

static void go_is_only_counted(void)
{
	build("-DGO");
	check_safe(path, true, "");
}

static void coroutines_leave_the_closed_functions(void)
{
	build("-DSWITCHES");
	check_safe(path, true, CLOSED);
	build("-DSWITCHES -shared -fPIC");
	check_safe(path, true, CLOSED);
}

static void a_signal_stack_leaves_nothing(void)
{
	build("-DSIGNALS");
	check_safe(path, true, "");
	CHECK(!returns_is_plain_program(path));
}

/* How far into @name its probe goes, or -1 if it gets none. */
static int64_t probe_offset(const struct binary *binary, const char *name)
{
	const struct elf_function *symbol = elf_file_find(binary->elf, name);
	struct elf_function entry;

	return entry_find(binary, symbol, &entry) ? entry.file_offset - symbol->file_offset : -1;
}

/* Pitfall: counting a loop's turns as calls. */
static void a_probe_is_hit_once_a_call(void)
{
	struct binary binary;
	struct error err;

	build("");
	if (!CHECK_EQ(binary_open(&binary, path, &err), 0))
		return;
	CHECK_EQ(probe_offset(&binary, "closed"), 0);
	CHECK_EQ(probe_offset(&binary, "loops"), -1);
	CHECK_EQ(probe_offset(&binary, "go"), elf_file_find(binary.elf, "check_bytes")->code[0]);
	binary_close(&binary);
}

static void a_library_depends_on_its_host(void)
{
	build("-shared -fPIC");
	check_safe(path, false, CLOSED);
	check_safe(path, true, ALL);
	check_safe("libc.so.6", false, "malloc ");
	check_safe("libc.so.6", true, "malloc qsort ");
}

static void arm64_branches(void)
{
	/* bl +8; cbz w0, -4; blr x1; ret; and a PLT entry, for the slot at 0x21018. */
	static const uint32_t code[] = {
		0x94000002, 0x34ffffe0, 0xd63f0020, 0xd65f03c0,
		0x90000110, 0xf9400e11, 0x91006210, 0xd61f0220,
	};
	struct insns found = insns_branches("aarch64", (const uint8_t *)code, sizeof(code), 0x1000);
	struct insn *b = found.items;

	if (CHECK_EQ(found.nr, 4)) {
		CHECK(b[0].kind == INSN_CALL && b[0].target == 0x1008);
		CHECK(b[1].kind == INSN_BRANCH && b[1].target == 0x1000);
		CHECK(b[2].kind == INSN_CALL && b[2].target == NO_TARGET && !b[2].slot);
		CHECK(b[3].kind == INSN_INDIRECT_JUMP && b[3].slot == 0x21018);
	}
	free(b);
}

static void x86_branches(void)
{
	/* call *0x10(%rip); a tail call to the next function; no instruction; and jmp -2. */
	static const char code[] = "\xff\x15\x10\0\0\0\xe9\0\0\0\0\x06\xeb\xfe";
	struct insns found = insns_branches("x86_64", (const uint8_t *)code, sizeof(code) - 1, 0x1000);
	struct insn *b = found.items;

	if (CHECK_EQ(found.nr, 3)) {
		CHECK(b[0].kind == INSN_CALL && b[0].target == NO_TARGET && b[0].slot == 0x1016);
		CHECK(b[1].kind == INSN_JUMP && b[1].target == 0x100b);
		CHECK(b[2].kind == INSN_UNKNOWN && b[2].target == NO_TARGET);
	}
	free(b);
}

static bool switches(const char *arch, const char *code, size_t size)
{
	return insns_switch_stacks(arch, (const uint8_t *)code, size);
}

/* With a frame pointer, a move to the stack pointer frees a variable-length array. */
static void stack_switches(void)
{
	CHECK(switches("aarch64", "\x5f\x00\x00\x91", 4));
	CHECK(!switches("aarch64", "\xfd\x03\x00\x91\x5f\x00\x00\x91", 8));
	CHECK(!switches("x86_64", "\x48\x89\xe5\x48\x89\xdc", 6));
	CHECK(switches("x86_64", "\x48\x89\xe5\x48\x8b\x26", 6));
	CHECK(switches("x86_64", "\x48\x87\x27", 3));
}

static int opener(const char *arch, const char *code)
{
	struct elf_function function = { .code = (const uint8_t *)code, .size = strlen(code) };
	enum fncost_opener found;

	return entry_opener(arch, &function, &found) ? (int)found : -1;
}

static void first_instructions(void)
{
	CHECK_EQ(opener("x86_64", "\x41\x57"), FNCOST_OPENER_EMULATED);
	CHECK_EQ(opener("x86_64", "\x48\x83\xec\x08"), FNCOST_OPENER_STEPPED);
	CHECK_EQ(opener("x86_64", "\xf3\x0f\x1e\xfa"), FNCOST_OPENER_HINT);
	CHECK_EQ(opener("x86_64", "\x62\xe2\x7d\x28\x7a\xc6"), -1);
	CHECK_EQ(opener("aarch64", "\xfd\x7b\xbf\xa9"), FNCOST_OPENER_STEPPED);
	CHECK_EQ(opener("aarch64", "\x3f\x23\x03\xd5"), FNCOST_OPENER_HINT);
	CHECK_EQ(opener("aarch64", "\xe0\xff\xff\x34"), FNCOST_OPENER_EMULATED);
}

static void a_changed_file_is_noticed(void)
{
	struct binary binary;
	struct error err;

	if (!CHECK_EQ(binary_open(&binary, path, &err), 0))
		return;
	CHECK_EQ(binary_check(&binary, &err), 0);
	CHECK_EQ(truncate(path, binary.opened.st_size + 1), 0);
	CHECK_EQ(binary_check(&binary, &err), -ESTALE);
	CHECK_CONTAINS(err.msg, "was rewritten");
	unlink(path);
	CHECK_EQ(binary_check(&binary, &err), -ESTALE);
	CHECK_CONTAINS(err.msg, "was removed");
	binary_close(&binary);
}

int main(void)
{
	char dir[] = "/tmp/fncost-returns-XXXXXX";

	path = xasprintf("%s/program", mkdtemp(dir));
	RUN(plain_c_is_all_timed);
	RUN(unwinding_leaves_the_closed_functions);
	RUN(go_is_only_counted);
	RUN(coroutines_leave_the_closed_functions);
	RUN(a_signal_stack_leaves_nothing);
	RUN(a_probe_is_hit_once_a_call);
	RUN(a_library_depends_on_its_host);
	RUN(arm64_branches);
	RUN(x86_branches);
	RUN(stack_switches);
	RUN(first_instructions);
	RUN(a_changed_file_is_noticed);
	free(path);
	rmdir(dir);
	return ktap_done();
}
