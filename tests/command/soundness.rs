//! The passes on modules that invite wrong optimizations, and on random ones.

use rayon::prelude::*;
use regex_lite::RegexBuilder;
use surmise_ipo::testing::check_schedules;
use surmise_ipo::{Pipeline, Registry};

use crate::folder::Folder;
use crate::random::{self, Behavior};
use crate::traps;

const PIPELINES: [&str; 2] = ["attributor-light", "attributor"];

#[track_caller]
fn optimized(name: &str, module: &str, passes: &str) -> String {
    let pipeline = Pipeline::parse(passes, &Registry::builtin()).unwrap();
    check_schedules(module, &pipeline).unwrap_or_else(|failures| panic!("{name} after {passes}: {failures}\n{module}"))
}

/// The seeds of a random test. The environment variable `SEEDS`, as in `SEEDS=100..5000`, asks for a longer search.
fn seeds(default_count: u64) -> Vec<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return (0..default_count).collect() };
    let (start, end) = range.split_once("..").expect("SEEDS is a range");
    (start.parse().unwrap()..end.parse().unwrap()).collect()
}

#[test]
fn no_trap_gets_what_it_forbids() {
    for trap in traps::all() {
        let patterns =
            || trap.directives("forbid").map(|it| (it, false)).chain(trap.directives("require").map(|it| (it, true)));
        assert!(trap.is_program() || patterns().next().is_some(), "{} checks nothing", trap.name);
        for passes in PIPELINES {
            let output = optimized(&trap.name, &trap.text, passes);
            for (pattern, is_required) in patterns() {
                let regex = RegexBuilder::new(pattern).multi_line(true).build().unwrap();
                assert_eq!(regex.is_match(&output), is_required, "{} after {passes}: {pattern}\n{output}", trap.name);
            }
        }
    }
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn each_trap_prints_what_it_should() {
    traps::all()
        .par_iter()
        .filter(|trap| trap.is_program() && !trap.needs_cpp_library())
        .for_each(|trap| trap.run("cc"));
}

#[test]
fn random_modules_come_out_valid_and_the_same_on_every_schedule() {
    seeds(40).into_par_iter().for_each(|seed| {
        let module = random::module(&[seed], if seed % 4 == 0 { Behavior::Defined } else { Behavior::Any });
        PIPELINES.into_iter().for_each(|passes| _ = optimized(&format!("seed {seed}"), &module, passes));
    });
}

#[test]
fn random_programs_print_the_same_and_break_no_fact() {
    for seeds in seeds(40).chunks(40) {
        let folder = Folder::with(random::module(seeds, Behavior::Defined));
        let printed = |passes: &str| {
            folder.run(&format!("surmise compile in.ll -O0 --passes={passes} -o out.o; cc out.o; ./a.out"))
        };
        let expected = printed("");
        assert!(expected.lines().count() >= seeds.len());
        for passes in PIPELINES {
            let found = printed(&format!("{passes},verify,check-facts"));
            assert_eq!(
                expected.lines().zip(found.lines()).find(|(a, b)| a != b),
                None,
                "seed and value after {passes}"
            );
            assert_eq!(expected.len(), found.len(), "after {passes}");
        }
    }
}
