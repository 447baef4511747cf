//! Small sets of what a pointer may point to.

use std::collections::BTreeSet;

use smallvec::SmallVec;
use surmise_ir::analysis::fold::{base_and_offset, read_constant};
use surmise_ir::{Constant, Func, Global, Module, Type, Value, Var};

use super::Role;
use super::spread::Spread;
use crate::attributes::Object;
use crate::lattice::Lattice;

/// How many referents are told apart. All the functions of one table count as one.
const MAX_REFERENTS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Referent {
    Null,
    Func(Func),
    /// What the pointers at these offsets of a variable's initializer point to.
    Entries(Var, Spread),
    Data(Object, Spread),
}

/// What a pointer may point to, unless it is `undef` or poison.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Referents {
    /// In order. `None` if they are too many to be of use.
    listed: Option<SmallVec<[Referent; 2]>>,
    /// Whether there may be others.
    is_open: bool,
}

/// The functions that a call may run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Callees {
    /// In source order.
    pub funcs: Vec<Func>,
    /// Whether a call of anything else, but for null, has undefined behavior.
    pub is_complete: bool,
    /// Whether the pointer may be null.
    pub has_null: bool,
}

impl Referent {
    /// Places within one object share a rank, and are kept as one.
    fn rank(self) -> impl Ord {
        match self {
            Self::Null => (None, None, None),
            Self::Func(func) => (Some(func), None, None),
            Self::Entries(var, spread) => (None, Some((var, spread)), None),
            Self::Data(object, _) => (None, None, Some(object)),
        }
    }
}

impl Referents {
    pub(super) fn one(referent: Referent) -> Self {
        Self { listed: Some(SmallVec::from_slice(&[referent])), is_open: false }
    }

    /// A pointer that cannot be followed. Of a callee, the other cases are still worth knowing.
    pub(super) fn unknown(role: Role) -> Self {
        if role == Role::Callee { Self { is_open: true, ..Self::best() } } else { Self::worst() }
    }

    /// The referents, if there are no others.
    pub(super) fn complete(&self) -> Option<&[Referent]> {
        self.listed.as_deref().filter(|_| !self.is_open)
    }

    pub(super) fn of_constant(module: &Module, constant: Value, role: Role) -> Self {
        match (module.as_constant(constant), base_and_offset(module, constant), role) {
            (Some(Constant::Undef(_) | Constant::Poison(_)), ..) => Self::best(),
            (Some(Constant::Null(_)), ..) => Self::one(Referent::Null),
            (_, Some((Global::Func(func), 0)), Role::Callee) => Self::one(Referent::Func(func)),
            (_, Some((Global::Var(var), offset)), Role::Address) => {
                Self::one(Referent::Data(Object::Var(var), Spread::at(offset)))
            }
            _ => Self::unknown(role),
        }
    }

    /// Spells out the functions that a pointer of type `ty` may point to. Each entry of a table takes one from
    /// `budget`, and there is no answer once that is spent.
    pub fn callees(&self, module: &Module, ty: Type, budget: &mut usize) -> Option<Callees> {
        let (mut funcs, mut callees) = (BTreeSet::new(), Callees { is_complete: !self.is_open, ..Callees::default() });
        let mut add = |referent| match referent {
            Referent::Func(func) => _ = funcs.insert(func),
            _ => callees.has_null = true,
        };
        for &referent in self.listed.iter().flatten() {
            let Referent::Entries(var, spread) = referent else {
                add(referent);
                continue;
            };
            for entry in entries(module, var, spread, ty, Role::Callee) {
                *budget = budget.checked_sub(1)?;
                let Some(entry) = entry.complete() else { return Some(Callees::default()) };
                entry.iter().copied().for_each(&mut add);
            }
        }
        Some(Callees { funcs: funcs.into_iter().collect(), ..callees })
    }
}

/// What each pointer at these offsets of a variable's initializer points to.
pub(super) fn entries(
    module: &Module,
    var: Var,
    spread: Spread,
    ty: Type,
    role: Role,
) -> impl Iterator<Item = Referents> {
    let table = module[var].initializer.expect("only an initializer has entries");
    let size_of = |ty| module.data_layout.store_size(module, ty).unwrap_or(u64::MAX);
    let count = if matches!(module.as_constant(table), Some(Constant::Zero(_))) { 1 } else { usize::MAX };
    spread.fitting(size_of(ty), size_of(module.constant_type(table))).take(count).map(move |offset| {
        let entry = read_constant(module, table, offset, ty);
        entry.map_or(Referents::unknown(role), |entry| Referents::of_constant(module, entry, role))
    })
}

impl Lattice for Referents {
    fn best() -> Self {
        Self { listed: Some(SmallVec::new()), is_open: false }
    }

    fn worst() -> Self {
        Self { listed: None, is_open: true }
    }

    fn meet(&self, other: &Self) -> Self {
        let (Some(mut listed), Some(others)) = (self.listed.clone(), &other.listed) else { return Self::worst() };
        for &referent in others {
            match (listed.binary_search_by_key(&referent.rank(), |listed| listed.rank()), referent) {
                (Err(place), _) => listed.insert(place, referent),
                (Ok(place), Referent::Data(_, more)) if let Referent::Data(_, spread) = &mut listed[place] => {
                    *spread = spread.union(more);
                }
                (Ok(_), _) => {}
            }
        }
        if listed.len() > MAX_REFERENTS {
            Self::worst()
        } else {
            Self { listed: Some(listed), is_open: self.is_open || other.is_open }
        }
    }

    /// Tables hide their members, so of two sets that do not nest this keeps the first.
    fn join(&self, other: &Self) -> Self {
        if other.implies(self) { other } else { self }.clone()
    }
}
