//! A function that is always passed its thread's global number need not ask for it.

use surmise_attributor::lattice::Lattice;
use surmise_attributor::{Arg, Attribute, Cx, InformationCache, Key};
use surmise_ipo::{Session, Unsound};
use surmise_ir::{Type, Value};

use super::{Forward, forward, plan_in_callers, queries, runtime_of};
use crate::Runtime;

/// The parameter is what `__kmpc_global_thread_num` gives.
struct IsThreadId;

impl Attribute for IsThreadId {
    const NAME: &'static str = "omp-thread-id";
    type At = Arg;
    type Fact = bool;

    fn applies(cache: &InformationCache<'_>, arg: Arg) -> bool {
        cache.module.signature_of(arg.func).params[arg.index as usize] == Type::I32
    }

    fn update(cx: &Cx<'_>, arg: Arg) -> bool {
        cx.meet_passed(arg, |passed| {
            let code = passed.call.code;
            // A broker runs the function in another thread, and a coroutine may resume in one.
            if !passed.site.is_direct() || !cx.may_edit(code.func) {
                return bool::worst();
            }
            match passed.value {
                Value::Arg(index) => cx.get::<Self>(Arg { func: code.func, index }),
                Value::Inst(inst) => {
                    code.call(inst).and_then(|call| runtime_of(&call)) == Some(Runtime::GlobalThreadNum)
                }
                _ => false,
            }
        })
    }
}

pub fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    let forwards = plan_in_callers(session, &[Runtime::GlobalThreadNum], |cx, func| {
        let Some(arg) = Arg::within(cx, func).find(|&arg| cx.get::<IsThreadId>(arg)) else { return Vec::new() };
        let code = cx.body(func).expect("a caller has a body");
        let queries = code.live_calls().filter(|call| runtime_of(call) == Some(Runtime::GlobalThreadNum));
        queries.map(|call| Forward { func, inst: call.inst, value: Value::Arg(arg.index) }).collect()
    })?;
    forward(session, &forwards, ("OMP170", "thread ids taken from parameters"), queries::remark)
}
