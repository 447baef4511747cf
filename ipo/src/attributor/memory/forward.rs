//! Gives loads the values that they are sure to see, and tells [`Stores`] which writes the other reads need.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::attributes::{Accessor, Manner, Object};
use surmise_attributor::lattice::Potential;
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
}

/// An instruction that reads, with all that it may touch.
struct Read {
    first: Accessor,
    touched: Vec<(Object, Accessor)>,
    sources: Sources,
    is_live: bool,
}

pub fn plan(cx: &Cx<'_>, tracer: &Tracer<'_>, objects: &Objects, edits: &mut Edits) -> Outcome {
    let (mut reads, mut stores) = (reads_of(cx, objects), Stores::new(cx, objects));
    let mut outcome = Outcome::default();
    let mut values = FxHashMap::<(Func, Inst), Value>::default();
    // The reads whose results a store holds, and nothing else needs.
    let mut feeders = FxHashMap::<(Func, Inst), Vec<usize>>::default();
    let (mut pending, mut wanted) = (Vec::new(), Vec::new());
    for (at, read) in reads.iter_mut().enumerate() {
        let Accessor { func, inst, manner, .. } = read.first;
        let code = cx.body(func).expect("an accessor stands in a body");
        read.sources = tracer.sources(&read.first);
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
        let Some(read) = pending.pop().map(|at| &mut reads[at]) else { break };
        if !std::mem::replace(&mut read.is_live, true) {
            wanted.extend(read.sources.writes.iter().filter(|&&write| stores.keep(write)));
            for (object, accessor) in read.touched.iter().filter(|_| !read.sources.is_complete) {
                stores.keep_overlapping(*object, accessor, &mut wanted);
            }
        }
    }
    for Read { first: Accessor { func, inst, .. }, .. } in reads.iter().filter(|read| !read.is_live) {
        match resolve(&mut values, *func, *inst) {
            Some(value) => edits.forward(*func, *inst, value),
            // With `!noundef`, it could not stay and read what is no longer stored.
            None => edits.remove_inst(*func, *inst),
        }
    }
    outcome.loads = values.len();
    outcome.stores = stores.remove_rest(cx, objects, edits);
    outcome
}

/// The reads that do not become constants anyway.
fn reads_of(cx: &Cx<'_>, objects: &Objects) -> Vec<Read> {
    let mut touches = Vec::new();
    for (object, accessed) in objects {
        let reads = accessed.accessors.iter().filter(|accessor| accessor.kind.contains(ModRef::READ));
        touches.extend(reads.map(|&accessor| (*object, accessor)));
    }
    let key = |(_, accessor): &(Object, Accessor)| (accessor.func, accessor.inst, accessor.operand);
    touches.sort_by_key(key);
    let reads = touches.chunk_by(|a, b| key(a) == key(b)).map(|touched| Read {
        first: touched[0].1,
        touched: touched.to_vec(),
        sources: Sources::default(),
        is_live: false,
    });
    let is_folded = |&Accessor { func, inst, .. }: &Accessor| {
        cx.body(func).is_some_and(|code| {
            matches!(code.body[inst].op, Op::Load(_)) && code.potential(inst, inst.into()) != Potential::Unknown
        })
    };
    reads.filter(|read| !is_folded(&read.first)).collect()
}

/// The value of a forwarded load, which may be another such load's. Each dominates the one before, so this ends.
fn resolve(values: &mut FxHashMap<(Func, Inst), Value>, func: Func, load: Inst) -> Option<Value> {
    let (mut chain, mut value) = (Vec::new(), Value::from(load));
    while let Some((inst, &next)) = value.as_inst().and_then(|inst| Some((inst, values.get(&(func, inst))?))) {
        chain.push(inst);
        value = next;
    }
    values.extend(chain.iter().map(|&inst| ((func, inst), value)));
    (!chain.is_empty()).then_some(value)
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
