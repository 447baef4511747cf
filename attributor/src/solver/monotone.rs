//! Catching an update that gives a worse answer from better inputs.
//!
//! Such an update makes facts depend on the order in which they are solved. With
//! [`checks_monotonicity`](super::Settings::checks_monotonicity) it is caught in two ways. While a stage is solved its
//! facts move one way, so each answer is compared with the last one for the same key. And since an input is often
//! settled before it is first read, a recheck also runs each update on the facts that its inputs started from.

use rustc_hash::FxHashMap;

use super::{Key, Stage, Subject};
use crate::InformationCache;
use crate::lattice::Lattice;

/// A key as the IR spells it, for the report of a recheck.
pub(super) fn spell_key(cache: &InformationCache<'_>, key: impl Key) -> String {
    let module = cache.module;
    match key.subject(cache) {
        Subject::Func(func) => module.display_global(func).to_string(),
        Subject::Var(var) => module.display_global(var).to_string(),
        Subject::Value(at) => match (at.value(), module.display_global(at.func())) {
            (Some(value), func) => format!("{} of {func}", module.display_value(at.func(), value)),
            (None, func) => format!("the result of {func}"),
        },
        Subject::Callees(_) | Subject::Other(_) => format!("{key:?}"),
    }
}

/// Two answers for one key, of which the worse came from better inputs.
pub(super) fn inversion<L: Lattice>(stage: Stage, earlier: &L, later: &L) -> Option<String> {
    let (from_better, from_worse) = if stage.rises() { (later, earlier) } else { (earlier, later) };
    (!from_better.implies(from_worse))
        .then(|| format!("is not monotone: its update gives {from_worse:?}, but {from_better:?} from better inputs"))
}

/// The last answer for each row, or the first inversion that its answers showed.
pub(super) struct Answers<L>(FxHashMap<u32, Result<L, String>>);

impl<L> Default for Answers<L> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<L: Lattice> Answers<L> {
    #[cold]
    pub(super) fn note(&mut self, stage: Stage, row: u32, answer: L) {
        let fault = match self.0.remove(&row) {
            Some(Ok(earlier)) => inversion(stage, &earlier, &answer),
            Some(Err(fault)) => Some(fault),
            None => None,
        };
        self.0.insert(row, fault.map_or(Ok(answer), Err));
    }

    pub(super) fn fault(&self, row: u32) -> Option<String> {
        self.0.get(&row)?.as_ref().err().cloned()
    }
}
