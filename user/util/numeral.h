/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers as spreadsheets spell them: 1234.5, "1,234.5", "1.234,5", "1 234,5". */
#ifndef FNCOST_UTIL_NUMERAL_H
#define FNCOST_UTIL_NUMERAL_H

/* The decimal mark that @text proves, '.' or ','; or 0, as for "12" and "1,234". */
char numeral_mark(const char *text);

/*
 * @mark is the decimal mark to assume where @text could have either, or 0.
 * Returns -EINVAL if it is no finite number, and -EDOM if it stays ambiguous.
 */
int numeral_parse(const char *text, char mark, double *value);

#endif
