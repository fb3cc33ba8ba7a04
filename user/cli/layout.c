// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>

#include "binary/elf_debug.h"
#include "binary/image_file.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "import/load.h"
#include "render/html/html_pages.h"
#include "render/layout.h"
#include "util/alloc.h"
#include "util/file.h"

#define DEFAULT_LIMIT 10

struct request {
	const char *paths[NR_SIDES];
	const char *profile;
	const char *icache;
	const char *cpu;
	struct output output;
	struct layout_view view;
	struct layout_options options;
};

static int parse_format(const char *text, enum order_format *format, struct error *err)
{
	for (*format = 0; *format < NR_ORDER_FORMATS; ++*format)
		if (!strcmp(text, order_format_name(*format)))
			return 0;
	return error_set(err, -EINVAL, "--order-format takes symbols, sections or script, not '%s'",
			 text);
}

/* Returns PARSED, or the exit status. */
static int parse(int argc, char **argv, struct request *req)
{
	enum { OPT_PROFILE = 256, OPT_ICACHE, OPT_CPU, OPT_HOT, OPT_SUGGEST, OPT_ORDER, OPT_FORMAT };
	static const struct option options[] = {
		{ "profile", required_argument, NULL, OPT_PROFILE },
		{ "icache", required_argument, NULL, OPT_ICACHE },
		{ "cpu", required_argument, NULL, OPT_CPU },
		{ "hot", required_argument, NULL, OPT_HOT },
		{ "suggest", optional_argument, NULL, OPT_SUGGEST },
		{ "order", required_argument, NULL, OPT_ORDER },
		{ "order-format", required_argument, NULL, OPT_FORMAT },
		{ "limit", required_argument, NULL, 'n' },
		OUTPUT_OPTIONS,
		{}
	};
	unsigned int limit = DEFAULT_LIMIT;
	struct error err;
	int opt, status, ret = 0;

	while (!ret && (opt = getopt_long(argc, argv, ":n:o:h", options, NULL)) != -1) {
		switch (opt) {
		case OPT_PROFILE:
			req->profile = optarg;
			break;
		case OPT_ICACHE:
			req->icache = optarg;
			ret = icache_parse(&req->options.icache, optarg, &err);
			break;
		case OPT_CPU:
			req->cpu = optarg;
			ret = icache_of_cpu(&req->options.icache, optarg, &err);
			break;
		case OPT_HOT:
			ret = cli_parse_double("--hot", optarg, 0, 100, &req->options.hot_pct, &err);
			break;
		case OPT_SUGGEST:
		case OPT_ORDER:
			req->options.suggest = true;
			req->view.order_path = optarg ?: req->view.order_path;
			break;
		case OPT_FORMAT:
			ret = parse_format(optarg ?: "", &req->view.order_format, &err);
			break;
		case 'n':
			ret = cli_parse_uint("--limit", optarg, 0, INT_MAX, &limit, &err);
			break;
		default:
			status = output_take_option(&req->output, opt, argv);
			if (status != PARSED)
				return status;
		}
	}
	if (ret)
		return cli_usage("%s", err.msg);
	if (argc - optind != 2)
		return cli_usage("layout takes two builds, A and B: recordings, ELF files or System.map files%s",
				 req->options.suggest ? ". The file for the order goes after --order" : "");
	if (req->view.order_format != ORDER_SYMBOLS && !req->view.order_path)
		return cli_usage("--order-format needs --order FILE");
	req->view.limit = limit ?: INT_MAX;
	req->paths[BASE] = argv[optind];
	req->paths[NEW] = argv[optind + 1];
	return PARSED;
}

static int check_outputs(const struct request *req, struct error *err)
{
	const char *const files[] = {
		req->view.order_path, req->output.path, req->paths[BASE], req->paths[NEW],
		req->profile,
	};

	for (size_t out = 0; out < 2; out++)
		for (size_t i = out + 1; i < ARRAY_SIZE(files); i++)
			if (files[out] && files[i] &&
			    (file_is_same(files[out], files[i]) || !strcmp(files[out], files[i])))
				return error_set(err, -EINVAL,
						 "%s would be overwritten: choose another name for the %s",
						 files[i], out ? "report" : "order");
	return cli_output_check(files[0], err) ?: cli_output_check(files[1], err);
}

/* --icache counts most, then --cpu, and then the recordings, B's before A's. */
static int choose_icache(struct request *req, const struct image *a, const struct image *b,
			 struct error *err)
{
	const struct recording *const *profiles = req->options.profiles;
	const struct recording *recs[] = { b->rec, a->rec, profiles[NEW] ?: profiles[BASE] };
	struct icache *icache = &req->options.icache;

	*icache = icache_default(b->arch ?: a->arch);
	for (size_t i = 0; i < ARRAY_SIZE(recs); i++)
		if (recs[i] && icache_of_recording(icache, recs[i]))
			break;
	return (req->cpu ? icache_of_cpu(icache, req->cpu, err) : 0) ?:
	       (req->icache ? icache_parse(icache, req->icache, err) : 0);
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

static int report(const struct request *req, const struct layout *layout, struct error *err)
{
	FILE *out;
	int ret;

	if (req->view.order_path) {
		ret = cli_output_open(req->view.order_path, &out, err);
		if (ret)
			return ret;
		layout_print_order(out, layout, req->view.order_format);
		ret = cli_output_close(out, err);
		if (ret)
			return ret;
	}
	ret = cli_output_open(req->output.path, &out, err);
	if (ret)
		return ret;
	if (req->output.format == OUTPUT_JSON)
		layout_print_json(out, layout, &req->view);
	else if (req->output.format == OUTPUT_HTML)
		layout_print_html(out, layout, &req->view);
	else
		layout_print_text(out, layout, &req->view);
	return cli_output_close(out, err);
}

static int analyse(struct request *req, const struct image *a, const struct image *b,
		   const struct recording *profile, struct error *err)
{
	const struct recording **profiles = req->options.profiles;
	struct layout layout = {};
	int ret;

	profiles[BASE] = !profile && a->kind == IMAGE_RECORDING ? a->rec : NULL;
	profiles[NEW] = !profile && b->kind == IMAGE_RECORDING ? b->rec : profile;
	if (req->options.suggest && !profiles[BASE] && !profiles[NEW])
		return error_set(err, -EINVAL, "--suggest has to know what is hot: give --profile");
	ret = choose_icache(req, a, b, err) ?: layout_compare(&layout, a, b, &req->options, err);
	if (!ret) {
		find_source(&layout);
		ret = report(req, &layout, err);
	}
	layout_clear(&layout);
	return ret;
}

static int run(int argc, char **argv)
{
	struct request req = { .options.hot_pct = DEFAULT_HOT_PCT };
	struct image_file files[NR_SIDES] = {};
	struct recording *profile = NULL;
	int ret = parse(argc, argv, &req);
	struct error err;

	if (ret != PARSED)
		return ret;
	ret = check_outputs(&req, &err) ?: image_file_open(req.paths[BASE], &files[BASE], &err) ?:
	      image_file_open(req.paths[NEW], &files[NEW], &err);
	if (!ret && req.profile)
		ret = recording_load(req.profile, &profile, &err);
	if (!ret) {
		ret = analyse(&req, &files[BASE].image, &files[NEW].image, profile, &err);
		if (profile)
			recording_destroy(profile);
	}
	image_file_close(&files[BASE]);
	image_file_close(&files[NEW]);
	return ret ? cli_fail(&err) : STATUS_OK;
}

const struct command layout_command = {
	.name = "layout",
	.summary = "explain a slowdown in code that only moved",
	.help =
"Usage: fncost layout A B [OPTION]...\n"
"\n"
"Show how hot code moved from build A to build B, what moved it, and what\n"
"that does to the instruction cache, loops and jumps. A and B are\n"
"recordings, System.map files or, for the most detail, ELF files.\n"
"\n"
"      --profile FILE     what is hot: a recording, or a CSV with the columns\n"
"                         function and calls (default: A and B, if recordings)\n"
"      --icache SIZE,WAYS,LINE\n"
"                         the L1I, as in 32K,8,64 (default: the recording's)\n"
"      --cpu NAME         or that of skylake, cascadelake, icelake,\n"
"                         sapphirerapids, zen2 to zen4, neoverse-n1, -n2, -v1,\n"
"                         -v2, power9 or power10\n"
"      --hot PCT          hot is this part of the top function's calls\n"
"                         (default 0.1)\n"
"      --suggest[=FILE]   add what to try, and a function order with its gain\n"
"      --order FILE       the same as --suggest=FILE: write the order there\n"
"      --order-format F   symbols (default), for lld's --symbol-ordering-file;\n"
"                         sections, for gold's --section-ordering-file; or\n"
"                         script, for GNU ld's -T\n"
"  -n, --limit N          the length of the lists (default 10; 0 for all)\n"
"      --json             print one JSON object\n"
"      --html             print one HTML page, with charts\n"
"  -o, --output FILE      write the report there\n"
"\n"
"Example:\n"
"  fncost layout old/vmlinux new/vmlinux --profile base.fnc --order hot.txt\n",
	.error_status = STATUS_ERROR,
	.run = run,
};
