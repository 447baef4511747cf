//! The worker process: the only code that touches libLLVM, and the only `unsafe`.
//!
//! A worker does one job and exits, so nothing that LLVM allocates is ever freed, and every handle stays valid.

mod api;
mod init_array;
mod machine;
mod module;
mod processor;
mod split;
mod value;

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use self::api::Api;
use self::machine::{Machine, choose_triple};
use self::module::{Context, Module};
use self::processor::Processor;
use crate::protocol::{self, MARKER, Request, Signal, Task};
use crate::{Product, Run, TargetConfig, is_bitcode};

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

/// The way back to the client.
struct Reply(File);

impl Reply {
    fn send(&self, signal: Signal, payload: &[u8]) -> io::Result<()> {
        (&self.0).write_all(&[signal as u8])?;
        (&self.0).write_all(payload)
    }

    /// A client that no longer listens is noticed at the end.
    fn tell_parts(&self, done: usize, parts: usize) {
        self.send(Signal::Generating, &[done as u8, parts as u8]).ok();
    }
}

/// Has this process killed when the one that started it ends.
fn die_with_parent() {
    // SAFETY: asks only for a signal.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
    }
}

/// Makes `file` both the standard output and the standard error.
fn send_output_to(file: &impl AsRawFd) -> io::Result<()> {
    // SAFETY: all descriptors stay open, so nothing that refers to them dangles.
    let fails = |stream| unsafe { libc::dup2(file.as_raw_fd(), stream) } < 0;
    if [libc::STDOUT_FILENO, libc::STDERR_FILENO].into_iter().any(fails) {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

fn discard_output() -> io::Result<()> {
    send_output_to(&File::options().write(true).open("/dev/null")?)
}

fn serve(library: Option<&Path>) -> io::Result<()> {
    die_with_parent();
    let reply = Reply(io::stdout().as_fd().try_clone_to_owned()?.into());
    // What LLVM prints on standard output must not mix with the reply.
    send_output_to(&io::stderr())?;
    let api = Api::load(library).map_err(|reason| Failure(Signal::Missing, reason));
    let loaded = api.as_ref().ok().copied();
    let request = Request::read(&mut io::stdin().lock())?;
    let outcome = api.and_then(|api| perform(api, &request, &reply));
    let (signal, payload) = match &outcome {
        Ok(output) => (Signal::Done, *output),
        Err(Failure(signal, message)) => (*signal, message.as_bytes()),
    };
    reply.send(signal, payload)?;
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

fn perform(api: &'static Api, request: &Request, reply: &Reply) -> Result<&'static [u8], Failure> {
    api.set_options(&request.llvm_args);
    match &request.task {
        Task::Describe(options) => {
            let (triple, processor) = (choose_triple(api, options, ""), Processor::asked_for(api, options));
            let machine = Machine::new(api, options, triple, &processor, None)?;
            Ok(format!("{}\n{}", machine.triple, machine.data_layout()).leak().as_bytes())
        }
        Task::Disassemble => Ok(read_inputs(api, reply, |_| Ok(()))?.to_text()),
        Task::Run(run) => transform(&read_inputs(api, reply, Module::verify)?, run, request.may_split, reply),
    }
}

/// Reads each input, checks it, and links it into the first.
fn read_inputs(api: &'static Api, reply: &Reply, check: fn(&Module) -> Result<(), String>) -> Result<Module, Failure> {
    let context = Context::new(api);
    let mut linked: Option<Module> = None;
    while let Some(input) = protocol::read_message(&mut io::stdin().lock())? {
        if is_bitcode(&input) {
            reply.send(Signal::ReadingBitcode, &[])?;
        }
        let module = Module::parse(context, input)?;
        check(&module)?;
        reply.send(Signal::ReadBitcode, &[])?;
        match &linked {
            Some(first) => first.link(module).map_err(|reason| Failure(Signal::Unlinkable, reason))?,
            None => linked = Some(module),
        }
    }
    Ok(linked.ok_or("there is no input".to_owned())?)
}

fn transform(module: &Module, run: &Run, may_split: bool, reply: &Reply) -> Result<&'static [u8], Failure> {
    let (api, options) = (module.api, &run.options);
    let has_triple = !(options.triple.is_empty() && module.triple().is_empty());
    let triple = choose_triple(api, options, &module.triple());
    let config = TargetConfig::of(&triple);
    let processor = Processor::asked_for(api, options);
    let machine_for = |processor| Machine::new(api, options, triple, &processor, module.flag("Code Model"));
    reply.send(Signal::Optimizing, &[])?;
    if run.product == Product::Code {
        let machine = machine_for(processor.fitted_to(module, config)?.or_default(config))?;
        machine.adopt(module)?;
        module.optimize(run, machine.handle)?;
        return machine.generate(module, may_split, reply);
    }
    // As in `opt`, IR for no target, or for one that has no back end, is optimized with the default costs.
    let machine = (has_triple && !run.passes.is_empty()).then(|| machine_for(processor).ok()).flatten();
    if let Some(machine) = machine.as_ref().filter(|_| module.data_layout().is_empty()) {
        machine.adopt(module)?;
    }
    module.optimize(run, machine.map_or(ptr::null_mut(), |machine| machine.handle))?;
    if !run.passes.is_empty() {
        module.name_jump_targets();
    }
    Ok(if run.product == Product::Text { module.to_text() } else { module.to_bitcode() })
}
