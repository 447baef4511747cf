//! The passes of LLVM's back ends, which no API lists.
//!
//! So the back end compiles a small function and prints it after each pass, and the headings are the list.

use std::collections::HashMap;

use crate::{Compile, Emit, Error, Job, Llvm, Product, Run};

/// It has one loop, so that each loop pass runs once.
const PROBE: &str = "
    define void @probe(ptr %flag) {
      br label %wait
    wait:
      %byte = load volatile i8, ptr %flag
      %is_set = icmp ne i8 %byte, 0
      br i1 %is_set, label %done, label %wait
    done:
      ret void
    }";

/// Passes that change nothing, and that run even after a stop.
const SCAFFOLDING: [&str; 3] = ["DummyCGSCCPass", "mir-printer", "stack-frame-layout"];

/// One run of a pass in a back end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BackEndPass {
    /// Its name, as LLVM's `-print-after` takes it.
    pub name: String,
    /// How many times it has run before.
    pub instance: usize,
    /// What LLVM calls it.
    pub description: String,
}

impl BackEndPass {
    /// How [`Compile::stop_after`] names this run: `name` for the first, then `name,1` and so on.
    pub fn label(&self) -> String {
        if self.instance == 0 { self.name.clone() } else { format!("{},{}", self.name, self.instance) }
    }
}

impl Llvm {
    /// The passes that the back end runs with these options, in order. Analyses and passes with no name are left out.
    pub fn back_end_passes(&self, options: &Compile) -> Result<Vec<BackEndPass>, Error> {
        let options = Compile { emit: Emit::Assembly, ..options.clone() };
        let run =
            Run { llvm_args: vec!["-print-after-all".to_owned()], options, product: Product::Code, ..Run::default() };
        let log = self.run(&Job::Run(run), PROBE.as_bytes())?.log;
        let mut headings: Vec<_> =
            log.lines().filter_map(heading).filter(|(_, name)| !SCAFFOLDING.contains(name)).collect();
        // A pass over regions prints each.
        headings.dedup();
        let mut runs = HashMap::new();
        let passes = headings.into_iter().map(|(description, name)| {
            let instance = *runs.entry(name).and_modify(|count| *count += 1).or_insert(0);
            BackEndPass { name: name.to_owned(), instance, description: description.to_owned() }
        });
        Ok(passes.collect())
    }
}

/// The description and the name in `*** IR Dump After Greedy Register Allocator (greedy) ***`.
fn heading(line: &str) -> Option<(&str, &str)> {
    line.split_once("*** IR Dump After ")?.1.split_once(") ***")?.0.rsplit_once(" (")
}
