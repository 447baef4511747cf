//! Which calls may lead to some functions.

use rustc_hash::FxHashSet;
use surmise_ir::Func;

use super::Call;
use crate::Cx;

/// How many call sites are climbed. Beyond that, every call may lead to the functions.
const MAX_SITES: usize = 128;

/// Some functions, and all that call them in any number of steps.
#[doc(alias = "AAInterFnReachability")]
pub struct Callers {
    /// `None` if there are too many.
    funcs: Option<FxHashSet<Func>>,
    /// Whether code that the module does not show may call one of them.
    is_open: bool,
}

impl Callers {
    /// Climbs the calls of `targets`, dead ones included.
    pub fn of(cx: &Cx<'_>, targets: impl IntoIterator<Item = Func>) -> Self {
        let (mut funcs, mut is_open, mut climbed) = (FxHashSet::default(), false, 0);
        let mut pending: Vec<Func> = targets.into_iter().filter(|&func| funcs.insert(func)).collect();
        while let Some(func) = pending.pop() {
            let sites = cx.symbols().sites(func);
            climbed += sites.len();
            if climbed > MAX_SITES {
                return Self { funcs: None, is_open: true };
            }
            is_open |= cx.has_unknown_uses(func) || sites.iter().any(|site| !site.is_direct());
            pending.extend(sites.iter().map(|site| site.caller).filter(|&caller| funcs.insert(caller)));
        }
        Self { funcs: Some(funcs), is_open }
    }

    /// Whether direct calls may lead from `func` to one of the functions.
    pub fn contains(&self, func: Func) -> bool {
        self.funcs.as_ref().is_none_or(|funcs| funcs.contains(&func))
    }

    /// Whether one of the functions may run, in this thread, before `call` ends.
    pub fn may_run_in(&self, call: &Call<'_>) -> bool {
        let is_defined = |&callee: &Func| call.code.module[callee].body.is_some();
        // A function that is called through an alias has unknown uses, and so may those that call it.
        call.callee.filter(is_defined).is_some_and(|callee| self.contains(callee))
            || self.is_open && !call.is_nocallback()
    }
}
