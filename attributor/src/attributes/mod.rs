//! The built-in attributes, one to a file. They use nothing that an outside crate cannot.

mod accesses;
mod address_spaces;
mod align;
mod assumptions;
mod constants;
mod demands;
mod denormal_mode;
mod dereferenceable;
mod epochs;
mod fields;
mod flow;
mod guards;
mod initializes;
mod later_frees;
mod memory;
mod noalias_arg;
mod noalias_return;
mod nocallback;
mod nofpclass;
mod nofree;
mod non_convergent;
mod nonnull;
mod norecurse;
mod noreturn;
mod nosync;
mod noundef;
mod nounwind;
mod pointees;
mod pointer_use;
mod points_to;
mod prelude;
mod privatizable;
mod range;
mod removable;
mod returned;
mod rewritable;
mod silent;
mod uncalled;
mod unfreeable;
mod unstale;
mod unused;
mod willreturn;

pub use accesses::{AccessFacts, Accessed, Accesses, Accessor, Manner, Object, overlap};
pub(crate) use accesses::{covers, part_of};
pub use address_spaces::AddressSpaces;
pub use align::Aligned;
pub use assumptions::Assumptions;
pub(crate) use constants::portable;
pub use constants::{ArgValue, ReturnValue};
pub use demands::{Demand, Demands};
pub use denormal_mode::{DenormalMode, Modes};
pub use dereferenceable::{Dereferenceable, Life, Pointee};
pub use epochs::Epochs;
pub use fields::{Field, FieldValue};
pub use flow::{Flow, FlowFacts};
pub use initializes::Initializes;
pub use later_frees::LaterFrees;
pub use memory::Memory;
pub use noalias_arg::NoAliasArg;
pub use noalias_return::NoAliasReturn;
pub use nocallback::NoCallback;
pub use nofpclass::NoFpClass;
pub use nofree::NoFree;
pub use non_convergent::NonConvergent;
pub use nonnull::NonNull;
pub use norecurse::NoRecurse;
pub use noreturn::NoReturn;
pub use nosync::NoSync;
pub use noundef::NoUndef;
pub use nounwind::NoUnwind;
pub use pointees::{PointeeSet, Pointees};
pub use pointer_use::{PointerUse, Usage};
pub use points_to::{Callees, PointsTo, Referents};
pub use prelude::Prelude;
pub use privatizable::{Piece, PrivateCopy, Privatizable};
pub use range::Range;
pub use removable::Removable;
pub use returned::Returned;
pub use rewritable::Rewritable;
pub use silent::Silent;
pub use uncalled::Uncalled;
pub use unfreeable::Unfreeable;
pub use unstale::Unstale;
pub use unused::Unused;
pub use willreturn::WillReturn;

use crate::{Incremental, Plan};

impl Plan {
    /// The attributes of the pass `attributor-light`. They change no code.
    pub fn light() -> Self {
        Self::light_parts().into_iter().fold(Self::default(), Self::union)
    }

    /// The attributes of the pass `attributor`.
    pub fn full() -> Self {
        Self::full_parts().into_iter().fold(Self::default(), Self::union)
    }

    /// [`Plan::light`] in parts that need few of each other's facts, to solve side by side.
    pub fn light_parts() -> [Self; 2] {
        [Self::effects(), Self::default().with::<NonNull>().with::<NoUndef>()]
    }

    /// [`Plan::full`] in such parts.
    pub fn full_parts() -> [Self; 3] {
        let pointers = Self::default()
            .with_call_sites::<NonNull>()
            .with_call_sites::<NoUndef>()
            .with_call_sites::<Aligned>()
            .with_call_sites::<Dereferenceable>();
        let numbers = Self::default().with::<Range>().with_call_sites::<NoFpClass>().with::<DenormalMode>();
        [pointers, Self::effects().with::<NoAliasArg>(), numbers.with::<Assumptions>()]
    }

    /// The edits of [`Flow`], within the [focus](crate::Settings::focus).
    pub fn flow() -> Self {
        Self::default().with_step(Flow::NAME, |cx, edits, func| {
            if cx.settings.focus.contains(func) {
                Flow::manifest(cx, edits, func, cx.watch::<Flow>(func).on(0));
            }
        })
    }

    fn effects() -> Self {
        Self::default()
            .with::<NoReturn>()
            .with::<NoUnwind>()
            .with::<Memory>()
            .with::<NoSync>()
            .with::<NoFree>()
            .with::<NoRecurse>()
            .with::<WillReturn>()
            .with::<NonConvergent>()
            .with::<PointerUse>()
            .with_unfreeable()
            .with::<Returned>()
            .with::<NoAliasReturn>()
            .with::<Initializes>()
    }
}
