// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collect/api.h"
#include "lab/qemu.h"

/* Nested KVM may refuse to start, or start and never run the kernel. */
#define KVM_TRIAL_S 15

static const char *const ports[] = { "stdout", "stderr", "files", "status" };

struct watcher {
	const struct qemu *qemu;
	double began;
	double heard;
	off_t status_bytes;
	bool on_trial;
};

bool qemu_has_kvm(const struct arch *arch)
{
	return arch == arch_native() && !access("/dev/kvm", R_OK | W_OK) &&
	       !same_text(getenv("FNCOST_VM_ACCEL"), "tcg");
}

bool qemu_is_up(const struct qemu *qemu)
{
	char *console OWNED_TEXT = text_read(qemu->directory, "console");

	return console && strstr(console, QEMU_IS_UP);
}

static int watch(void *data, struct error *err)
{
	struct watcher *w = data;
	char *status OWNED_TEXT = path_join(w->qemu->directory, "status");
	struct stat st;

	if (!stat(status, &st) && st.st_size != w->status_bytes) {
		w->status_bytes = st.st_size;
		w->heard = clock_now();
	}
	w->on_trial = w->on_trial && !qemu_is_up(w->qemu);
	if (w->on_trial && clock_now() > w->began + KVM_TRIAL_S)
		return error_set(err, -ETIMEDOUT, "KVM did not bring the guest up");
	if (w->qemu->silence_s && clock_now() > w->heard + w->qemu->silence_s)
		return error_set(err, -ETIMEDOUT, "the guest gave no sign of life for %g s",
				 w->qemu->silence_s);
	return 0;
}

static void add_option(struct strlist *words, const char *option, char *value)
{
	strlist_add(words, option);
	*array_push(words->items, words->nr) = value;
}

static void add_accel(struct strlist *words, const struct qemu *qemu)
{
	if (qemu->accel == ACCEL_KVM) {
		add_option(words, "-accel", xstrdup("kvm"));
		add_option(words, "-cpu", xstrdup("host"));
		return;
	}
	/* With several threads, QEMU 7.2 sometimes crashes a kernel that patches its own text. */
	add_option(words, "-accel", xstrdup("tcg,thread=single"));
	add_option(words, "-cpu", xasprintf("%s%s", qemu->arch->cpu, qemu->cpu_features ?: ""));
	if (qemu->accel == ACCEL_ICOUNT)
		add_option(words, "-icount", xstrdup("shift=0,sleep=off"));
}

/* QEMU runs in the directory, so that no path has to be quoted for its lists of properties. */
static int run_once(const struct qemu *qemu, struct error *err)
{
	struct watcher w = { qemu, clock_now(), clock_now(),
			     .on_trial = qemu->accel != qemu->fallback };
	char *log OWNED_TEXT = path_join(qemu->directory, "qemu"), *messages OWNED_TEXT = NULL;
	const struct arch *arch = qemu->arch;
	struct strlist words OWNED_LIST = {};
	int ret = text_write(qemu->directory, "console", "", err) ?:
		  text_write(qemu->directory, "qemu", "", err);

	add_accel(&words, qemu);
	add_option(&words, "-device", xasprintf("virtio-serial-%s,max_ports=5", arch->bus));
	for (size_t i = 0; i < ARRAY_SIZE(ports); i++) {
		add_option(&words, "-chardev",
			   xasprintf("file,id=%s,path=%s,append=on", ports[i], ports[i]));
		add_option(&words, "-device",
			   xasprintf("virtserialport,chardev=%s,name=%s", ports[i], ports[i]));
	}
	if (qemu->disk) {
		add_option(&words, "-drive",
			   xasprintf("file=%s,id=disk,if=none,format=raw,cache=unsafe",
				     qemu->disk));
		add_option(&words, "-device", xasprintf("virtio-blk-%s,drive=disk", arch->bus));
	}
	add_option(&words, "-append",
		   xasprintf("%s loglevel=5 panic=-1 oops=panic cryptomgr.notests%s%s",
						arch->cmdline, *qemu->cmdline ? " " : "",
			     qemu->cmdline));
	strlist_extend(&words, &qemu->options);
	ret = ret ?: task_run(&(struct task){
		WORDS(arch->qemu, "-nodefaults", "-no-user-config", "-display", "none",
		      "-no-reboot",
		      "-machine", arch->machine, "-serial", "file:console", "-kernel", qemu->kernel,
		      "-initrd", qemu->initramfs),
		&words, qemu->directory, .input = qemu->input, .log = log, .watch = watch,
		.data = &w, .timeout_s = qemu->timeout_s,
	}, err);
	if (ret <= 0)
		return ret;
	messages = text_read(qemu->directory, "qemu");
	return error_set(err, -EIO, "QEMU exited with %d: %.500s", ret, messages ?: "");
}

int qemu_run(struct qemu *qemu, struct error *err)
{
	int ret = run_once(qemu, err);

	if (qemu->accel == qemu->fallback || task_was_stopped(ret) || qemu_is_up(qemu))
		return ret;
	qemu->accel = qemu->fallback;
	return run_once(qemu, err);
}
