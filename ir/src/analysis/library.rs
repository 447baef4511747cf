//! The allocators of C, C++ and Rust.
//!
//! A call is known by its `allockind`, or by its callee's name and signature. Neither counts under `nobuiltin`, and a
//! name does not count in a caller with `"no-builtins"` or `"no-builtin-NAME"`, nor for a function that the module
//! defines, unless the call is marked `builtin`.

use crate::{Align, Attr, Attrs, Body, CallSite, Func, Inst, Module, Slot, Type, Value};

/// The most that `malloc` and `operator new` promise on any target.
const FUNDAMENTAL_ALIGN: u64 = 16;

/// A call that returns a new block of memory, or perhaps null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation<'a> {
    /// The `"alloc-family"`, such as `malloc` or `_Znwm`. Only the same family frees the block.
    pub family: Option<&'a [u8]>,
    /// The size in bytes, and a count that multiplies it.
    pub size: Option<(Value, Option<Value>)>,
    /// The alignment that is asked for.
    pub align: Option<Value>,
    /// What the block holds at first, apart from what a reallocation moves into it.
    pub contents: Contents,
    /// The block that is moved into the new one and freed, if the call succeeds.
    pub reallocated: Option<Value>,
    /// What the allocator or the call promises without being asked.
    usual_align: Option<Align>,
}

/// What new memory holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// `undef`
    Uninitialized,
    /// Zeros.
    Zeroed,
    /// Whatever the allocator puts there.
    Unknown,
}

/// A call that frees a block and does nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deallocation<'a> {
    /// The family that allocated the block.
    pub family: Option<&'a [u8]>,
    /// The block.
    pub pointer: Value,
}

impl Allocation<'_> {
    /// The size in bytes, where `number_of` has the operands that are constant. `None` also if the product overflows.
    pub fn bytes(&self, module: &Module, mut number_of: impl FnMut(Value) -> Option<u128>) -> Option<u64> {
        let (size, count) = self.size?;
        let bytes = number_of(size)?.checked_mul(count.map_or(Some(1), number_of)?)?;
        (bytes.unbounded_shr(module.data_layout.index_bits(0)) == 0).then_some(bytes)?.try_into().ok()
    }

    /// An alignment that is enough for memory that takes the block's place. The block itself may have less.
    pub fn sufficient_align(&self, number_of: impl FnOnce(Value) -> Option<u128>) -> Option<Align> {
        let Some(asked) = self.align else { return self.usual_align };
        Some(Align::new(number_of(asked)?.try_into().ok()?)?.max(self.usual_align.unwrap_or(Align::ONE)))
    }

    /// What a load of `ty` gives before anything is stored.
    pub fn initial_value(&self, module: &Module, ty: Type) -> Option<Value> {
        match self.contents {
            _ if self.reallocated.is_some() => None,
            Contents::Uninitialized => Some(module.undef(ty)),
            Contents::Zeroed => Some(module.zero(ty)),
            Contents::Unknown => None,
        }
    }
}

/// What an instruction of `caller` allocates, if it is a call of an allocator.
pub fn allocation<'a>(module: &'a Module, (caller, body): (Func, &Body), inst: Inst) -> Option<Allocation<'a>> {
    if !module.is_ptr(body[inst].ty) {
        return None;
    }
    let (site, roles) = roles(module, caller, body, inst)?;
    let arg = |index: Option<usize>| site.args.get(index?).copied();
    let stated_align = module.stated_attrs(body, inst, Slot::Return).filter_map(Attrs::align).max();
    Some(Allocation {
        family: roles.family,
        size: arg(roles.size).map(|size| (size, arg(roles.count))),
        align: arg(roles.align),
        contents: roles.allocates?,
        reallocated: arg(roles.freed),
        usual_align: stated_align.max(roles.usual_align),
    })
}

/// What an instruction of `caller` frees, if it is a call that only frees. A reallocation is an [`allocation`].
pub fn deallocation<'a>(module: &'a Module, (caller, body): (Func, &Body), inst: Inst) -> Option<Deallocation<'a>> {
    if body[inst].ty != Type::VOID {
        return None;
    }
    let (site, roles) = roles(module, caller, body, inst).filter(|(_, roles)| roles.allocates.is_none())?;
    Some(Deallocation { family: roles.family, pointer: *site.args.get(roles.freed?)? })
}

/// What a function does, with the positions of its parameters.
#[derive(Default)]
struct Roles<'a> {
    family: Option<&'a [u8]>,
    allocates: Option<Contents>,
    size: Option<usize>,
    count: Option<usize>,
    align: Option<usize>,
    freed: Option<usize>,
    usual_align: Option<Align>,
}

fn roles<'a, 'b>(module: &'a Module, caller: Func, body: &'b Body, inst: Inst) -> Option<(CallSite<'b>, Roles<'a>)> {
    let site = body.call_site(module, inst)?;
    let has = |attr| module.stated_attrs(body, inst, Slot::Function).any(|attrs| attrs.has(attr));
    let is_builtin = has(Attr::Builtin);
    if has(Attr::NoBuiltin) && !is_builtin {
        return None;
    }
    let by_name = || {
        let callee = module.matching_callee(&site).filter(|&callee| !module[callee].header.linkage.is_local())?;
        let (name, own) = (module.name(callee), module.func_attrs(caller, Slot::Function));
        let roles =
            library_roles(module, name, site.call.ty).filter(|_| is_builtin || module[callee].body.is_none())?;
        let banned = [b"no-builtins".to_vec(), [b"no-builtin-", name].concat()];
        banned.iter().all(|key| own.string(module, key).is_none()).then_some(roles)
    };
    Some((site, by_name().or_else(|| stated_roles(module, body, inst, site.args.len()))?))
}

fn stated_roles<'a>(module: &'a Module, body: &Body, inst: Inst, args: usize) -> Option<Roles<'a>> {
    const REALLOC: u64 = 2;
    const FREE: u64 = 4;
    const UNINITIALIZED: u64 = 8;
    const ZEROED: u64 = 16;
    let whole = || module.stated_attrs(body, inst, Slot::Function);
    let param =
        |attr| (0..args).find(|&at| module.stated_attrs(body, inst, Slot::Param(at as u32)).any(|a| a.has(attr)));
    let kind = whole().find_map(|attrs| attrs.int(Attr::AllocKind))?;
    let contents = match kind & (UNINITIALIZED | ZEROED) {
        UNINITIALIZED => Contents::Uninitialized,
        ZEROED => Contents::Zeroed,
        _ => Contents::Unknown,
    };
    let sizes = whole().find_map(|attrs| attrs.int(Attr::AllocSize));
    Some(Roles {
        family: whole().find_map(|attrs| attrs.string(module, "alloc-family")),
        allocates: (kind & FREE == 0).then_some(contents),
        size: sizes.map(|sizes| (sizes >> 32) as usize),
        count: sizes.map(|sizes| sizes as u32).filter(|&count| count != u32::MAX).map(|count| count as usize),
        align: param(Attr::AllocAlign),
        freed: if kind & (REALLOC | FREE) != 0 { Some(param(Attr::AllocPtr)?) } else { None },
        usual_align: None,
    })
}

/// A parameter of a library function.
#[derive(Clone, Copy, PartialEq)]
enum Param {
    Size,
    Count,
    Alignment,
    Freed,
    OtherSize,
    OtherPointer,
}

fn library_roles(module: &Module, name: &[u8], ty: Type) -> Option<Roles<'static>> {
    use Contents::*;
    use Param::*;
    let (family, allocates, params): (_, _, &[Param]) = match name {
        b"malloc" | b"valloc" => ("malloc", Some(Uninitialized), &[Size]),
        b"calloc" => ("malloc", Some(Zeroed), &[Size, Count]),
        b"aligned_alloc" | b"memalign" => ("malloc", Some(Uninitialized), &[Alignment, Size]),
        b"realloc" => ("malloc", Some(Uninitialized), &[Freed, Size]),
        b"reallocarray" => ("malloc", Some(Uninitialized), &[Freed, Size, Count]),
        b"strdup" => ("malloc", Some(Unknown), &[OtherPointer]),
        b"strndup" => ("malloc", Some(Unknown), &[OtherPointer, OtherSize]),
        b"free" => ("malloc", None, &[Freed]),
        _ => operator(name)?,
    };
    let (signature, size_type) = (module.signature(ty), module.int_type(module.data_layout.index_bits(0)));
    let types = params.iter().map(|param| if matches!(param, Freed | OtherPointer) { Type::PTR } else { size_type });
    let result = if allocates.is_some() { Type::PTR } else { Type::VOID };
    let position = |role| params.iter().position(|&param| param == role);
    (signature.ret == result && !signature.variadic && types.eq(signature.params.iter().copied())).then(|| Roles {
        family: Some(family.as_bytes()),
        allocates,
        size: position(Size),
        count: position(Count),
        align: position(Alignment),
        freed: position(Freed),
        // `valloc` aligns to a page, whose size is not known.
        usual_align: Align::new(FUNDAMENTAL_ALIGN).filter(|_| name != b"valloc"),
    })
}

/// The replaceable forms of `operator new` and `operator delete`, as the Itanium ABI spells them.
fn operator(name: &[u8]) -> Option<(&'static str, Option<Contents>, &'static [Param])> {
    use Param::*;
    fn eat(rest: &mut &[u8], part: &str) -> bool {
        rest.strip_prefix(part.as_bytes()).map(|after| *rest = after).is_some()
    }
    let (operator, mut rest) = name.strip_prefix(b"_Z")?.split_at_checked(2)?;
    let is_new = matches!(operator, b"nw" | b"na");
    if !(is_new || matches!(operator, b"dl" | b"da") && eat(&mut rest, "Pv")) {
        return None;
    }
    let sized = eat(&mut rest, "m") || eat(&mut rest, "j") || eat(&mut rest, "y");
    let (aligned, nothrow) = (eat(&mut rest, "St11align_val_t"), eat(&mut rest, "RKSt9nothrow_t"));
    let params: &[Param] = match (is_new, sized, aligned, nothrow) {
        _ if !rest.is_empty() => return None,
        (true, true, false, _) => &[Size, OtherPointer][..1 + usize::from(nothrow)],
        (true, true, true, _) => &[Size, Alignment, OtherPointer][..2 + usize::from(nothrow)],
        (false, false, false, _) => &[Freed, OtherPointer][..1 + usize::from(nothrow)],
        (false, false, true, _) => &[Freed, OtherSize, OtherPointer][..2 + usize::from(nothrow)],
        (false, true, _, false) => &[Freed, OtherSize, OtherSize][..2 + usize::from(aligned)],
        _ => return None,
    };
    let families = [["_Znwm", "_ZnwmSt11align_val_t"], ["_Znam", "_ZnamSt11align_val_t"]];
    let family = families[usize::from(operator[1] == b'a')][usize::from(aligned)];
    Some((family, is_new.then_some(Contents::Uninitialized), params))
}
