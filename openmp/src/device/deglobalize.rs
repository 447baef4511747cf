//! Takes globalized variables off the runtime's heap: to the stack, or else to shared memory.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::attributes::NoSync;
use surmise_attributor::queries::Code;
use surmise_attributor::{Attribute, Cause, Cx, InformationCache};
use surmise_ipo::{Session, Unsound};
use surmise_ir::{Func, Global, Inst, Module, Tail, promote_body};

use super::ask;
use super::domain::Domain;
use super::globalized::{Globalized, SHARED_SPACE};
use super::references::{References, walk};
use super::sharing::Handling;
use crate::{OpenMp, Runtime};

/// How many bytes a frame may gain, and one of a function that may recurse.
const MAX_FRAME_BYTES: u64 = 32 << 10;
const MAX_RECURSIVE_BYTES: u64 = 128;
/// Shared memory that is left for the runtime, for broadcasts, and for code that is yet to be linked.
const RESERVED_BYTES: u64 = 4 << 10;
/// A slot that becomes a register may reveal that what it pointed to does not escape either.
const MAX_ROUNDS: usize = 4;

/// The static shared memory that a kernel may have.
fn shared_limit(module: &Module) -> u64 {
    if module.triple.starts_with("amdgcn") { 64 << 10 } else { 48 << 10 }
}

/// The functions that have globalized variables.
fn holders(cx: &Cx<'_>) -> Vec<Func> {
    let alloc = cx.entry::<OpenMp>().func(Runtime::AllocShared);
    let calls = alloc.iter().flat_map(|&alloc| &cx.entry::<References>()[alloc].references);
    let mut funcs: Vec<Func> = calls.map(|call| call.caller).collect();
    funcs.dedup();
    funcs
}

/// Whether the frame of a function may take more slots.
pub fn has_own_frame(code: &Code<'_>) -> bool {
    !code.live_calls().any(|call| call.site.call.tail == Some(Tail::Must))
}

/// Whether one thread alone uses a variable.
fn is_thread_local(code: &Code<'_>, variable: &Globalized) -> bool {
    let handling = Handling::of(code, variable.alloc.into());
    handling.is_tracked && (handling.stays_outside_regions || Domain::at(code, variable.alloc).wakes_no_workers)
        // With no synchronization, another thread's access would be a race.
        || code.cx.get::<NoSync>(code.func)
}

/// Whether a variable is thread-local in such a way that a slot for it cannot keep a kernel from SPMD mode.
fn is_plainly_local(code: &Code<'_>, variable: &Globalized) -> bool {
    let handling = Handling::of(code, variable.alloc.into());
    handling.is_tracked && handling.stays_outside_regions && handling.has_repeatable_writes
}

/// The variables of a function that pass a test and fit its frame.
fn for_stack(code: &Code<'_>, test: fn(&Code<'_>, &Globalized) -> bool) -> Vec<Globalized> {
    let may_recurse = code.cx.entry::<References>()[code.func].may_recurse;
    let mut room = if may_recurse { MAX_RECURSIVE_BYTES } else { MAX_FRAME_BYTES };
    let mut variables = if has_own_frame(code) { Globalized::all(code) } else { Vec::new() };
    variables.retain(|variable| {
        let left = variable.footprint().and_then(|bytes| room.checked_sub(bytes)).filter(|_| test(code, variable));
        left.inspect(|&left| room = left).is_some()
    });
    variables
}

/// Moves the variables to the stack that belong there whatever the mode.
pub fn plain_to_stack(session: &mut Session<'_>) -> Result<(), Unsound> {
    for _ in 0..MAX_ROUNDS {
        let mut promoted = 0;
        for func in to_stack(session, is_plainly_local, &FxHashSet::default())? {
            let mut body = session.module[func].body.take().expect("a variable stands in a body");
            promoted += promote_body(session.module, &mut body);
            session.module[func].body = Some(body);
        }
        if promoted == 0 {
            break;
        }
    }
    Ok(())
}

/// Moves all other thread-local variables there, but for those of functions that a whole team is about to run as one.
pub fn rest_to_stack(session: &mut Session<'_>, replicated: &FxHashSet<Func>) -> Result<(), Unsound> {
    to_stack(session, is_thread_local, replicated).map(drop)
}

fn to_stack(
    session: &mut Session<'_>,
    test: fn(&Code<'_>, &Globalized) -> bool,
    except: &FxHashSet<Func>,
) -> Result<Vec<Func>, Unsound> {
    let moves = ask(session, |cx| {
        let codes = holders(cx).into_iter().filter(|func| !except.contains(func)).filter_map(|func| cx.body(func));
        codes.map(|code| for_stack(&code, test)).filter(|variables| !variables.is_empty()).collect::<Vec<_>>()
    })?;
    for variables in &moves {
        for variable in variables {
            let text = || "this globalized variable moves to the stack".to_owned();
            session.cx.remarks.passed(session.module, (variable.func, variable.alloc), "OMP110", text);
        }
        Globalized::move_to_stack(session.module, variables[0].func, variables);
        session.indexes.forget(variables[0].func);
        session.count("globalized variables moved to the stack", variables.len());
    }
    Ok(moves.iter().map(|variables| variables[0].func).collect())
}

/// The room that a variable would take in shared memory, or why one slot for each team will not do.
fn shared_bytes(code: &Code<'_>, variable: &Globalized) -> Result<u64, &'static str> {
    variable.bytes?;
    if !Domain::at(code, variable.alloc).is_initial_thread() {
        return Err("may be made by several threads of a team");
    }
    if code.cx.entry::<References>()[code.func].may_recurse {
        return Err("belongs to a function that may recurse");
    }
    variable.footprint().filter(|&bytes| bytes <= shared_limit(code.module) - RESERVED_BYTES).ok_or(TOO_LARGE)
}

const TOO_LARGE: &str = "does not fit in shared memory";

/// A variable that stays where it is.
struct Stay {
    func: Func,
    alloc: Inst,
    reason: &'static str,
    leak: Option<Inst>,
}

/// Picks the variables for shared memory, the smallest first, so that no kernel that reaches them gets too much.
fn for_shared(cx: &Cx<'_>) -> (Vec<Globalized>, Vec<Stay>) {
    let (mut wanted, mut stays) = (Vec::new(), Vec::new());
    let mut stay = |variable: &Globalized, reason| {
        let code = cx.body(variable.func).expect("a variable stands in a body");
        let (_, leak) = Handling::with_leak(&code, variable.alloc.into());
        stays.push(Stay { func: variable.func, alloc: variable.alloc, reason, leak });
    };
    for code in holders(cx).into_iter().filter_map(|func| cx.body(func)) {
        for variable in Globalized::all(&code) {
            match shared_bytes(&code, &variable) {
                Ok(bytes) => wanted.push((bytes, variable)),
                Err(reason) => stay(&variable, reason),
            }
        }
    }
    let mut users: FxHashMap<Func, Vec<usize>> = wanted.iter().map(|(_, it)| (it.func, Vec::new())).collect();
    let kernels = if wanted.is_empty() { &[] } else { cx.entry::<OpenMp>().kernels() };
    let mut room = vec![shared_limit(cx.module) - RESERVED_BYTES; kernels.len()];
    for (number, kernel) in kernels.iter().enumerate() {
        walk([Global::Func(kernel.func)], |global, next| match global {
            Global::Func(func) if cx.entry::<OpenMp>().runtime(func).is_none() => {
                users.get_mut(&func).into_iter().for_each(|kernels| kernels.push(number));
                next.extend(&cx.entry::<References>()[func].mentions);
            }
            Global::Var(_) => room[number] = room[number].saturating_sub(shared_size(cx.module, global)),
            _ => {}
        });
    }
    wanted.sort_by_key(|&(bytes, _)| bytes);
    wanted.retain(|(bytes, variable)| {
        let kernels = &users[&variable.func];
        let fits = kernels.iter().all(|&kernel| room[kernel] >= *bytes);
        if fits {
            kernels.iter().for_each(|&kernel| room[kernel] -= bytes)
        } else {
            stay(variable, TOO_LARGE)
        }
        fits
    });
    wanted.sort_by_key(|(_, variable)| (variable.func, variable.alloc));
    (wanted.into_iter().map(|(_, variable)| variable).collect(), stays)
}

/// The shared memory that a global takes, with padding.
fn shared_size(module: &Module, global: Global) -> u64 {
    let header = &module[global];
    let size = module.data_layout.alloc_size(module, header.value_type).unwrap_or(0);
    let is_shared = module.address_space(header.address_type) == Some(SHARED_SPACE);
    if is_shared { size.next_multiple_of(header.align.map_or(1, |align| align.bytes())) } else { 0 }
}

/// Moves the variables that only a team's initial thread makes to shared memory.
pub fn to_shared(session: &mut Session<'_>) -> Result<(), Unsound> {
    let (moves, stays) = ask(session, for_shared)?;
    let Session { module, cx, indexes, .. } = session;
    for Stay { func, alloc, reason, leak } in stays {
        cx.remarks.missed(module, (func, alloc), "OMP112", || format!("this variable stays globalized: it {reason}"));
        leak.inspect(|&leak| {
            cx.remarks.missed(module, (func, leak), "OMP113", || format!("a globalized variable {LEAK}"))
        });
    }
    for variables in moves.chunk_by(|a, b| a.func == b.func) {
        for variable in variables {
            let text =
                || format!("this globalized variable moves to {} bytes of shared memory", variable.bytes.unwrap_or(0));
            cx.remarks.passed(module, (variable.func, variable.alloc), "OMP111", text);
        }
        Globalized::move_to_shared(module, variables[0].func, variables);
        indexes.forget(variables[0].func);
    }
    session.count("globalized variables moved to shared memory", moves.len());
    Ok(())
}

const LEAK: &str =
    "may reach another thread here; a parameter that keeps no copy can be marked `__attribute__((noescape))`";

/// Each globalized variable of a function could leave the heap, if no other competed for shared memory.
pub struct Deglobalized;

impl Attribute for Deglobalized {
    const NAME: &'static str = "deglobalized";
    type At = Func;
    type Fact = bool;

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let Some(code) = cx.body(func) else { return true };
        let on_stack: FxHashSet<Inst> = for_stack(&code, is_thread_local).iter().map(|it| it.alloc).collect();
        let mut others = Globalized::all(&code).into_iter().filter(|it| !on_stack.contains(&it.alloc));
        let Some((alloc, reason)) = others.find_map(|it| Some((it.alloc, shared_bytes(&code, &it).err()?))) else {
            return true;
        };
        let (at, text) = match Handling::with_leak(&code, alloc.into()) {
            (_, Some(leak)) => (leak, format!("has a variable that {reason}, and {LEAK}")),
            _ => (alloc, format!("has a globalized variable that {reason}")),
        };
        cx.blame(|| Cause::Instruction(func, at, text));
        false
    }

    fn is_about(cache: &InformationCache<'_>, _: Func) -> bool {
        super::is_device(cache)
    }
}
