//! Checks explanations against the module, and against what the pass `attributor` writes.

use std::collections::BTreeMap;

use surmise_attributor::Plan;
use surmise_explain::{Explainer, Explanation, Kind, Question, Step};
use surmise_ipo::{Attributor, Context, Pass};
use surmise_ir::{Attr, Func, Module, Slot};

/// What an audit has seen.
#[derive(Debug, Default)]
pub struct Audit {
    /// How many explanations there were.
    pub explanations: usize,
    /// What the chains of failed facts end in.
    pub causes: BTreeMap<Kind, usize>,
    /// How many answers were compared with the pass's output.
    pub compared: usize,
    pub faults: Vec<String>,
}

impl Audit {
    /// Explains every fact of every definition, as the command would.
    pub fn of_text(text: &[u8]) -> Self {
        let [mut module, mut optimized] = [(); 2].map(|()| surmise_ir::read(text).unwrap());
        let settings = Attributor::default().simplify(&mut module, &mut Context::default()).unwrap();
        Attributor::default().run(&mut optimized, &mut Context::default()).unwrap();
        Self::new(&module, Explainer::with_settings(&module, settings, Plan::full()), Some(&optimized))
    }

    pub fn new(module: &Module, mut explainer: Explainer<'_>, optimized: Option<&Module>) -> Self {
        let mut audit = Self::default();
        for (func, _) in module.bodies() {
            for explanation in explainer.explain(func, Question::default()).unwrap() {
                audit.explanations += 1;
                explanation.cause().inspect(|cause| *audit.causes.entry(cause.kind).or_default() += 1);
                let agreement = optimized.and_then(|optimized| agrees(module, optimized, func, &explanation));
                audit.compared += usize::from(agreement.is_some());
                let disagreement = (agreement == Some(false)).then_some("the pass says otherwise");
                if let Some(fault) = check_steps(module, &explanation).err().or(disagreement) {
                    audit.faults.push(format!("{fault}: {}: {explanation}", explanation.position));
                }
            }
        }
        audit
    }
}

fn check_steps(module: &Module, Explanation { steps, holds, .. }: &Explanation) -> Result<(), &'static str> {
    require(!steps.is_empty(), "it has no reason")?;
    for (place, step) in steps.iter().enumerate() {
        require(*holds || step.depth == place, "a chain branches")?;
        let next = steps.get(place + 1).filter(|next| next.depth > step.depth);
        if let Some(site) = &step.site {
            let (func, inst) = site.id;
            let is_in_body = module[func].body.as_ref().is_some_and(|body| inst.as_u32() < body.inst_capacity() as u32);
            require(is_in_body && !site.instruction.is_empty(), "an instruction is in no body")?;
        }
        match next {
            Some(next) => check_link(module, step, next)?,
            None => check_end(module, step, *holds)?,
        }
    }
    Ok(())
}

fn check_link(module: &Module, step: &Step, next: &Step) -> Result<(), &'static str> {
    require(step.kind == Kind::Fact && next.depth == step.depth + 1, "it goes on past its end")?;
    let site = step.site.as_ref().map(|site| site.id).filter(|_| step.text.starts_with("calls "));
    let call = site.map(|(func, inst)| module[func].body.as_ref().unwrap().call_site(module, inst));
    require(call.is_none_or(|call| call.is_some()), "what calls is no call")?;
    let callees = call.flatten().and_then(|call| call.callee.as_func()).zip(next.function.as_ref());
    require(callees.is_none_or(|(called, named)| called == named.id), "a call has another callee")
}

fn check_end(module: &Module, step: &Step, holds: bool) -> Result<(), &'static str> {
    let function = step.function.as_ref().map(|function| &module[function.id]);
    match step.kind {
        Kind::Instruction => require(step.site.is_some(), "it names no instruction"),
        Kind::Declaration => {
            let has_body = function.is_some_and(|function| function.body.is_some());
            require(!step.text.contains("only declared") || !has_body, "what is only declared has a body")
        }
        Kind::Linkage => require(function.is_some_and(|function| !function.header.linkage.is_local()), "it is local"),
        Kind::Limit => Ok(()),
        Kind::Cycle => require(!step.cycle.is_empty(), "the cycle has no name"),
        Kind::Body => require(holds, "it ends in no one instruction"),
        Kind::Fact => require(holds && step.text.ends_with("as above"), "it stops short"),
        Kind::Unknown => Err("it ends in no cause"),
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

/// Whether the pass's output has what the explanation claims, and lacks what it denies. `None` where the output cannot
/// tell, since the pass does not write what other attributes imply.
fn agrees(module: &Module, optimized: &Module, func: Func, explanation: &Explanation) -> Option<bool> {
    let (slot, claim) = (explanation.slot?, explanation.claim.as_str());
    let written = optimized.display_attrs(optimized[optimized[func].attrs].get(slot)).to_string();
    let has =
        |words: &str| format!(" {written} ").contains(&format!(" {words} ")) || written.contains(&format!("{words}("));
    let keyword = claim.split(['(', ' ']).next()?;
    Attr::from_keyword(keyword.as_bytes()).filter(|&attr| attr != Attr::Returned)?;
    if !explanation.holds {
        // `align 1` promises nothing.
        return Some(!has(claim) || has("align 1"));
    }
    let is_stated = explanation.steps[0].kind == Kind::Declaration;
    let is_unwritable = module.has_attr(func, Attr::SanitizeMemory) || module.func_attrs(func, slot).has(Attr::ByRef);
    if explanation.withheld.is_some() {
        return Some(!has(claim));
    }
    if is_stated || is_unwritable || explanation.fact.contains("without a value") {
        return None;
    }
    Some(match explanation.attribute {
        "pointer-use" | "unfreeable" => {
            let stated = module.func_attrs(func, slot);
            let is_nofree =
                has("nofree") || optimized.func_attrs(func, Slot::Function).has(Attr::NoFree) || !stated.is_empty();
            let (rest, nofree) = claim.strip_suffix("nofree").map_or((claim, false), |rest| (rest, true));
            rest.split_whitespace().all(|word| written.contains(word)) && (is_nofree || !nofree)
        }
        "dereferenceable" => has(claim) || has("dereferenceable"),
        _ => has(claim),
    })
}
