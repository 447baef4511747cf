//! The pipelines for a module that has been linked.

use super::ExtensionPoint::{FullLtoEarly, FullLtoLast, Peephole, VectorizerStart};
use super::{ANNOTATION_REMARKS, Builder, DROP_TYPE_TESTS, EAGER, INSTCOMBINE, LICM, LOWER_COROUTINES, Level};
use super::{list, nest, when};

const GLOBAL_DCE: &str = "globaldce<vfe-linkage-unit-visibility>";

impl Builder<'_> {
    pub(super) fn thin_lto(&self) -> String {
        let rest = match self.level {
            Level::O0 => list(&[DROP_TYPE_TESTS, LOWER_COROUTINES, "alloc-token,elim-avail-extern,globaldce"]),
            _ => list(&[&self.simplify_module(), &self.optimize_module(), ANNOTATION_REMARKS]),
        };
        list(&["memprof-remove-attributes", &rest])
    }

    pub(super) fn lto(&self) -> String {
        let lower_type_tests = list(&["lowertypetests", DROP_TYPE_TESTS]);
        let rest = match self.level {
            Level::O0 => list(&["wholeprogramdevirt", &lower_type_tests, LOWER_COROUTINES]),
            Level::O1 => list(&[&self.deduce_across_modules(), &lower_type_tests, LOWER_COROUTINES]),
            _ => list(&[
                &self.deduce_across_modules(),
                &self.inline_across_modules(),
                &self.optimize_linked_functions(),
                &lower_type_tests,
                "function(loop-sink,div-rem-pairs,\
                 simplifycfg<switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;speculate-unpredictables>)",
                "elim-avail-extern",
                GLOBAL_DCE,
                "rel-lookup-table-converter",
                &self.profile_call_graph(),
                "coro-cleanup",
            ]),
        };
        list(&[
            &self.at(FullLtoEarly),
            "memprof-remove-attributes,cross-dso-cfi",
            &rest,
            "alloc-token",
            &self.at(FullLtoLast),
            ANNOTATION_REMARKS,
        ])
    }

    fn deduce_across_modules(&self) -> String {
        let propagate = list(&[
            "function<eager-inv>(callsite-splitting),pgo-icall-prom<in-lto>",
            "cgscc(function-attrs,argpromotion,function(sroa))",
            &self.propagate_constants(),
            "called-value-propagation",
        ]);
        list(&[
            "openmp-opt-postlink",
            GLOBAL_DCE,
            "inferattrs,attributor",
            when(self.level != Level::O1, &propagate),
            "rpo-function-attrs,globalsplit,wholeprogramdevirt,norecurse-lto-inference",
        ])
    }

    fn inline_across_modules(&self) -> String {
        let peephole = self.at(Peephole);
        list(&[
            "coro-early,globalopt,function(mem2reg),constmerge,deadargelim",
            &nest(EAGER, &[INSTCOMBINE, "aggressive-instcombine", &peephole]),
            "expand-variadics",
            &nest("cgscc", &["inline<only-mandatory>", &self.inliner()]),
            "globalopt,openmp-opt-postlink",
            GLOBAL_DCE,
            "cgscc(argpromotion,coro-split<reuse-storage>,coro-annotation-elide)",
            &nest(EAGER, &[INSTCOMBINE, &peephole, "constraint-elimination,jump-threading,sroa,tailcallelim"]),
            // The inliner simplifies nothing here, so the Attributor waits for the passes that do.
            "attributor-cgscc,cgscc(function-attrs),require<globals-aa>,function(invalidate<aa>)",
            "cgscc(openmp-opt-cgscc)",
        ])
    }

    fn optimize_linked_functions(&self) -> String {
        let passes = [
            LICM,
            "gvn,memcpyopt,dse,move-auto-init,mldst-motion",
            &self.at(VectorizerStart),
            &nest("loop", &["indvars,loop-deletion", &self.full_unroller()]),
            "loop-distribute",
            &self.vectorize(),
            &self.at(Peephole),
            "jump-threading",
        ];
        nest(EAGER, &passes)
    }
}
