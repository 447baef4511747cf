//! One of our passes against LLVM's, whole process.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::process::{self, Cost};
use crate::table::Table;
use crate::{Input, SURMISE};

pub const PASSES: [&str; 3] = ["verify", "attributor-light", "attributor"];

/// A run this long varies little, and is not repeated.
const LONG_SECONDS: f64 = 20.0;

/// A pass of ours and its peers.
pub struct Contest {
    pub pass: String,
    peers: Vec<Peer>,
}

struct Peer {
    name: &'static str,
    /// Arguments of `opt-22`.
    args: Vec<String>,
}

impl Contest {
    /// The contest for one of [`PASSES`]. What it has to build is kept in `cache`.
    pub fn new(pass: &str, cache: &Path) -> Result<Self> {
        let peer = |name, passes: &str| Peer { name, args: vec![format!("-passes={passes}")] };
        let peers = match pass {
            "verify" => vec![peer("opt", "verify")],
            "attributor-light" => {
                vec![peer("function-attrs", "cgscc(function-attrs),rpo-function-attrs"), peer("LLVM light", pass)]
            }
            _ => {
                let args =
                    vec![format!("-load-pass-plugin={}", build_plugin(cache)?), "-passes=peer-attributor".into()];
                vec![Peer { name: "LLVM", args }]
            }
        };
        Ok(Self { pass: pass.to_owned(), peers })
    }
}

/// Builds peer.cpp, unless that is done, and gives the plugin's path.
fn build_plugin(cache: &Path) -> Result<String> {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/compare/peer.cpp");
    let plugin = cache.join("peer-attributor.so");
    let changed = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    if changed(&plugin) < changed(source.as_ref()) {
        eprintln!("building the plugin that runs LLVM's Attributor");
        let flags = process::output(Command::new("llvm-config-22").arg("--cxxflags"))?;
        let mut clang = Command::new("clang++-22");
        clang.args(flags.split_whitespace()).args(["-O2", "-DNDEBUG", "-shared", "-fPIC", source, "-o"]).arg(&plugin);
        process::output(&mut clang)?;
    }
    Ok(plugin.display().to_string())
}

/// How races are run.
pub struct Track<'a> {
    pub runs: u32,
    /// A folder for outputs.
    pub scratch: &'a Path,
}

impl Track<'_> {
    /// Our time and memory on each input, each peer's, and the peer's over ours.
    pub fn race(&self, contest: &Contest, inputs: &[Input]) -> Result<Table> {
        let columns = |peer: &Peer| [format!("{} ms", peer.name), "MB".into(), "time".into(), "memory".into()];
        let ours = ["input", "surmise ms", "MB"].map(String::from);
        let mut table = Table::new(ours.into_iter().chain(contest.peers.iter().flat_map(columns)));
        let mut ratios = vec![Vec::new(); contest.peers.len()];
        for input in inputs {
            let costs = self.best_costs(contest, &input.path)?;
            let Some(ours) = costs[0] else { bail!("surmise failed on {} with {}", input.name, contest.pass) };
            let mut cells = cost_cells(ours).to_vec();
            for (theirs, ratios) in costs[1..].iter().zip(&mut ratios) {
                let ratio = theirs.map(|theirs| [theirs.seconds / ours.seconds, theirs.megabytes / ours.megabytes]);
                cells.extend(theirs.map_or(["fails".into(), String::new()], cost_cells));
                cells.extend(ratio_cells(ratio));
                ratios.extend(ratio);
            }
            table.push(&input.name, cells);
        }
        let blank = <[String; 2]>::default;
        let means = ratios.iter().flat_map(|ratios| [blank(), ratio_cells(geometric_means(ratios))]);
        table.push("geometric mean", [blank()].into_iter().chain(means).flatten());
        Ok(table)
    }

    /// Our best cost, then each peer's. They take turns, so that a change in the machine's load touches all alike.
    fn best_costs(&self, contest: &Contest, input: &Path) -> Result<Vec<Option<Cost>>> {
        let output = self.scratch.join("out").with_extension(input.extension().unwrap_or_default());
        let text = output.extension().is_some_and(|extension| extension == "ll").then_some("-S");
        let command = |program: &str, args: &[String]| {
            let mut command = Command::new(program);
            command.args(args).args(text).arg(input).arg("-o").arg(&output);
            command
        };
        let mut commands = vec![command(SURMISE, &["opt".into(), format!("-passes={}", contest.pass)])];
        commands.extend(contest.peers.iter().map(|peer| command("opt-22", &peer.args)));
        let measure = |command: &mut Command| {
            // No run pays for throwing away another's output.
            fs::remove_file(&output).ok();
            process::measure(command)
        };
        let mut best = commands.iter_mut().map(measure).collect::<Result<Vec<_>>>()?;
        for _ in 1..self.runs {
            for (command, best) in commands.iter_mut().zip(&mut best) {
                if let Some(so_far) = best.filter(|cost| cost.seconds < LONG_SECONDS) {
                    *best = measure(command)?.map(|cost| cost.best(so_far));
                }
            }
        }
        Ok(best)
    }
}

fn cost_cells(cost: Cost) -> [String; 2] {
    [format!("{:.1}", cost.seconds * 1e3), format!("{:.0}", cost.megabytes)]
}

fn ratio_cells(ratios: Option<[f64; 2]>) -> [String; 2] {
    ratios.map(|ratios| ratios.map(|ratio| format!("{ratio:.2}x"))).unwrap_or_default()
}

pub fn geometric_means<const N: usize>(rows: &[[f64; N]]) -> Option<[f64; N]> {
    let mean = |column: usize| (rows.iter().map(|row| row[column].ln()).sum::<f64>() / rows.len() as f64).exp();
    (!rows.is_empty()).then(|| std::array::from_fn(mean))
}
