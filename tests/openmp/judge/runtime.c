// The contract of the device runtime, for modules that are not linked with LLVM's. It fails on any breach that it sees.
#include "machine.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_LEVELS = 16, TEAM_BARRIER = 7, WORKER_BARRIER = 8, TAPE_WORDS = 256 };

typedef struct {
  int number, size, wanted; // This thread's number in the team, the team's size, and the size of a team within it.
  int64_t next, last, step, chunk; // A loop with a dynamic schedule.
} Level;

typedef struct {
  int depth;
  Level levels[MAX_LEVELS];
  int64_t tape[TAPE_WORDS];
} State;

static State states[MAX_THREADS];
static const KernelEnvironment *environment;
static struct {
  void *wrapper, *args[MAX_ARGS];
  int size, wanted;
} work;

#define SELF (&states[thread_id])
#define HERE (&SELF->levels[SELF->depth])

static bool is_spmd(void) { return environment->mode & MODE_SPMD; }
static int main_thread(void) { return is_spmd() ? 0 : (launch.threads - 1) & -launch.warp; }
static int most_threads(void) { return is_spmd() ? launch.threads : launch.threads - launch.warp; }

static void enter(int number, int size, int wanted) {
  if (++SELF->depth == MAX_LEVELS)
    fail("parallel regions nest too deeply");
  *HERE = (Level){.number = number, .size = size, .wanted = wanted};
}

static void team_barrier(void) {
  if (HERE->size > 1)
    barrier(TEAM_BARRIER, HERE->size);
}

// Queries

int omp_get_level(void) { return SELF->depth; }
int omp_get_active_level(void) { return SELF->depth > 0 && SELF->levels[1].size > 1; }
int omp_in_parallel(void) { return omp_get_active_level(); }
int omp_get_thread_num(void) { return HERE->number; }
int omp_get_num_threads(void) { return HERE->size; }
int omp_get_team_size(int level) { return level < 0 || level > SELF->depth ? -1 : SELF->levels[level].size; }
int omp_get_ancestor_thread_num(int level) { return level < 0 || level > SELF->depth ? -1 : SELF->levels[level].number; }
int omp_get_thread_limit(void) { return most_threads(); }
int omp_get_team_num(void) { return block_id; }
int omp_get_num_teams(void) { return launch.teams; }
int omp_is_initial_device(void) { return 0; }
int __kmpc_global_thread_num(void *ident) { return omp_get_thread_num(); }
int __kmpc_get_hardware_thread_id_in_block(void) { return thread_id; }
int __kmpc_get_hardware_num_threads_in_block(void) { return launch.threads; }
int __kmpc_get_hardware_num_blocks(void) { return launch.teams; }
int __kmpc_get_warp_size(void) { return launch.warp; }
int8_t __kmpc_is_spmd_exec_mode(void) { return is_spmd(); }
uint16_t __kmpc_parallel_level(void *ident, int thread) { return SELF->depth; }

// Outside parallel regions, the team has one copy of a control variable.
static int *wanted_threads(void) { return SELF->depth ? &HERE->wanted : &states[main_thread()].levels[0].wanted; }
void omp_set_num_threads(int count) { *wanted_threads() = count; }
int omp_get_max_threads(void) { return *wanted_threads() ? *wanted_threads() : most_threads(); }

// Barriers

void __kmpc_barrier(void *ident, int thread) { team_barrier(); }
void __kmpc_barrier_simple_spmd(void *ident, int thread) { aligned_barrier(__builtin_return_address(0)); }
void __kmpc_barrier_simple_generic(void *ident, int thread) { barrier(WORKER_BARRIER, 0); }
void ompx_sync_block(int ordering) { aligned_barrier(__builtin_return_address(0)); }
void ompx_sync_block_acq_rel(void) { aligned_barrier(__builtin_return_address(0)); }
void ompx_sync_block_divergent(int ordering) { barrier(WORKER_BARRIER, 0); }

// Kernels and parallel regions

bool __kmpc_kernel_parallel(void **wrapper) {
  *wrapper = work.wrapper;
  if (!work.wrapper || thread_id >= work.size)
    return false;
  enter(thread_id, work.size, work.wanted);
  return true;
}

void __kmpc_kernel_end_parallel(void) { SELF->depth--; }
void __kmpc_get_shared_variables(void ***args) { *args = work.args; }

int __kmpc_target_init(const KernelEnvironment *kernel, void *launch_environment) {
  environment = kernel;
  SELF->depth = 0;
  *HERE = (Level){.size = 1};
  if (is_spmd())
    aligned_barrier(__kmpc_target_init);
  if (is_spmd() || thread_id == main_thread())
    return -1;
  while (kernel->uses_state_machine && thread_id < most_threads()) {
    void *wrapper;
    barrier(WORKER_BARRIER, 0);
    if (__kmpc_kernel_parallel(&wrapper)) {
      ((void (*)(uint16_t, int))wrapper)(0, thread_id);
      __kmpc_kernel_end_parallel();
    }
    if (!wrapper)
      break;
    barrier(WORKER_BARRIER, 0);
  }
  return thread_id;
}

void __kmpc_target_deinit(void) {
  if (!is_spmd() && thread_id == main_thread())
    work.wrapper = NULL;
}

static void run_region(void *region, void **args, int64_t count, int number, int size) {
  int zero = 0;
  void *all[MAX_ARGS] = {&number, &zero};
  memcpy(all + 2, args, count * sizeof *args);
  enter(number, size, *wanted_threads());
  call_with(region, all);
  SELF->depth--;
}

void __kmpc_parallel_60(void *ident, int thread, int condition, int clause, int bind, void *region, void *wrapper,
                        void **args, int64_t count, int strict) {
  if (count + 2 > MAX_ARGS)
    fail("a parallel region has too many arguments");
  if (SELF->depth && !environment->may_nest)
    fail("a parallel region nests, in a kernel that promises that none does");
  if (SELF->depth || !condition)
    return run_region(region, args, count, 0, 1);

  if (is_spmd())
    aligned_barrier(__builtin_return_address(0));
  int wanted = clause > 0 ? clause : omp_get_max_threads();
  int size = wanted < most_threads() ? wanted : most_threads();
  if (is_spmd()) {
    if (thread_id < size)
      run_region(region, args, count, thread_id, size);
    return aligned_barrier(__kmpc_parallel_60);
  }
  if (size < launch.warp)
    return run_region(region, args, count, 0, 1);
  work.wrapper = wrapper, work.size = size & -launch.warp, work.wanted = *wanted_threads();
  memcpy(work.args, args, count * sizeof *args);
  barrier(WORKER_BARRIER, 0);
  barrier(WORKER_BARRIER, 0);
  memset(work.args, POISON, sizeof work.args);
}

// Storage that other threads can reach. It is poisoned at both ends of its life.

typedef struct {
  _Alignas(16) int64_t owner, bytes;
} Header;

void *__kmpc_alloc_shared(int64_t bytes) {
  Header *header = malloc(sizeof *header + bytes);
  *header = (Header){thread_id, bytes};
  return memset(header + 1, POISON, bytes);
}

void __kmpc_free_shared(void *storage, int64_t bytes) {
  Header *header = (Header *)storage - 1;
  if (header->owner != thread_id || header->bytes != bytes)
    fail("a thread frees shared storage that it did not allocate");
  explicit_bzero(header, sizeof *header);
  for (volatile char *byte = storage; byte < (char *)storage + bytes; byte++)
    *byte = POISON;
  free(header);
}

// Loops

enum { CHUNKED = 33, TEAMS_CHUNKED = 91, TEAMS_EVEN = 92, MODIFIERS = 3 << 29 };

static void share(int schedule, int *is_last, int64_t *low, int64_t *high, int64_t *stride, int64_t chunk) {
  schedule &= ~MODIFIERS;
  bool among_teams = schedule == TEAMS_CHUNKED || schedule == TEAMS_EVEN;
  int64_t number = among_teams ? block_id : HERE->number, size = among_teams ? launch.teams : HERE->size;
  int64_t trips = *high - *low + 1;
  if (schedule != CHUNKED && schedule != TEAMS_CHUNKED || chunk <= 0)
    chunk = trips > 0 ? (trips + size - 1) / size : 1;
  *is_last = (trips - 1) / chunk % size == number;
  *low += number * chunk, *high = *low + chunk - 1, *stride = size * chunk;
}

// Chunks go round the team, which is one of the orders that a dynamic schedule allows.
static bool next_chunk(int *is_last, int64_t *low, int64_t *high) {
  Level *loop = HERE;
  *low = loop->next, *high = loop->next + loop->chunk - 1;
  *is_last = *high >= loop->last;
  *high = *is_last ? loop->last : *high;
  loop->next += loop->step;
  return *low <= loop->last;
}

#define LOOPS(suffix, Index)                                                                                          \
  void __kmpc_for_static_init_##suffix(void *ident, int thread, int schedule, int *is_last, Index *low, Index *high,  \
                                       Index *stride, Index step, Index chunk) {                                      \
    int64_t wide[] = {*low, *high, 0};                                                                                \
    share(schedule, is_last, wide, wide + 1, wide + 2, chunk);                                                        \
    *low = wide[0], *high = wide[1], *stride = wide[2];                                                               \
  }                                                                                                                   \
  void __kmpc_distribute_static_init_##suffix() __attribute__((alias("__kmpc_for_static_init_" #suffix)));            \
  void __kmpc_dispatch_init_##suffix(void *ident, int thread, int schedule, Index low, Index high, Index step,        \
                                     Index chunk) {                                                                   \
    HERE->chunk = chunk > 0 ? chunk : 1;                                                                              \
    HERE->next = low + HERE->number * HERE->chunk, HERE->last = high, HERE->step = HERE->size * HERE->chunk;          \
  }                                                                                                                   \
  int __kmpc_dispatch_next_##suffix(void *ident, int thread, int *is_last, Index *low, Index *high, Index *stride) {  \
    int64_t wide[2];                                                                                                  \
    int last;                                                                                                         \
    if (!next_chunk(&last, wide, wide + 1))                                                                           \
      return 0;                                                                                                       \
    *is_last = last, *low = wide[0], *high = wide[1], *stride = 1;                                                    \
    return 1;                                                                                                         \
  }

LOOPS(4, int32_t)
LOOPS(4u, uint32_t)
LOOPS(8, int64_t)
LOOPS(8u, uint64_t)

// Reductions. Clang's function moves a thread's data by shuffles, and may then combine it with the caller's.
// Here each thread records its shuffles on a tape, and the first thread replays every tape.

typedef void Combine(void *data, int16_t lane, int16_t offset, int16_t algorithm);
enum { ALWAYS_COMBINE = 0, NEVER_AT_OFFSET_ZERO = 2 };
static int64_t *tape, *tape_end;

int64_t __kmpc_shuffle_int64(int64_t value, int16_t offset, int16_t width) {
  if (tape == tape_end)
    fail("a reduction has too much data");
  return offset ? *tape++ : (*tape++ = value);
}

int __kmpc_shuffle_int32(int value, int16_t offset, int16_t width) { return __kmpc_shuffle_int64(value, offset, width); }

int __kmpc_nvptx_parallel_reduce_nowait_v2(void *ident, int64_t bytes, void *data, Combine *combine, void *copy) {
  tape = SELF->tape, tape_end = tape + TAPE_WORDS;
  combine(data, 0, 0, NEVER_AT_OFFSET_ZERO);
  team_barrier();
  for (int other = 1; HERE->number == 0 && other < HERE->size; other++) {
    tape = states[other].tape, tape_end = tape + TAPE_WORDS;
    combine(data, 0, 1, ALWAYS_COMBINE);
  }
  team_barrier();
  return HERE->number == 0;
}

// Teams run in turn, so each may add its own part to the result.
int __kmpc_nvptx_teams_reduce_nowait_v2(void) {
  if (is_spmd())
    aligned_barrier(__builtin_return_address(0));
  return thread_id == main_thread();
}

void *__kmpc_reduction_get_fixed_buffer(void) { return NULL; }

// Tasks run at once.

typedef struct Task {
  void *shared;
  int (*entry)(int thread, struct Task *);
} Task;

Task *__kmpc_omp_task_alloc(void *ident, int thread, int flags, size_t bytes, size_t shared_bytes, void *entry) {
  bytes = (bytes + 15) & -16;
  Task *task = malloc(bytes + shared_bytes);
  *task = (Task){(char *)task + bytes, entry};
  return task;
}

int __kmpc_omp_task(void *ident, int thread, Task *task) {
  task->entry(thread, task);
  free(task);
  return 0;
}

// The rest. A thread keeps its turn from one barrier to the next, so locks have nothing to do.

int __kmpc_master(void *ident, int thread) { return HERE->number == 0; }
int __kmpc_masked(void *ident, int thread, int filter) { return HERE->number == filter; }
int __kmpc_single(void *ident, int thread) { return HERE->number == 0; }
uint64_t __kmpc_warp_active_thread_mask(void) { return 1ull << thread_id % launch.warp; }

#define NOTHING(name) int __kmpc_##name(void) { return 0; }
NOTHING(for_static_fini) NOTHING(distribute_static_fini) NOTHING(dispatch_deinit)
NOTHING(end_master) NOTHING(end_masked) NOTHING(end_single)
NOTHING(critical) NOTHING(end_critical) NOTHING(syncwarp) NOTHING(flush)
NOTHING(omp_taskwait) NOTHING(taskgroup) NOTHING(end_taskgroup)
