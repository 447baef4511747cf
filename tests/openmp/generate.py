#!/usr/bin/env python3
"""Prints a self-checking C program of random kernels. The same seed gives the same program.

Each kernel is written twice, with its directives and without, and the two must leave the same state. No kernel has a
race, and none depends on the number of threads. With --host, the kernels are plain functions with parallel regions.
"""

import argparse
import random
import re
from dataclasses import dataclass, field

PRELUDE = """\
#include <omp.h>
int printf(const char *, ...);
enum { N = 150, TEAMS = 3 };
typedef struct { unsigned g[8], a[N], b[N]; } State;
static int reference_level;
"""

OPAQUE = """\
void tally(int *);
#pragma omp begin assumes no_openmp
void tally_no_openmp(int *);
#pragma omp end assumes
int peek(int *);
void add_elsewhere(int *, int, int);
"""

REFERENCE_OPAQUE = """\
static void reference_tally(int *p) { ++*p; }
static void reference_tally_no_openmp(int *p) { ++*p; }
static int reference_peek(int *p) { return *p; }
static void reference_add_elsewhere(int *v, int n, int k) { while (n--) v[n] += k; }
"""

# `@name` is a function that exists in both versions. `PARALLEL ... {` and `} END` enclose a region.
HELPERS = """\
__attribute__((noinline)) static unsigned @mix(unsigned x, unsigned y) { return x * 31 + (y >> 3); }
__attribute__((noinline)) static void @bump(unsigned *p, unsigned by) { *p = *p * 3 + by; }
__attribute__((noinline)) static unsigned @swap(unsigned *p, unsigned x) { unsigned old = *p; *p = x; return old; }
__attribute__((noinline)) static unsigned @depth(void) { return LEVEL; }
__attribute__((noinline)) static unsigned @scratch(unsigned x) { unsigned own = x; @bump(&own, 5); return own; }
__attribute__((noinline)) static void @spread(unsigned *v, int n, unsigned k) {
PARALLEL for
for (int i = 0; i < n; i++) v[i] += k + LEVEL;
END
}
static void @descend(unsigned *v, unsigned steps) {
unsigned weight = steps * 7 + v[1];
if (steps) @descend(v, steps - 1);
PARALLEL for
for (int i = 0; i < N; i++) v[i] += weight;
END
}
"""

CHECK = """\
static int check(int number, void (*kernel)(State *), void (*reference)(State *)) {
  State got[TEAMS], want[TEAMS];
  unsigned *g = (unsigned *)got, *w = (unsigned *)want, words = sizeof got / sizeof *g;
  for (unsigned i = 0; i < words; i++) g[i] = w[i] = (i + number) * 2654435761u >> 7;
  kernel(got), reference(want);
  for (unsigned i = 0; i < words; i++)
    if (g[i] != w[i]) return printf("kernel %d, word %u: got %u, want %u\\n", number, i, g[i], w[i]);
  return 0;
}
"""


@dataclass
class Writer:
    """Writes the sequential part of one kernel."""

    rng: random.Random
    is_host: bool
    calls_opaque: bool
    scalars: list[str] = field(default_factory=list)
    names: int = 0

    def fresh(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def place(self) -> str:
        cells = [
            f"s->g[{self.rng.randrange(8)}]",
            f"s->{self.rng.choice('ab')}[{self.rng.randrange(150)}]",
        ]
        return self.rng.choice(
            self.scalars if self.scalars and self.rng.random() < 0.5 else cells
        )

    def value(self, leaves: list[str] | None = None, depth: int = 2) -> str:
        if depth and self.rng.random() < 0.6:
            forms = [
                "({} + {})",
                "({} ^ {})",
                "({} * 5 - {})",
                "@mix({}, {})",
                "(@scratch({}) + {})",
            ]
            return self.rng.choice(forms).format(
                self.value(leaves, depth - 1), self.value(leaves, depth - 1)
            )
        if self.rng.random() < 0.25:
            return self.rng.choice(
                [f"{self.rng.randrange(100)}u", "(unsigned)LEVEL", "@depth()"]
            )
        return self.rng.choice(leaves) if leaves else self.place()

    def block(self, depth: int) -> str:
        outer = len(self.scalars)
        statements = [
            self.statement(depth) for _ in range(self.rng.randint(1, 2 + 2 * depth))
        ]
        del self.scalars[outer:]
        return "{\n" + "\n".join(statements) + "\n}"

    def statement(self, depth: int) -> str:
        kinds = [
            self.declare,
            self.declare,
            self.write,
            self.write,
            self.call,
            self.region,
            self.region,
        ]
        if depth and self.rng.random() < 0.25:
            if self.rng.random() < 0.5:
                return f"if ({self.value()} & 4) {self.block(depth - 1)} else {self.block(depth - 1)}"
            counter = self.fresh()
            return f"for (int {counter} = 0; {counter} < 2; {counter}++) {self.block(depth - 1)}"
        return self.rng.choice(kinds)()

    def declare(self) -> str:
        name, value, place = self.fresh(), self.value(), self.place()
        if self.rng.random() < 0.2:
            self.scalars += [f"{name}[0]", f"{name}[s->g[0] & 1]"]
            return f"unsigned {name}[2] = {{{value}, {place}}};"
        self.scalars.append(name)
        forms = [
            value,
            value,
            f"@swap(&{place}, {value})",
            f"__atomic_fetch_add(&{place}, 3, __ATOMIC_RELAXED)",
        ]
        return f"unsigned {name} = {self.rng.choice(forms)};"

    def write(self) -> str:
        place, value = self.place(), self.value()
        moves = [
            "__builtin_memmove(s->a, s->a + 1, 160);",
            "__builtin_memcpy(s->b + 9, s->g, 32);",
        ]
        return self.rng.choice(
            [f"{place} = {value};", f"{place} += {value};", self.rng.choice(moves)]
        )

    def call(self) -> str:
        place, value, array = self.place(), self.value(), f"s->{self.rng.choice('ab')}"
        calls = [
            f"@bump(&{place}, {value});",
            f"@spread({array}, N, {value});",
            f"@descend({array}, s->g[1] % 3);",
        ]
        if self.calls_opaque:
            calls += [
                f"@tally((int *)&{place});",
                f"@tally_no_openmp((int *)&{place});",
            ]
            calls += [
                f"s->g[2] += @peek((int *)&{place});",
                f"@add_elsewhere((int *){array}, N, 1);",
            ]
        return self.rng.choice(calls)

    def region(self) -> str:
        out, other = self.rng.sample(["s->a", "s->b"], 2)
        leaves = [
            "(unsigned)i",
            f"{other}[N - 1 - i]",
            f"{out}[i]",
            f"s->g[{self.rng.randrange(8)}]",
            *self.scalars,
        ]
        value, loop = self.value(leaves), "for (int i = 0; i < N; i++)"
        match self.rng.randrange(8):
            case 0:
                total = self.fresh()
                self.scalars.append(total)
                return f"unsigned {total} = 1;\nPARALLEL for reduction(+ : {total})\n{loop} {total} += {value};\nEND"
            case 1:
                steps = [
                    f"#pragma omp for\n{loop} {out}[i] = {value};",
                    f"#pragma omp single\ns->g[3] += {out}[N - 1];",
                ]
                steps.append(f"#pragma omp for\n{loop} {other}[i] += s->g[3];")
                return "PARALLEL\n{\n" + "\n".join(steps) + "\n}\nEND"
            case 2:
                body = self.rng.choice(
                    [f"@bump(&{out}[i], {value});", f"@spread(&{out}[i], 1, {value});"]
                )
                return f"PARALLEL for\n{loop} {body}\nEND"
        copied = [f"firstprivate({name})" for name in self.scalars if "[" not in name][
            -1:
        ]
        clauses = [
            "",
            "",
            "",
            "schedule(static, 3)",
            "num_threads(32)",
            "if (s->g[4] & 1)",
        ]
        # The judge cannot link a dynamic schedule with the device runtime.
        clauses += ["schedule(dynamic, 7)"] * self.is_host
        return f"PARALLEL for {self.rng.choice(clauses + copied * 2)}\n{loop} {out}[i] = {value};\nEND"


def with_directives(text: str) -> str:
    text = text.replace("PARALLEL", "#pragma omp parallel").replace("\nEND", "")
    return text.replace("@", "").replace("LEVEL", "omp_get_level()")


def without_directives(text: str) -> str:
    text = re.sub(
        r"(?m)^PARALLEL.*", "reference_level++;", re.sub(r"(?m)^#pragma.*", "", text)
    )
    return (
        text.replace("END", "reference_level--;")
        .replace("@", "reference_")
        .replace("LEVEL", "reference_level")
    )


def kernel(number: int, rng: random.Random, is_host: bool) -> str:
    body = Writer(rng, is_host, calls_opaque=not is_host and rng.random() < 0.3).block(
        2
    )
    mapping = "thread_limit(128) map(tofrom : all[0:TEAMS])"
    directive, teams = rng.choice(
        [("target", "{ int t = 0;"), ("target teams distribute num_teams(2)", None)]
    )
    start = teams or "for (int t = 0; t < TEAMS; t++) {"
    pragma = "" if is_host else f"#pragma omp {directive} {mapping}\n"
    return f"static void @kernel{number}(State *all) {{\n{pragma}{start}\nState *s = all + t;\n{body}\n}}\n}}\n"


def program(seed: int, count: int, is_host: bool) -> str:
    rng = random.Random(seed)
    kernels = "".join(kernel(number, rng, is_host) for number in range(count))
    helpers = with_directives(HELPERS)
    if not is_host:
        helpers = f"#pragma omp begin declare target\n{OPAQUE}{helpers}#pragma omp end declare target\n"
    checks = "".join(
        f"  failed |= check({n}, kernel{n}, reference_kernel{n});\n"
        for n in range(count)
    )
    main = f'int main(void) {{\n  int failed = 0;\n{checks}  printf(failed ? "FAIL\\n" : "PASS\\n");\n  return !!failed;\n}}'
    references = REFERENCE_OPAQUE + without_directives(HELPERS + kernels)
    return PRELUDE + helpers + with_directives(kernels) + references + CHECK + main


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("seed", type=int)
    parser.add_argument("--kernels", type=int, default=20)
    parser.add_argument("--host", action="store_true")
    args = parser.parse_args()
    print(program(args.seed, args.kernels, args.host))


if __name__ == "__main__":
    main()
