//! What a function is sure to demand of an argument: it has undefined behavior for any other value.
//!
//! The facts rise, since a recursive call that passes the argument on is no proof of anything.

use rustc_hash::FxHashMap;
use surmise_ir::analysis::Use;
use surmise_ir::{Align, Attr, Attrs, Block, Intrinsic, Op, Slot, Value};

use super::{Prelude, WillReturn};
use crate::lattice::{ByteRanges, Lattice};
use crate::queries::{Call, Code, Offset, is_passed_in_memory};
use crate::{Arg, Attribute, Cx, InformationCache, Stage, product_lattice};

/// The demands that every path from the entry makes of a parameter.
pub struct Demands;

/// What a value must be for a use of it to have defined behavior.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Demand {
    /// Neither `undef` nor poison.
    pub defined: bool,
    /// Not null.
    pub nonnull: bool,
    /// Aligned.
    pub align: Align,
    /// Dereferenceable at these offsets.
    pub bytes: ByteRanges,
}
product_lattice!(Demand { defined, nonnull, align, bytes });

/// How many separate ranges of bytes are remembered.
const MAX_RANGES: usize = 16;

impl Attribute for Demands {
    const NAME: &'static str = "demands";
    const STAGE: Stage = Stage::Demands;
    const CHANGES: u8 = 8;
    type At = Arg;
    type Fact = Demand;

    fn known(cache: &InformationCache<'_>, arg: Arg) -> Demand {
        let attrs = cache.module.func_attrs(arg.func, Slot::Param(arg.index));
        Demand::worst()
            .with_stated([attrs].into_iter(), cache.null_is_valid(arg.func, crate::Position::Arg(arg).ty(cache)))
    }

    fn applies(cache: &InformationCache<'_>, arg: Arg) -> bool {
        let (module, attrs) = (cache.module, cache.module.func_attrs(arg.func, Slot::Param(arg.index)));
        let has_more_to_learn =
            !attrs.has(Attr::NoUndef) || module.is_ptr(module.signature_of(arg.func).params[arg.index as usize]);
        cache.is_exact(arg.func) && has_more_to_learn && !is_passed_in_memory(attrs)
    }

    fn update(cx: &Cx<'_>, arg: Arg) -> Demand {
        let code = cx.body(arg.func).expect("the attribute applies only to definitions");
        let (prelude, value) = (cx.summary::<Prelude>(arg.func), Value::Arg(arg.index));
        let (mut by_block, mut anywhere) = (FxHashMap::<Block, Demand>::default(), Demand::worst());
        code.for_each_offset_use(
            value,
            usize::MAX,
            |inst| prelude.contains(&code, inst),
            |at, offset| {
                let demand = Demand::of_use(&code, at).on_base(offset, code.null_is_valid(value));
                if demand != Demand::worst() {
                    let in_block = by_block.entry(code.body.block_of(at.inst)).or_insert_with(Demand::worst);
                    (*in_block, anywhere) = (in_block.and(&demand), anywhere.and(&demand));
                }
            },
        );
        if by_block.is_empty() {
            return anywhere;
        }
        let endless = if cx.get::<WillReturn>(arg.func) { Demand::best() } else { Demand::worst() };
        let on_all_paths = code.along_all_paths(
            &endless,
            |block| !prelude.passes(block),
            |block, at_start_of| {
                let later = match prelude.passes(block) {
                    true => Demand::meet_all(code.index.cfg.succs(block).iter().map(|&next| at_start_of(next))),
                    false => Demand::worst(),
                };
                by_block.get(&block).map_or(later.clone(), |own| own.and(&later))
            },
        );
        // Where every path has undefined behavior anyway, any claim is true, and only modest ones are of use.
        on_all_paths.meet(&anywhere)
    }

    fn describe(_: &InformationCache<'_>, demand: &Demand) -> String {
        let parts = [
            demand.defined.then(|| "noundef".to_owned()),
            demand.nonnull.then(|| "nonnull".to_owned()),
            (demand.align > Align::ONE).then(|| format!("align {}", demand.align.bytes())),
            (demand.extent() > 0).then(|| format!("dereferenceable({})", demand.extent())),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() {
            "not sure to be used".to_owned()
        } else {
            format!("sure to be used as {}", parts.join(" "))
        }
    }
}

impl Demand {
    /// What one use demands of its operand.
    pub fn of_use(code: &Code<'_>, at: Use) -> Self {
        let operand = code.body.operands(at.inst)[at.index as usize];
        let defined = Self { defined: true, ..Self::worst() };
        match code.body[at.inst].op {
            Op::CondBr | Op::Switch | Op::IndirectBr => defined,
            Op::Ret => Self::worst().with_stated(
                [code.module.func_attrs(code.func, Slot::Return)].into_iter(),
                code.null_is_valid(operand),
            ),
            _ => match (code.access(at.inst), code.call(at.inst)) {
                (Some(access), _) if access.operand == at.index => {
                    // A volatile access may be to any address.
                    let size = access.size(code.module).filter(|_| !access.is_volatile);
                    Self::accessed(code, operand, size.unwrap_or(0), access.access.align)
                }
                (_, Some(call)) => Self::of_call_operand(&call, at.index, operand),
                _ => Self::worst(),
            },
        }
    }

    fn accessed(code: &Code<'_>, pointer: Value, size: u64, align: Align) -> Self {
        Self {
            defined: true,
            nonnull: size > 0 && !code.null_is_valid(pointer),
            align,
            bytes: ByteRanges::span(0, size),
        }
    }

    fn of_call_operand(call: &Call<'_>, index: u32, operand: Value) -> Self {
        let code = &call.code;
        let Some(beyond) = (index as usize).checked_sub(call.site.args.len()) else {
            let demand = match call
                .memory_copy()
                .filter(|copy| !copy.is_volatile && (index == 0 || index == 1 && copy.fill.is_none()))
            {
                Some(copy) => copy
                    .len
                    .filter(|&len| len > 0)
                    .map_or_else(Self::worst, |len| Self::accessed(code, operand, len, Align::ONE)),
                None if call.copies(index) => return Self::worst(),
                None => call.param_fact::<Demands>(index),
            };
            let allows_null = |callee| code.cx.states(callee, Attr::NullPointerIsValid);
            let null_is_valid = code.null_is_valid(operand) || call.callee.is_some_and(allows_null);
            return demand.with_stated(call.all_attrs(Slot::Param(index)), null_is_valid);
        };
        if beyond == call.site.bundle_operands.len() {
            return Self { defined: true, nonnull: !code.null_is_valid(operand), ..Self::worst() };
        }
        if call.intrinsic() != Some(Intrinsic::Assume) {
            return Self::worst();
        }
        let number = |value: Value| code.module.as_unsigned(value).and_then(|number| u64::try_from(number).ok());
        let assumed = call.site.bundles(code.module).filter(|(_, operands)| operands.first() == Some(&operand));
        assumed.fold(Self::worst(), |demand, (tag, operands)| {
            demand.and(&match (&code.module[tag], &operands[1..]) {
                (b"noundef", []) => Self { defined: true, ..Self::worst() },
                (b"nonnull", []) => Self { nonnull: true, ..Self::worst() },
                (b"align", &[bytes]) => {
                    Self { align: number(bytes).and_then(Align::new).unwrap_or(Align::ONE), ..Self::worst() }
                }
                (b"dereferenceable", &[bytes]) if number(bytes) > Some(0) => {
                    Self::accessed(code, operand, number(bytes).unwrap_or(0), Align::ONE)
                }
                _ => Self::worst(),
            })
        })
    }

    /// Adds what the attributes of one position demand. `nonnull` and `align` only make poison, so they count only
    /// if the value must also be defined.
    fn with_stated<'a>(mut self, all_attrs: impl Iterator<Item = &'a Attrs>, null_is_valid: bool) -> Self {
        let (mut nonnull, mut align) = (false, Align::ONE);
        for attrs in all_attrs.filter(|attrs| !is_passed_in_memory(attrs)) {
            let size = attrs.int(Attr::Dereferenceable).unwrap_or(0);
            self.defined |= attrs.has(Attr::NoUndef) || size > 0 || attrs.has(Attr::DereferenceableOrNull);
            nonnull |= attrs.has(Attr::NonNull) || size > 0 && !null_is_valid;
            align = align.max(attrs.align().unwrap_or(Align::ONE));
            if size > self.bytes.run_from(0) {
                self.bytes = self.bytes.join(&ByteRanges::span(0, size));
            }
        }
        if self.defined {
            Self { nonnull: self.nonnull || nonnull, align: self.align.max(align), ..self }
        } else {
            self
        }
    }

    /// What follows for a pointer from this demand on another, which lies `offset` from it.
    pub fn on_base(self, offset: Offset, null_is_valid: bool) -> Self {
        if offset.exact() == Some(0) && offset.in_bounds {
            return self;
        }
        let size = self.bytes.run_from(0);
        let bytes = match offset.exact() {
            // All that lies between two addresses of one object is part of it.
            Some(distance @ 0..) if offset.in_bounds && size > 0 => {
                self.bytes.shifted(distance).join(&ByteRanges::span(0, distance as u64))
            }
            Some(distance) => self.bytes.shifted(distance),
            None => ByteRanges::worst(),
        };
        let nonnull = self.nonnull && (offset.exact() == Some(0) || self.defined && offset.in_bounds && !null_is_valid);
        Self { defined: self.defined, nonnull, align: self.align.min(offset.align()), bytes }
    }

    /// How many bytes from the pointer on belong to its object. All that is demanded does, and so what lies between.
    pub fn extent(&self) -> u64 {
        match self.bytes.ranges() {
            [(..=0, end)] | [(..=0, _), .., (_, end)] => (*end).max(0) as u64,
            _ => 0,
        }
    }

    /// [`Lattice::implies`], without building anything.
    pub(super) fn covers(&self, other: &Self) -> bool {
        (self.defined >= other.defined && self.nonnull >= other.nonnull && self.align >= other.align)
            && other.bytes.ranges().iter().all(|&(start, end)| self.bytes.run_from(start) >= end.abs_diff(start))
    }

    fn and(&self, other: &Self) -> Self {
        let both = self.join(other);
        Self { bytes: both.bytes.truncated(MAX_RANGES), ..both }
    }
}
