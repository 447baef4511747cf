//! Turning indirect calls into direct ones, all of one function in one walk.

use rustc_hash::FxHashMap;
use surmise_ir::metadata::{Field, Fields, Md, MdKind, MdOperand, NodeKind};
use surmise_ir::{Block, Body, Flags, Func, Inst, IntPredicate, Module, Op, Type, Value};

/// The calls that stand for one indirect call.
pub(super) struct Dispatch {
    pub callees: Vec<Func>,
    /// Whether the indirect call stays, for any other callee.
    pub has_fallback: bool,
}

impl Dispatch {
    pub fn is_direct(&self) -> bool {
        self.callees.len() == 1 && !self.has_fallback
    }

    pub fn describe(&self, module: &Module) -> String {
        let names: Vec<_> = self.callees.iter().map(|&func| module.display_global(func).to_string()).collect();
        let fallback = if self.has_fallback { ", with a fallback for other callees" } else { "" };
        format!("the indirect call now calls {}{fallback}", names.join(" or "))
    }
}

/// The blocks that the edges of a block now leave from, once it is split.
struct Exits {
    normal: Block,
    /// The copies of its `invoke`, if that was specialized.
    unwinding: Vec<Block>,
}

pub(super) fn apply(module: &mut Module, func: Func, dispatches: &FxHashMap<Inst, &Dispatch>) {
    let line_zero = line_zero(module, func);
    let body = module[func].body.as_mut().expect("a call stands in a body");
    let (blocks, mut exits) = (body.blocks().collect::<Vec<_>>(), FxHashMap::default());
    for &block in &blocks {
        let calls: Vec<_> = body.block_insts(block).filter_map(|inst| Some((inst, *dispatches.get(&inst)?))).collect();
        for &(call, dispatch) in &calls {
            // A call that may be inlined needs a location.
            if let (None, Some(location)) = (body.metadata.location(call), line_zero) {
                body.metadata.set_attachment(call, MdKind::DBG, location);
            }
            if dispatch.is_direct() {
                make_direct(body, call, dispatch.callees[0]);
            }
        }
        if let Some(&(first, _)) = calls.iter().find(|(_, dispatch)| !dispatch.is_direct()) {
            exits.insert(block, split(body, first, dispatches));
        }
    }
    if !exits.is_empty() {
        blocks.into_iter().for_each(|block| redirect_phis(body, block, &exits));
    }
}

/// A location on no line, if the function has debug information.
fn line_zero(module: &Module, func: Func) -> Option<Md> {
    let mut location = Fields::new(NodeKind::Location);
    location.set(Field::Line, MdOperand::Int(0));
    location.set(Field::Scope, module[func].header.attachments.get(MdKind::DBG)?);
    Some(module.metadata.intern(location.node()))
}

fn make_direct(body: &mut Body, call: Inst, callee: Func) {
    body.set_callee(call, callee.into());
    body.metadata
        .retain_attachments(call, |kind, _| ![MdKind::CALLEES, MdKind::CALLEE_TYPE, MdKind::PROF].contains(&kind));
}

/// Lays out `first` and the rest of its block again, with a new block after each call that is specialized.
fn split(body: &mut Body, first: Inst, dispatches: &FxHashMap<Inst, &Dispatch>) -> Exits {
    let block = body.block_of(first);
    let mut rest: Vec<Inst> = std::iter::successors(Some(first), |&inst| body.next_inst(inst)).collect();
    // A slot of fixed size is part of the frame only while it stands in the entry block.
    let is_fixed_slot = |body: &Body, inst: Inst| {
        matches!(body[inst].op, Op::Alloca { .. })
            && !body[inst].flags.contains(Flags::INALLOCA)
            && body.operands(inst).iter().all(|count| count.is_constant())
    };
    rest.retain(|&inst| {
        let stays = block == body.entry() && is_fixed_slot(body, inst);
        if stays {
            body.remove_inst(inst);
            body.insert_inst_before(inst, first);
        }
        !stays
    });
    rest.iter().for_each(|&inst| body.unlink_inst(inst));
    let mut exits = Exits { normal: block, unwinding: Vec::new() };
    for inst in rest {
        match dispatches.get(&inst).filter(|dispatch| !dispatch.is_direct()) {
            Some(dispatch) => exits = specialize(body, inst, dispatch, exits.normal),
            None => body.append_inst(inst, exits.normal),
        }
    }
    exits
}

/// Ends `block` with compares that lead to copies of a call, which stands nowhere. The call becomes their phi.
fn specialize(body: &mut Body, call: Inst, dispatch: &Dispatch, mut block: Block) -> Exits {
    let (op, flags, ty) = (body[call].op, body[call].flags, body[call].ty);
    let (mut operands, location) = (body.operands(call).to_vec(), body.metadata.location(call));
    let add = |body: &mut Body, block, op, ty, operands: &[Value]| {
        let inst = body.make_inst(op, Flags::empty(), ty, operands);
        body.append_inst(inst, block);
        location.inspect(|&location| body.metadata.set_attachment(inst, MdKind::DBG, location));
        body.metadata.move_records(call, inst);
        inst
    };
    let at = operands.len() - if matches!(op, Op::Invoke(_)) { 3 } else { 1 };
    let join = body.insert_block_after(block);
    let normal = operands.get_mut(at + 1).map(|normal| std::mem::replace(normal, join.into()));
    let loop_hints = normal.and_then(|_| body.metadata.attachment(call, MdKind::LOOP));
    body.metadata.remove_attachment(call, MdKind::LOOP);

    let mut cases = dispatch.callees.iter().copied().map(Some).chain(dispatch.has_fallback.then_some(None)).peekable();
    let (mut results, mut arms) = (Vec::new(), Vec::new());
    while let Some(callee) = cases.next() {
        let mut arm = block;
        if let Some(callee) = callee.filter(|_| cases.peek().is_some()) {
            let (test, next);
            (test, arm, next) = (block, body.insert_block_before(join), body.insert_block_before(join));
            let is_callee = add(body, test, Op::ICmp(IntPredicate::Eq), Type::I1, &[operands[at], callee.into()]);
            add(body, test, Op::CondBr, Type::VOID, &[is_callee.into(), arm.into(), next.into()]);
            block = next;
        }
        let copy = add(body, arm, op, ty, &operands);
        body[copy].flags = flags;
        body.metadata.copy_attachments(call, copy);
        callee.inspect(|&callee| make_direct(body, copy, callee));
        if normal.is_none() {
            add(body, arm, Op::Br, Type::VOID, &[join.into()]);
        }
        results.extend([Value::from(copy), arm.into()]);
        arms.push(arm);
    }
    if ty != Type::VOID {
        body.replace_inst(call, Op::Phi, Flags::empty(), ty, &results);
        body.append_inst(call, join);
    }
    let Some(normal) = normal else { return Exits { normal: join, unwinding: Vec::new() } };
    let branch = add(body, join, Op::Br, Type::VOID, &[normal]);
    loop_hints.inspect(|&hints| body.metadata.set_attachment(branch, MdKind::LOOP, hints));
    Exits { normal: join, unwinding: arms }
}

fn redirect_phis(body: &mut Body, block: Block, exits: &FxHashMap<Block, Exits>) {
    let phis: Vec<Inst> = body.phis(block).collect();
    let is_pad = phis.last().and_then(|&last| body.next_inst(last)).is_some_and(|next| body[next].op.is_eh_pad());
    for phi in phis {
        let mut entries = Vec::new();
        for (value, from) in body.incoming(phi) {
            let sources = match exits.get(&from) {
                Some(exits) if is_pad && !exits.unwinding.is_empty() => &exits.unwinding[..],
                Some(exits) => std::slice::from_ref(&exits.normal),
                None => std::slice::from_ref(&from),
            };
            entries.extend(sources.iter().flat_map(|&source| [value, source.into()]));
        }
        body.set_operands(phi, &entries);
    }
}
