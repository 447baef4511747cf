//! Wrappers: ways to get an exact, internal body out of one that the linker may replace.

mod debug_info;

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::cache::{ModuleEntry, Site};
use surmise_attributor::{Cx, InformationCache, Position};
use surmise_ir::analysis::fold::is_interposable;
use surmise_ir::metadata::MdKind;
use surmise_ir::{
    Attr, Attrs, Body, Call, Comdat, Flags, Func, Function, Linkage, Module, Op, Slot, Tail, Type, UnnamedAddr, Value,
    Visibility,
};

use super::{Session, Unsound};
use crate::internalize::is_entry_point;

/// Intrinsics that tie a body to its own frame, or to its own name.
const TIED_TO_FRAME: [&str; 5] =
    ["llvm.localescape", "llvm.returnaddress", "llvm.addressofreturnaddress", "llvm.frameaddress", "llvm.sponentry"];

/// Gives each `_odr` or `available_externally` function that is called a private copy, and has calls go there.
///
/// Any of the linker's choices does what this body does. That is not so for an interposable one, which is never copied.
pub(super) fn add_deep(session: &mut Session<'_>) -> Result<(), Unsound> {
    let originals = session.ask(|solver| solver.ask(deep_candidates))?;
    let Session { module, cx, indexes, .. } = session;
    let mut copies = FxHashMap::default();
    for &(func, _) in &originals {
        cx.remarks.passed(module, func, "DeepWrapper", || "calls now go to a private copy".to_owned());
        cx.stats.count("deep wrappers", 1);
        copies.insert(func, add_private_copy(module, func, "internalized"));
    }
    for (func, sites) in originals {
        for site in sites {
            // An original keeps calling originals, so that a copy has only callers that are sure to be its own.
            let caller = copies.get(&site.caller).copied().unwrap_or(site.caller);
            let body = module[caller].body.as_mut().expect("a call stands in a body");
            body.set_callee(site.inst, copies[&func].into());
            indexes.forget(caller);
        }
    }
    Ok(())
}

/// The functions to copy, each with the calls to redirect.
fn deep_candidates(cx: &Cx<'_>) -> Vec<(Func, Vec<Site>)> {
    let module = cx.module;
    let may_copy = |&func: &Func| module[func].header.linkage.is_odr() && is_copyable(cx, func);
    let calls =
        |func| cx.symbols().sites(func).iter().copied().filter(|site| site.is_direct() && cx.may_edit(site.caller));
    let candidates = module.funcs().filter(may_copy).map(|func| (func, calls(func).collect::<Vec<_>>()));
    candidates.filter(|(_, sites)| !sites.is_empty()).collect()
}

/// Whether a private copy of a function would do what calls of the function do.
pub fn is_copyable(cx: &Cx<'_>, func: Func) -> bool {
    !is_interposable(cx.module, func.into())
        && !cx.module[func].header.comdat.is_some_and(|comdat| cx.entry::<ComdatsWithLocals>().0.contains(&comdat))
        && is_movable(cx, func)
        && !cx
            .body(func)
            .is_some_and(|code| code.live_calls().any(|call| call.states(Slot::Function, Attr::NoDuplicate)))
}

/// The linker may drop local globals with their comdat, while a copy outside it still names them.
struct ComdatsWithLocals(FxHashSet<Comdat>);

impl ModuleEntry for ComdatsWithLocals {
    fn build(cache: &InformationCache<'_>) -> Self {
        let headers = cache.module.globals().map(|global| &cache.module[global]);
        Self(headers.filter(|header| header.linkage.is_local()).filter_map(|header| header.comdat).collect())
    }
}

/// Adds a private copy of a function that [`is_copyable`], named `NAME.suffix`. Instructions keep their ids.
pub fn add_private_copy(module: &mut Module, func: Func, suffix: &str) -> Func {
    let mut copy = module[func].clone();
    (copy.header.comdat, copy.header.linkage) = (None, Linkage::Private);
    debug_info::duplicate(&mut module.metadata, &mut copy);
    add_local(module, func, copy, suffix)
}

/// Moves each body that the linker may replace to an internal function, and leaves a call of that in its place.
pub(super) fn add_shallow(session: &mut Session<'_>) -> Result<(), Unsound> {
    let candidates = |cx: &Cx<'_>| cx.module.funcs().filter(|&func| may_wrap(cx, func)).collect::<Vec<_>>();
    for func in session.ask(|solver| solver.ask(candidates))? {
        let Session { module, cx, indexes, .. } = session;
        cx.remarks.passed(module, func, "ShallowWrapper", || "the body has moved to an internal function".to_owned());
        cx.stats.count("shallow wrappers", 1);
        let wrapper = &mut module[func];
        let body = wrapper.body.take();
        let mut inner = Function { body, prefix: None, prologue: None, ..wrapper.clone() };
        inner.header.linkage = Linkage::Internal;
        wrapper.header.attachments.remove(MdKind::DBG);
        wrapper.personality = None;
        let inner = add_local(module, func, inner, "body");
        module[func].body = Some(call_of(module, inner));
        indexes.forget(func);
    }
    Ok(())
}

fn may_wrap(cx: &Cx<'_>, func: Func) -> bool {
    let (module, signature) = (cx.module, cx.module.signature_of(func));
    let is_forwarded = |index| {
        let attrs = module.func_attrs(func, Slot::Param(index));
        !attrs.has(Attr::InAlloca) && !attrs.has(Attr::Preallocated)
    };
    !cx.is_exact(func)
        && module[func].header.linkage != Linkage::AvailableExternally
        && is_movable(cx, func)
        && module[func].conv.keyword().is_none_or(|conv| conv.ends_with("cc") && !conv.ends_with("intrcc"))
        && !signature.variadic
        // The wrapper's frame would pile up.
        && !cx.is_tail_call_result(Position::Return(func).into())
        && (0..signature.params.len() as u32).all(is_forwarded)
}

/// Whether a body does the same under another name.
fn is_movable(cx: &Cx<'_>, func: Func) -> bool {
    let is_tied = |callee| TIED_TO_FRAME.iter().any(|name| cx.module.name(callee).starts_with(name.as_bytes()));
    cx.may_edit(func)
        && !cx.states(func, Attr::NoBuiltin)
        && !cx.states(func, Attr::ReturnsTwice)
        && !cx.symbols().has_addressed_blocks(func)
        && !is_entry_point(cx.module, func)
        && cx
            .body(func)
            .is_some_and(|code| !code.index.calls.iter().filter_map(|&inst| code.call(inst)?.callee).any(is_tied))
}

/// Adds a function that only this module calls, named after another.
fn add_local(module: &mut Module, original: Func, mut function: Function, suffix: &str) -> Func {
    let name = module.symbol([module.name(original), b".", suffix.as_bytes()].concat());
    let header = &mut function.header;
    (header.visibility, header.dll_storage, header.unnamed_addr) =
        (Visibility::Default, None, Some(UnnamedAddr::Global));
    function.header = function.header.renamed(name);
    module.add_function(function)
}

/// A body that hands its parameters to `inner`, and returns what that does.
fn call_of(module: &Module, inner: Func) -> Body {
    let (function, signature) = (&module[inner], module.signature_of(inner));
    let params = 0..signature.params.len() as u32;
    // A copy that is passed by value lies in the wrapper's frame.
    let has_copies = params.clone().any(|index| module.func_attrs(inner, Slot::Param(index)).has(Attr::ByVal));
    let attrs = module.change_attrs(function.attrs, Slot::Function, |attrs| {
        let kept = [Attr::StrictFp, Attr::Convergent].into_iter().filter(|&attr| module.has_attr(inner, attr));
        *attrs = Attrs::default();
        kept.chain([Attr::NoInline]).for_each(|attr| attrs.add(attr));
    });
    let call = Call {
        attrs,
        conv: function.conv,
        tail: (!has_copies).then_some(Tail::May),
        ..Call::plain(function.header.value_type)
    };

    let mut body = Body::new(&signature.params);
    let entry = body.append_block();
    let operands: Vec<Value> = params.map(Value::Arg).chain([inner.into()]).collect();
    let call = body.make_inst(Op::Call(call), Flags::empty(), signature.ret, &operands);
    let result = (signature.ret != Type::VOID).then_some(Value::from(call));
    let ret = body.make_inst(Op::Ret, Flags::empty(), Type::VOID, result.as_slice());
    [call, ret].into_iter().for_each(|inst| body.append_inst(inst, entry));
    body
}
