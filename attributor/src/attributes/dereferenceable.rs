//! `dereferenceable` and `dereferenceable_or_null`: so many bytes can be read through a pointer that is not null.
//!
//! That is two claims. An object keeps its size, so any access, however long ago, tells how far it reaches. That it
//! is still there holds only for a moment: while it must last, or while nothing can have freed it.

use surmise_ir::analysis::fold::base_and_offset;
use surmise_ir::analysis::library::allocation;
use surmise_ir::metadata::MdKind;
use surmise_ir::{
    Attr, AttrValue, Attrs, Capture, CastOp, Constant, Func, Global, Inst, Intrinsic, Linkage, Op, Pool, Slot, Type,
    Value,
};

use super::{Demand, Epochs, NoUndef, NonNull, Unstale};
use crate::lattice::{AtLeast, Lattice};
use crate::queries::{Code, Crossing, Offset, Point, ValueAttribute, is_passed_in_memory};
use crate::{
    Arg, Cause, Claim, Cx, Edits, InformationCache, Key, Stage, Summary, Target, ordered_lattice, product_lattice,
};

/// The sizes of objects, less the offsets into them, and the bytes that accesses demand.
#[doc(alias = "AADereferenceable")]
pub struct Dereferenceable;

/// The object behind a pointer, unless that is null or poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointee {
    /// How many bytes from the pointer on are part of it.
    pub extent: AtLeast,
    /// How long it is sure to be there.
    pub life: Life,
}
product_lattice!(Pointee { extent, life });

/// How long an object is sure to be there, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Life {
    /// For good.
    Always,
    /// Until the function's caller returns.
    Caller,
    /// Until the function returns.
    Frame,
    /// At the point that is asked about.
    Now,
    /// It may be gone.
    Unknown,
}
ordered_lattice!(Life: Life::Always, Life::Unknown);

impl Pointee {
    fn new(extent: Option<u64>, life: Life) -> Self {
        extent.filter(|&extent| extent > 0).map_or_else(Self::worst, |extent| Self { extent: AtLeast(extent), life })
    }

    fn after(self, offset: u64) -> Self {
        if self.extent == AtLeast::best() {
            self
        } else {
            Self { extent: AtLeast(self.extent.0.saturating_sub(offset)), ..self }
        }
    }
}

impl ValueAttribute for Dereferenceable {
    const NAME: &'static str = "dereferenceable";
    const CHANGES: u8 = 12;
    type Fact = Pointee;

    fn fits(pool: &Pool, ty: Type) -> bool {
        pool.is_ptr(ty)
    }

    fn stated(cache: &InformationCache<'_>, _: Func, _: Type, attrs: &Attrs) -> Pointee {
        let copy = attrs.ty(Attr::ByVal).and_then(|ty| cache.module.data_layout.store_size(cache.module, ty));
        Pointee::new(attrs.int(Attr::Dereferenceable).max(attrs.int(Attr::DereferenceableOrNull)).max(copy), Life::Now)
    }

    fn of_constant(cache: &InformationCache<'_>, func: Func, constant: Value) -> Pointee {
        let module = cache.module;
        match (module.as_constant(constant), base_and_offset(module, constant)) {
            (Some(&Constant::Null(ty)), _) if !cache.null_is_valid(func, ty) => Pointee::best(),
            (_, Some((Global::Var(var), offset @ 0..)))
                if module[var].header.linkage != Linkage::ExternWeak || offset == 0 =>
            {
                let header = &module[var].header;
                // A thread's own variable ends with the thread.
                let life = if header.thread_local.is_some() { Life::Caller } else { Life::Always };
                Pointee::new(module.data_layout.store_size(module, header.value_type), life).after(offset as u64)
            }
            _ => Pointee::worst(),
        }
    }

    fn of_inst(code: &Code<'_>, inst: Inst, pointee_of: &dyn Fn(Value) -> Pointee) -> Pointee {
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
                Pointee::new(
                    size,
                    if code.body.block_of(inst) == code.body.entry() { Life::Frame } else { Life::Unknown },
                )
            }
            Op::Load(_) => {
                let size = |kind| code.metadata_number(inst, kind);
                Pointee::new(size(MdKind::DEREFERENCEABLE).max(size(MdKind::DEREFERENCEABLE_OR_NULL)), Life::Now)
            }
            Op::Gep(_) => match Offset::of(module, code.body, inst).and_then(Offset::exact) {
                Some(0) => pointee_of(operands[0]),
                Some(offset @ 1..) => {
                    let pointee = pointee_of(operands[0]).after(offset as u64);
                    if pointee.extent.0 > 0 && code.fact::<NonNull>(operands[0], inst) {
                        pointee
                    } else {
                        Pointee::worst()
                    }
                }
                _ => Pointee::worst(),
            },
            Op::Select => pointee_of(operands[1]).meet(&pointee_of(operands[2])),
            Op::Cast(CastOp::BitCast) => pointee_of(operands[0]),
            Op::Call(_) | Op::Invoke(_) => match code.call(inst).and_then(|call| call.intrinsic()) {
                Some(
                    Intrinsic::ThreadlocalAddress | Intrinsic::LaunderInvariantGroup | Intrinsic::StripInvariantGroup,
                ) => pointee_of(operands[0]),
                _ => {
                    let new = allocation(module, (code.func, code.body), inst);
                    Pointee::new(new.and_then(|new| new.bytes(module, |size| module.as_unsigned(size))), Life::Now)
                }
            },
            _ => Pointee::worst(),
        }
    }

    fn demanded(demand: &Demand) -> Pointee {
        Pointee {
            extent: AtLeast(demand.extent()),
            life: if demand.bytes.is_empty() { Life::Unknown } else { Life::Now },
        }
    }

    fn at_point(code: &Code<'_>, value: Value, point: Point, Pointee { mut extent, mut life }: Pointee) -> Pointee {
        let epochs = || code.cx.summary::<Epochs>(code.func);
        if life == Life::Now && !epochs().nothing_freed(code, value, point) {
            code.cx.blame(|| {
                Cause::Instruction(code.func, point.inst, "may have been freed before this point".to_owned())
            });
            life = Life::Unknown;
        }
        let (known, is_there) = (extent.0, life <= Life::Now);
        let tells_more = |demand: &Demand| demand.extent() > known || !is_there && !demand.bytes.is_empty();
        for (inst, demand) in code.demands_before(value, point, tells_more) {
            extent = extent.join(&AtLeast(demand.extent()));
            if life == Life::Unknown
                && !epochs().may_free(code, inst)
                && epochs().nothing_freed(code, inst.into(), point)
            {
                life = Life::Now;
            }
        }
        Pointee { extent, life }
    }

    fn across(code: &Code<'_>, crossing: Crossing, pointee: Pointee) -> Pointee {
        let life = match (crossing, pointee.life) {
            (_, life @ (Life::Always | Life::Unknown)) => life,
            (Crossing::Call, Life::Now) => Life::Now,
            (Crossing::Call, _) => Life::Caller,
            (Crossing::Callback, _) => Life::Unknown,
            (Crossing::Return, Life::Caller) => Life::Frame,
            (Crossing::Return, _) if *code.cx.summary::<FrameEscapes>(code.func) => Life::Unknown,
            (Crossing::Return, _) => Life::Now,
        };
        Pointee { life, ..pointee }
    }

    fn write(cx: &Cx<'_>, edits: &mut Edits, target: Target, _: Type, pointee: &Pointee) {
        let stated = |attr| target.attrs(cx.module).int(attr).unwrap_or(0);
        let size = lasting_size(cx, target, pointee);
        let is_news = size > stated(Attr::Dereferenceable);
        // Unlike `nonnull`, the attribute makes poison undefined behavior.
        if !is_news || !cx.fact_at::<NoUndef>(target) {
            return;
        }
        if cx.fact_at::<NonNull>(target) {
            edits.set_attr(target, Attr::Dereferenceable, AttrValue::Int(size));
            edits.remove_attr(target, Attr::DereferenceableOrNull);
        } else if size > stated(Attr::DereferenceableOrNull) {
            edits.set_attr(target, Attr::DereferenceableOrNull, AttrValue::Int(size));
        }
    }

    fn in_words(_: &InformationCache<'_>, &Pointee { extent, life }: &Pointee) -> String {
        match extent.0 {
            0 => "of unknown size".to_owned(),
            u64::MAX => "null or without a value".to_owned(),
            size if life <= Life::Now => format!("null or of size {size}"),
            size => format!("of size {size}, but perhaps freed"),
        }
    }

    fn named_claims() -> Vec<Claim<Pointee>> {
        let fact = Pointee::new(Some(1), Life::Now);
        vec![
            Claim { names: &["dereferenceable"], fact, needs: &["noundef", "nonnull"] },
            Claim { names: &["dereferenceable_or_null"], fact, needs: &["noundef"] },
        ]
    }

    fn why_unwritten(cx: &Cx<'_>, target: Target, pointee: &Pointee) -> Option<&'static str> {
        (lasting_size(cx, target, pointee) == 0).then_some("LLVM would take it to last, and the memory may be freed")
    }
}

/// How many bytes may be claimed. LLVM takes the attribute to last: until the callee returns, and on a result for good.
fn lasting_size(cx: &Cx<'_>, target: Target, &Pointee { extent: AtLeast(size), life }: &Pointee) -> u64 {
    let frees_nothing = |call| {
        cx.body(target.func).and_then(|code| code.call(call)).is_some_and(|call| call.is_nofree() && call.is_nosync())
    };
    match (life, target.call, target.slot) {
        _ if size == u64::MAX => 0,
        (Life::Always | Life::Caller | Life::Frame, ..) => size,
        (Life::Now, Some(call), Slot::Param(_)) if frees_nothing(call) => size,
        (Life::Now, None, Slot::Param(index)) => size.min(cx.get::<Unstale>(Arg { func: target.func, index }).0),
        _ => 0,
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
