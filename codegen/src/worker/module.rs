//! A module inside LLVM, and the diagnostics about it.

use std::cell::RefCell;
use std::ffi::{CStr, c_uint};
use std::io::{self, Write};
use std::ptr;

use super::Failure;
use super::api::{Api, Handle, c_string, string};
use crate::Run;
use crate::protocol::Signal;

const VERIFIER_RETURNS_STATUS: c_uint = 2;
const SEVERITY_ERROR: c_uint = 0;
const SEVERITY_WARNING: c_uint = 1;

/// The owner of all modules, and the errors that LLVM reported on the side, often while its function returns success.
pub(super) struct Context {
    api: &'static Api,
    handle: Handle,
    errors: RefCell<Vec<String>>,
}

pub(super) struct Module {
    pub api: &'static Api,
    pub handle: Handle,
    context: &'static Context,
}

impl Context {
    pub fn new(api: &'static Api) -> &'static Self {
        // SAFETY: the handler's pointer is to a context that is never freed.
        unsafe {
            let context =
                &*Box::leak(Box::new(Self { api, handle: (api.create_context)(), errors: RefCell::default() }));
            (api.set_diagnostic_handler)(context.handle, on_diagnostic, ptr::from_ref(context).cast_mut().cast());
            context
        }
    }
}

impl Module {
    /// Reads text or bitcode.
    pub fn parse(context: &'static Context, mut input: Vec<u8>) -> Result<Self, String> {
        let (api, length) = (context.api, input.len());
        input.push(0);
        let (mut handle, mut message) = (ptr::null_mut(), ptr::null());
        // SAFETY: the input ends in the NUL that the lexer needs, and the parsed module keeps no pointer into it.
        unsafe {
            let buffer = (api.borrow_buffer)(input.as_ptr().cast(), length, c"<module>".as_ptr(), 1);
            if (api.parse)(context.handle, buffer, &mut handle, &mut message) != 0 {
                return Err(string(message).trim_start_matches("<module>: error: ").to_owned());
            }
        }
        let module = Self { api, handle, context };
        module.check_diagnostics().map(|()| module)
    }

    /// A module with nothing in it, in the same context.
    pub fn empty_sibling(&self) -> Result<Self, String> {
        Self::parse(self.context, Vec::new())
    }

    /// Moves the contents of `other` into this module.
    pub fn link(&self, other: Self) -> Result<(), String> {
        // SAFETY: both modules have one context, and `other` is not used again.
        let failed = unsafe { (self.api.link)(self.handle, other.handle) } != 0;
        self.check_diagnostics()?;
        if failed { Err("the linker gave no reason".to_owned()) } else { Ok(()) }
    }

    /// Runs the passes of `run`, with the costs and the passes of a target machine unless that is null.
    pub fn optimize(&self, run: &Run, machine: Handle) -> Result<(), Failure> {
        if run.passes.is_empty() {
            return Ok(());
        }
        let (api, passes) = (self.api, c_string(&run.passes));
        let alias_analyses = run.alias_analyses.as_deref().map(c_string);
        // SAFETY: the module is verified, and the strings outlive the run.
        unsafe {
            let options = (api.create_pass_options)();
            (api.set_verify_each)(options, run.verify_each.into());
            if let Some(text) = &alias_analyses {
                (api.set_alias_analyses)(options, text.as_ptr());
            }
            let error = (api.run_passes)(self.handle, passes.as_ptr(), machine, options);
            // Passes report through diagnostics, so this is about the text.
            if !error.is_null() {
                return Err(Failure(Signal::BadPipeline, string((api.error_message)(error))));
            }
        }
        Ok(self.check_diagnostics()?)
    }

    pub fn verify(&self) -> Result<(), String> {
        let mut message = ptr::null();
        // SAFETY: the handle is a module.
        unsafe {
            let broken = (self.api.verify)(self.handle, VERIFIER_RETURNS_STATUS, &mut message) != 0;
            if broken { Err(string(message)) } else { Ok(()) }
        }
    }

    /// Fails if LLVM has reported an error.
    pub fn check_diagnostics(&self) -> Result<(), String> {
        let errors = self.context.errors.borrow();
        if errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) }
    }

    pub fn triple(&self) -> String {
        // SAFETY: the handle is a module.
        unsafe { string((self.api.triple)(self.handle)) }
    }

    pub fn data_layout(&self) -> String {
        // SAFETY: the handle is a module.
        unsafe { string((self.api.data_layout)(self.handle)) }
    }

    pub fn to_text(&self) -> &'static [u8] {
        // SAFETY: the handle is a module, and the text is never freed.
        unsafe { CStr::from_ptr((self.api.print)(self.handle)).to_bytes() }
    }

    pub fn to_bitcode(&self) -> &'static [u8] {
        // SAFETY: the handle is a module.
        unsafe { self.api.buffer_bytes((self.api.write_bitcode)(self.handle)) }
    }
}

unsafe extern "C" fn on_diagnostic(info: Handle, context: Handle) {
    // SAFETY: LLVM hands back the pointer that `Context::new` gave it, on the thread that called it.
    let Context { api, errors, .. } = unsafe { &*context.cast::<Context>() };
    // SAFETY: `info` is a diagnostic for the length of this call.
    let text = || unsafe { string((api.diagnostic_text)(info)) }.trim_end().to_owned();
    // SAFETY: as above.
    match unsafe { (api.diagnostic_severity)(info) } {
        SEVERITY_ERROR => errors.borrow_mut().push(text()),
        SEVERITY_WARNING => drop(writeln!(io::stderr(), "warning: {}", text())),
        // Remarks arrive whether or not they were asked for.
        _ => {}
    }
}
