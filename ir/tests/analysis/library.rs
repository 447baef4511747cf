//! Which calls allocate and free.

use surmise_ir::analysis::library::{Contents, allocation, deallocation};
use surmise_ir::{Align, Inst, Module, Type, Value};

use crate::support::{body, module};

fn call(callee: &str, attrs: &str, call: &str) -> (Module, Inst) {
    let module = module(&format!("{callee} define void @f(ptr %p, i64 %n) {attrs} {{ call {call} ret void }}"));
    let inst = body(&module).insts().next().unwrap();
    (module, inst)
}

/// Family, size, sufficient alignment and contents, and whether `%p` is reallocated.
fn allocates(callee: &str, attrs: &str, code: &str) -> Option<String> {
    let (module, inst) = call(callee, attrs, code);
    let found = allocation(&module, (module.func("f").unwrap(), body(&module)), inst)?;
    let number_of = |value| module.as_unsigned(value);
    let [bytes, align] = [found.bytes(&module, number_of), found.sufficient_align(number_of).map(Align::bytes)]
        .map(|number| number.map_or("?".into(), |number| number.to_string()));
    let is_known = found.contents != Contents::Unknown && found.reallocated.is_none();
    assert_eq!(found.initial_value(&module, Type::I8).is_some(), is_known);
    let moves = if found.reallocated == Some(Value::Arg(0)) { " moves" } else { "" };
    Some(format!("{} {bytes} {align} {:?}{moves}", found.family?.escape_ascii(), found.contents))
}

/// The family that frees `%p`.
fn frees(callee: &str, code: &str) -> Option<String> {
    let (module, inst) = call(callee, "", code);
    let found = deallocation(&module, (module.func("f").unwrap(), body(&module)), inst)?;
    assert_eq!(found.pointer, Value::Arg(0));
    Some(found.family?.escape_ascii().to_string())
}

fn declaration(code: &str) -> String {
    let (name, args) = code.trim_end_matches(')').split_once('(').unwrap();
    let types: Vec<_> = args.split(", ").map(|arg| arg.split(' ').next().unwrap()).collect();
    format!("declare {name}({})", types.join(", "))
}

#[test]
fn the_library_is_known_by_name() {
    for (code, expected) in [
        ("ptr @malloc(i64 8)", "malloc 8 16 Uninitialized"),
        ("ptr @malloc(i64 %n)", "malloc ? 16 Uninitialized"),
        ("ptr @valloc(i64 8)", "malloc 8 ? Uninitialized"),
        ("ptr @calloc(i64 3, i64 4)", "malloc 12 16 Zeroed"),
        ("ptr @calloc(i64 -1, i64 2)", "malloc ? 16 Zeroed"),
        ("ptr @aligned_alloc(i64 64, i64 128)", "malloc 128 64 Uninitialized"),
        ("ptr @aligned_alloc(i64 3, i64 128)", "malloc 128 ? Uninitialized"),
        ("ptr @realloc(ptr %p, i64 8)", "malloc 8 16 Uninitialized moves"),
        ("ptr @strndup(ptr %p, i64 8)", "malloc ? 16 Unknown"),
        ("ptr @_Znwm(i64 8)", "_Znwm 8 16 Uninitialized"),
        ("ptr @_ZnamSt11align_val_tRKSt9nothrow_t(i64 8, i64 32, ptr %p)", "_ZnamSt11align_val_t 8 32 Uninitialized"),
    ] {
        assert_eq!(allocates(&declaration(code), "", code).as_deref(), Some(expected), "{code}");
        assert_eq!(frees(&declaration(code), code), None);
    }
    for (code, family) in [
        ("void @free(ptr %p)", "malloc"),
        ("void @_ZdlPvm(ptr %p, i64 8)", "_Znwm"),
        ("void @_ZdaPv(ptr %p)", "_Znam"),
        ("void @_ZdlPvmSt11align_val_t(ptr %p, i64 8, i64 32)", "_ZnwmSt11align_val_t"),
    ] {
        assert_eq!(frees(&declaration(code), code).as_deref(), Some(family), "{code}");
    }
}

#[test]
fn a_name_is_not_enough() {
    for code in ["ptr @malloc(i32 8)", "ptr @malloc(i64 8, i64 8)", "i64 @malloc(i64 8)", "ptr @_ZnwmPv(i64 8, ptr %p)"]
    {
        assert_eq!(allocates(&declaration(code), "", code), None, "{code}");
    }
    assert_eq!(frees("declare void @_ZdlPvS_(ptr, ptr)", "void @_ZdlPvS_(ptr %p, ptr %p)"), None);
    let malloc = |callee, attrs| allocates(callee, attrs, "ptr @malloc(i64 8)").is_some();
    assert!(!malloc("declare ptr @malloc(i32)", ""));
    assert!(!malloc("define ptr @malloc(i64) { ret ptr null }", ""));
    assert!(!malloc("declare ptr @malloc(i64)", "\"no-builtins\""));
    assert!(!malloc("declare ptr @malloc(i64)", "\"no-builtin-malloc\""));
    assert!(malloc("declare ptr @malloc(i64)", "\"no-builtin-calloc\""));
}

#[test]
fn only_a_new_expression_may_be_elided() {
    let new = |marker| allocates("declare ptr @_Znwm(i64) nobuiltin", "", &format!("ptr @_Znwm(i64 8) {marker}"));
    assert!(new("builtin").is_some() && new("").is_none());
}

#[test]
fn attributes_describe_any_allocator() {
    let rust = r#"
        declare ptr @zeroed(i64, i64 allocalign) allockind("alloc,zeroed,aligned") allocsize(0) "alloc-family"="rust"
        declare ptr @grow(ptr allocptr, i64, i64) allockind("realloc") allocsize(1, 2) "alloc-family"="rust"
        declare ptr @sized(i64) allocsize(0) "alloc-family"="rust"
        declare void @release(i64, ptr allocptr) allockind("free") "alloc-family"="rust""#;
    assert_eq!(allocates(rust, "", "ptr @zeroed(i64 24, i64 8)").unwrap(), "rust 24 8 Zeroed");
    assert_eq!(allocates(rust, "", "align 4 ptr @grow(ptr %p, i64 2, i64 3)").unwrap(), "rust 6 4 Unknown moves");
    assert_eq!(allocates(rust, "", "ptr @sized(i64 8)"), None);
    assert_eq!(allocates(rust, "", "ptr @zeroed(i64 24)"), None);
    assert_eq!(frees(rust, "void @release(i64 8, ptr %p)").unwrap(), "rust");
    assert_eq!(frees(rust, "void @release(i64 8, ptr %p) nobuiltin"), None);
}
