//! The pass `check-facts`, where it needs the C++ library or a front end.

use crate::cases;
use crate::tools::{SURMISE, run, text, try_run};

const PROGRAM: &str = r#"
#include <algorithm>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
static int parse(const std::string &word) {
    if (word.size() > 2) throw std::length_error(word);
    return std::stoi(word);
}
int main() {
    std::map<int, std::vector<std::string>> groups;
    int refused = 0;
    std::thread([&] {
        for (int n = 0; n < 150; n++) {
            try { groups[parse(std::to_string(n)) % 7].push_back(std::to_string(n)); }
            catch (const std::exception &) { refused++; }
        }
    }).join();
    std::sort(groups[3].rbegin(), groups[3].rend());
    std::printf("%d %s", refused, groups[3][0].c_str());
}
"#;

#[test]
fn exceptions() {
    cases::run(include_str!("check_facts.ll"), "clang++-22");
}

#[test]
fn the_facts_of_clang_and_of_llvms_pipeline_raise_no_alarm() {
    let folder = tempfile::tempdir().unwrap();
    let [object, program] = ["out.o", "program"].map(|name| folder.path().join(name).display().to_string());
    for level in ["-O0", "-O2"] {
        let module = run("clang++-22", &["-xc++", level, "-g", "-S", "-emit-llvm", "-", "-o-"], PROGRAM);
        run(SURMISE, &["compile", "-", level, "--passes=check-facts", "-o", &object], module);
        run("clang++-22", &[&object, "-o", &program], "");
        assert_eq!(text(&program, &[], ""), "50 94");
    }
}

#[test]
fn a_module_with_no_personality_reports_an_exception_from_another() {
    let folder = tempfile::tempdir().unwrap();
    let [object, program] = ["out.o", "program"].map(|name| folder.path().join(name).display().to_string());
    let module = "declare void @throws() define void @relays() nounwind { call void @throws() ret void }";
    run(SURMISE, &["compile", "-", "--passes=check-facts", "-o", &object], module);
    let source =
        r#"extern "C" { void relays(); void throws() { throw 1; } } int main() { try { relays(); } catch (int) {} }"#;
    run("clang++-22", &[&object, "-xc++", "-", "-o", &program], source);
    let report = String::from_utf8(try_run(&program, &[], "").stderr).unwrap();
    assert!(report.starts_with("check-facts: @relays: function: nounwind"), "{report}");
}
