//! The intrinsics that analyses tell apart.

use super::table::stems;
use crate::keywords;

keywords! {
    /// An intrinsic, by its name without `llvm.` and without the types of its overload.
    Intrinsic {
        Abs = "abs",
        Acos = "acos",
        Addressofreturnaddress = "addressofreturnaddress",
        Annotation = "annotation",
        ArithmeticFence = "arithmetic.fence",
        Asin = "asin",
        Assume = "assume",
        Atan = "atan",
        Atan2 = "atan2",
        Bitreverse = "bitreverse",
        Bswap = "bswap",
        Canonicalize = "canonicalize",
        Ceil = "ceil",
        Copysign = "copysign",
        CoroBegin = "coro.begin",
        CoroBeginCustomAbi = "coro.begin.custom.abi",
        CoroEnd = "coro.end",
        CoroEndAsync = "coro.end.async",
        CoroEndResults = "coro.end.results",
        CoroId = "coro.id",
        CoroIdAsync = "coro.id.async",
        CoroIdRetcon = "coro.id.retcon",
        CoroIdRetconOnce = "coro.id.retcon.once",
        CoroSuspend = "coro.suspend",
        CoroSuspendAsync = "coro.suspend.async",
        CoroSuspendRetcon = "coro.suspend.retcon",
        Cos = "cos",
        Cosh = "cosh",
        Ctlz = "ctlz",
        Ctpop = "ctpop",
        Cttz = "cttz",
        Debugtrap = "debugtrap",
        Donothing = "donothing",
        EhTypeidFor = "eh.typeid.for",
        Exp = "exp",
        Exp10 = "exp10",
        Exp2 = "exp2",
        Expect = "expect",
        ExpectWithProbability = "expect.with.probability",
        ExperimentalConstrainedSitofp = "experimental.constrained.sitofp",
        ExperimentalConstrainedSqrt = "experimental.constrained.sqrt",
        ExperimentalConstrainedUitofp = "experimental.constrained.uitofp",
        ExperimentalDeoptimize = "experimental.deoptimize",
        ExperimentalGcStatepoint = "experimental.gc.statepoint",
        ExperimentalGuard = "experimental.guard",
        ExperimentalMemsetPattern = "experimental.memset.pattern",
        ExperimentalNoaliasScopeDecl = "experimental.noalias.scope.decl",
        ExperimentalWidenableCondition = "experimental.widenable.condition",
        Fabs = "fabs",
        FakeUse = "fake.use",
        Floor = "floor",
        Fma = "fma",
        Fmuladd = "fmuladd",
        FptosiSat = "fptosi.sat",
        FptouiSat = "fptoui.sat",
        FptruncRound = "fptrunc.round",
        Frameaddress = "frameaddress",
        Frexp = "frexp",
        Fshl = "fshl",
        Fshr = "fshr",
        IcallBranchFunnel = "icall.branch.funnel",
        InvariantEnd = "invariant.end",
        InvariantStart = "invariant.start",
        IsConstant = "is.constant",
        IsFpclass = "is.fpclass",
        LaunderInvariantGroup = "launder.invariant.group",
        Ldexp = "ldexp",
        LifetimeEnd = "lifetime.end",
        LifetimeStart = "lifetime.start",
        Llrint = "llrint",
        Llround = "llround",
        LoadRelative = "load.relative",
        Localescape = "localescape",
        Localrecover = "localrecover",
        Log = "log",
        Log10 = "log10",
        Log2 = "log2",
        Lrint = "lrint",
        Lround = "lround",
        MaskedGather = "masked.gather",
        MaskedLoad = "masked.load",
        MaskedScatter = "masked.scatter",
        MaskedStore = "masked.store",
        MatrixColumnMajorLoad = "matrix.column.major.load",
        MatrixColumnMajorStore = "matrix.column.major.store",
        Maximum = "maximum",
        Maximumnum = "maximumnum",
        Maxnum = "maxnum",
        Memcpy = "memcpy",
        MemcpyElementUnorderedAtomic = "memcpy.element.unordered.atomic",
        MemcpyInline = "memcpy.inline",
        Memmove = "memmove",
        MemmoveElementUnorderedAtomic = "memmove.element.unordered.atomic",
        Memset = "memset",
        MemsetElementUnorderedAtomic = "memset.element.unordered.atomic",
        MemsetInline = "memset.inline",
        Minimum = "minimum",
        Minimumnum = "minimumnum",
        Minnum = "minnum",
        Nearbyint = "nearbyint",
        Objectsize = "objectsize",
        Pow = "pow",
        Powi = "powi",
        Prefetch = "prefetch",
        Pseudoprobe = "pseudoprobe",
        PtrAnnotation = "ptr.annotation",
        Ptrmask = "ptrmask",
        Returnaddress = "returnaddress",
        Rint = "rint",
        Round = "round",
        Roundeven = "roundeven",
        SaddSat = "sadd.sat",
        SaddWithOverflow = "sadd.with.overflow",
        Scmp = "scmp",
        Sideeffect = "sideeffect",
        Sin = "sin",
        Sinh = "sinh",
        Smax = "smax",
        Smin = "smin",
        SmulWithOverflow = "smul.with.overflow",
        Sqrt = "sqrt",
        SshlSat = "sshl.sat",
        SsubSat = "ssub.sat",
        SsubWithOverflow = "ssub.with.overflow",
        Stackrestore = "stackrestore",
        Stacksave = "stacksave",
        StripInvariantGroup = "strip.invariant.group",
        Tan = "tan",
        Tanh = "tanh",
        ThreadlocalAddress = "threadlocal.address",
        Trap = "trap",
        Trunc = "trunc",
        UaddSat = "uadd.sat",
        UaddWithOverflow = "uadd.with.overflow",
        Ubsantrap = "ubsantrap",
        Ucmp = "ucmp",
        Umax = "umax",
        Umin = "umin",
        UmulWithOverflow = "umul.with.overflow",
        UshlSat = "ushl.sat",
        UsubSat = "usub.sat",
        UsubWithOverflow = "usub.with.overflow",
        VaCopy = "va_copy",
        VaEnd = "va_end",
        VaStart = "va_start",
        VarAnnotation = "var.annotation",
        Vscale = "vscale",
        /// Every other function whose name starts with `llvm.`.
        Other = "*",
    }
}

impl Intrinsic {
    /// The intrinsic of this name, given without `llvm.`.
    pub(super) fn from_name(name: &[u8]) -> Self {
        let found = stems(name).find_map(Self::from_keyword);
        found.filter(|found| found.keyword().len() == name.len() || found.is_overloaded()).unwrap_or(Self::Other)
    }

    /// Whether its name goes on with the types that a declaration chose.
    fn is_overloaded(self) -> bool {
        use Intrinsic::*;
        !matches!(
            self,
            Assume
                | CoroBegin
                | CoroBeginCustomAbi
                | CoroEnd
                | CoroEndAsync
                | CoroEndResults
                | CoroId
                | CoroIdAsync
                | CoroIdRetcon
                | CoroIdRetconOnce
                | CoroSuspend
                | Debugtrap
                | Donothing
                | ExperimentalGuard
                | ExperimentalNoaliasScopeDecl
                | ExperimentalWidenableCondition
                | FakeUse
                | IcallBranchFunnel
                | Localescape
                | Localrecover
                | Pseudoprobe
                | Returnaddress
                | Sideeffect
                | Trap
                | Ubsantrap
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Intrinsic;
    use crate::intrinsic::Definition;

    #[test]
    fn the_enum_agrees_with_the_table() {
        for &intrinsic in Intrinsic::ALL.iter().filter(|&&intrinsic| intrinsic != Intrinsic::Other) {
            let definition = Definition::of(format!("llvm.{intrinsic}").as_bytes()).unwrap();
            assert_eq!((definition.name, definition.is_overloaded()), (intrinsic.keyword(), intrinsic.is_overloaded()));
        }
        for name in include_str!("table.txt").lines().filter_map(|row| row.split(';').next()) {
            let intrinsic = Intrinsic::from_name(name.as_bytes());
            assert!(intrinsic == Intrinsic::Other || intrinsic.keyword() == name, "`{name}` passes for `{intrinsic}`");
        }
    }
}
