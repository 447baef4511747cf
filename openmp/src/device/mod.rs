//! The transformations of GPU code.
//!
//! Four attributes carry the facts: [`ExecutionDomain`] flows from kernels to callees, [`Parallelism`] from callees to
//! kernels, `Sharing` follows a pointer, and [`Spmd`] tells whether all threads can run a sequential part.

mod barriers;
mod calls;
mod deglobalize;
mod domain;
mod fold;
mod globalized;
mod internalize;
mod parallelism;
mod references;
mod sharing;
mod spmd;
mod state_machine;

use surmise_attributor::{Cx, InformationCache, Plan};
use surmise_ipo::{Session, Unsound};

use self::deglobalize::Deglobalized;
use self::domain::ExecutionDomain;
use self::parallelism::Parallelism;
use self::spmd::{Conversion, Spmd};
use crate::{OpenMp, Phase, Runtime, Side};

/// The names that the pass may allow or deny.
pub const TRANSFORMATIONS: &[&str] = &[
    "internalize",
    "heap-to-stack",
    "heap-to-shared",
    "spmd",
    "private-copy",
    "kernel-info",
    "fold-queries",
    "barriers",
    "state-machine",
];

/// The attribute of a kernel whose code rests on generic mode.
const KEEPS_MODE: &str = "omp-keeps-generic-mode";
const WELL_TYPED: &str = "runtime functions have the types of the table";

/// The attributes that explanations and graphs may ask for.
pub fn plan() -> Plan {
    Plan::default().with::<Spmd>().with::<Deglobalized>().with::<ExecutionDomain>().with::<Parallelism>()
}

/// Optimizes a device module.
pub fn run(session: &mut Session<'_>, phase: Phase) -> Result<(), Unsound> {
    // Around the inliner the runtime may be half inlined, so kernels keep their modes and their callees.
    let is_whole = phase != Phase::Cgscc;
    if is_whole {
        session.rewrite("internalize", internalize::run)?;
    }
    session.rewrite("heap-to-stack", deglobalize::plain_to_stack)?;
    let conversion = if is_whole { session.rewrite("spmd", spmd::prepare)? } else { Conversion::default() };
    internalize::sweep(session, &conversion.copied)?;
    session.rewrite("heap-to-stack", |session| deglobalize::rest_to_stack(session, &conversion.replicated()))?;
    session.rewrite("heap-to-shared", deglobalize::to_shared)?;
    conversion.finish(session);
    let wrappers = session.rewrite("kernel-info", fold::kernel_info)?;
    internalize::sweep(session, &wrappers.into_iter().map(|wrapper| (wrapper, None)).collect::<Vec<_>>())?;
    session.rewrite("fold-queries", fold::queries)?;
    session.rewrite("barriers", barriers::run)?;
    if is_whole {
        session.rewrite("state-machine", state_machine::run)?;
    }
    Ok(())
}

fn ask<T: Send>(session: &mut Session<'_>, question: impl Fn(&Cx<'_>) -> T + Sync) -> Result<T, Unsound> {
    session.ask(|solver| solver.ask(&question))
}

fn is_device(cache: &InformationCache<'_>) -> bool {
    Side::of(cache.module) == Some(Side::Device)
}

/// Whether the module holds the device runtime, or what is left of it.
fn is_linked(cache: &InformationCache<'_>) -> bool {
    let init = cache.entry::<OpenMp>().func(Runtime::TargetInit);
    init.is_none_or(|init| cache.module[init].body.is_some())
}

/// Whether a new call of a runtime function will find it. A runtime that is linked and internalized comes only once.
fn can_call(cache: &InformationCache<'_>, runtime: Runtime) -> bool {
    let openmp = cache.entry::<OpenMp>();
    let is_sealed = openmp.func(Runtime::TargetInit).is_some_and(|init| cache.module[init].header.linkage.is_local());
    openmp.func(runtime).is_some() || !is_sealed && cache.module.global(runtime.name()).is_none()
}

/// Whether the runtime still reads kernel environments. Once it is internalized, one may have been folded into it.
fn may_configure(cache: &InformationCache<'_>) -> bool {
    let Some(init) = cache.entry::<OpenMp>().func(Runtime::TargetInit) else { return false };
    !cache.module[init].header.linkage.is_local()
        || cache.indexed(init).is_some_and(|(_, index)| !index.uses.of(surmise_ir::Value::Arg(0)).is_empty())
}
