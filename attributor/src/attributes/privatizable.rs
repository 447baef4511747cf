//! A pointer parameter whose callers may load what it points to, and pass that instead.
//!
//! The callee then works on a slot of its own. Only the pieces that it loads and stores are passed, each with the
//! type that it is accessed with, so padding is never read, and no bytes lose provenance or take on poison.

use smallvec::SmallVec;
use surmise_ir::analysis::Use;
use surmise_ir::{Align, Attr, Body, Bundles, Capture, Func, ModRef, Op, Slot, Type, TypeKind, Value};

use super::{Memory, NoSync, Rewritable, WillReturn};
use crate::cache::Site;
use crate::lattice::{AtMost, Lattice};
use crate::queries::{MemoryAccess, Offset};
use crate::{Arg, Attribute, Cx, InformationCache, Position, Stage, Summary, product_lattice};

/// More pieces than this would cost more to pass than the pointer does.
const MAX_PIECES: usize = 4;
/// How far from the pointer an address may lie, since the slot has to reach as far.
const MAX_BYTES: i64 = 256;
/// How many operands of a call are searched for another route to a slot.
const MAX_OPERANDS: usize = 32;

/// Holds when the pointer is only accessed at constant offsets or passed on to other such parameters, and a copy
/// that is made at the call cannot be told from the original.
#[doc(alias = "AAPrivatizablePtr")]
pub struct Privatizable;

/// What a private copy has to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrivateCopy {
    pieces: Pieces,
    /// Its size.
    pub bytes: AtMost,
    /// Its alignment in bytes.
    pub align: AtMost,
}
product_lattice!(PrivateCopy { pieces, bytes, align });

/// Bytes that are loaded or stored as one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The distance from the pointer.
    pub offset: u32,
    /// The type of the value.
    pub ty: Type,
    end: u32,
}

/// Sorted by offset. `None` if they overlap or are too many.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Pieces(Option<SmallVec<[Piece; MAX_PIECES]>>);

impl Lattice for Pieces {
    fn best() -> Self {
        Self(Some(SmallVec::new()))
    }

    fn worst() -> Self {
        Self(None)
    }

    fn meet(&self, other: &Self) -> Self {
        let (Some(mut all), Some(more)) = (self.0.clone(), &other.0) else { return Self(None) };
        all.extend(more.iter().copied().filter(|piece| self.0.iter().flatten().all(|own| own != piece)));
        all.sort_unstable_by_key(|piece| piece.offset);
        Self((all.len() <= MAX_PIECES && all.windows(2).all(|pair| pair[0].end <= pair[1].offset)).then_some(all))
    }

    fn join(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) => Self(Some(a.iter().copied().filter(|piece| b.contains(piece)).collect())),
            (None, only) | (only, None) => Self(only.clone()),
        }
    }
}

impl PrivateCopy {
    /// The pieces by offset, unless the pointer has to stay.
    pub fn pieces(&self) -> Option<&[Piece]> {
        self.pieces.0.as_deref()
    }

    fn add(&mut self, piece: Piece, at: u32) -> Option<()> {
        let piece = Piece { offset: piece.offset + at, end: piece.end + at, ..piece };
        self.pieces = self.pieces.meet(&Pieces(Some([piece].into_iter().collect())));
        self.pieces()?;
        self.reach(piece.end.into()).map(drop)
    }

    fn reach(&mut self, offset: i64) -> Option<u32> {
        let offset = (0..=MAX_BYTES).contains(&offset).then_some(offset as u32)?;
        self.bytes = self.bytes.meet(&AtMost(offset.into()));
        Some(offset)
    }
}

impl Attribute for Privatizable {
    const NAME: &'static str = "privatizable";
    const STAGE: Stage = Stage::Summaries;
    type At = Arg;
    type Fact = PrivateCopy;

    fn applies(cache: &InformationCache<'_>, arg: Arg) -> bool {
        let (module, attrs) = (cache.module, cache.module.func_attrs(arg.func, Slot::Param(arg.index)));
        let has_slot_at_first_call = || {
            let source = cache.symbols().sites(arg.func).first().and_then(|&site| source(cache, site, arg.index));
            source.is_some()
        };
        Rewritable::applies(cache, arg.func)
            && module.address_space(Position::Arg(arg).ty(cache)) == Some(module.data_layout.alloca_address_space())
            && ![Attr::SwiftError, Attr::SwiftAsync, Attr::AllocPtr].iter().any(|&attr| attrs.has(attr))
            && (attrs.has(Attr::ByVal) || has_slot_at_first_call())
    }

    fn update(cx: &Cx<'_>, arg: Arg) -> PrivateCopy {
        let is_safe = |copy: &PrivateCopy| {
            cx.get::<Rewritable>(arg.func)
                && cx.symbols().sites(arg.func).iter().all(|&site| can_load(cx, site, arg, copy))
        };
        accessed(cx, arg).filter(is_safe).unwrap_or_else(Lattice::worst)
    }
}

/// What the body does through the parameter, unless that needs the caller's own memory.
fn accessed(cx: &Cx<'_>, arg: Arg) -> Option<PrivateCopy> {
    let (module, (body, index)) = (cx.module, cx.indexed(arg.func)?);
    let attrs = module.func_attrs(arg.func, Slot::Param(arg.index));
    // A `longjmp` would show the caller what was written.
    let may_write = || {
        attrs.has(Attr::ByVal)
            || attrs.has(Attr::DeadOnReturn) && attrs.has(Attr::NoAlias) && cx.get::<WillReturn>(arg.func)
    };
    let (mut copy, mut pending) = (PrivateCopy::best(), SmallVec::<[_; 8]>::from_elem((Value::Arg(arg.index), 0), 1));
    while let Some((pointer, offset)) = pending.pop() {
        for &at in index.uses.of(pointer) {
            if let Some(access) = MemoryAccess::of(module, body, at.inst) {
                let end = access.size(module).filter(|&size| size > 0 && size <= MAX_BYTES as u64)? as u32;
                let is_aligned = access.access.align <= Align::of_offset(offset.into());
                let is_allowed = access.operand == at.index && access.is_plain() && is_aligned;
                (is_allowed && (access.kind == ModRef::READ || may_write())).then_some(())?;
                copy.align = copy.align.meet(&AtMost(access.access.align.bytes()));
                copy.add(Piece { offset: 0, ty: access.ty, end }, offset)?;
            } else if let Some(step) = Offset::of(module, body, at.inst) {
                pending.push((at.inst.into(), copy.reach(i64::from(offset) + step.exact()?)?));
            } else {
                let inner = cx.get::<Privatizable>(param_at(cx, body, at)?);
                inner.pieces()?.iter().try_for_each(|&piece| copy.add(piece, offset))?;
            }
        }
    }
    Some(copy)
}

fn param_at(cx: &Cx<'_>, body: &Body, at: Use) -> Option<Arg> {
    let site = body.call_site(cx.module, at.inst)?;
    let func = cx.resolve(&site, site.callee)?;
    ((at.index as usize) < cx.module.signature_of(func).params.len()).then_some(Arg { func, index: at.index })
}

/// The slot or parameter that a call's operand points into, and how far.
fn source(cache: &InformationCache<'_>, site: Site, index: u32) -> Option<(Value, u64)> {
    let body = cache.module[site.caller].body.as_ref().filter(|_| site.is_direct())?;
    let (base, offset) = Offset::strip(cache.module, body, body.operands(site.inst)[index as usize]);
    let is_object = match base {
        Value::Inst(inst) => matches!(body[inst].op, Op::Alloca { .. }) && body[inst].flags.is_empty(),
        Value::Arg(_) => cache.module[site.caller].header.linkage.is_local(),
        _ => false,
    };
    Some((base, offset.exact().filter(|_| is_object)?.try_into().ok()?))
}

/// Whether loads just before the call are safe, and see what the callee's would.
fn can_load(cx: &Cx<'_>, site: Site, arg: Arg, copy: &PrivateCopy) -> bool {
    let (module, body) = (cx.module, cx.module[site.caller].body.as_ref().expect("a call stands in a body"));
    let call = body[site.inst].op.call().expect("a site is a call");
    let pieces = copy.pieces().unwrap_or_default();
    let end = pieces.last().map_or(0, |piece| u64::from(piece.end));
    let fits = |ty, offset: u64| module.data_layout.alloc_size(module, ty).is_some_and(|size| offset + end <= size);
    let copied = module.func_attrs(arg.func, Slot::Param(arg.index)).ty(Attr::ByVal);
    if call.bundles != Bundles::NONE
        || module.attrs(call.attrs, Slot::Param(arg.index)).ty(Attr::ByVal) != copied
        || !pieces.iter().all(|piece| is_passed_alike(cx, piece.ty, [site.caller, arg.func]))
    {
        return false;
    }
    match (copied, source(cx, site, arg.index)) {
        (Some(ty), _) => fits(ty, 0),
        // The caller's own copy holds our pieces too, and nothing else reaches it.
        (_, Some((Value::Arg(index), _))) => {
            cx.get::<Privatizable>(Arg { func: site.caller, index }).pieces().is_some()
        }
        (_, Some((Value::Inst(slot), offset))) => {
            matches!(body[slot].op, Op::Alloca { ty, .. } if fits(ty, offset))
                && module.as_unsigned(body.operands(slot)[0]).is_some_and(|count| count > 0)
                && (module.func_attrs(arg.func, Slot::Param(arg.index)).has(Attr::NoAlias)
                    || !cx.get::<Memory>(arg.func).anywhere().contains(ModRef::WRITE) && cx.get::<NoSync>(arg.func)
                    || has_no_other_route(cx, site, arg.index, slot.into()))
        }
        _ => false,
    }
}

/// Which registers take a float or a vector depends on each function's features.
fn is_passed_alike(cx: &Cx<'_>, ty: Type, funcs: [Func; 2]) -> bool {
    let agree_on = |key: &str| {
        let [caller, callee] = funcs.map(|func| cx.attrs_of(func).string(cx.module, key));
        caller == callee
    };
    let have_same_target = || ["target-cpu", "target-features", "use-soft-float"].into_iter().all(agree_on);
    match cx.module[ty] {
        TypeKind::Int(_) | TypeKind::Ptr(_) => true,
        TypeKind::Float(_) => have_same_target(),
        TypeKind::Vector { .. } => have_same_target() && agree_on("min-legal-vector-width"),
        _ => false,
    }
}

fn has_no_other_route(cx: &Cx<'_>, site: Site, index: u32, slot: Value) -> bool {
    let Some(call) = cx.body(site.caller).and_then(|code| code.call(site.inst)) else { return false };
    let (module, body) = (cx.module, call.code.body);
    let is_harmless = |(other, &operand): (u32, &Value)| {
        let is_elsewhere = || match Offset::strip(module, body, operand).0 {
            base @ Value::Inst(inst) => base != slot && matches!(body[inst].op, Op::Alloca { .. } | Op::Load(_)),
            _ => true,
        };
        other == index
            || !module.is_ptr(call.code.ty(operand))
            || is_elsewhere()
            || !call.usage(other).access.contains(ModRef::WRITE)
    };
    call.site.args.len() <= MAX_OPERANDS
        && (0..).zip(call.site.args).all(is_harmless)
        && Position::of(site.caller, slot).is_some_and(|slot| *cx.summary::<Uncaptured>(slot))
}

/// No copy of a slot's address that allows a write is ever kept.
struct Uncaptured;

impl Summary for Uncaptured {
    const NAME: &'static str = "uncaptured-slot";
    const STAGE: Stage = Stage::Summaries;
    type At = Position;
    type Value = bool;

    fn compute(cx: &Cx<'_>, slot: Position) -> bool {
        let code = cx.body(slot.func()).expect("a slot stands in a body");
        !code.usage(slot.value()).captures.other.contains(Capture::PROVENANCE)
    }
}
