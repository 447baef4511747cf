//! Tells old declarations by their names and signatures.

use super::debug::OldRecord;
use crate::intrinsic::Definition;
use crate::{Func, Module, Signature, Type, TypeKind};

/// How one old declaration is replaced.
pub(super) struct Plan {
    pub(super) old: Func,
    /// The intrinsic that replaces it. The name need not list the overload.
    pub(super) name: String,
    /// The type of the new declaration.
    pub(super) ty: Type,
    pub(super) change: Change,
}

/// What happens to each call.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// It calls the name that spells the overload correctly.
    Mangling,
    /// It calls the intrinsic's new name.
    Name,
    /// It passes zeros for the parameters that were added.
    MoreOperands,
    /// Its fourth operand becomes the `align` of its pointers.
    MemoryAlign,
    /// The operand after the pointer at this position becomes that pointer's `align`.
    MaskedAlign(usize),
    /// It returns a literal struct, which is copied into the identified one.
    LiteralResult,
    /// It loses its size operand.
    Lifetime,
    /// It becomes a debug record.
    Record(OldRecord),
}

/// Old names, and what they have become.
const RENAMED: &[(&str, &str)] = &[
    ("experimental.stepvector", "stepvector"),
    ("experimental.vector.deinterleave2", "vector.deinterleave2"),
    ("experimental.vector.extract", "vector.extract"),
    ("experimental.vector.insert", "vector.insert"),
    ("experimental.vector.interleave2", "vector.interleave2"),
    ("experimental.vector.partial.reduce", "vector.partial.reduce"),
    ("experimental.vector.reduce.v2", "vector.reduce"),
    ("experimental.vector.reduce", "vector.reduce"),
    ("experimental.vector.reverse", "vector.reverse"),
    ("flt.rounds", "get.rounding"),
    ("invariant.group.barrier", "launder.invariant.group"),
];

impl Plan {
    /// The plan for a declaration whose name starts with `llvm.`, if it is an old form that we know.
    pub(super) fn of(module: &Module, old: Func) -> Option<Self> {
        let (name, signature) = (module.name(old), module.signature_of(old));
        if let Some(record) = OldRecord::named(name) {
            let ty = module[old].header.value_type;
            return Some(Self { old, name: String::new(), ty, change: Change::Record(record) });
        }
        let (definition, change, signature) = match Definition::of(name) {
            Some(definition) => {
                let (change, signature) = reshape(module, definition, name, signature)?;
                (definition, change, signature)
            }
            None => (renamed(name)?, Change::Name, signature.clone()),
        };
        let full_name = definition.full_name(module, &signature)?;
        if matches!(change, Change::Mangling) && (full_name == name || definition.has_lookalikes()) {
            return None;
        }
        Some(Self {
            old,
            name: format!("llvm.{}", definition.name),
            ty: module.ty(TypeKind::Function(signature)),
            change,
        })
    }
}

fn renamed(name: &[u8]) -> Option<Definition> {
    let name = name.strip_prefix(b"llvm.")?;
    let (new, rest) = RENAMED.iter().find_map(|(old, new)| Some((new, name.strip_prefix(old.as_bytes())?)))?;
    Definition::of(&[b"llvm.", new.as_bytes(), rest].concat())
}

/// The change that `old` calls for, and the signature that it leads to.
fn reshape(module: &Module, definition: Definition, name: &[u8], old: &Signature) -> Option<(Change, Signature)> {
    let with_params = |params: &[Type]| Signature { params: params.into(), ..old.clone() };
    let with_more = |more: &[Type]| (Change::MoreOperands, with_params(&[&old.params, more].concat()));
    let without = |at: usize| with_params(&[&old.params[..at], &old.params[at + 1..]].concat());
    Some(match (definition.name, &old.params[..]) {
        ("ctlz" | "cttz", [_]) | ("objectsize", [_, _, _]) => with_more(&[Type::I1]),
        ("objectsize", [_, _]) => with_more(&[Type::I1, Type::I1]),
        ("coro.end", &[frame, unwinds]) => (
            Change::MoreOperands,
            Signature { ret: Type::VOID, params: [frame, unwinds, Type::TOKEN].into(), variadic: false },
        ),
        ("ptr.annotation" | "var.annotation", &[_, text, _, _]) => with_more(&[text]),
        ("thread.pointer", []) if name == b"llvm.thread.pointer" => with_more(&[]),
        ("lifetime.start" | "lifetime.end", [_, _]) => (Change::Lifetime, without(0)),
        ("memcpy" | "memmove" | "memset", [_, _, _, _, _]) => (Change::MemoryAlign, without(3)),
        ("masked.load" | "masked.gather", [_, _, _, _]) => (Change::MaskedAlign(0), without(1)),
        ("masked.store" | "masked.scatter", [_, _, _, _]) => (Change::MaskedAlign(1), without(2)),
        _ => match module.struct_body(old.ret).map(|body| module.struct_type(&body.fields)) {
            Some(ret) if ret != old.ret && definition.has_several_results() => {
                (Change::LiteralResult, Signature { ret, ..old.clone() })
            }
            _ => (Change::Mangling, old.clone()),
        },
    })
}
