//! The attributes of results and parameters, for functions and calls alike.

use super::passed::Rule;
use super::types::Traits;
use super::{Checked, Verifier};
use crate::Attr::{self, *};
use crate::{AttrForm, AttrList, AttrPlaces, AttrSet, AttrValue, Attrs, Constant, Module, Type, TypeKind};

/// No position has two attributes of one row.
const EXCLUSIVE: &[&[Attr]] = &[
    &[ByVal, InAlloca, Preallocated, SRet, Nest, ByRef],
    &[ByVal, InAlloca, Preallocated, InReg, Nest, ByRef],
    &[ReadNone, ReadOnly, WriteOnly],
    &[Writable, ReadNone],
    &[Writable, ReadOnly],
    &[InAlloca, ReadOnly],
    &[SRet, Returned],
    &[ZeroExt, SignExt],
];

/// No two parameters have one of these.
const UNIQUE: &[Attr] = &[Nest, Returned, SRet, SwiftSelf, SwiftAsync, SwiftError];

/// For each attribute list, whether it says something about the callee or the arguments of a call that has it.
pub(super) fn rare_lists(module: &Module) -> Vec<bool> {
    const RARE: [Attr; 6] = [ImmArg, ElementType, InAlloca, Preallocated, SwiftError, Speculatable];
    let sets =
        (0..module.pool.attr_sets.len() as u32).map(|set| RARE.iter().any(|&attr| module[AttrSet(set)].has(attr)));
    let sets: Vec<bool> = sets.collect();
    let is_rare = |set: &AttrSet| sets.get(set.index()) != Some(&false);
    let lists = (0..module.pool.attr_lists.len() as u32).map(|list| &module[AttrList(list)]);
    lists.map(|list| is_rare(&list.function) || list.params.iter().any(is_rare)).collect()
}

/// Checks that `attrs` has at most one attribute of each row.
pub(super) fn check_exclusive(attrs: &Attrs, rows: &[&[Attr]]) -> Checked {
    for row in rows {
        let mut present = row.iter().filter(|&&attr| attrs.has(attr));
        if let (Some(first), Some(second)) = (present.next(), present.next()) {
            return Err(format!("`{first}` and `{second}` exclude each other").into());
        }
    }
    Ok(())
}

impl<'m> Verifier<'m> {
    /// Checks the attributes of a function or a call against its well-formed type, apart from variadic arguments.
    #[inline]
    pub(super) fn attr_list(&self, list: AttrList, ty: Type) -> Checked {
        ensure!(list.index() < self.rare_lists.len(), "an attribute list belongs to another module");
        if list == AttrList::EMPTY {
            return Ok(());
        }
        self.passed.once(Rule::Signature, [list.index(), ty.index()], || self.judge_list(list, ty))
    }

    #[inline(never)]
    fn judge_list(&self, list: AttrList, ty: Type) -> Checked {
        let (module, list) = (self.module, &self.module[list]);
        let signature = module.signature(ty);
        ensure!(
            signature.variadic || list.params.len() <= signature.params.len(),
            "there are attributes beyond the last parameter"
        );
        if list.ret != AttrSet::EMPTY {
            self.attr_set(list.ret, AttrPlaces::RETURN, "a result")?;
            self.param_attrs(list.ret, signature.ret)?;
        }
        let mut seen = [false; UNIQUE.len()];
        for (index, &set) in list.params.iter().enumerate().filter(|&(_, &set)| set != AttrSet::EMPTY) {
            let attrs = self.attr_set(set, AttrPlaces::PARAM, "a parameter")?;
            for (seen, attr) in seen.iter_mut().zip(UNIQUE).filter(|&(_, &attr)| attrs.has(attr)) {
                ensure!(!std::mem::replace(seen, true), "only one parameter can be `{attr}`");
            }
            let Some(&param) = signature.params.get(index) else { continue };
            self.param_attrs(set, param)?;
            ensure!(!attrs.has(SRet) || index < 2, "`sret` must be on the first or second parameter");
            ensure!(
                !attrs.has(InAlloca) || index + 1 == signature.params.len(),
                "`inalloca` must be on the last parameter"
            );
            ensure!(
                !attrs.has(Returned) || self.can_return(param, signature.ret),
                "a `returned` parameter must have the type of the result"
            );
        }
        if list.function != AttrSet::EMPTY {
            self.function_attrs(list, signature)?;
        }
        Ok(())
    }

    /// Whether a `returned` value of type `param` fits the result.
    pub(super) fn can_return(&self, param: Type, result: Type) -> bool {
        let is_tile = |ty| self.module.lanes(ty).is_some() || self.module[ty] == TypeKind::X86Amx;
        param == result
            || is_tile(param)
                && is_tile(result)
                && self.module.check_cast(crate::CastOp::BitCast, param, result).is_ok()
    }

    /// The attributes of `set`, if all may stand at `place`.
    pub(super) fn attr_set(&self, set: AttrSet, place: AttrPlaces, place_name: &str) -> Checked<&'m Attrs> {
        ensure!(set.index() < self.module.pool.attr_sets.len(), "a set of attributes belongs to another module");
        let attrs = &self.module[set];
        let ids = [set.index(), place.bits().into()];
        self.passed.once(Rule::Placed, ids, || self.judge_set(attrs, place, place_name)).map(|()| attrs)
    }

    fn judge_set(&self, attrs: &Attrs, place: AttrPlaces, place_name: &str) -> Checked {
        for attr in attrs.kinds() {
            ensure!(attr.places().intersects(place), "`{attr}` cannot stand on {place_name}");
            let form = match attrs.value(attr) {
                None => AttrForm::Flag,
                Some(AttrValue::Int(_)) => AttrForm::Int,
                Some(&AttrValue::Type(ty)) => self.ty(ty).map(|_| AttrForm::Type)?,
                Some(AttrValue::Range(..)) => AttrForm::Range,
                Some(AttrValue::Ranges(_)) => AttrForm::Ranges,
            };
            ensure!(form == attr.form(), "`{attr}` carries the wrong kind of value");
        }
        for &(key, value) in attrs.strings() {
            self.symbol(key).and(self.symbol(value))?;
        }
        Ok(())
    }

    /// Checks well-placed attributes against the well-formed type of their result, parameter or argument.
    #[inline]
    pub(super) fn param_attrs(&self, set: AttrSet, ty: Type) -> Checked {
        self.passed.once(Rule::Param, [set.index(), ty.index()], || self.judge_param(&self.module[set], ty))
    }

    #[inline(never)]
    fn judge_param(&self, attrs: &Attrs, ty: Type) -> Checked {
        check_exclusive(attrs, EXCLUSIVE)?;
        for attr in attrs.kinds() {
            ensure!(!attrs.has(ImmArg) || matches!(attr, ImmArg | Range), "`immarg` and `{attr}` exclude each other");
            ensure!(self.applies_to(attr, ty), "`{attr}` does not apply to a value of this type");
            match (attr, attrs.value(attr)) {
                (Align, _) => ensure!(attrs.align().is_some(), "an alignment is a power of two up to 2^32"),
                (ByVal | ByRef | InAlloca | Preallocated, Some(&AttrValue::Type(held))) => {
                    ensure!(self.is_sized(held)?, "`{attr}` needs a sized type");
                    let size = self.module.data_layout.alloc_size(self.module, held);
                    ensure!(size < Some(1 << 32), "the type of `{attr}` must be smaller than 4 GiB");
                    ensure!(
                        attr != ByVal || !self.ty(held)?.contains(Traits::NOT_LOCAL),
                        "`byval` cannot copy this target type"
                    );
                }
                (NoFpClass, Some(&AttrValue::Int(classes))) => {
                    ensure!((1..1 << 10).contains(&classes), "`nofpclass` must name one or more known classes");
                }
                (Range, Some(&AttrValue::Range(start, end))) => {
                    for bound in [start, end] {
                        let fits = self.constant(bound)? == self.module.scalar_type(ty);
                        let is_number =
                            matches!(self.module.as_constant(bound), Some(Constant::Int(..) | Constant::WideInt(..)));
                        ensure!(fits && is_number, "`range` must have the width of its value");
                    }
                }
                (Initializes, Some(AttrValue::Ranges(ranges))) => {
                    let ordered = ranges.iter().flat_map(|&(start, end)| [start, end]).is_sorted_by(|a, b| a < b);
                    ensure!(ordered && !ranges.is_empty(), "`initializes` needs ordered ranges that do not touch");
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn applies_to(&self, attr: Attr, ty: Type) -> bool {
        let module = self.module;
        match attr {
            AllocAlign | SignExt | ZeroExt => module.int_bits(ty).is_some(),
            Range => module.is_int_like(ty),
            Align => module.is_ptr_like(ty),
            NoUndef => ty != Type::VOID,
            NoFpClass => self.module.holds_only_floats(ty),
            NoAlias
            | NonNull
            | ReadNone
            | ReadOnly
            | Dereferenceable
            | DereferenceableOrNull
            | Writable
            | DeadOnUnwind
            | DeadOnReturn
            | Initializes
            | Captures
            | Nest
            | SwiftError
            | Preallocated
            | InAlloca
            | ByVal
            | SRet
            | ByRef
            | ElementType
            | AllocPtr => module.is_ptr(ty),
            _ => true,
        }
    }
}
