// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/copies.h"
#include "import/bench/reader.h"
#include "import/bench/records.h"
#include "import/bench/variables.h"

#define CUT "its last line has no line end, so it may be cut short"
#define UNFINISHED "a run of it began and did not end"
#define DISORDERED "its lines are broken or out of order, as when copies print at once"
#define MIXED "different tests ran at once, and their results cannot be told apart"
#define BAD_JSON "its JSON is cut short or broken"
#define COMMA "it has a number like 1,234 or 1.234 that could be read in two ways"

/* What a subtest or setup action has said, since the last time that no copy was running. */
struct label {
	char *text;
	size_t times;
	bool disputed;		/* by copies that ran at once */
};

struct reader {
	struct record_sink sink;
	const struct definition *def;
	const struct transcript *t;
	struct results *results;
	struct variables variables;
	bool *from_record;	/* for each variable */
	bool *taken;		/* for each line: by a rule, or as part of a record */
	bool in_record;
	bool line_is_cut;
	struct label subtest, *setups;
	struct names subtests;	/* that it has had */
	bool names_in_doubt;
	/* Of a rule that ends in "result", for that result alone. */
	char *own_subtest;
	struct strlist own_setup;
	size_t running, copies;	/* begun and not ended; and begun since that was 0 */
	bool decimal_comma, point_in_doubt, comma_in_doubt;
	bool recognised;
	const char *refusal;
};

static void refuse(struct reader *r, const char *why)
{
	r->refusal = r->refusal ?: why;
}

static void complete_result(struct reader *r)
{
	struct strlist parts = {};
	char *setup;

	if (!r->results->keys.list.nr)
		return;
	for (size_t i = 0; i < r->def->nr_setups; i++)
		if (r->setups[i].text)
			strlist_add(&parts, r->setups[i].text);
	strlist_extend(&parts, &r->own_setup);
	setup = strlist_join(&parts, "\n");
	results_complete(r->results, r->def->name, r->own_subtest ?: r->subtest.text ?: "", setup);
	strlist_clear(&parts);
	free(setup);
}

static void label_clear(struct reader *r, struct label *label)
{
	if (label->text)
		complete_result(r);
	free(label->text);
	*label = (struct label){};
}

static void clear_labels(struct reader *r)
{
	label_clear(r, &r->subtest);
	for (size_t i = 0; i < r->def->nr_setups; i++)
		label_clear(r, &r->setups[i]);
}

/* Takes over @text. */
static void label_set(struct reader *r, struct label *label, char *text)
{
	if (!same_text(label->text, text)) {
		complete_result(r);
		label->disputed |= label->text && r->running && r->copies > 1;
	}
	free(label->text);
	label->text = text;
	label->times++;
}

static void begin(struct reader *r)
{
	if (!r->running++) {
		clear_labels(r);
		r->copies = 0;
	}
	r->copies++;
	r->recognised = true;
}

/* Nothing says which of several copies printed a result, so all must have had one setup. */
static void end(struct reader *r)
{
	if (!r->running || --r->running || r->copies == 1)
		return;
	for (const struct label *l = r->setups; l < r->setups + r->def->nr_setups; l++)
		if (l->disputed || (l->times && l->times < r->copies))
			refuse(r, MIXED);
}

static void take_fields(struct reader *r, const struct match *match)
{
	for (const struct field *f = match->fields; f < match->fields + match->nr; f++) {
		if (f->text)
			variables_set(&r->variables, f->variable, xstrndup(f->text, f->length));
		else
			variables_set_number(&r->variables, f->variable, f->number);
		r->comma_in_doubt |= !f->text && isnan(f->number);
		r->from_record[f->variable] = r->in_record;
	}
	r->decimal_comma |= match->decimal_comma;
	r->point_in_doubt |= match->point_in_doubt && !r->in_record;
}

static bool fits(struct reader *r, const struct pattern *pattern, const char *text)
{
	struct match match;

	if (!pattern_match(pattern, text, &match))
		return false;
	take_fields(r, &match);
	return true;
}

static char *expand(const struct reader *r, const char *text)
{
	return variables_expand(&r->variables, text, "");
}

static bool holds(struct reader *r, const struct action *action)
{
	char *text;
	bool yes;

	/* What is not there yet is below anything. */
	if (action->relation == '>')
		return variables_compute(&r->variables, action->left) >
		       fmax(variables_compute(&r->variables, action->right), -INFINITY);
	text = expand(r, action->left);
	yes = action->relation ? fits(r, &action->pattern, text) : *text;
	free(text);
	return yes;
}

static void put_metric(struct reader *r, const struct action *action)
{
	struct score figure = {
		.value = variables_compute(&r->variables, action->right),
		.weight = variables_compute(&r->variables, action->weight ?: "1"),
	};
	char *spelling, *key;

	r->recognised |= isfinite(figure.value) || r->comma_in_doubt;
	if (!isfinite(figure.value) || !(figure.weight > 0 && figure.weight <= MAX_VALUE) ||
	    (action->nonzero && !figure.value))
		return;
	spelling = variables_expand(&r->variables, action->left, " \t,[]");
	key = action->per ? expand(r, action->per) : NULL;
	figure.name = metric_parse(spelling, &figure.metric);
	if (*figure.name)
		results_put(r->results, &figure, key, action->last, action->combining);
	free(figure.name);
	free(spelling);
	free(key);
}

static void put_label(struct reader *r, const struct rule *rule, const struct action *action)
{
	char *text = expand(r, action->left);

	if (!rule->has_result && action->keyword == KEY_SETUP) {
		label_set(r, &r->setups[action->index], text);
	} else if (!rule->has_result) {
		names_add(&r->subtests, text);
		label_set(r, &r->subtest, text);
		r->names_in_doubt |= r->subtest.disputed;
	} else if (action->keyword == KEY_SETUP) {
		*array_push(r->own_setup.items, r->own_setup.nr) = text;
	} else {
		free(r->own_subtest);
		r->own_subtest = text;
	}
}

static bool act(struct reader *r, const struct rule *rule, size_t first);

static void loop(struct reader *r, const struct rule *rule, size_t i)
{
	char *text = expand(r, rule->actions[i].left);

	while (*text) {
		char *rest = fits(r, &rule->actions[i].pattern, text) ? expand(r, "{rest}") : NULL;

		if (!rest || strlen(rest) >= strlen(text)) {
			refuse(r, DISORDERED);
			free(rest);
			break;
		}
		free(text);
		text = rest;
		act(r, rule, i + 1);
	}
	free(text);
}

/* Returns whether the rule took the line: it did not, if it stopped before doing anything. */
static bool act(struct reader *r, const struct rule *rule, size_t first)
{
	bool acted = false;

	for (size_t i = first; i < rule->nr_actions; i++) {
		const struct action *action = &rule->actions[i];

		switch (action->keyword) {
		case KEY_METRIC:
			put_metric(r, action);
			break;
		case KEY_SUBTEST:
		case KEY_SETUP:
			put_label(r, rule, action);
			break;
		case KEY_RESULT:
			complete_result(r);
			break;
		case KEY_BEGIN:
			begin(r);
			break;
		case KEY_END:
			end(r);
			break;
		case KEY_SET:
			variables_set(&r->variables, action->index, expand(r, action->right));
			break;
		case KEY_LET:
			variables_set_number(&r->variables, action->index,
					     variables_compute(&r->variables, action->right));
			break;
		case KEY_IF:
			if (!holds(r, action))
				return acted;
			continue;
		case KEY_EXPECT:
			if (!holds(r, action))
				refuse(r, DISORDERED);
			break;
		default:
			loop(r, rule, i);
			return true;
		}
		acted = true;
	}
	return true;
}

static bool apply_rule(struct reader *r, const struct rule *rule, const char *line, bool *ran_out)
{
	struct match match;
	bool taken;
	size_t i;

	for (i = 0; i < rule->nr_patterns && !pattern_match(&rule->patterns[i], line, &match); i++)
		*ran_out |= match.ran_out;
	if (i == rule->nr_patterns)
		return false;
	variables_set(&r->variables, VARIABLE_LINE, xstrdup(line + strspn(line, " \t")));
	take_fields(r, &match);
	taken = act(r, rule, 0);
	if (taken && r->line_is_cut && match.ends_in_field)
		refuse(r, CUT);
	free(r->own_subtest);
	r->own_subtest = NULL;
	strlist_clear(&r->own_setup);
	return taken;
}

/* Returns whether any rule of that kind took @line. */
static bool apply_rules(struct reader *r, enum keyword kind, const char *line)
{
	bool taken = false, ran_out = false;

	for (size_t i = 0; i < r->def->nr_rules; i++)
		if (r->def->rules[i].keyword == kind)
			taken |= apply_rule(r, &r->def->rules[i], line, &ran_out);
	if (!taken && ran_out && r->line_is_cut && !r->in_record && kind == KEY_LINE)
		refuse(r, CUT);
	return taken;
}

/* A copy that starts to print while another is in mid-line shows there, if nowhere else. */
static bool hides_a_begin(const struct definition *def, const char *line)
{
	for (const struct rule *rule = def->rules; rule < def->rules + def->nr_rules; rule++)
		for (size_t i = 0; rule->has_begin && i < rule->nr_patterns; i++)
			if (pattern_ends_line(&rule->patterns[i], line))
				return true;
	return false;
}

static void take_line(struct record_sink *sink, size_t index, size_t start)
{
	struct reader *r = (struct reader *)sink;
	const char *line = r->t->lines.items[index] + start;
	bool damaged;

	r->line_is_cut = r->t->unterminated && index + 1 == r->t->lines.nr;
	variables_set_number(&r->variables, VARIABLE_LINE_NUMBER, (double)index + 1);
	if (r->def->form == FORM_JSON && definition_has_sign(r->def, line)) {
		r->recognised = true;
		refuse(r, BAD_JSON);
	}
	damaged = hides_a_begin(r->def, line) || apply_rules(r, KEY_REFUSE, line);
	r->taken[index] = !damaged && apply_rules(r, KEY_LINE, line);
	if (damaged || (!r->taken[index] && apply_rules(r, KEY_STRAY, line)))
		refuse(r, r->line_is_cut ? CUT : DISORDERED);
	variables_set(&r->variables, VARIABLE_PREVIOUS, xstrdup(line));
}

static void take_field(struct record_sink *sink, const char *key, const char *value)
{
	struct reader *r = (struct reader *)sink;
	char *line = key ? xasprintf("%s = %s", key, value) : xstrdup(RECORD_END);

	r->in_record = true;
	apply_rules(r, KEY_LINE, line);
	r->in_record = false;
	for (size_t i = 0; !key && i < r->def->variables.list.nr; i++)
		if (r->from_record[i])
			variables_set(&r->variables, i, NULL);
	free(line);
}

/* Different subtests ran at once, so only the setups of their results can tell them apart. */
static void drop_names(struct reader *r, size_t first)
{
	struct names setups = {};

	for (size_t i = first; i < r->results->nr; i++) {
		*r->results->items[i].name = '\0';
		names_add(&setups, r->results->items[i].setup);
	}
	if (setups.list.nr < r->subtests.list.nr)
		refuse(r, MIXED);
	names_clear(&setups);
}

static void read_all(struct reader *r)
{
	char *command = xstrndup(r->t->command, PATTERN_MAX_LINE);

	apply_rules(r, KEY_COMMAND, command);
	free(command);
	if (r->def->form == FORM_JSON && !records_of_json(r->t, &r->sink))
		refuse(r, BAD_JSON);
	if (r->def->form == FORM_TABLES && !records_of_tables(r->t, &r->sink))
		refuse(r, DISORDERED);
	for (size_t i = 0; r->def->form == FORM_LINES && i < r->t->lines.nr; i++)
		take_line(&r->sink, i, 0);
	if (r->recognised && !r->refusal && copies_broke_lines(&r->t->lines, r->taken))
		refuse(r, DISORDERED);
	if (r->running)
		refuse(r, UNFINISHED);
	if (r->comma_in_doubt || (r->decimal_comma && r->point_in_doubt))
		refuse(r, COMMA);
	complete_result(r);
}

const char *reader_run(const struct definition *def, const struct transcript *t,
		       struct results *results)
{
	struct reader r = { { take_field, take_line }, .def = def, .t = t, .results = results };
	size_t before = results->nr;

	variables_init(&r.variables, &def->variables);
	r.from_record = xcalloc(def->variables.list.nr, sizeof(*r.from_record));
	r.taken = memset(xcalloc(t->lines.nr + 1, sizeof(*r.taken)), true, t->lines.nr);
	r.setups = xcalloc(def->nr_setups + 1, sizeof(*r.setups));
	read_all(&r);
	if (r.names_in_doubt)
		drop_names(&r, before);
	if (r.refusal)
		results_truncate(results, before);
	clear_labels(&r);
	names_clear(&r.subtests);
	free(r.setups);
	free(r.from_record);
	free(r.taken);
	variables_clear(&r.variables);
	return r.recognised ? r.refusal : NULL;
}
