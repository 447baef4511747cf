//! Passes by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Attributor, AttributorLight, CheckFacts, Pass, Verify};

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
        registry.register(Attributor::default());
        registry.register(AttributorLight::default());
        registry.register(Verify);
        registry
    }

    /// Adds a pass, in place of any that has its name.
    pub fn register(&mut self, pass: impl Pass + 'static) {
        self.passes.insert(pass.name().to_owned(), Arc::new(pass));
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
        const MIN_SIMILARITY: f64 = 0.75;
        let typed = typed.to_lowercase();
        let scored = self.passes.keys().map(|name| (strsim::jaro_winkler(&typed, name), name.as_str()));
        let mut near: Vec<_> = scored.filter(|&(similarity, _)| similarity >= MIN_SIMILARITY).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        near.into_iter().take(3).map(|(_, name)| name).collect()
    }
}
