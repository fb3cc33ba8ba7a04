// SPDX-License-Identifier: GPL-2.0
// Sorting, filtering and zooming. A page reads without them. After an edit, see html.c.
"use strict";

const FILTER_FROM_ROWS = 6;
const MIN_NAMED_PCT = 2.5;
const collator = new Intl.Collator("en", { numeric: true });

// Numbers go largest first on the first click. What was not measured is always last.
function sortBy(table, heading) {
	const numeric = heading.classList.contains("n");
	const order = heading.getAttribute("aria-sort");
	const descending = order ? order === "ascending" : numeric;
	const rows = Array.from(table.tBodies[0].rows, row => {
		const cell = row.cells[heading.cellIndex];

		return { row, key: numeric ? parseFloat(cell.dataset.v) : cell.textContent };
	});

	rows.sort((a, b) => Number.isNaN(a.key) - Number.isNaN(b.key) ||
		  (descending ? -1 : 1) * (numeric ? a.key - b.key : collator.compare(a.key, b.key)));
	table.tBodies[0].replaceChildren();
	for (const { row } of rows)
		table.tBodies[0].append(row);
	for (const other of heading.parentNode.cells)
		other.removeAttribute("aria-sort");
	heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

// A row stays if it has every word.
function addFilter(table) {
	const [bar, input, count] = ["div", "input", "output"].map(tag => document.createElement(tag));
	const rows = Array.from(table.tBodies[0].rows, row => ({
		row, text: Array.from(row.cells, cell => cell.textContent).join(" ").toLowerCase(),
	}));

	input.type = "search";
	input.placeholder = input.ariaLabel = "Filter rows";
	input.addEventListener("input", () => {
		const words = input.value.toLowerCase().split(/\s+/);

		for (const { row, text } of rows)
			row.hidden = !words.every(word => text.includes(word));
		count.value = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length} rows`;
	});
	count.value = `${rows.length} rows`;
	bar.className = "filter";
	bar.append(input, count);
	table.parentNode.before(bar);
}

for (const table of document.querySelectorAll("table")) {
	for (const heading of table.tHead.rows[0].cells) {
		const button = document.createElement("button");

		button.append(...heading.childNodes);
		heading.append(button);
		heading.addEventListener("click", () => sortBy(table, heading));
	}
	if (table.tBodies[0].rows.length >= FILTER_FROM_ROWS)
		addFilter(table);
}

// A click stretches a frame of a flame graph, and those above and below it, to the full width.
for (const flame of document.querySelectorAll(".flame")) {
	const frames = Array.from(flame.children, node => ({
		node, x: parseFloat(node.getAttribute("x")), width: parseFloat(node.getAttribute("width")),
	}));
	const whole = { x: 0, width: 100 };
	let chosen = whole;

	for (const frame of frames) {
		frame.node.addEventListener("click", () => {
			const place = x => Math.min(Math.max((x - chosen.x) / chosen.width, 0), 1) * 100;

			chosen = chosen === frame ? whole : frame;
			for (const { node, x, width } of frames) {
				const shown = place(x + width) - place(x);

				node.setAttribute("x", `${place(x)}%`);
				node.setAttribute("width", `${shown}%`);
				node.classList.toggle("narrow", shown < MIN_NAMED_PCT);
			}
		});
	}
}
