//! The code of `compile -O2 --whole-program` beside that of LLVM's own full LTO.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::corpus::LIBRARIES;
use crate::process::{self, output};
use crate::race::{Track, geometric_means};
use crate::table::Table;
use crate::{Input, SURMISE, instructions};

/// The size, the instructions run and the time of each program, built both ways, and ours over LLVM's.
pub fn compare(programs: &[Input], track: &Track) -> Result<Table> {
    let headings = ["code KB", "M instructions", "ms"].map(|figure| [figure, "LTO", "ratio"]);
    let mut table = Table::new(["program"].into_iter().chain(headings.into_iter().flatten()));
    let mut ratios = Vec::new();
    for program in programs {
        let module = program.path.with_extension("bc");
        let builds = [build_ours(&module, track.scratch)?, build_theirs(&module)?];
        let expected = fs::read_to_string(module.with_extension("expected"))?;
        let mut figures = [[0.0, 0.0, f64::INFINITY]; 2];
        for (build, figures) in builds.iter().zip(&mut figures) {
            let counted =
                Command::new("valgrind").args(instructions::VALGRIND).arg(build).output().context("valgrind")?;
            ensure!(counted.status.success(), "{}: {}", program.name, String::from_utf8_lossy(&counted.stderr));
            ensure!(
                counted.stdout == expected.as_bytes(),
                "{} prints the wrong text for {}",
                build.display(),
                program.name
            );
            figures[0] = code_bytes(build)? as f64 / 1e3;
            figures[1] = instructions::count(&counted.stderr).context("valgrind gave no count")? as f64 / 1e6;
        }
        for _ in 0..track.runs {
            for (build, [.., best]) in builds.iter().zip(&mut figures) {
                let cost = process::measure(Command::new(build).stdout(Stdio::null()))?.context("a program failed")?;
                *best = best.min(cost.processor_seconds * 1e3);
            }
        }
        let [ours, theirs] = figures;
        let ratio = [0, 1, 2].map(|figure| ours[figure] / theirs[figure]);
        let cells = |at: usize| [format!("{:.0}", ours[at]), format!("{:.0}", theirs[at]), format!("{:.3}", ratio[at])];
        table.push(&program.name, (0..3).flat_map(cells));
        ratios.push(ratio);
    }
    let means = geometric_means(&ratios).into_iter().flatten();
    table.push("geometric mean", means.flat_map(|mean| [String::new(), String::new(), format!("{mean:.3}")]));
    Ok(table)
}

fn build_ours(module: &Path, scratch: &Path) -> Result<PathBuf> {
    let (object, program) = (scratch.join("ours.o"), scratch.join("ours"));
    output(Command::new(SURMISE).args(["compile", "-O2", "--whole-program", "-o"]).arg(&object).arg(module))?;
    output(linker(&object).arg(&program))?;
    Ok(program)
}

/// It is kept beside the module, since only a new LLVM changes it.
fn build_theirs(module: &Path) -> Result<PathBuf> {
    let program = module.with_extension("lto");
    if !program.exists() {
        output(linker(module).arg(&program).args(["-O2", "-flto"]))?;
    }
    Ok(program)
}

/// The next argument is the program to write. It gets no debug info, since valgrind 3.19 gives up on DWARF 5.
fn linker(input: &Path) -> Command {
    let mut clang = Command::new("clang++-22");
    clang.arg(input).args(["-fuse-ld=lld", "-Wl,--strip-debug", "-w"]).args(LIBRARIES).arg("-o");
    clang
}

fn code_bytes(program: &Path) -> Result<u64> {
    let sections = output(Command::new("llvm-size-22").arg("-A").arg(program))?;
    let size = sections.lines().find_map(|line| line.strip_prefix(".text ")?.split_whitespace().next()?.parse().ok());
    size.context("the program has no .text")
}
