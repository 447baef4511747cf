//! Rewrites of memory whose address does not escape.

mod forward;
mod heap_to_stack;
mod read_only;
mod shrink;
mod stores;

use std::sync::Arc;

use surmise_attributor::attributes::{Accessed, Object};
use surmise_attributor::queries::Tracer;
use surmise_attributor::{Cx, Edits, Focus};
use surmise_ir::{Constant, EntityRef, Func, Var};

use super::{Session, Unsound};

/// Objects are traced in this many parts, side by side.
const PARTS: [usize; 4] = [0, 1, 2, 3];

/// The objects whose accesses are all known, in source order.
type Objects = [(Object, Arc<Accessed>)];

/// What one solver has found out about its share of the objects.
struct Traced {
    objects: Vec<(Object, Arc<Accessed>)>,
    reads: Vec<forward::Read>,
    moves: Vec<heap_to_stack::Move>,
}

/// What is left to do once the [`Edits`] are applied.
struct Rewrites {
    forwarded: forward::Outcome,
    shrunk: Vec<shrink::Shrink>,
    read_only: read_only::Marks,
}

/// Forwards stores to loads, removes dead stores, and moves small blocks to the stack. After the first time, it looks
/// only at the objects of functions that have changed. Returns whether it changed any code.
pub fn rewrite(session: &mut Session<'_>) -> Result<bool, Unsound> {
    let focus = session.take_untraced();
    if focus.is_empty() {
        return Ok(false);
    }
    session.phase("memory", |session| {
        let (mut objects, mut reads, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        for mut traced in session.ask_each(&PARTS, |solver, &part| solver.ask(|cx| trace(cx, &focus, part)))? {
            objects.append(&mut traced.objects);
            reads.append(&mut traced.reads);
            moves.append(&mut traced.moves);
        }
        objects.sort_unstable_by_key(|&(object, _)| object);
        let (edits, rewrites) = session.ask(|solver| {
            solver.ask(|cx| {
                let mut edits = Edits::new(cx);
                moves.iter().for_each(|planned| planned.remove_frees(cx, &mut edits));
                let forwarded = forward::plan(cx, &reads, &objects, &mut edits);
                let (shrunk, read_only) = (shrink::plan(cx, &objects), read_only::plan(cx, &objects));
                (edits, Rewrites { forwarded, shrunk, read_only })
            })
        })?;
        let applied = session.apply(edits);
        rewrites.apply(session, &mut moves);
        Ok(!applied.changed_bodies.is_empty() || !moves.is_empty())
    })
}

fn trace(cx: &Cx<'_>, focus: &Focus, part: usize) -> Traced {
    let (tracer, is_ours) = (Tracer::new(cx), |index: usize| index % PARTS.len() == part);
    let made = made_objects(cx, cx.module.funcs().filter(|&func| is_ours(func.index()) && focus.contains(func)));
    let vars = cx.module.vars().filter(|&var| is_ours(var.index()) && is_candidate(cx, var, focus));
    let objects = vars.map(Object::Var).chain(made.iter().copied()).filter(|_| cx.settings.allows("memory"));
    let objects: Vec<_> = objects.filter_map(|object| Some((object, tracer.accessed(object)?))).collect();
    let moves = if cx.settings.allows("heap-to-stack") { heap_to_stack::plan(cx, &made) } else { Vec::new() };
    Traced { reads: forward::trace(&tracer, &objects), objects, moves }
}

impl Rewrites {
    fn apply(self, session: &mut Session<'_>, moves: &mut Vec<heap_to_stack::Move>) {
        let Self { forwarded, mut shrunk, mut read_only } = self;
        let (bisect, module) = (&mut session.cx.bisect, &*session.module);
        bisect.retain(module, &mut shrunk, "a stack slot shrinks", |shrink| shrink.func);
        read_only.vars.retain(|&var| bisect.allows(|| format!("{} becomes constant", module.display_global(var))));
        bisect.retain(module, &mut read_only.loads, "a load becomes invariant", |&(func, _)| func);
        bisect.retain(module, moves, "an allocation moves to the stack", |planned| planned.func);
        moves.iter().for_each(|planned| planned.report(module, &mut session.cx.remarks));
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
        stores::hide_from_debugger(session.module, &forwarded.stale);
        shrunk.iter().for_each(|shrink| shrink.apply(session.module));
        read_only.apply(session.module);
        moves.iter().for_each(|planned| planned.apply(session.module));
        if !moves.is_empty() {
            let mut movers = Focus::none();
            movers.extend(moves.iter().map(|planned| planned.func));
            session.promote(|func| movers.contains(func));
        }
    }
}

/// String literals are many, and there is nothing to find out about them.
fn is_candidate(cx: &Cx<'_>, var: Var, focus: &Focus) -> bool {
    let variable = &cx.module[var];
    let is_text = |text| matches!(cx.module.as_constant(text), Some(Constant::Bytes(..)));
    let is_settled = variable.constant && variable.initializer.is_none_or(is_text);
    !cx.symbols().escapes(var) && !is_settled && cx.symbols().var_uses(var).iter().any(|used| focus.contains(used.func))
}

/// The live stack slots and allocations.
fn made_objects(cx: &Cx<'_>, funcs: impl Iterator<Item = Func>) -> Vec<Object> {
    let mut objects = Vec::new();
    for code in funcs.filter(|&func| cx.may_edit(func)).filter_map(|func| cx.body(func)) {
        let makers = code.index.slots.iter().chain(&code.index.calls);
        let made =
            makers.filter_map(|&inst| Object::made_by(cx.module, code.func, inst).filter(|_| code.is_live(inst)));
        objects.extend(made);
    }
    objects
}
