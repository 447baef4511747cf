//! The attributes of a function or a call as a whole.

use super::attrs::check_exclusive;
use super::passed::Rule;
use super::{Checked, Verifier};
use crate::Attr::{self, *};
use crate::{AttrListData, AttrPlaces, Attrs, Location, ModRef, Signature};

/// No function has two attributes of one row.
const EXCLUSIVE: &[&[Attr]] = &[
    &[NoInline, AlwaysInline],
    &[OptNone, OptDebug, OptSize],
    &[OptNone, OptDebug, MinSize],
    &[SanitizeRealtime, SanitizeRealtimeBlocking],
];

/// The same, for string attributes.
const EXCLUSIVE_KEYS: &[&[&str]] = &[
    &["aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"],
    &[
        "aarch64_new_za",
        "aarch64_in_za",
        "aarch64_inout_za",
        "aarch64_out_za",
        "aarch64_preserves_za",
        "aarch64_za_state_agnostic",
    ],
    &[
        "aarch64_new_zt0",
        "aarch64_in_zt0",
        "aarch64_inout_zt0",
        "aarch64_out_zt0",
        "aarch64_preserves_zt0",
        "aarch64_za_state_agnostic",
    ],
];

impl Verifier<'_> {
    /// Checks the function attributes of a list whose other positions have passed.
    pub(super) fn function_attrs(&self, list: &AttrListData, signature: &Signature) -> Checked {
        let module = self.module;
        let attrs = self.attr_set(list.function, AttrPlaces::FUNCTION, "a function")?;
        check_exclusive(attrs, EXCLUSIVE)?;
        ensure!(!attrs.has(OptNone) || attrs.has(NoInline), "`optnone` needs `noinline`");
        let writes_arguments = attrs.memory().at(Location::Arg).contains(ModRef::WRITE);
        ensure!(
            writes_arguments || !list.params.iter().any(|&set| module[set].has(Writable)),
            "a `writable` parameter needs `memory` that allows writes to `argmem`"
        );
        if let Some(packed) = attrs.int(AllocSize) {
            let is_number =
                |index: u32| signature.params.get(index as usize).is_some_and(|&ty| module.int_bits(ty).is_some());
            let (size, count) = ((packed >> 32) as u32, packed as u32);
            ensure!(
                is_number(size) && (count == u32::MAX || is_number(count)),
                "`allocsize` must name integer parameters"
            );
        }
        attrs.int(AllocKind).map_or(Ok(()), check_alloc_kind)?;
        if let Some(packed) = attrs.int(VScaleRange) {
            let (min, max) = ((packed >> 32) as u32, packed as u32);
            let fits = min.is_power_of_two() && (max == 0 || max.is_power_of_two() && min <= max);
            ensure!(fits, "`vscale_range` takes powers of two, the smaller one first");
        }
        self.passed.once(Rule::Strings, [list.function.index(), 0], || self.string_attrs(attrs))
    }

    fn string_attrs(&self, attrs: &Attrs) -> Checked {
        let module = self.module;
        for &(key, value) in attrs.strings() {
            let (key, value) = (&module[key], &module[value]);
            ensure!(allows(key, value), "\"{}\" cannot be \"{}\"", key.escape_ascii(), value.escape_ascii());
            if key.starts_with(b"aarch64_") {
                for row in EXCLUSIVE_KEYS.iter().filter(|row| row.iter().any(|own| own.as_bytes() == key)) {
                    let mut present = row.iter().filter(|key| attrs.string(module, key).is_some());
                    if let (Some(first), Some(second)) = (present.next(), present.next()) {
                        return Err(format!("\"{first}\" and \"{second}\" exclude each other").into());
                    }
                }
            }
        }
        let has = |key| attrs.string(module, key).is_some();
        let is_signed = !has("sign-return-address-key") || has("sign-return-address");
        ensure!(is_signed, "\"sign-return-address-key\" needs \"sign-return-address\"");
        Ok(())
    }
}

fn check_alloc_kind(bits: u64) -> Checked {
    const ACTIONS: u64 = 0b111;
    const FREE: u64 = 0b100;
    const CONTENTS: u64 = 0b11000;
    ensure!((bits & ACTIONS).count_ones() == 1, "`allockind` needs exactly one of alloc, realloc and free");
    ensure!(bits & FREE == 0 || bits == FREE, "`allockind(\"free\")` takes no modifier");
    ensure!(bits & CONTENTS != CONTENTS, "`allockind` cannot be both zeroed and uninitialized");
    Ok(())
}

/// Whether the string attribute `key` may have this value.
fn allows(key: &[u8], value: &[u8]) -> bool {
    match key {
        b"frame-pointer" => matches!(value, b"all" | b"non-leaf" | b"non-leaf-no-reserve" | b"none" | b"reserved"),
        b"sign-return-address" => matches!(value, b"none" | b"all" | b"non-leaf"),
        b"sign-return-address-key" => matches!(value, b"a_key" | b"b_key"),
        b"patchable-function-entry" | b"patchable-function-prefix" | b"warn-stack-size" => {
            value.first() != Some(&b'+') && str::from_utf8(value).is_ok_and(|number| number.parse::<u32>().is_ok())
        }
        b"patchable-function-entry-section" | b"alloc-family" => !value.is_empty(),
        b"denormal-fp-math" | b"denormal-fp-math-f32" => value
            .splitn(2, |&byte| byte == b',')
            .all(|mode| matches!(mode, b"" | b"ieee" | b"preserve-sign" | b"positive-zero" | b"dynamic")),
        b"branch-target-enforcement"
        | b"branch-protection-pauth-lr"
        | b"guarded-control-stack"
        | b"less-precise-fpmad"
        | b"no-infs-fp-math"
        | b"no-nans-fp-math"
        | b"no-signed-zeros-fp-math"
        | b"no-jump-tables"
        | b"no-inline-line-tables"
        | b"profile-sample-accurate"
        | b"use-sample-profile" => {
            matches!(value, b"" | b"true" | b"false")
        }
        _ => true,
    }
}
