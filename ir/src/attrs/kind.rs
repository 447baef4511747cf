//! The one table of attributes: spelling, payload and where each may stand.

use crate::keywords;

/// The kind of [`AttrValue`](crate::AttrValue) that an attribute carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttrForm {
    /// Nothing.
    Flag,
    /// A number.
    Int,
    /// A type.
    Type,
    /// One range of integers.
    Range,
    /// Ranges of byte offsets.
    Ranges,
}

bitflags::bitflags! {
    /// Where an attribute may stand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct AttrPlaces: u8 {
        /// On a function or a call as a whole.
        const FUNCTION = 1;
        /// On a result.
        const RETURN = 2;
        /// On a parameter or an argument.
        const PARAM = 4;
    }
}

macro_rules! attributes {
    ($($variant:ident $text:literal $form:ident $($place:ident)|+,)*) => {
        keywords! {
            /// An attribute that LLVM knows by keyword.
            Attr { $($variant = $text,)* }
        }

        impl Attr {
            /// What the attribute carries.
            pub const fn form(self) -> AttrForm {
                match self {
                    $(Self::$variant => AttrForm::$form,)*
                }
            }

            /// Where the attribute may stand.
            pub const fn places(self) -> AttrPlaces {
                match self {
                    $(Self::$variant => AttrPlaces::empty()$(.union(AttrPlaces::$place))+,)*
                }
            }
        }
    };
}

// In the order that LLVM writes them, which is also ours.
attributes! {
    AllocAlign "allocalign" Flag PARAM,
    AllocPtr "allocptr" Flag PARAM,
    AlwaysInline "alwaysinline" Flag FUNCTION,
    Builtin "builtin" Flag FUNCTION,
    Cold "cold" Flag FUNCTION,
    Convergent "convergent" Flag FUNCTION,
    CoroDestroyOnlyWhenComplete "coro_only_destroy_when_complete" Flag FUNCTION,
    CoroElideSafe "coro_elide_safe" Flag FUNCTION,
    DeadOnReturn "dead_on_return" Flag PARAM,
    DeadOnUnwind "dead_on_unwind" Flag PARAM,
    DisableSanitizerInstrumentation "disable_sanitizer_instrumentation" Flag FUNCTION,
    FnRetThunkExtern "fn_ret_thunk_extern" Flag FUNCTION,
    Hot "hot" Flag FUNCTION,
    HybridPatchable "hybrid_patchable" Flag FUNCTION,
    ImmArg "immarg" Flag PARAM,
    InReg "inreg" Flag PARAM | RETURN,
    InlineHint "inlinehint" Flag FUNCTION,
    JumpTable "jumptable" Flag FUNCTION,
    MinSize "minsize" Flag FUNCTION,
    MustProgress "mustprogress" Flag FUNCTION,
    Naked "naked" Flag FUNCTION,
    Nest "nest" Flag PARAM,
    NoAlias "noalias" Flag PARAM | RETURN,
    NoBuiltin "nobuiltin" Flag FUNCTION,
    NoCallback "nocallback" Flag FUNCTION,
    NoCfCheck "nocf_check" Flag FUNCTION,
    NoCreateUndefOrPoison "nocreateundeforpoison" Flag FUNCTION,
    NoDivergenceSource "nodivergencesource" Flag FUNCTION,
    NoDuplicate "noduplicate" Flag FUNCTION,
    NoExt "noext" Flag PARAM | RETURN,
    NoFree "nofree" Flag FUNCTION | PARAM,
    NoImplicitFloat "noimplicitfloat" Flag FUNCTION,
    NoInline "noinline" Flag FUNCTION,
    NoMerge "nomerge" Flag FUNCTION,
    NoProfile "noprofile" Flag FUNCTION,
    NoRecurse "norecurse" Flag FUNCTION,
    NoRedZone "noredzone" Flag FUNCTION,
    NoReturn "noreturn" Flag FUNCTION,
    NoSanitizeBounds "nosanitize_bounds" Flag FUNCTION,
    NoSanitizeCoverage "nosanitize_coverage" Flag FUNCTION,
    NoSync "nosync" Flag FUNCTION,
    NoUndef "noundef" Flag PARAM | RETURN,
    NoUnwind "nounwind" Flag FUNCTION,
    NonLazyBind "nonlazybind" Flag FUNCTION,
    NonNull "nonnull" Flag PARAM | RETURN,
    NullPointerIsValid "null_pointer_is_valid" Flag FUNCTION,
    OptForFuzzing "optforfuzzing" Flag FUNCTION,
    OptDebug "optdebug" Flag FUNCTION,
    OptSize "optsize" Flag FUNCTION,
    OptNone "optnone" Flag FUNCTION,
    PresplitCoroutine "presplitcoroutine" Flag FUNCTION,
    ReadNone "readnone" Flag PARAM,
    ReadOnly "readonly" Flag PARAM,
    Returned "returned" Flag PARAM,
    ReturnsTwice "returns_twice" Flag FUNCTION,
    SignExt "signext" Flag PARAM | RETURN,
    SafeStack "safestack" Flag FUNCTION,
    SanitizeAddress "sanitize_address" Flag FUNCTION,
    SanitizeAllocToken "sanitize_alloc_token" Flag FUNCTION,
    SanitizeHwAddress "sanitize_hwaddress" Flag FUNCTION,
    SanitizeMemTag "sanitize_memtag" Flag FUNCTION,
    SanitizeMemory "sanitize_memory" Flag FUNCTION,
    SanitizeNumericalStability "sanitize_numerical_stability" Flag FUNCTION,
    SanitizeRealtime "sanitize_realtime" Flag FUNCTION,
    SanitizeRealtimeBlocking "sanitize_realtime_blocking" Flag FUNCTION,
    SanitizeThread "sanitize_thread" Flag FUNCTION,
    SanitizeType "sanitize_type" Flag FUNCTION,
    ShadowCallStack "shadowcallstack" Flag FUNCTION,
    SkipProfile "skipprofile" Flag FUNCTION,
    Speculatable "speculatable" Flag FUNCTION,
    SpeculativeLoadHardening "speculative_load_hardening" Flag FUNCTION,
    StackProtect "ssp" Flag FUNCTION,
    StackProtectReq "sspreq" Flag FUNCTION,
    StackProtectStrong "sspstrong" Flag FUNCTION,
    StrictFp "strictfp" Flag FUNCTION,
    SwiftAsync "swiftasync" Flag PARAM,
    SwiftError "swifterror" Flag PARAM,
    SwiftSelf "swiftself" Flag PARAM,
    WillReturn "willreturn" Flag FUNCTION,
    Writable "writable" Flag PARAM,
    WriteOnly "writeonly" Flag PARAM,
    ZeroExt "zeroext" Flag PARAM | RETURN,
    ByRef "byref" Type PARAM,
    ByVal "byval" Type PARAM,
    ElementType "elementtype" Type PARAM,
    InAlloca "inalloca" Type PARAM,
    Preallocated "preallocated" Type FUNCTION | PARAM,
    SRet "sret" Type PARAM,
    Align "align" Int PARAM | RETURN,
    AllocKind "allockind" Int FUNCTION,
    AllocSize "allocsize" Int FUNCTION,
    Captures "captures" Int PARAM,
    Dereferenceable "dereferenceable" Int PARAM | RETURN,
    DereferenceableOrNull "dereferenceable_or_null" Int PARAM | RETURN,
    Memory "memory" Int FUNCTION,
    NoFpClass "nofpclass" Int PARAM | RETURN,
    AlignStack "alignstack" Int FUNCTION | PARAM | RETURN,
    UwTable "uwtable" Int FUNCTION,
    VScaleRange "vscale_range" Int FUNCTION,
    Range "range" Range PARAM | RETURN,
    Initializes "initializes" Ranges PARAM,
}
