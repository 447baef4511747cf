//! Removes the attributes that would let an optimizer drop a check, and those that the checks make false.

use rustc_hash::FxHashMap;
use surmise_ir::Attr::*;
use surmise_ir::{Attr, AttrList, AttrListData, AttrSet, Func, Module, Pool};

const CHECKED: [Attr; 17] = [
    Align,
    Dereferenceable,
    DereferenceableOrNull,
    Initializes,
    Memory,
    NoAlias,
    NoFpClass,
    NoFree,
    NonNull,
    NoRecurse,
    NoReturn,
    NoUnwind,
    Range,
    ReadNone,
    ReadOnly,
    Returned,
    WriteOnly,
];
/// A check may stop the program, call the C library and keep an address. `writable` rests on `dereferenceable`.
const FALSIFIED: [Attr; 7] = [Captures, NoCreateUndefOrPoison, NoSync, Speculatable, WillReturn, Writable, NoCallback];
/// Beside these, `align` is part of the calling convention.
const PASSED_IN_MEMORY: [Attr; 4] = [ByRef, ByVal, InAlloca, Preallocated];

/// Strips `funcs` and their calls. Intrinsics and inline assembly stay as they are.
pub fn facts(module: &mut Module, funcs: &[Func]) {
    let mut done = FxHashMap::default();
    let mut strip = |pool: &Pool, list| *done.entry(list).or_insert_with(|| strip_list(pool, list));
    for &func in funcs {
        if module.intrinsic(func).is_some() {
            continue;
        }
        module[func].attrs = strip(module, module[func].attrs);
        let Some(mut body) = module[func].body.take() else { continue };
        for inst in body.insts().collect::<Vec<_>>() {
            if body.call_site(module, inst).is_some_and(|site| !super::calls::is_primitive(module, site.callee)) {
                let call = body[inst].op.call_mut().expect("a call site is a call");
                call.attrs = strip(module, call.attrs);
            }
        }
        module[func].body = Some(body);
    }
}

fn strip_list(pool: &Pool, list: AttrList) -> AttrList {
    let strip = |set: AttrSet| {
        let mut attrs = pool[set].clone();
        let keeps_align = PASSED_IN_MEMORY.iter().any(|&attr| attrs.has(attr));
        let kinds = CHECKED.into_iter().chain(FALSIFIED).filter(|&attr| attr != Align || !keeps_align);
        kinds.for_each(|attr| attrs.remove(attr));
        pool.attr_set(attrs)
    };
    let AttrListData { function, ret, params } = &pool[list];
    let params = params.iter().copied().map(strip).collect();
    pool.attr_list(AttrListData { function: strip(*function), ret: strip(*ret), params })
}
