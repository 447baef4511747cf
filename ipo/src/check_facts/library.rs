//! What functions that have no checks inside are sure to do.

use surmise_ir::analysis::library::{allocation, deallocation};
use surmise_ir::{Body, Func, Inst, Intrinsic, ModRef, Module, Value};

/// A call that manages memory.
#[derive(Clone, Copy)]
pub struct Allocator {
    /// Whether the result is a new object.
    pub allocates: bool,
    /// The factors of its size.
    pub size: [Option<Value>; 2],
    /// The pointer that is given back.
    pub frees: Option<Value>,
}

/// What an instruction of `caller` allocates and frees, if anything.
pub fn allocator(module: &Module, caller: (Func, &Body), inst: Inst) -> Option<Allocator> {
    let Some(made) = allocation(module, caller, inst) else {
        let frees = Some(deallocation(module, caller, inst)?.pointer);
        return Some(Allocator { allocates: false, size: [None; 2], frees });
    };
    let size = made.size.map_or([None; 2], |(size, count)| [Some(size), count]);
    Some(Allocator { allocates: true, size, frees: made.reallocated })
}

/// How much of what an argument points to is touched.
#[derive(Clone, Copy)]
pub enum Extent {
    /// As many bytes as this argument says, and no others.
    Exactly(usize),
    /// The first byte, and perhaps more.
    AtLeastOne,
}

/// The accesses that a declared function is sure to make: the argument, the kind and the extent.
pub fn accesses(module: &Module, callee: Func) -> &'static [(usize, ModRef, Extent)] {
    use Extent::{AtLeastOne, Exactly};
    use Intrinsic::*;
    const COPY: &[(usize, ModRef, Extent)] = &[(1, ModRef::READ, Exactly(2)), (0, ModRef::WRITE, Exactly(2))];
    const FILL: &[(usize, ModRef, Extent)] = &[(0, ModRef::WRITE, Exactly(2))];
    match (module.intrinsic(callee), module.name(callee)) {
        (Some(Memcpy | MemcpyInline | Memmove), _) | (_, b"memcpy" | b"memmove") => COPY,
        (Some(Memset | MemsetInline), _) | (_, b"memset") => FILL,
        (_, b"strlen" | b"strchr" | b"strrchr" | b"puts" | b"printf" | b"atoi") => &[(0, ModRef::READ, AtLeastOne)],
        (_, b"strcmp") => &[(0, ModRef::READ, AtLeastOne), (1, ModRef::READ, AtLeastOne)],
        (_, b"strcpy" | b"stpcpy" | b"sprintf") => &[(1, ModRef::READ, AtLeastOne), (0, ModRef::WRITE, AtLeastOne)],
        _ => &[],
    }
}

/// Whether a declared function is known never to call back.
pub fn is_leaf(module: &Module, callee: Func) -> bool {
    !accesses(module, callee).is_empty() || matches!(module.name(callee), b"memcmp" | b"bcmp" | b"memchr" | b"strncmp")
}

/// Whether an intrinsic only informs the optimizer, whatever effects it declares.
pub fn is_hint(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(
        intrinsic,
        Assume
            | FakeUse
            | InvariantEnd
            | InvariantStart
            | IsConstant
            | LifetimeEnd
            | LifetimeStart
            | Objectsize
            | Prefetch
            | Stackrestore
            | Stacksave
            | VaEnd
            | VarAnnotation
    )
}

/// Whether an intrinsic's result is based on its first argument, and it does nothing else.
pub fn passes_pointer_on(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, LaunderInvariantGroup | PtrAnnotation | Ptrmask | StripInvariantGroup | ThreadlocalAddress)
}

/// Whether a function moves to another stack.
pub fn switches_stacks(module: &Module, callee: Func) -> bool {
    matches!(module.name(callee), b"swapcontext" | b"setcontext")
}
