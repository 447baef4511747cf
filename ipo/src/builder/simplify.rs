//! The first half of a pipeline: inlining, and all that makes code smaller and more canonical.

use super::ExtensionPoint::{CgsccLate, EarlySimplification, LateLoop, LoopEnd, Peephole, ScalarLate};
use super::{Builder, DROP_TYPE_TESTS, EAGER, INSTCOMBINE, LICM, Level, LtoPhase, Profile, SIMPLIFY_CFG};
use super::{list, nest, when, with};

impl Builder<'_> {
    pub(super) fn simplify_module(&self) -> String {
        let is_linked = self.phase == LtoPhase::ThinPostLink;
        let early = nest(
            EAGER,
            &[
                "ee-instrument,lower-expect,simplifycfg,sroa,early-cse",
                when(self.level == Level::O3, "callsite-splitting"),
            ],
        );
        list(&[
            &if is_linked { "pgo-icall-prom<in-lto>".to_owned() } else { list(&["inferattrs,coro-early", &early]) },
            "openmp-opt,attributor",
            when(is_linked, DROP_TYPE_TESTS),
            &self.at(EarlySimplification),
            &self.propagate_constants(),
            "called-value-propagation,globalopt",
            &nest(EAGER, &["mem2reg", INSTCOMBINE, &self.at(Peephole), SIMPLIFY_CFG]),
            &if is_linked { String::new() } else { self.profile() },
            when(matches!(self.registry.profile, Profile::Use(_)), "pgo-force-function-attrs"),
            "always-inline",
            &self.inline_and_simplify(),
            "deadargelim",
            when(is_linked, "simplify-type-tests"),
            when(self.phase != LtoPhase::ThinPreLink, "coro-cleanup"),
            "globalopt,globaldce",
        ])
    }

    /// Specializing copies functions, which waits until the whole program is seen and size does not matter.
    pub(super) fn propagate_constants(&self) -> String {
        with("ipsccp", &[when(self.level.favours_size() || self.phase.is_pre_link(), "no-func-spec")])
    }

    /// Adds counters, or reads what they counted. Both must see the same code, so all before this is the same.
    fn profile(&self) -> String {
        let step = match self.registry.profile {
            Profile::None => return String::new(),
            Profile::Generate => {
                let rotate = with("loop-rotate", &[when(self.level == Level::Oz, "no-header-duplication")]);
                list(&["pgo-instr-gen", &nest(EAGER, &[&nest("loop", &[&rotate])]), "instrprof<promote-counters>"])
            }
            Profile::Use(_) => "pgo-instr-use,require<profile-summary>".to_owned(),
        };
        // With small functions inlined first there are fewer counters, and each tells of one caller.
        let inliner = with("inline", &["threshold=75", when(self.level.favours_size(), "hint-threshold=75")]);
        let tidy = nest(EAGER, &["sroa,early-cse", SIMPLIFY_CFG, INSTCOMBINE, &self.at(Peephole)]);
        list(&[&nest("cgscc", &["inline<only-mandatory>", &inliner, &tidy]), "globaldce", &step, "pgo-icall-prom"])
    }

    /// The walk up the call graph.
    fn inline_and_simplify(&self) -> String {
        let is_for_speed = matches!(self.level, Level::O2 | Level::O3);
        let (attributor, llvm_attributor) = self.outside_or_inside("attributor-cgscc");
        let (openmp, llvm_openmp) = self.outside_or_inside(when(is_for_speed, "openmp-opt-cgscc"));
        let walk = [
            &self.inliner(),
            llvm_attributor,
            "function-attrs<skip-non-recursive-function-attrs>",
            when(self.level == Level::O3, "argpromotion"),
            llvm_openmp,
            &self.at(CgsccLate),
            &nest("function<eager-inv;no-rerun>", &[&self.simplify_function()]),
            "function-attrs,function(require<should-not-run-function-passes>)",
            when(self.phase != LtoPhase::ThinPreLink, "coro-split<reuse-storage>,coro-annotation-elide"),
        ];
        list(&[
            // `attributor` ran just now, so a run here would cost a crossing and find next to nothing.
            openmp,
            "require<globals-aa>,function(invalidate<aa>),require<profile-summary>",
            &nest("cgscc", &[&nest("devirt<4>", &walk)]),
            attributor,
            openmp,
        ])
    }

    pub(super) fn simplify_function(&self) -> String {
        let is_full = self.level != Level::O1;
        let (peephole, scalar_late) = (self.at(Peephole), self.at(ScalarLate));
        let uses_profile = matches!(self.registry.profile, Profile::Use(_));
        let late = match is_full {
            true => list(&[
                "jump-threading,correlated-propagation,adce,memcpyopt,dse,move-auto-init",
                LICM,
                "coro-elide",
                &scalar_late,
                "simplifycfg<switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;sink-common-insts>",
            ]),
            false => list(&["coro-elide", &scalar_late, "adce", SIMPLIFY_CFG]),
        };
        list(&[
            "sroa,early-cse<memssa>",
            when(is_full, "speculative-execution<only-if-divergent-target>,jump-threading,correlated-propagation"),
            SIMPLIFY_CFG,
            INSTCOMBINE,
            when(is_full, "aggressive-instcombine"),
            when(!self.level.favours_size(), "libcalls-shrinkwrap"),
            &peephole,
            when(is_full && uses_profile && !self.level.favours_size(), "pgo-memop-opt"),
            when(is_full, "tailcallelim"),
            SIMPLIFY_CFG,
            "reassociate",
            when(is_full, "constraint-elimination"),
            &self.simplify_loops(),
            "sroa",
            if is_full { "vector-combine,mldst-motion,gvn" } else { "memcpyopt" },
            "sccp,bdce",
            INSTCOMBINE,
            &peephole,
            &late,
            INSTCOMBINE,
            &peephole,
        ])
    }

    fn simplify_loops(&self) -> String {
        let hoist = [
            "loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>",
            &self.rotate_loops(),
            "licm",
            &with("simple-loop-unswitch", &[when(self.level == Level::O3, "nontrivial")]),
        ];
        let reshape = [
            "loop-idiom,indvars",
            when(self.level != Level::O1, "extra-simple-loop-unswitch-passes"),
            &self.at(LateLoop),
            "loop-deletion",
            &self.full_unroller(),
            &self.at(LoopEnd),
        ];
        list(&[&nest("loop-mssa", &hoist), SIMPLIFY_CFG, INSTCOMBINE, &nest("loop", &reshape)])
    }
}
