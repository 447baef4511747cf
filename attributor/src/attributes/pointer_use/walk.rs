//! Following a pointer through all that is based on it.

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use surmise_ir::analysis::Use;
use surmise_ir::metadata::MdKind;
use surmise_ir::{
    Attr, Capture, Captures, CastOp, Constant, Flags, Inst, IntPredicate, Intrinsic, ModRef, Op, Slot, Type, TypeKind,
    Value,
};

use super::{PointerUse, Usage};
use crate::Cause;
use crate::attributes::LaterFrees;
use crate::lattice::{Flat, Lattice};
use crate::queries::{Call, Code, Offset};

/// How many uses of the memory that holds a copy are followed, and how many such objects.
const MAX_HOLDER_USES: usize = 64;
const MAX_HOLDERS: usize = 16;

/// A place in a stack slot or behind a `noalias` argument, as an offset and a size if those are known.
type Holder = (Value, Option<(i64, u64)>);

struct Walk<'a, F> {
    code: &'a Code<'a>,
    /// Pointers whose uses are still to see, and whether each is null exactly when the roots are.
    pending: SmallVec<[(Value, bool); 8]>,
    joins: FxHashMap<Inst, bool>,
    holders: FxHashSet<Holder>,
    visit: F,
}

impl Code<'_> {
    /// What the live code does with these pointers, and with all that are based on them.
    pub fn usage(&self, roots: impl IntoIterator<Item = Value>) -> Usage {
        let mut usage = Usage::best();
        self.for_each_usage(roots, |inst, found| {
            usage = usage.meet(&found);
            // Any later call may find the copy.
            if usage.nofree && found.captures.other.contains(Capture::PROVENANCE) {
                usage.nofree = inst.is_none_or(|inst| !self.cx.summary::<LaterFrees>(self.func).follow(self, inst));
            }
            if usage == Usage::worst() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        usage
    }

    /// Tells `visit` what each live instruction itself does with these pointers, once for each way that it gets one.
    /// A copy that only callers can find, after the function has ended, is reported with no instruction.
    pub fn for_each_usage(
        &self,
        roots: impl IntoIterator<Item = Value>,
        visit: impl FnMut(Option<Inst>, Usage) -> ControlFlow<()>,
    ) {
        let pending = roots.into_iter().map(|root| (root, true)).collect();
        _ = Walk { code: self, pending, joins: FxHashMap::default(), holders: FxHashSet::default(), visit }.run();
    }
}

impl<F: FnMut(Option<Inst>, Usage) -> ControlFlow<()>> Walk<'_, F> {
    fn run(mut self) -> ControlFlow<()> {
        while let Some((pointer, shares_null)) = self.pending.pop() {
            for at in self.code.live_uses(pointer) {
                self.step(at, pointer, shares_null)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn report(&mut self, inst: Inst, usage: Usage) -> ControlFlow<()> {
        (self.visit)(Some(inst), usage)
    }

    /// Goes on with the result of an instruction, which is based on the pointer or holds it.
    fn follow(&mut self, inst: Inst, shares_null: bool) -> ControlFlow<()> {
        let instruction = &self.code.body[inst];
        let is_traceable = instruction.ty == Type::PTR
            || matches!(
                self.code.module[instruction.ty],
                TypeKind::Ptr(_) | TypeKind::Struct(_) | TypeKind::Named(_) | TypeKind::Array { .. }
            );
        if !is_traceable {
            return self.report(inst, Usage::kept(Capture::all()));
        }
        // An instruction with one input is reached only as often as that is.
        if !matches!(instruction.op, Op::Gep(_) | Op::Cast(_)) {
            if self.joins.get(&inst).is_some_and(|&before| !before || shares_null) {
                return ControlFlow::Continue(());
            }
            self.joins.insert(inst, shares_null);
        }
        self.pending.push((inst.into(), shares_null));
        ControlFlow::Continue(())
    }

    fn step(&mut self, at: Use, pointer: Value, shares_null: bool) -> ControlFlow<()> {
        let code = self.code;
        let (inst, operands) = (&code.body[at.inst], code.body.operands(at.inst));
        let usage = match inst.op {
            Op::Gep(_) => {
                return self.follow(
                    at.inst,
                    shares_null && inst.flags.contains(Flags::INBOUNDS) && !code.null_is_valid(pointer),
                );
            }
            Op::Phi | Op::Select | Op::Freeze | Op::Cast(CastOp::BitCast) => return self.follow(at.inst, shares_null),
            Op::Cast(CastOp::AddrSpaceCast) | Op::InsertValue(_) => return self.follow(at.inst, false),
            Op::ExtractValue(_) if matches!(code.module[inst.ty], TypeKind::Int(_) | TypeKind::Float(_)) => {
                Usage::best()
            }
            Op::ExtractValue(_) => return self.follow(at.inst, false),
            Op::Cast(CastOp::PtrToAddr) => Usage::kept(Capture::ADDRESS),
            Op::ICmp(predicate) => {
                let with_null =
                    matches!(code.module.as_constant(operands[1 - at.index as usize]), Some(Constant::Null(_)));
                let is_null_test = shares_null && with_null && matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
                Usage::kept(if is_null_test { Capture::ADDRESS_IS_NULL } else { Capture::ADDRESS })
            }
            Op::Ret => Usage::RETURNED,
            Op::VaArg => Usage::accessed(ModRef::all()),
            Op::Store(_) if at.index == 0 => {
                let size =
                    code.access(at.inst).filter(|access| access.is_plain()).and_then(|access| access.size(code.module));
                return match (kept_by_store(code, at.inst), size) {
                    (parts, Some(size)) if parts == Capture::all() => self.store(at.inst, operands[1], Some((0, size))),
                    (parts, _) => self.report(at.inst, Usage::kept(parts)),
                };
            }
            _ => match (code.access(at.inst), code.call(at.inst)) {
                (Some(access), _) if access.operand != at.index => Usage::kept(Capture::all()),
                (Some(access), _) if access.is_volatile => Usage::volatile(),
                (Some(access), _) => Usage { is_plain: access.is_plain(), ..Usage::accessed(access.kind) },
                (_, Some(call)) if code.module.is_ptr(code.ty(pointer)) => {
                    return self.pass(&call, at.index, shares_null);
                }
                (_, Some(call)) => Usage::found_by(&call),
                _ => Usage::kept(Capture::all()),
            },
        };
        self.report(at.inst, usage)
    }

    fn pass(&mut self, call: &Call<'_>, operand: u32, shares_null: bool) -> ControlFlow<()> {
        let usage = match (operand as usize).checked_sub(call.site.args.len()) {
            None => call.usage(operand),
            Some(_) if call.intrinsic() == Some(Intrinsic::Assume) => Usage::best(),
            Some(beyond) if beyond < call.site.bundle_operands.len() && !call.has_harmless_bundles() => Usage::worst(),
            Some(_) => Usage::accessed(ModRef::READ),
        };
        let own = Usage { captures: Captures::both(usage.captures.other), ..usage };
        let returned = if self.code.body[call.inst].ty == Type::VOID { Capture::empty() } else { usage.captures.ret };
        if !returned.intersects(Capture::PROVENANCE) {
            return self.report(call.inst, own.meet(&Usage::kept(returned)));
        }
        self.report(call.inst, own)?;
        if !self.code.module.is_ptr(self.code.body[call.inst].ty) && !returns_only_pointers(call, operand) {
            return self.report(call.inst, Usage::kept(Capture::all()));
        }
        self.follow(call.inst, shares_null && call.returned().implies(&Flat::One(operand)))
    }

    /// The pointer is written to memory, within these bytes from `address`. In a stack slot, or behind a `noalias`
    /// argument, only the uses of that can find it.
    fn store(&mut self, store: Inst, address: Value, bytes: Option<(i64, u64)>) -> ControlFlow<()> {
        let code = self.code;
        let (object, offset) = Offset::strip(code.module, code.body, address);
        let bytes =
            bytes.zip(offset.exact()).and_then(|((start, size), offset)| Some((start.checked_add(offset)?, size)));
        let is_slot = object.as_inst().is_some_and(|inst| matches!(code.body[inst].op, Op::Alloca { .. }));
        let is_private = |index| code.module.func_attrs(code.func, Slot::Param(index)).has(Attr::NoAlias);
        if !(is_slot || matches!(object, Value::Arg(index) if is_private(index))) {
            return self.report(store, Usage::kept(Capture::all()));
        }
        if self.holders.len() >= MAX_HOLDERS {
            code.cx.blame(|| Cause::Limit(format!("is copied to more than the limit of {MAX_HOLDERS} places")));
            return self.report(store, Usage::kept(Capture::all()));
        }
        if !is_slot {
            (self.visit)(None, Usage { captures: Captures::ALL, ..Usage::best() })?;
        }
        if !self.holders.insert((object, bytes)) {
            return ControlFlow::Continue(());
        }
        let mut uses = SmallVec::<[(Use, Offset); 8]>::new();
        if !code.for_each_offset_use(object, MAX_HOLDER_USES, |_| true, |at, offset| uses.push((at, offset))) {
            code.cx.blame(|| {
                Cause::Limit(format!("is copied to memory with more than the limit of {MAX_HOLDER_USES} uses"))
            });
            // An unseen use may have given the object away before.
            return (self.visit)(code.body.first_inst(code.body.entry()), Usage::worst());
        }
        uses.into_iter().try_for_each(|(at, offset)| self.use_holder(at, offset, bytes))
    }

    fn use_holder(&mut self, at: Use, offset: Offset, held: Option<(i64, u64)>) -> ControlFlow<()> {
        let code = self.code;
        let relative = held.zip(offset.exact()).map(|((start, size), offset)| (start.saturating_sub(offset), size));
        let misses = |len: Option<u64>| {
            relative.is_some_and(|(start, size)| {
                start.saturating_add_unsigned(size) <= 0 || len.is_some_and(|len| start >= 0 && start as u64 >= len)
            })
        };
        match (code.access(at.inst), code.call(at.inst)) {
            (Some(access), _) if access.operand == at.index && !access.is_volatile => {
                if !access.kind.contains(ModRef::READ) || misses(access.size(code.module)) {
                    return ControlFlow::Continue(());
                }
                if code.module.is_ptr(access.ty) && matches!(code.body[at.inst].op, Op::Load(_)) {
                    return self.follow(at.inst, false);
                }
                self.report(at.inst, Usage::kept(Capture::all()))
            }
            (_, Some(call)) if (at.index as usize) < call.site.args.len() => {
                match call.memory_copy().filter(|copy| !copy.is_volatile) {
                    Some(copy) if at.index == 0 || misses(copy.len) => ControlFlow::Continue(()),
                    Some(_) => self.store(at.inst, call.site.args[0], relative),
                    None if matches!(call.intrinsic(), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => {
                        ControlFlow::Continue(())
                    }
                    None => {
                        let usage = call.usage(at.index);
                        let is_kept = (usage.captures.other | usage.captures.ret).intersects(Capture::PROVENANCE);
                        let is_blind = !is_kept && !usage.access.contains(ModRef::READ);
                        if is_blind { ControlFlow::Continue(()) } else { self.report(at.inst, Usage::found_by(&call)) }
                    }
                }
            }
            (_, Some(call)) => self.report(at.inst, Usage::found_by(&call)),
            _ => self.report(at.inst, Usage::kept(Capture::all())),
        }
    }
}

/// Whether no number in the call's result may stand for this argument.
fn returns_only_pointers(call: &Call<'_>, index: u32) -> bool {
    call.callee.is_some_and(|callee| call.code.cx.is_exact(callee))
        && !call.param_fact::<PointerUse>(index).captures.other.intersects(Capture::PROVENANCE)
}

fn kept_by_store(code: &Code<'_>, store: Inst) -> Capture {
    let listed = code.body.metadata.attachment(store, MdKind::CAPTURES).and_then(|md| code.module.metadata.tuple(md));
    let Some(parts) = listed else { return Capture::all() };
    let parts = parts.iter().map(|part| match part.as_string().map(|part| &code.module[part]) {
        Some(b"address") => Capture::ADDRESS,
        Some(b"address_is_null") => Capture::ADDRESS_IS_NULL,
        Some(b"read_provenance") => Capture::READ_PROVENANCE,
        Some(b"provenance") => Capture::PROVENANCE,
        _ => Capture::all(),
    });
    parts.collect()
}
