#!/usr/bin/env python3
"""Optimizes self-checking OpenMP programs, runs them, and prints PASS or FAIL for each configuration.

A program with a target directive runs its device code on the CPU, with threads in rising and in falling order:
  nvptx, amdgcn   after --passes, with a model of the device runtime
  linked          for NVPTX: after --passes, the link with LLVM's device runtime, and --link-passes
  late            the same without --passes
Any other program has the one configuration `host`: after --passes, with libomp.

Needs Debian's clang-22, llvm-22, lld-22 and libomp-22-dev. The device runtime is fetched with `apt-get download`.
"""

import argparse
import hashlib
import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent.parent / "target"
CACHE = TARGET / "judge"
SECONDS = 100
ADDRESS_SPACE = 8 << 30

NO_SDK = ["-nogpulib", "-nogpuinc"]
NVPTX = ["--offload-arch=sm_90", *NO_SDK]
FRONT_END = {
    "host": [],
    "nvptx": [
        *NVPTX,
        "--offload-device-only",
        "-Xarch_device",
        "--cuda-feature=+ptx80",
    ],
    "amdgcn": ["--offload-arch=gfx90a", *NO_SDK, "--offload-device-only"],
}
# What the standard pipelines run before openmp-opt.
CLEANUP = "inferattrs,function(lower-expect,simplifycfg,sroa,early-cse)"
DEVICE_CONFIGURATIONS = ["nvptx", "amdgcn", "linked", "late"]


class Failure(Exception):
    """A tool or the program has failed."""


def run(
    *command: str | Path,
    stdin: str = "",
    cwd: Path | None = None,
    env: dict[str, str] | None = None,
) -> str:
    try:
        done = subprocess.run(
            command,
            input=stdin,
            cwd=cwd,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{command[0]} ran for over {SECONDS} s") from None
    except FileNotFoundError:
        raise SystemExit(f"{command[0]} is missing") from None
    if done.returncode:
        raise Failure(
            f"{Path(command[0]).name} ended with status {done.returncode}\n{done.stdout[:600]}{done.stderr[:1500]}"
        )
    return done.stdout


def cached(suffix: str, inputs: list[object], make: Callable[[Path], object]) -> Path:
    """The file that `make` writes for these inputs. Several processes may ask for it at once."""
    path = CACHE / (hashlib.sha256(repr(inputs).encode()).hexdigest()[:24] + suffix)
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            make(Path(scratch) / path.name)
            (Path(scratch) / path.name).replace(path)
    return path


def identity(source: Path) -> list[object]:
    """All that clang's output depends on. The names of kernels hold the file's inode."""
    headers = [
        (source.parent / name).read_text()
        for name in re.findall(r'#include "(.*)"', source.read_text())
    ]
    return [source, source.stat().st_ino, source.read_text(), headers]


def front_end(source: Path, target: str) -> str:
    def make(out: Path) -> None:
        flags = [
            "-fopenmp",
            *FRONT_END[target],
            "-O2",
            "-Xclang",
            "-disable-llvm-passes",
            "-S",
            "-emit-llvm",
        ]
        run(
            "opt-22",
            f"-passes={CLEANUP}",
            "-S",
            "-o",
            out,
            stdin=run("clang-22", *flags, source, "-o", "-"),
        )

    return cached(
        ".ll", [identity(source), FRONT_END[target], CLEANUP], make
    ).read_text()


def harness(name: str) -> Path:
    source = HERE / "judge" / name
    return cached(
        ".o",
        identity(source),
        lambda out: run("clang-22", "-O1", "-fPIC", "-w", "-c", source, "-o", out),
    )


def device_runtime() -> Path:
    """Debian has LLVM 19's and no later one. All that LLVM 22 needs of it is one more parameter."""

    def make(out: Path) -> None:
        run("apt-get", "download", "libomp-19-dev", cwd=out.parent)
        run("dpkg", "-x", next(out.parent.glob("*.deb")), out.parent)
        text = run(
            "llvm-dis-22",
            next(out.parent.rglob("libomptarget-nvptx-sm_90.bc")),
            "-o",
            "-",
        )
        text = re.sub(
            r"(?m)^(define .*@__kmpc_parallel_)51(.* %8)\)",
            r"\g<1>60\2, i32 %strict)",
            text,
        )
        run("llvm-as-22", "-o", out, stdin=text)

    return cached(".bc", ["libomp-19-dev"], make)


@cache
def host_triple() -> str:
    return run("clang-22", "-dumpmachine").strip()


def retarget(module: str) -> str:
    """Makes device IR into IR for this machine. Address spaces stay, and mean nothing here."""
    edits = [
        (r"^target datalayout.*", ""),
        (r"^target triple.*", f'target triple = "{host_triple()}"'),
        (r"\b(ptx|amdgpu)_kernel ", ""),
        (r'"target-(cpu|features)"="[^"]*"', "nocf_check"),
        (
            r"^declare .*@llvm\.(nvvm|amdgcn)\..*",
            lambda line: line[0].replace(" immarg", ""),
        ),
        (r"@llvm\.(nvvm|amdgcn)\.", "@gpu."),
        (
            r"^(@.* addrspace\(3\) global .* (undef|poison))(?=,|$)",
            r'\1, section "gpu_shared"',
        ),
    ]
    for pattern, replacement in edits:
        module = re.sub(pattern, replacement, module, flags=re.MULTILINE)  # type: ignore[call-overload]
    return module


def assemble(module: str) -> Path:
    flags = ["-O0", "-filetype=obj", "-relocation-model=pic"]
    return cached(
        ".o", [module], lambda out: run("llc-22", *flags, "-o", out, stdin=module)
    )


def link(suffix: str, *args: str | Path) -> Path:
    return cached(
        suffix,
        list(args),
        lambda out: run("clang++-22", "-fuse-ld=lld", *args, "-o", out),
    )


def expect_pass(program: Path, env: dict[str, str]) -> None:
    if (output := run(program, env=env)) != "PASS\n":
        raise Failure(output)


@dataclass
class Judge:
    optimizer: str
    passes: str
    link_passes: str
    compiles: bool
    keep: Path | None

    def optimize(self, module: str, passes: str) -> str:
        if self.optimizer == "none" or not passes:
            return module
        if self.optimizer == "llvm":
            return run("opt-22", f"-passes={passes}", "-S", stdin=module)
        return run(
            self.optimizer,
            "opt",
            "-",
            "--passes",
            passes,
            "--verify-each",
            "-o",
            "-",
            stdin=module,
        )

    def module(self, source: Path, configuration: str) -> str:
        """The optimized IR of a program."""
        if configuration in FRONT_END:
            return self.optimize(front_end(source, configuration), self.passes)
        module = self.optimize(
            front_end(source, "nvptx"), self.passes if configuration == "linked" else ""
        )

        def link_runtime(out: Path) -> None:
            regions = out.with_name("regions.ll")
            regions.write_text(front_end(HERE / "library/regions.c", "nvptx"))
            linker = ["llvm-link-22", "-S", "--suppress-warnings"]
            program = run(*linker, "--only-needed", "-", regions, stdin=module)
            whole = run(*linker, "-", device_runtime(), stdin=program)
            exports = "-internalize-public-api-list=__omp_offloading_*"
            run("opt-22", "-passes=internalize", exports, "-S", "-o", out, stdin=whole)

        linked = cached(
            ".ll", [module, identity(HERE / "library/regions.c")], link_runtime
        ).read_text()
        return run(
            "opt-22",
            "-passes=globaldce",
            "-S",
            stdin=self.optimize(linked, self.link_passes),
        )

    def check(self, source: Path, configuration: str) -> None:
        module = self.module(source, configuration)
        if self.keep:
            self.keep.mkdir(parents=True, exist_ok=True)
            (self.keep / f"{source.stem}.{configuration}.ll").write_text(module)
        if configuration == "host":
            program = link(".exe", "-fopenmp", assemble(module))
            for threads in ["1", "4"]:
                expect_pass(
                    program,
                    {
                        "OMP_NUM_THREADS": threads,
                        "KMP_BLOCKTIME": "0",
                        "MALLOC_ARENA_MAX": "1",
                    },
                )
            return
        target = "amdgcn" if configuration == "amdgcn" else "nvptx"
        if self.compiles:
            run("llc-22", "-O0", "-o", os.devnull, stdin=module)
        parts = [module, front_end(HERE / "library/opaque.c", target)]
        support = [harness("machine.c")]
        if configuration == target:
            parts.append(front_end(HERE / "library/regions.c", target))
            support.append(harness("runtime.c"))
        device = link(
            ".so",
            "-shared",
            "-Wl,-Bsymbolic,-z,defs",
            *(assemble(retarget(part)) for part in parts),
            *support,
        )
        flags = ["-fopenmp", *NVPTX, "--offload-host-only", "-fPIC", "-c"]
        host = cached(
            ".o",
            [identity(source), flags],
            lambda out: run("clang-22", *flags, source, "-o", out),
        )
        # Only the fallbacks on the host call the library, and they never run.
        program = link(
            ".exe",
            "-fopenmp",
            "-Wl,--unresolved-symbols=ignore-all",
            host,
            harness("launch.c"),
        )
        for order in ["rising", "falling"]:
            warp = "64" if target == "amdgcn" else "32"
            try:
                expect_pass(
                    program,
                    {
                        "JUDGE_DEVICE": str(device),
                        "JUDGE_WARP": warp,
                        "JUDGE_ORDER": order,
                    },
                )
            except Failure as failure:
                raise Failure(f"in {order} order: {failure}") from None


def configurations(source: str, wanted: list[str]) -> list[str]:
    if not re.search(r"#pragma omp target\b", source):
        return ["host"]
    # In generic mode, LLVM 19's runtime starts such a loop with a barrier that wakes the main thread.
    is_dynamic = re.search(r"schedule\((dynamic|guided)", source)
    return [name for name in wanted if name in FRONT_END or not is_dynamic]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "programs", nargs="+", type=Path, help="C or C++ files that print PASS"
    )
    parser.add_argument(
        "--optimizer",
        default=str(TARGET / "debug/surmise"),
        help="a surmise, `llvm` or `none`",
    )
    parser.add_argument("--passes", default="openmp-opt")
    parser.add_argument("--link-passes", default="openmp-opt-postlink")
    parser.add_argument(
        "--only", action="append", choices=DEVICE_CONFIGURATIONS, help="may be repeated"
    )
    parser.add_argument(
        "--compile",
        action="store_true",
        help="also compile for the GPU, whose limits then apply",
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="leave the optimized IR there"
    )
    args = parser.parse_args()
    if missing := [source for source in args.programs if not source.is_file()]:
        parser.error(f"{missing[0]} is no file")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    judge, failures = (
        Judge(args.optimizer, args.passes, args.link_passes, args.compile, args.keep),
        0,
    )
    for source in args.programs:
        for configuration in configurations(
            source.read_text(), args.only or DEVICE_CONFIGURATIONS
        ):
            try:
                judge.check(source.resolve(), configuration)
                print(f"PASS {source.name} {configuration}", flush=True)
            except Failure as failure:
                failures += 1
                print(
                    f"FAIL {source.name} {configuration}: {str(failure).strip()}".replace(
                        "\n", "\n    "
                    ),
                    flush=True,
                )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
