//! The pass `internalize`: the module is the whole program, so most of its symbols need no name outside.

mod roots;

use std::sync::Arc;

pub(crate) use roots::is_entry_point;
use rustc_hash::FxHashSet;
use surmise_ir::{Comdat, Global, Linkage, Module, Value, Visibility};

use crate::{Context, Parameter, Parts, Pass, PassError, names};

/// `internalize`: makes internal each definition that nothing outside the module is taken to use.
///
/// Entry points stay visible, and so do [`exports`](Self::exports) and what the code generator or the C and C++
/// runtimes may name. What becomes internal has one definition and known callers, so it proves and gets more facts.
///
/// ```
/// use surmise_ipo::{Context, Internalize, Pass};
///
/// let mut module = surmise_ir::read(b"define void @api() { ret void } define void @helper() { ret void }")?;
/// Internalize { exports: vec!["api".to_owned()] }.run(&mut module, &mut Context::default())?;
/// assert!(module.to_string().contains("define void @api"));
/// assert!(module.to_string().contains("define internal void @helper"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Internalize {
    /// More names that stay visible, without their `@`. Each must be defined in the module.
    pub exports: Vec<String>,
}

impl Pass for Internalize {
    fn name(&self) -> &str {
        "internalize"
    }

    fn description(&self) -> &str {
        "Take the module as the whole program: make all but entry points and exports internal"
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        let exports = self.exports.iter().map(|name| find_definition(module, name));
        let exports: Vec<Global> = exports.collect::<Result<_, _>>().map_err(|error| PassError::new(self, error))?;
        let mut visible = roots::find(module);
        visible.extend(&exports);
        // The linker keeps or drops a comdat as a whole, and may take another object's in its place.
        let kept: FxHashSet<Comdat> = visible.iter().filter_map(|&global| comdat_of(module, global)).collect();
        let is_hidden = |global: &Global| {
            is_defined(module, *global)
                && !visible.contains(global)
                && !comdat_of(module, *global).is_some_and(|comdat| kept.contains(&comdat))
        };
        let hidden: Vec<Global> = module.globals().filter(is_hidden).collect();
        let count = hidden.into_iter().filter(|&global| hide(module, global)).count();
        cx.stats.count("symbols made internal", count as u64);
        for export in exports {
            // Nothing here may use it, which must not let it be dropped.
            module[export].linkage = match module[export].linkage {
                Linkage::LinkOnce => Linkage::Weak,
                Linkage::LinkOnceOdr => Linkage::WeakOdr,
                linkage => linkage,
            };
        }
        Ok(())
    }

    fn changes(&self) -> Parts {
        Parts::GLOBALS
    }

    fn with_parameters(&self, parameters: &[Parameter<'_>]) -> Result<Arc<dyn Pass>, String> {
        let mut pass = self.clone();
        for parameter in parameters {
            match parameter.key {
                "export" | "preserve-gv" => pass.exports.extend(parameter.list()?),
                _ => return Err(parameter.unknown(&["export"])),
            }
        }
        Ok(Arc::new(pass))
    }

    fn parameters(&self) -> Vec<String> {
        self.exports.iter().map(|name| format!("export={name}")).collect()
    }
}

/// Whether this module's object will hold the global. An `available_externally` body only shows another's.
fn is_defined(module: &Module, global: Global) -> bool {
    let has_contents = match global {
        Global::Func(func) => module[func].body.is_some(),
        Global::Var(var) => module[var].initializer.is_some(),
        Global::Alias(_) => true,
    };
    has_contents && module[global].linkage != Linkage::AvailableExternally
}

fn find_definition(module: &Module, name: &str) -> Result<Global, String> {
    let can_export = |&global: &Global| is_defined(module, global) && !module[global].linkage.is_local();
    match module.global(name) {
        Some(global) if can_export(&global) => Ok(global),
        Some(global) if is_defined(module, global) => Err(format!("cannot export '{name}': it is local to the module")),
        Some(_) => Err(format!("cannot export '{name}': the module does not define it")),
        None => {
            let defined =
                module.globals().filter(can_export).filter_map(|global| str::from_utf8(module.name(global)).ok());
            Err(names::unknown("export", name, defined))
        }
    }
}

/// An alias lies in the comdat of what it points into.
fn comdat_of(module: &Module, global: Global) -> Option<Comdat> {
    module[underlying(module, global.into()).last()?].comdat
}

/// The globals that a constant pointer leads to, through casts, offsets and aliases, the nearest first.
fn underlying(module: &Module, pointer: Value) -> impl Iterator<Item = Global> {
    const MAX_STEPS: usize = 64;
    let step = |&value: &Value| match value {
        Value::Global(Global::Alias(alias)) => Some(module[alias].target),
        _ => module.as_constant(value)?.parts().next(),
    };
    std::iter::successors(Some(pointer), step).take(MAX_STEPS).filter_map(|value| match value {
        Value::Global(global) => Some(global),
        _ => None,
    })
}

/// Returns whether the global was visible before.
fn hide(module: &mut Module, global: Global) -> bool {
    let header = &mut module[global];
    header.comdat = None;
    if header.linkage.is_local() {
        return false;
    }
    (header.linkage, header.visibility, header.dll_storage) = (Linkage::Internal, Visibility::Default, None);
    true
}
