//! Solves in a row over one module, with their statistics.

use surmise_attributor::attributes::Flow;
use surmise_attributor::{Applied, BodyIndexes, Cx, Edits, Incremental, InformationCache, Plan, Settings, Solver};
use surmise_ir::Module;

use super::report;
use crate::{Context, Row};

/// A module between solves. It keeps the index of each body until that is edited.
pub struct Session<'a> {
    /// The module. Whoever changes a body must have [`Session::indexes`] forget it.
    pub module: &'a mut Module,
    /// Where statistics go.
    pub cx: &'a mut Context,
    /// The indexes that are still good.
    pub indexes: BodyIndexes,
    settings: Settings,
}

/// Facts that their own equations do not bear out. Only [`Settings::rechecks`] looks for them.
#[derive(Debug, thiserror::Error)]
#[error("facts fail their recheck: {}", .0.join("; "))]
pub struct Unsound(pub Vec<String>);

impl<'a> Session<'a> {
    /// A session that starts with the indexes that earlier passes left, if its pass [maintains](crate::Pass::maintains)
    /// them or changes no code. Then it leaves its own for the next.
    pub fn new(module: &'a mut Module, cx: &'a mut Context, settings: &Settings) -> Self {
        let settings = Settings {
            timed: settings.timed || cx.times_attributes,
            schedule: cx.trial.unwrap_or(settings.schedule),
            rechecks: settings.rechecks || cx.trial.is_some(),
            checks_monotonicity: settings.checks_monotonicity || cx.trial.is_some(),
            ..settings.clone()
        };
        let indexes = cx.analyses.borrow().unwrap_or_default();
        Self { module, cx, indexes, settings }
    }

    /// Solves `plan` for the code as it stands, and applies its edits.
    pub fn deduce(&mut self, phase: &str, plan: &Plan) -> Result<Applied, Unsound> {
        self.solve_and_apply(phase, plan, false, |_, _| ()).map(|(applied, ())| applied)
    }

    /// Removes dead code and follows constants. `more` adds edits that it draws from the settled facts of that solve.
    pub fn simplify<T>(&mut self, more: impl Fn(&Cx<'_>, &mut Edits) -> T) -> Result<(Applied, T), Unsound> {
        let plan = Plan::default().with_incremental::<Flow>();
        self.solve_and_apply("liveness and constants", &plan, self.settings.allows(Flow::NAME), more)
    }

    /// Adds to a counter, unless there is nothing to add.
    pub fn count(&mut self, name: &str, count: usize) {
        if count > 0 {
            self.cx.stats.count(name, count as u64);
        }
    }

    /// Runs a rewrite as a phase, unless its name is denied. Then it gives the default.
    pub fn rewrite<T: Default>(
        &mut self,
        name: &str,
        rewrite: impl FnOnce(&mut Self) -> Result<T, Unsound>,
    ) -> Result<T, Unsound> {
        if !self.settings.allows(name) {
            return Ok(T::default());
        }
        let phase = self.cx.stats.open(name.to_owned());
        let outcome = rewrite(self);
        self.cx.stats.close(phase);
        outcome
    }

    fn solve_and_apply<T>(
        &mut self,
        phase: &str,
        plan: &Plan,
        follows_constants: bool,
        more: impl Fn(&Cx<'_>, &mut Edits) -> T,
    ) -> Result<(Applied, T), Unsound> {
        let settings = Settings { follows_constants, ..self.settings.clone() };
        let Self { module, indexes, .. } = self;
        self.cx.phase(phase, |cx| {
            let (edits, found) = solve(module, cx, indexes, settings, |solver| solver.edits_and(plan, more))?;
            let before = cx.remarks.are_kept().then(|| {
                report::code_edits(&mut cx.remarks, module, &edits);
                report::attributes(module)
            });
            let applied = cx.phase("apply", |_| edits.apply(module));
            before.inspect(|before| report::new_attributes(&mut cx.remarks, module, before));
            applied.changed_bodies.iter().for_each(|&func| indexes.forget(func));
            let counts = [
                ("attributes changed", applied.attrs),
                ("values made constant", applied.values),
                ("control-flow edits", applied.flow_edits),
                ("functions removed", applied.removed_funcs),
            ];
            counts.into_iter().filter(|&(_, count)| count > 0).for_each(|(name, count)| cx.stats.count(name, count));
            Ok((applied, found))
        })
    }

    /// Asks a solver about the code as it stands, for a rewrite that edits the module by itself.
    pub fn ask<T>(&mut self, question: impl FnOnce(&mut Solver<'_>) -> T) -> Result<T, Unsound> {
        solve(
            self.module,
            self.cx,
            &mut self.indexes,
            Settings { follows_constants: false, ..self.settings.clone() },
            question,
        )
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.cx.analyses.give_back(std::mem::take(&mut self.indexes));
    }
}

fn solve<T>(
    module: &Module,
    cx: &mut Context,
    indexes: &mut BodyIndexes,
    settings: Settings,
    question: impl FnOnce(&mut Solver<'_>) -> T,
) -> Result<T, Unsound> {
    let cache = cx.phase("index", |_| {
        let cache = InformationCache::with_indexes(module, std::mem::take(indexes));
        cache.index_all();
        cache.symbols();
        cache
    });
    cx.phase("solve", |cx| {
        let rechecks = settings.rechecks;
        let mut solver = Solver::with_cache(cache, settings);
        let answer = question(&mut solver);
        for cost in solver.costs().filter(|cost| cost.nodes > 0) {
            cx.stats.push(Row {
                nodes: Some(cost.nodes),
                updates: Some(cost.updates),
                ..Row::new(cost.name, cost.time)
            });
            if cost.limits > 0 {
                cx.stats.count(&format!("limits reached in {}", cost.name), cost.limits);
            }
        }
        let faults = if rechecks { solver.recheck() } else { Vec::new() };
        *indexes = solver.into_indexes();
        if faults.is_empty() { Ok(answer) } else { Err(Unsound(faults)) }
    })
}
