//! Finding functions and attributes by what people type.

use surmise_explain::{Error, Explainer, Question, demangle, find_function, find_parameter};

use crate::read;

const MODULE: &str = r#"declare void @_ZN2io5parseEPKc(ptr)
    declare void @_ZN2io5parseEi(i32)
    declare void @_ZNSt6vectorIiSaIiEE9push_backERKi(ptr, ptr)
    declare void @_ZN4core3fmt5write17h0123456789abcdefE()
    declare void @_RNvNtCs1234_5regex4util6escape()
    declare void @"odd \22name\22"()
    declare void @0()
    define void @run(ptr %text, i32 %0) { ret void }
    @other = alias void (ptr, i32), ptr @run"#;

#[test]
fn symbols_are_demangled_and_others_left_alone() {
    assert_eq!(demangle("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
    assert_eq!(demangle("_RNvNtCs1234_5regex4util6escape"), "regex::util::escape");
    assert_eq!(demangle("_ZN2io5parseEi"), "io::parse(int)");
    for plain in ["i", "main", "_Z", "_Zbroken", "_Random"] {
        assert_eq!(demangle(plain), plain);
    }
}

#[test]
fn a_function_is_found_by_any_of_its_names() {
    let module = read(MODULE);
    let spellings = [
        &["@_ZN2io5parseEPKc", "io::parse(char const *)", "parse(char const*)"][..],
        &["@io::parse(int)"],
        &["std::vector<int, std::allocator<int> >::push_back", "std::vector::push_back", "push_back"],
        &["core::fmt::write", "fmt::write"],
        &["regex::util::escape"],
        &[r#"odd "name""#, r#"@"odd \22name\22""#],
        &["@0"],
        &["run", "@run", "@\"run\"", "@other"],
    ];
    for (func, spellings) in module.funcs().zip(spellings) {
        spellings.iter().for_each(|typed| assert_eq!(find_function(&module, typed), Ok(func), "{typed}"));
    }
}

#[test]
fn a_wrong_name_gets_the_nearest_ones() {
    let module = read(MODULE);
    let message = |typed| find_function(&module, typed).unwrap_err().to_string();
    assert_eq!(message("@rnu"), "unknown function 'rnu'; did you mean 'run'?");
    assert!(message("push_bak").contains("'push_back'"));
    assert_eq!(message("@"), "unknown function ''");
    assert!(
        matches!(find_function(&module, "parse"), Err(Error::AmbiguousFunction { matches, .. }) if matches.len() == 2)
    );

    let run = module.func("run").unwrap();
    assert_eq!(["%text", "%0", "%1"].map(|typed| find_parameter(&module, run, typed).unwrap()), [0, 1, 1]);
    assert!(find_parameter(&module, run, "%2").unwrap_err().to_string().ends_with("has (%text, %0)"));
    let answer = |typed| Explainer::new(&module).explain(run, Question { attribute: Some(typed), slot: None });
    assert!(answer("nounwnid").unwrap_err().to_string().contains("did you mean 'nounwind'"));
    assert_eq!(answer("nofpclass").unwrap_err().to_string(), "'nofpclass' does not apply to run");
    assert_eq!(answer("align 16").unwrap()[0].claim, "align");
    assert_eq!(answer("captures").unwrap()[0].claim, "captures(none)");
}
