//! The worker process: the only code that touches libLLVM, and the only `unsafe`.
//!
//! A worker does one job and exits, so nothing that LLVM allocates is ever freed, and every handle stays valid.

mod api;
mod init_array;
mod machine;
mod module;

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use self::api::Api;
use self::machine::Machine;
use self::module::{Context, Module};
use crate::protocol::{self, MARKER, Request, Signal, Task};
use crate::{Product, Run, is_bitcode};

static CAN_BE_WORKER: AtomicBool = AtomicBool::new(false);

/// Lets this program be its own LLVM worker. Call it at the start of `main`, before printing anything.
///
/// In a process that was started as a worker it does the job and exits. In any other it returns at once.
pub fn worker_main() {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|first| first != MARKER) {
        CAN_BE_WORKER.store(true, Ordering::Relaxed);
        return;
    }
    let served = serve(args.next().map(PathBuf::from).as_deref());
    if let Err(error) = &served {
        writeln!(io::stderr(), "LLVM worker: {error}").ok();
    }
    std::process::exit(served.is_err().into());
}

/// This program, if it can be a worker.
pub(crate) fn own_program() -> Option<PathBuf> {
    env::current_exe().ok().filter(|_| CAN_BE_WORKER.load(Ordering::Relaxed))
}

/// The kind of a failure, and its message.
struct Failure(Signal, String);

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self(Signal::Failed, message)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        error.to_string().into()
    }
}

fn serve(library: Option<&Path>) -> io::Result<()> {
    // SAFETY: asks only that this process be killed when its client dies.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
    }
    let mut reply = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    // What LLVM prints on standard output must not mix with the reply.
    // SAFETY: both descriptors stay open, so nothing that refers to them dangles.
    if unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let api = Api::load(library).map_err(|reason| Failure(Signal::Missing, reason));
    let loaded = api.as_ref().ok().copied();
    let request = Request::read(&mut io::stdin().lock())?;
    let outcome = api.and_then(|api| perform(api, &request, &mut reply));
    let (signal, payload) = match &outcome {
        Ok(output) => (Signal::Done, *output),
        Err(Failure(signal, message)) => (*signal, message.as_bytes()),
    };
    reply.write_all(&[signal as u8])?;
    reply.write_all(payload)?;
    // LLVM's static destructors are slow, and only print reports that an option has asked for.
    if !request.llvm_args.iter().any(|arg| arg.contains("time-") || arg.contains("stats")) {
        // SAFETY: ends the process; the reply is unbuffered.
        unsafe { libc::_exit(0) }
    }
    if let Some(api) = loaded {
        // SAFETY: nothing of LLVM's is used again. Its timers print as they are destroyed.
        unsafe { (api.shutdown)() }
    }
    Ok(())
}

fn perform(api: &'static Api, request: &Request, reply: &mut File) -> Result<&'static [u8], Failure> {
    api.set_options(&request.llvm_args);
    match &request.task {
        Task::Describe(options) => {
            let machine = Machine::new(api, options, "")?;
            Ok(format!("{}\n{}", machine.triple, machine.data_layout()).leak().as_bytes())
        }
        Task::Disassemble => Ok(read_inputs(api, reply, |_| Ok(()))?.to_text()),
        Task::Run(run) => transform(&read_inputs(api, reply, Module::verify)?, run),
    }
}

/// Reads each input, checks it, and links it into the first.
fn read_inputs(
    api: &'static Api,
    reply: &mut File,
    check: fn(&Module) -> Result<(), String>,
) -> Result<Module, Failure> {
    let context = Context::new(api);
    let mut linked: Option<Module> = None;
    while let Some(input) = protocol::read_message(&mut io::stdin().lock())? {
        if is_bitcode(&input) {
            reply.write_all(&[Signal::ReadingBitcode as u8])?;
        }
        let module = Module::parse(context, input)?;
        check(&module)?;
        reply.write_all(&[Signal::ReadBitcode as u8])?;
        match &linked {
            Some(first) => first.link(module).map_err(|reason| Failure(Signal::Unlinkable, reason))?,
            None => linked = Some(module),
        }
    }
    Ok(linked.ok_or("there is no input".to_owned())?)
}

fn transform(module: &Module, run: &Run) -> Result<&'static [u8], Failure> {
    let (api, triple) = (module.api, module.triple());
    if run.product == Product::Code {
        let machine = Machine::new(api, &run.options, &triple)?;
        machine.adopt(module)?;
        module.optimize(run, machine.handle)?;
        return Ok(machine.generate(module)?);
    }
    // As in `opt`, IR for no target, or for one that has no back end, is optimized with the default costs.
    let has_target = !run.passes.is_empty() && !(triple.is_empty() && run.options.triple.is_empty());
    let machine = has_target.then(|| Machine::new(api, &run.options, &triple).ok()).flatten();
    if let Some(machine) = machine.as_ref().filter(|_| module.data_layout().is_empty()) {
        machine.adopt(module)?;
    }
    module.optimize(run, machine.map_or(ptr::null_mut(), |machine| machine.handle))?;
    Ok(if run.product == Product::Text { module.to_text() } else { module.to_bitcode() })
}
