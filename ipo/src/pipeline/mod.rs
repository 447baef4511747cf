//! Passes in order: ours, and between them LLVM's in batches.

mod batch;
mod group;
mod resolve;
mod settings;

use std::fmt;
use std::sync::Arc;

pub use batch::Batch;
pub use group::Group;
use surmise_ir::Module;

use self::resolve::{Node, Resolver};
use crate::{Context, Pass, PassError, PipelineError, Registry};

/// Passes to run in order. It displays as the text that parses to it.
#[derive(Clone, Default)]
pub struct Pipeline {
    stages: Vec<Stage>,
    alias_analyses: Option<String>,
}

/// Neighbouring passes that run on one side of the bridge to libLLVM.
#[derive(Clone)]
pub enum Stage {
    /// Passes that were registered.
    Ours(Group),
    /// Passes of libLLVM's.
    Llvm(Batch),
}

impl Pipeline {
    /// Reads text such as `attributor,function(sroa,gvn)` or `default<O2>`. Blank text is the empty pipeline.
    pub fn parse(text: &str, registry: &Registry) -> Result<Self, PipelineError> {
        let mut pipeline = Self::default();
        for node in Resolver::new(registry).pipeline(text)? {
            match node {
                Node::Ours(pass, _) => pipeline.push_shared(pass),
                Node::Llvm(piece) => pipeline.push_llvm(piece),
            }
        }
        Ok(pipeline)
    }

    /// Has LLVM's passes ask these alias analyses, in this order: `basic-aa,tbaa`, `default`, or blank for none.
    pub fn set_alias_analyses(&mut self, text: &str, registry: &Registry) -> Result<(), PipelineError> {
        self.alias_analyses = Resolver::new(registry).alias_analyses(text)?;
        Ok(())
    }

    /// The alias analyses of LLVM's passes, unless they are the target's default ones.
    pub fn alias_analyses(&self) -> Option<&str> {
        self.alias_analyses.as_deref()
    }

    /// Adds a pass at the end.
    pub fn push(&mut self, pass: impl Pass + 'static) {
        self.push_shared(Arc::new(pass));
    }

    /// Adds a pass at the start.
    pub fn push_front(&mut self, pass: impl Pass + 'static) {
        match self.stages.first_mut() {
            Some(Stage::Ours(group)) => group.passes.insert(0, Arc::new(pass)),
            _ => self.stages.insert(0, Stage::Ours(Group { passes: vec![Arc::new(pass)] })),
        }
    }

    /// The pipeline without the passes that are [idle](Pass::is_idle_on) on a module, which then split no batch.
    pub fn for_module(&self, module: &Module) -> Self {
        let mut pipeline = Self { stages: Vec::new(), alias_analyses: self.alias_analyses.clone() };
        for stage in &self.stages {
            match stage {
                Stage::Ours(group) => {
                    let busy = group.passes.iter().filter(|pass| !pass.is_idle_on(module));
                    busy.for_each(|pass| pipeline.push_shared(Arc::clone(pass)));
                }
                Stage::Llvm(batch) => batch.pieces.iter().for_each(|piece| pipeline.push_llvm(piece.clone())),
            }
        }
        pipeline
    }

    /// The stages, in order. The `surmise` crate's driver runs both kinds.
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// Runs each pass as a phase of `cx`, up to the first that fails. A pipeline with passes of LLVM's is refused.
    pub fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        self.only_group()?.map_or(Ok(()), |group| group.run(module, cx))
    }

    /// Like [`run`](Self::run), for a module that has just been verified: `verify` is free until a pass edits it.
    pub fn run_verified(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        self.only_group()?.map_or(Ok(()), |group| group.run_verified(module, cx))
    }

    fn only_group(&self) -> Result<Option<&Group>, PassError> {
        self.stages.iter().try_fold(None, |_, stage| match stage {
            Stage::Ours(group) => Ok(Some(group)),
            Stage::Llvm(batch) => Err(PassError {
                pass: batch.ends().0.to_owned(),
                cause: "it is LLVM's, so the pipeline needs surmise::Driver to run it".into(),
            }),
        })
    }

    fn push_shared(&mut self, pass: Arc<dyn Pass>) {
        match self.stages.last_mut() {
            Some(Stage::Ours(group)) => group.passes.push(pass),
            _ => self.stages.push(Stage::Ours(Group { passes: vec![pass] })),
        }
    }

    fn push_llvm(&mut self, piece: batch::Piece) {
        if let Some(Stage::Llvm(batch)) = self.stages.last_mut()
            && batch.accepts(&piece)
        {
            return batch.push(piece);
        }
        let earlier = self.stages.iter().rev().find_map(|stage| match stage {
            Stage::Llvm(batch) => Some(batch),
            Stage::Ours(_) => None,
        });
        self.stages.push(Stage::Llvm(Batch::after(earlier, piece)));
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |stage: &Stage| match stage {
            Stage::Ours(group) => group.to_string(),
            Stage::Llvm(batch) => batch.to_string(),
        };
        out.write_str(&self.stages.iter().map(spell).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Pipeline({self})")
    }
}
