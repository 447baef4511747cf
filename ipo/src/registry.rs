//! Passes by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use surmise_attributor::{Attribute, Plan};

use crate::{Attributor, AttributorLight, CheckFacts, Deduce, Internalize, Options, Pass, Verify, names};

/// The passes that pipeline text may name.
#[derive(Clone)]
pub struct Registry {
    passes: BTreeMap<String, Arc<dyn Pass>>,
}

impl Registry {
    /// A registry with no passes.
    pub fn empty() -> Self {
        Self { passes: BTreeMap::new() }
    }

    /// A registry with all of this crate's passes.
    pub fn builtin() -> Self {
        let mut registry = Self::empty();
        registry.register(CheckFacts);
        for bottom_up in [false, true] {
            let options = Options { bottom_up, ..Options::default() };
            registry.register(Attributor { options: options.clone(), ..Attributor::default() });
            registry.register(AttributorLight { options, ..AttributorLight::default() });
        }
        registry.register(Internalize::default());
        registry.register(Verify);
        registry
    }

    /// Adds a pass, in place of any that has its name.
    pub fn register(&mut self, pass: impl Pass + 'static) {
        self.passes.insert(pass.name().to_owned(), Arc::new(pass));
    }

    /// Adds an attribute, as a pass of its name that solves it and applies its edits.
    pub fn register_attribute<A: Attribute>(&mut self, description: &str) {
        self.register(Deduce::new(A::NAME, description, Plan::default().with::<A>()));
    }

    /// Every attribute that can be asked for by name: the built-in ones, then [those of each pass](Pass::plan).
    pub fn plan(&self) -> Plan {
        self.passes().map(Pass::plan).fold(Plan::full(), Plan::union)
    }

    /// The pass of this name.
    pub fn get(&self, name: &str) -> Option<Arc<dyn Pass>> {
        self.passes.get(name).cloned()
    }

    /// Every pass, in order of name.
    pub fn passes(&self) -> impl Iterator<Item = &dyn Pass> {
        self.passes.values().map(|pass| &**pass)
    }

    /// Up to three names that `typed` may be a slip for, the likeliest first.
    pub fn nearest(&self, typed: &str) -> Vec<&str> {
        names::nearest(typed, self.passes().map(Pass::name))
    }
}
