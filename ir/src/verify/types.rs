//! Which types are well formed, and what they may be used for.

use super::{Checked, Verifier};
use crate::{Module, Type, TypeKind};

const MAX_INT_BITS: u32 = 1 << 23;
const FOREIGN: &str = "a type belongs to another module";

bitflags::bitflags! {
    /// What a type allows.
    #[derive(Clone, Copy, Default)]
    pub(super) struct Traits: u8 {
        const SIZED = 1;
        const SCALABLE = 2;
        /// It holds a target type that no variable may have.
        const NOT_GLOBAL = 4;
        /// It holds a target type that no stack slot may have.
        const NOT_LOCAL = 8;
        /// It holds a vector whose alignment is beyond what IR can state.
        const OVERALIGNED = 16;
        /// An instruction can make or take a value of it.
        const VALUE = 32;

        const INHERITED = Self::NOT_GLOBAL.bits() | Self::NOT_LOCAL.bits() | Self::OVERALIGNED.bits();
    }
}

/// The traits of a type, or the rule that it or a part of it breaks.
pub(super) type TypeFacts = Result<Traits, &'static &'static str>;

impl Verifier<'_> {
    /// The traits of a type, if it is well formed.
    #[inline]
    pub(super) fn ty(&self, ty: Type) -> Checked<Traits> {
        match self.types.get(ty.index()) {
            Some(&Ok(traits)) => Ok(traits),
            Some(&Err(rule)) => Err(super::fault(format_args!("{rule}"))),
            None => Err(super::fault(format_args!("{FOREIGN}"))),
        }
    }

    #[inline]
    pub(super) fn is_sized(&self, ty: Type) -> Checked<bool> {
        Ok(self.ty(ty)?.contains(Traits::SIZED))
    }
}

/// Judges every type of the pool, parts first.
pub(super) fn judge_all(module: &Module) -> Vec<TypeFacts> {
    let count = module.type_count();
    let mut facts: Vec<Option<TypeFacts>> = vec![None; count];
    let mut open: Vec<(Type, usize)> = Vec::new();
    for root in (0..count as u32).map(Type) {
        let mut next = Some(root);
        loop {
            if let Some(ty) = next.filter(|ty| facts.get(ty.index()).is_some_and(Option::is_none)) {
                // Only a part of the type can see this verdict before it is replaced.
                facts[ty.index()] = Some(Err(&"a struct cannot contain itself"));
                open.push((ty, 0));
            }
            let Some((ty, visited)) = open.last_mut() else { break };
            next = part(module, *ty, *visited);
            *visited += 1;
            if next.is_none() {
                facts[ty.index()] = Some(judge(module, *ty, &facts));
                open.pop();
            }
        }
    }
    facts.into_iter().flatten().collect()
}

fn part(module: &Module, ty: Type, index: usize) -> Option<Type> {
    match &module[ty] {
        &(TypeKind::Array { element, .. } | TypeKind::Vector { element, .. }) => (index == 0).then_some(element),
        TypeKind::Function(signature) if index == signature.params.len() => Some(signature.ret),
        TypeKind::Function(signature) => signature.params.get(index).copied(),
        TypeKind::Target { types, .. } => types.get(index).copied(),
        _ => module.struct_body(ty)?.fields.get(index).copied(),
    }
}

fn judge(module: &Module, ty: Type, facts: &[Option<TypeFacts>]) -> TypeFacts {
    use TypeKind::*;
    let require = |holds: bool, rule: &'static &'static str| if holds { Ok(()) } else { Err(rule) };
    let parts = || (0..).map_while(|index| part(module, ty, index));
    let mut traits = Traits::empty();
    for part in parts() {
        traits |= facts.get(part.index()).copied().flatten().ok_or(&FOREIGN)?? & Traits::INHERITED;
    }
    let is_member = |ty: Type| !matches!(module[ty], Void | Label | Metadata | Token | Function(_));
    match &module[ty] {
        Int(bits) => require((1..=MAX_INT_BITS).contains(bits), &"an integer type has from 1 to 2^23 bits")?,
        &Array { element, .. } => {
            require(is_member(element) && module[element] != X86Amx, &"an array cannot have elements of this type")?;
        }
        &Vector { len, element, .. } => {
            let is_lane = matches!(module[element], Int(_) | Float(_) | Ptr(_) | Target { .. });
            require(is_lane && len > 0, &"a vector has one or more integers, floats or pointers")?;
            traits.set(Traits::OVERALIGNED, module.data_layout.store_size(module, ty) > Some(1 << 32));
        }
        Struct(_) | Named(_) => require(parts().all(is_member), &"a struct cannot have a field of this type")?,
        Function(signature) => {
            let returnable = !matches!(module[signature.ret], Label | Metadata | Function(_));
            require(returnable, &"a function cannot return this type")?;
            let passable = signature.params.iter().all(|&param| !matches!(module[param], Void | Function(_)));
            require(passable, &"a function cannot take a parameter of this type")?;
        }
        &Target { name, .. } => {
            require(name.index() < module.pool.symbols.len(), &FOREIGN)?;
            let is_shader_type = module[name].starts_with(b"spirv.") || module[name].starts_with(b"dx.");
            traits = match &module[name] {
                b"amdgcn.named.barrier" => Traits::NOT_LOCAL,
                _ if is_shader_type => Traits::empty(),
                _ => Traits::NOT_GLOBAL,
            };
        }
        Void | Label | Metadata | Token | X86Amx | Float(_) | Ptr(_) => {}
    }
    traits.set(Traits::SIZED, module.data_layout.is_sized(module, ty));
    traits.set(Traits::SCALABLE, module.data_layout.is_scalable(module, ty));
    traits.set(Traits::VALUE, is_member(ty) || ty == Type::TOKEN);
    Ok(traits)
}
