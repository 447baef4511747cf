//! The table of runtime functions.

use surmise_ipo::Session;
use surmise_ir::{Attr, AttrValue, Attrs, Func, Location, MemoryEffects, ModRef, Module, Slot, Type, TypeKind};

use crate::Side;

/// What a runtime function is known to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conduct {
    /// It reads the runtime's own state, and returns.
    Query,
    /// It changes the runtime's own state, and returns.
    Setter,
    /// It does not unwind, and threads take part in it together.
    Convergent,
    /// It does not unwind.
    Plain,
    /// Nothing is promised.
    Opaque,
}

/// A signature is the result and then the parameters: `v`oid, `1` bit, `b`yte, `h`alf, `i`32, `l`ong, `z` for `size_t`,
/// `d`ouble, `p`ointer, and `.` for more.
macro_rules! runtime {
    ($($variant:ident = $name:literal, $signature:literal, $conduct:ident;)*) => {
        /// A function of `libomp`, `libomptarget` or the device runtime.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Runtime {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Runtime {
            /// Each of them, in the order of the variants.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        const TABLE: &[(&str, &str, Conduct)] = &[$(($name, $signature, Conduct::$conduct)),*];
    };
}

runtime! {
    // Queries of the API
    GetThreadNum = "omp_get_thread_num", "i()", Query;
    GetNumThreads = "omp_get_num_threads", "i()", Query;
    GetMaxThreads = "omp_get_max_threads", "i()", Query;
    GetThreadLimit = "omp_get_thread_limit", "i()", Query;
    GetNumProcs = "omp_get_num_procs", "i()", Query;
    InParallel = "omp_in_parallel", "i()", Query;
    InFinal = "omp_in_final", "i()", Query;
    GetDynamic = "omp_get_dynamic", "i()", Query;
    GetNested = "omp_get_nested", "i()", Query;
    GetCancellation = "omp_get_cancellation", "i()", Query;
    GetLevel = "omp_get_level", "i()", Query;
    GetActiveLevel = "omp_get_active_level", "i()", Query;
    GetMaxActiveLevels = "omp_get_max_active_levels", "i()", Query;
    GetSupportedActiveLevels = "omp_get_supported_active_levels", "i()", Query;
    GetAncestorThreadNum = "omp_get_ancestor_thread_num", "i(i)", Query;
    GetTeamSize = "omp_get_team_size", "i(i)", Query;
    GetProcBind = "omp_get_proc_bind", "i()", Query;
    GetNumPlaces = "omp_get_num_places", "i()", Query;
    GetPlaceNum = "omp_get_place_num", "i()", Query;
    GetPartitionNumPlaces = "omp_get_partition_num_places", "i()", Query;
    GetTeamNum = "omp_get_team_num", "i()", Query;
    GetNumTeams = "omp_get_num_teams", "i()", Query;
    IsInitialDevice = "omp_is_initial_device", "i()", Query;
    GetSchedule = "omp_get_schedule", "v(pp)", Plain;
    GetPartitionPlaceNums = "omp_get_partition_place_nums", "v(p)", Plain;
    GetWtime = "omp_get_wtime", "d()", Plain;
    // Control variables
    SetNumThreads = "omp_set_num_threads", "v(i)", Setter;
    SetDynamic = "omp_set_dynamic", "v(i)", Setter;
    SetNested = "omp_set_nested", "v(i)", Setter;
    SetMaxActiveLevels = "omp_set_max_active_levels", "v(i)", Setter;
    SetSchedule = "omp_set_schedule", "v(ii)", Setter;
    // Regions on the host
    GlobalThreadNum = "__kmpc_global_thread_num", "i(p)", Query;
    ForkCall = "__kmpc_fork_call", "v(pip.)", Plain;
    ForkTeams = "__kmpc_fork_teams", "v(pip.)", Plain;
    PushNumThreads = "__kmpc_push_num_threads", "v(pii)", Setter;
    PushNumThreadsStrict = "__kmpc_push_num_threads_strict", "v(piiip)", Plain;
    PushProcBind = "__kmpc_push_proc_bind", "v(pii)", Setter;
    PushNumTeams = "__kmpc_push_num_teams", "v(piii)", Plain;
    SetThreadLimit = "__kmpc_set_thread_limit", "v(pii)", Plain;
    SerializedParallel = "__kmpc_serialized_parallel", "v(pi)", Plain;
    EndSerializedParallel = "__kmpc_end_serialized_parallel", "v(pi)", Plain;
    // Synchronization
    Barrier = "__kmpc_barrier", "v(pi)", Convergent;
    CancelBarrier = "__kmpc_cancel_barrier", "i(pi)", Convergent;
    Cancel = "__kmpc_cancel", "i(pii)", Plain;
    CancellationPoint = "__kmpc_cancellationpoint", "i(pii)", Plain;
    Flush = "__kmpc_flush", "v(p)", Convergent;
    Master = "__kmpc_master", "i(pi)", Plain;
    EndMaster = "__kmpc_end_master", "v(pi)", Plain;
    Masked = "__kmpc_masked", "i(pii)", Plain;
    EndMasked = "__kmpc_end_masked", "v(pi)", Plain;
    Single = "__kmpc_single", "i(pi)", Convergent;
    EndSingle = "__kmpc_end_single", "v(pi)", Convergent;
    Critical = "__kmpc_critical", "v(pip)", Convergent;
    CriticalWithHint = "__kmpc_critical_with_hint", "v(pipi)", Convergent;
    EndCritical = "__kmpc_end_critical", "v(pip)", Convergent;
    Ordered = "__kmpc_ordered", "v(pi)", Convergent;
    EndOrdered = "__kmpc_end_ordered", "v(pi)", Convergent;
    Copyprivate = "__kmpc_copyprivate", "v(pizppi)", Plain;
    Reduce = "__kmpc_reduce", "i(piizppp)", Convergent;
    ReduceNowait = "__kmpc_reduce_nowait", "i(piizppp)", Convergent;
    EndReduce = "__kmpc_end_reduce", "v(pip)", Convergent;
    EndReduceNowait = "__kmpc_end_reduce_nowait", "v(pip)", Convergent;
    // Loops
    ForStaticInit4 = "__kmpc_for_static_init_4", "v(piippppii)", Plain;
    ForStaticInit4u = "__kmpc_for_static_init_4u", "v(piippppii)", Plain;
    ForStaticInit8 = "__kmpc_for_static_init_8", "v(piippppll)", Plain;
    ForStaticInit8u = "__kmpc_for_static_init_8u", "v(piippppll)", Plain;
    ForStaticFini = "__kmpc_for_static_fini", "v(pi)", Plain;
    DistributeStaticInit4 = "__kmpc_distribute_static_init_4", "v(piippppii)", Plain;
    DistributeStaticInit4u = "__kmpc_distribute_static_init_4u", "v(piippppii)", Plain;
    DistributeStaticInit8 = "__kmpc_distribute_static_init_8", "v(piippppll)", Plain;
    DistributeStaticInit8u = "__kmpc_distribute_static_init_8u", "v(piippppll)", Plain;
    DistributeStaticFini = "__kmpc_distribute_static_fini", "v(pi)", Plain;
    DispatchInit4 = "__kmpc_dispatch_init_4", "v(piiiiii)", Plain;
    DispatchInit4u = "__kmpc_dispatch_init_4u", "v(piiiiii)", Plain;
    DispatchInit8 = "__kmpc_dispatch_init_8", "v(piillll)", Plain;
    DispatchInit8u = "__kmpc_dispatch_init_8u", "v(piillll)", Plain;
    DispatchNext4 = "__kmpc_dispatch_next_4", "i(pipppp)", Plain;
    DispatchNext4u = "__kmpc_dispatch_next_4u", "i(pipppp)", Plain;
    DispatchNext8 = "__kmpc_dispatch_next_8", "i(pipppp)", Plain;
    DispatchNext8u = "__kmpc_dispatch_next_8u", "i(pipppp)", Plain;
    DispatchDeinit = "__kmpc_dispatch_deinit", "v(pi)", Plain;
    // Tasks
    TaskAlloc = "__kmpc_omp_task_alloc", "p(piizzp)", Plain;
    Task = "__kmpc_omp_task", "i(pip)", Plain;
    TaskBeginIf0 = "__kmpc_omp_task_begin_if0", "v(pip)", Plain;
    TaskCompleteIf0 = "__kmpc_omp_task_complete_if0", "v(pip)", Plain;
    Taskwait = "__kmpc_omp_taskwait", "i(pi)", Convergent;
    // Offloading, on the host
    TargetKernel = "__tgt_target_kernel", "i(pliipp)", Plain;
    DataBegin = "__tgt_target_data_begin_mapper", "v(plipppppp)", Plain;
    DataEnd = "__tgt_target_data_end_mapper", "v(plipppppp)", Plain;
    DataUpdate = "__tgt_target_data_update_mapper", "v(plipppppp)", Plain;
    DataBeginIssue = "__tgt_target_data_begin_mapper_issue", "v(plippppppp)", Plain;
    DataBeginWait = "__tgt_target_data_begin_mapper_wait", "v(lp)", Plain;
    // Kernels and regions on a device
    TargetInit = "__kmpc_target_init", "i(pp)", Opaque;
    TargetDeinit = "__kmpc_target_deinit", "v()", Opaque;
    Parallel51 = "__kmpc_parallel_51", "v(piiiipppz)", Opaque;
    Parallel60 = "__kmpc_parallel_60", "v(piiiipppzi)", Opaque;
    KernelPrepareParallel = "__kmpc_kernel_prepare_parallel", "v(p)", Opaque;
    KernelParallel = "__kmpc_kernel_parallel", "1(p)", Opaque;
    KernelEndParallel = "__kmpc_kernel_end_parallel", "v()", Opaque;
    BeginSharingVariables = "__kmpc_begin_sharing_variables", "v(pz)", Plain;
    EndSharingVariables = "__kmpc_end_sharing_variables", "v()", Plain;
    GetSharedVariables = "__kmpc_get_shared_variables", "v(p)", Plain;
    AllocShared = "__kmpc_alloc_shared", "p(z)", Plain;
    FreeShared = "__kmpc_free_shared", "v(pz)", Plain;
    IsSpmdExecMode = "__kmpc_is_spmd_exec_mode", "b()", Query;
    ParallelLevel = "__kmpc_parallel_level", "h(pi)", Query;
    HardwareThreadId = "__kmpc_get_hardware_thread_id_in_block", "i()", Query;
    HardwareNumThreads = "__kmpc_get_hardware_num_threads_in_block", "i()", Query;
    HardwareNumBlocks = "__kmpc_get_hardware_num_blocks", "i()", Query;
    WarpSize = "__kmpc_get_warp_size", "i()", Query;
    BarrierSimpleSpmd = "__kmpc_barrier_simple_spmd", "v(pi)", Convergent;
    BarrierSimpleGeneric = "__kmpc_barrier_simple_generic", "v(pi)", Convergent;
    WarpActiveThreadMask = "__kmpc_warp_active_thread_mask", "l()", Convergent;
    Syncwarp = "__kmpc_syncwarp", "v(l)", Convergent;
    ShuffleInt32 = "__kmpc_shuffle_int32", "i(ihh)", Convergent;
    ShuffleInt64 = "__kmpc_shuffle_int64", "l(lhh)", Convergent;
    ParallelReduce = "__kmpc_nvptx_parallel_reduce_nowait_v2", "i(plppp)", Convergent;
    TeamsReduce = "__kmpc_nvptx_teams_reduce_nowait_v2", "i(ppilppppppp)", Convergent;
    ReductionBuffer = "__kmpc_reduction_get_fixed_buffer", "p()", Plain;
    SyncBlock = "ompx_sync_block", "v(i)", Convergent;
    SyncBlockAcqRel = "ompx_sync_block_acq_rel", "v()", Convergent;
    SyncBlockDivergent = "ompx_sync_block_divergent", "v(i)", Convergent;
}

impl Runtime {
    /// Its symbol.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    /// What it is known to do.
    pub fn conduct(self) -> Conduct {
        TABLE[self as usize].2
    }

    /// The module's function of this name, if it has the right type.
    pub fn find(self, module: &Module) -> Option<Func> {
        let func = module.func(self.name())?;
        let (signature, (letters, variadic)) = (module.signature_of(func), self.letters());
        let fits = |(letter, ty): (u8, Type)| match letter {
            b'p' => module.is_ptr(ty),
            b'z' => ty == Type::I32 || ty == Type::I64,
            _ => ty == type_of(module, letter),
        };
        let types = [signature.ret].into_iter().chain(signature.params.iter().copied());
        let has_shape = signature.variadic == variadic && signature.params.len() + 1 == letters.clone().count();
        (has_shape && letters.zip(types).all(fits)).then_some(func)
    }

    /// The module's function, which is declared if need be. There is none if something else has the name.
    pub fn declare(self, module: &mut Module, side: Side) -> Option<Func> {
        if module.global(self.name()).is_some() {
            return self.find(module);
        }
        let (letters, variadic) = self.letters();
        let types: Vec<Type> = letters.map(|letter| type_of(module, letter)).collect();
        let signature = surmise_ir::Signature { ret: types[0], params: types[1..].into(), variadic };
        let ty = module.ty(TypeKind::Function(signature));
        let func = surmise_ir::Builder::new(module).declare_function(self.name(), ty);
        self.add_attributes(module, func, side);
        Some(func)
    }

    fn letters(self) -> (impl Iterator<Item = u8> + Clone, bool) {
        let signature = TABLE[self as usize].1;
        (signature.bytes().filter(u8::is_ascii_alphanumeric), signature.contains('.'))
    }

    fn add_attributes(self, module: &mut Module, func: Func, side: Side) -> bool {
        let conduct = self.conduct();
        let change = |attrs: &mut Attrs| {
            let (flags, access): (&[Attr], _) = match conduct {
                Conduct::Query => (RETURNS_QUIETLY, Some(ModRef::READ)),
                Conduct::Setter => (RETURNS_QUIETLY, Some(ModRef::all())),
                Conduct::Convergent => (&[Attr::NoUnwind, Attr::Convergent], None),
                Conduct::Plain => (&[Attr::NoUnwind], None),
                Conduct::Opaque => (&[], None),
            };
            flags.iter().for_each(|&flag| attrs.add(flag));
            // The state of a device runtime is no longer inaccessible once that is linked in.
            if let Some(access) = access.filter(|_| side == Side::Host) {
                let reads_ident = MemoryEffects::only(Location::Arg, ModRef::READ);
                let own = MemoryEffects::only(Location::Inaccessible, access);
                let effects = if TABLE[self as usize].1.contains('p') { own | reads_ident } else { own };
                attrs.set(Attr::Memory, AttrValue::Int((attrs.memory() & effects).bits()));
            }
        };
        let attrs = module.change_attrs(module[func].attrs, Slot::Function, change);
        std::mem::replace(&mut module[func].attrs, attrs) != attrs
    }
}

const RETURNS_QUIETLY: &[Attr] = &[Attr::NoUnwind, Attr::NoSync, Attr::NoFree, Attr::WillReturn];

fn type_of(module: &Module, letter: u8) -> Type {
    match letter {
        b'v' => Type::VOID,
        b'1' => Type::I1,
        b'b' => Type::I8,
        b'h' => Type::I16,
        b'i' => Type::I32,
        b'l' => Type::I64,
        b'z' => module.int_type(module.data_layout.pointer_bits(0)),
        b'd' => Type::DOUBLE,
        _ => Type::PTR,
    }
}

/// Gives the declarations of runtime functions their attributes. A definition speaks for itself.
pub(crate) fn annotate(session: &mut Session<'_>, side: Side) {
    let mut changed = 0;
    for runtime in Runtime::ALL {
        if let Some(func) = runtime.find(session.module).filter(|&func| session.module[func].body.is_none()) {
            changed += usize::from(runtime.add_attributes(session.module, func, side));
        }
    }
    session.count("runtime functions annotated", changed);
}
