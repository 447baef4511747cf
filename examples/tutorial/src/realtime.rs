//! `realtime`: may this function allocate or block?

use surmise::ir::Location;
use surmise::prelude::*;

/// Holds of a function as far as it holds of each live call in it.
pub struct Realtime;

/// What an audio callback or a signal handler must promise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Promises {
    /// It calls no allocator.
    pub never_allocates: bool,
    /// It makes no call that may wait.
    pub never_blocks: bool,
}
product_lattice!(Promises { never_allocates, never_blocks });

impl Attribute for Realtime {
    const NAME: &'static str = "realtime";
    type At = Func;
    type Fact = Promises;

    fn known(cache: &InformationCache<'_>, func: Func) -> Promises {
        let states = |key| cache.attrs_of(func).string(cache.module, key).is_some();
        Promises { never_allocates: states("never-allocates"), never_blocks: states("never-blocks") }
    }

    fn update(cx: &Cx<'_>, func: Func) -> Promises {
        // A declaration proves nothing, nor does a body that the linker may replace.
        let Some(code) = cx.exact_body(func) else { return Promises::worst() };
        Promises::meet_all(code.live_calls().map(|call| implied(&call).or_prove(|| call.callee_fact::<Self>())))
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, func: Func, promises: &Promises) {
        for (key, holds) in [("never-allocates", promises.never_allocates), ("never-blocks", promises.never_blocks)] {
            if holds {
                edits.set_string(cx.module, func, key, "");
            }
        }
    }

    fn describe(_: &InformationCache<'_>, promises: &Promises) -> String {
        let verb = |never| if never { "cannot" } else { "may" };
        format!("{} allocate, {} block", verb(promises.never_allocates), verb(promises.never_blocks))
    }
}

/// What the built-in facts say of a call. This is what clears `memcpy` and `strlen`.
fn implied(call: &Call<'_>) -> Promises {
    Promises {
        // An allocator keeps its books in memory that the module cannot see.
        never_allocates: call.memory().at(Location::Inaccessible).is_empty(),
        never_blocks: call.is_nosync() && call.holds::<attributes::WillReturn>(Attr::WillReturn),
    }
}
