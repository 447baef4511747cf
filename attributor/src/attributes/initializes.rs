//! `initializes(...)`: bytes that the function writes through a parameter before it reads them or returns.
//!
//! The facts rise: a write has to happen, so a recursive call that passes the pointer on is no proof of one.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_ir::analysis::Use;
use surmise_ir::{Attr, AttrValue, Block, Capture, CastOp, Inst, ModRef, Op, Slot, Value};

use super::PointerUse;
use crate::lattice::{ByteRanges, Lattice};
use crate::queries::{Call, Code, Offset, is_passed_in_memory};
use crate::{Arg, Attribute, Cause, Cx, Edits, InformationCache, Position, Stage, spell};

/// The bytes whose first access, on every path, is a plain write, and which every path that returns has written.
pub struct Initializes;

/// How many separate ranges are remembered.
const MAX_RANGES: usize = 256;

/// What one use does to the bytes behind the parameter.
struct Effect {
    inst: Inst,
    /// These are sure to be written, if the instruction returns.
    writes: ByteRanges,
    /// These may be read before they are written.
    reads: ByteRanges,
}

impl Attribute for Initializes {
    const NAME: &'static str = "initializes";
    const STAGE: Stage = Stage::Demands;
    const CHANGES: u8 = 8;
    type At = Arg;
    type Fact = ByteRanges;

    fn known(cache: &InformationCache<'_>, arg: Arg) -> ByteRanges {
        cache.module.func_attrs(arg.func, Slot::Param(arg.index)).initializes().iter().copied().collect()
    }

    fn applies(cache: &InformationCache<'_>, arg: Arg) -> bool {
        let attrs = cache.module.func_attrs(arg.func, Slot::Param(arg.index));
        cache.is_exact(arg.func) && cache.module.is_ptr(Position::Arg(arg).ty(cache)) && !is_passed_in_memory(attrs)
    }

    fn update(cx: &Cx<'_>, arg: Arg) -> ByteRanges {
        let code = || cx.body(arg.func).expect("the attribute applies only to definitions");
        if !cx.get::<PointerUse>(arg).access.contains(ModRef::WRITE) {
            cx.blame(|| obstacle(&code(), &[]));
            return ByteRanges::worst();
        }
        let code = code();
        let mut effects = Vec::new();
        code.for_each_offset_use(
            Value::Arg(arg.index),
            usize::MAX,
            |_| true,
            |at, offset| effects.extend(Effect::of(&code, at, offset)),
        );
        let written: ByteRanges = effects.iter().flat_map(|effect| effect.writes.ranges()).copied().collect();
        effects.sort_by_key(|effect| code.index.order(effect.inst));
        if written.is_empty() {
            cx.blame(|| obstacle(&code, &effects));
            return written;
        }
        let in_one_block = |a: &Effect, b: &Effect| code.body.block_of(a.inst) == code.body.block_of(b.inst);
        let by_block: FxHashMap<Block, &[Effect]> =
            effects.chunk_by(in_one_block).map(|run| (code.body.block_of(run[0].inst), run)).collect();
        let effects_in = |block| by_block.get(&block).copied().unwrap_or_default();
        let stops = |block| effects_in(block).iter().any(|effect| effect.reads == ByteRanges::best());

        // A path that loops for good, unwinds or exits need not write.
        let on_all_paths = code.along_all_paths(&ByteRanges::best(), stops, |block, at_start_of| {
            let (end, successors) = (code.body.terminator(block), code.index.cfg.succs(block));
            let is_last = stops(block) || matches!(code.body[end].op, Op::Ret) && code.is_live(end);
            let mut later = if is_last {
                ByteRanges::worst()
            } else {
                ByteRanges::meet_all(successors.iter().map(|&next| at_start_of(next)))
            };
            for run in effects_in(block).chunk_by(|a, b| a.inst == b.inst).rev() {
                later = run.iter().fold(later, |later, effect| later.join(&effect.writes));
                if let (Op::Invoke(_), &[_, unwind]) = (code.body[run[0].inst].op, successors) {
                    later = if stops(block) { ByteRanges::worst() } else { later.meet(&at_start_of(unwind)) };
                }
                later = run.iter().fold(later, |later, effect| later.without(&effect.reads)).truncated(MAX_RANGES);
            }
            later
        });
        cx.blame(|| obstacle(&code, &effects));
        on_all_paths.meet(&written)
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, arg: Arg, bytes: &ByteRanges) {
        if *bytes != Self::known(cx, arg) {
            edits.set_attr(arg, Attr::Initializes, AttrValue::Ranges(bytes.ranges().into()));
        }
    }

    fn describe(cache: &InformationCache<'_>, bytes: &ByteRanges) -> String {
        match bytes.ranges() {
            [] => "not initializes".to_owned(),
            ranges => spell(cache.module, Attr::Initializes, AttrValue::Ranges(ranges.into())),
        }
    }

    fn is_about(cache: &InformationCache<'_>, arg: Arg) -> bool {
        cache.module.is_ptr(Position::Arg(arg).ty(cache))
    }
}

/// The first read or `ret` on a path that has written nothing. `effects` are in source order.
fn obstacle(code: &Code<'_>, effects: &[Effect]) -> Cause {
    let mut first = FxHashMap::<Block, &Effect>::default();
    for effect in effects.iter().filter(|effect| !effect.reads.is_empty() || !effect.writes.is_empty()) {
        first.entry(code.body.block_of(effect.inst)).or_insert(effect);
    }
    let blame = |inst, text: &str| Cause::Instruction(code.func, inst, text.to_owned());
    let (mut pending, mut seen) = (vec![code.body.entry()], FxHashSet::default());
    while let Some(block) = pending.pop() {
        let end = code.body.terminator(block);
        match first.get(&block) {
            Some(effect) if effect.writes.is_empty() => {
                return blame(effect.inst, "may be read or kept before it is written");
            }
            Some(_) => {}
            None if code.body[end].op == Op::Ret && code.is_live(end) => {
                return blame(end, "has no write at a known offset on a path that returns");
            }
            None => pending.extend(
                code.index.cfg.succs(block).iter().filter(|&&next| code.is_edge_live(block, next) && seen.insert(next)),
            ),
        }
    }
    match effects.iter().find(|effect| !effect.writes.is_empty()) {
        Some(write) => blame(write.inst, "has no further bytes that every path writes first"),
        None => blame(code.body.terminator(code.body.entry()), "has no write at a known offset on any path"),
    }
}

impl Effect {
    fn of(code: &Code<'_>, at: Use, offset: Offset) -> Option<Self> {
        let span = |size: Option<u64>| offset.exact().zip(size).map(|(start, size)| ByteRanges::span(start, size));
        let reads =
            |size| (ByteRanges::worst(), span(size).filter(|span| !span.is_empty()).unwrap_or_else(ByteRanges::best));
        let writes = |size| (span(size).unwrap_or_default(), ByteRanges::worst());
        let (writes, reads) = match (code.body[at.inst].op, code.access(at.inst), code.call(at.inst)) {
            (Op::ICmp(_) | Op::Ret | Op::Cast(CastOp::PtrToAddr), ..) => return None,
            (Op::Store(_), Some(access), _) if at.index == 1 && access.is_plain() => writes(access.size(code.module)),
            (_, Some(access), _) if at.index == access.operand => reads(access.size(code.module)),
            (_, _, Some(call)) if (at.index as usize) < call.site.args.len() => match call.memory_copy() {
                Some(copy) if at.index == 0 && !copy.is_volatile => writes(copy.len),
                Some(copy) => reads(copy.len),
                None => of_argument(&call, at.index, offset),
            },
            // A copy of the pointer may be read through at any later time.
            _ => reads(None),
        };
        Some(Self { inst: at.inst, writes, reads })
    }
}

fn of_argument(call: &Call<'_>, index: u32, offset: Offset) -> (ByteRanges, ByteRanges) {
    let usage = call.usage(index);
    let stated: ByteRanges = call.attrs(Slot::Param(index)).initializes().iter().copied().collect();
    let writes = match offset.exact().filter(|_| !call.copies(index)) {
        Some(start) => stated.join(&call.param_fact::<Initializes>(index)).shifted(start),
        None => ByteRanges::worst(),
    };
    let is_kept = (usage.captures.other | usage.captures.ret).intersects(Capture::PROVENANCE);
    // A write of unknown place does no harm, unless it may be volatile or atomic.
    let is_harmless = usage.access.is_empty() || usage.access == ModRef::WRITE && usage.is_plain && call.is_nosync();
    let may_read = is_kept || !is_harmless;
    let reads = if may_read { ByteRanges::best().without(&writes) } else { ByteRanges::worst() };
    (writes, reads)
}
