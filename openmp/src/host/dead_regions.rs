//! A parallel region that ends, and changes nothing that is read later, goes with its clauses.

use surmise_attributor::attributes::{Memory, NoUnwind, WillReturn};
use surmise_attributor::queries::{Call, Code};
use surmise_attributor::{Cx, Position, Stage, Summary};
use surmise_ipo::{Session, Unsound};
use surmise_ir::analysis::all_cycles_bounded;
use surmise_ir::{Attr, Func, Inst, Intrinsic, Location, ModRef, Op, Value};

use super::regions::{self, Region, THREAD_PARAMS};
use super::{edit, plan_in_callers, runtime_of};
use crate::Runtime::{self, *};

/// How many `getelementptr`s are looked through for the object that a pointer points into.
const MAX_STEPS: usize = 16;
/// The operands of a static loop's start that point to what it fills in.
const LOOP_BOUNDS: std::ops::Range<usize> = 3..7;

pub fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    let dead = plan_in_callers(session, &[Runtime::ForkCall], |cx, func| {
        let regions = regions::of(cx.body(func).expect("a caller has a body")).into_iter();
        regions.filter(|region| is_dead(cx, func, region)).map(|region| (func, region.fork, region.clauses)).collect()
    })?;
    for &(func, fork, _) in &dead {
        let message = || "this parallel region has no effect, and is removed".to_owned();
        session.cx.remarks.passed(session.module, (func, fork), "OMP160", message);
    }
    session.count("parallel regions deleted", dead.len());
    // The clauses go first: a bisection that stops between the two must not leave them to the next region.
    edit(session, &dead, |edits, (func, fork, clauses)| {
        clauses.iter().chain([fork]).for_each(|&inst| edits.remove_inst(*func, inst));
    })
}

fn is_dead(cx: &Cx<'_>, func: Func, region: &Region<'_>) -> bool {
    let is_unread = |&capture: &usize| {
        let slot = region.captures[capture].as_inst();
        slot.is_some_and(|slot| *cx.summary::<SoleReader>(Position::Inst(func, slot)) == Some(region.fork))
    };
    cx.summary::<OnlyEffect>(region.outlined).as_ref().is_some_and(|written| written.iter().all(is_unread))
}

/// The one call that is passed a stack slot, if all else that uses the slot only writes it.
struct SoleReader;

impl Summary for SoleReader {
    const NAME: &'static str = "omp-sole-reader";
    const STAGE: Stage = Stage::Last;
    type At = Position;
    type Value = Option<Inst>;

    fn compute(cx: &Cx<'_>, at: Position) -> Option<Inst> {
        let Position::Inst(func, slot) = at else { return None };
        let code = cx.body(func).filter(|code| matches!(code.body[slot].op, Op::Alloca { .. }))?;
        let mut readers = code.live_uses(slot.into()).filter(|at| {
            let is_store = matches!(code.body[at.inst].op, Op::Store(_)) && at.index == 1;
            !is_store && !code.call(at.inst).is_some_and(|call| is_lifetime_marker(&call))
        });
        readers.next().filter(|_| readers.next().is_none()).map(|at| at.inst)
    }
}

pub fn is_lifetime_marker(call: &Call<'_>) -> bool {
    matches!(call.intrinsic(), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
}

/// The captures that an outlined function writes through, if it is sure to end and does nothing else.
struct OnlyEffect;

impl Summary for OnlyEffect {
    const NAME: &'static str = "omp-region-effect";
    const STAGE: Stage = Stage::Last;
    type At = Func;
    type Value = Option<Vec<usize>>;

    fn compute(cx: &Cx<'_>, func: Func) -> Self::Value {
        if !cx.get::<Memory>(func).anywhere().contains(ModRef::WRITE) && cx.get::<WillReturn>(func) {
            return Some(Vec::new());
        }
        let code = cx.exact_body(func)?;
        let mut pointers = Vec::new();
        for inst in code.live(&code.index.accesses) {
            let access = code.access(inst).filter(|access| access.is_plain())?;
            pointers.extend(access.kind.contains(ModRef::WRITE).then_some(access.pointer));
        }
        for call in code.live_calls() {
            pointers.extend(written_by(&call)?);
        }
        let mut written = Vec::new();
        for pointer in pointers {
            match object_of(&code, pointer)? {
                Value::Arg(index) => written.push((index as usize).checked_sub(THREAD_PARAMS)?),
                Value::Inst(inst) if matches!(code.body[inst].op, Op::Alloca { .. }) => {}
                _ => return None,
            }
        }
        written.sort_unstable();
        written.dedup();
        let loops_end = || all_cycles_bounded(code.module, code.body, &code.index.cfg, code.index.dominators());
        (code.index.handlers.is_empty() && (cx.get::<WillReturn>(func) || loops_end())).then_some(written)
    }
}

/// The pointers that a call writes through, if it returns and has no other effect outside its team.
fn written_by(call: &Call<'_>) -> Option<Vec<Value>> {
    match runtime_of(call) {
        Some(ForStaticInit4 | ForStaticInit4u | ForStaticInit8 | ForStaticInit8u) => {
            Some(call.site.args[LOOP_BOUNDS].to_vec())
        }
        Some(ForStaticFini | Barrier | Master | EndMaster | Masked | EndMasked | Single | EndSingle) => {
            Some(Vec::new())
        }
        _ if matches!(call.intrinsic(), Some(Intrinsic::Assume | Intrinsic::ExperimentalNoaliasScopeDecl)) => {
            Some(Vec::new())
        }
        _ => {
            let memory = call.memory();
            let returns = call.holds::<WillReturn>(Attr::WillReturn) && call.holds::<NoUnwind>(Attr::NoUnwind);
            let writes_elsewhere = memory.with(Location::Arg, ModRef::empty()).anywhere().contains(ModRef::WRITE);
            let is_written = |&(index, &arg): &(u32, &Value)| {
                memory.at(Location::Arg).contains(ModRef::WRITE)
                    && call.code.module.is_ptr_like(call.code.ty(arg))
                    && call.usage(index).effect().contains(ModRef::WRITE)
            };
            let written = (0..).zip(call.site.args).filter(is_written).map(|(_, &arg)| arg);
            (returns && !writes_elsewhere).then(|| written.collect())
        }
    }
}

fn object_of(code: &Code<'_>, pointer: Value) -> Option<Value> {
    let base = |&pointer: &Value| {
        pointer.as_inst().filter(|&inst| matches!(code.body[inst].op, Op::Gep(_))).map(|gep| code.body.operands(gep)[0])
    };
    std::iter::successors(Some(pointer), base).take(MAX_STEPS).last()
}
