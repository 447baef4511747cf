//! The options that pick the passes, and those that watch them.

use std::fs::File;
use std::path::PathBuf;

use super::failure::Failure;
use crate::codegen::TargetConfig;
use crate::ipo::{
    Internalize, Level, Pipeline, PipelineError, Profile, Registry, Selection, Stage, Watch, unknown_name,
};
use crate::{Diagnostic, Error, splice};

/// What a subcommand writes, which decides the passes that it runs unasked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Ir,
    Code,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Passes")]
pub struct PipelineArgs {
    /// The optimization level, for the pipeline default<On>: 0, 1, 2, 3, s or z
    #[arg(short = 'O', overrides_with = "level")]
    pub level: Option<Level>,
    /// The passes to run, in LLVM's grammar [default: attributor for opt, default<O2> for compile]
    #[arg(long, value_name = "TEXT")]
    pub passes: Option<String>,
    /// Take the module as the whole program: only main, kernels and exported names are used from outside
    #[arg(long)]
    whole_program: bool,
    /// A name that stays visible in a whole program; may be repeated, or a list with commas
    #[arg(long = "export", value_name = "NAME", requires = "whole_program", value_delimiter = ',')]
    exports: Vec<String>,
    /// The alias analyses of LLVM's passes, such as basic-aa,tbaa
    #[arg(long, value_name = "TEXT", default_value = "default")]
    aa_pipeline: String,
    /// Add counters, so that the program writes a profile; link it with clang -fprofile-generate
    #[arg(long, conflicts_with = "profile_use")]
    profile_generate: bool,
    /// Optimize by a profile from llvm-profdata merge
    #[arg(long, value_name = "FILE")]
    profile_use: Option<PathBuf>,
    /// An option for LLVM itself; may be repeated
    #[arg(long = "llvm-arg", value_name = "ARG", allow_hyphen_values = true)]
    pub llvm_args: Vec<String>,
    /// Print the passes as pipeline text, and run none
    #[arg(long, alias = "print-pipeline-passes")]
    pub print_pipeline: bool,
    /// Print the IR before these passes, on the standard error
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    print_before: Vec<String>,
    /// Print the IR after these passes, which for compile may be the back end's
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    print_after: Vec<String>,
    /// Print the IR before each pass
    #[arg(long)]
    print_before_all: bool,
    /// Print the IR after each pass
    #[arg(long)]
    print_after_all: bool,
    /// Verify the module after each pass
    #[arg(long)]
    verify_each: bool,
    /// Print the time of each pass, ours and LLVM's, on the standard error
    #[arg(long)]
    pub time_passes: bool,
}

impl PipelineArgs {
    /// Finds the mistakes that do not depend on the target, before the input is read.
    pub fn check(&self, goal: Goal, registry: &Registry) -> Result<(), Failure> {
        if let Some(path) = &self.profile_use {
            File::open(path).map_err(|cause| Error::Read { name: path.display().to_string(), cause })?;
        }
        let text = self.parse(goal, with_all_targets(registry))?.to_string();
        let profiles = [
            ("--profile-generate", self.profile_generate, "pgo-instr-gen"),
            ("--profile-use", self.profile_use.is_some(), "pgo-instr-use"),
        ];
        // After a link, the profile is already in the module.
        let is_linked = |text: &str| text.contains("pgo-icall-prom<in-lto>");
        match profiles.iter().find(|(_, is_on, pass)| *is_on && !text.contains(pass) && !is_linked(&text)) {
            Some((option, _, pass)) => Err(Failure::Usage(format!("{option} needs a level such as -O2, or '{pass}'"))),
            None => Ok(()),
        }
    }

    /// Checks the passes around which IR is printed. Each is one of the pipeline's, or one of the back end's `others`.
    pub fn check_printed(&self, registry: &Registry, others: &[&str]) -> Result<(), Failure> {
        let registry = with_all_targets(registry);
        for (option, names) in [("--print-before", &self.print_before), ("--print-after", &self.print_after)] {
            let known = || registry.pass_names().chain(others.iter().copied());
            if let Some(name) = names.iter().find(|&name| known().all(|known| known != name)) {
                return Err(Failure::Usage(format!("{option}: {}", unknown_name("pass", name, known()))));
            }
        }
        Ok(())
    }

    /// The passes for a module of this triple.
    pub fn build(&self, goal: Goal, registry: &Registry, triple: &str) -> Result<Pipeline, Failure> {
        self.parse(goal, splice::for_target(registry, triple, &self.llvm_args))
    }

    pub fn watch(&self) -> Watch {
        Watch {
            verify_each: self.verify_each,
            print_before: Selection { all: self.print_before_all, names: self.print_before.clone() },
            print_after: Selection { all: self.print_after_all, names: self.print_after.clone() },
            time_passes: self.time_passes,
        }
    }

    fn parse(&self, goal: Goal, mut registry: Registry) -> Result<Pipeline, Failure> {
        if self.profile_generate {
            registry.profile = Profile::Generate;
        } else if let Some(path) = &self.profile_use {
            registry.profile = Profile::Use(path.clone());
        }
        let standard = format!("default<O{}>", self.level.unwrap_or_default());
        let usual = match (goal, self.level) {
            (Goal::Ir, None) => "attributor",
            (_, None | Some(Level::O2)) if self.whole_program => "default<O2;whole-program>",
            _ => &standard,
        };
        let text = self.passes.as_deref().unwrap_or(usual);
        let mut pipeline = Pipeline::parse(text, &registry).map_err(|error| mistake("--passes", text, error))?;
        if goal == Goal::Code && pipeline.stages().iter().all(|stage| matches!(stage, Stage::Ours(_))) {
            // Passes of ours alone leave the back end with coroutines, and with code that nothing has simplified.
            let text = format!("{text}{}llvm::{standard}", if text.trim().is_empty() { "" } else { "," });
            pipeline = Pipeline::parse(&text, &registry).map_err(|error| mistake("--passes", &text, error))?;
        }
        let chosen = pipeline.set_alias_analyses(&self.aa_pipeline, &registry);
        chosen.map_err(|error| mistake("--aa-pipeline", &self.aa_pipeline, error))?;
        if self.whole_program {
            pipeline.push_front(Internalize { exports: self.exports.clone() });
        }
        Ok(pipeline)
    }
}

fn with_all_targets(registry: &Registry) -> Registry {
    let mut registry = registry.clone();
    TargetConfig::ALL.iter().flat_map(splice::names_of).for_each(|name| registry.declare(name));
    registry
}

pub fn mistake(option: &str, text: &str, error: PipelineError) -> Failure {
    let diagnostic = Diagnostic::new(option, text.as_bytes(), error.span.start, error.message);
    Failure::Usage(format!("{diagnostic}\n'surmise passes' lists the passes."))
}
