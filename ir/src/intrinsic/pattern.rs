//! Matches a declaration against the types that an intrinsic allows, and spells its overloaded name.
//!
//! | Pattern | Matches |
//! | --- | --- |
//! | `i32`, `v4f32`, `p1`, ... | the type that is spelled so in names |
//! | `?any`, `?int`, `?float`, `?vector`, `?ptr` | a type of that class, which is the next overload |
//! | `?ptrs:N` | as many pointers as overload `N` has lanes; it is an overload too |
//! | `same:N`, `lane:N` | overload `N`, or the type of its lanes |
//! | `part:N:K` | a vector with a `K`th of the lanes of overload `N` |
//! | `shape:N:P` | what matches `P`, in as many lanes as overload `N` has |
//! | `P+Q` | a result that is a struct of those |
//! | `...` | the variadic tail |

use std::io::Write;

use smallvec::SmallVec;

use super::Definition;
use crate::{FloatKind, Pool, Signature, Type, TypeKind};

/// The types that a declaration chose, in the order in which its name lists them.
pub(crate) type Overloads = SmallVec<[Type; 4]>;

impl Definition {
    /// The types that `signature` chose, if it fits the intrinsic.
    pub(crate) fn overloads(self, pool: &Pool, signature: &Signature) -> Option<Overloads> {
        let mut patterns: SmallVec<[&str; 8]> = self.patterns().collect();
        let variadic = patterns.last() == Some(&"...");
        patterns.truncate(patterns.len() - usize::from(variadic));
        let (ret, params) = patterns.split_first()?;
        let results = match &pool[signature.ret] {
            TypeKind::Struct(body) if ret.contains('+') && !body.packed => &body.fields[..],
            _ => std::slice::from_ref(&signature.ret),
        };
        if (variadic, results.len(), params.len())
            != (signature.variadic, ret.split('+').count(), signature.params.len())
        {
            return None;
        }
        let pairs = ret.split('+').chain(params.iter().copied()).zip(results.iter().chain(&signature.params));
        let overloads: Overloads =
            pairs.clone().filter(|(pattern, _)| pattern.starts_with('?')).map(|(_, &ty)| ty).collect();
        let mut pairs = pairs;
        pairs.all(|(pattern, &ty)| matches(pool, pattern, ty, &overloads)).then_some(overloads)
    }

    /// The name that a declaration with this signature must have.
    pub(crate) fn full_name(self, pool: &Pool, signature: &Signature) -> Option<Vec<u8>> {
        self.mangle(pool, &self.overloads(pool, signature)?)
    }

    /// Whether the result is a struct whose fields the intrinsic fixes.
    pub(crate) fn has_several_results(self) -> bool {
        self.patterns().next().is_some_and(|ret| ret.contains('+'))
    }

    /// The full name of one overload. It has none that we can tell if a struct without a name is part of it.
    fn mangle(self, pool: &Pool, overloads: &[Type]) -> Option<Vec<u8>> {
        let mut name = [b"llvm.", self.name.as_bytes()].concat();
        for &ty in overloads {
            name.push(b'.');
            spell(pool, ty, &mut name)?;
        }
        Some(name)
    }
}

fn matches(pool: &Pool, pattern: &str, ty: Type, overloads: &[Type]) -> bool {
    let Some((relation, rest)) = pattern.split_once(':') else {
        return match pattern {
            "?any" => true,
            "?int" => pool.is_int_like(ty),
            "?float" => pool.is_float_like(ty),
            "?vector" => pool.lanes(ty).is_some(),
            "?ptr" => pool.is_ptr(ty),
            _ => {
                let mut spelled = Vec::new();
                spell(pool, ty, &mut spelled).is_some() && spelled == pattern.as_bytes()
            }
        };
    };
    let (index, detail) = rest.split_once(':').unwrap_or((rest, ""));
    let other = overloads[index.parse::<usize>().expect("a pattern names an overload by number")];
    let (lane, same_shape) = (pool.scalar_type(ty), pool.lanes(ty) == pool.lanes(other));
    match (relation, pool.lanes(other)) {
        ("same", _) => ty == other,
        ("shape", _) => same_shape && matches(pool, detail, lane, overloads),
        ("?ptrs", Some(_)) => same_shape && pool.is_ptr(lane),
        ("lane", Some(_)) => ty == pool.scalar_type(other),
        ("part", Some((len, scalable))) => {
            let parts: u32 = detail.parse().expect("a pattern counts parts by number");
            lane == pool.scalar_type(other) && pool.lanes(ty) == Some((len / parts, scalable))
        }
        _ => false,
    }
}

/// Appends the spelling that `ty` has in names.
fn spell(pool: &Pool, ty: Type, out: &mut Vec<u8>) -> Option<()> {
    enum Piece {
        Type(Type),
        Int(u32),
        Text(&'static str),
    }
    let mut pending: SmallVec<[Piece; 8]> = smallvec::smallvec![Piece::Type(ty)];
    while let Some(piece) = pending.pop() {
        let ty = match piece {
            Piece::Type(ty) => ty,
            Piece::Int(number) => {
                write!(out, "_{number}").ok()?;
                continue;
            }
            Piece::Text(text) => {
                out.extend(text.bytes());
                continue;
            }
        };
        let written = match &pool[ty] {
            TypeKind::Void => write!(out, "isVoid"),
            TypeKind::Label => write!(out, "label"),
            TypeKind::Metadata => write!(out, "Metadata"),
            TypeKind::Token => write!(out, "token"),
            TypeKind::X86Amx => write!(out, "x86amx"),
            TypeKind::Int(bits) => write!(out, "i{bits}"),
            TypeKind::Float(FloatKind::BFloat) => write!(out, "bf16"),
            TypeKind::Float(FloatKind::PpcFp128) => write!(out, "ppcf128"),
            TypeKind::Float(kind) => write!(out, "f{}", kind.bits()),
            TypeKind::Ptr(space) => write!(out, "p{space}"),
            &TypeKind::Array { len, element } => {
                pending.push(Piece::Type(element));
                write!(out, "a{len}")
            }
            &TypeKind::Vector { len, scalable, element } => {
                pending.push(Piece::Type(element));
                write!(out, "{}v{len}", if scalable { "nx" } else { "" })
            }
            TypeKind::Struct(body) => {
                pending.push(Piece::Text("s"));
                pending.extend(body.fields.iter().rev().copied().map(Piece::Type));
                write!(out, "sl_")
            }
            TypeKind::Named(named) if pool[named.name].is_empty() => return None,
            TypeKind::Named(named) => out.write_all(&[b"s_", &pool[named.name], b"s"].concat()),
            TypeKind::Function(signature) => {
                pending.push(Piece::Text(if signature.variadic { "varargf" } else { "f" }));
                pending.extend(signature.params.iter().rev().chain([&signature.ret]).copied().map(Piece::Type));
                write!(out, "f_")
            }
            TypeKind::Target { name, types, ints } => {
                pending.push(Piece::Text("t"));
                pending.extend(ints.iter().rev().copied().map(Piece::Int));
                pending.extend(types.iter().rev().flat_map(|&ty| [Piece::Type(ty), Piece::Text("_")]));
                out.write_all(&[b"t", &pool[*name]].concat())
            }
        };
        written.ok()?;
    }
    Some(())
}
