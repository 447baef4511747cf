//! What the user of an attributor pass may choose, and how the pass is held to it.

use rustc_hash::FxHashSet;
use surmise_attributor::Settings;
use surmise_ir::{Attr, Attrs, Func, Linkage, Module, Slot};

use super::{Attributor, Session, Unsound, wrappers};
use crate::{Context, Parameter, names};

/// The parameters of the attributor passes. A name that does not exist makes the pass fail.
///
/// ```
/// use surmise_ipo::{Attributor, Context, Options, Pass};
///
/// let mut module = surmise_ir::read(b"define void @f() { ret void }")?;
/// let options = Options { allow: vec!["nounwind".to_owned()], ..Options::default() };
/// Attributor { options, ..Attributor::default() }.run(&mut module, &mut Context::default())?;
/// assert!(module.to_string().contains("{ nounwind }"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Unless empty, the only [attributes](Attributor::attributes) and [rewrites](Attributor::REWRITES) that run.
    pub allow: Vec<String>,
    /// Attributes and rewrites that do not run.
    pub deny: Vec<String>,
    /// Unless empty, the only functions that are looked into and changed.
    pub allow_functions: Vec<String>,
    /// Functions that are neither looked into nor changed.
    pub deny_functions: Vec<String>,
    /// Whether a body that the linker may replace moves to an internal function, which the old one calls.
    pub shallow_wrappers: bool,
    /// Whether calls of an `_odr` or `available_externally` function go to a private copy of it.
    pub deep_wrappers: bool,
    /// Whether no fact comes from callers, and no function is removed or gets a new signature, as in the `-cgscc` passes.
    pub bottom_up: bool,
}

const KEYS: [&str; 6] = ["allow", "deny", "allow-function", "deny-function", "shallow-wrappers", "deep-wrappers"];

type Failure = Box<dyn std::error::Error + Send + Sync>;

impl Options {
    pub(crate) fn with_parameters(&self, parameters: &[Parameter<'_>]) -> Result<Self, String> {
        let mut options = self.clone();
        for parameter in parameters {
            match parameter.key {
                "allow" => options.allow.extend(parameter.list()?),
                "deny" => options.deny.extend(parameter.list()?),
                "allow-function" => options.allow_functions.extend(parameter.list()?),
                "deny-function" => options.deny_functions.extend(parameter.list()?),
                "shallow-wrappers" => options.shallow_wrappers = parameter.flag()?,
                "deep-wrappers" => options.deep_wrappers = parameter.flag()?,
                _ => return Err(parameter.unknown(&KEYS)),
            }
        }
        options.denied(&Settings::default())?;
        Ok(options)
    }

    pub(crate) fn parameters(&self) -> Vec<String> {
        let lists = KEYS.into_iter().zip([&self.allow, &self.deny, &self.allow_functions, &self.deny_functions]);
        let flags = [("shallow-wrappers", self.shallow_wrappers), ("deep-wrappers", self.deep_wrappers)];
        let lists =
            lists.filter(|(_, names)| !names.is_empty()).map(|(key, names)| format!("{key}={}", names.join(",")));
        lists.chain(flags.into_iter().filter(|&(_, is_on)| is_on).map(|(key, _)| key.to_owned())).collect()
    }

    /// Takes `steps` in a session that keeps to the options.
    pub(crate) fn run(
        &self,
        module: &mut Module,
        cx: &mut Context,
        settings: &Settings,
        steps: impl FnOnce(&mut Session<'_>) -> Result<(), Unsound>,
    ) -> Result<(), Failure> {
        let settings = Settings { denied: self.denied(settings)?, ..settings.clone() };
        // Every attribute and rewrite keeps out of an `optnone` body, so that is how they are told.
        let skipped = self.skipped_functions(module)?;
        change_attrs(module, &skipped, |attrs| attrs.add(Attr::OptNone));
        let outcome = self.run_in(&mut Session::new(module, cx, &settings), steps);
        change_attrs(module, &skipped, |attrs| attrs.remove(Attr::OptNone));
        Ok(outcome?)
    }

    fn run_in(
        &self,
        session: &mut Session<'_>,
        steps: impl FnOnce(&mut Session<'_>) -> Result<(), Unsound>,
    ) -> Result<(), Unsound> {
        if self.deep_wrappers {
            wrappers::add_deep(session)?;
        }
        if self.shallow_wrappers {
            wrappers::add_shallow(session)?;
        }
        let linkages = if self.bottom_up { expose_functions(session.module) } else { Vec::new() };
        let outcome = steps(session);
        for (func, linkage, dso_local) in linkages {
            let header = &mut session.module[func].header;
            (header.linkage, header.dso_local) = (linkage, dso_local);
        }
        outcome
    }

    /// The names of all that must not run.
    fn denied(&self, settings: &Settings) -> Result<Vec<String>, String> {
        let known: Vec<&str> =
            Attributor::attributes().into_iter().chain(Attributor::REWRITES.iter().copied()).collect();
        if let Some(name) = self.allow.iter().chain(&self.deny).find(|name| !known.contains(&name.as_str())) {
            return Err(names::unknown("attribute or rewrite", name, known));
        }
        let left_out =
            known.into_iter().map(str::to_owned).filter(|name| !self.allow.is_empty() && !self.allow.contains(name));
        Ok(left_out.chain(self.deny.iter().chain(&settings.denied).cloned()).collect())
    }

    /// The definitions that the lists leave out, and that are not `optnone` already.
    fn skipped_functions(&self, module: &Module) -> Result<Vec<Func>, String> {
        let find = |name: &String| {
            let all = module.funcs().filter_map(|func| str::from_utf8(module.name(func)).ok());
            module.func(name).ok_or_else(|| names::unknown("function", name, all))
        };
        let allowed: FxHashSet<Func> = self.allow_functions.iter().map(find).collect::<Result<_, _>>()?;
        let denied: FxHashSet<Func> = self.deny_functions.iter().map(find).collect::<Result<_, _>>()?;
        let is_skipped = |func: &Func| denied.contains(func) || !allowed.is_empty() && !allowed.contains(func);
        Ok(module
            .bodies()
            .map(|(func, _)| func)
            .filter(is_skipped)
            .filter(|&func| !module.has_attr(func, Attr::OptNone))
            .collect())
    }
}

fn change_attrs(module: &mut Module, funcs: &[Func], change: fn(&mut Attrs)) {
    for &func in funcs {
        module[func].attrs = module.change_attrs(module[func].attrs, Slot::Function, change);
    }
}

/// Gives each function a linkage that proves as much about its body, but has callers that nobody sees and so keeps
/// it as it is called. Returns the old ones.
fn expose_functions(module: &mut Module) -> Vec<(Func, Linkage, bool)> {
    let discardable = module.functions.iter_mut().filter(|(_, function)| function.header.linkage.is_discardable());
    let exposed = discardable.map(|(func, function)| {
        let header = &mut function.header;
        let old = (func, header.linkage, header.dso_local);
        header.dso_local |= header.linkage.is_local();
        header.linkage = match header.linkage {
            Linkage::LinkOnce => Linkage::Weak,
            linkage if linkage.is_odr() => Linkage::WeakOdr,
            _ => Linkage::External,
        };
        old
    });
    exposed.collect()
}
