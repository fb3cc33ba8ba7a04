# SPDX-License-Identifier: GPL-2.0
# Turns "fncost COMMAND --help" into a man page. Needs -v command, summary and version.

function escape(text) {
	gsub(/\\/, "\\\\e", text)
	gsub(/-/, "\\\\-", text)
	gsub(/'/, "\\\\(aq", text)
	return "\\&" text
}

function trim(text) {
	sub(/^ +/, "", text)
	return text
}

function enter(name) {
	if (section != name)
		print ".SH " name
	section = name
}

function end_block() {
	if (block == "literal")
		print ".EE"
	block = ""
}

function literal(text) {
	if (block != "literal")
		print ".PP\n.EX"
	block = "literal"
	print escape(text)
}

BEGIN {
	printf ".TH FNCOST\\-%s 1 \"\" \"fncost %s\" \"fncost manual\"\n", toupper(command), version
	printf ".SH NAME\nfncost\\-%s \\- %s\n", command, summary
	enter("SYNOPSIS")
}

/^$/ {
	end_block()
	if (section == "SYNOPSIS")
		enter("DESCRIPTION")
	next
}

section == "SYNOPSIS" {
	literal(substr($0, 8))
	next
}

/^Examples?:$/ {
	enter("EXAMPLES")
	next
}

# An option, its value in capitals, and what it does.
section != "EXAMPLES" && match($0, /^(  -[A-Za-z](, --[a-z0-9-]+)?|  ( +)?--[a-z0-9-]+)( [A-Z][^ ]*)?/) &&
index($0, "-") < 9 {
	end_block()
	enter("OPTIONS")
	printf ".TP\n\\fB%s\\fR\n", escape(trim(substr($0, 1, RLENGTH)))
	if (length($0) > RLENGTH)
		print escape(trim(substr($0, RLENGTH + 1)))
	block = "option"
	next
}

/^ / && block == "option" {
	print escape(trim($0))
	next
}

/^ / {
	literal(substr($0, 3))
	next
}

{
	if (block != "text") {
		end_block()
		print ".PP"
	}
	block = "text"
	print escape($0)
}

END {
	end_block()
	print ".SH SEE ALSO\n.BR fncost (1)"
}
