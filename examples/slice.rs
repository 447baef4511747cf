//! Builds two functions, solves one of them as a JIT might, and prints the module with that one's attributes.
//!
//! `cargo run --example slice`

use surmise::Facts;
use surmise::attributor::Plan;
use surmise::ir::{Builder, Module, Type, Value};

fn main() -> anyhow::Result<()> {
    let mut module = Module::new();
    let mut b = Builder::new(&mut module);
    let getter = b.function_type(Type::I32, &[Type::PTR]);
    let mut define = |name| -> anyhow::Result<_> {
        let func = b.define_function(name, getter);
        let value = b.load(Type::I32, Value::Arg(0))?;
        b.ret(value)?;
        Ok(func)
    };
    let hot = define("hot")?;
    define("cold")?;
    surmise::ir::verify(&module)?;

    let edits = Facts::of_slice(&module, [hot]).edits(&Plan::full());
    edits.apply(&mut module);
    print!("{module}");
    Ok(())
}
