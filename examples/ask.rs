//! Prints what is known of a function, its pointer parameters and its calls.
//!
//! `cargo run --example ask -- examples/collatz.ll steps`

use surmise::Facts;
use surmise::attributor::Position;
use surmise::ir::Value;

fn main() -> anyhow::Result<()> {
    surmise::codegen::worker_main();
    let [_, input, name] = &std::env::args().collect::<Vec<_>>()[..] else { anyhow::bail!("usage: ask IN FUNCTION") };
    let module = surmise::load(input)?;
    let mut facts = Facts::new(&module);
    let func = facts.function(name)?;
    let text = module.function_text(func);

    println!("nounwind: {}, norecurse: {}", facts.is_nounwind(func), facts.is_norecurse(func));
    for (index, _) in (0..).zip(&module.signature_of(func).params[..]).filter(|&(_, &ty)| module.is_ptr(ty)) {
        let param = Position::from(facts.param(func, index)?);
        let (nonnull, bytes) = (facts.is_nonnull(param), facts.dereferenceable_bytes(param));
        println!("{}: nonnull: {nonnull}, readable bytes: {bytes}", text.value(Value::Arg(index)));
    }
    for call in facts.live_calls(func) {
        let reach = facts.reach(func, call);
        let names: Vec<_> = reach.called.iter().map(|&callee| module.display_global(callee).to_string()).collect();
        let rest = if reach.runs_unknown_code { " and unknown code" } else { "" };
        println!("{}\n  reaches {}{rest}", text.inst(call), names.join(", "));
    }
    Ok(())
}
