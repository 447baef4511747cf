//! Why interprocedural facts hold or fail: as chains of reasons, as a ranking of root causes, and as graphs.
//!
//! ```
//! use surmise_attributor::attributes::NoUnwind;
//! use surmise_explain::{Explainer, Kind};
//!
//! let module = surmise_ir::read(
//!     b"declare void @throw()
//!       define void @parse() { call void @throw() ret void }
//!       define void @run() { call void @parse() ret void }",
//! )?;
//! let why = Explainer::new(&module).why::<NoUnwind>(module.func("run").unwrap());
//! assert!(why.to_string().starts_with("not nounwind: calls parse, which calls throw, which is only declared"));
//! assert_eq!(why.cause().unwrap().kind, Kind::Declaration);
//! # Ok::<(), surmise_ir::ReadError>(())
//! ```
//!
//! It works for any attribute, by [replaying](surmise_attributor::Settled::replay) its update after the solve.

mod answer;
mod blame;
mod escapes;
pub mod graph;
mod names;
mod ranking;
mod recursion;
mod search;
mod subject;
mod support;
mod tell;
mod text;
mod topics;
mod words;

pub use answer::*;
pub use names::{demangle, find_function, find_parameter};
use surmise_attributor::{Attribute, Goal, InformationCache, Plan, Position, Settings, Solver, Subject};
use surmise_ipo::{Attributor, Context, PassError};
use surmise_ir::{Func, Module, Slot};

use crate::blame::Want;
use crate::graph::{Filter, Graph};
use crate::search::Verdicts;
use crate::topics::{Selector, Topic, topics};
use crate::words::Words;

/// Which facts of a function to explain or rank. The default is all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Question<'a> {
    /// Only those of the function as a whole, of its result, or of one parameter.
    pub slot: Option<Slot>,
    /// Only those of one attribute, or one of its claims, such as `memory` or `readonly`.
    pub attribute: Option<&'a str>,
}

/// Solves a module, and tells why.
pub struct Explainer<'m> {
    /// After this many reasons for a fact that holds, no further branch is begun.
    pub max_steps: usize,
    solver: Solver<'m>,
    plan: Plan,
    verdicts: Verdicts,
}

impl<'m> Explainer<'m> {
    /// An explainer for the built-in attributes, on the code as it stands.
    pub fn new(module: &'m Module) -> Self {
        Self::with_settings(module, Settings::default(), Plan::full())
    }

    /// Runs the rewrites of the pass `attributor` on the module, and explains what that pass then deduces.
    pub fn after_rewrites(module: &'m mut Module) -> Result<Self, PassError> {
        let settings = Attributor::default().simplify(module, &mut Context::default())?;
        Ok(Self::with_settings(module, settings, Plan::full()))
    }

    /// An explainer for the attributes of `plan`. It solves the built-in ones as the pass `attributor` does, whose
    /// settings [`Attributor::simplify`] gives.
    pub fn with_settings(module: &'m Module, settings: Settings, plan: Plan) -> Self {
        let mut solver = Solver::with_cache(InformationCache::new(module), settings);
        // A fact that is widened depends on the order of questions. The pass has a solver for each part, and the
        // last part, which widens the most, must not be begun by a question from another.
        Plan::full_parts().iter().rev().for_each(|part| _ = solver.edits(part));
        Self::with_solver(solver, plan)
    }

    /// An explainer for the attributes of `plan`, with a solver that may have hooks. It solves only what is asked.
    pub fn with_solver(solver: Solver<'m>, plan: Plan) -> Self {
        Self { max_steps: 40, solver, plan, verdicts: Verdicts::default() }
    }

    /// Why the fact of `A` at a key holds or, if it promises nothing, what stands in its way.
    pub fn why<A: Attribute>(&mut self, at: A::At) -> Explanation {
        self.tell_one::<A>(at, |holds| if holds { Goal::Same } else { Goal::Better })
    }

    /// Why the fact of `A` at a key promises no more than it does. `None` if it is the best there is.
    pub fn why_no_better<A: Attribute>(&mut self, at: A::At) -> Option<Explanation> {
        let is_best = self.solver.ask(|cx| cx.settled(cx.fact_id::<A>(at)).is_best());
        (!is_best).then(|| self.tell_one::<A>(at, |_| Goal::Better))
    }

    /// Explains facts of a function: its own first, then its result's, then each parameter's.
    pub fn explain(&mut self, func: Func, question: Question<'_>) -> Result<Vec<Explanation>, Error> {
        let (selector, max_steps) = (self.selector(question)?, self.max_steps);
        self.ask(|words, plan, verdicts| {
            let topics = topics(words.cx, plan, func, question.slot, selector.as_ref());
            if let Some(attribute) = question.attribute.filter(|_| topics.is_empty()) {
                let subject = match question.slot {
                    None | Some(Slot::Function) => Subject::Func(func),
                    Some(Slot::Return) => Subject::Value(Position::Return(func)),
                    Some(Slot::Param(index)) => Subject::Value(surmise_attributor::Arg { func, index }.into()),
                };
                return Err(Error::Inapplicable {
                    attribute: attribute.to_owned(),
                    position: words.position(&subject),
                });
            }
            Ok(topics.into_iter().map(|topic| tell::tell(words, verdicts, topic, max_steps)).collect())
        })
    }

    /// The `most` root causes that block the most facts of one function, or with `None` of every definition.
    pub fn rank(&mut self, func: Option<Func>, question: Question<'_>, most: usize) -> Result<Ranking, Error> {
        let selector = self.selector(question)?;
        Ok(self.ask(|words, plan, verdicts| {
            let cx = words.cx;
            let funcs: Vec<_> =
                func.map_or_else(|| cx.module.bodies().map(|(func, _)| func).collect(), |func| vec![func]);
            let topics = funcs.into_iter().flat_map(|func| topics(cx, plan, func, question.slot, selector.as_ref()));
            // That a fact which holds might be better still is no failure.
            let is_wish = |topic: &Topic| topic.want.goal == Goal::Better && cx.settled(topic.want.fact).holds();
            ranking::rank(words, verdicts, &topics.filter(|topic| !is_wish(topic)).collect::<Vec<_>>(), most)
        }))
    }

    /// The graph of facts, with an edge from each to those that it reads.
    pub fn fact_graph(&mut self, filter: &Filter) -> Result<Graph, Error> {
        self.ask(|words, plan, verdicts| graph::facts(words, plan, verdicts, filter))
    }

    /// The optimistic call graph: it leaves out calls that never run, and follows indirect ones whose callees are
    /// known. [`Filter::attributes`] has no effect on it.
    pub fn call_graph(&mut self, filter: &Filter) -> Graph {
        self.ask(|words, _, _| graph::calls(words, filter))
    }

    /// A function's names and its place in the source.
    pub fn function(&mut self, func: Func) -> Function {
        self.ask(|words, _, _| words.function(func))
    }

    fn selector(&self, question: Question<'_>) -> Result<Option<Selector>, Error> {
        question.attribute.map(|typed| Selector::new(&self.plan.vocabulary(), typed)).transpose()
    }

    fn tell_one<A: Attribute>(&mut self, at: A::At, goal: fn(bool) -> Goal) -> Explanation {
        let max_steps = self.max_steps;
        self.ask(|words, _, verdicts| {
            let fact = words.cx.fact_id::<A>(at);
            let want = Want { fact, goal: goal(words.cx.settled(fact).holds()) };
            tell::tell(words, verdicts, Topic { want, lacks: None }, max_steps)
        })
    }

    fn ask<T>(&mut self, question: impl Fn(&Words<'_>, &Plan, &mut Verdicts) -> T) -> T {
        let mut is_repeat = false;
        self.solver.ask(|cx| {
            // A choice was withdrawn, and with it went the facts that the verdicts name.
            if std::mem::replace(&mut is_repeat, true) {
                self.verdicts = Verdicts::default();
            }
            question(&Words::new(cx), &self.plan, &mut self.verdicts)
        })
    }
}
