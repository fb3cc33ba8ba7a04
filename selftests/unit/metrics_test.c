// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "ktap.h"
#include "render/metrics.h"

#define ODD "f\"} 1\n# EOF\n\\\033\xff"
#define SHOWN "\"f\\\"} 1\\\\x0a# EOF\\\\x0a\\\\\\\\x1b\\\\xff\""

static void names_stay_in_their_labels(void)
{
	static const struct status status = {
		.release = ODD,
		.alert = { .firing = true, .causes = { { .function = ODD } }, .nr_causes = 1 },
		.functions = { { ODD, 7 } },
		.nr_functions = 1,
	};

	for (enum metrics_format format = 0; format <= METRICS_PROMETHEUS; format++) {
		size_t size;
		char *text;
		FILE *out = open_memstream(&text, &size);

		metrics_render(out, &status, format);
		fclose(out);
		CHECK_CONTAINS(text, "\nfncost_kernel_info{release=" SHOWN ",");
		CHECK_CONTAINS(text, "\nfncost_calls_total{function=" SHOWN "} 7\n");
		CHECK_CONTAINS(text, "\nfncost_cause_ratio{rank=\"1\",function=" SHOWN ",");
		free(text);
	}
}

int main(void)
{
	RUN(names_stay_in_their_labels);
	return ktap_done();
}
