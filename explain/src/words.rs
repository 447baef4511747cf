//! Positions, instructions and reasons in words.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use surmise_attributor::{Cause, Cx, Goal, Look, Position, Settled, Subject};
use surmise_ir::{Attr, Constant, Flags, Func, FunctionText, Global, Inst, ModuleText, Op, Value};

use crate::blame::{Root, Want};
use crate::escapes::{Escape, Escapes};
use crate::names::{demangle, short_name, symbol};
use crate::recursion::Recursion;
use crate::support::Support;
use crate::{Function, Kind, Site, Step};

/// How many members of a cycle a phrase names.
const MAX_MEMBERS: usize = 6;

/// A reason, before it is tied to a fact.
pub struct Phrase {
    pub kind: Kind,
    pub text: String,
    pub at: Option<(Func, Inst)>,
    pub cycle: Vec<String>,
}

impl Phrase {
    pub fn new(kind: Kind, text: impl Into<String>, at: Option<(Func, Inst)>) -> Self {
        Self { kind, text: text.into(), at, cycle: Vec::new() }
    }

    /// `start`, and then the way round `members`.
    pub fn around(start: &str, members: Vec<String>, at: Option<(Func, Inst)>) -> Self {
        let mut shown: Vec<_> = members.iter().take(MAX_MEMBERS).cloned().collect();
        shown.extend((members.len() > MAX_MEMBERS).then(|| format!("({} more)", members.len() - MAX_MEMBERS)));
        shown.extend(members.first().cloned());
        Self { kind: Kind::Cycle, text: format!("{start} {}", shown.join(" -> ")), at, cycle: members }
    }
}

pub struct Words<'a> {
    pub cx: &'a Cx<'a>,
    module_text: ModuleText<'a>,
    texts: RefCell<FxHashMap<Func, Rc<FunctionText<'a>>>>,
    names: RefCell<FxHashMap<Global, String>>,
}

fn place(look: Look) -> (Func, Inst) {
    (look.func, look.inst)
}

impl<'a> Words<'a> {
    pub fn new(cx: &'a Cx<'a>) -> Self {
        let (texts, names) = Default::default();
        Self { cx, module_text: cx.module.text(), texts, names }
    }

    pub fn text(&self, func: Func) -> Rc<FunctionText<'a>> {
        self.texts.borrow_mut().entry(func).or_insert_with(|| Rc::new(self.module_text.function(func))).clone()
    }

    pub fn name(&self, global: impl Into<Global>) -> String {
        let global = global.into();
        let name = || match self.cx.module.name(global) {
            [] => self.module_text.global(global).to_string(),
            name => short_name(&String::from_utf8_lossy(name)),
        };
        self.names.borrow_mut().entry(global).or_insert_with(name).clone()
    }

    pub fn position(&self, subject: &Subject) -> String {
        match *subject {
            Subject::Func(func) => self.name(func),
            Subject::Value(position) => match (position.value(), position.func()) {
                (Some(value), func) => format!("{} of {}", self.text(func).value(value), self.name(func)),
                (None, func) => format!("the result of {}", self.name(func)),
            },
            Subject::Var(var) => self.name(var),
            Subject::Callees(set) => format!("one of {} callees", set.members(self.cx.module).count()),
            Subject::Other(ref text) => text.clone(),
        }
    }

    pub fn function(&self, id: Func) -> Function {
        let name = symbol(self.cx.module, id);
        let location = surmise_ipo::Subject::from(id).locate(self.cx.module);
        Function { id, display: demangle(&name), name, location }
    }

    fn site(&self, id @ (func, inst): (Func, Inst)) -> Site {
        Site {
            id,
            function: symbol(self.cx.module, func),
            instruction: self.text(func).inst(inst).to_string(),
            location: surmise_ipo::Subject::from(id).locate(self.cx.module),
        }
    }

    /// What a goal asks, in words that may follow "is" or "is not".
    pub fn claim(&self, Want { fact, goal }: Want) -> String {
        let fact = self.cx.settled(fact);
        match goal {
            Goal::Same => fact.describe(),
            Goal::Better if fact.holds() => format!("better than {}", fact.describe()),
            Goal::Better => fact.family().to_owned(),
            Goal::Claim(index) => fact.claims()[usize::from(index)].names[0].to_owned(),
        }
    }

    pub fn step(&self, depth: usize, want: Want, phrase: Phrase) -> Step {
        self.step_about(depth, &self.cx.settled(want.fact).subject(), self.claim(want), phrase)
    }

    pub fn step_about(&self, depth: usize, subject: &Subject, claim: String, phrase: Phrase) -> Step {
        let Phrase { kind, text, at, cycle } = phrase;
        let (position, function) = (self.position(subject), subject.func().map(|func| self.function(func)));
        Step { depth, position, function, claim, kind, text, site: at.map(|at| self.site(at)), cycle }
    }

    /// How a fact comes to read `input`. The phrase ends in the input's position.
    pub fn link(&self, fact: Settled<'_>, input: Settled<'_>, at: Option<Look>) -> Phrase {
        let (own, other) = (fact.subject(), input.subject());
        if own == other {
            return Phrase::new(Kind::Fact, format!("depends on its fact for {}", input.family()), None);
        }
        let callee = at.and_then(|at| self.callee(at.func, at.inst));
        let is_callee = callee.is_some() && callee == other.func();
        let is_caller = callee.is_some() && callee == own.func() && at.map(|at| at.func) == other.func();
        let is_alike = fact.family() == input.family();
        let verb = match (&own, &other) {
            (Subject::Callees(_), _) => "may be",
            (Subject::Func(_), Subject::Callees(_)) => "calls",
            (Subject::Func(_), Subject::Func(_)) if is_callee => "calls",
            (Subject::Func(_), Subject::Func(_)) if is_caller => "is called by",
            (Subject::Func(_), Subject::Value(Position::Arg(_))) if is_callee => "passes a value to",
            (Subject::Value(_), Subject::Callees(_)) if at.is_some_and(|at| at.is_at_value) => "comes from",
            (
                Subject::Value(Position::Arg(_)),
                Subject::Value(Position::Arg(_)) | Subject::Func(_) | Subject::Callees(_),
            ) if (is_callee || other.func().is_none()) && !is_caller && !at.is_some_and(|at| at.is_at_value) => {
                "is passed to"
            }
            (Subject::Value(_), Subject::Value(_)) if is_alike && !(is_callee && is_caller) => "comes from",
            _ => "depends on",
        };
        Phrase::new(Kind::Fact, format!("{verb} {}", self.position(&other)), at.map(place))
    }

    pub fn support(&self, fact: Settled<'_>, support: Support) -> Phrase {
        match support {
            Support::Stated => Phrase::new(Kind::Declaration, "is declared so", None),
            Support::Input(read) => self.link(fact, self.cx.settled(read.input), read.at),
            Support::Instruction(look) => self.instruction(&fact.subject(), look),
            Support::Dead(look) => Phrase::new(Kind::Instruction, "is spared code that never runs", Some(place(look))),
            Support::Body => Phrase::new(Kind::Body, "has nothing in its code against it", None),
        }
    }

    pub fn root(&self, fact: Settled<'_>, root: &Root) -> Phrase {
        self.root_of(&fact.subject(), fact, root)
    }

    /// The same as a phrase about `subject`.
    pub fn root_of(&self, subject: &Subject, fact: Settled<'_>, root: &Root) -> Phrase {
        match root {
            Root::Culprit(look) => self.instruction(subject, *look),
            Root::Told(cause, at) => self.cause(subject, cause, at.map(place)),
            Root::Widened => {
                Phrase::new(Kind::Limit, "changed too often for the solver's limit, and was widened", None)
            }
            Root::Denied => Phrase::new(Kind::Limit, format!("is not looked at: {} is denied", fact.family()), None),
            Root::Circle(members) => {
                let members = members.iter().map(|&member| self.position(&self.cx.settled(member).subject()));
                let start = if fact.rises() { "has no proof but the cycle" } else { "loses it around the cycle" };
                Phrase::around(start, members.collect(), None)
            }
            Root::Unknown => Phrase::new(Kind::Unknown, format!("is refused by the rule for {}", fact.family()), None),
        }
    }

    fn cause(&self, subject: &Subject, cause: &Cause, at: Option<(Func, Inst)>) -> Phrase {
        let of = |func: Func, text: String| match subject {
            Subject::Func(own) if *own == func => text,
            _ if subject.func() == Some(func) => format!("belongs to a function that {text}"),
            _ => format!("depends on {}, which {text}", self.name(func)),
        };
        match *cause {
            Cause::Instruction(func, inst, ref text) => Phrase::new(Kind::Instruction, text, Some((func, inst))),
            Cause::Declaration(func, ref text) => Phrase::new(Kind::Declaration, of(func, text.clone()), None),
            Cause::Limit(ref text) => Phrase::new(Kind::Limit, text, at),
            Cause::NoExactBody(func) => {
                let (kind, text) = self.inexact(func);
                Phrase::new(kind, of(func, text), at)
            }
            Cause::UnknownCallers(func) => {
                let phrase = self.unknown_callers(func);
                Phrase { text: of(func, phrase.text), ..phrase }
            }
            Cause::Loop(func, header) => {
                let (body, index) = self.cx.indexed(func).expect("a loop is in a body");
                let label = format!("{} of {}", self.text(func).value(header), self.name(func));
                let end = body.terminator(index.cfg.latches(header).next().unwrap_or(header));
                let text = of(func, format!("has a loop at {} that may not end", self.text(func).value(header)));
                Phrase { cycle: vec![label], ..Phrase::new(Kind::Cycle, text, Some((func, end))) }
            }
            Cause::MayRecurse(func) | Cause::Recurses(func) => {
                let phrase = Recursion::of(self.cx, cause).group(self, func);
                Phrase { text: of(func, phrase.text), ..phrase }
            }
        }
    }

    fn inexact(&self, func: Func) -> (Kind, String) {
        let (cx, linkage) = (self.cx, self.cx.module[func].header.linkage);
        let stated = |attr| cx.states(func, attr);
        let declared = |text: &str| (Kind::Declaration, text.to_owned());
        match () {
            () if cx.module[func].body.is_none() => declared("is only declared, and does not promise it"),
            () if stated(Attr::OptNone) => declared("is optnone, so its body is left alone"),
            () if stated(Attr::Naked) => declared("is naked, so its body does not show what it does"),
            () if stated(Attr::PresplitCoroutine) => declared("is a coroutine that is not yet split"),
            () if !cx.may_edit(func) => (Kind::Limit, "is outside the slice that is solved".to_owned()),
            () if stated(Attr::NoBuiltin) => declared("is nobuiltin, so a call may get the library's in its place"),
            () if linkage.is_odr() => (Kind::Linkage, format!("is {linkage}, so a less optimized copy may run")),
            () if linkage.is_interposable() => (Kind::Linkage, format!("is {linkage}, so the linker may replace it")),
            () => (Kind::Linkage, "is not dso_local, so the loader may replace it".to_owned()),
        }
    }

    fn unknown_callers(&self, func: Func) -> Phrase {
        let linkage = self.cx.module[func].header.linkage;
        if !self.cx.is_exact(func) {
            let (kind, text) = self.inexact(func);
            return Phrase::new(kind, text, None);
        }
        if !linkage.is_local() {
            return Phrase::new(Kind::Linkage, format!("is {linkage}, so other modules may call it"), None);
        }
        match self.cx.entry::<Escapes>().of(func) {
            Some(Escape::Inst(user, inst)) => Phrase::new(
                Kind::Instruction,
                format!("has its address taken in {}", self.name(user)),
                Some((user, inst)),
            ),
            Some(Escape::Global(holder)) => {
                Phrase::new(Kind::Declaration, format!("has its address kept by {}", self.name(holder)), None)
            }
            None => Phrase::new(Kind::Linkage, "may get callers that the module does not show yet", None),
        }
    }

    fn callee(&self, func: Func, inst: Inst) -> Option<Func> {
        let site = self.cx.module[func].body.as_ref()?.call_site(self.cx.module, inst)?;
        self.cx.resolve(&site, site.callee)
    }

    /// What a call calls, as the object of a phrase.
    pub fn target(&self, func: Func, inst: Inst) -> Option<String> {
        let module = self.cx.module;
        let site = module[func].body.as_ref()?.call_site(module, inst)?;
        Some(match (self.callee(func, inst), site.callee, module.as_constant(site.callee)) {
            (Some(callee), ..) => self.name(callee),
            (_, Value::Global(Global::Func(callee)), _) => format!("{} as another type", self.name(callee)),
            (_, Value::Global(alias), _) => format!("the replaceable alias {}", self.name(alias)),
            (_, _, Some(Constant::Asm(_))) => "inline assembly".to_owned(),
            _ => "an unknown function".to_owned(),
        })
    }

    /// What an instruction has to do with a subject.
    fn instruction(&self, subject: &Subject, look @ Look { func, inst, is_at_value }: Look) -> Phrase {
        let body = self.cx.module[func].body.as_ref().expect("an instruction is in a body");
        let (op, text) = (body[inst].op, self.text(func));
        let volatile = if body[inst].flags.contains(Flags::VOLATILE) { "volatile " } else { "" };
        let is_atomic = matches!(op, Op::Load(access) | Op::Store(access) if access.ordering.is_some());
        let noun = format!("{volatile}{}{}", if is_atomic { "atomic " } else { "" }, op.keyword());
        let noun = format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" });
        let (module, is_plain) = (self.cx.module, volatile.is_empty() && !is_atomic);
        let is_own_call = subject.func().is_some() && self.callee(func, inst) == subject.func();
        let phrase = match (subject, self.target(func, inst), body.operands(inst)) {
            (Subject::Value(position), _, operands) if *position == Position::Inst(func, inst) && op == Op::Phi => {
                let mut constants: Vec<_> = operands.iter().filter(|operand| operand.is_constant()).collect();
                constants.dedup();
                let constants: Vec<_> =
                    constants.iter().take(MAX_MEMBERS).map(|&&each| text.value(each).to_string()).collect();
                if constants.is_empty() { "is a phi".to_owned() } else { format!("may be {}", constants.join(" or ")) }
            }
            (Subject::Value(position), None, _) if *position == Position::Inst(func, inst) => format!("is {noun}"),
            (Subject::Value(_), Some(target), _) if is_at_value => format!("comes from a call of {target}"),
            (Subject::Value(_), None, _) if is_at_value => format!("comes from {noun}"),
            (_, None, _) if is_at_value => format!("depends on {noun}"),
            (Subject::Value(Position::Arg(arg)), _, operands) if is_own_call && subject.func() != Some(func) => {
                format!("is given {} by {}", text.value(operands[arg.index as usize]), self.name(func))
            }
            (Subject::Func(_), ..) if is_own_call && subject.func() != Some(func) => {
                format!("is called by {}", self.name(func))
            }
            (Subject::Value(Position::Arg(_)), Some(target), _) => format!("reaches a call of {target}"),
            (Subject::Value(Position::Arg(arg)), None, operands) => match op {
                Op::Ret => "is returned".to_owned(),
                Op::ICmp(_) => "is compared".to_owned(),
                Op::Load(_) if is_plain => "is read through".to_owned(),
                Op::Store(_) if operands[0] == Value::Arg(arg.index) => "is stored to memory".to_owned(),
                Op::Store(_) if is_plain && !module.is_ptr(module.type_of(body, operands[0])) => {
                    "is written through".to_owned()
                }
                _ => format!("is used by {noun}"),
            },
            (Subject::Value(_), None, &[value]) if op == Op::Ret => format!("may be {}", text.value(value)),
            (_, Some(target), _) => format!("calls {target}"),
            (_, None, &[value]) if op == Op::Ret => format!("returns {}", text.value(value)),
            _ if op == Op::Ret => "returns".to_owned(),
            _ if is_plain && matches!(op, Op::Load(_)) => "reads memory".to_owned(),
            _ if is_plain && matches!(op, Op::Store(_)) => "writes memory".to_owned(),
            _ => format!("has {noun}"),
        };
        Phrase::new(Kind::Instruction, phrase, Some(place(look)))
    }
}
