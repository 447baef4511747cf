//! `surmise passes`

use std::io::Write;

use super::common::print_columns;
use super::failure::Failure;
use crate::codegen::TargetConfig;
use crate::ipo::{LlvmName, LtoPhase, Registry, Role, Unit};
use crate::{Destination, splice};

const LEVELS: &str = "O0, O1, O2, O3, Os or Oz";
const ADAPTORS: [(&str, &str); 8] = [
    ("module(...)", "Passes on the module"),
    ("cgscc(...)", "Passes on each cycle of the call graph, callees first"),
    ("devirt<N>(...)", "CGSCC passes, up to N more times while they make calls direct"),
    ("function(...)", "Passes on each function; takes eager-inv and no-rerun"),
    ("loop(...)", "Passes on each loop or loop nest; loop-mssa(...) keeps MemorySSA"),
    ("coro-cond(...)", "Module passes, if there are coroutines"),
    ("repeat<N>(...)", "Any passes, N times"),
    ("require<NAME>", "Work out an analysis; invalidate<NAME> drops it, and invalidate<all> each"),
];

pub fn run(registry: &Registry) -> Result<(), Failure> {
    print_columns(&registry.passes().map(|pass| (pass.name(), pass.description())).collect::<Vec<_>>())?;
    print_section("Analyses", &registry.analyses().collect::<Vec<_>>())?;
    let pipelines: Vec<_> = LtoPhase::ALL.iter().map(|&phase| (format!("{phase}<On>"), purpose(phase))).collect();
    let mut pipelines: Vec<_> = pipelines.iter().map(|(name, purpose)| (name.as_str(), *purpose)).collect();
    pipelines.push(("function-simplification<On>", "What follows the inliner in each function"));
    print_section(&format!("Pipelines, where On is {LEVELS}"), &pipelines)?;
    print_section("Adaptors", &ADAPTORS)?;
    print_llvms("LLVM's", &registry.llvm_names().cloned().collect::<Vec<_>>(), registry)?;
    TargetConfig::ALL.iter().try_for_each(|config| {
        print_llvms(&format!("LLVM's {}", config.name), &splice::names_of(config).collect::<Vec<_>>(), registry)
    })
}

fn purpose(phase: LtoPhase) -> &'static str {
    match phase {
        LtoPhase::None => "For a module that is compiled by itself",
        LtoPhase::FullPreLink => "For a module that will be linked with others into one",
        LtoPhase::FullPostLink => "For the result of that link",
        LtoPhase::ThinPreLink => "For a module that will import functions from others",
        LtoPhase::ThinPostLink => "For a module that has imported them",
    }
}

fn print_section(heading: &str, rows: &[(&str, &str)]) -> Result<(), Failure> {
    Destination::Stdout.write(|out| writeln!(out, "\n{heading}:"))?;
    print_columns(rows)
}

/// One name a line, as it is typed.
fn print_llvms(owner: &str, names: &[LlvmName], registry: &Registry) -> Result<(), Failure> {
    let spell = |known: &LlvmName| {
        let is_taken = registry.get(known.name).is_some() || known.name.parse::<LtoPhase>().is_ok();
        let prefix = if is_taken && known.role == Role::Pass && known.unit <= Unit::Cgscc { "llvm::" } else { "" };
        let keys: Vec<_> = known.keys().collect();
        format!(
            "{prefix}{}{}",
            known.name,
            if keys.is_empty() { String::new() } else { format!("<{}>", keys.join(";")) }
        )
    };
    Ok(Destination::Stdout.write(|out| {
        for (&unit, role) in Unit::ALL.iter().flat_map(|unit| Role::ALL.map(|role| (unit, role))) {
            let lines: Vec<_> =
                names.iter().filter(|known| (known.unit, known.role) == (unit, role)).map(spell).collect();
            if !lines.is_empty() {
                writeln!(out, "\n{owner} {unit} {}:\n{}", role.plural(), lines.join("\n"))?;
            }
        }
        Ok(())
    })?)
}
