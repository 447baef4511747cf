//! What an attribute is.

use super::wording::describe_plainly;
use super::{Claim, Cx, Key, Signals, Subject};
use crate::lattice::Lattice;
use crate::{Edits, InformationCache};

/// When an attribute is solved, and which way its facts move.
///
/// An attribute reads its own stage and earlier ones. It sees an earlier stage's facts only once they are final, so
/// a rising fact never rests on an assumption.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Liveness, constants, and all that those read.
    Core,
    /// What functions do: to memory, to pointers and to other threads.
    Effects,
    /// Tables that are drawn from effects.
    Summaries,
    /// Rising: what the code that must run demands of values.
    Demands,
    /// What values are.
    Values,
    /// Rising: for attributes that must not justify themselves around a cycle.
    Proofs,
    /// For attributes that read any other.
    Last,
}

impl Stage {
    pub(super) const COUNT: usize = Self::Last as usize + 1;

    /// Whether facts start at what is known and rise as proofs arrive. In other stages they start best and fall.
    pub const fn rises(self) -> bool {
        matches!(self, Self::Demands | Self::Proofs)
    }
}

/// A claim about each key, as an equation over other claims.
///
/// ```
/// use surmise_attributor::{Attribute, Cx, Solver};
/// use surmise_ir::Func;
///
/// /// The function runs only code that is defined in this module.
/// struct SelfContained;
///
/// impl Attribute for SelfContained {
///     const NAME: &'static str = "self-contained";
///     type At = Func;
///     type Fact = bool;
///
///     fn update(cx: &Cx<'_>, func: Func) -> bool {
///         cx.exact_body(func).is_some_and(|code| code.live_calls().all(|call| call.callee_fact::<Self>()))
///     }
/// }
///
/// let module = surmise_ir::read(b"define void @spin() { call void @spin() ret void }")?;
/// assert!(Solver::new(&module).get::<SelfContained>(module.func("spin").unwrap()));
/// # Ok::<(), surmise_ir::ReadError>(())
/// ```
pub trait Attribute: 'static {
    /// Its name in statistics and tests.
    const NAME: &'static str;
    /// When it is solved.
    const STAGE: Stage = Stage::Last;
    /// How often one fact may change. After that a falling fact is widened, and a rising one stays as it is.
    const CHANGES: u8 = 32;
    /// Whether [`update`](Self::update) is [checked](super::Settings::checks_monotonicity) to be monotone. One whose
    /// lattice rounds must say no. Its facts are still true, but may depend on the schedule.
    const IS_MONOTONE: bool = true;
    /// Its name in explanations. Attributes that make one claim of different keys may share it.
    const FAMILY: &'static str = Self::NAME;

    /// What the claim is about.
    type At: Key;
    /// The claim.
    type Fact: Lattice;

    /// What holds without any reasoning, as a rule because the IR states it. The fact is never worse.
    fn known(_cache: &InformationCache<'_>, _at: Self::At) -> Self::Fact {
        Self::Fact::worst()
    }

    /// Whether there is any hope of more than what is known. If not, the fact costs no node.
    fn applies(_cache: &InformationCache<'_>, _at: Self::At) -> bool {
        true
    }

    /// What holds if all that [`Cx::get`] returns does. Better inputs must never give a worse answer.
    fn update(cx: &Cx<'_>, at: Self::At) -> Self::Fact;

    /// Writes the settled fact into the IR.
    fn manifest(_cx: &Cx<'_>, _edits: &mut Edits, _at: Self::At, _fact: &Self::Fact) {}

    /// A fact in words, for explanations and graphs. One that reads like the worst counts as not holding.
    fn describe(_cache: &InformationCache<'_>, fact: &Self::Fact) -> String {
        describe_plainly(Self::FAMILY, fact)
    }

    /// The levels of a fact that an explanation may be asked for by name.
    fn claims() -> Vec<Claim<Self::Fact>> {
        Vec::new()
    }

    /// Why [`manifest`](Self::manifest) leaves out a fact that holds, for explanations.
    fn withheld(_cx: &Cx<'_>, _at: Self::At, _fact: &Self::Fact) -> Option<&'static str> {
        None
    }

    /// What explanations and graphs say that the fact at a key is about.
    fn subject(cache: &InformationCache<'_>, at: Self::At) -> Subject {
        at.subject(cache)
    }

    /// Whether the claim has any meaning at a key, as `nonnull` has none for an integer. If not, it is not listed.
    fn is_about(_cache: &InformationCache<'_>, _at: Self::At) -> bool {
        true
    }
}

/// A heavy attribute: it keeps working state, hears which inputs changed, and publishes sets that only grow.
///
/// Its facts are split into numbered topics, and a reader is woken only for those that it has
/// [watched](super::Watch::on). In the same way it reads each input under a numbered
/// [token](Signals::listen), and gets back the tokens of the inputs that changed.
pub trait Incremental: 'static {
    /// Its name in statistics and tests.
    const NAME: &'static str;
    /// When it is solved.
    const STAGE: Stage = Stage::Last;

    /// What the facts are about.
    type At: Key;
    /// What readers see. An update changes it through cells, since inputs that it asks for may read it meanwhile.
    type Facts: Send + 'static;
    /// What only updates see.
    type Work: Default + Send + 'static;

    /// The facts before the first update: the best there are.
    fn empty(cache: &InformationCache<'_>, at: Self::At) -> Self::Facts;

    /// Takes in what `wake` reports, and [publishes](Signals::publish) each topic that it changes.
    fn update(signals: Signals<'_>, at: Self::At, facts: &Self::Facts, work: &mut Self::Work, wake: Wake<'_>);

    /// Writes the settled facts into the IR.
    fn manifest(_cx: &Cx<'_>, _edits: &mut Edits, _at: Self::At, _facts: &Self::Facts) {}

    /// The settled facts in words, for explanations and graphs.
    fn describe(_cache: &InformationCache<'_>, _at: Self::At, _facts: &Self::Facts) -> String {
        Self::NAME.to_owned()
    }
}

/// Why an [`Incremental`] attribute is updated.
#[derive(Clone, Copy, Debug)]
pub enum Wake<'a> {
    /// It is new, or any input may have changed.
    All,
    /// The inputs that were read under these tokens have changed. A token may repeat.
    Changed(&'a [u32]),
    /// Nothing moves any more, and it [asked](Signals::wake_when_quiet) to hear of that.
    Quiet,
}

/// A decision that is assumed for a whole solve, such as a kernel's execution mode.
///
/// Unlike facts, two options have no useful meet. So a refuted option is withdrawn, and the stages that read it are
/// solved again.
pub trait Choice: 'static {
    /// Its name in statistics.
    const NAME: &'static str;

    /// What is decided on.
    type At: Key;
    /// One answer.
    type Option: Clone + PartialEq + Send + 'static;

    /// The option to try first.
    fn first(cache: &InformationCache<'_>, at: Self::At) -> Self::Option;

    /// An option that needs no proof. All choices fall back on theirs if reviews go on for too many rounds.
    fn safe(cache: &InformationCache<'_>, at: Self::At) -> Self::Option;

    /// Judges `chosen` by the settled facts: the same option to keep it, or the next one to try.
    fn review(cx: &Cx<'_>, at: Self::At, chosen: &Self::Option) -> Self::Option;

    /// Carries out the decision. Facts have assumed it, so this runs for every choice that was read.
    fn manifest(cx: &Cx<'_>, edits: &mut Edits, at: Self::At, chosen: &Self::Option);
}
