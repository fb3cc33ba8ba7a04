#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The netlink specification and the uapi header agree on every name, number and layout."""
import re
import subprocess
import sys

import yaml

HEADER = "uapi/fncost.h"
SIZES = {"u32": 4, "s32": 4, "u64": 8}


def c_name(*words):
    return "_".join(("fncost",) + words).replace("-", "_")


def numbers(spec):
    for item in spec["definitions"]:
        if item["type"] == "const":
            yield c_name(item["name"]).upper(), item["value"]
        for value, entry in enumerate(item.get("entries", [])):
            yield c_name(item["name"], entry["name"]).upper(), value
    for group in spec["attribute-sets"]:
        prefix = ("a",) if group["name"] == spec["name"] else ("a", group["name"])
        for value, attribute in enumerate(group["attributes"], 1):
            yield c_name(*prefix, attribute["name"]).upper(), value
        yield c_name(*prefix, "max").upper(), len(group["attributes"])
    for value, operation in enumerate(spec["operations"]["list"], 1):
        yield c_name("cmd", operation["name"]).upper(), value
    yield "FNCOST_CMD_MAX", len(spec["operations"]["list"])
    yield "FNCOST_FAMILY_VERSION", spec["version"]


def layouts(spec):
    for item in spec["definitions"]:
        if item["type"] != "struct":
            continue
        struct, offset = "struct " + c_name(item["name"]), 0
        for member in item["members"]:
            yield f"__builtin_offsetof({struct}, {member['name'].replace('-', '_')})", offset
            offset += SIZES[member["type"]]
        yield f"sizeof({struct})", offset


def compiles(pairs):
    source = "".join(f'_Static_assert({name} == {value}, "");\n' for name, value in pairs)
    result = subprocess.run(["cc", "-fsyntax-only", "-include", HEADER, "-xc", "-"],
                            input=source, text=True, capture_output=True, check=False)
    for line in result.stderr.splitlines():
        print("#", line)
    return result.returncode == 0


def main():
    with open("Documentation/netlink/fncost.yaml", encoding="utf-8") as file:
        spec = yaml.safe_load(file)
    with open(HEADER, encoding="utf-8") as file:
        declared = set(re.findall(r"\bFNCOST_[A-Z0-9_]+", file.read())) - {"FNCOST_FAMILY_NAME"}
    results = {
        "numbers": compiles(numbers(spec)),
        "layouts": compiles(layouts(spec)),
        "nothing_undocumented": declared == {name for name, _ in numbers(spec)},
    }
    print("KTAP version 1")
    for number, (name, passed) in enumerate(results.items(), 1):
        print("ok" if passed else "not ok", number, name)
    print(f"1..{len(results)}")
    return 0 if all(results.values()) else 1


sys.exit(main())
