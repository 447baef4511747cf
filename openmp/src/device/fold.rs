//! Answers runtime queries from execution domains, and tells the runtime what a kernel never does.

use rustc_hash::FxHashMap;
use surmise_attributor::Cx;
use surmise_attributor::lattice::Flat;
use surmise_attributor::queries::Code;
use surmise_ipo::{Session, Unsound};
use surmise_ir::{Func, Inst, Op, Slot, Symbol, Value};

use super::calls::{Role, parallel};
use super::domain::Domain;
use super::parallelism::{May, Parallelism};
use super::{KEEPS_MODE, ask, may_configure};
use crate::{Environment, Mode, OpenMp, Runtime};

/// What a query returns in a domain. A nested region has one thread.
fn answer(runtime: Runtime, domain: impl FnOnce() -> Domain) -> Option<i128> {
    use Runtime::*;
    fn one<T>(flat: Flat<T>) -> Option<T> {
        if let Flat::One(value) = flat { Some(value) } else { None }
    }
    let exact = |[least, most]: [i32; 2]| (least == most && least > 0).then_some(least.into());
    match runtime {
        GetLevel | ParallelLevel => one(domain().level).map(i128::from),
        GetThreadNum | GlobalThreadNum => one(domain().level).filter(|&level| level != 1).map(|_| 0),
        GetNumThreads => one(domain().level).filter(|&level| level != 1).map(|_| 1),
        InParallel | GetActiveLevel => one(domain().level).filter(|&level| level == 0).map(|_| 0),
        IsSpmdExecMode => one(domain().is_spmd).map(i128::from),
        // A limit alone is no answer: a launch may use fewer threads, and generic mode adds a warp.
        HardwareNumThreads => {
            Some(domain()).filter(|it| it.is_spmd == Flat::One(true)).and_then(|it| exact(one(it.threads)?))
        }
        HardwareNumBlocks => exact(one(domain().teams)?),
        _ => None,
    }
}

/// The calls of runtime functions in the code that may be edited.
fn runtime_calls<'a>(cx: &'a Cx<'a>) -> impl Iterator<Item = (Code<'a>, Inst, Runtime)> {
    let openmp = cx.entry::<OpenMp>();
    let codes = cx.module.funcs().filter(|&func| cx.may_edit(func)).filter_map(|func| cx.body(func));
    codes.flat_map(move |code| {
        code.index.calls.iter().filter_map(move |&inst| Some((code, inst, openmp.call(cx.module, code.body, inst)?.0)))
    })
}

/// Replaces the queries whose answers are known.
pub fn queries(session: &mut Session<'_>) -> Result<(), Unsound> {
    let folds = ask(session, |cx| {
        let calls = runtime_calls(cx).filter(|&(code, inst, _)| matches!(code.body[inst].op, Op::Call(_)));
        let fold = |(code, inst, runtime)| Some((code, inst, runtime, answer(runtime, || Domain::at(&code, inst))?));
        let folds = calls.filter_map(fold).map(|(code, inst, runtime, answer)| {
            (code.func, inst, runtime, answer, cx.module.int(code.body[inst].ty, answer))
        });
        folds.collect::<Vec<(Func, Inst, Runtime, i128, Value)>>()
    })?;
    let Session { module, cx, indexes, .. } = session;
    for same in folds.chunk_by(|a, b| a.0 == b.0) {
        for &(func, inst, runtime, answer, _) in same {
            cx.remarks.passed(module, (func, inst), "OMP180", || format!("{} is {answer} here", runtime.name()));
        }
        let answers: FxHashMap<Value, Value> = same.iter().map(|&(_, inst, .., value)| (inst.into(), value)).collect();
        let body = module[same[0].0].body.as_mut().expect("a call stands in a body");
        same.iter().for_each(|&(_, inst, ..)| body.remove_inst(inst));
        body.map_values(|value| answers.get(&value).copied().unwrap_or(value));
        indexes.forget(same[0].0);
    }
    if folds.iter().any(|&(_, _, runtime, answer, _)| (runtime, answer) == (Runtime::IsSpmdExecMode, 0)) {
        let key = module.symbol(KEEPS_MODE);
        for kernel in OpenMp::new(module).kernels().iter().filter(|kernel| kernel.environment.mode == Mode::Generic) {
            let mark = |attrs: &mut surmise_ir::Attrs| attrs.set_string(module, key, Symbol::EMPTY);
            module[kernel.func].attrs = module.change_attrs(module[kernel.func].attrs, Slot::Function, mark);
        }
    }
    session.count("runtime queries folded", folds.len());
    Ok(())
}

/// Clears the flag of each kernel that cannot nest regions, and drops the wrappers that no worker will call.
/// Returns those wrappers.
pub fn kernel_info(session: &mut Session<'_>) -> Result<Vec<Func>, Unsound> {
    let (flat, wrappers) = ask(session, |cx| {
        let mut flat = cx.entry::<OpenMp>().kernels().to_vec();
        flat.retain(|kernel| {
            kernel.environment.may_nest && may_configure(cx) && !cx.get::<Parallelism>(kernel.func).contains(May::NEST)
        });
        let calls = runtime_calls(cx).filter(|&(.., runtime)| Role::of(runtime) == Role::Parallel);
        let wrappers = calls.filter_map(|(code, inst, _)| {
            let wrapper = code.body.operands(inst)[parallel::WRAPPER].as_func()?;
            Domain::at(&code, inst).wakes_no_workers.then_some((code.func, inst, wrapper))
        });
        (flat, wrappers.collect::<Vec<_>>())
    })?;
    for kernel in &flat {
        Environment { may_nest: false, ..kernel.environment }.write(session.module, kernel.variable);
    }
    for &(func, inst, wrapper) in &wrappers {
        let null = session.module.zero(session.module[wrapper].header.address_type);
        session.module[func].body.as_mut().expect("a call stands in a body").operands_mut(inst)[parallel::WRAPPER] =
            null;
        session.indexes.forget(func);
    }
    session.count("kernels that cannot nest", flat.len());
    Ok(wrappers.into_iter().map(|(.., wrapper)| wrapper).collect())
}
