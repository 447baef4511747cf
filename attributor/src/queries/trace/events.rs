//! The instructions that a search must stop at, so that it can skip all others.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_ir::{Body, Func, Inst, ModRef};

use crate::attributes::{Accessed, Accessor, Manner, Object};
use crate::cache::BodyEntry;
use crate::queries::{Callers, Code, synchronizes};
use crate::{Cx, InformationCache};

/// The writes to one object.
pub(super) struct Writers {
    pub(super) object: Object,
    pub(super) accessed: Arc<Accessed>,
    /// The writes, and the calls that pass the pointer on towards one, by function and place in source order.
    events: Vec<((Func, u32), Accessor)>,
    callers: OnceCell<Callers>,
}

impl Writers {
    pub(super) fn new(cx: &Cx<'_>, object: Object, accessed: Accessed) -> Self {
        let writes = accessed.accessors.iter().filter(|accessor| accessor.kind.contains(ModRef::WRITE));
        let mut events: Vec<Accessor> = writes.copied().collect();
        let mut passes = FxHashMap::<Func, Vec<Accessor>>::default();
        for &accessor in &accessed.accessors {
            if let Manner::Pass(callee) = accessor.manner {
                passes.entry(callee).or_default().push(accessor);
            }
        }
        let mut next = 0;
        while let Some(event) = events.get(next).filter(|_| !passes.is_empty()) {
            let func = event.func;
            events.extend(passes.remove(&func).into_iter().flatten());
            next += 1;
        }
        let place =
            |event: &Accessor| (event.func, cx.indexed(event.func).map_or(0, |(_, index)| index.order(event.inst)));
        let mut events: Vec<_> = events.into_iter().map(|event| (place(&event), event)).collect();
        events.sort_unstable_by_key(|&(place, event)| (place, event.operand, event.offset));
        Self { object, accessed: Arc::new(accessed), events, callers: OnceCell::new() }
    }

    pub(super) fn is_written(&self) -> bool {
        !self.events.is_empty()
    }

    /// Whether code that is not given the pointer, or another thread, may write the object.
    pub(super) fn is_shared(&self) -> bool {
        self.is_written() && (matches!(self.object, Object::Var(_)) || self.accessed.is_brokered)
    }

    /// The functions that may lead to a write.
    pub(super) fn callers(&self, cx: &Cx<'_>) -> &Callers {
        self.callers.get_or_init(|| {
            let writers: FxHashSet<Func> = self.events.iter().map(|(_, event)| event.func).collect();
            Callers::of(cx, writers)
        })
    }

    /// The last event of a function that stands before a place.
    pub(super) fn last_before(&self, func: Func, order: u32) -> Option<Inst> {
        let before = &self.events[..self.events.partition_point(|&(place, _)| place < (func, order))];
        before.last().filter(|(_, event)| event.func == func).map(|(_, event)| event.inst)
    }

    /// The events of one instruction.
    pub(super) fn at(&self, code: &Code<'_>, inst: Inst) -> impl Iterator<Item = &Accessor> {
        let wanted = (code.func, code.index.order(inst));
        let rest = &self.events[self.events.partition_point(|&(place, _)| place < wanted)..];
        rest.iter().take_while(move |&&(place, _)| place == wanted).map(|(_, event)| event)
    }
}

/// The instructions of a body at which writes by other code may show.
pub(super) struct Barriers {
    /// Calls, and whatever else may synchronize, in source order.
    insts: Vec<Inst>,
    has_hidden_edges: bool,
}

impl Barriers {
    pub(super) fn last_before(&self, code: &Code<'_>, order: u32) -> Option<Inst> {
        self.insts[..self.insts.partition_point(|&inst| code.index.order(inst) < order)].last().copied()
    }
}

impl BodyEntry for Barriers {
    fn build(cache: &InformationCache<'_>, func: Func, body: &Body) -> Self {
        let (module, (_, index)) = (cache.module, cache.indexed(func).expect("the function has a body"));
        let ordered = index.accesses.iter().filter(|&&inst| synchronizes(module, body, inst));
        let mut insts: Vec<Inst> = index.calls.iter().chain(ordered).copied().collect();
        insts.sort_by_key(|&inst| index.order(inst));
        let has_hidden_edges =
            index.calls.iter().filter_map(|&inst| body.call_site(module, inst)).any(|site| cache.returns_twice(&site));
        Self { insts, has_hidden_edges }
    }
}

impl<'a> Code<'a> {
    /// Whether a call returns twice, along edges that the body does not show.
    pub fn has_hidden_edges(&self) -> bool {
        self.barriers().has_hidden_edges
    }

    pub(super) fn barriers(&self) -> &'a Barriers {
        self.cx.body_entry(self.func).expect("code has a body")
    }
}
