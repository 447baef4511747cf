//! Runs a pipeline on both sides of the bridge.

use super::Driver;
use crate::codegen::{Compile, Job, Product, Run, Standby};
use crate::ipo::{Batch, Pipeline, Stage};
use crate::ir::Module;
use crate::{Error, Source};

/// A pipeline on its way.
struct Progress<'a> {
    pipeline: &'a Pipeline,
    options: &'a Compile,
    is_verified: bool,
    /// How many jobs are still to start.
    jobs_left: usize,
    /// The worker of the next job, which loads libLLVM meanwhile.
    standby: Option<Standby>,
}

impl Driver {
    /// Runs passes, ours and LLVM's. Those of LLVM's use the costs of the module's target.
    pub fn run(&mut self, pipeline: &Pipeline, module: &mut Module) -> Result<(), Error> {
        let pipeline = &pipeline.for_module(module);
        self.run_stages(&mut Progress::new(pipeline, &Compile::default(), false), pipeline.stages(), module)
    }

    /// Like [`run`](Self::run), for a module that has just been verified, and with a processor and features.
    pub fn run_verified(&mut self, pipeline: &Pipeline, module: &mut Module, options: &Compile) -> Result<(), Error> {
        let pipeline = &pipeline.for_module(module);
        self.run_stages(&mut Progress::new(pipeline, options, true), pipeline.stages(), module)
    }

    /// Runs passes on a module that has just been verified, and has libLLVM make `product` of the result.
    ///
    /// If the last passes are LLVM's, their worker goes straight on to that, so `module` does not show their work.
    pub fn run_to(
        &mut self,
        pipeline: &Pipeline,
        module: &mut Module,
        options: &Compile,
        product: Product,
    ) -> Result<Vec<u8>, Error> {
        self.run_to_with(self.llvm.standby()?, pipeline, module, options, product)
    }

    /// Like [`run_to`](Self::run_to), with a first worker that was started ahead of time.
    pub fn run_to_with(
        &mut self,
        standby: Standby,
        pipeline: &Pipeline,
        module: &mut Module,
        options: &Compile,
        product: Product,
    ) -> Result<Vec<u8>, Error> {
        let pipeline = &pipeline.for_module(module);
        let (stages, last) = match pipeline.stages() {
            [stages @ .., Stage::Llvm(last)] => (stages, Some(last)),
            stages => (stages, None),
        };
        let mut progress = Progress { jobs_left: 1, standby: Some(standby), ..Progress::new(pipeline, options, true) };
        self.run_stages(&mut progress, stages, module)?;
        self.cross(&mut progress, module, last, product, if product == Product::Code { "codegen" } else { "assemble" })
    }

    fn run_stages(&mut self, progress: &mut Progress<'_>, stages: &[Stage], module: &mut Module) -> Result<(), Error> {
        progress.jobs_left += stages.iter().filter(|stage| matches!(stage, Stage::Llvm(_))).count();
        self.prepare(progress)?;
        for stage in stages {
            match stage {
                Stage::Ours(group) if progress.is_verified => group.run_verified(module, &mut self.cx)?,
                Stage::Ours(group) => group.run(module, &mut self.cx)?,
                Stage::Llvm(batch) => {
                    let phase = match batch.ends() {
                        (first, last) if first == last => format!("LLVM: {first}"),
                        (first, last) => format!("LLVM: {first} to {last}"),
                    };
                    let text = self.cross(progress, module, Some(batch), Product::Text, &phase)?;
                    let is_named = module.source_filename.is_some();
                    *module = self.read(&Source::new("<LLVM's result>", text))?;
                    // LLVM makes up a name.
                    module.source_filename.take_if(|_| !is_named);
                }
            }
            progress.is_verified = false;
        }
        Ok(())
    }

    fn prepare(&self, progress: &mut Progress<'_>) -> Result<(), Error> {
        if progress.jobs_left > 0 && progress.standby.is_none() {
            progress.standby = Some(self.llvm.standby()?);
        }
        Ok(())
    }

    /// Takes the module across the bridge once.
    fn cross(
        &mut self,
        progress: &mut Progress<'_>,
        module: &Module,
        batch: Option<&Batch>,
        product: Product,
        phase: &str,
    ) -> Result<Vec<u8>, Error> {
        let watch = &self.cx.watch;
        let run = Run {
            passes: batch.map(Batch::passes).unwrap_or_default(),
            alias_analyses: progress.pipeline.alias_analyses().map(str::to_owned),
            verify_each: watch.verify_each,
            llvm_args: [batch.map(Batch::options).unwrap_or_default(), watch.llvm_options()].concat(),
            options: progress.options.clone(),
            product,
        };
        let worker = progress.standby.take().expect("each job has a worker on standby").start(&Job::Run(run));
        progress.jobs_left -= 1;
        self.prepare(progress)?;
        let bytes = self.convert(module, worker, phase)?;
        if self.cx.watch.prints() {
            // LLVM's dumps must come between those of our passes.
            self.print_log();
        }
        Ok(bytes)
    }
}

impl<'a> Progress<'a> {
    fn new(pipeline: &'a Pipeline, options: &'a Compile, is_verified: bool) -> Self {
        Self { pipeline, options, is_verified, jobs_left: 0, standby: None }
    }
}
