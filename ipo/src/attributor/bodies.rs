//! Edits of many bodies at once.

use rayon::prelude::*;
use surmise_ir::{Body, Func, Module};

use super::Session;

impl Session<'_> {
    /// Runs `edit` on these bodies, on all cores. Each function is listed once, and its body is out of the module
    /// meanwhile. The caller has [`Session::indexes`] forget those that changed.
    pub(super) fn edit_bodies<T: Send, R: Send>(
        &mut self,
        work: impl IntoIterator<Item = (Func, T)>,
        edit: impl Fn(&Module, Func, &mut Body, T) -> R + Sync,
    ) -> Vec<(Func, R)> {
        let module = &mut *self.module;
        let taken = work.into_iter().filter_map(|(func, input)| Some(((func, module[func].body.take()?), input)));
        let (mut bodies, inputs): (Vec<_>, Vec<_>) = taken.unzip();
        let results = bodies.par_iter_mut().zip(inputs);
        let results = results.map(|((func, body), input)| (*func, edit(module, *func, body, input))).collect();
        bodies.into_iter().for_each(|(func, body)| module[func].body = Some(body));
        results
    }

    /// Turns stack slots into SSA values in each function that `select` accepts, whose index it forgets.
    pub fn promote(&mut self, select: impl Fn(Func) -> bool) {
        let module = &mut *self.module;
        let promoted = surmise_ir::promote(module, &select);
        module.funcs().filter(|&func| select(func)).for_each(|func| self.indexes.forget(func));
        self.count("stack slots promoted", promoted);
    }
}
