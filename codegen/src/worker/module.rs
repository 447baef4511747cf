//! A module inside LLVM, and the diagnostics about it.

use std::cell::RefCell;
use std::ffi::{CStr, c_uint};
use std::io::{self, Write};
use std::ptr;

use super::api::{Api, Handle, string};

const VERIFIER_RETURNS_STATUS: c_uint = 2;
const SEVERITY_ERROR: c_uint = 0;
const SEVERITY_WARNING: c_uint = 1;

pub(super) struct Module {
    pub api: &'static Api,
    pub handle: Handle,
    diagnostics: &'static Diagnostics,
}

/// The errors that LLVM reported on the side, often while its function returns success.
struct Diagnostics {
    api: &'static Api,
    errors: RefCell<Vec<String>>,
}

impl Module {
    /// Reads text or bitcode.
    pub fn parse(api: &'static Api, mut input: Vec<u8>) -> Result<Self, String> {
        let diagnostics: &Diagnostics = Box::leak(Box::new(Diagnostics { api, errors: RefCell::default() }));
        let length = input.len();
        input.push(0);
        let (mut handle, mut message) = (ptr::null_mut(), ptr::null());
        // SAFETY: the input ends in the NUL that the lexer needs, and the parsed module keeps no pointer into it.
        unsafe {
            let context = (api.create_context)();
            (api.set_diagnostic_handler)(context, on_diagnostic, ptr::from_ref(diagnostics).cast_mut().cast());
            let buffer = (api.borrow_buffer)(input.as_ptr().cast(), length, c"<module>".as_ptr(), 1);
            if (api.parse)(context, buffer, &mut handle, &mut message) != 0 {
                return Err(string(message).trim_start_matches("<module>: error: ").to_owned());
            }
        }
        let module = Self { api, handle, diagnostics };
        module.check_diagnostics().map(|()| module)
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
        let errors = self.diagnostics.errors.borrow();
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

unsafe extern "C" fn on_diagnostic(info: Handle, diagnostics: Handle) {
    // SAFETY: LLVM hands back the pointer that `parse` gave it, on the thread that called it.
    let Diagnostics { api, errors } = unsafe { &*diagnostics.cast::<Diagnostics>() };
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
