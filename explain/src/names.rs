//! Symbols as people write them.

use cpp_demangle::DemangleOptions;
use surmise_ipo::names::nearest;
use surmise_ir::{Func, Global, Module, Value};

use crate::Error;

/// A C++ or Rust symbol as the source spells it, without Rust's hash. Any other name stays as it is.
///
/// ```
/// assert_eq!(surmise_explain::demangle("_ZN2io5parseEPKc"), "io::parse(char const*)");
/// ```
pub fn demangle(symbol: &str) -> String {
    demangle_with(symbol, &DemangleOptions::new().no_return_type())
}

/// The same without parameters.
pub(crate) fn short_name(symbol: &str) -> String {
    demangle_with(symbol, &DemangleOptions::new().no_return_type().no_params())
}

fn demangle_with(symbol: &str, options: &DemangleOptions) -> String {
    // Rust's older scheme is a part of C++'s, with a hash as the last word.
    let rust = || Some(format!("{:#}", rustc_demangle::try_demangle(symbol).ok()?));
    let cpp = || cpp_demangle::Symbol::new(symbol).ok()?.demangle_with_options(options).ok();
    // Without the prefix, a plain name such as `f` would be read as a type.
    let is_mangled = symbol.starts_with("_Z") || symbol.starts_with("_R");
    is_mangled.then(|| rust().or_else(cpp)).flatten().unwrap_or_else(|| symbol.to_owned())
}

/// A global's symbol without its `@`, or its number if it has no name.
pub(crate) fn symbol(module: &Module, global: impl Into<Global>) -> String {
    let global = global.into();
    match module.name(global) {
        [] => module.display_global(global).to_string().split_off(1),
        name => String::from_utf8_lossy(name).into_owned(),
    }
}

/// The function that a person means by `typed`: its symbol with or without `@` and quotes, an alias of it, or its
/// demangled name, from which parameters, template arguments and outer scopes may be left out.
///
/// ```
/// let module = surmise_ir::read(b"declare void @_ZN2io5parseEPKc(ptr)")?;
/// for typed in ["@_ZN2io5parseEPKc", "io::parse(char const *)", "io::parse", "@parse"] {
///     assert!(surmise_explain::find_function(&module, typed).is_ok());
/// }
/// # Ok::<(), surmise_ir::ReadError>(())
/// ```
pub fn find_function(module: &Module, typed: &str) -> Result<Func, Error> {
    let name = typed.strip_prefix('@').unwrap_or(typed);
    let unquoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name);
    let by_symbol = |name: &str| match module.global(name)? {
        Global::Alias(alias) => module[alias].target.as_func(),
        global => Value::from(global).as_func(),
    };
    if let Some(func) = [typed, name, unquoted].into_iter().find_map(by_symbol) {
        return Ok(func);
    }
    let text = module.text();
    let symbols: Vec<_> = module.funcs().map(|func| (func, text.global(func).to_string())).collect();
    if let Some(&(func, _)) = symbols.iter().find(|(_, spelled)| spelled[1..] == *name) {
        return Ok(func);
    }
    let spellings: Vec<_> = symbols.iter().map(|(func, spelled)| Spellings::of(module, *func, spelled)).collect();
    let wanted = unquoted.replace(' ', "");
    let scoped = format!("::{wanted}");
    let whole = |spelling: &String| *spelling == wanted;
    let tail = |spelling: &String| spelling.ends_with(&scoped);
    for matches in [&whole as &dyn Fn(&String) -> bool, &tail] {
        let found: Vec<_> =
            spellings.iter().filter(|each| !wanted.is_empty() && each.forms.iter().any(matches)).collect();
        match found[..] {
            [] => {}
            [only] => return Ok(only.func),
            _ => {
                let matches = found.iter().map(|each| format!("{}  {}", each.spelled, each.full)).collect();
                return Err(Error::AmbiguousFunction { typed: typed.to_owned(), matches });
            }
        }
    }
    let mut names: Vec<&str> = spellings.iter().flat_map(Spellings::suggestions).collect();
    names.retain(|name| !name.is_empty());
    names.sort_unstable();
    names.dedup();
    Err(Error::unknown("function", unquoted, nearest(unquoted, names)))
}

/// The place of the parameter that `typed` names, such as `%p`. A number that is no name counts from 0.
pub fn find_parameter(module: &Module, func: Func, typed: &str) -> Result<u32, Error> {
    let text = module.function_text(func);
    let count = module.signature_of(func).params.len() as u32;
    let names: Vec<_> = (0..count).map(|index| text.value(Value::Arg(index)).to_string()).collect();
    let by_place = || typed.trim_start_matches('%').parse().ok().filter(|&index| index < count);
    let found = (0..count).find(|&index| names[index as usize] == typed).or_else(by_place);
    found.ok_or_else(|| Error::UnknownParameter { typed: typed.to_owned(), names })
}

struct Spellings<'a> {
    func: Func,
    spelled: &'a str,
    full: String,
    /// Without parameters and template arguments.
    bare: String,
    /// What may be typed, without spaces.
    forms: [String; 3],
}

impl<'a> Spellings<'a> {
    fn of(module: &Module, func: Func, spelled: &'a str) -> Self {
        let symbol = String::from_utf8_lossy(module.name(func));
        let (full, short) = (demangle(&symbol), short_name(&symbol));
        let bare = without_type_arguments(&short);
        let forms = [&full, &short, &bare].map(|form| form.replace(' ', ""));
        Self { func, spelled, full, bare, forms }
    }

    fn suggestions(&self) -> [&str; 3] {
        [&self.spelled[1..], &self.bare, self.bare.rsplit("::").next().unwrap_or_default()]
    }
}

fn without_type_arguments(name: &str) -> String {
    let mut depth = 0usize;
    let outside = name.chars().filter(|&letter| {
        let was_outside = depth == 0;
        match letter {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0
    });
    let bare: String = outside.collect();
    // An unmatched bracket belongs to an operator.
    if depth == 0 { bare.trim_matches(':').replace("::::", "::") } else { name.to_owned() }
}
