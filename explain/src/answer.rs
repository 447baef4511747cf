//! Answers, as plain data that owes nothing to the module.

use serde::Serialize;
use surmise_ipo::SourceLocation;
use surmise_ir::{Func, Inst, Slot};

/// Why one fact holds, or what stands in its way. It displays as one sentence, and with `{:#}` step by step.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// What the fact is about, such as `f`, `%p of f` or `the result of f`.
    pub position: String,
    /// Which of its function's places for attributes that is.
    #[serde(skip)]
    pub slot: Option<Slot>,
    /// The attribute.
    pub attribute: &'static str,
    /// What was asked of it, such as `memory(read)`.
    pub claim: String,
    /// What was found, in words.
    pub fact: String,
    /// Whether that bears the claim out.
    pub holds: bool,
    /// Why a pass leaves it out of the IR, though it holds.
    pub withheld: Option<&'static str>,
    /// If it holds, the tree of its reasons in preorder. If not, the shortest chain to a root cause, which is last.
    pub steps: Vec<Step>,
    /// How many branches of the tree were left out to keep it short.
    pub omitted: usize,
}

impl Explanation {
    /// The root cause of a fact that does not hold.
    pub fn cause(&self) -> Option<&Step> {
        self.steps.last().filter(|_| !self.holds)
    }
}

/// One reason.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// How many steps lie between it and the fact that was asked about.
    pub depth: usize,
    /// What it is about.
    pub position: String,
    /// The function that this belongs to.
    pub function: Option<Function>,
    /// What holds or fails there.
    pub claim: String,
    /// Whether it leads on to another fact, or what it ends in.
    pub kind: Kind,
    /// The reason, as a phrase whose subject is the position.
    pub text: String,
    /// The instruction.
    pub site: Option<Site>,
    /// The members of the cycle that it ends in.
    pub cycle: Vec<String>,
}

/// What a reason is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Another fact, which has reasons of its own.
    Fact,
    /// An instruction.
    Instruction,
    /// All instructions of a function, none of which stands in the way.
    Body,
    /// What a function's header states or leaves out.
    Declaration,
    /// Code outside the module may replace the function or call it.
    Linkage,
    /// A budget ran out, or the attribute is turned off.
    Limit,
    /// A loop, a recursion, or facts that rest on each other.
    Cycle,
    /// The attribute gives up without looking at any instruction or input, and does not say why.
    Unknown,
}

/// A function.
#[derive(Clone, Debug, Serialize)]
pub struct Function {
    /// Its id in the module.
    #[serde(skip)]
    pub id: Func,
    /// Its symbol, without the `@`.
    pub name: String,
    /// Its demangled name.
    pub display: String,
    /// Its place in the source.
    pub location: Option<SourceLocation>,
}

/// An instruction.
#[derive(Clone, Debug, Serialize)]
pub struct Site {
    /// Its function and its id in the module.
    #[serde(skip)]
    pub id: (Func, Inst),
    /// The symbol of its function.
    pub function: String,
    /// Its text.
    pub instruction: String,
    /// Its place in the source.
    pub location: Option<SourceLocation>,
}

/// A root cause, and the facts that it blocks.
#[derive(Clone, Debug, Serialize)]
pub struct Obstacle {
    /// The cause, as the last step of a chain.
    pub cause: Step,
    /// How many facts it blocks, by any chain.
    pub blocks: usize,
    /// How many of those have no other known cause.
    pub alone: usize,
    /// What is wanted of the cause's function, and how many facts each of those blocks, the most first.
    pub claims: Vec<(String, usize)>,
}

/// The root causes that block the most facts. It displays as a table.
#[derive(Clone, Debug, Serialize)]
pub struct Ranking {
    /// How many facts were asked about.
    pub facts: usize,
    /// How many of those fail.
    pub failed: usize,
    /// How many root causes they have.
    pub causes: usize,
    /// The worst of those, in order.
    pub obstacles: Vec<Obstacle>,
}

/// A name in a question means nothing, or more than one thing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing has the name.
    #[error("{}", surmise_ipo::names::unknown(kind, typed, nearest.iter().map(String::as_str)))]
    Unknown {
        /// `function` or `attribute`.
        kind: &'static str,
        /// The name.
        typed: String,
        /// Names that it may be a slip for.
        nearest: Vec<String>,
    },
    /// The function has no such parameter.
    #[error("unknown parameter '{typed}'; the function has ({})", names.join(", "))]
    UnknownParameter {
        /// The name.
        typed: String,
        /// The parameters that it has.
        names: Vec<String>,
    },
    /// Several functions have the demangled name.
    #[error("'{typed}' may mean any of these:\n  {}", matches.join("\n  "))]
    AmbiguousFunction {
        /// The name.
        typed: String,
        /// The symbol of each, and its whole demangled name.
        matches: Vec<String>,
    },
    /// The attribute exists, but makes no claim about this.
    #[error("'{attribute}' does not apply to {position}")]
    Inapplicable {
        /// The attribute.
        attribute: String,
        /// What was asked about.
        position: String,
    },
}

impl Error {
    pub(crate) fn unknown(kind: &'static str, typed: &str, nearest: Vec<&str>) -> Self {
        Self::Unknown { kind, typed: typed.to_owned(), nearest: nearest.into_iter().map(str::to_owned).collect() }
    }
}
