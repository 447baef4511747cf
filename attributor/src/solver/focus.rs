//! The part of a module that a solve looks at closely.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use surmise_ir::{EntityRef, Func};

/// A set of functions. The default has all of them.
#[derive(Clone, Debug, Default)]
pub struct Focus(Option<Arc<FixedBitSet>>);

impl Focus {
    /// The set of no function.
    pub fn none() -> Self {
        Self(Some(Arc::default()))
    }

    /// Whether it has this function.
    #[inline]
    pub fn contains(&self, func: Func) -> bool {
        self.0.as_ref().is_none_or(|funcs| funcs.contains(func.index()))
    }

    /// Whether it has no function, whatever the module.
    pub fn is_empty(&self) -> bool {
        self.0.as_ref().is_some_and(|funcs| funcs.is_clear())
    }
}

impl Extend<Func> for Focus {
    fn extend<I: IntoIterator<Item = Func>>(&mut self, more: I) {
        if let Some(funcs) = &mut self.0 {
            Arc::make_mut(funcs).extend(more.into_iter().map(Func::index));
        }
    }
}
