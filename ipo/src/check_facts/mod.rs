//! The pass `check-facts`: attributes become run-time checks.
//!
//! A fact about a value is tested where the value is passed or returned. A fact about memory holds for as long as a
//! call lasts, so the call starts a *watcher*, which owns one bit. Beside each pointer travels a *tag*, with the bits
//! of the watchers whose pointers it is based on. Each access tests its tag against the watchers' rules.
//!
//! Tags are lost in integers, in aggregates and in foreign code. The runtime then marks those watchers as *escaped*,
//! and gives a pointer of unknown origin the benefit of the doubt. So whatever is unknown can hide a false fact, but
//! never reports a true one.

mod accesses;
mod calls;
mod checker;
mod claims;
mod foreign;
mod library;
mod runtime;
mod strip;
mod tags;
mod undefined;
mod unwinding;
mod values;
mod watchers;

use rustc_hash::FxHashSet;
use surmise_ir::analysis::Uses;
use surmise_ir::{Attr, Body, Builder, Func, Intrinsic, Module, Op, Value};

use self::checker::Checker;
use self::claims::Claims;
use self::runtime::Runtime;
use self::undefined::Undefined;
use self::unwinding::Unwinder;
use crate::{Context, Pass, PassError};

/// `check-facts`: makes the program stop, and name the attribute, as soon as it shows one to be false.
pub struct CheckFacts;

/// What the checks of all functions share.
struct Program {
    /// The functions whose bodies get checks. Every other one is foreign code.
    checked: FxHashSet<Func>,
    /// The parameters that their functions never use.
    ignored: FxHashSet<(Func, u32)>,
    undefined: Undefined,
    unwinder: Unwinder,
    runtime: Runtime,
    claims: Claims,
}

impl Pass for CheckFacts {
    fn name(&self) -> &str {
        "check-facts"
    }

    fn description(&self) -> &str {
        "Turn attributes into run-time checks that stop the program and name a false one"
    }

    /// The checks are what tells a bisection that an edit is bad.
    fn is_required(&self) -> bool {
        true
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        let layout = &module.data_layout;
        let spaces = [layout.alloca_address_space(), layout.program_address_space(), layout.globals_address_space()];
        if layout.pointer_bits(0) != 64 || spaces != [0; 3] {
            return Err(PassError::new(self, "it needs a target with 64-bit pointers, all in address space 0"));
        }
        if Runtime::is_in(module) {
            return Ok(());
        }
        let given: Vec<Func> = module.funcs().collect();
        let checkable = module.bodies().filter(|&(func, body)| can_check(module, func, body));
        let checked: Vec<Func> = checkable.map(|(func, _)| func).collect();
        let mut program = Program {
            checked: checked.iter().copied().collect(),
            ignored: module
                .bodies()
                .flat_map(|(func, body)| unused_arguments(body).map(move |at| (func, at)))
                .collect(),
            undefined: Undefined::find(module),
            unwinder: Unwinder::of(module),
            runtime: Runtime::add_to(module).map_err(|message| PassError::new(self, message))?,
            claims: Claims::default(),
        };
        for &func in &checked {
            Checker::new(Builder::new(module), &mut program, func).run();
        }
        // Last, since each call is checked against its callee's attributes.
        strip::facts(module, &given);
        cx.stats.count("functions checked", checked.len() as u64);
        cx.stats.count("claims checked", program.claims.count());
        Ok(())
    }
}

fn unused_arguments(body: &Body) -> impl Iterator<Item = u32> {
    let uses = Uses::new(body);
    (0..body.arg_types().len() as u32).filter(move |&index| uses.of(Value::Arg(index)).is_empty())
}

/// Whether calls can be put anywhere in a body, and it runs from start to end on one thread and one stack.
fn can_check(module: &Module, func: Func, body: &Body) -> bool {
    let is_special = |inst| match body.call_site(module, inst) {
        Some(site) => site.callee.as_func().and_then(|callee| module.intrinsic(callee)) == Some(Intrinsic::Localescape),
        None => matches!(body[inst].op, Op::CatchSwitch { .. } | Op::CleanupPad),
    };
    !module.has_attr(func, Attr::Naked)
        && !module.has_attr(func, Attr::PresplitCoroutine)
        && !body.insts().any(is_special)
}
