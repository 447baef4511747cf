//! The symbols that are used from outside even a whole program.

use rustc_hash::FxHashSet;
use surmise_ir::{Constant, DllStorage, Func, Global, Linkage, Module, Slot, TargetInfo, Var, Visibility};

use super::underlying;

/// What start-up code calls, and what the C library reads or calls if a program defines it.
const C_RUNTIME: &str = "
    main wmain WinMain wWinMain DllMain atexit environ optarg opterr optind optopt matherr argp_program_version
    argp_program_version_hook argp_program_bug_address argp_err_exit_status error_print_progname
    obstack_alloc_failed_handler program_invocation_name program_invocation_short_name malloc_conf malloc calloc
    realloc reallocarray free cfree aligned_alloc memalign posix_memalign valloc pvalloc malloc_usable_size free_sized
    free_aligned_sized sbrk rust_eh_personality";

/// What LLVM may add calls of, while it simplifies or lowers code.
const LIBRARY_CALLS: &str = "
    abort bcmp bcopy bzero fiprintf fputc fputs fwrite iprintf memccpy memchr memcmp memcpy memmove mempcpy memrchr
    memset memset_pattern4 memset_pattern8 memset_pattern16 putchar puts siprintf snprintf sprintf stpcpy stpncpy
    strcat strchr strcmp strcpy strdup strlcat strlcpy strlen strncat strncmp strncpy strnlen strrchr vsnprintf
    vsprintf wcslen fegetenv fesetenv fegetmode fesetmode";

/// The same for floating point. Each also has forms that end in `f`, `l` and `f128`.
const MATH_CALLS: &str = "
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf exp exp10 exp2 expm1 fabs fdim floor fma fmax
    fmaximum fmaximum_num fmin fminimum fminimum_num fmod frexp hypot ldexp llrint llround log log10 log1p log2 logb
    lrint lround modf nearbyint pow remainder rint round roundeven sin sincos sincospi sinh sqrt tan tanh trunc";

/// The replaceable `operator new` and `operator delete`, as Itanium and Microsoft mangle them.
const OPERATORS: [&str; 8] = ["_Znw", "_Zna", "_Zdl", "_Zda", "??2@", "??3@", "??_U@", "??_V@"];

/// The globals that must keep their linkage.
pub(super) fn find(module: &Module) -> FxHashSet<Global> {
    let mut roots: FxHashSet<Global> = module.globals().filter(|&global| is_root(module, global)).collect();
    let mut add_name = |name: &[u8]| roots.extend(module.global(name));
    [C_RUNTIME, LIBRARY_CALLS]
        .iter()
        .flat_map(|list| list.split_whitespace())
        .for_each(|name| add_name(name.as_bytes()));
    for name in MATH_CALLS.split_whitespace() {
        ["", "f", "l", "f128"].iter().for_each(|suffix| add_name(format!("{name}{suffix}").as_bytes()));
    }
    // Assembly names symbols as text, on some systems after an underscore.
    for text in assembly(module) {
        for word in text.split(|&byte| !byte.is_ascii_alphanumeric() && !b"_.".contains(&byte)) {
            add_name(word);
            add_name(word.strip_prefix(b"_").unwrap_or_default());
        }
    }
    roots.extend(listed_as_used(module).chain(annotated_for_nvptx(module)));
    roots
}

fn is_root(module: &Module, global: Global) -> bool {
    let (header, name) = (&module[global], module.name(global));
    if header.linkage.is_local() {
        return false;
    }
    let is_entry = match global {
        Global::Func(func) => is_entry_point(module, func),
        Global::Var(var) => is_found_at_run_time(module, var),
        Global::Alias(_) => false,
    };
    // No other object can count on a definition that may be dropped.
    let is_reserved = !header.linkage.is_discardable() && is_reserved(name);
    is_entry
        || module.is_found_by_section(global)
        || is_reserved
        || name.starts_with(b"llvm.")
        || header.linkage == Linkage::Appending
        || header.dll_storage == Some(DllStorage::Export)
}

/// Whether the name belongs to the implementation, as compiler helpers such as `__udivti3` do.
fn is_reserved(name: &[u8]) -> bool {
    let is_mangled = matches!(name, [b'_', b'Z' | b'R', ..]);
    name.starts_with(b"_") && !is_mangled || OPERATORS.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
}

/// Whether a driver, a host or the hardware starts the function.
pub(crate) fn is_entry_point(module: &Module, func: Func) -> bool {
    let is_started_from_outside = module[func].conv.keyword().is_some_and(|conv| {
        let is_shader = conv.starts_with("amdgpu_") && !conv.starts_with("amdgpu_gfx");
        is_shader || ["_kernel", "_intrcc", "_signalcc"].iter().any(|suffix| conv.ends_with(suffix))
    });
    let attrs = module.func_attrs(func, Slot::Function);
    is_started_from_outside
        || ["kernel", "interrupt", "signal", "wasm-export-name"].iter().any(|key| attrs.string(module, key).is_some())
}

fn is_found_at_run_time(module: &Module, var: Var) -> bool {
    let header = &module[var].header;
    // The host of a GPU program looks up its protected variables by name.
    let is_on_device = TargetInfo::of(&module.triple).is_gpu();
    module[var].externally_initialized
        || is_on_device && header.visibility == Visibility::Protected
        || header.unnamed_addr.is_none() && is_in_std(module.name(var))
}

/// Whether a mangled name is within `std`. The C++ library may have the same variable, and both must stay one.
fn is_in_std(name: &[u8]) -> bool {
    let Some(mut rest) = name.strip_prefix(b"_Z") else { return false };
    for prefix in ["TI", "TS", "GV", "Z", "N", "K"] {
        rest = rest.strip_prefix(prefix.as_bytes()).unwrap_or(rest);
    }
    rest.starts_with(b"S") || rest.starts_with(b"9__gnu_cxx")
}

/// The text of the module's assembly, and of each piece of inline assembly once.
fn assembly(module: &Module) -> impl Iterator<Item = &[u8]> {
    let callees = module.bodies().flat_map(|(_, body)| body.insts().filter_map(|inst| body.call_site(module, inst)));
    let texts = callees.filter_map(|site| match module.as_constant(site.callee)? {
        Constant::Asm(asm) => Some(asm.text),
        _ => None,
    });
    let texts: FxHashSet<_> = texts.collect();
    texts.into_iter().map(|text| &module[text]).chain([&module.asm[..]])
}

fn listed_as_used(module: &Module) -> impl Iterator<Item = Global> {
    let lists = ["llvm.used", "llvm.compiler.used"].into_iter().filter_map(|name| match module.global(name)? {
        Global::Var(list) => module.as_constant(module[list].initializer?),
        _ => None,
    });
    lists.flat_map(Constant::parts).filter_map(|member| underlying(module, member).next())
}

fn annotated_for_nvptx(module: &Module) -> impl Iterator<Item = Global> {
    let notes = module.find_symbol("nvvm.annotations").map_or(&[][..], |name| module.metadata.named_nodes(name));
    notes.iter().filter_map(|&note| underlying(module, module.metadata.tuple(note)?.first()?.as_value()?).next())
}
