//! What an attribute may add to its explanations. None of it is needed, and none of it runs in a solve.

use std::any::Any;
use std::fmt::Debug;

use surmise_ir::{Attr, AttrValue, Attrs, Block, Func, Inst, Module, Var};

use super::Position;
use crate::cache::CalleeSet;

/// The part of a module that a [`Key`](super::Key) is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A function as a whole.
    Func(Func),
    /// A result, a parameter or an instruction.
    Value(Position),
    /// A variable.
    Var(Var),
    /// All that an indirect call may call.
    Callees(CalleeSet),
    /// Anything else, in words.
    Other(String),
}

impl Subject {
    /// The function that it is, or is part of.
    pub fn func(&self) -> Option<Func> {
        match *self {
            Self::Func(func) => Some(func),
            Self::Value(position) => Some(position.func()),
            _ => None,
        }
    }
}

/// A level of an attribute's facts that people ask for by name, such as `memory(read)`.
#[derive(Clone, Debug)]
pub struct Claim<F> {
    /// Its name, and then other names for it.
    pub names: &'static [&'static str],
    /// The worst fact that bears it out.
    pub fact: F,
    /// Other attributes that must hold of the same subject.
    pub needs: &'static [&'static str],
}

impl<F> Claim<F> {
    /// A claim that needs no other attribute.
    pub fn new(names: &'static [&'static str], fact: F) -> Self {
        Self { names, fact, needs: &[] }
    }
}

/// Why an update gives up, as it tells [`Cx::blame`](super::Cx::blame).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// What an instruction does, as a phrase such as "takes a lock".
    Instruction(Func, Inst, String),
    /// What a function's header states or leaves out, as a phrase such as "is no kernel".
    Declaration(Func, String),
    /// The function has no body, or none that is sure to be what calls run.
    NoExactBody(Func),
    /// Not all calls of the function can be seen.
    UnknownCallers(Func),
    /// The attribute has run out of some budget, as a phrase such as "has more than 64 uses".
    Limit(String),
    /// The loop with this header may run for ever.
    Loop(Func, Block),
    /// The function is on a cycle of calls, which unknown code may close.
    MayRecurse(Func),
    /// The function is on a cycle of calls with known callees.
    Recurses(Func),
}

/// An attribute with a value, as IR text spells it.
pub fn spell(module: &Module, attr: Attr, value: AttrValue) -> String {
    let mut attrs = Attrs::default();
    attrs.set(attr, value);
    module.display_attrs(module.attr_set(attrs)).to_string()
}

/// A truth is the attribute's name or its denial. Any other fact follows the name.
pub(crate) fn describe_plainly<F: Any + Debug>(name: &str, fact: &F) -> String {
    match (fact as &dyn Any).downcast_ref::<bool>() {
        Some(true) => name.to_owned(),
        Some(false) => format!("not {name}"),
        None => format!("{name} {fact:?}"),
    }
}
