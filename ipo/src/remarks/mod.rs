//! What passes did and did not do, told at places in the source.

mod yaml;

use surmise_ir::metadata::{Field, Md, MdKind};
use surmise_ir::{Func, Inst, Module};

/// The remarks of a pipeline, in the order that they were made. They display as LLVM's YAML.
///
/// None are kept by default, and then a remark costs one test: its message is never built.
///
/// ```
/// use surmise_ipo::Remarks;
///
/// let module = surmise_ir::read(b"define void @f() { ret void }")?;
/// let mut remarks = Remarks::kept();
/// remarks.passed(&module, module.func("f").unwrap(), "Looked", || "found nothing to do".to_owned());
/// assert!(remarks.to_string().contains("Function:        f\n"));
/// # Ok::<(), surmise_ir::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    kept: Option<Vec<Remark>>,
    pass: String,
}

/// One thing that a pass has to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// Whether it tells of success.
    pub kind: RemarkKind,
    /// The pass.
    pub pass: String,
    /// What happened, as one word for tools to filter by.
    pub name: &'static str,
    /// The function, without its `@`.
    pub function: String,
    /// The place, if the code has debug information.
    pub location: Option<SourceLocation>,
    /// What happened, for people.
    pub message: String,
}

/// LLVM's kinds of remark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    /// A change was made.
    Passed,
    /// A change was not possible.
    Missed,
    /// Something was found out.
    Analysis,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SourceLocation {
    /// The file, as the front end named it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1; zero for a whole line.
    pub column: u32,
}

/// What a remark is about: a [`Func`], or a `(Func, Inst)`.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    func: Func,
    inst: Option<Inst>,
}

impl From<Func> for Subject {
    fn from(func: Func) -> Self {
        Self { func, inst: None }
    }
}

impl From<(Func, Inst)> for Subject {
    fn from((func, inst): (Func, Inst)) -> Self {
        Self { func, inst: Some(inst) }
    }
}

impl Remarks {
    /// An empty list that keeps what it is given.
    pub fn kept() -> Self {
        Self { kept: Some(Vec::new()), ..Self::default() }
    }

    /// Whether remarks are kept.
    pub fn are_kept(&self) -> bool {
        self.kept.is_some()
    }

    /// The remarks so far.
    pub fn all(&self) -> &[Remark] {
        self.kept.as_deref().unwrap_or_default()
    }

    /// Tells of a change. Call it while the subject is still in the module.
    pub fn passed(
        &mut self,
        module: &Module,
        at: impl Into<Subject>,
        name: &'static str,
        text: impl FnOnce() -> String,
    ) {
        self.add(RemarkKind::Passed, module, at.into(), name, text);
    }

    /// Tells what stood in the way of a change.
    pub fn missed(
        &mut self,
        module: &Module,
        at: impl Into<Subject>,
        name: &'static str,
        text: impl FnOnce() -> String,
    ) {
        self.add(RemarkKind::Missed, module, at.into(), name, text);
    }

    /// Tells of a fact.
    pub fn found(
        &mut self,
        module: &Module,
        at: impl Into<Subject>,
        name: &'static str,
        text: impl FnOnce() -> String,
    ) {
        self.add(RemarkKind::Analysis, module, at.into(), name, text);
    }

    pub(crate) fn start_pass(&mut self, pass: &str) {
        pass.clone_into(&mut self.pass);
    }

    fn add(
        &mut self,
        kind: RemarkKind,
        module: &Module,
        at: Subject,
        name: &'static str,
        text: impl FnOnce() -> String,
    ) {
        if let Some(kept) = &mut self.kept {
            let function = String::from_utf8_lossy(module.name(at.func)).into_owned();
            kept.push(Remark {
                kind,
                pass: self.pass.clone(),
                name,
                function,
                location: at.locate(module),
                message: text(),
            });
        }
    }
}

impl Subject {
    /// The line of the instruction, or else that of the function.
    pub fn locate(self, module: &Module) -> Option<SourceLocation> {
        let function = &module[self.func];
        let field = |node: Md, field| module.metadata.node(node).given(field);
        let number = |node, name| field(node, name).and_then(|number| number.as_number(module)).unwrap_or(0) as u32;
        let of_inst = || {
            let location = function.body.as_ref()?.metadata.location(self.inst?)?;
            Some((location, field(location, Field::Scope)?.as_node()?)).filter(|_| number(location, Field::Line) != 0)
        };
        let of_func = || function.header.attachments.get(MdKind::DBG).map(|subprogram| (subprogram, subprogram));
        let (place, scope) = of_inst().or_else(of_func)?;
        let file = field(field(scope, Field::File)?.as_node()?, Field::Filename)?.as_string()?;
        Some(SourceLocation {
            file: String::from_utf8_lossy(&module[file]).into_owned(),
            line: number(place, Field::Line),
            column: number(place, Field::Column),
        })
    }
}
