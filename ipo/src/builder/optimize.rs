//! The second half of a pipeline: vectorizing and unrolling, which make code faster and harder to analyze.

use super::ExtensionPoint::{OptimizerEarly, OptimizerLast, VectorizerEnd, VectorizerStart};
use super::{Builder, EAGER, INSTCOMBINE, LICM, Level, LtoPhase, list, nest, when, with};

impl Builder<'_> {
    pub(super) fn optimize_module(&self) -> String {
        let is_final = !self.phase.is_pre_link();
        let functions = [
            when(is_final, "drop-unnecessary-assumes"),
            "float2int,lower-constant-intrinsics",
            when(self.level == Level::O3, "chr"),
            &self.at(VectorizerStart),
            &nest("loop", &[&self.rotate_loops(), "loop-deletion"]),
            "loop-distribute,inject-tli-mappings",
            &self.vectorize(),
            "loop-sink,instsimplify,div-rem-pairs,tailcallelim",
            "simplifycfg<switch-range-to-icmp;switch-to-arithmetic;hoist-loads-stores-with-cond-faulting;\
             speculate-unpredictables>",
        ];
        list(&[
            when(is_final, "elim-avail-extern"),
            "rpo-function-attrs,recompute-globalsaa",
            &self.at(OptimizerEarly),
            &nest(EAGER, &functions),
            when(is_final, "alloc-token"),
            &self.at(OptimizerLast),
            "globaldce,constmerge",
            when(is_final, &self.profile_call_graph()),
            when(is_final, "rel-lookup-table-converter"),
        ])
    }

    pub(super) fn profile_call_graph(&self) -> String {
        with("cg-profile", &[when(self.is_post_link(), "in-lto-post-link")])
    }

    /// After a full link, loops are unrolled right after they are vectorized; else only at the end.
    pub(super) fn vectorize(&self) -> String {
        let (is_lto, is_eager) = (self.phase == LtoPhase::FullPostLink, !matches!(self.level, Level::O1 | Level::Oz));
        let unroll = format!("loop-unroll<O{}>,transform-warning,sroa<preserve-cfg>", self.level.speed());
        list(&[
            &with("loop-vectorize", &[when(!is_eager, "vectorize-forced-only")]),
            when(!self.phase.is_pre_link(), "drop-unnecessary-assumes<drop-deref>"),
            "infer-alignment",
            if is_lto { &unroll } else { "loop-load-elim" },
            INSTCOMBINE,
            "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;switch-to-lookup;no-keep-loops;\
             hoist-common-insts;sink-common-insts>",
            when(is_lto, &list(&["sccp", INSTCOMBINE, "bdce"])),
            when(is_eager, "slp-vectorizer"),
            "vector-combine",
            when(!is_lto, &list(&[INSTCOMBINE, &unroll])),
            "infer-alignment",
            INSTCOMBINE,
            LICM,
            "alignment-from-assumptions",
            &self.at(VectorizerEnd),
        ])
    }
}
