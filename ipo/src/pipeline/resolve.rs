//! Gives each name in pipeline text its meaning, and each of LLVM's passes the adaptors that it needs.

use std::ops::Range;
use std::sync::Arc;

use super::batch::Piece;
use super::settings;
use crate::builder::{self, Recipe};
use crate::grammar::{self, Element};
use crate::{LlvmName, Parameter, Pass, PipelineError, Registry, Role, Unit, names};

/// How many passes a pipeline may have once each `repeat` is written out.
const MAX_PASSES: usize = 20_000;
const ADAPTORS: [&str; 8] = ["module", "coro-cond", "cgscc", "devirt", "function", "loop", "loop-mssa", "repeat"];

/// A pass with the place of its name, or passes of LLVM's.
pub(super) enum Node {
    Ours(Arc<dyn Pass>, Range<usize>),
    Llvm(Piece),
}

enum Meaning<'r> {
    /// It holds passes on this unit.
    Adaptor(Unit),
    Ours(Arc<dyn Pass>),
    Built(Recipe),
    Llvm(&'r LlvmName),
    /// `require<>` or `invalidate<>` of an analysis of LLVM's.
    CacheControl(&'static str),
}

pub(super) struct Resolver<'r> {
    registry: &'r Registry,
    room: usize,
    /// Whether the text is the builder's, in which a pipeline that is built in turn would never end.
    is_building: bool,
}

type Nodes = Result<Vec<Node>, PipelineError>;

impl<'r> Resolver<'r> {
    pub fn new(registry: &'r Registry) -> Self {
        Self { registry, room: MAX_PASSES, is_building: false }
    }

    /// As in LLVM, the first pass picks an adaptor for those after it. Where one does not fit, that adaptor ends.
    pub fn pipeline(&mut self, text: &str) -> Nodes {
        let elements = grammar::parse(text)?;
        let elements = self.unroll(&elements)?;
        let Some(first) = elements.first() else { return Ok(Vec::new()) };
        let unit = self.meaning(first, Unit::Module)?.1;
        let fits = |element: &&&Element<'_>| {
            unit > Unit::Module
                && matches!(self.meaning(element, unit), Ok((meaning, _)) if !matches!(meaning, Meaning::Ours(_)))
        };
        let (leading, rest) = elements.split_at(elements.iter().take_while(fits).count());
        let leading = self.each(leading, unit)?;
        let mut nodes = adapt(leading, unit, Unit::Module, first)?;
        nodes.extend(self.each(rest, Unit::Module)?);
        Ok(nodes)
    }

    /// The names as LLVM takes them, or `None` for its default ones.
    pub fn alias_analyses(&self, text: &str) -> Result<Option<String>, PipelineError> {
        if text.trim() == "default" {
            return Ok(None);
        }
        let known = || self.registry.llvm_names().filter(|name| name.role == Role::AliasAnalysis).map(|name| name.name);
        let check = |element: &Element<'_>| match known().find(|&name| name == element.head && element.nested.is_none())
        {
            Some(name) => Ok(name),
            None => Err(element.error(names::unknown("alias analysis", element.head, known()))),
        };
        Ok(Some(grammar::parse(text)?.iter().map(check).collect::<Result<Vec<_>, _>>()?.join(",")))
    }

    /// The elements, with each `repeat` written out. Recurses no deeper than the grammar lets lists nest.
    fn unroll<'e, 't>(&mut self, elements: &'e [Element<'t>]) -> Result<Vec<&'e Element<'t>>, PipelineError> {
        let mut unrolled = Vec::new();
        for element in elements {
            let (body, times) = match (element.name, &element.nested) {
                ("repeat", Some(nested)) => (self.unroll(nested)?, count(element, 1)?),
                _ => (vec![element], 1),
            };
            let too_long = || element.error(format!("the pipeline has more than {MAX_PASSES} passes"));
            let added =
                body.len().saturating_mul(times - usize::from(element.name == "repeat" && element.nested.is_some()));
            self.room = self.room.checked_sub(added).ok_or_else(too_long)?;
            unrolled.extend(body.repeat(times));
        }
        Ok(unrolled)
    }

    fn list(&mut self, elements: &[Element<'_>], context: Unit) -> Nodes {
        let elements = self.unroll(elements)?;
        self.each(&elements, context)
    }

    /// What stands for the elements among passes on `context`.
    fn each(&mut self, elements: &[&Element<'_>], context: Unit) -> Nodes {
        let mut nodes = Vec::new();
        for element in elements {
            let (meaning, unit) = self.meaning(element, context)?;
            let own = match (meaning, &element.nested) {
                (Meaning::Adaptor(inner), Some(nested)) => {
                    let head = adaptor_head(element, context)?;
                    let held = self.list(nested, inner)?;
                    let only_groups = inner == unit && !["coro-cond", "devirt"].contains(&element.name);
                    if only_groups { held } else { enclose(&head, held, element)? }
                }
                (Meaning::Adaptor(_), None) => {
                    return Err(element.error(format!("expected passes in '{}(...)'", element.name)));
                }
                (_, Some(_)) => return Err(element.error(format!("pass '{}' takes no nested passes", element.name))),
                (Meaning::Ours(pass), None) => ours(pass, element, &nodes)?,
                (Meaning::Built(recipe), None) => self.build(recipe, element)?,
                (Meaning::Llvm(pass), None) => vec![Node::Llvm(self.llvm(pass, element)?)],
                (Meaning::CacheControl(name), None) => vec![Node::Llvm(cache_control(name, element))],
            };
            nodes.extend(adapt(own, unit, context, element)?);
        }
        Ok(nodes)
    }

    /// What a name means among passes on `context`, and the unit of the list that it can stand in as it is.
    fn meaning(&self, element: &Element<'_>, context: Unit) -> Result<(Meaning<'r>, Unit), PipelineError> {
        let registry = self.registry;
        let forced = element.name.strip_prefix("llvm::");
        let name = forced.unwrap_or(element.name);
        let subject = element.parameters.unwrap_or_default().trim();
        // What a printer or a verifier looks at is part of its name.
        let in_full = format!("{name}<{subject}>");
        let name = if ["print", "verify"].contains(&name) && !subject.is_empty() { &in_full } else { name };
        let llvm = |role, name: &str| -> Vec<_> {
            let named = registry.llvm_names().filter(|known| known.role == role && known.name == name);
            named.map(|known| (known, known.unit.min(Unit::Loop))).collect()
        };
        let mut choices = Vec::new();
        if let Some((inner, unit)) = adaptor(element.name, context) {
            choices.push((Meaning::Adaptor(inner), unit));
        } else if let Some(control) = ["require", "invalidate"].into_iter().find(|&control| control == name) {
            let own = registry.cache_control(control, subject).filter(|_| forced.is_none());
            choices.extend(own.map(|pass| (Meaning::Ours(Arc::new(pass)), Unit::Module)));
            let units = llvm(Role::Analysis, subject).into_iter().map(|(_, unit)| unit);
            let units = units.chain((subject == "all" && control == "invalidate").then_some(context));
            choices.extend(units.map(|unit| (Meaning::CacheControl(control), unit)));
            if choices.is_empty() {
                let known = registry.llvm_names().filter(|known| known.role == Role::Analysis).map(|known| known.name);
                let known = registry.analyses().map(|(name, _)| name).chain(known);
                return Err(element.error(names::unknown("analysis", subject, known)));
            }
        } else {
            let namesakes = llvm(Role::Pass, name);
            if !name.contains('<') {
                let unit = namesakes.iter().map(|&(_, unit)| unit).min();
                if let Some(pass) = registry.get(element.name) {
                    let unit = unit.unwrap_or(pass.unit()).min(Unit::Loop);
                    choices.push((Meaning::Ours(pass), unit));
                } else if let (Some(recipe), Some(unit)) = (Recipe::named(element.name), unit) {
                    choices.push((Meaning::Built(recipe), unit));
                }
            }
            choices.extend(namesakes.into_iter().map(|(pass, unit)| (Meaning::Llvm(pass), unit)));
        }
        let Some((first, outer)) = choices.first() else { return Err(element.error(self.unknown(name))) };
        let misfit = match first {
            Meaning::Ours(_) => format!("pass '{name}' runs on a {outer}, between LLVM's passes"),
            _ => format!("'{name}' stands among {outer} passes"),
        };
        let fitting = choices.into_iter().filter(|&(_, unit)| unit >= context).min_by_key(|&(_, unit)| unit);
        fitting.ok_or_else(|| element.error(format!("{misfit}, and cannot run inside LLVM's {context} walk")))
    }

    fn unknown(&self, name: &str) -> String {
        let known = self.registry.pass_names().chain(ADAPTORS).chain(["require", "invalidate"]);
        match self.registry.refusal(name) {
            Some(reason) => format!("pass '{name}' {reason}"),
            None => names::unknown("pass", name, known.filter(|known| known.contains('<') == name.contains('<'))),
        }
    }

    fn llvm(&self, pass: &LlvmName, element: &Element<'_>) -> Result<Piece, PipelineError> {
        let typed = if pass.name.contains('<') { element.more_parameters } else { element.parameters };
        let applied = settings::apply(pass, typed, &self.registry.profile);
        let (text, needs) = applied.map_err(|message| element.error(message))?;
        Ok(Piece { text, spelling: element.head.to_owned(), needs, names: vec![pass.name] })
    }

    fn build(&mut self, recipe: Recipe, element: &Element<'_>) -> Nodes {
        if std::mem::replace(&mut self.is_building, true) {
            return Err(element.error(format!("an extension point cannot hold '{}'", element.name)));
        }
        let text = builder::build(recipe, element.parameters.unwrap_or_default().trim(), self.registry);
        let text = text.map_err(|message| element.error(message))?;
        let nodes = grammar::parse(&text).and_then(|elements| self.list(&elements, recipe.unit()));
        self.is_building = false;
        let mut nodes = nodes.map_err(|error| element.error(format!("in '{}': {}", element.head, error.message)))?;
        for node in &mut nodes {
            if let Node::Ours(_, span) = node {
                *span = element.span();
            }
        }
        Ok(nodes)
    }
}

/// For the name of an adaptor: the unit of the passes in it, and that of the list that it can stand in.
fn adaptor(name: &str, context: Unit) -> Option<(Unit, Unit)> {
    Some(match name {
        "module" | "coro-cond" => (Unit::Module, Unit::Module),
        "cgscc" => (Unit::Cgscc, context.min(Unit::Cgscc)),
        "devirt" => (Unit::Cgscc, Unit::Cgscc),
        "function" => (Unit::Function, context.min(Unit::Function)),
        "loop" | "loop-mssa" => (Unit::Loop, context.max(Unit::Function)),
        "repeat" => (context, context),
        _ => return None,
    })
}

/// The adaptor with its parameters, once those are checked.
fn adaptor_head(element: &Element<'_>, context: Unit) -> Result<String, PipelineError> {
    let name = element.name;
    let parameters = Parameter::split(element.parameters.unwrap_or_default());
    let check = |parameter: &Parameter<'_>| match (name, parameter.key) {
        ("function", "no-rerun") if context != Unit::Cgscc => Err("'no-rerun' needs a cgscc walk around it".to_owned()),
        ("function", "eager-inv" | "no-rerun") => parameter.flag().map(|_| parameter.key.to_owned()),
        ("function", _) => Err(parameter.unknown(&["eager-inv", "no-rerun"])),
        _ => Err(format!("'{name}' takes no parameters")),
    };
    match name {
        "devirt" => Ok(format!("devirt<{}>", count(element, 0)?)),
        _ if parameters.is_empty() => Ok(name.to_owned()),
        _ => match parameters.iter().map(check).collect::<Result<Vec<_>, _>>() {
            Ok(keys) => Ok(format!("{name}<{}>", keys.join(";"))),
            Err(message) => Err(element.error(message)),
        },
    }
}

/// The `N` of `name<N>`.
fn count(element: &Element<'_>, least: u16) -> Result<usize, PipelineError> {
    let count = element.parameters.and_then(|text| text.trim().parse::<u16>().ok()).filter(|&count| count >= least);
    let bad = || element.error(format!("expected a count from {least} to {} in '{}<N>'", u16::MAX, element.name));
    count.map(usize::from).ok_or_else(bad)
}

fn ours(mut pass: Arc<dyn Pass>, element: &Element<'_>, before: &[Node]) -> Nodes {
    let is_cache_control = ["require", "invalidate"].contains(&element.name);
    if let Some(text) = element.parameters.filter(|text| !is_cache_control && !text.trim().is_empty()) {
        pass = pass.with_parameters(&Parameter::split(text)).map_err(|message| element.error(message))?;
    }
    // After a pass of LLVM's, only its analyses are cached.
    if is_cache_control && pass.parameters() == ["all"] && matches!(before.last(), Some(Node::Llvm(_))) {
        return Ok(vec![Node::Llvm(cache_control("invalidate", element))]);
    }
    Ok(vec![Node::Ours(pass, element.span())])
}

fn cache_control(control: &'static str, element: &Element<'_>) -> Piece {
    let text = format!("{control}<{}>", element.parameters.unwrap_or_default().trim());
    Piece { text, spelling: element.head.to_owned(), names: vec![control], ..Piece::default() }
}

/// Puts passes on `unit` in the adaptors that let them stand among passes on `context`.
fn adapt(mut nodes: Vec<Node>, unit: Unit, context: Unit, element: &Element<'_>) -> Nodes {
    for step in [Unit::Loop, Unit::Function, Unit::Cgscc] {
        if context < step && (step == unit || (step, unit) == (Unit::Function, Unit::Loop)) {
            nodes = enclose(step.name(), nodes, element)?;
        }
    }
    Ok(nodes)
}

/// Puts LLVM's passes in the adaptor `head`. A pass of ours splits it in two, where that keeps its meaning.
fn enclose(head: &str, nodes: Vec<Node>, element: &Element<'_>) -> Nodes {
    let holds = |names: &[&str]| {
        nodes
            .iter()
            .any(|node| matches!(node, Node::Llvm(piece) if piece.names.iter().any(|name| names.contains(name))))
    };
    let walk = match head {
        "loop" | "loop-mssa" => Some("loop walk"),
        "coro-cond" => Some("coro-cond"),
        _ => (head.starts_with("devirt") || holds(&["inline"])).then_some("inliner walk"),
    };
    // These two abort without MemorySSA.
    let head = if head == "loop" && holds(&["licm", "lnicm"]) { "loop-mssa" } else { head };
    let (mut enclosed, mut pieces) = (Vec::new(), Vec::new());
    for node in nodes.into_iter().map(Some).chain([None]) {
        match (node, walk) {
            (Some(Node::Llvm(piece)), _) => pieces.push(piece),
            (Some(Node::Ours(pass, span)), Some(walk)) => {
                let message = format!(
                    "pass '{}' runs between LLVM's passes, and cannot run inside LLVM's {walk}; put it before or after",
                    pass.name()
                );
                return Err(PipelineError { message, span });
            }
            (ours, _) => {
                if !pieces.is_empty() {
                    let piece = Piece::nest(head, &std::mem::take(&mut pieces));
                    enclosed.push(Node::Llvm(piece.map_err(|message| element.error(message))?));
                }
                enclosed.extend(ours);
            }
        }
    }
    Ok(enclosed)
}
