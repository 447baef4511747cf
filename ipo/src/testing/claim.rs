//! One item of a `want:` list.

use surmise_ir::{Attr, AttrPlaces, AttrSet, Attrs, Func, Global, ModRef, Module, Slot, Value};

use super::outcome::Outcome;

pub(super) struct Claim<'a> {
    text: &'a str,
    is_denied: bool,
    global: &'a str,
    place: Place<'a>,
    property: Property,
}

#[derive(Clone, Copy)]
enum Place<'a> {
    Whole,
    Return,
    Param(&'a str),
}

enum Property {
    Gone,
    /// An attribute with any value.
    Present(Attr),
    /// The one attribute of a set in a module of its own.
    Stated(Box<Module>, AttrSet),
}

impl<'a> Claim<'a> {
    pub fn parse(input: &Module, global: &'a str, text: &'a str) -> Result<Self, String> {
        let claim = text.strip_prefix('!').unwrap_or(text);
        let (place, attribute) = match claim.split_once(' ') {
            Some(("ret", rest)) => (Place::Return, rest.trim()),
            Some((name, rest)) if name.starts_with('%') => (Place::Param(name), rest.trim()),
            _ => (Place::Whole, claim),
        };
        let property = Property::parse(place, attribute).ok_or_else(|| format!("'{text}' is not a claim"))?;
        let claim = Self { text, is_denied: claim != text, global, place, property };
        match (place, &claim.property) {
            (Place::Whole, Property::Gone) => claim.find_global(input).map(drop)?,
            _ => claim.find_attrs(input).map(drop)?,
        }
        Ok(claim)
    }

    pub fn check(&self, outcome: &Outcome) -> Result<(), String> {
        let module = &outcome.module;
        let holds = match (self.place, &self.property) {
            (Place::Whole, Property::Gone) => self.find_global(module).is_err(),
            (_, Property::Gone) => self.find_global(module).map(|_| self.find_attrs(module).is_err())?,
            (_, &Property::Present(attr)) => {
                let attrs = &module[self.find_attrs(module)?];
                attrs.has(attr) || self.is_denied && implies_flag(attrs, attr)
            }
            (_, Property::Stated(home, stated)) => {
                let attrs = &module[self.find_attrs(module)?];
                states(module, attrs, home, *stated) || self.is_denied && implies_value(attrs, &home[*stated])
            }
        };
        if holds != self.is_denied {
            return Ok(());
        }
        let header = outcome.text_of(self.global)?.lines().next().unwrap_or_default();
        Err(format!("'{}' fails for\n  {header}", self.text))
    }

    fn find_global(&self, module: &Module) -> Result<Global, String> {
        let found = module.globals().find(|&global| module.display_global(global).to_string() == self.global);
        found.ok_or_else(|| format!("there is no {}", self.global))
    }

    fn find_attrs(&self, module: &Module) -> Result<AttrSet, String> {
        let func = Value::from(self.find_global(module)?).as_func();
        let func = func.ok_or_else(|| format!("{} is not a function", self.global))?;
        let slot = match self.place {
            Place::Whole => Slot::Function,
            Place::Return => Slot::Return,
            Place::Param(name) => {
                find_param(module, func, name).ok_or_else(|| format!("{} has no parameter {name}", self.global))?
            }
        };
        Ok(module[module[func].attrs].get(slot))
    }
}

impl Property {
    fn parse(place: Place<'_>, text: &str) -> Option<Self> {
        let (places, slot, declaration) = match place {
            Place::Whole => (AttrPlaces::FUNCTION, Slot::Function, format!("declare void @f() {text}")),
            Place::Return => (AttrPlaces::RETURN, Slot::Return, format!("declare {text} ptr @f()")),
            Place::Param(_) => (AttrPlaces::PARAM, Slot::Param(0), format!("declare void @f(ptr {text})")),
        };
        if text == "gone" {
            return (slot != Slot::Return).then_some(Self::Gone);
        }
        if let Some(attr) = Attr::from_keyword(text.as_bytes()) {
            return attr.places().contains(places).then_some(Self::Present(attr));
        }
        let home = surmise_ir::read(declaration.as_bytes()).ok()?;
        let set = home[home[home.func("f")?].attrs].get(slot);
        let is_one = home[set].kinds().count() + home[set].strings().len() == 1;
        let fits = home[set].kinds().all(|attr| attr.places().contains(places));
        (is_one && fits).then(|| Self::Stated(Box::new(home), set))
    }
}

fn find_param(module: &Module, func: Func, name: &str) -> Option<Slot> {
    let text = module.function_text(func);
    let mut indices = 0..module.signature_of(func).params.len() as u32;
    indices.find(|&index| text.value(Value::Arg(index)).to_string() == name).map(Slot::Param)
}

/// Values are compared as text, since they belong to different modules.
fn states(module: &Module, attrs: &Attrs, home: &Module, stated: AttrSet) -> bool {
    if let [(key, value)] = *home[stated].strings() {
        return attrs.string(module, &home[key]).is_some_and(|found| home[value].is_empty() || *found == home[value]);
    }
    let mut alone = Attrs::default();
    home[stated]
        .kinds()
        .for_each(|attr| attrs.value(attr).into_iter().for_each(|value| alone.set(attr, value.clone())));
    module.display_attrs(module.attr_set(alone)).to_string() == home.display_attrs(stated).to_string()
}

fn implies_flag(attrs: &Attrs, flag: Attr) -> bool {
    match flag {
        Attr::ReadOnly => !attrs.access().contains(ModRef::WRITE),
        Attr::WriteOnly => !attrs.access().contains(ModRef::READ),
        Attr::DereferenceableOrNull => attrs.has(Attr::Dereferenceable),
        _ => false,
    }
}

fn implies_value(attrs: &Attrs, stated: &Attrs) -> bool {
    stated.kinds().any(|attr| match (attr, attrs.int(attr), stated.int(attr)) {
        (Attr::Align | Attr::Dereferenceable | Attr::DereferenceableOrNull, Some(found), Some(least)) => found >= least,
        (Attr::Memory | Attr::Captures, Some(found), Some(allowed)) => found & !allowed == 0,
        (Attr::NoFpClass, Some(found), Some(excluded)) => excluded & !found == 0,
        (Attr::Initializes, ..) => stated.initializes().iter().all(|&(start, end)| {
            attrs.initializes().iter().any(|&(found_start, found_end)| found_start <= start && end <= found_end)
        }),
        _ => false,
    })
}
