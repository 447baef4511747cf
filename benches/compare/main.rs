//! Times the command beside LLVM's `opt` on real programs and generated shapes. docs/benchmarks.md gives the method.

#[path = "../../explain/tests/explain/audit.rs"]
mod audit;
mod compile;
mod corpus;
mod explain;
#[path = "../../tests/common/instructions.rs"]
mod instructions;
mod lto;
#[path = "../../tests/common/packages.rs"]
mod packages;
mod process;
mod race;
#[path = "../../tests/common/shapes.rs"]
mod shapes;
mod table;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use surmise::Driver;
use surmise::ipo::{Pipeline, Registry};

use crate::corpus::PROGRAMS;
use crate::race::{Contest, Track};
use crate::table::Table;

// The command's allocator, so that the phases take what they take there.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SURMISE: &str = env!("CARGO_BIN_EXE_surmise");

/// Times surmise beside LLVM 22.
#[derive(Parser)]
#[command(name = "cargo bench --")]
struct Options {
    /// A folder of programs, where missing ones are built [default: target/tmp/corpus]
    #[arg(long, value_name = "FOLDER")]
    corpus: Option<PathBuf>,
    /// The programs to measure [default: all]
    #[arg(long, value_delimiter = ',', value_parser = PROGRAMS.map(|program| program.name))]
    programs: Vec<String>,
    /// The passes to measure
    #[arg(long, value_delimiter = ',', default_values = race::PASSES, value_parser = race::PASSES)]
    passes: Vec<String>,
    /// The tables to print
    #[arg(long, value_delimiter = ',', default_value = "ll,bc,shapes,phases,explain")]
    tables: Vec<Kind>,
    /// The sizes of the generated shapes
    #[arg(long, value_delimiter = ',', default_value = "10000,100000", value_parser = clap::value_parser!(u32).range(1..))]
    sizes: Vec<u32>,
    /// How many runs to take the best of
    #[arg(long, default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Seconds of processor time after which a run counts as failed
    #[arg(long, default_value = "120")]
    limit: u64,
    /// Also check that each optimized program links and prints what it should, at -O0 and -O2
    #[arg(long)]
    check: bool,
    /// Passed by `cargo bench`, and not by `cargo test --benches`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Compile,
    Ll,
    Bc,
    Shapes,
    Phases,
    Lto,
    Explain,
    Audit,
}

/// A module to measure on.
struct Input {
    name: String,
    path: PathBuf,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if !options.bench {
        return Ok(());
    }
    let target = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let folder = options.corpus.clone().unwrap_or_else(|| target.join("corpus"));
    let wants = |kind| options.tables.contains(&kind);
    let mut programs = Vec::new();
    if options.check || options.tables != [Kind::Shapes] {
        let chosen = |name: &str| options.programs.is_empty() || options.programs.iter().any(|chosen| chosen == name);
        for program in PROGRAMS.iter().filter(|program| chosen(program.name)) {
            programs.push(Input { name: program.name.to_owned(), path: program.build_once(&folder)? });
        }
    }
    let contests = options.passes.iter().map(|pass| Contest::new(pass, target)).collect::<Result<Vec<_>>>()?;
    let scratch = tempfile::tempdir_in(target)?;
    let track = Track { runs: options.runs, scratch: scratch.path() };
    process::set_limits(options.limit)?;
    println!("Best of {} runs on {} cores.", options.runs, std::thread::available_parallelism()?);

    for (kind, extension) in [(Kind::Ll, "ll"), (Kind::Bc, "bc")] {
        let convert = |input: &Input| Input { name: input.name.clone(), path: input.path.with_extension(extension) };
        let inputs: Vec<_> = programs.iter().map(convert).collect();
        for contest in contests.iter().filter(|_| wants(kind)) {
            println!("\n### `{}`, .{extension} to .{extension}\n\n{}", contest.pass, track.race(contest, &inputs)?);
        }
    }
    if wants(Kind::Compile) {
        println!("\n### `compile -O2 --whole-program`, seconds\n\n{}", compile::race(&programs, &track)?);
    }
    if wants(Kind::Shapes) {
        let inputs = generate_shapes(&options.sizes, scratch.path())?;
        for contest in &contests {
            println!("\n### `{}`, generated shapes\n\n{}", contest.pass, track.race(contest, &inputs)?);
        }
    }
    // After the races, since a child's peak memory is never less than that of the process that started it.
    for pass in options.passes.iter().filter(|_| wants(Kind::Phases)) {
        println!("\n### `{pass}`, ms by phase\n\n{}", phases(pass, &programs, &track)?);
    }
    if wants(Kind::Lto) {
        println!("\n### `compile -O2 --whole-program` beside full LTO\n\n{}", lto::compare(&programs, &track)?);
    }
    if wants(Kind::Explain) {
        println!("\n### Explanations and graphs, ms\n\n{}", explain::times(&programs, &track)?);
    }
    if wants(Kind::Audit) {
        explain::audit(&programs)?;
    }
    if options.check { check(&options.passes, &programs, scratch.path()) } else { Ok(()) }
}

fn generate_shapes(sizes: &[u32], folder: &Path) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for shape in shapes::SHAPES {
        for &size in sizes {
            let path = folder.join(format!("{}-{size}.ll", shape.name));
            shape.save(size as usize, &path)?;
            inputs.push(Input { name: format!("{} {size}", shape.name), path });
        }
    }
    Ok(inputs)
}

/// The best time of each phase, through the library.
fn phases(pass: &str, programs: &[Input], track: &Track) -> Result<Table> {
    let pipeline = Pipeline::parse(pass, &Registry::builtin())?;
    let mut table = Table::new(["program", "input", "read", "verify input", pass, "write"]);
    for program in programs {
        let mut best = [Duration::MAX; 5];
        for _ in 0..track.runs {
            let mut driver = Driver::default();
            let mut module = driver.load(&program.path)?;
            pipeline.run_verified(&mut module, &mut driver.cx)?;
            driver.save(&module, track.scratch.join("phases.ll"))?;
            let rows = driver.cx.stats.rows().iter().filter(|row| row.depth == 0);
            best.iter_mut().zip(rows).for_each(|(best, row)| *best = row.time.min(*best));
        }
        table.push(&program.name, best.map(|time| format!("{:.1}", time.as_secs_f64() * 1e3)));
    }
    Ok(table)
}

/// Compiles each program with the command, links it and compares what it prints.
fn check(passes: &[String], programs: &[Input], scratch: &Path) -> Result<()> {
    let mut table = Table::new(["program", "pass", "-O0", "-O2"]);
    let mut all_right = true;
    for program in programs {
        let expected = fs::read_to_string(program.path.with_extension("expected"))?;
        for pass in passes {
            let [low, high] = ["-O0", "-O2"].map(|level| {
                let object = scratch.join("checked.o");
                let mut compile = Command::new(SURMISE);
                compile.args(["compile", level, "--passes", pass, "-o"]).args([&object, &program.path]);
                let printed = process::output(&mut compile).and_then(|_| corpus::link_and_run(&object));
                let right = printed.inspect_err(|error| eprintln!("{error:#}")).is_ok_and(|text| text == expected);
                all_right &= right;
                if right { "right" } else { "WRONG" }
            });
            table.push(&program.name, [pass, low, high]);
        }
    }
    println!("\n### What the optimized programs print\n\n{table}");
    ensure!(all_right, "an optimized program is wrong");
    Ok(())
}
