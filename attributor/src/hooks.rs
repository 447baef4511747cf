//! How a specialization informs the built-in attributes.

use surmise_ir::{Func, Global, Inst};

use crate::lattice::{Lattice, Potential};
use crate::{Cx, ordered_lattice};

/// Knowledge of a runtime or a target that the IR does not show.
///
/// Hooks run within updates of [`Stage::Core`](crate::Stage::Core). They may read facts of that stage, and choices,
/// and as in any update their answers must not get better when those get worse.
pub trait Hooks: Send + 'static {
    /// The result of a live call or load. If it settles as a constant, the instruction's uses are replaced.
    fn assumed_value(&self, _cx: &Cx<'_>, _func: Func, _inst: Inst) -> Option<Potential> {
        None
    }

    /// Whether a global may get a use that the module does not show yet, as a rewrite may add.
    /// Such a function stays, with unknown arguments, and such a variable may hold anything.
    fn has_extra_use(&self, _cx: &Cx<'_>, _global: Global) -> bool {
        false
    }

    /// Who runs an instruction that is otherwise live.
    fn execution_domain(&self, _cx: &Cx<'_>, _func: Func, _inst: Inst) -> Domain {
        Domain::AnyThread
    }
}

/// The threads that may run some code, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Domain {
    /// None does: the code is dead.
    NoThread,
    /// Only the initial thread.
    InitialThread,
    /// Any.
    AnyThread,
}
ordered_lattice!(Domain: Domain::NoThread, Domain::AnyThread);

impl Cx<'_> {
    #[inline]
    pub(crate) fn assumed_value(&self, func: Func, inst: Inst) -> Option<Potential> {
        self.hooks.iter().find_map(|hooks| hooks.assumed_value(self, func, inst))
    }

    /// Whether a global has uses beyond those that [`Symbols`](crate::cache::Symbols) lists.
    #[inline]
    pub fn has_unknown_uses(&self, global: impl Into<Global>) -> bool {
        let global = global.into();
        self.symbols().escapes(global) || self.hooks.iter().any(|hooks| hooks.has_extra_use(self, global))
    }

    /// The threads that may run an instruction, as far as hooks can tell.
    #[inline]
    pub fn execution_domain(&self, func: Func, inst: Inst) -> Domain {
        self.hooks
            .iter()
            .fold(Domain::AnyThread, |domain, hooks| domain.join(&hooks.execution_domain(self, func, inst)))
    }
}
