//! Reading facts, and running the updates that a read sets off.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::time::Instant;

use cranelift_entity::EntityRef;

use super::choice::{Choices, Decisions};
use super::graph::{Graph, Node};
use super::replay::Observer;
use super::summary::{Summaries, Summary};
use super::table::{Heavy, Plain, Table};
use super::{Attribute, Cause, Choice, Cost, FactId, Incremental, Schedule, Settings, Stage, Wake, Watch};
use crate::type_map::TypeMap;
use crate::{Hooks, InformationCache};

/// How deep new inputs are solved before use, within one stage. Deeper ones are queued, which bounds the stack.
const MAX_DEPTH: u8 = 24;

/// What an attribute sees: other facts, and through `Deref` the [`InformationCache`] and the module.
pub struct Cx<'m> {
    pub(super) cache: InformationCache<'m>,
    /// How this solve is set up.
    pub settings: Settings,
    pub(crate) hooks: Vec<Box<dyn Hooks>>,
    pub(super) tables: TypeMap<dyn Table>,
    pub(super) choices: TypeMap<dyn Decisions>,
    pub(super) takes_safe_choices: bool,
    pub(super) observer: Observer,
    graphs: [RefCell<Graph>; Stage::COUNT],
    running: Cell<Option<Running>>,
    reads: Cell<Reads>,
    random: Cell<u64>,
    clock: Cell<Instant>,
}

/// The update in progress.
#[derive(Clone, Copy)]
struct Running {
    stage: Stage,
    table: u16,
    /// `None` for a summary, which may read only earlier stages.
    node: Option<Node>,
    depth: u8,
}

/// What the update in progress has done so far.
#[derive(Clone, Copy, Default)]
struct Reads {
    count: u32,
    token: u32,
    any_unsettled: bool,
    has_published: bool,
    /// The stage whose plain facts it sees as they were before their first update.
    first_facts: Option<Stage>,
}

impl<'m> Deref for Cx<'m> {
    type Target = InformationCache<'m>;
    #[inline]
    fn deref(&self) -> &InformationCache<'m> {
        &self.cache
    }
}

impl<'m> Cx<'m> {
    pub(super) fn new(cache: InformationCache<'m>, settings: Settings) -> Self {
        let seed = if let Schedule::Shuffled(seed) = settings.schedule { seed } else { 0 };
        Self {
            cache,
            settings,
            hooks: Vec::new(),
            tables: TypeMap::default(),
            choices: TypeMap::default(),
            takes_safe_choices: false,
            observer: Observer::default(),
            graphs: Default::default(),
            running: Cell::new(None),
            reads: Cell::default(),
            random: Cell::new(seed),
            clock: Cell::new(Instant::now()),
        }
    }

    /// The fact of `A` at a key. Within an update it is what is assumed so far, and the reader is updated again
    /// if it changes. Anywhere else it is final.
    ///
    /// # Panics
    /// If the reader's [`Stage`] is earlier than that of `A`.
    #[inline]
    pub fn get<A: Attribute>(&self, at: A::At) -> A::Fact {
        let (id, table) = self.table::<Plain<A>>();
        table.read(self, id, at)
    }

    /// The facts of a heavy attribute at a key.
    #[inline]
    pub fn watch<I: Incremental>(&self, at: I::At) -> Watch<'_, I> {
        let (id, table) = self.table::<Heavy<I>>();
        table.watch(self, id, at)
    }

    /// A summary of settled facts.
    #[inline]
    pub fn summary<S: Summary>(&self, at: S::At) -> &S::Value {
        // Another summary of the same stage reads nothing that is still open.
        if let Some(reader) = self.running.get().filter(|reader| reader.stage < S::STAGE) {
            self.check_order(reader, S::STAGE, S::NAME);
        }
        let (id, table) = self.table::<Summaries<S>>();
        table.read(self, id, at)
    }

    /// The option that this solve assumes.
    pub fn choice<C: Choice>(&self, at: C::At) -> C::Option {
        let (_, choices) = self.choices.get_or_insert::<Choices<C>>(|| Box::new(Choices::<C>::default()));
        let choices: &Choices<C> = (choices as &dyn Any).downcast_ref().expect("choices are filed by their type");
        choices.read(self, at, self.running.get().map(|running| running.stage))
    }

    /// Counts that a limit of the running attribute has made its fact worse than it might be. To say which limit,
    /// [`blame`](Self::blame) it afterwards.
    pub fn report_limit(&self) {
        self.blame(|| Cause::Limit("is beyond a limit of the attribute".to_owned()));
        if let Some(running) = self.running.get() {
            self.charge(running.table, |cost| cost.limits += 1);
        }
    }

    #[inline]
    pub(super) fn table<T: Table + Default>(&self) -> (u16, &T) {
        let (id, table) = self.tables.get_or_insert::<T>(|| Box::new(T::default()));
        (id, (table as &dyn Any).downcast_ref().expect("tables are filed by their type"))
    }

    fn graph(&self, stage: Stage) -> std::cell::RefMut<'_, Graph> {
        self.graphs[stage as usize].borrow_mut()
    }

    fn charge(&self, table: u16, change: impl FnOnce(&mut Cost)) {
        self.tables.get(table).cost().update(|mut cost| {
            change(&mut cost);
            cost
        });
    }

    #[inline]
    fn check_order(&self, reader: Running, stage: Stage, name: &str) {
        if reader.stage < stage || reader.stage == stage && reader.node.is_none() {
            let reader = self.tables.get(reader.table).cost().get().name;
            panic!("`{reader}` reads `{name}`, which is solved in a later stage");
        }
    }

    #[inline]
    pub(super) fn note_read(&self, stage: Stage, name: &str, input: Option<Node>, topic: u32) {
        let Some(reader) = self.running.get() else { return };
        self.check_order(reader, stage, name);
        let mut reads = self.reads.get();
        reads.count = reads.count.saturating_add(1);
        if let Some((input, reader)) = input.zip(reader.node) {
            reads.any_unsettled = true;
            self.graph(stage).subscribe(input, topic, reader, reads.token);
        }
        self.reads.set(reads);
    }

    /// Runs an update as if nothing in its stage had been solved yet.
    pub(super) fn on_first_facts<T>(&self, stage: Stage, update: impl FnOnce() -> T) -> T {
        self.reads.update(|reads| Reads { first_facts: Some(stage), ..reads });
        let answer = update();
        self.reads.update(|reads| Reads { first_facts: None, ..reads });
        answer
    }

    #[inline]
    pub(super) fn reads_first_facts(&self, stage: Stage) -> bool {
        self.reads.get().first_facts == Some(stage)
    }

    pub(super) fn has_read_unsettled(&self) -> bool {
        self.reads.get().any_unsettled
    }

    pub(super) fn has_published(&self) -> bool {
        self.reads.get().has_published
    }

    pub(super) fn settles_early(&self) -> bool {
        self.settings.schedule != Schedule::Naive
    }

    pub(super) fn add_node(&self, table: &impl Table, id: u16, row: u32, is_heavy: bool) -> Node {
        self.charge(id, |cost| cost.nodes += 1);
        self.graph(table.stage()).add(id, row, is_heavy)
    }

    /// Gives a new node its first update, now or later. A reader outside its stage gets the stage solved.
    pub(super) fn start(&self, stage: Stage, name: &str, node: Node) {
        let reader = self.running.get().inspect(|&reader| self.check_order(reader, stage, name));
        let Some(reader) = reader.filter(|reader| reader.stage == stage) else {
            self.run(stage, node, 0);
            return self.solve(stage);
        };
        let is_due = match self.settings.schedule {
            Schedule::Fixed => true,
            Schedule::Shuffled(_) => self.random_below(2) == 0,
            Schedule::Naive => false,
        };
        if is_due && reader.depth < MAX_DEPTH {
            self.run(stage, node, reader.depth + 1)
        } else {
            self.graph(stage).enqueue(node)
        }
    }

    fn solve(&self, stage: Stage) {
        loop {
            match self.settings.schedule {
                Schedule::Fixed => self.drain(stage, |_| 0),
                Schedule::Shuffled(_) => self.drain(stage, |len| self.random_below(len)),
                Schedule::Naive => self.sweep(stage),
            }
            let waiting = self.graph(stage).take_waiting();
            if waiting.is_empty() {
                break;
            }
            waiting.into_iter().for_each(|node| self.update(stage, node, 0, Wake::Quiet));
        }
        self.graph(stage).clear(|table, row| self.tables.get(table).settle(row));
    }

    fn drain(&self, stage: Stage, pick: impl Fn(usize) -> usize) {
        let next = || self.graph(stage).dequeue(&pick);
        while let Some(node) = next() {
            self.run(stage, node, 0);
        }
    }

    /// Updates every node until none changes, with no regard for edges.
    fn sweep(&self, stage: Stage) {
        let progress = || {
            let graph = self.graph(stage);
            (graph.len(), graph.changes)
        };
        loop {
            let before = progress();
            (0..before.0).for_each(|node| self.update(stage, Node::new(node), 0, Wake::All));
            if progress() == before {
                break;
            }
        }
    }

    fn run(&self, stage: Stage, node: Node, depth: u8) {
        let tokens = self.graph(stage).take_tokens(node);
        self.update(stage, node, depth, tokens.as_deref().map_or(Wake::All, Wake::Changed));
    }

    fn update(&self, stage: Stage, node: Node, depth: u8, wake: Wake<'_>) {
        let (table, row) = self.graph(stage).place(node);
        self.charge(table, |cost| cost.updates += 1);
        self.as_node(stage, table, node, depth, |signals| {
            self.tables.get(table).update(signals, row, wake);
            self.graph(stage).set_cost(node, self.reads.get().count);
        });
    }

    /// Updates a settled row once more, and describes it if that would change it.
    pub(super) fn recheck(&self, table: u16, row: u32) -> Option<String> {
        let (fault, is_conclusive) =
            self.revisit(FactId { table, row }, |signals| self.tables.get(table).recheck(signals, row));
        if is_conclusive { fault } else { self.recheck(table, row) }
    }

    /// Runs `update` as a settled fact's own, and tells whether all that it read was settled too. An update that asks
    /// for a key which the solve never needed has assumed it, and proves nothing.
    pub(super) fn revisit<T>(&self, FactId { table, row }: FactId, update: impl FnOnce(Signals<'_>) -> T) -> (T, bool) {
        let stage = self.tables.get(table).stage();
        let node = self.graph(stage).add(table, row, true);
        let answer = self.as_node(stage, table, node, 0, update);
        let is_conclusive = self.graph(stage).len() == 1;
        self.solve(stage);
        (answer, is_conclusive)
    }

    pub(super) fn summarize<T>(&self, stage: Stage, table: u16, compute: impl FnOnce() -> T) -> T {
        self.charge(table, |cost| (cost.nodes, cost.updates) = (cost.nodes + 1, cost.updates + 1));
        self.as_running(Running { stage, table, node: None, depth: 0 }, compute)
    }

    fn as_node<T>(&self, stage: Stage, table: u16, node: Node, depth: u8, work: impl FnOnce(Signals<'_>) -> T) -> T {
        self.as_running(Running { stage, table, node: Some(node), depth }, || work(Signals { cx: self, stage, node }))
    }

    fn as_running<T>(&self, running: Running, work: impl FnOnce() -> T) -> T {
        let outer = (self.switch_to(Some(running)), self.reads.take(), self.observer.is_on.take());
        let result = work();
        self.switch_to(outer.0);
        self.reads.set(outer.1);
        self.observer.is_on.set(outer.2);
        result
    }

    fn switch_to(&self, next: Option<Running>) -> Option<Running> {
        let previous = self.running.replace(next);
        if self.settings.timed {
            let now = Instant::now();
            let spent = now - self.clock.replace(now);
            previous.inspect(|previous| self.charge(previous.table, |cost| cost.time += spent));
        }
        previous
    }

    fn random_below(&self, bound: usize) -> usize {
        let mut random = fastrand::Rng::with_seed(self.random.get());
        let number = random.usize(..bound);
        self.random.set(random.get_seed());
        number
    }
}

/// How an [`Incremental`] attribute talks to the solver during one update.
#[derive(Clone, Copy)]
pub struct Signals<'a> {
    /// Its inputs.
    pub cx: &'a Cx<'a>,
    stage: Stage,
    node: Node,
}

impl Signals<'_> {
    /// Files the reads that follow under `token`, which comes back in [`Wake::Changed`] when one of them changes.
    #[inline]
    pub fn listen(self, token: u32) {
        self.cx.reads.update(|reads| Reads { token, ..reads });
    }

    /// Wakes the readers of a topic.
    #[inline]
    pub fn publish(self, topic: u32) {
        self.cx.reads.update(|reads| Reads { has_published: true, ..reads });
        self.cx.graph(self.stage).publish(self.node, topic);
    }

    /// Asks for a [`Wake::Quiet`], to decide something that is best left open while other facts still move.
    pub fn wake_when_quiet(self) {
        self.cx.reads.update(|reads| Reads { any_unsettled: true, ..reads });
        self.cx.graph(self.stage).wake_when_quiet(self.node);
    }
}
