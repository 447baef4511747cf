//! The spelling of attributes.

use super::printer::Printer;
use crate::{
    Attr, AttrForm, AttrList, AttrSet, AttrValue, Attrs, Capture, Captures, Constant, Location, MemoryEffects, ModRef,
    Type, Value,
};

/// The classes of `nofpclass`. A name for several comes before its members.
const FP_CLASSES: &[(u64, &str)] = &[
    (0x3ff, "all"),
    (0x003, "nan"),
    (0x001, "snan"),
    (0x002, "qnan"),
    (0x204, "inf"),
    (0x004, "ninf"),
    (0x200, "pinf"),
    (0x060, "zero"),
    (0x020, "nzero"),
    (0x040, "pzero"),
    (0x090, "sub"),
    (0x010, "nsub"),
    (0x080, "psub"),
    (0x108, "norm"),
    (0x008, "nnorm"),
    (0x100, "pnorm"),
];

const ALLOC_KINDS: &[(u64, &str)] =
    &[(1, "alloc"), (2, "realloc"), (4, "free"), (8, "uninitialized"), (16, "zeroed"), (32, "aligned")];

const CAPTURES: &[(u64, &str)] = &[
    (Capture::ADDRESS.bits() as u64, "address"),
    (Capture::ADDRESS_IS_NULL.bits() as u64, "address_is_null"),
    (Capture::PROVENANCE.bits() as u64, "provenance"),
    (Capture::READ_PROVENANCE.bits() as u64, "read_provenance"),
];

/// The first names of `table` that together cover `bits`.
fn names(mut bits: u64, table: &[(u64, &'static str)]) -> impl Iterator<Item = &'static str> {
    let covers = move |&&(mask, _): &&(u64, _)| {
        let is_present = bits & mask == mask;
        bits &= if is_present { !mask } else { bits };
        is_present
    };
    table.iter().filter(covers).map(|&(_, name)| name)
}

/// Where attributes stand. Alignments are spelled differently in the two.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Inline,
    Group,
}

impl Printer<'_> {
    /// The attributes of a parameter or a result, each after a space.
    #[inline]
    pub(super) fn attr_set(&mut self, set: AttrSet) {
        if set != AttrSet::EMPTY {
            self.cached(|caches| &mut caches.attr_sets, set.index(), |p| p.attrs(&p.module[set], Setting::Inline));
        }
    }

    /// ` #N` for the function attributes of `list`, if it has any.
    #[inline]
    pub(super) fn function_attrs(&mut self, list: AttrList, set: AttrSet) {
        if set != AttrSet::EMPTY {
            self.cached(|caches| &mut caches.groups, list.index(), |printer| printer.group(set));
        }
    }

    /// ` #N`, unless the set is empty.
    pub(super) fn group(&mut self, set: AttrSet) {
        match self.plan {
            Some(plan) if set != AttrSet::EMPTY => self.number_within(" #", plan.group_number(set), ""),
            _ => self.attr_set(set),
        }
    }

    /// Each attribute after a space.
    pub(super) fn attrs(&mut self, attrs: &Attrs, setting: Setting) {
        for form in [AttrForm::Flag, AttrForm::Type, AttrForm::Int, AttrForm::Range, AttrForm::Ranges] {
            for attr in attrs.kinds().filter(|attr| attr.form() == form) {
                self.str(" ");
                self.str(attr.keyword());
                attrs.value(attr).into_iter().for_each(|value| self.attr_value(attr, value, setting));
            }
        }
        for &(key, value) in attrs.strings() {
            self.str(" ");
            self.quoted(key);
            if !self.module[value].is_empty() {
                self.str("=");
                self.quoted(value);
            }
        }
    }

    fn attr_value(&mut self, attr: Attr, value: &AttrValue, setting: Setting) {
        const ASYNC_UNWIND_TABLE: u64 = 2;
        match (attr, value) {
            (Attr::Align | Attr::AlignStack, &AttrValue::Int(bytes)) if setting == Setting::Group => {
                self.number_within("=", bytes, "");
            }
            (Attr::Align, &AttrValue::Int(bytes)) => self.number_within(" ", bytes, ""),
            (Attr::UwTable, AttrValue::Int(ASYNC_UNWIND_TABLE)) => {}
            _ => {
                self.str("(");
                match *value {
                    AttrValue::Int(number) => self.packed(attr, number),
                    AttrValue::Type(ty) => self.ty(ty),
                    AttrValue::Range(start, end) => {
                        self.ty(self.type_of(start));
                        self.str(" ");
                        self.list([start, end], Self::range_bound);
                    }
                    AttrValue::Ranges(ref ranges) => self.list(ranges, |p, &(start, end)| p.offset_range(start, end)),
                }
                self.str(")");
            }
        }
    }

    /// A bound is a number even where its type is `i1`.
    fn range_bound(&mut self, bound: Value) {
        match self.module.as_constant(bound) {
            Some(&Constant::Int(Type::I1, bit)) => self.out.signed(-(bit as i128)),
            _ => self.value(bound),
        }
    }

    /// What stands in the parentheses of an attribute that is stored as one number.
    fn packed(&mut self, attr: Attr, number: u64) {
        let (high, low) = ((number >> 32) as u32, number as u32);
        match attr {
            Attr::UwTable => self.str("sync"),
            Attr::AllocSize if low == u32::MAX => self.out.unsigned(high),
            Attr::AllocSize | Attr::VScaleRange => {
                self.out.unsigned(high);
                self.number_within(",", low, "");
            }
            Attr::AllocKind => {
                self.str("\"");
                self.join(",", names(number, ALLOC_KINDS));
                self.str("\"");
            }
            Attr::NoFpClass => self.join(" ", names(number, FP_CLASSES)),
            Attr::Memory => self.memory(MemoryEffects::from_bits(number)),
            Attr::Captures => self.captures(Captures::from_bits(number)),
            _ => self.out.unsigned(number),
        }
    }

    fn memory(&mut self, effects: MemoryEffects) {
        let default = effects.at(Location::Other);
        let states_default = default != ModRef::empty() || effects == MemoryEffects::NONE;
        let exceptions = Location::ALL.iter().copied().filter(|&location| effects.at(location) != default);
        self.list(states_default.then_some(Location::Other).into_iter().chain(exceptions), |printer, location| {
            if location != Location::Other {
                printer.str(location.keyword());
                printer.str(": ");
            }
            printer.str(["none", "read", "write", "readwrite"][usize::from(effects.at(location).bits())]);
        });
    }

    fn captures(&mut self, Captures { other, ret }: Captures) {
        let routes =
            [(!other.is_empty() || other == ret).then_some(("", other)), (other != ret).then_some(("ret: ", ret))];
        self.list(routes.into_iter().flatten(), |printer, (route, parts)| {
            printer.str(route);
            printer.join(", ", names(parts.bits().into(), CAPTURES).chain(parts.is_empty().then_some("none")));
        });
    }
}
