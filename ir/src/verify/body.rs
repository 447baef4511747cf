//! The one pass over a body, and the operands of each instruction.

use super::flow::{Flow, Tally};
use super::types::Traits;
use super::{At, Checked, Verifier, VerifyError, fault};
use crate::{Attr, Block, Body, EntityRef, Flags, Func, Inst, Module, Op, Place, Slot, Type, Value};

/// Buffers that one thread keeps from body to body.
#[derive(Default)]
pub(super) struct Scratch {
    /// The types of the current instruction's operands.
    pub(super) types: Vec<Type>,
    /// For each instruction, what its uses need to know once the pass has been there.
    pub(super) results: Vec<Outcome>,
    /// For each block, its part in the current block's phis.
    pub(super) tallies: Vec<Tally>,
    /// The cases of the current switch.
    pub(super) cases: Vec<usize>,
}

/// What the pass found at an instruction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Unseen,
    /// A result that any instruction may use where this block dominates.
    Plain(Type, Block),
    /// No result, or one whose uses have further rules.
    Special,
}

pub(super) struct BodyVerifier<'v, 'm> {
    pub(super) verifier: &'v Verifier<'m>,
    pub(super) module: &'m Module,
    pub(super) func: Func,
    pub(super) body: &'m Body,
    pub(super) scratch: &'v mut Scratch,
    /// The block that is being checked.
    pub(super) block: Block,
    /// Missing if a terminator is malformed, which the pass reports when it gets there.
    pub(super) flow: Option<Flow>,
    /// The type that the first `landingpad` or `resume` has.
    pub(super) exception_type: Option<Type>,
    pub(super) has_funclets: bool,
    pub(super) has_localescape: bool,
    /// For the arguments that not every instruction may use: all of a naked function, or the `swifterror` one.
    restricted_args: std::ops::Range<u32>,
}

impl<'v, 'm> BodyVerifier<'v, 'm> {
    pub(super) fn run(
        verifier: &'v Verifier<'m>,
        func: Func,
        body: &'m Body,
        scratch: &'v mut Scratch,
    ) -> Result<(), VerifyError> {
        let module = verifier.module;
        body.prefetch_insts();
        body.prefetch_operands();
        scratch.results.clear();
        scratch.results.resize(body.inst_capacity(), Outcome::Unseen);
        let has = |index, attr| module.func_attrs(func, Slot::Param(index)).has(attr);
        let mut args = 0..body.arg_types().len() as u32;
        let restricted_args = match module.has_attr(func, Attr::Naked) {
            true => args,
            false if !verifier.rare_lists[module[func].attrs.index()] => 0..0,
            false => args.find(|&index| has(index, Attr::SwiftError)).map_or(0..0, |index| index..index + 1),
        };
        let mut this = Self {
            verifier,
            module,
            func,
            body,
            scratch,
            block: body.entry(),
            flow: Flow::of(body),
            exception_type: None,
            has_funclets: false,
            has_localescape: false,
            restricted_args,
        };
        for block in body.blocks() {
            this.block(block)?;
        }
        if this.has_funclets { this.funclet_edges() } else { Ok(()) }
    }

    fn block(&mut self, block: Block) -> Result<(), VerifyError> {
        const UNTERMINATED: &str = "a block must end in a terminator";
        let (body, has_metadata) = (self.body, !self.body.metadata.is_empty());
        self.block = block;
        let Some(last) = body.last_inst(block) else {
            return Err(UNTERMINATED.into()).at(Place::Global(self.func.into()));
        };
        for inst in body.block_insts(block) {
            let mut check = || {
                self.operands(inst)?;
                self.instruction(inst)?;
                let ends_block = body[inst].op.is_terminator();
                ensure!(
                    ends_block == (inst == last),
                    "{}",
                    if ends_block { "a terminator must end its block" } else { UNTERMINATED }
                );
                if has_metadata { self.metadata_of(inst) } else { Ok(()) }
            };
            check().at(Place::Inst(self.func, inst))?;
            let data = &body[inst];
            let is_special = (data.ty == Type::VOID) | (inst == last) | data.flags.contains(Flags::SWIFTERROR);
            self.scratch.results[inst.index()] =
                if is_special { Outcome::Special } else { Outcome::Plain(data.ty, block) };
        }
        Ok(())
    }

    /// Checks that each operand exists and is available here, and notes its type.
    #[inline]
    fn operands(&mut self, inst: Inst) -> Checked {
        let body = self.body;
        let op = &body[inst].op;
        self.scratch.types.clear();
        for (index, &operand) in body.operands(inst).iter().enumerate() {
            let ty = match operand {
                Value::Inst(def) => match self.scratch.results.get(def.index()) {
                    Some(&Outcome::Plain(ty, home)) if home == self.block || self.is_dominated_by(home) => ty,
                    _ => self.result(def, inst, index)?,
                },
                Value::Arg(position) => {
                    if self.restricted_args.contains(&position) {
                        ensure!(
                            !self.module.has_attr(self.func, Attr::Naked),
                            "a `naked` function cannot use its arguments"
                        );
                        self.swifterror_use(inst, index)?;
                    }
                    *body
                        .arg_types()
                        .get(position as usize)
                        .ok_or("an operand is an argument that the function lacks")?
                }
                Value::Block(block) => {
                    ensure!(body.has_block(block), "an operand is a block that is not in the function");
                    Type::LABEL
                }
                Value::Metadata(arg) => {
                    ensure!(op.call().is_some() || op.is_eh_pad(), "only a call or a pad can take metadata");
                    self.local_operand(
                        body.metadata.try_arg(arg).ok_or("a metadata operand belongs to another function")?,
                    )?;
                    Type::METADATA
                }
                Value::Const(_) | Value::Global(_) => match op.call() {
                    Some(_) => self.call_operand(inst, index, operand)?,
                    None => self.verifier.constant(operand)?,
                },
            };
            self.scratch.types.push(ty);
        }
        Ok(())
    }

    /// The type of `def`, if it can be the operand of `user` at `index`.
    fn result(&self, def: Inst, user: Inst, index: usize) -> Checked<Type> {
        let body = self.body;
        ensure!(body.has_inst(def), "an operand is an instruction that is not in the function");
        self.verifier.ty(body[def].ty)?;
        ensure!(body[def].ty != Type::VOID, "an operand is an instruction that has no result");
        if !matches!(body[user].op, Op::Phi) {
            self.available(def)?;
        }
        if body[def].flags.contains(Flags::SWIFTERROR) {
            self.swifterror_use(user, index)?;
        }
        Ok(body[def].ty)
    }

    #[cold]
    fn swifterror_use(&self, user: Inst, index: usize) -> Checked {
        let allowed = match &self.body[user].op {
            Op::Load(_) => true,
            Op::Store(_) => index == 1,
            Op::Call(call) | Op::Invoke(call) => {
                self.call_type(call)?;
                self.module.attrs(call.attrs, Slot::Param(index as u32)).has(Attr::SwiftError)
            }
            _ => false,
        };
        ensure!(allowed, "a `swifterror` value can only be loaded, stored to, or passed as `swifterror`");
        Ok(())
    }

    /// Checks that an instruction can make or take a value of this type.
    #[inline]
    pub(super) fn value_type(&self, ty: Type) -> Checked {
        if self.verifier.ty(ty)?.contains(Traits::VALUE) {
            Ok(())
        } else {
            Err(fault(format_args!("no value can have this type")))
        }
    }
}
