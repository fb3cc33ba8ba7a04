// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "ktap.h"
#include "render/doc/text.h"
#include "render/json.h"
#include "util/alloc.h"
#include "util/cpulist.h"

static bool is(const char *got, const char *want)
{
	if (!strcmp(got, want))
		return true;
	printf("# got \"%s\"\n", got);
	return false;
}

static bool is_and_free(char *got, const char *want)
{
	bool same = is(got, want);

	free(got);
	return same;
}

static void numbers_have_three_digits(void)
{
	CHECK(is(text_duration(12.34).s, "12.3 ns"));
	CHECK(is(text_duration(999.7).s, "1.00 us"));
	CHECK(is(text_duration(-4.561e6).s, "-4.56 ms"));
	CHECK(is(text_duration(7.2e12).s, "7200 s"));
	CHECK(is(text_duration(NAN).s, "-"));
	CHECK(is(text_count(1004007).s, "1,004,007"));
	CHECK(is(text_count(12).s, "12") && is(text_count(0.25).s, "0.25"));
	CHECK(is(text_count(1.234e9).s, "1.23G") && is(text_count(NAN).s, "-"));
	CHECK(is(text_percent(0.04).s, "0.04%") && is(text_change(5.64).s, "+5.6%"));
}

static void names_cannot_steer_a_terminal(void)
{
	CHECK(is_and_free(text_escape("\033[2J\n\xff\xc2\x9b\xc0\x80 \u00e9\xe2"),
			  "\\x1b[2J\\x0a\\xff\\xc2\\x9b\\xc0\\x80 \u00e9\\xe2"));
}

static char *wrapped(const char *prefix, const char *words)
{
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	text_wrap(out, prefix, "%s", words);
	fclose(out);
	return text;
}

#define TEN "123456789 "
#define LONG "0123456789012345678901234567890123456789"

static void paragraphs_fit_72_columns(void)
{
	CHECK(is_and_free(wrapped("ab ", TEN TEN TEN TEN TEN TEN TEN "x"),
			  "ab " TEN TEN TEN TEN TEN TEN "123456789\n   x\n"));
	CHECK(is_and_free(wrapped("a ", LONG LONG),
			  "a " LONG "012345678901234567890123456789\n  0123456789\n"));
	CHECK(is_and_free(wrapped(LONG LONG, "x"),
			  LONG LONG "\n                                    x\n"));
}

static void json_is_always_valid(void)
{
	json_t *object = json_object();

	json_put_number(object, "\xff", NAN);
	json_put_number(object, "n", 1000);
	json_put_text(object, "s", "a\x80\n");
	CHECK(is_and_free(json_dumps(object, JSON_COMPACT),
			  "{\"\\\\xff\":null,\"n\":1000,\"s\":\"a\\\\x80\\n\"}"));
	json_decref(object);
}

static void cpu_lists_come_back_in_order(void)
{
	static const char *const bad[] = { "", "1,", "3-1", "-1", "0-", "1x", "0-99999999999", "1 2" };
	struct cpulist list;
	struct error err;

	CHECK(!cpulist_parse(&list, "16-17, 0-3,2,9\n", &err) && list.nr == 7);
	CHECK(cpulist_has(&list, 9) && !cpulist_has(&list, 8));
	CHECK(is_and_free(cpulist_format(&list), "0-3,9,16-17"));
	cpulist_clear(&list);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		CHECK(cpulist_parse(&list, bad[i], &err) && !list.nr);
}

int main(void)
{
	RUN(numbers_have_three_digits);
	RUN(names_cannot_steer_a_terminal);
	RUN(paragraphs_fit_72_columns);
	RUN(json_is_always_valid);
	RUN(cpu_lists_come_back_in_order);
	return ktap_done();
}
