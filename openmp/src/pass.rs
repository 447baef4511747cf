//! The three passes, and their switches.

use std::sync::Arc;

use surmise_attributor::{BodyIndexes, Focus, Plan, Settings};
use surmise_ipo::{Analysis, Context, Parameter, Pass, PassError, Session, Unsound, unknown_name};
use surmise_ir::Module;

use crate::{Side, device, host, runtime};

const RUNTIME_ATTRIBUTES: &str = "runtime-attributes";

/// Where in a pipeline the pass stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// `openmp-opt`: early, on a module that others may yet be linked with.
    Module,
    /// `openmp-opt-cgscc`: around the inliner.
    Cgscc,
    /// `openmp-opt-postlink`: after the link, which has brought in the device runtime if there is one.
    PostLink,
}

/// `openmp-opt` and its two siblings. They leave a module alone unless it has the flag `openmp`.
#[derive(Clone, Debug)]
pub struct OpenMpOpt {
    /// Which of the three it is.
    pub phase: Phase,
    /// Unless empty, the only [transformations](Self::transformations) that run.
    pub allow: Vec<String>,
    /// Transformations that do not run.
    pub deny: Vec<String>,
}

impl OpenMpOpt {
    /// The pass with every transformation on.
    pub fn new(phase: Phase) -> Self {
        Self { phase, allow: Vec::new(), deny: Vec::new() }
    }

    /// The names that may be allowed or denied.
    pub fn transformations() -> impl Iterator<Item = &'static str> {
        [&[RUNTIME_ATTRIBUTES], host::TRANSFORMATIONS, device::TRANSFORMATIONS].into_iter().flatten().copied()
    }

    fn denied(&self) -> Result<Vec<String>, String> {
        let is_in = |list: &[String], name: &str| list.iter().any(|listed| listed == name);
        let is_unknown = |name: &&String| Self::transformations().all(|known| known != *name);
        if let Some(name) = self.allow.iter().chain(&self.deny).find(is_unknown) {
            return Err(unknown_name("transformation", name, Self::transformations()));
        }
        let is_denied = |&name: &&str| is_in(&self.deny, name) || !self.allow.is_empty() && !is_in(&self.allow, name);
        Ok(Self::transformations().filter(is_denied).map(str::to_owned).collect())
    }

    fn steps(&self, session: &mut Session<'_>, side: Side) -> Result<(), Unsound> {
        session.rewrite(RUNTIME_ATTRIBUTES, |session| {
            runtime::annotate(session, side);
            Ok(())
        })?;
        if side == Side::Device {
            device::run(session, self.phase)?;
        }
        host::run(session, side)
    }
}

impl Pass for OpenMpOpt {
    fn name(&self) -> &str {
        match self.phase {
            Phase::Module => "openmp-opt",
            Phase::Cgscc => "openmp-opt-cgscc",
            Phase::PostLink => "openmp-opt-postlink",
        }
    }

    fn description(&self) -> &str {
        match self.phase {
            Phase::Module => "Optimize OpenMP runtime calls, parallel regions and GPU kernels",
            Phase::Cgscc => "The part of openmp-opt that is worth repeating around the inliner",
            Phase::PostLink => "Like openmp-opt, for a module that has been linked",
        }
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        let denied = self.denied().map_err(|message| PassError::new(self, message))?;
        let Some(side) = Side::of(module) else { return Ok(()) };
        // A rewrite for all threads of a team must see all code, so none counts as dead.
        let focus = if side == Side::Device { Focus::none() } else { Focus::default() };
        let mut session = Session::new(module, cx, &Settings { denied, focus, ..Settings::default() });
        self.steps(&mut session, side).map_err(|fault| PassError::new(self, fault))
    }

    fn is_idle_on(&self, module: &Module) -> bool {
        Side::of(module).is_none()
    }

    fn maintains(&self) -> &'static [&'static str] {
        &[BodyIndexes::NAME]
    }

    fn plan(&self) -> Plan {
        device::plan()
    }

    fn with_parameters(&self, parameters: &[Parameter<'_>]) -> Result<Arc<dyn Pass>, String> {
        let mut pass = self.clone();
        for parameter in parameters {
            match parameter.key {
                "allow" => pass.allow.extend(parameter.list()?),
                "deny" => pass.deny.extend(parameter.list()?),
                _ => return Err(parameter.unknown(&["allow", "deny"])),
            }
        }
        pass.denied()?;
        Ok(Arc::new(pass))
    }

    fn parameters(&self) -> Vec<String> {
        let lists = [("allow", &self.allow), ("deny", &self.deny)].into_iter().filter(|(_, names)| !names.is_empty());
        lists.map(|(key, names)| format!("{key}={}", names.join(","))).collect()
    }
}
