// The scheduler, and the intrinsics of NVPTX and AMDGPU.
//
// All threads share one stack address, and their frames are copied in and out. As on a GPU, a pointer into one thread's
// stack is then of no use to another.
#include "machine.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 20, SWITCH_BYTES = 256, ALIGNED = -1 };

typedef struct {
  enum { READY, AT_BARRIER, IN_SHUFFLE, ENDED } state;
  int barrier, count;
  const void *place;
  int offered, source, received;
  ucontext_t context;
  char *frames;
  size_t frame_bytes;
} Thread;

Launch launch;
int block_id, thread_id;
// The linker gathers shared memory between these two.
extern char __start_gpu_shared[], __stop_gpu_shared[];
__attribute__((section("gpu_shared"), used)) char DynamicSharedBuffer[16];

static Thread threads[MAX_THREADS];
static _Alignas(64) char stack[STACK_BYTES];
static ucontext_t scheduler;

void fail(const char *what) {
  printf("team %d, thread %d: %s\nFAIL\n", block_id, thread_id, what);
  exit(1);
}

__attribute__((noinline)) static void yield(int state) {
  Thread *self = &threads[thread_id];
  self->state = state;
  self->frame_bytes = stack + STACK_BYTES - (char *)__builtin_frame_address(0) + SWITCH_BYTES;
  swapcontext(&self->context, &scheduler);
}

static void thread_main(void) {
  call_with(launch.kernel, launch.args);
  yield(ENDED);
}

static void take_turn(Thread *thread) {
  if (thread->frame_bytes) {
    memcpy(stack + STACK_BYTES - thread->frame_bytes, thread->frames, thread->frame_bytes);
  } else {
    getcontext(&thread->context);
    thread->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    makecontext(&thread->context, thread_main, 0);
  }
  swapcontext(&scheduler, &thread->context);
  char *top = stack + STACK_BYTES - thread->frame_bytes;
  thread->frames = memcpy(realloc(thread->frames, thread->frame_bytes), top, thread->frame_bytes);
  memset(top, POISON, thread->frame_bytes);
}

static bool release_shuffles(void) {
  bool any = false;
  for (Thread *thread = threads; thread < threads + launch.threads; thread++)
    if (thread->state == IN_SHUFFLE) {
      thread->received = thread->source < launch.threads ? threads[thread->source].offered : thread->offered;
      thread->state = READY;
      any = true;
    }
  return any;
}

// Lets go of the threads that wait with `first`, if enough do.
static bool release_barrier(const Thread *first, int living) {
  int name = first->barrier, waiting = 0;
  for (Thread *thread = threads; thread < threads + launch.threads; thread++)
    if (thread->state == AT_BARRIER && thread->barrier == name) {
      if (thread->place != first->place)
        fail("threads wait at different aligned barriers");
      waiting++;
    }
  if (waiting < (first->count ? first->count : living))
    return false;
  for (Thread *thread = threads; thread < threads + launch.threads; thread++)
    if (thread->state == AT_BARRIER && thread->barrier == name)
      thread->state = READY;
  return true;
}

static void run_team(void) {
  memset(__start_gpu_shared, POISON, __stop_gpu_shared - __start_gpu_shared);
  for (int id = 0; id < launch.threads; id++)
    threads[id].state = READY, threads[id].frame_bytes = 0;
  for (;;) {
    int living = 0;
    for (int turn = 0; turn < launch.threads; turn++) {
      thread_id = launch.falling ? launch.threads - 1 - turn : turn;
      if (threads[thread_id].state == READY)
        take_turn(&threads[thread_id]);
      living += threads[thread_id].state != ENDED;
    }
    if (!living)
      return;
    bool moves = release_shuffles();
    for (int id = 0; id < launch.threads && !moves; id++)
      moves = threads[id].state == AT_BARRIER && release_barrier(&threads[id], living);
    if (!moves)
      fail("deadlock: some threads never come to a barrier");
  }
}

void run_kernel(const Launch *request) {
  launch = *request;
  for (int turn = 0; turn < launch.teams; turn++) {
    block_id = launch.falling ? launch.teams - 1 - turn : turn;
    run_team();
  }
}

static void wait_at(int name, int count, const void *place) {
  Thread *self = &threads[thread_id];
  self->barrier = name, self->count = count, self->place = place;
  yield(AT_BARRIER);
}

void barrier(int name, int count) { wait_at(name, count, NULL); }
void aligned_barrier(const void *place) { wait_at(ALIGNED, launch.threads, place); }

static int shuffle(int value, int lane) {
  Thread *self = &threads[thread_id];
  self->offered = value;
  self->source = lane < launch.warp ? thread_id - thread_id % launch.warp + lane : thread_id;
  yield(IN_SHUFFLE);
  return self->received;
}

// `llvm.nvvm.NAME` and `llvm.amdgcn.NAME` are called as `gpu.NAME`.
#define INTRINSIC(name, type, id, ...) type id(__VA_ARGS__) __asm__("gpu." name); type id(__VA_ARGS__)
#define REGISTER(name, id, value) INTRINSIC(name, int, id, void) { return value; }

REGISTER("read.ptx.sreg.tid.x", tid_x, thread_id)
REGISTER("read.ptx.sreg.ntid.x", ntid_x, launch.threads)
REGISTER("read.ptx.sreg.ntid.y", ntid_y, 1)
REGISTER("read.ptx.sreg.ntid.z", ntid_z, 1)
REGISTER("read.ptx.sreg.ctaid.x", ctaid_x, block_id)
REGISTER("read.ptx.sreg.nctaid.x", nctaid_x, launch.teams)
REGISTER("read.ptx.sreg.laneid", laneid, thread_id % launch.warp)
REGISTER("read.ptx.sreg.lanemask.lt", lanes_below, (1u << thread_id % launch.warp) - 1)
REGISTER("read.ptx.sreg.lanemask.gt", lanes_above, ~1u << thread_id % launch.warp)
REGISTER("workitem.id.x", workitem_x, thread_id)
// No two threads ever run together.
REGISTER("activemask", activemask, 1u << thread_id % launch.warp)
INTRINSIC("s.barrier", void, s_barrier, void) { aligned_barrier(__builtin_return_address(0)); }
INTRINSIC("barrier.cta.sync.aligned.all", void, sync_aligned, int name) { aligned_barrier(__builtin_return_address(0)); }
INTRINSIC("barrier.cta.sync.all", void, sync_all, int name) { barrier(name, 0); }
INTRINSIC("barrier.cta.sync.count", void, sync_count, int name, int count) { barrier(name, count); }
INTRINSIC("bar.warp.sync", void, sync_warp, int mask) {}
INTRINSIC("shfl.sync.idx.i32", int, shuffle_from, int mask, int value, int lane) { return shuffle(value, lane); }
INTRINSIC("shfl.sync.down.i32", int, shuffle_down, int mask, int value, int by) { return shuffle(value, laneid() + by); }
INTRINSIC("membar.cta", void, fence_team, void) {}
INTRINSIC("membar.gl", void, fence_device, void) {}
INTRINSIC("membar.sys", void, fence_system, void) {}
INTRINSIC("isspacep.shared", bool, is_shared, char *p) { return p >= __start_gpu_shared && p < __stop_gpu_shared; }

// LLVM 19's runtime for NVPTX leaves these two undefined. A thread keeps its turn within a critical section.
void _ZN4impl15setCriticalLockEP10omp_lock_t(void *lock) {}
void _ZN4impl17unsetCriticalLockEP10omp_lock_t(void *lock) {}
