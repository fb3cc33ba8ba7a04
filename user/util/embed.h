/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_EMBED_H
#define FNCOST_UTIL_EMBED_H

/* Define @name as the text of a file. Its path is from where the compiler runs. */
#define EMBED(name, path)								\
	__asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n"	\
		#name ": .incbin \"" path "\"\n.byte 0\n.popsection");	\
	extern const char (name)[] __attribute__((visibility("hidden")))

#endif
