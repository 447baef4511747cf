//! Which processor a target machine is made for.

use super::Failure;
use super::api::{Api, string};
use super::module::Module;
use crate::protocol::Signal;
use crate::{Compile, CpuScope, TargetConfig};

/// A processor and its features. Either may be empty.
pub(super) struct Processor {
    pub name: String,
    pub features: String,
}

impl Processor {
    /// What the options ask for.
    pub fn asked_for(api: &Api, options: &Compile) -> Self {
        if options.cpu != "native" {
            return Self { name: options.cpu.clone(), features: options.features.clone() };
        }
        // SAFETY: both give C strings.
        let (name, features) = unsafe { (string((api.host_cpu)()), string((api.host_features)())) };
        Self { name, features: String::new() }.with_features(&features).with_features(&options.features)
    }

    /// Where a file has one processor, it must suit the module's functions. So it is theirs, unless one was asked for.
    pub fn fitted_to(self, module: &Module, config: &TargetConfig) -> Result<Self, Failure> {
        let emitted = module.functions().filter(|function| function.0.is_emitted());
        let mut named = emitted.filter_map(|function| Some((function, function.attribute("target-cpu")?)));
        let Some((first, name)) = named.next().filter(|_| config.cpu_scope != CpuScope::Function) else {
            return Ok(self);
        };
        let fitted = match self.name.is_empty() || self.name == name {
            true => {
                let features = first.attribute("target-features").unwrap_or_default();
                Self { name: name.clone(), features }.with_features(&self.features)
            }
            false => self,
        };
        let stray = [(first, name)].into_iter().chain(named).find(|(_, name)| *name != fitted.name);
        match stray.filter(|_| config.cpu_scope == CpuScope::FileAndFunctions) {
            Some((function, name)) => {
                let function = String::from_utf8_lossy(&function.0.name()).into_owned();
                let reason =
                    format!("@{function} is for {name}, not {}, and they encode instructions differently", fitted.name);
                Err(Failure(Signal::OtherTarget, reason))
            }
            None => Ok(fitted),
        }
    }

    /// The target's usual processor, if this names none.
    pub fn or_default(self, config: &TargetConfig) -> Self {
        if !self.name.is_empty() {
            return self;
        }
        Self { name: config.cpu.to_owned(), features: config.features.to_owned() }.with_features(&self.features)
    }

    /// Later features override earlier ones.
    fn with_features(self, more: &str) -> Self {
        Self { features: format!("{},{more}", self.features).trim_matches(',').to_owned(), ..self }
    }
}
