//! What must be known before any text is made: the numbers of attribute groups and of metadata nodes.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::metadata::{Field, Md, MdOperand, Metadata, NodeKind};
use crate::{AttrList, AttrSet, Body, Global, Module, Value};

/// The numbers that IR text gives to attribute groups and to the nodes that something reaches.
pub(super) struct Plan {
    /// The function attribute sets, by number.
    pub(super) groups: Vec<AttrSet>,
    group_numbers: FxHashMap<AttrSet, u32>,
    /// The nodes, by number: listed ones in their order, then interned ones as they are first named.
    pub(super) nodes: Vec<Md>,
    /// By [`Metadata::slot`].
    node_numbers: Vec<u32>,
}

impl Plan {
    /// The number of a node that is written where it is used, or not at all.
    const UNNUMBERED: u32 = u32::MAX;

    /// Surveys `globals`, which are all that the module has, with one task for each of `runs`.
    pub(super) fn new(module: &Module, globals: &[Global], runs: &[Range<usize>]) -> Self {
        let metadata = &module.metadata;
        let marks = Marks {
            reached: (0..metadata.slot_count()).map(|_| AtomicBool::new(false)).collect(),
            nested_interned: AtomicBool::new(false),
        };
        let survey_run = |run: &Range<usize>| {
            let mut survey = Survey::new(module, &marks);
            globals[run.clone()].iter().for_each(|&global| survey.global(global));
            survey
        };
        let survey_named = || {
            let mut survey = Survey::new(module, &marks);
            metadata.named.iter().flat_map(|list| &list.nodes).for_each(|&md| survey.root(md));
            survey
        };
        let (named, mut surveys) = rayon::join(survey_named, || runs.par_iter().map(survey_run).collect::<Vec<_>>());
        surveys.push(named);

        let mut plan = Self {
            groups: Vec::new(),
            group_numbers: FxHashMap::default(),
            nodes: Vec::new(),
            node_numbers: vec![Self::UNNUMBERED; marks.reached.len()],
        };
        let of_calls = surveys.iter().flat_map(|survey| &survey.call_groups);
        for &set in surveys.iter().flat_map(|survey| &survey.global_groups).chain(of_calls) {
            if set != AttrSet::EMPTY {
                plan.group_numbers.entry(set).or_insert_with(|| {
                    plan.groups.push(set);
                    plan.groups.len() as u32 - 1
                });
            }
        }
        plan.number_nodes(metadata, &marks, surveys.iter().flat_map(|survey| survey.interned_roots.iter().copied()));
        plan
    }

    fn number_nodes(&mut self, metadata: &Metadata, marks: &Marks, interned_roots: impl Iterator<Item = Md>) {
        for md in metadata.listed().filter(|&md| marks.reached[metadata.slot(md)].load(Relaxed)).chain(interned_roots) {
            self.number(metadata, md);
        }
        if marks.nested_interned.load(Relaxed) {
            let mut next = 0;
            while let Some(&md) = self.nodes.get(next) {
                children(metadata, md).filter(|md| md.is_interned()).for_each(|md| self.number(metadata, md));
                next += 1;
            }
        }
    }

    #[inline]
    fn number(&mut self, metadata: &Metadata, md: Md) {
        let number = &mut self.node_numbers[metadata.slot(md)];
        if *number == Self::UNNUMBERED && metadata.kind(md) != NodeKind::Expression {
            *number = self.nodes.len() as u32;
            self.nodes.push(md);
        }
    }

    pub(super) fn group_number(&self, set: AttrSet) -> u32 {
        *self.group_numbers.get(&set).expect("the survey saw every function attribute set")
    }

    /// The number of a node, unless it is written where it is used.
    #[inline]
    pub(super) fn node_number(&self, metadata: &Metadata, md: Md) -> Option<u32> {
        Some(self.node_numbers[metadata.slot(md)]).filter(|&number| number != Self::UNNUMBERED)
    }
}

/// The nodes that the text of `md` names.
#[inline]
fn children(metadata: &Metadata, md: Md) -> impl Iterator<Item = Md> {
    let mut node = metadata.node(md);
    // The tuple behind `operands: {...}` is no node of its own in the text.
    if node.kind == NodeKind::Generic
        && let Some(list) = node.get(Field::Operands).as_node()
    {
        node = metadata.node(list);
    }
    node.operands().iter().filter_map(|operand| operand.as_node())
}

/// What all threads find together. The result does not depend on which of them finds what.
struct Marks {
    reached: Vec<AtomicBool>,
    /// Whether a node names an interned one that needs a number.
    nested_interned: AtomicBool,
}

/// What one run of globals uses, in the order of first use.
struct Survey<'a> {
    module: &'a Module,
    marks: &'a Marks,
    global_groups: Vec<AttrSet>,
    call_groups: Vec<AttrSet>,
    seen_lists: FxHashSet<AttrList>,
    interned_roots: Vec<Md>,
    pending: Vec<Md>,
}

impl<'a> Survey<'a> {
    fn new(module: &'a Module, marks: &'a Marks) -> Self {
        Self {
            module,
            marks,
            global_groups: Vec::new(),
            call_groups: Vec::new(),
            seen_lists: FxHashSet::default(),
            interned_roots: Vec::new(),
            pending: Vec::new(),
        }
    }

    fn global(&mut self, global: Global) {
        let module = self.module;
        module[global].attachments.iter().for_each(|(_, md)| self.root(md));
        match global {
            Global::Var(var) => self.global_groups.push(module[var].attrs),
            Global::Alias(_) => {}
            Global::Func(func) => {
                self.global_groups.push(module[module[func].attrs].function);
                module[func].body.iter().for_each(|body| self.body(body));
            }
        }
    }

    fn body(&mut self, body: &Body) {
        let (metadata, has_metadata) = (&body.metadata, !body.metadata.is_empty());
        body.prefetch_insts();
        for inst in body.insts() {
            if let Some(call) = body[inst].op.call()
                && self.seen_lists.insert(call.attrs)
            {
                self.call_groups.push(self.module[call.attrs].function);
            }
            if !has_metadata {
                continue;
            }
            metadata.attachments(inst).for_each(|(_, md)| self.root(md));
            for record in metadata.records(inst) {
                record.operands().iter().filter_map(|operand| operand.as_node()).for_each(|md| self.root(md));
            }
            if metadata.has_args() {
                for &operand in body.operands(inst) {
                    if let Value::Metadata(arg) = operand
                        && let MdOperand::Node(md) = metadata.arg(arg)
                    {
                        self.root(md);
                    }
                }
            }
        }
    }

    /// Marks all that `root` reaches.
    #[inline]
    fn root(&mut self, root: Md) {
        let metadata = &self.module.metadata;
        if root.is_interned() {
            if root == Md::EMPTY_EXPRESSION || metadata.kind(root) == NodeKind::Expression {
                return;
            }
            self.interned_roots.push(root);
        }
        self.reach(root);
        while let Some(md) = self.pending.pop() {
            for child in children(metadata, md) {
                if child.is_interned() && metadata.kind(child) != NodeKind::Expression {
                    self.marks.nested_interned.store(true, Relaxed);
                }
                self.reach(child);
            }
        }
    }

    /// Two threads may both take a node, which repeats a little work and changes no mark.
    #[inline]
    fn reach(&mut self, md: Md) {
        let reached = &self.marks.reached[self.module.metadata.slot(md)];
        if !reached.load(Relaxed) {
            reached.store(true, Relaxed);
            self.pending.push(md);
        }
    }
}
