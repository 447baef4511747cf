//! Rewrites of memory whose address does not escape. They share the solve of liveness and constants.

mod forward;
mod heap_to_stack;
mod read_only;
mod shrink;
mod stores;

use std::rc::Rc;

use surmise_attributor::attributes::{Accessed, Object};
use surmise_attributor::queries::Tracer;
use surmise_attributor::{Cx, Edits};
use surmise_ir::{Constant, Func, Module, Var};

use super::{Session, Unsound};

/// One round makes work for the next: a forwarded constant decides a branch, and a removed store ends an escape.
const MAX_ROUNDS: usize = 4;

/// A round costs time in proportion to the module, so another one follows only if it has changed something for each
/// so many instructions.
const INSTS_PER_CHANGE: usize = 400;

/// The objects whose accesses are all known, in source order.
type Objects = [(Object, Rc<Accessed>)];

/// What is left to do once the [`Edits`] are applied.
struct Rewrites {
    forwarded: forward::Outcome,
    moves: Vec<heap_to_stack::Move>,
    shrunk: Vec<shrink::Shrink>,
    read_only: read_only::Marks,
}

/// Removes dead code and follows constants, through memory too. Then removes dead stores, and moves small blocks to
/// the stack.
pub fn simplify(session: &mut Session<'_>) -> Result<(), Unsound> {
    for _ in 0..MAX_ROUNDS {
        let (applied, rewrites) = session.simplify(Rewrites::find)?;
        let changes = rewrites.apply(session);
        let size: usize = session.module.bodies().map(|(_, body)| body.inst_capacity()).sum();
        // Constants alone give more only where one has become an offset.
        if (changes + applied.values as usize / 4) * INSTS_PER_CHANGE < size.max(1) {
            break;
        }
    }
    Ok(())
}

impl Rewrites {
    fn find(cx: &Cx<'_>, edits: &mut Edits) -> Self {
        let tracer = Tracer::new(cx);
        let made = made_objects(cx);
        let movable = if cx.settings.allows("heap-to-stack") { &made[..] } else { &[] };
        let vars = cx.module.vars().filter(|&var| is_candidate(cx, var)).map(Object::Var);
        let objects = vars.chain(made.iter().copied()).filter(|_| cx.settings.allows("memory"));
        let objects: Vec<_> = objects.filter_map(|object| Some((object, tracer.accessed(object)?))).collect();
        Self {
            forwarded: forward::plan(cx, &tracer, &objects, edits),
            moves: heap_to_stack::plan(cx, movable, edits),
            shrunk: shrink::plan(cx, &objects),
            read_only: read_only::plan(cx, &objects),
        }
    }

    /// Returns how many changes may lead to more.
    fn apply(self, session: &mut Session<'_>) -> usize {
        let Self { forwarded, moves, shrunk, read_only } = self;
        let counts = [
            ("loads forwarded", forwarded.loads),
            ("dead stores removed", forwarded.stores),
            ("limits reached in tracing loads", forwarded.limits),
            ("blocks moved to the stack", moves.len()),
            ("slots shrunk", shrunk.len()),
            ("variables made constant", read_only.vars.len()),
            ("invariant loads", read_only.loads.len()),
        ];
        counts.into_iter().for_each(|(name, count)| session.count(name, count));
        shrunk.iter().for_each(|shrink| shrink.apply(session.module));
        read_only.apply(session.module);
        for moves in moves.chunk_by(|a, b| a.func == b.func) {
            moves.iter().for_each(|planned| planned.apply(session.module));
            promote(session.module, moves[0].func);
            session.indexes.forget(moves[0].func);
        }
        forwarded.loads + forwarded.stores + moves.len()
    }
}

fn promote(module: &mut Module, func: Func) {
    if let Some(mut body) = module[func].body.take() {
        surmise_ir::promote_body(module, &mut body);
        module[func].body = Some(body);
    }
}

/// String literals are many, and there is nothing to find out about them.
fn is_candidate(cx: &Cx<'_>, var: Var) -> bool {
    let variable = &cx.module[var];
    let is_text = |text| matches!(cx.module.as_constant(text), Some(Constant::Bytes(..)));
    !cx.symbols().escapes(var) && !(variable.constant && variable.initializer.is_none_or(is_text))
}

/// The live stack slots and allocations.
fn made_objects(cx: &Cx<'_>) -> Vec<Object> {
    let mut objects = Vec::new();
    for code in cx.module.funcs().filter(|&func| cx.may_edit(func)).filter_map(|func| cx.body(func)) {
        let makers = code.index.slots.iter().chain(&code.index.calls);
        let made =
            makers.filter_map(|&inst| Object::made_by(cx.module, code.func, inst).filter(|_| code.is_live(inst)));
        objects.extend(made);
    }
    objects
}
