//! What explanations and graphs cost, and whether those of real programs pass the audit.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use surmise::attributor::{Goal, InformationCache, Plan, Solver, Trial};
use surmise::explain::Kind;
use surmise::ipo::Attributor;

use crate::audit::Audit;
use crate::race::Track;
use crate::table::Table;
use crate::{Input, SURMISE, process};

const COMMANDS: [(&str, &[&str]); 4] = [
    ("opt", &["opt"]),
    ("explain @main", &["explain", "@main"]),
    ("summary", &["explain"]),
    ("whole graph", &["graph", "--format=json"]),
];

pub fn times(programs: &[Input], track: &Track) -> Result<Table> {
    let mut table =
        Table::new(["program"].into_iter().chain(COMMANDS.map(|row| row.0)).chain(["solve", "solve and record"]));
    for program in programs {
        let mut best = [f64::MAX; COMMANDS.len() + 2];
        for _ in 0..track.runs {
            let mut seconds = Vec::new();
            for (name, args) in COMMANDS {
                let mut command = Command::new(SURMISE);
                command.arg(args[0]).arg(&program.path).args(&args[1..]).stdout(Stdio::null());
                seconds.push(process::measure(&mut command)?.with_context(|| format!("{name} fails"))?.seconds);
            }
            seconds.extend(solve_and_record(program)?);
            best.iter_mut().zip(seconds).for_each(|(best, seconds)| *best = seconds.min(*best));
        }
        table.push(&program.name, best.map(|seconds| format!("{:.0}", seconds * 1e3)));
    }
    Ok(table)
}

/// The seconds of the last solve, and of that with a trace of every fact's inputs and where it reads them.
fn solve_and_record(program: &Input) -> Result<[f64; 2]> {
    let mut module = surmise::load(&program.path)?;
    let settings = Attributor::default().simplify(&mut module, &mut Default::default())?;
    let start = Instant::now();
    let mut solver = Solver::with_cache(InformationCache::new(&module), settings);
    solver.edits(&Plan::full());
    let solved = start.elapsed();
    let traces: Vec<_> = solver.ask(|cx| {
        cx.fact_ids().into_iter().map(|id| cx.settled(id).replay(Goal::Same, &Trial::default()).reads).collect()
    });
    let recorded = start.elapsed();
    ensure!(traces.iter().any(|reads| !reads.is_empty()), "nothing was recorded");
    Ok([solved, recorded].map(|time| time.as_secs_f64()))
}

pub fn audit(programs: &[Input]) -> Result<()> {
    let kinds = [Kind::Instruction, Kind::Declaration, Kind::Linkage, Kind::Limit, Kind::Cycle];
    let heading = ["program", "explanations"]
        .map(String::from)
        .into_iter()
        .chain(kinds.map(|kind| format!("{kind:?}").to_lowercase()));
    let (mut table, mut faults) = (Table::new(heading.chain(["compared", "faults"].map(String::from))), 0);
    for program in programs {
        let audit = Audit::of_text(&std::fs::read(&program.path)?);
        audit.faults.iter().for_each(|fault| eprintln!("{}: {fault}", program.name));
        faults += audit.faults.len();
        let causes = kinds.map(|kind| audit.causes.get(&kind).copied().unwrap_or(0));
        let counts = [audit.explanations].into_iter().chain(causes).chain([audit.compared, audit.faults.len()]);
        table.push(&program.name, counts.map(|count| count.to_string()));
    }
    println!("\n### What explanations end in\n\n{table}");
    ensure!(faults == 0, "an explanation fails the audit");
    Ok(())
}
