//! The stock rules that carry a fact about values through phis, arguments, results and calls.

use surmise_ir::metadata::MdKind;
use surmise_ir::{Attr, Attrs, Flags, Func, Inst, Op, Pool, Slot, Type, Value};

use super::{Call, Code, Point, is_passed_in_memory};
use crate::attributes::{Demand, Demands};
use crate::lattice::Lattice;
use crate::{Attribute, Cause, Claim, Cx, Edits, InformationCache, Look, Position, Stage, Target, describe_plainly};

/// How many instructions are looked through before one gets a node, which remembers its fact.
const MAX_STEPS: u8 = 4;

/// A claim about values, such as `nonnull`. It says what single instructions do, and becomes an [`Attribute`] on
/// [`Position`]s.
pub trait ValueAttribute: Sized + 'static {
    /// Its name in statistics and tests.
    const NAME: &'static str;
    /// When it is solved: [`Stage::Values`] or later.
    const STAGE: Stage = Stage::Values;
    /// How often one fact may change before it is widened.
    const CHANGES: u8 = 32;
    /// As [`Attribute::IS_MONOTONE`].
    const IS_MONOTONE: bool = true;

    /// Whether the claim is true of poison.
    const ADMITS_POISON: bool = true;
    /// Whether any use can demand it.
    const IS_DEMANDED: bool = true;

    /// The claim.
    type Fact: Lattice;

    /// Whether the claim can be made of values of this type.
    fn fits(pool: &Pool, ty: Type) -> bool;

    /// What the attributes of an argument or result of type `ty` promise, within `func`.
    fn stated(cache: &InformationCache<'_>, func: Func, ty: Type, attrs: &Attrs) -> Self::Fact;

    /// The fact of a constant or a global's address, within `func`.
    fn of_constant(cache: &InformationCache<'_>, func: Func, constant: Value) -> Self::Fact;

    /// The fact of any instruction but a phi. For a call, it adds to what attributes and the callee say.
    fn of_inst(code: &Code<'_>, inst: Inst, operand: &dyn Fn(Value) -> Self::Fact) -> Self::Fact;

    /// What follows if a use that makes this demand is sure to run.
    fn demanded(_demand: &Demand) -> Self::Fact {
        Self::Fact::worst()
    }

    /// The fact of an argument or instruction at a point, where `fact` is the one at its definition.
    fn at_point(code: &Code<'_>, value: Value, point: Point, fact: Self::Fact) -> Self::Fact {
        fact.clone().or_prove(|| {
            let demands = code.demands_before(value, point, |demand| !fact.implies(&Self::demanded(demand)));
            demands.fold(Self::Fact::worst(), |all, (_, demand)| all.join(&Self::demanded(demand)))
        })
    }

    /// What is left of a fact when the value passes out of `code`.
    fn across(_code: &Code<'_>, _crossing: Crossing, fact: Self::Fact) -> Self::Fact {
        fact
    }

    /// Whether a fact outlasts attributes that make the value poison if they are false.
    fn outlasts(_attrs: &Attrs, _source: Source<'_>) -> bool {
        true
    }

    /// Writes a fact that is better than what is stated.
    fn write(cx: &Cx<'_>, edits: &mut Edits, target: Target, ty: Type, fact: &Self::Fact);

    /// See [`Attribute::describe`].
    fn in_words(_cache: &InformationCache<'_>, fact: &Self::Fact) -> String {
        describe_plainly(Self::NAME, fact)
    }

    /// Whether explanations list the claim at a position whose type [fits](Self::fits).
    fn is_listed(_at: Position) -> bool {
        true
    }

    /// See [`Attribute::claims`].
    fn named_claims() -> Vec<Claim<Self::Fact>> {
        Vec::new()
    }

    /// See [`Attribute::withheld`].
    fn why_unwritten(_cx: &Cx<'_>, _target: Target, _fact: &Self::Fact) -> Option<&'static str> {
        None
    }
}

/// A way out of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// As an argument of a call.
    Call,
    /// As an argument of a function that a broker runs, perhaps much later.
    Callback,
    /// As the result.
    Return,
}

/// A value on its way into a position that has attributes.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// An operand of a call or a `ret`.
    Operand(&'a Code<'a>, Value, Inst),
    /// What a call's callee returns.
    Result(&'a Call<'a>),
}

impl Source<'_> {
    /// The value's fact before it arrives.
    pub fn fact<V: ValueAttribute>(self) -> V::Fact {
        match self {
            Self::Operand(code, value, user) => code.fact::<V>(value, user),
            Self::Result(call) => call.result_fact::<V>(),
        }
    }

    /// The value's fact once it has passed all of these attributes.
    pub(super) fn fact_after<'b, V: ValueAttribute>(self, mut attrs: impl Iterator<Item = &'b Attrs>) -> V::Fact {
        let fact = self.fact::<V>();
        if fact == V::Fact::worst() || attrs.all(|attrs| V::outlasts(attrs, self)) { fact } else { V::Fact::worst() }
    }
}

impl Code<'_> {
    /// The fact of a value at a live point.
    pub fn fact<V: ValueAttribute>(&self, value: Value, point: impl Into<Point>) -> V::Fact {
        self.fact_within::<V>(value, point.into(), MAX_STEPS)
    }

    /// The fact of a value wherever it is used. It has a node of its own, so [`ValueAttribute::at_point`] may ask.
    pub fn fact_at_definition<V: ValueAttribute>(&self, value: Value) -> V::Fact {
        match value {
            Value::Arg(index) => self.cx.get::<V>(crate::Arg { func: self.func, index }.into()),
            Value::Inst(inst) => self.cx.get::<V>(Position::Inst(self.func, inst)),
            Value::Const(_) | Value::Global(_) => V::of_constant(self.cx, self.func, value),
            Value::Block(_) | Value::Metadata(_) => V::Fact::worst(),
        }
    }

    fn fact_within<V: ValueAttribute>(&self, value: Value, point: Point, steps: u8) -> V::Fact {
        let fact = match value {
            Value::Block(_) | Value::Metadata(_) => return V::Fact::worst(),
            _ if !V::fits(self.module, self.ty(value)) => return V::Fact::worst(),
            Value::Const(_) | Value::Global(_) => return V::of_constant(self.cx, self.func, value),
            Value::Arg(index) => self.cx.get::<V>(crate::Arg { func: self.func, index }.into()),
            Value::Inst(inst) if steps == 0 || matches!(self.body[inst].op, Op::Phi) => {
                self.cx.get::<V>(Position::Inst(self.func, inst))
            }
            Value::Inst(inst) => self.step::<V>(inst, point, steps - 1),
        };
        V::at_point(self, value, point, fact)
    }

    /// The fact of an instruction, from those of its operands at a point that it comes before.
    fn step<V: ValueAttribute>(&self, inst: Inst, point: Point, steps: u8) -> V::Fact {
        if !self.cx.sees(Look { func: self.func, inst, is_at_value: true }, true) {
            return V::Fact::best();
        }
        let own = V::of_inst(self, inst, &|operand| self.fact_within::<V>(operand, point, steps));
        let Some(call) = self.call(inst) else { return own };
        let result_attrs = || call.all_attrs(Slot::Return);
        let stated = V::stated(self.cx, self.func, self.body[inst].ty, call.attrs(Slot::Return));
        let has_range = || self.body.metadata.attachment(inst, MdKind::RANGE).is_some();
        if !V::ADMITS_POISON && (self.body[inst].flags.intersects(Flags::POISON_GENERATING) || has_range()) {
            return stated;
        }
        let own = if own == V::Fact::worst() || result_attrs().all(|attrs| V::outlasts(attrs, Source::Result(&call))) {
            own
        } else {
            V::Fact::worst()
        };
        stated.join(&own).or_prove(|| Source::Result(&call).fact_after::<V>(result_attrs().take(1))).or_prove(|| {
            // A function may return poison in place of its `returned` argument.
            let Some(index) = call.returned_arg().filter(|_| V::ADMITS_POISON) else { return V::Fact::worst() };
            let value = call.site.args[index as usize];
            let source = Source::Operand(self, value, inst);
            let outlasts =
                call.all_attrs(Slot::Param(index)).chain(result_attrs()).all(|attrs| V::outlasts(attrs, source));
            // The callee may have freed what the argument points to.
            let point = if point == inst.into() { self.after_return(inst) } else { point };
            if outlasts { self.fact_within::<V>(value, point, steps) } else { V::Fact::worst() }
        })
    }

    fn after_return(&self, call: Inst) -> Point {
        let normal_edge = || Point { inst: call, towards: self.body.successors(self.body.block_of(call)).next() };
        self.body.next_inst(call).map_or_else(normal_edge, Point::from)
    }
}

impl Position {
    /// The type of the value.
    pub fn ty(self, cache: &InformationCache<'_>) -> Type {
        match self {
            Self::Return(func) => cache.module.signature_of(func).ret,
            Self::Arg(arg) => cache.module.signature_of(arg.func).params[arg.index as usize],
            Self::Inst(func, inst) => cache.module[func].body.as_ref().expect("an instruction has a body")[inst].ty,
        }
    }

    /// The attributes of a result or parameter.
    pub fn attrs<'m>(self, cache: &InformationCache<'m>) -> Option<&'m Attrs> {
        let Target { func, call: None, slot } = self.into() else { return None };
        Some(cache.module.func_attrs(func, slot))
    }
}

/// What the uses of a parameter prove. They are not searched for a claim that no use can demand.
fn demanded_of<V: ValueAttribute>(cx: &Cx<'_>, arg: crate::Arg) -> V::Fact {
    if V::IS_DEMANDED { V::demanded(&cx.get::<Demands>(arg)) } else { V::Fact::worst() }
}

impl<V: ValueAttribute> Attribute for V {
    const NAME: &'static str = V::NAME;
    const STAGE: Stage = V::STAGE;
    const CHANGES: u8 = V::CHANGES;
    const IS_MONOTONE: bool = V::IS_MONOTONE;
    type At = Position;
    type Fact = V::Fact;

    fn known(cache: &InformationCache<'_>, at: Position) -> V::Fact {
        let ty = at.ty(cache);
        let attrs = at.attrs(cache).filter(|_| V::fits(cache.module, ty));
        attrs.map_or_else(Lattice::worst, |attrs| V::stated(cache, at.func(), ty, attrs))
    }

    fn applies(cache: &InformationCache<'_>, at: Position) -> bool {
        let is_provable = |attrs| cache.is_exact(at.func()) && !is_passed_in_memory(attrs);
        V::fits(cache.module, at.ty(cache)) && at.attrs(cache).is_none_or(is_provable)
    }

    fn update(cx: &Cx<'_>, at: Position) -> V::Fact {
        let code = || cx.body(at.func()).expect("the attribute applies only to definitions");
        match at {
            Position::Inst(_, inst) => {
                let code = code();
                if !matches!(code.body[inst].op, Op::Phi) {
                    return code.step::<V>(inst, inst.into(), MAX_STEPS);
                }
                let towards = Some(code.body.block_of(inst));
                let on_edge =
                    |(value, from)| code.fact::<V>(value, Point { inst: code.body.terminator(from), towards });
                let fact = V::Fact::meet_all(code.live_incoming(inst).map(on_edge));
                // A phi's flags may turn its value into poison.
                if code.body[inst].flags.is_empty() { fact } else { V::of_inst(&code, inst, &|_| fact.clone()) }
            }
            Position::Return(_) => {
                let code = code();
                let returned =
                    |(ret, value)| Source::Operand(&code, value, ret).fact_after::<V>(at.attrs(cx).into_iter());
                V::across(&code, Crossing::Return, V::Fact::meet_all(code.live_results().map(returned)))
            }
            // Its calls may be moved out from under the tests that their operands have passed.
            Position::Arg(arg) if cx.states(arg.func, Attr::Speculatable) => {
                cx.blame(|| Cause::Declaration(arg.func, "is speculatable, so its calls may be moved".to_owned()));
                V::Fact::worst()
            }
            Position::Arg(arg) => demanded_of::<V>(cx, arg).or_prove(|| {
                cx.meet_passed(arg, |passed| {
                    let Call { code, inst, .. } = &passed.call;
                    let source = Source::Operand(code, passed.value, *inst);
                    if !at.attrs(cx).is_none_or(|attrs| V::outlasts(attrs, source)) {
                        return V::Fact::worst();
                    }
                    let (slot, is_direct) = (Slot::Param(passed.index), passed.site.is_direct());
                    // A direct callee's attributes are the ones that were just checked.
                    let attrs = passed.call.all_attrs(slot).take(if is_direct { 1 } else { 2 });
                    let stated = V::stated(cx, code.func, code.ty(passed.value), passed.call.attrs(slot));
                    let crossing = if is_direct { Crossing::Call } else { Crossing::Callback };
                    V::across(code, crossing, stated.or_prove(|| source.fact_after::<V>(attrs)))
                })
            }),
        }
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, at: Position, fact: &V::Fact) {
        // What a copy in memory implies is spelled out, since LLVM does not infer it everywhere.
        let is_news = || *fact != Self::known(cx, at) || at.attrs(cx).is_some_and(is_passed_in_memory);
        if *fact != V::Fact::worst() && is_news() {
            V::write(cx, edits, at.into(), at.ty(cx), fact);
        }
    }

    fn describe(cache: &InformationCache<'_>, fact: &V::Fact) -> String {
        V::in_words(cache, fact)
    }

    fn claims() -> Vec<Claim<V::Fact>> {
        V::named_claims()
    }

    fn is_about(cache: &InformationCache<'_>, at: Position) -> bool {
        V::fits(cache.module, at.ty(cache)) && V::is_listed(at)
    }

    fn withheld(cx: &Cx<'_>, at: Position, fact: &V::Fact) -> Option<&'static str> {
        V::why_unwritten(cx, at.into(), fact)
    }
}
