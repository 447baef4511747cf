//! The parameters of LLVM's passes.
//!
//! LLVM's builder hands some passes settings that its text cannot spell, such as the inliner's threshold. Here those
//! are parameters too, and they reach LLVM as options. An option holds for a whole process, so two passes that need
//! different ones go in different batches.

use std::collections::BTreeMap;

use crate::{LlvmName, Parameter, Profile, names};

/// A pass, a key that LLVM's text lacks, and the option that stands for it.
const SETTINGS: [(&str, &str, &str); 8] = [
    ("inline", "threshold=", "-inlinedefault-threshold="),
    ("inline", "hint-threshold=", "-inlinehint-threshold="),
    ("inline", "locally-hot-threshold=", "-locally-hot-callsite-threshold="),
    ("inline", "deferral", "-inline-deferral"),
    ("instrprof", "promote-counters", "-do-counter-promotion"),
    ("loop-unroll-full", "threshold=", "-unroll-threshold-default="),
    ("lowertypetests", "drop-assumes", "-lowertypetests-drop-type-tests=assume"),
    ("pgo-icall-prom", "in-lto", "-icp-lto"),
];

/// LLVM's own pipelines, which hold any of the passes above.
const WHOLE_PIPELINES: [&str; 7] =
    ["default", "fatlto-pre-link", "function-simplification", "lto", "lto-pre-link", "thinlto", "thinlto-pre-link"];

/// For each pass that reads options, the ones that it must run under.
#[derive(Clone, Debug, Default)]
pub(super) struct Needs(BTreeMap<&'static str, Vec<String>>);

impl Needs {
    /// A pass that the two need different options for.
    pub fn clash(&self, other: &Self) -> Option<&'static str> {
        other
            .0
            .iter()
            .find(|&(pass, options)| self.0.get(pass).is_some_and(|own| own != options))
            .map(|(&pass, _)| pass)
    }

    pub fn add(&mut self, other: &Self) -> Result<(), String> {
        if let Some(pass) = self.clash(other) {
            return Err(format!("each '{pass}' within one adaptor needs the same parameters"));
        }
        self.0.extend(other.0.clone());
        Ok(())
    }

    pub fn options(&self) -> Vec<String> {
        self.0.values().flatten().cloned().collect()
    }
}

impl LlvmName {
    /// The keys that pipeline text may give it: LLVM's own, then those that become options.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        let added = SETTINGS.iter().filter(|(pass, ..)| *pass == self.name).map(|&(_, key, _)| key);
        self.parameters.iter().copied().chain(added)
    }
}

/// Checks a pass's parameters, and gives its text for LLVM with what it needs.
pub(super) fn apply(pass: &LlvmName, typed: Option<&str>, profile: &Profile) -> Result<(String, Needs), String> {
    let (mut kept, mut options) = (Vec::new(), Vec::new());
    for parameter @ Parameter { key, value } in Parameter::split(typed.unwrap_or_default()) {
        let is_key = |known: &str| known.trim_end_matches('=') == key;
        match SETTINGS.iter().find(|&&(name, known, _)| name == pass.name && is_key(known)) {
            Some((_, known, option)) if known.ends_with('=') => {
                options.push(format!("{option}{}", parameter.number()?))
            }
            Some((.., option)) => options.extend(parameter.flag()?.then(|| option.to_string())),
            None => {
                check(pass, parameter)?;
                kept.push(value.map_or(key.to_owned(), |value| format!("{key}={}", value.trim())));
            }
        }
    }
    options.sort();
    let mut needs = Needs::default();
    if WHOLE_PIPELINES.contains(&pass.name) {
        needs.0.extend(SETTINGS.map(|(name, ..)| (name, Vec::new())));
    } else if let ("pgo-instr-use", Profile::Use(file)) = (pass.name, profile) {
        needs.0.insert(pass.name, vec![format!("-pgo-test-profile-file={}", file.display())]);
    } else if SETTINGS.iter().any(|(name, ..)| *name == pass.name) && kept != ["only-mandatory"] {
        needs.0.insert(pass.name, options);
    }
    Ok((if kept.is_empty() { pass.name.to_owned() } else { format!("{}<{}>", pass.name, kept.join(";")) }, needs))
}

fn check(pass: &LlvmName, parameter: Parameter<'_>) -> Result<(), String> {
    // `lower-allow-check` takes `cutoffs[1|2]=N`.
    let key = parameter.key.split('[').next().unwrap_or_default();
    let keys: Vec<_> = pass.keys().map(|known| known.trim_end_matches('=')).collect();
    let is_key = |known: &&&str| [key, key.trim_start_matches("no-")].contains(&known.trim_end_matches('='));
    match pass.parameters.iter().find(is_key) {
        Some(known) if !known.ends_with('=') => parameter.flag().map(drop),
        Some(_) if parameter.value.is_some() => Ok(()),
        Some(_) => Err(format!("expected a value in '{key}=VALUE'")),
        None if keys.is_empty() => Err(format!("pass '{}' takes no parameters", pass.name)),
        None => Err(names::unknown("parameter", key, keys)),
    }
}
