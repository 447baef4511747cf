//! Solves in a row over one module, with their statistics.

use rayon::prelude::*;
use surmise_attributor::attributes::Flow;
use surmise_attributor::{
    Applied, BodyIndexes, Cost, Edits, Focus, Incremental, InformationCache, Plan, Settings, Solver,
};
use surmise_ir::Module;

use super::{changes, report};
use crate::{Context, Row};

/// A module between solves. It keeps the index of each body until that is edited.
pub struct Session<'a> {
    /// The module. Whoever changes a body must have [`Session::indexes`] forget it.
    pub module: &'a mut Module,
    /// Where statistics go.
    pub cx: &'a mut Context,
    /// The indexes that are still good.
    pub indexes: BodyIndexes,
    /// Their focus is on all functions until the first [`Session::simplify`], and then on none.
    pub(super) settings: Settings,
    /// The bodies that have changed since dead code was last removed, and since memory was last traced.
    unsimplified: Focus,
    untraced: Focus,
}

/// Facts that their own equations do not bear out. Only [`Settings::rechecks`] looks for them.
#[derive(Debug, thiserror::Error)]
#[error("facts fail their recheck: {}", self.first_few())]
pub struct Unsound(pub Vec<String>);

impl Unsound {
    /// One slip in an update may show at every key.
    fn first_few(&self) -> String {
        const SHOWN: usize = 5;
        let rest = (self.0.len() > SHOWN).then(|| format!("and {} more", self.0.len() - SHOWN));
        self.0.iter().take(SHOWN).cloned().chain(rest).collect::<Vec<_>>().join("\n  ")
    }
}

impl<'a> Session<'a> {
    /// A session that starts with the indexes that earlier passes left, if its pass [maintains](crate::Pass::maintains)
    /// them or changes no code. Then it leaves its own for the next.
    pub fn new(module: &'a mut Module, cx: &'a mut Context, settings: &Settings) -> Self {
        let settings = Settings {
            follows_constants: false,
            timed: settings.timed || cx.times_attributes,
            schedule: cx.trial.unwrap_or(settings.schedule),
            rechecks: settings.rechecks || cx.trial.is_some(),
            checks_monotonicity: settings.checks_monotonicity || cx.trial.is_some(),
            ..settings.clone()
        };
        let indexes = cx.analyses.borrow().unwrap_or_default();
        Self { module, cx, indexes, settings, unsimplified: Focus::default(), untraced: Focus::default() }
    }

    /// Solves `plan` for the code as it stands, and applies its edits.
    pub fn deduce(&mut self, phase: &str, plan: &Plan) -> Result<Applied, Unsound> {
        self.deduce_parts(phase, std::slice::from_ref(plan))
    }

    /// The same for several plans, each with a solver and a core of its own. They must not edit the same attribute.
    pub fn deduce_parts(&mut self, phase: &str, plans: &[Plan]) -> Result<Applied, Unsound> {
        self.phase(phase, |session| {
            let mut parts = session.ask_each(plans, |solver, plan| solver.edits(plan))?.into_iter();
            let Some(mut edits) = parts.next() else { return Ok(Applied::default()) };
            parts.for_each(|more| edits.append(more));
            Ok(session.apply(edits))
        })
    }

    /// Removes dead code and follows constants: at first everywhere, and later where something has changed since.
    /// Returns whether that changed any code.
    pub fn simplify(&mut self) -> Result<bool, Unsound> {
        if !self.settings.allows(Flow::NAME) {
            return Ok(false);
        }
        self.phase("liveness and constants", |session| {
            session.note_changes();
            let cache = InformationCache::with_indexes(session.module, std::mem::take(&mut session.indexes));
            let mut focus = session.unsimplified.clone();
            focus.extend(changes::with_new_inputs(&cache));
            if focus.is_empty() {
                session.indexes = cache.into_indexes();
                return Ok(false);
            }
            let settings = Settings { follows_constants: true, focus, ..session.settings.clone() };
            let solved = solve(session.cx, &cache, &settings, &[Plan::flow()], |solver, plan| solver.edits(plan));
            session.indexes = cache.into_indexes();
            let applied = session.apply(solved?.pop().expect("each part has an answer"));
            session.note_changes();
            // Its own edits are at a fixpoint, and call for no other round.
            (session.unsimplified, session.settings.focus) = (Focus::none(), Focus::none());
            Ok(!applied.changed_bodies.is_empty())
        })
    }

    /// Asks a solver about the code as it stands, for a rewrite that edits the module by itself.
    pub fn ask<T: Send>(&mut self, question: impl Fn(&mut Solver<'_>) -> T + Sync) -> Result<T, Unsound> {
        let mut answers = self.ask_each(&[()], |solver, ()| question(solver))?;
        Ok(answers.pop().expect("each part has an answer"))
    }

    /// The same for each of some parts, side by side. Each has a solver of its own, so no answer depends on how many
    /// threads there are.
    pub fn ask_each<P: Sync, T: Send>(
        &mut self,
        parts: &[P],
        question: impl Fn(&mut Solver<'_>, &P) -> T + Sync,
    ) -> Result<Vec<T>, Unsound> {
        self.note_changes();
        let cache = InformationCache::with_indexes(self.module, std::mem::take(&mut self.indexes));
        let answers = solve(self.cx, &cache, &self.settings, parts, question);
        self.indexes = cache.into_indexes();
        answers
    }

    /// Makes edits that were collected from the module as it stands.
    pub fn apply(&mut self, mut edits: Edits) -> Applied {
        let Self { module, cx, indexes, .. } = self;
        if cx.bisect.is_on() {
            edits.retain(module, |describe| cx.bisect.allows(describe));
        }
        let before = cx.remarks.are_kept().then(|| {
            report::code_edits(&mut cx.remarks, module, &edits);
            report::attributes(module)
        });
        let applied = cx.phase("apply", |_| edits.apply(module));
        before.inspect(|before| report::new_attributes(&mut cx.remarks, module, before));
        applied.changed_bodies.iter().for_each(|&func| indexes.forget(func));
        self.count("attributes changed", applied.attrs as usize);
        self.count("values replaced", applied.values as usize);
        self.count("control-flow edits", applied.flow_edits as usize);
        self.count("functions removed", applied.removed_funcs as usize);
        applied
    }

    /// Adds to a counter, unless there is nothing to add.
    pub fn count(&mut self, name: &str, count: usize) {
        if count > 0 {
            self.cx.stats.count(name, count as u64);
        }
    }

    /// Runs a rewrite as a phase, unless its name is denied or a bisection has reached its limit. Then it gives the default.
    pub fn rewrite<T: Default>(
        &mut self,
        name: &str,
        rewrite: impl FnOnce(&mut Self) -> Result<T, Unsound>,
    ) -> Result<T, Unsound> {
        let runs = self.settings.allows(name) && self.cx.bisect.allows(|| format!("the rewrite '{name}' runs"));
        if runs { self.phase(name, rewrite) } else { Ok(T::default()) }
    }

    pub(super) fn phase<T>(&mut self, name: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let phase = self.cx.stats.open(name.to_owned());
        let outcome = work(self);
        self.cx.stats.close(phase);
        outcome
    }

    /// The bodies that have changed since this was last asked; at first, all.
    pub(super) fn take_untraced(&mut self) -> Focus {
        self.note_changes();
        std::mem::replace(&mut self.untraced, Focus::none())
    }

    /// A body that has lost its index has changed.
    fn note_changes(&mut self) {
        let changed: Vec<_> =
            self.module.bodies().map(|(func, _)| func).filter(|&func| !self.indexes.has(func)).collect();
        if !changed.is_empty() {
            self.unsimplified.extend(changed.iter().copied());
            self.untraced.extend(changed);
            self.cx.phase("index", |_| self.indexes.fill(self.module));
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.cx.analyses.give_back(std::mem::take(&mut self.indexes));
    }
}

fn solve<P: Sync, T: Send>(
    cx: &mut Context,
    cache: &InformationCache<'_>,
    settings: &Settings,
    parts: &[P],
    question: impl Fn(&mut Solver<'_>, &P) -> T + Sync,
) -> Result<Vec<T>, Unsound> {
    cx.phase("solve", |cx| {
        let work: Vec<_> = parts.iter().map(|part| (cache.share(), part)).collect();
        let solved = work.into_par_iter().with_max_len(1).map(|(cache, part)| {
            let mut solver = Solver::with_cache(cache, settings.clone());
            let answer = question(&mut solver, part);
            let costs: Vec<_> = solver.costs().collect();
            (answer, (costs, if settings.rechecks { solver.recheck() } else { Vec::new() }))
        });
        let (answers, (costs, faults)): (_, (Vec<_>, Vec<_>)) = solved.collect::<Vec<_>>().into_iter().unzip();
        add_costs(cx, costs.concat());
        Some(faults.concat()).filter(|faults| !faults.is_empty()).map_or(Ok(answers), |faults| Err(Unsound(faults)))
    })
}

/// Adds a row for each attribute, with the sums over all solvers.
fn add_costs(cx: &mut Context, mut costs: Vec<Cost>) {
    costs.retain(|cost| cost.nodes > 0);
    costs.sort_by_key(|cost| cost.name);
    for same in costs.chunk_by(|a, b| a.name == b.name) {
        let sum = |part: fn(&Cost) -> u64| same.iter().map(part).sum::<u64>();
        let row = Row::new(same[0].name, same.iter().map(|cost| cost.time).sum());
        cx.stats.push(Row { nodes: Some(sum(|cost| cost.nodes)), updates: Some(sum(|cost| cost.updates)), ..row });
        if let limits @ 1.. = sum(|cost| cost.limits) {
            cx.stats.count(&format!("limits reached in {}", same[0].name), limits);
        }
    }
}
