//! Bringing a module to the state that `explain` and `graph` speak of: the one in which `attributor` deduces attributes.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::common::{read_input, start_threads};
use super::failure::Failure;
use super::pipeline::mistake;
use crate::attributor::{Plan, Settings};
use crate::codegen::{Compile, Llvm};
use crate::explain::{Explainer, find_function, find_parameter};
use crate::ipo::{Attributor, Internalize, Pipeline, Registry};
use crate::ir::{self, Func, Module, Value};
use crate::{Driver, Source, for_target};

#[derive(clap::Args)]
pub struct Input {
    /// The module, as text or bitcode; - for the standard input
    #[arg(value_name = "IN")]
    path: PathBuf,
    /// The passes to run before the solve; '' for none [default: the rewrites of attributor]
    #[arg(long, value_name = "TEXT")]
    passes: Option<String>,
    /// Take the module as the whole program: only main, kernels and exported names are used from outside
    #[arg(long)]
    whole_program: bool,
    /// A name that stays visible in a whole program; may be repeated, or a list with commas
    #[arg(long = "export", value_name = "NAME", requires = "whole_program", value_delimiter = ',')]
    exports: Vec<String>,
    /// How many threads to use [default: one for each core, fewer for a small input]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print the time and the work of each phase on the standard error
    #[arg(long)]
    stats: bool,
    /// libLLVM 22, or its folder [default: $SURMISE_LLVM, else the Rust toolchain's, else the system's]
    #[arg(long, value_name = "PATH")]
    llvm: Option<PathBuf>,
}

/// A module that is ready to be solved.
pub struct Inquiry {
    /// The process is about to end, which frees the module much sooner than its destructor would.
    module: ManuallyDrop<Module>,
    plan: Plan,
    settings: Settings,
    /// The functions that were asked for, in order.
    pub funcs: Vec<Func>,
    /// The place of the parameter that was asked for.
    pub param: Option<u32>,
    /// What the reader must know of the rewrites.
    pub notes: Vec<String>,
}

/// A function of the input, in terms that outlast rewrites.
struct Mark {
    id: Func,
    symbol: Vec<u8>,
    /// The name of each parameter, and whether it was made up.
    params: Vec<(String, bool)>,
}

impl Input {
    /// Does the work with a driver, then prints what that has to tell.
    pub fn drive(&self, work: impl FnOnce(&mut Driver) -> Result<(), Failure>) -> Result<(), Failure> {
        let mut driver = Driver { llvm: Llvm { library: self.llvm.clone(), ..Llvm::default() }, ..Driver::default() };
        let outcome = work(&mut driver);
        if self.stats && outcome.is_ok() {
            driver.log += &driver.cx.stats.to_string();
        }
        driver.print_log();
        outcome
    }

    /// Loads the module and runs the passes. `param` is one of the first function, as the input spells it.
    pub fn open(
        &self,
        driver: &mut Driver,
        registry: &Registry,
        typed: &[&str],
        param: Option<&str>,
    ) -> Result<Inquiry, Failure> {
        let source = driver.cx.phase("input", |_| read_input(&self.path))?;
        start_threads(self.jobs, &source)?;
        let load =
            |driver: &mut Driver| driver.load_source(Source::new(&source.name, &*source.bytes)).map(ManuallyDrop::new);
        let mut module = load(driver)?;
        let funcs = typed.iter().map(|typed| find_function(&module, typed)).collect::<Result<Vec<_>, _>>()?;
        let param = param.map(|typed| find_parameter(&module, funcs[0], typed)).transpose()?;
        let marks: Vec<_> = funcs.iter().map(|&func| Mark::new(&mut module, func)).collect();
        let registry = for_target(registry, &module.triple, &[]);
        let settings = self.run_passes(driver, &registry, &mut module)?;

        let found: Option<Vec<_>> = marks.iter().map(|mark| mark.find(&module)).collect();
        let moved = found.as_ref().zip(param).and_then(|(found, index)| marks[0].find_param(&module, found[0], index));
        let plan = registry.plan();
        match found {
            Some(funcs) if moved.is_some() == param.is_some() => {
                let notes =
                    marks.iter().zip(&funcs).filter_map(|(mark, &func)| mark.remove(&mut module, func)).collect();
                Ok(Inquiry { module, plan, settings, funcs, param: moved, notes })
            }
            found => {
                let what = if found.is_some() { "parameter" } else { "function" };
                let note = format!("the passes remove the {what}, so these are the facts before they run");
                let mut module = load(driver)?;
                driver.run_verified(&self.pipeline("", &registry)?, &mut module, &Compile::default())?;
                ir::promote(&mut module, |_| true);
                Ok(Inquiry { module, plan, settings: Settings::default(), funcs, param, notes: vec![note] })
            }
        }
    }

    fn pipeline(&self, text: &str, registry: &Registry) -> Result<Pipeline, Failure> {
        let mut pipeline = Pipeline::parse(text, registry).map_err(|error| mistake("--passes", text, error))?;
        if self.whole_program {
            pipeline.push_front(Internalize { exports: self.exports.clone() });
        }
        Ok(pipeline)
    }

    /// Gives the settings for the solve.
    fn run_passes(&self, driver: &mut Driver, registry: &Registry, module: &mut Module) -> Result<Settings, Failure> {
        let pipeline = self.pipeline(self.passes.as_deref().unwrap_or_default(), registry)?;
        driver.run_verified(&pipeline, module, &Compile::default())?;
        Ok(match self.passes {
            Some(_) => Settings::default(),
            None => driver.cx.phase("simplify", |cx| Attributor::default().simplify(module, cx))?,
        })
    }
}

impl Inquiry {
    /// Solves the module.
    pub fn explainer(&self, driver: &mut Driver) -> Explainer<'_> {
        driver.cx.phase("solve", |_| Explainer::with_settings(&self.module, self.settings.clone(), self.plan.clone()))
    }
}

impl Mark {
    /// Names the unnamed parameters, whose numbers would shift if one of them went.
    fn new(module: &mut Module, id: Func) -> Self {
        let (symbol, mut params) = (module.name(id).to_vec(), Vec::new());
        if let Some(body) = &mut module[id].body {
            let names = (0..body.arg_types().len() as u32).map(|index| body.name(Value::Arg(index)));
            params.extend(names.map(|name| (String::from_utf8_lossy(name).into_owned(), name.is_empty())));
            for (index, (name, _)) in (0..).zip(&mut params).filter(|(_, (_, is_unnamed))| *is_unnamed) {
                *name = format!("input.{index}");
                body.set_name(Value::Arg(index), &name);
            }
        }
        Self { id, symbol, params }
    }

    fn find(&self, module: &Module) -> Option<Func> {
        if self.symbol.is_empty() { module.funcs().find(|&func| func == self.id) } else { module.func(&self.symbol) }
    }

    fn find_param(&self, module: &Module, func: Func, index: u32) -> Option<u32> {
        let Some(body) = &module[func].body else { return Some(index) };
        let is_named = |&at: &u32| String::from_utf8_lossy(body.name(Value::Arg(at))) == self.params[index as usize].0;
        (0..body.arg_types().len() as u32).find(is_named)
    }

    /// Takes the names back if every parameter has kept its place, and else tells of the new signature.
    fn remove(&self, module: &mut Module, func: Func) -> Option<String> {
        let count = module[func].body.as_ref()?.arg_types().len();
        let is_in_place = |index| self.find_param(module, func, index) == Some(index);
        if count != self.params.len() || !(0..count as u32).all(is_in_place) {
            return Some(format!("the passes change the signature to: {}", module.function_text(func).header()));
        }
        let body = module[func].body.as_mut()?;
        (0..)
            .zip(&self.params)
            .filter(|(_, param)| param.1)
            .for_each(|(index, _)| body.set_name(Value::Arg(index), ""));
        None
    }
}
