//! `"denormal-fp-math"`: a function whose mode is dynamic has the mode that all of its callers have.

use surmise_ir::analysis::{Denormals, Flush};
use surmise_ir::{Attr, Func, Type};

use crate::lattice::{Flat, Lattice};
use crate::{Attribute, Cx, Edits, InformationCache, product_lattice};

/// The modes that a function runs in.
#[doc(alias = "AADenormalFPMath")]
pub struct DenormalMode;

/// What becomes of subnormal results and operands, for `float` and for the other types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modes {
    output: Flat<Flush>,
    input: Flat<Flush>,
    float_output: Flat<Flush>,
    float_input: Flat<Flush>,
}
product_lattice!(Modes { output, input, float_output, float_input });

impl Attribute for DenormalMode {
    const NAME: &'static str = "denormal-fp-math";
    type At = Func;
    type Fact = Modes;

    fn known(cache: &InformationCache<'_>, func: Func) -> Modes {
        let [other, float] = [Type::DOUBLE, Type::FLOAT].map(|ty| Denormals::of(cache.module, func, ty));
        let [output, input, float_output, float_input] = [other.output, other.input, float.output, float.input]
            .map(|flush| if flush == Flush::Dynamic { Flat::Many } else { Flat::One(flush) });
        Modes { output, input, float_output, float_input }
    }

    fn applies(cache: &InformationCache<'_>, func: Func) -> bool {
        // Only a `strictfp` function may change the mode.
        Self::known(cache, func).parts().contains(&Flat::Many) && !cache.states(func, Attr::StrictFp)
    }

    fn update(cx: &Cx<'_>, func: Func) -> Modes {
        let Some(calls) = cx.all_live_calls_of(func) else { return Modes::worst() };
        // A broker may run the function in another thread, which has modes of its own.
        let passed = Modes::meet_all(calls.map(|(site, _)| match site.is_direct() {
            true if !cx.states(site.caller, Attr::StrictFp) => cx.get::<Self>(site.caller),
            _ => Modes::worst(),
        }));
        let (known, mut parts) = (Self::known(cx, func).parts(), passed.parts());
        parts.iter_mut().zip(known).filter(|(_, known)| *known != Flat::Many).for_each(|(part, known)| *part = known);
        let [output, input, float_output, float_input] = parts;
        Modes { output, input, float_output, float_input }
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, func: Func, modes: &Modes) {
        if *modes == Self::known(cx, func) || modes.parts().contains(&Flat::None) {
            return;
        }
        let [output, input, float_output, float_input] = modes.parts().map(|part| match part {
            Flat::One(flush) => flush.name(),
            Flat::None | Flat::Many => Flush::Dynamic.name(),
        });
        let (other, float) = (format!("{output},{input}"), format!("{float_output},{float_input}"));
        edits.set_string(cx.module, func, "denormal-fp-math", &other);
        if float != other || cx.attrs_of(func).string(cx.module, "denormal-fp-math-f32").is_some() {
            edits.set_string(cx.module, func, "denormal-fp-math-f32", &float);
        }
    }

    fn is_about(cache: &InformationCache<'_>, func: Func) -> bool {
        Self::applies(cache, func)
    }
}

impl Modes {
    fn parts(self) -> [Flat<Flush>; 4] {
        [self.output, self.input, self.float_output, self.float_input]
    }
}
