//! Gives loads the values that they are sure to see, and tells [`Stores`] which writes the other reads need.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::attributes::{Accessor, Manner, Object};
use surmise_attributor::queries::{Code, Sources, Tracer};
use surmise_attributor::{Cx, Edits};
use surmise_ir::{BinaryOp, Func, Inst, ModRef, Op, Value};

use super::Objects;
use super::stores::Stores;

/// How many uses are followed from a load, in search of one that is not a dead store.
const MAX_USES: usize = 16;

/// How much was done.
#[derive(Default)]
pub struct Outcome {
    pub loads: usize,
    pub stores: usize,
    pub limits: usize,
    /// The objects that have lost a store, in order.
    pub stale: Vec<Object>,
}

/// An operand that reads an object, with the writes that it sees there and in any other.
pub struct Read {
    object: Object,
    accessor: Accessor,
    sources: Sources,
}

impl Read {
    fn operand(&self) -> (Func, Inst, u32) {
        (self.accessor.func, self.accessor.inst, self.accessor.operand)
    }
}

pub fn trace(tracer: &Tracer<'_>, objects: &Objects) -> Vec<Read> {
    let reads = objects.iter().flat_map(|&(object, ref accessed)| {
        let reads = accessed.accessors.iter().filter(|accessor| accessor.kind.contains(ModRef::READ));
        reads.map(move |&accessor| Read { object, accessor, sources: tracer.sources(&accessor) })
    });
    reads.collect()
}

pub fn plan(cx: &Cx<'_>, reads: &[Read], objects: &Objects, edits: &mut Edits) -> Outcome {
    let mut sorted: Vec<&Read> = reads.iter().collect();
    sorted.sort_by_key(|read| read.operand());
    let reads: Vec<&[&Read]> = sorted.chunk_by(|a, b| a.operand() == b.operand()).collect();
    let (mut is_live, mut stores) = (vec![false; reads.len()], Stores::new(cx, objects));
    let mut outcome = Outcome::default();
    let mut values = FxHashMap::<(Func, Inst), Value>::default();
    // The reads whose results a store holds, and nothing else needs.
    let mut feeders = FxHashMap::<(Func, Inst), Vec<usize>>::default();
    let (mut pending, mut wanted) = (Vec::new(), Vec::new());
    for (at, read) in reads.iter().map(|touched| touched[0]).enumerate() {
        let Accessor { func, inst, manner, .. } = read.accessor;
        let code = cx.body(func).expect("an accessor stands in a body");
        outcome.limits += usize::from(read.sources.is_limited);
        let is_plain_load = manner == Manner::Plain && matches!(code.body[inst].op, Op::Load(_));
        if let Some(value) = read.sources.value {
            values.insert((func, inst), value);
            wanted.extend(read.sources.writes.iter().filter(|_| !value.is_constant()));
        } else if let Some(fed) = is_plain_load.then(|| stores_fed(&code, inst, &stores)).flatten() {
            fed.into_iter().for_each(|store| feeders.entry((func, store)).or_default().push(at));
        } else {
            pending.push(at);
        }
    }
    loop {
        pending.extend(wanted.drain(..).filter_map(|store| feeders.remove(&store)).flatten());
        let Some(at) = pending.pop() else { break };
        if !std::mem::replace(&mut is_live[at], true) {
            let sources = &reads[at][0].sources;
            wanted.extend(sources.writes.iter().filter(|&&write| stores.keep(write)));
            for read in reads[at].iter().filter(|_| !sources.is_complete) {
                stores.keep_overlapping(read.object, &read.accessor, &mut wanted);
            }
        }
    }
    for (func, inst, _) in reads.iter().zip(is_live).filter(|(_, is_live)| !is_live).map(|(read, _)| read[0].operand())
    {
        match values.get(&(func, inst)) {
            Some(&value) => edits.forward(func, inst, value),
            // With `!noundef`, it could not stay and read what is no longer stored.
            None => edits.remove_inst(func, inst),
        }
    }
    outcome.loads = values.len();
    (outcome.stores, outcome.stale) = stores.remove_rest(cx, objects, edits);
    outcome
}

/// The stores that a load's result ends up in, if they may all go and poison in its place would do no harm.
fn stores_fed(code: &Code<'_>, load: Inst, stores: &Stores) -> Option<Vec<Inst>> {
    let (mut fed, mut pending, mut seen, mut budget) = (Vec::new(), vec![load], FxHashSet::default(), MAX_USES);
    while let Some(inst) = pending.pop() {
        for at in code.live_uses(inst.into()) {
            budget = budget.checked_sub(1)?;
            match code.body[at.inst].op {
                Op::Store(_) if at.index == 0 && stores.may_go((code.func, at.inst)) => fed.push(at.inst),
                Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => return None,
                Op::Binary(_)
                | Op::FNeg
                | Op::Cast(_)
                | Op::ICmp(_)
                | Op::FCmp(_)
                | Op::Gep(_)
                | Op::Select
                | Op::Phi => {
                    pending.extend(seen.insert(at.inst).then_some(at.inst));
                }
                _ => return None,
            }
        }
    }
    Some(fed)
}
