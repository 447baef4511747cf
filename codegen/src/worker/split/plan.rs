//! Which function goes in which part.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::{FIRST, obstacles};
use crate::worker::api::Handle;
use crate::worker::module::Module;
use crate::worker::value::{Function, Value};

/// A part with fewer instructions than this saves less time than it takes to start.
const MIN_PART_SIZE: usize = 6000;
/// Each part first drops all the others, which must stay a small share of the work.
const MAX_PARTS: usize = 8;
/// Each part describes all variables and their types again, and linkers keep every copy.
const MAX_PARTS_WITH_DEBUG_INFO: usize = 2;

pub(in crate::worker) struct Plan {
    /// Each function that has code, and its part.
    pub(super) functions: Vec<(Function, usize)>,
    /// The parts, the largest first, so that the cores finish together.
    pub(super) order: Vec<usize>,
    /// The variables that hold the addresses of blocks.
    pub(super) jump_tables: HashSet<Handle>,
}

/// What the cut needs to know of a function.
struct Survey {
    function: Function,
    size: usize,
    /// Whether a variable or an alias needs it in the same object.
    is_tied: bool,
}

impl Plan {
    /// `None` if the module is small, or cannot be cut.
    pub fn new(module: &Module) -> Option<Self> {
        if obstacles::must_stay_whole(module) {
            return None;
        }
        let mut jump_tables = HashSet::new();
        let emitted = module.functions().filter(|function| function.0.is_emitted());
        let surveys: Vec<_> = emitted.map(|function| survey(function, &mut jump_tables)).collect::<Option<_>>()?;
        let total: usize = surveys.iter().map(|survey| survey.size).sum();
        let limit = if module.has_named_metadata("llvm.dbg.cu") { MAX_PARTS_WITH_DEBUG_INFO } else { MAX_PARTS };
        let parts = (total / MIN_PART_SIZE).min(limit);
        if parts < 2 {
            return None;
        }

        // A comdat is kept or dropped as a whole, so it stays in one part.
        let tied = surveys.iter().filter(|survey| survey.is_tied).map(|survey| survey.function.0);
        let first_comdats = tied.chain(module.variables()).filter_map(|global| global.comdat());
        let mut comdats: HashMap<_, _> = first_comdats.map(|comdat| (comdat, FIRST)).collect();
        let goes_first = |survey: &Survey| {
            survey.is_tied || survey.function.0.comdat().is_some_and(|comdat| comdats.contains_key(&comdat))
        };
        let placed: Vec<_> = surveys.iter().map(goes_first).collect();
        let mut filled: usize =
            surveys.iter().zip(&placed).filter(|(_, placed)| **placed).map(|(survey, _)| survey.size).sum();

        // The others keep their order, so that neighbours in the module stay neighbours in memory.
        let (mut functions, mut sizes) = (Vec::new(), vec![0; parts]);
        for (&Survey { function, size, .. }, is_placed) in surveys.iter().zip(placed) {
            let by_place = if is_placed { FIRST } else { (filled + size / 2) * parts / total };
            let part = function.0.comdat().map_or(by_place, |comdat| *comdats.entry(comdat).or_insert(by_place));
            filled += if is_placed { 0 } else { size };
            sizes[part] += size;
            functions.push((function, part));
        }
        let mut order: Vec<_> = (0..parts).filter(|&part| part == FIRST || sizes[part] > 0).collect();
        order.sort_by_key(|&part| Reverse(sizes[part]));
        (order.len() > 1).then_some(Self { functions, order, jump_tables })
    }
}

/// `None` if the function keeps the module in one piece.
fn survey(function: Function, jump_tables: &mut HashSet<Handle>) -> Option<Survey> {
    let mut size = 0;
    for instruction in function.instructions() {
        size += 1;
        if !instruction.called_assembly().is_none_or(obstacles::is_self_contained) {
            return None;
        }
    }
    let value = function.0.0;
    let mut is_tied = holders(vec![value]).any(|holder| holder.as_global().is_some_and(|global| global.is_alias()));
    let addresses = function.blocks().flat_map(Value::users).filter(|user| user.is_block_address());
    for holder in holders(addresses.collect()) {
        match holder.enclosing_function() {
            Some(user) if user == value.handle => {}
            Some(_) => return None,
            None => {
                is_tied = true;
                jump_tables.insert(holder.handle);
            }
        }
    }
    Some(Survey { function, size, is_tied })
}

/// The globals and instructions that use any of the constants, directly or through others.
fn holders(mut constants: Vec<Value>) -> impl Iterator<Item = Value> {
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    while let Some(constant) = constants.pop() {
        for user in constant.users().filter(|user| seen.insert(user.handle)) {
            let is_holder = user.as_global().is_some() || user.enclosing_function().is_some();
            if is_holder { found.push(user) } else { constants.push(user) }
        }
    }
    found.into_iter()
}
