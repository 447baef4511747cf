//! The options that look into LLVM's back end.

use super::common::print_columns;
use super::failure::Failure;
use super::pipeline::PipelineArgs;
use crate::codegen::{BackEndPass, Compile, Llvm};
use crate::ipo::{Registry, unknown_name};

#[derive(clap::Args)]
#[command(next_help_heading = "Back end")]
pub struct BackEndArgs {
    /// List the back end's passes in order, and compile nothing
    #[arg(long)]
    pub list_backend_passes: bool,
    /// Stop the back end after this pass, and write MIR; PASS,1 is its second run
    #[arg(long, value_name = "PASS")]
    pub stop_after: Option<String>,
}

pub fn list(llvm: &Llvm, options: &Compile) -> Result<(), Failure> {
    let passes = all_passes(llvm, options)?;
    let labels: Vec<_> = passes.iter().map(BackEndPass::label).collect();
    print_columns(&labels.iter().zip(&passes).map(|(label, pass)| (&**label, &*pass.description)).collect::<Vec<_>>())
}

/// Checks the names of passes to stop or print at, since LLVM passes over those that it does not come to.
pub fn check(llvm: &Llvm, options: &Compile, pipeline: &PipelineArgs, registry: &Registry) -> Result<(), Failure> {
    if options.stop_after.is_none() && pipeline.check_printed(registry, &[]).is_ok() {
        return Ok(());
    }
    let passes = all_passes(llvm, options)?;
    pipeline.check_printed(registry, &passes.iter().map(|pass| &*pass.name).collect::<Vec<_>>())?;
    let Some(typed) = &options.stop_after else { return Ok(()) };
    let mistake =
        |message: String| Failure::Usage(format!("--stop-after: {message}\n--list-backend-passes lists them."));

    let labels: Vec<_> = passes.iter().map(BackEndPass::label).collect();
    let place = labels.iter().position(|label| label == typed.strip_suffix(",0").unwrap_or(typed));
    let place =
        place.ok_or_else(|| mistake(unknown_name("back-end pass", typed, labels.iter().map(|label| &**label))))?;
    // LLVM counts only the runs that the target asked for, so it may stop at a later one, or never.
    let run = llvm.back_end_passes(options)?;
    // The assembly printer is left out either way.
    let ran_to_the_end = run.len() > place + 1 && run.len() + 1 >= passes.len();
    if ran_to_the_end || run.iter().rfind(|pass| pass.name == passes[place].name) != Some(&passes[place]) {
        return Err(mistake(format!("LLVM cannot stop after '{typed}'; choose a pass next to it")));
    }
    Ok(())
}

fn all_passes(llvm: &Llvm, options: &Compile) -> Result<Vec<BackEndPass>, Failure> {
    Ok(llvm.back_end_passes(&Compile { stop_after: None, ..options.clone() })?)
}
