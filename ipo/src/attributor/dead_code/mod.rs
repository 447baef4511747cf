//! Removes what has no bearing on the program: parameters, results, instructions and globals.
//!
//! - `params` finds the unused parameters and results, and cuts their uses.
//! - `insts` then sweeps each body. It must: code that only such values needed has poison for operands now.
//! - `globals` keeps what the remaining code can reach.

mod globals;
mod insts;
mod params;

use surmise_attributor::Cx;
use surmise_attributor::attributes::Removable;
use surmise_attributor::cache::UnreadWrites;
use surmise_ir::{Func, Inst, Value};

use self::params::DeadParams;
use super::{Session, Unsound};

/// A removal may leave a slot unread, or a function without effects or with known callers. Another round looks for
/// those only if the last removed one instruction in this many, so that all rounds together take linear time.
const WORTHWHILE_SHARE: usize = 32;
const MAX_ROUNDS: usize = 4;

impl Session<'_> {
    /// Removes dead parameters, results, instructions, functions and variables.
    pub fn remove_dead_code(&mut self) -> Result<(), Unsound> {
        for _ in 0..MAX_ROUNDS {
            let (removed, kept) = self.remove_dead_code_once()?;
            if removed * WORTHWHILE_SHARE <= kept {
                break;
            }
        }
        Ok(())
    }

    /// Returns how many instructions and globals went, and how many instructions stay.
    fn remove_dead_code_once(&mut self) -> Result<(usize, usize), Unsound> {
        let (params, idle): (_, Vec<_>) = self.ask(|solver| {
            solver.ask(|cx| {
                (DeadParams::find(cx), cx.module.bodies().map(|(func, _)| (func, idle_effects(cx, func))).collect())
            })
        })?;
        params.apply(self);
        let swept = self.edit_bodies(idle, |module, _, body, idle| insts::sweep(module, body, idle.as_deref()));
        swept.iter().filter(|(_, body)| body.removed > 0).for_each(|&(func, _)| self.indexes.forget(func));
        let removed: usize = swept.iter().map(|(_, body)| body.removed).sum();
        self.count("instructions removed", removed);

        let mentions =
            |func| swept.binary_search_by_key(&func, |entry| entry.0).map_or(&[][..], |at| &swept[at].1.mentions);
        let dead = globals::unreachable(self.module, mentions);
        for &global in &dead {
            self.module.remove(global);
            Value::from(global).as_func().inspect(|&func| self.indexes.forget(func));
        }
        self.count("globals removed", dead.len());
        Ok((removed + dead.len(), swept.iter().map(|(_, body)| body.kept).sum()))
    }
}

/// The calls and stores of a body that may go if their results are unused. `None` if the body stays as it is.
fn idle_effects(cx: &Cx<'_>, func: Func) -> Option<Vec<Inst>> {
    let (body, index) = cx.indexed(func).filter(|_| cx.may_edit(func))?;
    let calls = index.calls.iter().copied().filter(|&call| Removable::holds_of(cx, (func, body), call));
    Some(calls.chain(cx.entry::<UnreadWrites>().within(func)).collect())
}
