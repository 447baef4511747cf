//! The constants that name a fact when it turns out to be false.

use rustc_hash::FxHashMap;
use surmise_ir::{Attr, Attrs, Builder, Constant, Func, Slot, Type, Value};

use super::runtime::PREFIX;

/// Whose attributes are meant.
#[derive(Clone, Copy)]
pub enum Owner {
    /// The function's own.
    Function,
    /// Those that apply at one of its calls.
    Call {
        /// Which call, counted from 1 in the order of the text.
        number: u32,
        /// What it calls.
        callee: Value,
    },
}

/// Makes claims, and shares their texts.
#[derive(Default)]
pub struct Claims {
    texts: FxHashMap<String, Value>,
    /// Kept apart, since a name is long and a function has many claims.
    names: FxHashMap<Value, Value>,
    count: u64,
}

impl Claims {
    /// How many have been made.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The claim that `attribute` holds at a position of `func`.
    pub fn add(&mut self, b: &mut Builder<'_>, func: Func, owner: Owner, slot: Slot, attribute: String) -> Value {
        let part = match slot {
            Slot::Function => "function".to_owned(),
            Slot::Return => "return value".to_owned(),
            Slot::Param(index) => format!("argument {index}"),
        };
        let (position, callee) = match (owner, slot) {
            (Owner::Function, _) => (part, self.text(b, String::new())),
            (Owner::Call { number, callee }, Slot::Function) => (format!("call {number} to "), self.name(b, callee)),
            (Owner::Call { number, callee }, _) => (format!("{part} of call {number} to "), self.name(b, callee)),
        };
        let fields = [self.name(b, func.into()), self.text(b, position), callee, self.text(b, attribute)];
        let claim = b.constant(Constant::Aggregate(b.struct_type(&[Type::PTR; 4]), fields.into()));
        self.count += 1;
        b.define_constant(&format!("{PREFIX}claim.{}", self.count), claim).into()
    }

    /// The text that names a function, or any other callee.
    pub fn name(&mut self, b: &mut Builder<'_>, callee: Value) -> Value {
        let Value::Global(global) = callee else { return self.text(b, "a pointer".to_owned()) };
        if let Some(&name) = self.names.get(&callee) {
            return name;
        }
        let name = b.display_global(global).to_string();
        let name = self.text(b, name);
        *self.names.entry(callee).or_insert(name)
    }

    fn text(&mut self, b: &mut Builder<'_>, text: String) -> Value {
        let number = self.texts.len();
        *self.texts.entry(text).or_insert_with_key(|text| {
            let bytes = b.bytes(&[text.as_bytes(), &[0]].concat());
            b.define_constant(&format!("{PREFIX}text.{number}"), bytes).into()
        })
    }
}

/// Those of `kinds` that `attrs` has, as IR spells them.
pub fn spell(b: &Builder<'_>, attrs: &Attrs, kinds: &[Attr]) -> String {
    let mut chosen = Attrs::default();
    for &kind in kinds.iter().filter(|&&kind| attrs.has(kind)) {
        match attrs.value(kind) {
            Some(value) => chosen.set(kind, value.clone()),
            None => chosen.add(kind),
        }
    }
    b.display_attrs(b.attr_set(chosen)).to_string().trim().to_owned()
}
