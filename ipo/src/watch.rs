//! What happens around each pass, for whoever debugs a pipeline.

use std::io::{self, BufWriter, Write};

use surmise_ir::Module;

/// Checks and dumps around passes. Dumps go to the standard error at once, so that they outlive a crash.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// Whether the verifier runs after each pass.
    pub verify_each: bool,
    /// The passes before which the IR is printed.
    pub print_before: Selection,
    /// The passes after which the IR is printed.
    pub print_after: Selection,
    /// Whether LLVM reports the time of each of its passes. Ours are always in the [`Stats`](crate::Stats).
    pub time_passes: bool,
}

/// Some passes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Whether every pass is meant.
    pub all: bool,
    /// The names of those that are meant.
    pub names: Vec<String>,
}

impl Watch {
    /// Whether any IR is printed.
    pub fn prints(&self) -> bool {
        [&self.print_before, &self.print_after].iter().any(|passes| passes.all || !passes.names.is_empty())
    }

    /// The options that make libLLVM print and time its passes likewise.
    pub fn llvm_options(&self) -> Vec<String> {
        let mut options = Vec::from_iter(self.time_passes.then(|| "-time-passes".to_owned()));
        for (option, passes) in [("-print-before", &self.print_before), ("-print-after", &self.print_after)] {
            options.extend(passes.all.then(|| format!("{option}-all")));
            options.extend(passes.names.iter().map(|name| format!("{option}={name}")));
        }
        options
    }
}

impl Selection {
    /// Prints the module under LLVM's kind of heading, if the pass is meant.
    pub(crate) fn dump(&self, moment: &str, pass: &str, module: &Module) {
        if self.all || self.names.iter().any(|name| name == pass) {
            let mut out = BufWriter::new(io::stderr());
            let heading = writeln!(out, "; *** IR Dump {moment} {pass} on [module] ***");
            // With the standard error gone, there is nowhere to tell of that.
            heading.and_then(|()| surmise_ir::write(module, &mut out)).and_then(|()| out.flush()).ok();
        }
    }
}
