//! Landing pads, and the funclets of Windows and WebAssembly.

use super::body::BodyVerifier;
use super::{At, Checked, VerifyError};
use crate::{Block, Constant, Inst, Op, Place, Type, TypeKind, Value};

/// An edge that leaves more funclets than this is not followed to its end, which keeps the check linear.
const MAX_FUNCLET_DEPTH: usize = 256;

impl BodyVerifier<'_, '_> {
    /// The operation that follows the phis of a block.
    pub(super) fn leading_op(&self, block: Block) -> Option<&Op> {
        self.body.block_insts(block).map(|inst| &self.body[inst].op).find(|op| !matches!(op, Op::Phi))
    }

    fn op_of(&self, value: Value) -> Option<&Op> {
        value.as_inst().map(|inst| &self.body[inst].op)
    }

    /// Checks a pad, or a terminator that leaves one.
    pub(super) fn exception_op(&mut self, inst: Inst) -> Checked {
        let (body, op) = (self.body, &self.body[inst].op);
        let (name, operands) = (op.keyword(), body.operands(inst));
        ensure!(self.module[self.func].personality.is_some(), "a function with a `{name}` needs a personality");
        if op.is_eh_pad() {
            ensure!(self.block != body.entry(), "a `{name}` cannot be in the entry block");
            ensure!(
                body.prev_inst(inst).is_none_or(|prev| matches!(body[prev].op, Op::Phi)),
                "only phis can come before a `{name}`"
            );
        }
        match *op {
            Op::LandingPad { cleanup } => return self.landing_pad(inst, cleanup),
            Op::Resume => return self.same_exception_type(self.scratch.types[0]),
            _ => self.has_funclets = true,
        }
        let (&parent, targets) = operands.split_first().ok_or("a pad needs a parent")?;
        let in_funclet = || {
            matches!(self.op_of(parent), Some(Op::CatchPad | Op::CleanupPad)) || parent == self.module.zero(Type::TOKEN)
        };
        let (fits, wanted) = match op {
            Op::CatchPad => (matches!(self.op_of(parent), Some(Op::CatchSwitch { .. })), "a `catchswitch`"),
            Op::CatchRet => (matches!(self.op_of(parent), Some(Op::CatchPad)), "a `catchpad`"),
            Op::CleanupRet => (matches!(self.op_of(parent), Some(Op::CleanupPad)), "a `cleanuppad`"),
            _ => (in_funclet(), "a `catchpad`, a `cleanuppad` or `none`"),
        };
        ensure!(fits, "the first operand of a `{name}` must be {wanted}");
        let handlers = match *op {
            Op::CatchSwitch { unwinds_to_caller } => targets.len() - usize::from(!unwinds_to_caller),
            Op::CleanupRet => 0,
            _ => return Ok(()),
        };
        for (index, target) in targets.iter().enumerate() {
            let pad = target.as_block().and_then(|block| self.leading_op(block));
            if index < handlers {
                ensure!(
                    matches!(pad, Some(Op::CatchPad)),
                    "each handler of a `catchswitch` must start with a `catchpad`"
                );
            } else {
                ensure!(
                    matches!(pad, Some(Op::CleanupPad | Op::CatchSwitch { .. })),
                    "a `{name}` must unwind to a `cleanuppad` or a `catchswitch`"
                );
            }
        }
        Ok(())
    }

    fn same_exception_type(&mut self, ty: Type) -> Checked {
        self.value_type(ty)?;
        ensure!(
            *self.exception_type.get_or_insert(ty) == ty,
            "each `landingpad` and `resume` of a function must have the same type"
        );
        Ok(())
    }

    fn landing_pad(&mut self, inst: Inst, cleanup: bool) -> Checked {
        let (module, body) = (self.module, self.body);
        ensure!(cleanup || !body.operands(inst).is_empty(), "a `landingpad` needs a clause or `cleanup`");
        for (&clause, &ty) in body.operands(inst).iter().zip(&self.scratch.types) {
            let fits = match module[ty] {
                TypeKind::Array { .. } => matches!(
                    module.as_constant(clause),
                    Some(Constant::Aggregate(..) | Constant::Zero(_) | Constant::Undef(_) | Constant::Poison(_))
                ),
                _ => module.is_ptr(ty) && clause.is_constant(),
            };
            ensure!(fits, "a clause must be a constant pointer, or a constant array for a filter");
        }
        if let Some(flow) = &self.flow {
            let only_unwinds =
                flow.cfg(body).preds(self.block).iter().all(|&pred| self.only_unwinds_to(pred, self.block));
            ensure!(only_unwinds, "only the unwind edge of an `invoke` can lead to a `landingpad`");
        }
        self.same_exception_type(body[inst].ty)
    }

    /// Whether `from`, a predecessor of `to`, ends in an `invoke` that does not also return there.
    fn only_unwinds_to(&self, from: Block, to: Block) -> bool {
        matches!(self.body[self.body.terminator(from)].op, Op::Invoke(_))
            && self.body.successors(from).next() != Some(to)
    }

    /// Checks the edges into each funclet, once every instruction has passed by itself.
    pub(super) fn funclet_edges(&self) -> Result<(), VerifyError> {
        let (body, Some(flow)) = (self.body, &self.flow) else { return Ok(()) };
        for pad in
            body.insts().filter(|&inst| matches!(body[inst].op, Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. }))
        {
            let mut preds = flow.cfg(body).preds(body.block_of(pad)).iter();
            preds.try_for_each(|&pred| self.funclet_edge(pred, pad)).at(Place::Inst(self.func, pad))?;
        }
        Ok(())
    }

    fn funclet_edge(&self, from: Block, pad: Inst) -> Checked {
        let (module, body) = (self.module, self.body);
        let (terminator, parent) = (body.terminator(from), body.operands(pad)[0].as_inst());
        if matches!(body[pad].op, Op::CatchPad) {
            ensure!(Some(terminator) == parent, "only its own `catchswitch` can lead to a `catchpad`");
            return Ok(());
        }
        let mut inside = match body[terminator].op {
            Op::CatchSwitch { .. } => Some(terminator),
            Op::CleanupRet => {
                ensure!(body.operands(terminator)[0].as_inst() != parent, "a `cleanupret` must leave its cleanup");
                body.operands(terminator)[0].as_inst()
            }
            _ => {
                ensure!(self.only_unwinds_to(from, body.block_of(pad)), "only an unwind edge can lead to a pad");
                let site = body.call_site(module, terminator).expect("an invoke is a call");
                // Markers such as `llvm.seh.scope.end` never throw, and so leave no funclet.
                let is_marker = |callee| module.intrinsic(callee).is_some();
                if site.callee.as_func().is_some_and(is_marker) {
                    return Ok(());
                }
                site.bundles(module).find(|&(tag, _)| &module[tag] == b"funclet").and_then(|(_, pad)| pad[0].as_inst())
            }
        };
        for _ in 0..MAX_FUNCLET_DEPTH {
            ensure!(inside != Some(pad), "a pad cannot handle an exception that is raised within it");
            if inside == parent {
                break;
            }
            inside = body.operands(inside.ok_or("an unwind edge can enter only one pad")?)[0].as_inst();
        }
        Ok(())
    }
}
