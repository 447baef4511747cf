//! What holds of every member of a set of callees.

use std::marker::PhantomData;

use surmise_ir::Func;

use crate::cache::CalleeSet;
use crate::lattice::Lattice;
use crate::{Arg, Attribute, Claim, Cx, InformationCache, Key, Position, Stage, Subject};

/// A key that each callee has one of.
pub trait CalleeKey: Key {
    /// The key of a callee, or of one of its parameters if it has that.
    fn of(cache: &InformationCache<'_>, callee: Func, param: u32) -> Option<Self>;
}

impl CalleeKey for Func {
    #[inline]
    fn of(_: &InformationCache<'_>, callee: Func, _: u32) -> Option<Self> {
        Some(callee)
    }
}

impl CalleeKey for Arg {
    #[inline]
    fn of(cache: &InformationCache<'_>, func: Func, index: u32) -> Option<Self> {
        ((index as usize) < cache.module.signature_of(func).params.len()).then_some(Self { func, index })
    }
}

impl CalleeKey for Position {
    #[inline]
    fn of(_: &InformationCache<'_>, callee: Func, _: u32) -> Option<Self> {
        Some(Self::Return(callee))
    }
}

impl Key for (CalleeSet, u32) {
    fn subject(self, _: &InformationCache<'_>) -> Subject {
        Subject::Callees(self.0)
    }
}

/// The meet of `A` over a set. It is one node, however many calls have the set.
pub(super) struct OfEach<A>(PhantomData<A>);

impl<A: Attribute<At: CalleeKey>> Attribute for OfEach<A> {
    const NAME: &'static str = "callee-set";
    const FAMILY: &'static str = A::FAMILY;
    const STAGE: Stage = A::STAGE;
    const CHANGES: u8 = A::CHANGES;
    const IS_MONOTONE: bool = A::IS_MONOTONE;
    type At = (CalleeSet, u32);
    type Fact = A::Fact;

    fn update(cx: &Cx<'_>, (set, param): Self::At) -> A::Fact {
        let keys = set.members(cx.module).map(|member| A::At::of(cx, member?, param));
        A::Fact::meet_all(keys.map(|key| key.map_or_else(Lattice::worst, |key| cx.get::<A>(key))))
    }

    fn describe(cache: &InformationCache<'_>, fact: &A::Fact) -> String {
        A::describe(cache, fact)
    }

    fn claims() -> Vec<Claim<A::Fact>> {
        A::claims()
    }
}

impl Cx<'_> {
    /// What holds of each function in a set of callees.
    pub fn fact_of_each<A: Attribute<At = Func>>(&self, set: CalleeSet) -> A::Fact {
        self.get::<OfEach<A>>((set, 0))
    }
}
