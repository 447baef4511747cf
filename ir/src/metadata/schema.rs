//! The one table of node kinds and their fields.

use FieldForm::{AnyInt, Bool, Int, IntOrOperand, List, NonNull, Operand, Text, Word};
use Presence::{Default, Required};

use super::{MdOperand, Vocabulary as V};
use crate::keywords;

/// What a field holds, and how it is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldForm {
    /// A number from the first bound to the second, both included.
    Int(i64, u64),
    /// A number of any size.
    AnyInt,
    /// `true` or `false`, held as 1 or 0.
    Bool,
    /// A word or a number, held as a number. Flags combine with `|`.
    Word(V),
    /// A quoted string with no `!` before it.
    Text,
    /// A node, a `!"string"`, a typed constant or `null`.
    Operand,
    /// Any operand but `null`.
    NonNull,
    /// A number within these bounds, or any operand.
    IntOrOperand(i64, u64),
    /// `{operands...}`, held as an interned tuple.
    List,
}

/// What it means for a field to be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It must be given.
    Required,
    /// It is zero if it can only be a number, and else null.
    Optional,
    /// It is this number.
    Default(u32),
}

/// One field of one kind of node.
#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    /// Its name.
    pub field: Field,
    /// What it holds.
    pub form: FieldForm,
    /// Whether it may be left out.
    pub presence: Presence,
}

impl FieldSpec {
    /// The value of the field where it is left out.
    #[inline]
    pub const fn default_value(&self) -> MdOperand {
        match (self.presence, self.form) {
            (Default(number), _) => MdOperand::Int(number),
            (_, Int(..) | AnyInt | Bool | Word(_)) => MdOperand::Int(0),
            _ => MdOperand::Null,
        }
    }
}

/// No kind has more fields than this.
pub const MAX_FIELDS: usize = u32::BITS as usize;

const U8: FieldForm = Int(0, u8::MAX as u64);
const U16: FieldForm = Int(0, u16::MAX as u64);
const U32: FieldForm = Int(0, u32::MAX as u64);
const U64: FieldForm = Int(0, u64::MAX);
const I32: FieldForm = Int(i32::MIN as i64, i32::MAX as u64);
const I64: FieldForm = Int(i64::MIN, i64::MAX as u64);
const SIZE: FieldForm = IntOrOperand(0, u64::MAX);
const COUNT: FieldForm = IntOrOperand(-1, i64::MAX as u64);
const BOUND: FieldForm = IntOrOperand(i64::MIN, i64::MAX as u64);
const TAG: FieldForm = Word(V::Tag);
const FLAGS: FieldForm = Word(V::Flags);

macro_rules! node_kinds {
    (@presence) => { Presence::Optional };
    (@presence $presence:expr) => { $presence };
    ($($kind:ident $text:literal { $($field:ident: $form:expr $(=> $presence:expr)?,)* })*) => {
        keywords! {
            /// A kind of node. A tuple has no keyword. It and an expression hold a list; the others hold fields.
            NodeKind { $($kind = $text,)* }
        }

        impl NodeKind {
            /// The fields, in the order that they are written.
            #[inline]
            pub const fn fields(self) -> &'static [FieldSpec] {
                const TABLE: &[&[FieldSpec]] = &[$(&[$(
                    FieldSpec { field: Field::$field, form: $form, presence: node_kinds!(@presence $($presence)?) }
                ),*]),*];
                TABLE[self as usize]
            }
        }
    };
}

impl NodeKind {
    /// Whether a node of this kind holds a list and not fields.
    #[inline]
    pub const fn is_list(self) -> bool {
        matches!(self, Self::Tuple | Self::Expression)
    }

    /// A bit for each position of [`NodeKind::fields`] that must be given.
    #[inline]
    pub(super) fn required(self) -> u32 {
        INDEX[self as usize].required
    }

    /// Where `field` stands among [`NodeKind::fields`], if this kind has it.
    #[inline]
    pub fn position(self, field: Field) -> Option<usize> {
        INDEX[self as usize].positions[field as usize].map(usize::from)
    }
}

/// One row of the table, arranged for look-up.
#[derive(Clone, Copy)]
struct Index {
    required: u32,
    positions: [Option<u8>; Field::ALL.len()],
}

static INDEX: [Index; NodeKind::ALL.len()] = {
    let mut index = [Index { required: 0, positions: [None; Field::ALL.len()] }; NodeKind::ALL.len()];
    let mut kind = 0;
    while kind < index.len() {
        let fields = NodeKind::ALL[kind].fields();
        assert!(fields.len() < MAX_FIELDS);
        let mut at = 0;
        while at < fields.len() {
            index[kind].positions[fields[at].field as usize] = Some(at as u8);
            index[kind].required |= (matches!(fields[at].presence, Required) as u32) << at;
            at += 1;
        }
        kind += 1;
    }
    index
};

node_kinds! {
    Tuple "" {}
    Expression "DIExpression" {}
    Location "DILocation" {
        Line: U32, Column: U16, Scope: NonNull => Required, InlinedAt: Operand, IsImplicitCode: Bool, AtomGroup: U64,
        AtomRank: U8,
    }
    AssignId "DIAssignID" {}
    Generic "GenericDINode" {
        Tag: TAG => Required, Header: Text, Operands: List,
    }
    Subrange "DISubrange" {
        Count: COUNT, LowerBound: BOUND, UpperBound: BOUND, Stride: BOUND,
    }
    GenericSubrange "DIGenericSubrange" {
        Count: BOUND, LowerBound: BOUND, UpperBound: BOUND, Stride: BOUND,
    }
    SubrangeType "DISubrangeType" {
        Name: Text, Scope: Operand, File: Operand, Line: U32, Size: SIZE, Align: U32, Flags: FLAGS, BaseType: Operand,
        LowerBound: BOUND, UpperBound: BOUND, Stride: BOUND, Bias: BOUND,
    }
    Enumerator "DIEnumerator" {
        Name: Text => Required, Value: AnyInt => Required, IsUnsigned: Bool,
    }
    BasicType "DIBasicType" {
        Tag: TAG => Default(0x24), Name: Text, Size: SIZE, Align: U32, DataSize: U32, Encoding: Word(V::Encoding),
        NumExtraInhabitants: U32, Flags: FLAGS,
    }
    FixedPointType "DIFixedPointType" {
        Tag: TAG => Default(0x24), Name: Text, Size: SIZE, Align: U32, Encoding: Word(V::Encoding), Flags: FLAGS,
        Kind: Word(V::FixedPoint), Factor: I64, Numerator: AnyInt, Denominator: AnyInt,
    }
    StringType "DIStringType" {
        Tag: TAG => Default(0x12), Name: Text, StringLength: Operand, StringLengthExpression: Operand,
        StringLocationExpression: Operand, Size: SIZE, Align: U32, Encoding: Word(V::Encoding),
    }
    DerivedType "DIDerivedType" {
        Tag: TAG => Required, Name: Text, Scope: Operand, File: Operand, Line: U32, BaseType: Operand => Required,
        Size: SIZE, Align: U32, Offset: SIZE, Flags: FLAGS, ExtraData: Operand,
        DwarfAddressSpace: U32 => Default(0xffff_ffff), Annotations: Operand, PtrAuthKey: Int(0, 7),
        PtrAuthIsAddressDiscriminated: Bool, PtrAuthExtraDiscriminator: U16, PtrAuthIsaPointer: Bool,
        PtrAuthAuthenticatesNullValues: Bool,
    }
    CompositeType "DICompositeType" {
        Tag: TAG => Required, Name: Text, Scope: Operand, File: Operand, Line: U32, BaseType: Operand, Size: SIZE,
        Align: U32, Offset: SIZE, NumExtraInhabitants: U32, Flags: FLAGS, Elements: Operand,
        RuntimeLang: Word(V::Language), VtableHolder: Operand, TemplateParams: Operand, Identifier: Text,
        Discriminator: Operand, DataLocation: Operand, Associated: Operand, Allocated: Operand, Rank: BOUND,
        Annotations: Operand, Specification: Operand, EnumKind: Word(V::EnumKind) => Default(0xffff_ffff),
        BitStride: Operand,
    }
    SubroutineType "DISubroutineType" {
        Flags: FLAGS, Cc: Word(V::Convention), Types: Operand => Required,
    }
    File "DIFile" {
        Filename: Text => Required, Directory: Text => Required, ChecksumKind: Word(V::Checksum), Checksum: Text,
        Source: Text,
    }
    CompileUnit "DICompileUnit" {
        Language: Word(V::Language), SourceLanguageName: Word(V::LanguageName), SourceLanguageVersion: U32,
        File: NonNull => Required, Producer: Text, IsOptimized: Bool, Flags: Text, RuntimeVersion: U32,
        SplitDebugFilename: Text, EmissionKind: Word(V::Emission), Enums: Operand, RetainedTypes: Operand,
        Globals: Operand, Imports: Operand, Macros: Operand, DwoId: U64, SplitDebugInlining: Bool => Default(1),
        DebugInfoForProfiling: Bool, NameTableKind: Word(V::NameTable), RangesBaseAddress: Bool, Sysroot: Text,
        Sdk: Text,
    }
    Subprogram "DISubprogram" {
        Name: Text, LinkageName: Text, Scope: Operand, File: Operand, Line: U32, Type: Operand, IsLocal: Bool,
        IsDefinition: Bool => Default(1), ScopeLine: U32, ContainingType: Operand, Virtuality: Word(V::Virtuality),
        VirtualIndex: U32, ThisAdjustment: I32, Flags: FLAGS, SpFlags: Word(V::SubprogramFlags), IsOptimized: Bool,
        Unit: Operand, TemplateParams: Operand, Declaration: Operand, RetainedNodes: Operand, ThrownTypes: Operand,
        Annotations: Operand, TargetFuncName: Text, KeyInstructions: Bool,
    }
    LexicalBlock "DILexicalBlock" {
        Scope: NonNull => Required, File: Operand, Line: U32, Column: U16,
    }
    LexicalBlockFile "DILexicalBlockFile" {
        Scope: NonNull => Required, File: Operand, Discriminator: U32 => Required,
    }
    Namespace "DINamespace" {
        Name: Text, Scope: Operand => Required, ExportSymbols: Bool,
    }
    CommonBlock "DICommonBlock" {
        Scope: Operand => Required, Declaration: Operand, Name: Text, File: Operand, Line: U32,
    }
    Macro "DIMacro" {
        Type: Word(V::Macro) => Required, Line: U32, Name: Text => Required, Value: Text,
    }
    MacroFile "DIMacroFile" {
        Type: Word(V::Macro) => Default(3), Line: U32, File: Operand => Required, Nodes: Operand,
    }
    Module "DIModule" {
        Scope: Operand => Required, Name: Text => Required, ConfigMacros: Text, IncludePath: Text, ApiNotes: Text,
        File: Operand, Line: U32, IsDecl: Bool,
    }
    TemplateTypeParameter "DITemplateTypeParameter" {
        Name: Text, Type: Operand => Required, Defaulted: Bool,
    }
    TemplateValueParameter "DITemplateValueParameter" {
        Tag: TAG => Default(0x30), Name: Text, Type: Operand, Defaulted: Bool, Value: Operand => Required,
    }
    GlobalVariable "DIGlobalVariable" {
        Name: Text, LinkageName: Text, Scope: Operand, File: Operand, Line: U32, Type: Operand, IsLocal: Bool,
        IsDefinition: Bool => Default(1), Declaration: Operand, TemplateParams: Operand, Align: U32,
        Annotations: Operand,
    }
    LocalVariable "DILocalVariable" {
        Name: Text, Arg: U16, Scope: NonNull => Required, File: Operand, Line: U32, Type: Operand, Flags: FLAGS,
        Align: U32, Annotations: Operand,
    }
    Label "DILabel" {
        Scope: NonNull => Required, Name: Text => Required, File: Operand => Required, Line: U32 => Required,
        Column: U16, IsArtificial: Bool, CoroSuspendIdx: U32,
    }
    GlobalVariableExpression "DIGlobalVariableExpression" {
        Var: Operand => Required, Expr: Operand => Required,
    }
    ObjCProperty "DIObjCProperty" {
        Name: Text, File: Operand, Line: U32, Setter: Text, Getter: Text, Attributes: U32, Type: Operand,
    }
    ImportedEntity "DIImportedEntity" {
        Tag: TAG => Required, Name: Text, Scope: Operand => Required, Entity: Operand, File: Operand, Line: U32,
        Elements: Operand,
    }
}

keywords! {
    /// The name of a field.
    Field {
        Align = "align", Allocated = "allocated", Annotations = "annotations", ApiNotes = "apinotes", Arg = "arg",
        Associated = "associated", AtomGroup = "atomGroup", AtomRank = "atomRank", Attributes = "attributes",
        BaseType = "baseType", Bias = "bias", BitStride = "bitStride", Cc = "cc", Checksum = "checksum",
        ChecksumKind = "checksumkind", Column = "column", ConfigMacros = "configMacros",
        ContainingType = "containingType", CoroSuspendIdx = "coroSuspendIdx", Count = "count",
        DataLocation = "dataLocation", DataSize = "dataSize", DebugInfoForProfiling = "debugInfoForProfiling",
        Declaration = "declaration", Defaulted = "defaulted", Denominator = "denominator", Directory = "directory",
        Discriminator = "discriminator", DwarfAddressSpace = "dwarfAddressSpace", DwoId = "dwoId",
        Elements = "elements", EmissionKind = "emissionKind", Encoding = "encoding", Entity = "entity",
        EnumKind = "enumKind", Enums = "enums", ExportSymbols = "exportSymbols", Expr = "expr", ExtraData = "extraData",
        Factor = "factor", File = "file", Filename = "filename", Flags = "flags", Getter = "getter",
        Globals = "globals", Header = "header", Identifier = "identifier", Imports = "imports",
        IncludePath = "includePath", InlinedAt = "inlinedAt", IsArtificial = "isArtificial", IsDecl = "isDecl",
        IsDefinition = "isDefinition", IsImplicitCode = "isImplicitCode", IsLocal = "isLocal",
        IsOptimized = "isOptimized", IsUnsigned = "isUnsigned", KeyInstructions = "keyInstructions", Kind = "kind",
        Language = "language", Line = "line", LinkageName = "linkageName", LowerBound = "lowerBound", Macros = "macros",
        Name = "name", NameTableKind = "nameTableKind", Nodes = "nodes", NumExtraInhabitants = "num_extra_inhabitants",
        Numerator = "numerator", Offset = "offset", Operands = "operands", Producer = "producer",
        PtrAuthAuthenticatesNullValues = "ptrAuthAuthenticatesNullValues",
        PtrAuthExtraDiscriminator = "ptrAuthExtraDiscriminator",
        PtrAuthIsAddressDiscriminated = "ptrAuthIsAddressDiscriminated", PtrAuthIsaPointer = "ptrAuthIsaPointer",
        PtrAuthKey = "ptrAuthKey", RangesBaseAddress = "rangesBaseAddress", Rank = "rank",
        RetainedNodes = "retainedNodes", RetainedTypes = "retainedTypes", RuntimeLang = "runtimeLang",
        RuntimeVersion = "runtimeVersion", Scope = "scope", ScopeLine = "scopeLine", Sdk = "sdk", Setter = "setter",
        Size = "size", Source = "source", SourceLanguageName = "sourceLanguageName",
        SourceLanguageVersion = "sourceLanguageVersion", SpFlags = "spFlags", Specification = "specification",
        SplitDebugFilename = "splitDebugFilename", SplitDebugInlining = "splitDebugInlining", Stride = "stride",
        StringLength = "stringLength", StringLengthExpression = "stringLengthExpression",
        StringLocationExpression = "stringLocationExpression", Sysroot = "sysroot", Tag = "tag",
        TargetFuncName = "targetFuncName", TemplateParams = "templateParams", ThisAdjustment = "thisAdjustment",
        ThrownTypes = "thrownTypes", Type = "type", Types = "types", Unit = "unit", UpperBound = "upperBound",
        Value = "value", Var = "var", VirtualIndex = "virtualIndex", Virtuality = "virtuality",
        VtableHolder = "vtableHolder",
    }
}
