//! What functions that have no checks inside are sure to do.

use surmise_ir::{Attr, AttrList, Func, Intrinsic, ModRef, Module, Slot};

/// The bits of `allockind`.
const ALLOC: u64 = 1;
const REALLOC: u64 = 2;
const FREE: u64 = 4;

/// A function that manages memory. The numbers are positions of arguments.
#[derive(Clone, Copy, Default)]
pub struct Allocator {
    /// Whether the result is a new object.
    pub allocates: bool,
    /// The factors of its size.
    pub size: [Option<usize>; 2],
    /// The pointer that is given back.
    pub frees: Option<usize>,
}

/// The allocator that a call with the attributes `lists` (its own and its callee's) is, if any.
pub fn allocator(module: &Module, callee: Func, lists: [AttrList; 2]) -> Option<Allocator> {
    let number = |attr| lists.iter().find_map(|&list| module.attrs(list, Slot::Function).int(attr));
    if let Some(kind) = number(Attr::AllocKind) {
        let is_freed =
            |&at: &usize| lists.iter().any(|&list| module.attrs(list, Slot::Param(at as u32)).has(Attr::AllocPtr));
        let factors =
            |packed: u64| [packed >> 32, packed].map(|at| (at as u32 != u32::MAX).then_some(at as u32 as usize));
        return Some(Allocator {
            allocates: kind & (ALLOC | REALLOC) != 0,
            size: number(Attr::AllocSize).map(factors).unwrap_or_default(),
            frees: (0..module.signature_of(callee).params.len())
                .find(is_freed)
                .filter(|_| kind & (REALLOC | FREE) != 0),
        });
    }
    let allocates = |size, frees| Some(Allocator { allocates: true, size, frees });
    match module.name(callee) {
        _ if module[callee].header.linkage.is_local() => None,
        b"malloc" | b"_Znwm" | b"_Znam" => allocates([Some(0), None], None),
        b"calloc" => allocates([Some(0), Some(1)], None),
        b"aligned_alloc" => allocates([Some(1), None], None),
        b"realloc" => allocates([Some(1), None], Some(0)),
        b"free" | b"_ZdlPv" | b"_ZdaPv" | b"_ZdlPvm" | b"_ZdaPvm" => {
            Some(Allocator { frees: Some(0), ..Allocator::default() })
        }
        _ => None,
    }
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
        (_, b"strlen" | b"strchr" | b"strrchr" | b"strdup" | b"puts" | b"printf" | b"atoi") => {
            &[(0, ModRef::READ, AtLeastOne)]
        }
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
