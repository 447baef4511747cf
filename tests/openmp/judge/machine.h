// A GPU on the CPU. Teams run in turn, and the threads of one are coroutines that run from barrier to barrier.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { MAX_THREADS = 1024, MAX_ARGS = 48, POISON = 0xA5 };
enum { MODE_GENERIC = 1, MODE_SPMD = 2 };

typedef struct {
  uint8_t uses_state_machine, may_nest, mode;
  int32_t min_threads, max_threads, min_teams, max_teams, reduction_size, reduction_length;
} KernelEnvironment;

typedef struct {
  void *kernel;
  void *args[MAX_ARGS];
  int teams, threads, warp;
  bool falling; // The order in which threads and teams take their turns.
} Launch;

extern Launch launch;
extern int block_id, thread_id;

void run_kernel(const Launch *);
_Noreturn void fail(const char *what);

// Waits for `count` threads, or for all that have not ended if that is zero.
void barrier(int name, int count);
// Waits for the whole block, whose threads must all come from the same `place`.
void aligned_barrier(const void *place);

// Calls a function whose arguments are all integers or pointers. It ignores those that it has no parameter for.
static inline void call_with(void *function, void *const a[MAX_ARGS]) {
#define EIGHT(at) a[at], a[at + 1], a[at + 2], a[at + 3], a[at + 4], a[at + 5], a[at + 6], a[at + 7]
  ((void (*)())function)(EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24), EIGHT(32), EIGHT(40));
}
