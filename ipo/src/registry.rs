//! Passes and analyses by name, and what is added to the built pipelines.

use std::collections::BTreeMap;
use std::sync::Arc;

use surmise_attributor::{Attribute, BodyIndexes, Plan};
use surmise_ir::Module;

use crate::analysis::CacheControl;
use crate::{Analyses, Analysis, Build, ExtensionPoint, LlvmName, Profile, Role, catalog};
use crate::{Attributor, AttributorLight, CheckFacts, Deduce, Internalize, Options, Pass, Verify};

type Extension = Arc<dyn Fn(Build) -> String + Send + Sync>;
type Compute = fn(&mut Analyses, &Module);

/// What pipeline text may name. A name is ours if it is registered, and else LLVM's.
#[derive(Clone)]
pub struct Registry {
    /// What the built pipelines do about profiles.
    pub profile: Profile,
    /// Whether a built pipeline is the Attributor and then LLVM's own, for a target whose passes text cannot name.
    pub wraps_llvms_pipelines: bool,
    passes: BTreeMap<String, Arc<dyn Pass>>,
    analyses: BTreeMap<&'static str, (&'static str, Compute)>,
    extensions: Vec<(ExtensionPoint, Extension)>,
    common_llvm_names: &'static [LlvmName],
    declared_llvm_names: Vec<LlvmName>,
    refusals: BTreeMap<&'static str, String>,
}

impl Registry {
    /// A registry with no passes, not even LLVM's.
    pub fn empty() -> Self {
        Self {
            profile: Profile::None,
            wraps_llvms_pipelines: false,
            passes: BTreeMap::new(),
            analyses: BTreeMap::new(),
            extensions: Vec::new(),
            common_llvm_names: &[],
            declared_llvm_names: Vec::new(),
            refusals: BTreeMap::new(),
        }
    }

    /// A registry with all of this crate's passes, and those that libLLVM has for every target.
    pub fn builtin() -> Self {
        let mut registry = Self { common_llvm_names: catalog::common(), ..Self::empty() };
        registry.register_analysis::<BodyIndexes>();
        registry.register(CheckFacts);
        for bottom_up in [false, true] {
            let options = Options { bottom_up, ..Options::default() };
            registry.register(Attributor { options: options.clone(), ..Attributor::default() });
            registry.register(AttributorLight { options, ..AttributorLight::default() });
        }
        registry.register(Internalize::default());
        registry.register(Verify);
        registry
    }

    /// Adds a pass, in place of any that has its name. That holds for LLVM's too, within the built pipelines as well.
    pub fn register(&mut self, pass: impl Pass + 'static) {
        self.passes.insert(pass.name().to_owned(), Arc::new(pass));
    }

    /// Adds an attribute, as a pass of its name that solves it and applies its edits.
    pub fn register_attribute<A: Attribute>(&mut self, description: &str) {
        self.register(Deduce::new(A::NAME, description, Plan::default().with::<A>()));
    }

    /// Lets `require<>` and `invalidate<>` name an analysis. Passes can use one without this.
    pub fn register_analysis<A: Analysis>(&mut self) {
        self.analyses.insert(A::NAME, (A::DESCRIPTION, |analyses, module| _ = analyses.get::<A>(module)));
    }

    /// Adds the pipeline text that `passes` gives, which may be blank, at a point of each built pipeline.
    ///
    /// ```
    /// use surmise_ipo::{ExtensionPoint, Level, Pipeline, Registry};
    ///
    /// let mut registry = Registry::builtin();
    /// registry.extend(ExtensionPoint::OptimizerLast, |build| match build.level {
    ///     Level::O0 => String::new(),
    ///     _ => "mergefunc,attributor-light".to_owned(),
    /// });
    /// assert!(Pipeline::parse("default<O2>", &registry)?.to_string().contains("mergefunc,attributor-light"));
    /// assert!(!Pipeline::parse("default<O0>", &registry)?.to_string().contains("mergefunc"));
    /// # Ok::<(), surmise_ipo::PipelineError>(())
    /// ```
    pub fn extend(&mut self, point: ExtensionPoint, passes: impl Fn(Build) -> String + Send + Sync + 'static) {
        self.extensions.push((point, Arc::new(passes)));
    }

    /// Tells of a further pass or analysis in libLLVM, such as one of a target's.
    pub fn declare(&mut self, name: LlvmName) {
        self.declared_llvm_names.push(name);
    }

    /// Gives the reason, such as `is only for AMDGPU`, that the error for an unknown pass of this name ends in.
    pub fn refuse(&mut self, name: &'static str, reason: String) {
        self.refusals.insert(name, reason);
    }

    /// Every attribute that can be asked for by name: the built-in ones, then [those of each pass](Pass::plan).
    pub fn plan(&self) -> Plan {
        self.passes().map(Pass::plan).fold(Plan::full(), Plan::union)
    }

    /// Our pass of this name.
    pub fn get(&self, name: &str) -> Option<Arc<dyn Pass>> {
        self.passes.get(name).cloned()
    }

    /// Each of our passes, in order of name.
    pub fn passes(&self) -> impl Iterator<Item = &dyn Pass> {
        self.passes.values().map(|pass| &**pass)
    }

    /// The name and the description of each of our analyses, in order of name.
    pub fn analyses(&self) -> impl Iterator<Item = (&str, &str)> {
        self.analyses.iter().map(|(&name, &(description, _))| (name, description))
    }

    /// Each of LLVM's passes and analyses.
    pub fn llvm_names(&self) -> impl Iterator<Item = &LlvmName> {
        self.common_llvm_names.iter().chain(&self.declared_llvm_names)
    }

    /// The name of each pass, ours or LLVM's.
    pub fn pass_names(&self) -> impl Iterator<Item = &str> {
        let llvm = self.llvm_names().filter(|known| known.role == Role::Pass).map(|known| known.name);
        self.passes().map(Pass::name).chain(llvm)
    }

    pub(crate) fn refusal(&self, name: &str) -> Option<&str> {
        self.refusals.get(name).map(String::as_str)
    }

    /// The text that each extension adds at a point.
    pub(crate) fn extensions(&self, point: ExtensionPoint, build: Build) -> Vec<String> {
        self.extensions.iter().filter(|(at, _)| *at == point).map(|(_, passes)| passes(build)).collect()
    }

    /// `require<subject>` or `invalidate<subject>`, if the subject is ours.
    pub(crate) fn cache_control(&self, control: &str, subject: &str) -> Option<CacheControl> {
        match (control, self.analyses.get_key_value(subject)) {
            ("require", Some((name, &(_, compute)))) => Some(CacheControl::Require(name, compute)),
            ("invalidate", Some((name, _))) => Some(CacheControl::Invalidate(name)),
            ("invalidate", None) if subject == "all" => Some(CacheControl::InvalidateAll),
            _ => None,
        }
    }
}
