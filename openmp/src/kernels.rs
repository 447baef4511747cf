//! Kernels, and the constants that tell the runtime how to run them.

use rustc_hash::FxHashMap;
use surmise_ir::{Body, CastOp, Constant, Func, Global, Inst, Module, Op, Slot, Type, Value, Var};

use crate::{OpenMp, Runtime};

/// A function that the host launches for a `target` region.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The function that holds its code.
    pub func: Func,
    /// The function that the host launches. With debug information that is a stub, which only calls the other.
    pub entry: Func,
    /// Its one call of `__kmpc_target_init`.
    pub init: Inst,
    /// Its calls of `__kmpc_target_deinit`.
    pub deinits: Vec<Inst>,
    /// The variable that holds its environment, which no other kernel names.
    pub variable: Var,
    /// What that says.
    pub environment: Environment,
}

/// Which threads run the sequential part of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// One does, and the others wait for parallel regions.
    Generic = 1,
    /// All do.
    Spmd = 2,
    /// All do, in a kernel that was generic and is still launched with as many teams.
    MadeSpmd = 3,
}

/// The configuration at the start of a kernel environment. A bound that is not above zero is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Environment {
    /// Whether workers wait in the runtime's own state machine.
    pub uses_generic_state_machine: bool,
    /// Whether a parallel region may start within another.
    pub may_nest: bool,
    /// The mode.
    pub mode: Mode,
    /// The least and the most threads of a team.
    pub threads: [i32; 2],
    /// The least and the most teams.
    pub teams: [i32; 2],
}

/// The types that a configuration starts with. Older ones lack the fields that follow.
const FIELDS: [Type; 7] = [Type::I8, Type::I8, Type::I8, Type::I32, Type::I32, Type::I32, Type::I32];

impl Environment {
    /// What a variable holds, if it has the form of a kernel environment.
    pub fn read(module: &Module, variable: Var) -> Option<Self> {
        let fields = members(module, *members(module, module[variable].initializer?)?.first()?)?;
        let number = |at: usize| {
            let field = fields.get(at).filter(|&&field| module.constant_type(field) == FIELDS[at])?;
            module.as_signed(*field).map(|number| number as i32)
        };
        let mode = number(2)?;
        Some(Self {
            uses_generic_state_machine: number(0)? != 0,
            may_nest: number(1)? != 0,
            mode: [Mode::Generic, Mode::Spmd, Mode::MadeSpmd].into_iter().find(|&known| known as i32 == mode)?,
            threads: [number(3)?, number(4)?],
            teams: [number(5)?, number(6)?],
        })
    }

    /// Puts it in a variable that [`read`](Self::read) accepts.
    pub fn write(self, module: &mut Module, variable: Var) {
        let ([least_threads, most_threads], [least_teams, most_teams]) = (self.threads, self.teams);
        let flags = [self.uses_generic_state_machine.into(), self.may_nest.into(), self.mode as i32];
        let numbers = flags.into_iter().chain([least_threads, most_threads, least_teams, most_teams]);
        let whole = module[variable].initializer.expect("an environment has an initializer");
        let mut parts = members(module, whole).expect("an environment is a struct");
        let mut fields = members(module, parts[0]).expect("a configuration is a struct");
        for ((field, ty), number) in fields.iter_mut().zip(FIELDS).zip(numbers) {
            *field = module.int(ty, number.into());
        }
        parts[0] = module.constant(Constant::Aggregate(module.constant_type(parts[0]), fields));
        module[variable].initializer = Some(module.constant(Constant::Aggregate(module.constant_type(whole), parts)));
    }
}

fn members(module: &Module, value: Value) -> Option<Box<[Value]>> {
    if let Constant::Aggregate(_, members) = module.as_constant(value)? { Some(members.clone()) } else { None }
}

/// The local function that a body hands its parameters to, if it does nothing else.
fn stubbed(module: &Module, body: &Body) -> Option<Func> {
    let is_plain =
        |&inst: &Inst| matches!(body[inst].op, Op::Cast(_) | Op::Binary(_) | Op::Gep(_) | Op::Load(_) | Op::Ret);
    let mut others = body.insts().filter(|inst| !is_plain(inst));
    let callee = module.matching_callee(&body.call_site(module, others.next()?)?)?;
    let is_procedure = module[callee].header.linkage.is_local() && module.signature_of(callee).ret == Type::VOID;
    (others.next().is_none() && is_procedure).then_some(callee)
}

impl Kernel {
    /// Whether the host may launch a function, whether or not it is a kernel of OpenMP's.
    pub fn is_entry(module: &Module, func: Func) -> bool {
        module[func].conv.keyword().is_some_and(|conv| conv.ends_with("_kernel"))
            || module.func_attrs(func, Slot::Function).string(module, "kernel").is_some()
    }

    pub(crate) fn all(module: &Module, openmp: &OpenMp) -> Vec<Self> {
        if openmp.func(Runtime::TargetInit).is_none() {
            return Vec::new();
        }
        let entries = module.bodies().filter(|&(func, _)| Self::is_entry(module, func));
        let mut kernels: Vec<_> = entries
            .filter_map(|(entry, body)| {
                let behind_stub = || {
                    let func = stubbed(module, body)?;
                    Some(Self { entry, ..Self::read(module, openmp, func, module[func].body.as_ref()?)? })
                };
                Self::read(module, openmp, entry, body).or_else(behind_stub)
            })
            .collect();
        let mut users = FxHashMap::<Var, u32>::default();
        kernels.iter().for_each(|kernel| *users.entry(kernel.variable).or_default() += 1);
        kernels.retain(|kernel| users[&kernel.variable] == 1);
        kernels
    }

    fn read(module: &Module, openmp: &OpenMp, func: Func, body: &Body) -> Option<Self> {
        let (mut inits, mut deinits) = (Vec::new(), Vec::new());
        for inst in body.insts() {
            match openmp.call(module, body, inst) {
                Some((Runtime::TargetInit, site)) => inits.push((inst, site.args[0])),
                Some((Runtime::TargetDeinit, _)) => deinits.push(inst),
                _ => {}
            }
        }
        let &[(init, mut address)] = inits.as_slice() else { return None };
        if let Some(Constant::Expr(expr)) = module.as_constant(address)
            && expr.op == Op::Cast(CastOp::AddrSpaceCast)
        {
            address = expr.operands[0];
        }
        let Value::Global(Global::Var(variable)) = address else { return None };
        Some(Self { func, entry: func, init, deinits, variable, environment: Environment::read(module, variable)? })
    }
}
