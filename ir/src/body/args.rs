//! Changes to a body's arguments. The function's type has to follow.

use crate::{Body, Pool, Type, Value};

impl Body {
    /// Adds an argument after the others.
    pub fn push_arg(&mut self, ty: Type) -> Value {
        self.arg_types.push(ty);
        Value::Arg(self.arg_types.len() as u32 - 1)
    }

    /// Keeps only these arguments, in this order and with their names. Uses of any other become poison.
    pub fn select_args(&mut self, pool: &Pool, kept: &[u32]) {
        let mut places = vec![None; self.arg_types.len()];
        (0..).zip(kept).for_each(|(place, &old)| places[old as usize] = Some(Value::Arg(place)));
        let types = std::mem::take(&mut self.arg_types);
        self.map_values(|value| match value {
            Value::Arg(old) => places[old as usize].unwrap_or_else(|| pool.poison(types[old as usize])),
            _ => value,
        });
        self.arg_types = kept.iter().map(|&old| types[old as usize]).collect();
        if !self.names.args.is_empty() {
            let name = |&old: &u32| self.names.args.get(old as usize).copied().unwrap_or_default();
            self.names.args = kept.iter().map(name).collect();
        }
    }
}
