//! `dereferenceable` and `dereferenceable_or_null`: so many bytes can be read through a pointer that is not null.
//!
//! The claim is about a moment, since memory is freed. It is carried forwards only while its object must last, or
//! while nothing can free.

use surmise_ir::analysis::fold::base_and_offset;
use surmise_ir::analysis::library::allocation;
use surmise_ir::metadata::MdKind;
use surmise_ir::{
    Attr, AttrValue, Attrs, Capture, CastOp, Constant, Func, Global, Inst, Intrinsic, Linkage, Op, Pool, Slot, Type,
    Value,
};

use super::{Demand, Epochs, NoUndef, NonNull};
use crate::lattice::{AtLeast, ByteRanges, Lattice};
use crate::queries::{Code, Crossing, Offset, Point, ValueAttribute, is_passed_in_memory};
use crate::{Arg, Cx, Edits, InformationCache, Key, Stage, Summary, Target, product_lattice};

/// The sizes of objects, less the offsets into them, and the bytes that accesses demand.
#[doc(alias = "AADereferenceable")]
pub struct Dereferenceable;

/// How many bytes lie behind a pointer, unless it is null or poison. Each count includes those below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes {
    /// At the point that is asked about.
    pub now: AtLeast,
    /// Until the function returns.
    pub in_frame: AtLeast,
    /// Until its caller does.
    pub in_caller: AtLeast,
    /// For good.
    pub always: AtLeast,
}
product_lattice!(Bytes { now, in_frame, in_caller, always });

impl Bytes {
    /// `size` bytes for the first `lifetimes` of the four.
    fn lasting(size: u64, lifetimes: usize) -> Self {
        let [now, in_frame, in_caller, always] =
            std::array::from_fn(|at| AtLeast(if at < lifetimes { size } else { 0 }));
        Self { now, in_frame, in_caller, always }
    }

    fn after(self, offset: u64) -> Self {
        let less = |AtLeast(size)| AtLeast(if size == u64::MAX { size } else { size.saturating_sub(offset) });
        Self {
            now: less(self.now),
            in_frame: less(self.in_frame),
            in_caller: less(self.in_caller),
            always: less(self.always),
        }
    }
}

const NOW: usize = 1;
const IN_FRAME: usize = 2;
const ALWAYS: usize = 4;

impl ValueAttribute for Dereferenceable {
    const NAME: &'static str = "dereferenceable";
    const CHANGES: u8 = 6;
    type Fact = Bytes;

    fn fits(pool: &Pool, ty: Type) -> bool {
        pool.is_ptr(ty)
    }

    fn stated(cache: &InformationCache<'_>, _: Func, _: Type, attrs: &Attrs) -> Bytes {
        let copy = attrs.ty(Attr::ByVal).and_then(|ty| cache.module.data_layout.store_size(cache.module, ty));
        let size = attrs.int(Attr::Dereferenceable).max(attrs.int(Attr::DereferenceableOrNull));
        Bytes::lasting(size.max(copy).unwrap_or(0), NOW)
    }

    fn of_constant(cache: &InformationCache<'_>, func: Func, constant: Value) -> Bytes {
        let module = cache.module;
        match (module.as_constant(constant), base_and_offset(module, constant)) {
            (Some(&Constant::Null(ty)), _) if !cache.null_is_valid(func, ty) => Bytes::best(),
            (_, Some((Global::Var(var), offset @ 0..)))
                if module[var].header.linkage != Linkage::ExternWeak || offset == 0 =>
            {
                let size = module.data_layout.store_size(module, module[var].header.value_type).unwrap_or(0);
                // A thread's own variable ends with the thread.
                Bytes::lasting(size, if module[var].header.thread_local.is_some() { ALWAYS - 1 } else { ALWAYS })
                    .after(offset as u64)
            }
            _ => Bytes::worst(),
        }
    }

    fn of_inst(code: &Code<'_>, inst: Inst, bytes_of: &dyn Fn(Value) -> Bytes) -> Bytes {
        let (module, operands) = (code.module, code.body.operands(inst));
        match code.body[inst].op {
            Op::Alloca { ty, .. } => {
                let count = module.as_unsigned(operands[0]).and_then(|count| u64::try_from(count).ok());
                let size = module
                    .data_layout
                    .alloc_size(module, ty)
                    .zip(count)
                    .and_then(|(size, count)| size.checked_mul(count));
                // `llvm.stackrestore` can take back any other.
                let is_static = code.body.block_of(inst) == code.body.entry();
                Bytes::lasting(size.unwrap_or(0), if is_static { IN_FRAME } else { 0 })
            }
            Op::Load(_) => {
                let sizes = [MdKind::DEREFERENCEABLE, MdKind::DEREFERENCEABLE_OR_NULL]
                    .map(|kind| code.metadata_number(inst, kind));
                Bytes::lasting(sizes[0].max(sizes[1]).unwrap_or(0), NOW)
            }
            Op::Gep(_) => match Offset::of(module, code.body, inst).and_then(Offset::exact) {
                Some(0) => bytes_of(operands[0]),
                Some(offset @ 1..) => {
                    let bytes = bytes_of(operands[0]).after(offset as u64);
                    if bytes != Bytes::worst() && code.fact::<NonNull>(operands[0], inst) {
                        bytes
                    } else {
                        Bytes::worst()
                    }
                }
                _ => Bytes::worst(),
            },
            Op::Select => bytes_of(operands[1]).meet(&bytes_of(operands[2])),
            Op::Cast(CastOp::BitCast) => bytes_of(operands[0]),
            Op::Call(_) | Op::Invoke(_) => match code.call(inst).and_then(|call| call.intrinsic()) {
                Some(
                    Intrinsic::ThreadlocalAddress | Intrinsic::LaunderInvariantGroup | Intrinsic::StripInvariantGroup,
                ) => bytes_of(operands[0]),
                _ => {
                    let size = allocation(module, (code.func, code.body), inst)
                        .and_then(|new| new.bytes(module, |size| module.as_unsigned(size)));
                    Bytes::lasting(size.unwrap_or(0), NOW)
                }
            },
            _ => Bytes::worst(),
        }
    }

    fn demanded(demand: &Demand) -> Bytes {
        Bytes::lasting(demand.bytes.run_from(0), NOW)
    }

    fn at_point(code: &Code<'_>, value: Value, point: Point, bytes: Bytes) -> Bytes {
        let epochs = || code.cx.summary::<Epochs>(code.func);
        let has_lasted = bytes.now == bytes.in_frame || epochs().nothing_freed(code, value, point);
        let bytes = if has_lasted { bytes } else { Bytes { now: bytes.in_frame, ..bytes } };
        let still_holds =
            |inst: Inst| !epochs().may_free(code, inst) && epochs().nothing_freed(code, inst.into(), point);
        let reaches_further =
            |demand: &Demand| demand.bytes.ranges().last().is_some_and(|&(_, end)| end.max(0) as u64 > bytes.now.0);
        let demands = code.demands_before(value, point, reaches_further).filter(|&(inst, _)| still_holds(inst));
        let known = (0, bytes.now.0.min(i64::MAX as u64) as i64);
        let all: ByteRanges = demands.flat_map(|(_, demand)| demand.bytes.ranges()).copied().chain([known]).collect();
        bytes.join(&Bytes::lasting(all.run_from(0), NOW))
    }

    fn across(code: &Code<'_>, crossing: Crossing, bytes: Bytes) -> Bytes {
        let Bytes { in_frame, in_caller, always, .. } = bytes;
        match crossing {
            Crossing::Call => Bytes { in_caller: in_frame, ..bytes },
            Crossing::Callback => Bytes::lasting(always.0, ALWAYS),
            Crossing::Return if bytes.now != in_caller && *code.cx.summary::<FrameEscapes>(code.func) => {
                Bytes { now: in_caller, in_frame: in_caller, in_caller: always, always }
            }
            Crossing::Return => Bytes { in_frame: in_caller, in_caller: always, ..bytes },
        }
    }

    fn write(cx: &Cx<'_>, edits: &mut Edits, target: Target, _: Type, bytes: &Bytes) {
        let AtLeast(size) = bytes.now;
        let stated = |attr| target.attrs(cx.module).int(attr).unwrap_or(0);
        // Unlike `nonnull`, the attribute makes poison undefined behavior.
        if size == u64::MAX || size <= stated(Attr::Dereferenceable) || !cx.fact_at::<NoUndef>(target) {
            return;
        }
        if cx.fact_at::<NonNull>(target) {
            edits.set_attr(target, Attr::Dereferenceable, AttrValue::Int(size));
            edits.remove_attr(target, Attr::DereferenceableOrNull);
        } else if size > stated(Attr::DereferenceableOrNull) {
            edits.set_attr(target, Attr::DereferenceableOrNull, AttrValue::Int(size));
        }
    }
}

/// Whether a pointer into the function's own frame may be among its results.
struct FrameEscapes;

impl Summary for FrameEscapes {
    const NAME: &'static str = "frame-escapes";
    const STAGE: Stage = Stage::Values;
    type At = Func;
    type Value = bool;

    fn compute(cx: &Cx<'_>, func: Func) -> bool {
        let code = cx.body(func).expect("only a definition has a frame");
        let slots = code.body.insts().filter(|&inst| matches!(code.body[inst].op, Op::Alloca { .. })).map(Value::from);
        let copies =
            Arg::within(cx, func).filter(|arg| is_passed_in_memory(cx.module.func_attrs(func, Slot::Param(arg.index))));
        let captures = code.usage(slots.chain(copies.map(|arg| Value::Arg(arg.index)))).captures;
        (captures.other | captures.ret).intersects(Capture::PROVENANCE)
    }
}
