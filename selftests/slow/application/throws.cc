// SPDX-License-Identifier: GPL-2.0
// Exceptions cross its own functions and the C library's. It fails unless all are caught.
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#define KEPT __attribute__((noipa))

namespace shop {

KEPT int price(int item, const char *name)
{
	return item + (int)strlen(name);
}

KEPT int price(double weight)
{
	return (int)weight;
}

KEPT int check(int item)
{
	if (item % 2)
		throw std::range_error("odd");
	return price(item, "even");
}

KEPT int sell(int item)
{
	return check(item) + 1;
}

KEPT int compare(const void *, const void *)
{
	throw std::range_error("no order");
}

}

int main()
{
	int caught = 0, items[2] = {};

	for (int i = 0; i < 10; i++) {
		try {
			shop::sell(i);
			qsort(items, 2, sizeof(*items), shop::compare);
		} catch (const std::range_error &) {
			caught++;
		}
	}
	return caught != 10 || shop::price(1.5) != 1;
}
