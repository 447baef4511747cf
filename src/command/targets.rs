//! `surmise targets`

use std::io::{self, Write};

use super::failure::Failure;
use crate::Destination;
use crate::codegen::{CpuScope, ExtensionPoint, Level, LtoPhase, Stage, TargetConfig};

#[derive(clap::Args)]
pub struct Args {
    /// The name of one config, or a triple [default: all]
    target: Option<String>,
    /// The level whose passes are shown: 0, 1, 2, 3, s or z
    #[arg(short = 'O', default_value = "2", overrides_with = "level")]
    level: Level,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let shown = match &args.target {
        Some(target) => vec![find(target)?],
        None => TargetConfig::ALL.iter().map(|config| (config, config.triple)).collect(),
    };
    Ok(Destination::Stdout.write(|out| {
        shown.iter().enumerate().try_for_each(|(index, &(config, triple))| {
            let stage = Stage { level: args.level, triple, ..Stage::default() };
            write!(out, "{}", if index == 0 { "" } else { "\n" }).and_then(|()| describe(out, config, &stage))
        })
    })?)
}

/// A config, and the triple to show it for.
fn find(target: &str) -> Result<(&'static TargetConfig, &str), Failure> {
    if let Some(config) = TargetConfig::ALL.iter().find(|config| config.name.eq_ignore_ascii_case(target)) {
        return Ok((config, config.triple));
    }
    let config = TargetConfig::of(target);
    if config.architectures.is_empty() && !target.contains('-') {
        let names: Vec<_> = TargetConfig::ALL.iter().map(|config| config.name).collect();
        return Err(Failure::Usage(format!("'{target}' is no triple, and none of {}", names.join(", "))));
    }
    Ok((config, target))
}

fn describe(out: &mut impl Write, config: &TargetConfig, stage: &Stage<'_>) -> io::Result<()> {
    writeln!(out, "{}", config.name)?;
    let mut rows = settings(config, stage.triple);
    for &point in ExtensionPoint::ALL {
        let is_after_link = matches!(point, ExtensionPoint::FullLtoEarly | ExtensionPoint::FullLtoLast);
        let stage = Stage { phase: if is_after_link { LtoPhase::FullPostLink } else { LtoPhase::None }, ..*stage };
        let usual = config.passes(point, &stage);
        rows.push((point.to_string(), usual.join(",")));
        for switch in config.switches {
            let llvm_args: Vec<_> = switch.split_whitespace().map(str::to_owned).collect();
            let mut added = config.passes(point, &Stage { llvm_args: &llvm_args, ..stage });
            added.retain(|pass| !usual.contains(pass));
            rows.extend(
                (!added.is_empty()).then(|| (point.to_string(), format!("{} (with {switch})", added.join(",")))),
            );
        }
    }
    rows.iter().filter(|(_, text)| !text.is_empty()).try_for_each(|(label, text)| writeln!(out, "  {label:22}{text}"))
}

/// All but the passes. A row with no text is not shown.
fn settings(config: &TargetConfig, triple: &str) -> Vec<(String, String)> {
    let or = |text: &str, other: &str| if text.is_empty() { other } else { text }.to_owned();
    let cpu = or(config.cpu, "the back end's baseline");
    let outputs: Vec<_> = config.outputs.iter().map(|(emit, extension)| format!("{emit} (.{extension})")).collect();
    let memory = config.info.gpu.map_or("one address space".to_owned(), |spaces| {
        let crate::ir::GpuSpaces { flat, global, shared, constant, private } = spaces;
        format!("address spaces: flat {flat}, global {global}, shared {shared}, constant {constant}, private {private}")
    });
    let levels: Vec<_> = config.parallel_levels.iter().map(|level| format!("O{level}")).collect();
    let rows = [
        ("architectures", or(&config.architectures.join(" "), "all others that LLVM has")),
        ("triple", triple.to_owned()),
        (
            "cpu",
            if config.cpu_scope == CpuScope::Function { cpu } else { format!("that of the functions, else {cpu}") },
        ),
        ("features", or(config.features, "those of the cpu")),
        ("memory", memory),
        ("alias analysis", config.alias_analysis.unwrap_or_default().to_owned()),
        ("outputs", outputs.join(", ")),
        ("parallel back end", levels.join(" ")),
        ("pipelines", if config.needs_llvms_pipelines { "LLVM's own" } else { "" }.to_owned()),
    ];
    rows.into_iter().map(|(label, text)| (label.to_owned(), text)).collect()
}
