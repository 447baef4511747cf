//! Results that one pass leaves for the next.

use std::any::Any;
use std::fmt;

use surmise_attributor::BodyIndexes;
use surmise_ir::Module;

use crate::{Context, Pass, PassError};

bitflags::bitflags! {
    /// Parts of a module: those that a pass may change, or those that an analysis rests on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Parts: u8 {
        /// The attributes of functions and calls.
        const ATTRIBUTES = 1;
        /// Which functions have a body, their signatures, and their blocks and instructions.
        const CODE = 2;
        /// All else: linkage, variables, aliases, metadata and module-level assembly.
        const GLOBALS = 4;
    }
}

/// Something that is worked out from a module, and kept until a pass changes what it rests on.
///
/// ```
/// use surmise_ipo::{Analysis, Context, Parts};
/// use surmise_ir::Module;
///
/// struct Definitions(usize);
///
/// impl Analysis for Definitions {
///     const NAME: &'static str = "definitions";
///     const DESCRIPTION: &'static str = "How many functions have a body";
///     const RESTS_ON: Parts = Parts::CODE;
///
///     fn compute(module: &Module) -> Self {
///         Self(module.bodies().count())
///     }
/// }
///
/// let module = surmise_ir::read(b"define void @f() { ret void }")?;
/// assert_eq!(Context::default().analyses.get::<Definitions>(&module).0, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Analysis: Send + 'static {
    /// Its name in `require<>` and `invalidate<>`. No two analyses share one.
    const NAME: &'static str;
    /// What it holds, in one line.
    const DESCRIPTION: &'static str;
    /// What it is worked out from.
    const RESTS_ON: Parts;

    /// Works it out.
    fn compute(module: &Module) -> Self;
}

impl Analysis for BodyIndexes {
    const NAME: &'static str = "body-index";
    const DESCRIPTION: &'static str = "The control flow, uses, calls and accesses of each body";
    const RESTS_ON: Parts = Parts::CODE;

    fn compute(module: &Module) -> Self {
        let mut indexes = Self::default();
        indexes.fill(module);
        indexes
    }
}

/// The cached analyses. A [`Pipeline`](crate::Pipeline) drops those that each pass spoils, and all at its end.
#[derive(Default)]
pub struct Analyses {
    entries: Vec<Entry>,
    /// What the running pass may change, and the analyses that it keeps true in spite of that.
    running: Option<(Parts, &'static [&'static str])>,
}

struct Entry {
    name: &'static str,
    rests_on: Parts,
    result: Box<dyn Any + Send>,
}

impl Analyses {
    /// The result, from the cache if it is there. A pass that has edited the module since it was worked out must
    /// [`forget`](Self::forget) it first.
    pub fn get<A: Analysis>(&mut self, module: &Module) -> &mut A {
        let at = self.position(A::NAME).unwrap_or_else(|| {
            self.insert(A::compute(module));
            self.entries.len() - 1
        });
        self.entries[at].result.downcast_mut().expect("no two analyses share a name")
    }

    /// Whether the analysis of this name is cached.
    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Drops the analysis of this name.
    pub fn forget(&mut self, name: &str) {
        self.entries.retain(|entry| entry.name != name);
    }

    /// Takes a result out, if the running pass answers for it.
    pub(crate) fn borrow<A: Analysis>(&mut self) -> Option<A> {
        let at = self.position(A::NAME).filter(|_| self.is_safe(A::NAME, A::RESTS_ON))?;
        self.entries.swap_remove(at).result.downcast().ok().map(|result| *result)
    }

    /// Puts a result in, if the running pass answers for it.
    pub(crate) fn give_back<A: Analysis>(&mut self, result: A) {
        if self.is_safe(A::NAME, A::RESTS_ON) {
            self.forget(A::NAME);
            self.insert(result);
        }
    }

    pub(crate) fn start_pass(&mut self, pass: &dyn Pass) {
        self.running = Some((pass.changes(), pass.maintains()));
    }

    pub(crate) fn end_pass(&mut self) {
        let entries = std::mem::take(&mut self.entries);
        self.entries = entries.into_iter().filter(|entry| self.is_safe(entry.name, entry.rests_on)).collect();
        self.running = None;
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

    fn is_safe(&self, name: &str, rests_on: Parts) -> bool {
        self.running.is_some_and(|(changes, maintained)| !changes.intersects(rests_on) || maintained.contains(&name))
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.name == name)
    }

    fn insert<A: Analysis>(&mut self, result: A) {
        self.entries.push(Entry { name: A::NAME, rests_on: A::RESTS_ON, result: Box::new(result) });
    }
}

impl fmt::Debug for Analyses {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.entries.iter().map(|entry| entry.name)).finish()
    }
}

/// `require<NAME>` and `invalidate<NAME>`, for an analysis of ours.
#[derive(Clone, Copy)]
pub(crate) enum CacheControl {
    Require(&'static str, fn(&mut Analyses, &Module)),
    Invalidate(&'static str),
    InvalidateAll,
}

impl Pass for CacheControl {
    fn name(&self) -> &str {
        if matches!(self, Self::Require(..)) { "require" } else { "invalidate" }
    }

    fn description(&self) -> &str {
        "Work out an analysis, or drop it"
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        match *self {
            Self::Require(_, compute) => compute(&mut cx.analyses, module),
            Self::Invalidate(name) => cx.analyses.forget(name),
            Self::InvalidateAll => cx.analyses.clear(),
        }
        Ok(())
    }

    fn changes(&self) -> Parts {
        Parts::empty()
    }

    fn parameters(&self) -> Vec<String> {
        match *self {
            Self::Require(name, _) | Self::Invalidate(name) => vec![name.to_owned()],
            Self::InvalidateAll => vec!["all".to_owned()],
        }
    }
}
