//! The time of `compile -O2 --whole-program` beside that of `opt-22` and `llc-22`, which run no Attributor.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::race::{Track, geometric_means};
use crate::table::Table;
use crate::{Input, SURMISE, corpus, process};

/// Debian's libLLVM, which its tools use. The Rust toolchain's is a faster build of the same code.
const SAME_LIBRARY: [&str; 2] = ["--llvm", "/usr/lib/llvm-22"];
/// The ways in which the command is run.
const VARIANTS: [(&str, &[&str]); 3] = [("surmise", &[]), ("-j1", &["-j1"]), ("Debian's libLLVM", &SAME_LIBRARY)];

/// The best time of each contestant on each program's bitcode, and the peers' sum over each of ours.
pub fn race(programs: &[Input], track: &Track) -> Result<Table> {
    let ours = VARIANTS.iter().flat_map(|(name, _)| [*name, "speed-up"]);
    let mut table = Table::new(["program", "opt", "llc"].into_iter().chain(ours));
    let mut ratios = Vec::new();
    for program in programs {
        let mut commands = contestants(&program.path.with_extension("bc"), track.scratch);
        let mut best = vec![f64::INFINITY; commands.len()];
        for _ in 0..track.runs {
            for (command, best) in commands.iter_mut().zip(&mut best) {
                let cost = process::measure(command)?.with_context(|| format!("{command:?} failed"))?;
                *best = best.min(cost.seconds);
            }
        }
        check_objects(program, track.scratch)?;
        let (peers, ours) = best.split_at(2);
        let ratio: [f64; VARIANTS.len()] = std::array::from_fn(|index| peers.iter().sum::<f64>() / ours[index]);
        let ours = ours.iter().zip(ratio).flat_map(|(time, ratio)| [format!("{time:.2}"), format!("{ratio:.2}x")]);
        table.push(&program.name, peers.iter().map(|time| format!("{time:.2}")).chain(ours));
        ratios.push(ratio);
    }
    let means = geometric_means(&ratios).into_iter().flatten().flat_map(|mean| [String::new(), format!("{mean:.2}x")]);
    table.push("geometric mean", [String::new(), String::new()].into_iter().chain(means));
    Ok(table)
}

/// `opt-22`, `llc-22`, and then each variant, which writes the object of its number.
fn contestants(module: &Path, scratch: &Path) -> Vec<Command> {
    let command = |program: &str, args: &[&str], input: &Path, output: &Path| {
        let mut command = Command::new(program);
        command.args(args).arg(input).arg("-o").arg(output);
        command
    };
    let optimized = scratch.join("optimized.bc");
    let mut commands = vec![
        command(
            "opt-22",
            &["-passes=internalize,default<O2>", "-internalize-public-api-list=main"],
            module,
            &optimized,
        ),
        command("llc-22", &["-O2", "-relocation-model=pic", "-filetype=obj"], &optimized, &scratch.join("peer.o")),
    ];
    commands.extend(VARIANTS.iter().enumerate().map(|(index, (_, options))| {
        let args = [&["compile", "-O2", "--whole-program"], *options].concat();
        command(SURMISE, &args, module, &scratch.join(format!("{index}.o")))
    }));
    commands
}

fn check_objects(program: &Input, scratch: &Path) -> Result<()> {
    let [usual, on_one_thread] = ["0.o", "1.o"].map(|name| scratch.join(name));
    ensure!(fs::read(&usual)? == fs::read(on_one_thread)?, "{} differs on one thread", program.name);
    let expected = fs::read_to_string(program.path.with_extension("expected"))?;
    ensure!(corpus::link_and_run(&usual)? == expected, "{} prints the wrong text", program.name);
    Ok(())
}
