//! Writes `default<On>` and the LTO pipelines out as pipeline text: LLVM 22's, with the Attributor in them.
//!
//! A name in that text is resolved like any other, so a registered pass takes the place of LLVM's namesake.

mod lto;
mod optimize;
mod simplify;

use std::cell::RefCell;
use std::path::PathBuf;

use crate::{ExtensionPoint, Level, LtoPhase, Registry, Unit, grammar, names};

/// `instcombine` as text aborts unless one round reaches a fixpoint.
const INSTCOMBINE: &str = "instcombine<no-verify-fixpoint>";
const SIMPLIFY_CFG: &str = "simplifycfg<switch-range-to-icmp>";
const LICM: &str = "loop-mssa(licm)";
const EAGER: &str = "function<eager-inv>";
const LOWER_COROUTINES: &str = "coro-cond(coro-early,cgscc(coro-split),coro-cleanup,globaldce)";
const ANNOTATION_REMARKS: &str = "function(annotation-remarks)";
const DROP_TYPE_TESTS: &str = "lowertypetests<drop-assumes>";

/// The pipeline that is being built, as an [extension](crate::Registry::extend) is told of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Build {
    /// The level.
    pub level: Level,
    /// The phase.
    pub phase: LtoPhase,
}

/// What the built pipelines do about profiles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// Nothing.
    #[default]
    None,
    /// Count how often each edge runs. The program must be linked with LLVM's profile runtime.
    Generate,
    /// Optimize by the counts in this file, from `llvm-profdata merge`.
    Use(PathBuf),
}

/// A pipeline that the builder makes.
#[derive(Clone, Copy)]
pub(crate) enum Recipe {
    Module(LtoPhase),
    FunctionSimplification,
}

impl Recipe {
    pub fn named(name: &str) -> Option<Self> {
        name.parse()
            .ok()
            .map(Self::Module)
            .or((name == "function-simplification").then_some(Self::FunctionSimplification))
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::Module(_) => Unit::Module,
            Self::FunctionSimplification => Unit::Function,
        }
    }
}

/// The text of a pipeline, or what is wrong with the level or with an extension.
pub(crate) fn build(recipe: Recipe, parameters: &str, registry: &Registry) -> Result<String, String> {
    let (level, is_whole_program) = match parameters.split_once(';') {
        None => (parameters, false),
        Some((level, key)) if key.trim() == "whole-program" => (level, true),
        Some((_, key)) => return Err(names::unknown("parameter", key, ["whole-program"])),
    };
    let level = level.trim().strip_prefix('O').and_then(|level| level.parse().ok());
    let level = level.ok_or("expected a level: <O0>, <O1>, <O2>, <O3>, <Os> or <Oz>")?;
    let phase = if let Recipe::Module(phase) = recipe { phase } else { LtoPhase::None };
    let builder = Builder { registry, level, phase, is_whole_program, fault: RefCell::default() };
    let text = match (recipe, phase, level) {
        (Recipe::FunctionSimplification, _, Level::O0) => return Err("there is no simplification at O0".to_owned()),
        (Recipe::FunctionSimplification, ..) => builder.simplify_function(),
        _ if registry.wraps_llvms_pipelines => builder.around_llvms(),
        (_, LtoPhase::FullPostLink, _) => builder.lto(),
        (_, LtoPhase::ThinPostLink, _) => builder.thin_lto(),
        (.., Level::O0) => builder.unoptimized(),
        _ => builder.per_module(),
    };
    builder.fault.into_inner().map_or(Ok(text), Err)
}

struct Builder<'a> {
    registry: &'a Registry,
    level: Level,
    phase: LtoPhase,
    is_whole_program: bool,
    /// The first mistake in an extension's text.
    fault: RefCell<Option<String>>,
}

impl Builder<'_> {
    /// The pipeline for a module that is compiled alone, or that is to be linked with others.
    fn per_module(&self) -> String {
        let optimization = match self.phase {
            // Unrolling and vectorizing wait until functions have been imported.
            LtoPhase::ThinPreLink => {
                list(&[&self.at(ExtensionPoint::OptimizerEarly), &self.at(ExtensionPoint::OptimizerLast)])
            }
            _ => self.optimize_module(),
        };
        list(&[
            when(!self.phase.is_pre_link(), "memprof-remove-attributes"),
            "annotation2metadata,forceattrs",
            &self.at(ExtensionPoint::PipelineStart),
            &self.simplify_module(),
            &optimization,
            ANNOTATION_REMARKS,
            self.prepare_to_link(),
        ])
    }

    /// Only what the program's meaning needs, and what extensions add.
    fn unoptimized(&self) -> String {
        let in_loops = |point| nest("function", &[&nest("loop", &[&self.at(point)])]);
        let in_functions = |point| nest("function", &[&self.at(point)]);
        list(&[
            self.plain_profile(),
            "function(ee-instrument)",
            &self.at(ExtensionPoint::PipelineStart),
            &self.at(ExtensionPoint::EarlySimplification),
            "always-inline",
            &nest("cgscc", &[&self.at(ExtensionPoint::CgsccLate)]),
            &in_loops(ExtensionPoint::LateLoop),
            &in_loops(ExtensionPoint::LoopEnd),
            &in_functions(ExtensionPoint::ScalarLate),
            &self.at(ExtensionPoint::OptimizerEarly),
            &in_functions(ExtensionPoint::VectorizerStart),
            &in_functions(ExtensionPoint::VectorizerEnd),
            LOWER_COROUTINES,
            when(!self.phase.is_pre_link(), "alloc-token"),
            &self.at(ExtensionPoint::OptimizerLast),
            self.prepare_to_link(),
            ANNOTATION_REMARKS,
        ])
    }

    /// LLVM's own pipeline, with what can be added from outside it.
    fn around_llvms(&self) -> String {
        let (first, last) = match self.phase {
            LtoPhase::FullPostLink => (ExtensionPoint::FullLtoEarly, ExtensionPoint::FullLtoLast),
            _ => (ExtensionPoint::PipelineStart, ExtensionPoint::OptimizerLast),
        };
        list(&[
            when(!self.is_post_link(), self.plain_profile()),
            &self.at(first),
            when(self.level != Level::O0, "attributor"),
            &format!("llvm::{}<O{}>", self.phase, self.level),
            &self.at(last),
        ])
    }

    fn plain_profile(&self) -> &'static str {
        match self.registry.profile {
            Profile::None => "",
            Profile::Generate => "pgo-instr-gen,instrprof",
            Profile::Use(_) => "pgo-instr-use,require<profile-summary>",
        }
    }

    fn prepare_to_link(&self) -> &'static str {
        when(self.phase.is_pre_link(), "canonicalize-aliases,name-anon-globals")
    }

    fn is_post_link(&self) -> bool {
        matches!(self.phase, LtoPhase::FullPostLink | LtoPhase::ThinPostLink)
    }

    /// What extensions add at a point.
    fn at(&self, point: ExtensionPoint) -> String {
        let texts = self.registry.extensions(point, Build { level: self.level, phase: self.phase });
        // Each is read alone first, so that none can close an adaptor that it did not open.
        if let Some(error) = texts.iter().find_map(|text| grammar::parse(text).err()) {
            self.fault.borrow_mut().get_or_insert(format!("at the extension point {point}: {error}"));
        }
        list(&texts.iter().map(|text| text.trim()).collect::<Vec<_>>())
    }

    /// A CGSCC pass as the first of the two if it is ours, which runs outside the inliner's walk, and else the second.
    fn outside_or_inside(&self, name: &'static str) -> (&'static str, &'static str) {
        if self.registry.get(name).is_some() { (name, "") } else { ("", name) }
    }

    /// The inliner, with the thresholds of the level.
    fn inliner(&self) -> String {
        let thresholds = match self.level {
            // Single calls are inlined anyway, so some of the budget moves to the calls in loops.
            Level::O2 if self.is_whole_program => "threshold=210;locally-hot-threshold=525",
            Level::O3 => "threshold=250;locally-hot-threshold=525",
            Level::Os => "threshold=50",
            Level::Oz => "threshold=5",
            _ => "",
        };
        with(
            "inline",
            &[
                thresholds,
                when(self.registry.profile != Profile::None && self.phase != LtoPhase::FullPostLink, "deferral"),
            ],
        )
    }

    fn full_unroller(&self) -> String {
        with("loop-unroll-full", &[when(self.level == Level::O3, "threshold=300")])
    }

    fn rotate_loops(&self) -> String {
        let copies = when(self.level == Level::Oz, "no-header-duplication");
        with("loop-rotate", &[copies, when(self.phase.is_pre_link(), "prepare-for-lto")])
    }
}

/// The passes that are not empty, with commas between them.
fn list(passes: &[&str]) -> String {
    joined(passes, ",")
}

/// `head(passes)`, or nothing if there are none.
fn nest(head: &str, passes: &[&str]) -> String {
    let passes = list(passes);
    if passes.is_empty() { passes } else { format!("{head}({passes})") }
}

/// `name<parameters>`, or the name if there are none.
fn with(name: &str, parameters: &[&str]) -> String {
    let parameters = joined(parameters, ";");
    if parameters.is_empty() { name.to_owned() } else { format!("{name}<{parameters}>") }
}

fn when(holds: bool, text: &str) -> &str {
    if holds { text } else { "" }
}

fn joined(parts: &[&str], separator: &str) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}
