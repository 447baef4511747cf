//! Each module of `old/` reads as its namesake in `new/`, which reading leaves as it is.

use surmise_ir::{Attr, Intrinsic, Module, Type, read, verify};

fn upgraded(text: &str) -> String {
    let module = read(text.as_bytes()).unwrap();
    verify(&module).unwrap();
    module.to_string()
}

macro_rules! pairs {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let new = include_str!(concat!("new/", stringify!($name), ".ll"));
            assert_eq!(upgraded(include_str!(concat!("old/", stringify!($name), ".ll"))), new);
            assert_eq!(upgraded(new), new);
        }
    )*};
}

pairs!(attributes debug lifetime names operands);

#[test]
fn a_malformed_old_call_is_left_for_the_verifier() {
    let is_valid = |declaration: &str, code: &str| {
        let text = format!("declare {declaration}\ndefine void @f(ptr %p, i32 %n) {{ {code} ret void }}");
        verify(&read(text.as_bytes()).unwrap()).is_ok()
    };
    let memset = "void @llvm.memset.p0.i32(ptr, i8, i32, i32, i1)";
    for (align, is_sound) in [("4", true), ("3", false), ("%n", false)] {
        let call = format!("call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i32 {align}, i1 false)");
        assert_eq!(is_valid(memset, &call), is_sound, "{call}");
    }
    let (end, call) = ("i1 @llvm.coro.end(ptr, i1)", "%a = call i1 @llvm.coro.end(ptr %p, i1 false)");
    assert!(is_valid(end, call));
    assert!(!is_valid(end, &format!("{call} store i1 %a, ptr %p")));
    assert!(!is_valid("i32 @llvm.ctlz.i32(i32)", "store ptr @llvm.ctlz.i32, ptr %p"));
}

#[test]
fn an_intrinsic_is_known_by_its_stem() {
    let module = read(include_bytes!("new/attributes.ll")).unwrap();
    let kind = |name| module.intrinsic(module.func(name).unwrap());
    assert_eq!(kind("llvm.memcpy.p0.p0.i64"), Some(Intrinsic::Memcpy));
    assert_eq!(kind("llvm.made.up"), Some(Intrinsic::Other));
    assert_eq!(kind("ctpop"), None);
}

#[test]
fn only_a_fitting_type_declares_an_intrinsic() {
    let mut module = Module::new();
    let (fitting, other) = (module.function_type(Type::I8, &[Type::I8]), module.function_type(Type::I8, &[Type::I32]));
    let ctpop = module.declare_intrinsic("llvm.ctpop", fitting).unwrap();
    assert!(module.has_attr(ctpop, Attr::Speculatable));
    assert_eq!(module.declare_intrinsic("llvm.ctpop.i8", fitting), Some(ctpop));
    assert_eq!(module.declare_intrinsic("llvm.ctpop", other), None);
    assert_eq!(module.declare_intrinsic("llvm.made.up", fitting), None);
}
