//! A list of passes.

use std::fmt;
use std::sync::Arc;

use surmise_ir::Module;

use crate::grammar::{self, Element};
use crate::{Context, Parameter, Pass, PassError, PipelineError, Registry, names};

/// Passes to run in order. It displays as the text that parses to it.
#[derive(Clone, Default)]
pub struct Pipeline {
    passes: Vec<Arc<dyn Pass>>,
}

impl Pipeline {
    /// Reads text such as `attributor,verify` or `module(attributor)`. Blank text is the empty pipeline.
    pub fn parse(text: &str, registry: &Registry) -> Result<Self, PipelineError> {
        let mut pipeline = Self::default();
        pipeline.resolve(&grammar::parse(text)?, registry)?;
        Ok(pipeline)
    }

    /// Adds a pass at the end.
    pub fn push(&mut self, pass: impl Pass + 'static) {
        self.passes.push(Arc::new(pass));
    }

    /// Adds a pass at the start.
    pub fn push_front(&mut self, pass: impl Pass + 'static) {
        self.passes.insert(0, Arc::new(pass));
    }

    /// Runs each pass as a phase of `cx`, up to the first that fails.
    pub fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        cx.verified = false;
        self.run_passes(module, cx)
    }

    /// Like [`run`](Self::run), for a module that has just been verified: `verify` is free until a pass edits it.
    pub fn run_verified(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        cx.verified = true;
        self.run_passes(module, cx)
    }

    fn run_passes(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        self.passes.iter().try_for_each(|pass| {
            cx.remarks.start_pass(pass.name());
            let result = cx.phase(pass.name(), |cx| pass.run(module, cx));
            cx.verified &= pass.is_read_only();
            result
        })
    }

    /// Recurses no deeper than the grammar lets lists nest.
    fn resolve(&mut self, elements: &[Element<'_>], registry: &Registry) -> Result<(), PipelineError> {
        for element in elements {
            let name = element.name;
            if let ("module", None, Some(nested)) = (name, element.parameters, &element.nested) {
                self.resolve(nested, registry)?;
                continue;
            }
            let unknown = || element.error(names::unknown("pass", name, registry.passes().map(Pass::name)));
            let mut pass = registry.get(name).ok_or_else(unknown)?;
            if let Some(text) = element.parameters {
                pass = pass.with_parameters(&Parameter::split(text)).map_err(|message| element.error(message))?;
            }
            if element.nested.is_some() {
                return Err(element.error(format!("pass '{name}' takes no nested passes")));
            }
            self.passes.push(pass);
        }
        Ok(())
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |pass: &Arc<dyn Pass>| match pass.parameters().as_slice() {
            [] => pass.name().to_owned(),
            parameters => format!("{}<{}>", pass.name(), parameters.join(";")),
        };
        out.write_str(&self.passes.iter().map(spell).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Pipeline({self})")
    }
}
