#!/usr/bin/env python3
"""Write table.txt from the tables that LLVM 22 installs with its headers.

usage: generate.py "$(llvm-config-22 --includedir)" > table.txt

table.rs describes the format.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

TARGETS = ("amdgcn", "nvvm")
# Thousands of texture and matrix operations, which front ends declare with their attributes.
LEFT_OUT = re.compile(r"amdgcn\.image\.|nvvm\.(mma|suld|sust|tcgen05|tex|tld4|wmma)\.")

FIXED = {
    "Done": "isVoid",
    "METADATA": "Metadata",
    "TOKEN": "token",
    "PTR": "p0",
    "VARARG": "...",
}
OVERLOADS = ("?any", "?int", "?float", "?vector", "?ptr")
SPELLINGS = {"StrictFP": "strictfp", "Alignment": "align"}


class Tables:
    """The contents of IntrinsicImpl.inc."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.codes: dict[int, str] = {
            int(code): name for name, code in re.findall(r"IIT_(\w+) = (\d+),", text)
        }
        self.long_types = self.numbers("IIT_LongEncodingTable")

    def array(self, name: str) -> str:
        """Return the initializer of an array, without comments."""
        body = self.text.partition(f" {name}[] = {{")[2].partition("\n};")[0]
        return re.sub(r"/\*.*?\*/|//.*", "", body)

    def numbers(self, name: str) -> list[int]:
        """Return the decimal numbers of an array."""
        return [int(number) for number in re.findall(r"\d+", self.array(name))]

    def pairs(self, name: str) -> list[tuple[int, int]]:
        """Return the numbers of an array, two at a time."""
        numbers = self.numbers(name)
        return list(zip(numbers[::2], numbers[1::2], strict=True))

    def attribute_sets(self, function: str) -> list[str]:
        """Return the attributes that each case of a function makes."""
        body = self.text.partition(f"static AttributeSet {function}(")[2].partition(
            f"}} // {function}"
        )[0]
        cases = re.split(r"\n  case \d+:", body)[1:]
        return [
            " ".join(map(attribute, re.findall(r"Attribute::get.*", case)))
            for case in cases
        ]

    def types(self, entry: str) -> list[str]:
        """Return the result and parameter types of one entry of IIT_Table."""
        if "|" in entry:
            codes = iter(self.long_types[int(entry.partition("|")[2]) :])
        else:
            codes = iter(
                [int(digit, 16) for digit in reversed(entry.strip()[2:])] + [0, 0]
            )
        types = [self.decode(next(codes), codes)]
        while code := next(codes):
            types.append(self.decode(code, codes))
        return types

    def decode(self, code: int, rest: Iterator[int]) -> str:
        """Return the type that starts with `code` and goes on in `rest`."""
        name = self.codes[code]
        if re.fullmatch(r"V\d+", name):
            return name.lower() + self.decode(next(rest), rest)
        if re.fullmatch(r"(I|B?F)\d+", name):
            return name.lower()
        match name:
            case "ANYPTR":
                return f"p{next(rest)}"
            case "STRUCT":
                return "+".join(
                    [self.decode(next(rest), rest) for _ in range(next(rest) + 2)]
                )
            case "ARG":
                number, kind = divmod(next(rest), 8)
                return OVERLOADS[kind] if kind < len(OVERLOADS) else f"same:{number}"
            case "SAME_VEC_WIDTH_ARG":
                return f"shape:{next(rest) >> 3}:{self.decode(next(rest), rest)}"
            case "VEC_ELEMENT":
                return f"lane:{next(rest) >> 3}"
            case "ONE_NTH_ELTS_VEC_ARG":
                return f"part:{next(rest)}:{next(rest)}"
            case "VEC_OF_ANYPTRS_TO_ELT":
                next(rest)
                return f"?ptrs:{next(rest)}"
        return FIXED[name]


def attribute(call: str) -> str:
    """Return the table's word for one call that makes an attribute."""
    numbers = ",".join(re.findall(r"(?<=[ (])-?\d+", call))
    if "MemoryEffects" in call:
        return f"memory={numbers}"
    if "CaptureInfo::none" in call:
        return "captures=0"
    name = re.findall(r"Attribute::(\w+)", call)[1]
    return SPELLINGS.get(name, name.lower()) + (f"={numbers}" if numbers else "")


def rows(tables: Tables) -> Iterator[str]:
    """Yield the lines of the table."""
    targets = set(re.findall(r'\{"(\w+)"', tables.array("TargetInfos")))
    profiles = tables.attribute_sets("getIntrinsicFnAttributeSet")
    sets = tables.attribute_sets("getIntrinsicArgAttributeSet")
    positions, spans = (
        tables.pairs("ArgAttrIdTable"),
        tables.pairs("ArgAttributesInfoTable"),
    )
    intrinsics = re.findall(r"(\d+) << 8 \| (\d+), // llvm\.(\S+)", tables.text)
    used: dict[str, int] = {}
    for (profile, span, name), entry in zip(
        intrinsics, tables.array("IIT_Table").split(",")[:-1], strict=True
    ):
        target = name.partition(".")[0]
        if (target in targets and target not in TARGETS) or LEFT_OUT.match(name):
            continue
        types = tables.types(entry)
        start, count = spans[int(span)]
        for position, index in positions[start : start + count]:
            types[position] += " " + sets[index]
        function = profiles[int(profile)] if int(profile) < len(profiles) else ""
        yield ";".join([name, f"#{used.setdefault(function, len(used)):02}", *types])
    yield from (f"#{index:02};{function}" for function, index in used.items())


def main() -> None:
    """Print the table, sorted by its first column."""
    tables = Tables(Path(sys.argv[1], "llvm/IR/IntrinsicImpl.inc").read_text())
    print("\n".join(sorted(rows(tables), key=lambda row: row.partition(";")[0])))


if __name__ == "__main__":
    main()
