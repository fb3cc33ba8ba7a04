// SPDX-License-Identifier: GPL-2.0
#include "render/doc/api.h"
#include "render/doctor.h"
#include "render/json.h"

static const char *const severity_names[] = {
	[FINDING_OK] = "ok",
	[FINDING_WARN] = "warn",
	[FINDING_FAIL] = "fail",
};

void doctor_print_text(FILE *out, const struct findings *findings)
{
	size_t failures = findings_count(findings, FINDING_FAIL);
	char label[32];

	for (size_t i = 0; i < findings->nr; i++) {
		const struct finding *finding = &findings->items[i];

		snprintf(label, sizeof(label), "%-5s %-10s ", severity_names[finding->severity],
			 finding->name);
		text_wrap(out, label, "%s", finding->detail);
		snprintf(label, sizeof(label), "%-5s %-10s ", "", "  fix:");
		if (finding->fix)
			text_wrap(out, label, "%s", finding->fix);
	}
	if (failures)
		fprintf(out, "\n%s: %zu check%s failed.\n", findings->verified ?
			"Not all that is measured here holds" : "Recording cannot work here", failures,
			text_plural(failures));
	else
		fputs("\nReady to record.\n", out);
}

static json_t *finding_json(const struct finding *finding)
{
	return json_pack("{s:o s:s s:o s:o}", "name", json_text(finding->name),
			 "status", severity_names[finding->severity],
			 "detail", json_text(finding->detail),
			 "fix", json_text(finding->fix));
}

void doctor_print_json(FILE *out, const struct findings *findings)
{
	json_t *checks = json_array_of(i, findings->nr, finding_json(&findings->items[i]));

	json_print(out, json_pack("{s:b s:o s:o}", "ready", !findings_count(findings, FINDING_FAIL),
				  "resolution_pct", json_measured(findings->resolution_pct),
				  "checks", checks));
}
