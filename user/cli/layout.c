// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "binary/api.h"
#include "cli/cli.h"
#include "import/api.h"
#include "render/api.h"
#include "util/api.h"

#define DEFAULT_LIMIT 10

static struct layout_options request = { .hot_pct = DEFAULT_HOT_PCT };
static struct layout_view view;
static const char *profile_path, *icache_text, *cpu_name;

/* These two are only tried out here, and take effect in choose_icache(). */
static int parse_icache(const struct opt *opt, const char *text, struct error *err)
{
	return icache_parse(&request.icache, text, err) ?: opt_text(opt, text, err);
}

static int parse_cpu(const struct opt *opt, const char *text, struct error *err)
{
	return icache_of_cpu(&request.icache, text, err) ?: opt_text(opt, text, err);
}

static int parse_order(const struct opt *opt, const char *text, struct error *err)
{
	request.suggest = true;
	return text ? opt_text(opt, text, err) : 0;
}

static int parse_format(const struct opt *opt, const char *text, struct error *err)
{
	enum order_format *format = opt->to;

	for (*format = 0; *format < NR_ORDER_FORMATS; ++*format)
		if (!strcmp(text, order_format_name(*format)))
			return 0;
	return error_set(err, -EINVAL, "--order-format takes symbols, sections or script, not '%s'",
			 text);
}

static const struct opt options[] = {
	{ "profile", 0, "FILE",
	  "what is hot: a recording, or a CSV with the columns function and calls (default: A and B, if recordings)",
	  OPT_TEXT(profile_path), .input = true },
	{ "icache", 0, "SIZE,WAYS,LINE", "the L1I, as in 32K,8,64 (default: the recording's)",
	  parse_icache, .to = &icache_text },
	{ "cpu", 0, "NAME",
	  "or that of skylake, cascadelake, icelake, sapphirerapids, zen2 to zen4, neoverse-n1, -n2, -v1, -v2, power9 or power10",
	  parse_cpu, .to = &cpu_name },
	{ "hot", 0, "PCT", "hot is this part of the top function's calls (default: 0.1)",
	  OPT_NUMBER(request.hot_pct), .max = 100 },
	{ "suggest", 0, "FILE", "add what to try, and a function order with its gain",
	  parse_order, .to = &view.order_path, .optional = true },
	{ "order", 0, "FILE", "the same as --suggest=FILE: write the order there",
	  parse_order, .to = &view.order_path },
	{ "order-format", 0, "F",
	  "symbols   for lld's --symbol-ordering-file (default)\n"
	  "sections  for gold's --section-ordering-file\n"
	  "script    for GNU ld's -T",
	  parse_format, .to = &view.order_format },
	{ OUTPUT("limit json html output") },
	{}
};

/* --icache counts most, then --cpu, and then the recordings, B's before A's. */
static int choose_icache(const struct image *a, const struct image *b, struct error *err)
{
	const struct recording *const *profiles = request.profiles;
	const struct recording *recs[] = { b->rec, a->rec, profiles[NEW] ?: profiles[BASE] };
	struct icache *icache = &request.icache;

	*icache = icache_default(b->arch ?: a->arch);
	for (size_t i = 0; i < ARRAY_SIZE(recs); i++)
		if (recs[i] && icache_of_recording(icache, recs[i]))
			break;
	return (cpu_name ? icache_of_cpu(icache, cpu_name, err) : 0) ?:
	       (icache_text ? icache_parse(icache, icache_text, err) : 0);
}

static void find_source(struct layout *layout)
{
	struct shift *shift = &layout->first_shift;

	for (int side = NEW; shift->name && !shift->source && side >= BASE; side--) {
		const struct image *image = layout->images[side];
		uint64_t address;

		if (!image->elf || shift->function[side] < 0)
			continue;
		address = image->origin +
			  (uint64_t)image_function(image, (size_t)shift->function[side])->offset;
		for (size_t i = 0; i < image->elf->nr_functions; i++) {
			if (image->elf->functions[i].address == address) {
				shift->source = elf_debug_source(image->elf, &image->elf->functions[i]);
				break;
			}
		}
	}
}

static int report(const struct layout *layout, struct error *err)
{
	FILE *out;

	if (view.order_path) {
		layout_print_order(output_open_file(view.order_path), layout, view.order_format);
		if (output_close(err))
			return -EIO;
	}
	view.limit = cli_output.limit ?: DEFAULT_LIMIT;
	out = output_open();
	if (cli_output.format == OUTPUT_JSON)
		layout_print_json(out, layout, &view);
	else
		layout_print(out, layout, &view, output_doc_format());
	return 0;
}

static int analyse(const struct image *a, const struct image *b, const struct recording *profile,
		   struct error *err)
{
	const struct recording **profiles = request.profiles;
	struct layout layout = {};
	int ret;

	profiles[BASE] = !profile && a->kind == IMAGE_RECORDING ? a->rec : NULL;
	profiles[NEW] = !profile && b->kind == IMAGE_RECORDING ? b->rec : profile;
	if (request.suggest && !profiles[BASE] && !profiles[NEW])
		return error_set(err, -EINVAL, "--suggest has to know what is hot: give --profile");
	ret = choose_icache(a, b, err) ?: layout_compare(&layout, a, b, &request, err);
	if (!ret) {
		find_source(&layout);
		ret = report(&layout, err);
	}
	layout_clear(&layout);
	return ret;
}

static int run(const struct strlist *builds, struct error *err)
{
	struct image_file files[NR_SIDES] = {};
	struct recording *profile = NULL;
	int ret;

	if (builds->nr != NR_SIDES)
		return cli_usage("layout takes two builds, A and B: recordings, ELF files or System.map files%s",
				 request.suggest ? ". The file for the order goes after --order" : "");
	if (view.order_format != ORDER_SYMBOLS && !view.order_path)
		return cli_usage("--order-format needs --order FILE");
	ret = output_check_apart(view.order_path, "--order", err) ?:
	      output_check(view.order_path, err) ?:
	      image_file_open(builds->items[BASE], &files[BASE], err) ?:
	      image_file_open(builds->items[NEW], &files[NEW], err) ?:
	      (profile_path ? recording_load(profile_path, &profile, err) : 0) ?:
	      analyse(&files[BASE].image, &files[NEW].image, profile, err);
	recording_destroy(profile);
	image_file_close(&files[BASE]);
	image_file_close(&files[NEW]);
	return ret;
}

const struct command layout_command = {
	.name = "layout",
	.summary = "explain a slowdown in code that only moved",
	.usage = "fncost layout A B [OPTION]...\n",
	.about = "Show how hot code moved from build A to build B, what moved it, and what\n"
		 "that does to the instruction cache, loops and jumps. A and B are\n"
		 "recordings, System.map files or, for the most detail, ELF files.\n",
	.examples = "fncost layout old/vmlinux new/vmlinux --profile base.fnc --order hot.txt\n",
	.options = options,
	.run = run,
};
