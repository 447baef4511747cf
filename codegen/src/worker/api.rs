//! The part of LLVM's C API that is used, looked up at run time.

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_ulonglong, c_void};
use std::path::Path;

use libloading::Library;

use crate::{LLVM_MAJOR, search};

/// Any of the C API's opaque pointers.
pub(super) type Handle = *mut c_void;
type Bool = c_int;
type Enum = c_uint;
type Str = *const c_char;

/// Every back end that a build of LLVM may have.
const BACK_ENDS: &str = "AArch64 AMDGPU ARC ARM AVR BPF CSKY Hexagon Lanai LoongArch M68k MSP430 Mips NVPTX PowerPC \
                         RISCV SPIRV Sparc SystemZ VE WebAssembly X86 XCore Xtensa";

macro_rules! api {
    ($($field:ident = $symbol:ident($($param:ty),*) $(-> $result:ty)?;)*) => {
        /// A loaded libLLVM of the right version.
        pub(super) struct Api {
            library: Library,
            $(pub $field: unsafe extern "C" fn($($param),*) $(-> $result)?,)*
        }

        impl Api {
            fn resolve(library: Library) -> Result<Self, libloading::Error> {
                // SAFETY: the types are those of LLVM's headers, and the library is kept with its functions.
                unsafe { Ok(Self { $($field: *library.get(stringify!($symbol).as_bytes())?,)* library }) }
            }
        }
    };
}

api! {
    parse_options = LLVMParseCommandLineOptions(c_int, *const Str, Str);
    shutdown = LLVMShutdown();
    create_context = LLVMContextCreate() -> Handle;
    set_diagnostic_handler = LLVMContextSetDiagnosticHandler(Handle, unsafe extern "C" fn(Handle, Handle), Handle);
    diagnostic_text = LLVMGetDiagInfoDescription(Handle) -> Str;
    diagnostic_severity = LLVMGetDiagInfoSeverity(Handle) -> Enum;
    error_message = LLVMGetErrorMessage(Handle) -> Str;

    borrow_buffer = LLVMCreateMemoryBufferWithMemoryRange(Str, usize, Str, Bool) -> Handle;
    buffer_start = LLVMGetBufferStart(Handle) -> *const u8;
    buffer_size = LLVMGetBufferSize(Handle) -> usize;
    parse = LLVMParseIRInContext2(Handle, Handle, *mut Handle, *mut Str) -> Bool;
    verify = LLVMVerifyModule(Handle, Enum, *mut Str) -> Bool;
    link = LLVMLinkModules2(Handle, Handle) -> Bool;
    print = LLVMPrintModuleToString(Handle) -> Str;
    write_bitcode = LLVMWriteBitcodeToMemoryBuffer(Handle) -> Handle;
    triple = LLVMGetTarget(Handle) -> Str;
    set_triple = LLVMSetTarget(Handle, Str);
    data_layout = LLVMGetDataLayoutStr(Handle) -> Str;
    set_data_layout = LLVMSetDataLayout(Handle, Str);

    named_variable = LLVMGetNamedGlobal(Handle, Str) -> Handle;
    add_variable = LLVMAddGlobal(Handle, Handle, Str) -> Handle;
    delete_variable = LLVMDeleteGlobal(Handle);
    initializer = LLVMGetInitializer(Handle) -> Handle;
    set_initializer = LLVMSetInitializer(Handle, Handle);
    linkage = LLVMGetLinkage(Handle) -> Enum;
    set_linkage = LLVMSetLinkage(Handle, Enum);
    set_section = LLVMSetSection(Handle, Str);
    comdat = LLVMGetComdat(Handle) -> Handle;
    set_comdat = LLVMSetComdat(Handle, Handle);
    is_declaration = LLVMIsDeclaration(Handle) -> Bool;
    is_null = LLVMIsNull(Handle) -> Bool;
    as_global_object = LLVMIsAGlobalObject(Handle) -> Handle;
    as_integer = LLVMIsAConstantInt(Handle) -> Handle;
    integer_value = LLVMConstIntGetZExtValue(Handle) -> c_ulonglong;
    element = LLVMGetAggregateElement(Handle, c_uint) -> Handle;
    type_of = LLVMTypeOf(Handle) -> Handle;

    module_context = LLVMGetModuleContext(Handle) -> Handle;
    module_assembly = LLVMGetModuleInlineAsm(Handle, *mut usize) -> *const u8;
    module_flag = LLVMGetModuleFlag(Handle, *const u8, usize) -> Handle;
    named_metadata = LLVMGetNamedMetadata(Handle, *const u8, usize) -> Handle;
    metadata_kind = LLVMGetMetadataKind(Handle) -> Enum;
    metadata_as_value = LLVMMetadataAsValue(Handle, Handle) -> Handle;
    node_operands = LLVMGetMDNodeOperands(Handle, *mut Handle);
    first_function = LLVMGetFirstFunction(Handle) -> Handle;
    next_function = LLVMGetNextFunction(Handle) -> Handle;
    first_variable = LLVMGetFirstGlobal(Handle) -> Handle;
    next_variable = LLVMGetNextGlobal(Handle) -> Handle;
    first_alias = LLVMGetFirstGlobalAlias(Handle) -> Handle;
    next_alias = LLVMGetNextGlobalAlias(Handle) -> Handle;
    first_ifunc = LLVMGetFirstGlobalIFunc(Handle) -> Handle;
    first_block = LLVMGetFirstBasicBlock(Handle) -> Handle;
    next_block = LLVMGetNextBasicBlock(Handle) -> Handle;
    first_instruction = LLVMGetFirstInstruction(Handle) -> Handle;
    next_instruction = LLVMGetNextInstruction(Handle) -> Handle;
    first_use = LLVMGetFirstUse(Handle) -> Handle;
    next_use = LLVMGetNextUse(Handle) -> Handle;
    user = LLVMGetUser(Handle) -> Handle;
    instruction_block = LLVMGetInstructionParent(Handle) -> Handle;
    block_function = LLVMGetBasicBlockParent(Handle) -> Handle;
    callee = LLVMGetCalledValue(Handle) -> Handle;
    assembly_text = LLVMGetInlineAsmAsmString(Handle, *mut usize) -> *const u8;
    name = LLVMGetValueName2(Handle, *mut usize) -> *const u8;
    set_name = LLVMSetValueName2(Handle, *const u8, usize);
    set_visibility = LLVMSetVisibility(Handle, Enum);
    collector = LLVMGetGC(Handle) -> Str;
    string_attribute = LLVMGetStringAttributeAtIndex(Handle, c_uint, *const u8, c_uint) -> Handle;
    attribute_value = LLVMGetStringAttributeValue(Handle, *mut c_uint) -> *const u8;
    as_global_value = LLVMIsAGlobalValue(Handle) -> Handle;
    as_variable = LLVMIsAGlobalVariable(Handle) -> Handle;
    as_alias = LLVMIsAGlobalAlias(Handle) -> Handle;
    as_block_address = LLVMIsABlockAddress(Handle) -> Handle;
    as_instruction = LLVMIsAInstruction(Handle) -> Handle;
    as_call = LLVMIsACallInst(Handle) -> Handle;
    as_invoke = LLVMIsAInvokeInst(Handle) -> Handle;
    as_call_branch = LLVMIsACallBrInst(Handle) -> Handle;
    as_assembly = LLVMIsAInlineAsm(Handle) -> Handle;

    host_triple = LLVMGetDefaultTargetTriple() -> Str;
    host_cpu = LLVMGetHostCPUName() -> Str;
    host_features = LLVMGetHostCPUFeatures() -> Str;
    normalize_triple = LLVMNormalizeTargetTriple(Str) -> Str;
    find_target = LLVMGetTargetFromTriple(Str, *mut Handle, *mut Str) -> Bool;
    create_machine = LLVMCreateTargetMachine(Handle, Str, Str, Str, Enum, Enum, Enum) -> Handle;
    set_verbose_assembly = LLVMSetTargetMachineAsmVerbosity(Handle, Bool);
    machine_layout = LLVMCreateTargetDataLayout(Handle) -> Handle;
    layout_text = LLVMCopyStringRepOfTargetData(Handle) -> Str;
    create_pass_options = LLVMCreatePassBuilderOptions() -> Handle;
    set_verify_each = LLVMPassBuilderOptionsSetVerifyEach(Handle, Bool);
    set_alias_analyses = LLVMPassBuilderOptionsSetAAPipeline(Handle, Str);
    run_passes = LLVMRunPasses(Handle, Str, Handle, Handle) -> Handle;
    emit = LLVMTargetMachineEmitToMemoryBuffer(Handle, Handle, Enum, *mut Str, *mut Handle) -> Bool;
}

impl Api {
    /// Loads the first candidate that will do, or says what was wrong with each.
    pub fn load(named: Option<&Path>) -> Result<&'static Self, String> {
        let mut reasons = Vec::new();
        for file in search::candidates(named) {
            match Self::open(&file) {
                Ok(api) => return Ok(Box::leak(Box::new(api))),
                Err(reason) => reasons.push(reason),
            }
        }
        Err(match named {
            Some(folder) if reasons.is_empty() => format!("there is none in {}", folder.display()),
            _ => reasons.join("; "),
        })
    }

    fn open(file: &Path) -> Result<Self, String> {
        // SAFETY: loading runs the library's initializers, which is what the user chose it for.
        let library = unsafe { Library::new(file) }.map_err(|error| error.to_string())?;
        let (mut major, mut minor, mut patch) = (0, 0, 0);
        // SAFETY: every LLVM that has this function gives it this type.
        unsafe {
            let version = library.get::<unsafe extern "C" fn(&mut c_uint, &mut c_uint, &mut c_uint)>(b"LLVMGetVersion");
            let version = version.map_err(|_| format!("{} is not LLVM, or is older than LLVM 16", file.display()))?;
            version(&mut major, &mut minor, &mut patch);
        }
        if major != LLVM_MAJOR {
            return Err(format!("{} is LLVM {major}.{minor}.{patch}", file.display()));
        }
        Self::resolve(library).map_err(|error| error.to_string())
    }

    /// Sets LLVM's process-wide options.
    pub fn set_options(&self, args: &[String]) {
        if args.is_empty() {
            return;
        }
        // Back ends bring options of their own.
        self.register_back_ends();
        let args = args.iter().map(|arg| c_string(arg).into_raw().cast_const());
        let argv: Vec<_> = [c"surmise".as_ptr()].into_iter().chain(args).collect();
        // SAFETY: `argv` has that many strings, which are never freed.
        unsafe { (self.parse_options)(argv.len() as c_int, argv.as_ptr(), c"".as_ptr()) }
    }

    /// Makes the back ends that this build has known to LLVM. Doing so twice is harmless.
    pub fn register_back_ends(&self) {
        for back_end in BACK_ENDS.split_whitespace() {
            for part in ["TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"] {
                let symbol = format!("LLVMInitialize{back_end}{part}");
                // SAFETY: these functions take and return nothing.
                unsafe {
                    if let Ok(initialize) = self.library.get::<unsafe extern "C" fn()>(symbol.as_bytes()) {
                        initialize();
                    }
                }
            }
        }
    }

    /// The contents of a memory buffer.
    ///
    /// # Safety
    /// `buffer` is a memory buffer that owns its contents.
    pub unsafe fn buffer_bytes(&self, buffer: Handle) -> &'static [u8] {
        // SAFETY: buffers are never freed.
        unsafe { std::slice::from_raw_parts((self.buffer_start)(buffer), (self.buffer_size)(buffer)) }
    }
}

/// Text for LLVM.
pub(super) fn c_string(text: &str) -> CString {
    // LLVM then refuses the name, and shows it.
    CString::new(text.replace('\0', "\\00")).expect("no NUL is left")
}

/// Text from LLVM.
///
/// # Safety
/// `text` is null or a C string.
pub(super) unsafe fn string(text: Str) -> String {
    // SAFETY: the caller's promise.
    if text.is_null() { String::new() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned() }
}
