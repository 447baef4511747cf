// Stands in for libomptarget. Mapped memory is the host's own, so transfers do nothing.
//
// JUDGE_DEVICE names the shared object with the kernels, JUDGE_WARP the size of a warp, and JUDGE_ORDER is `rising` or
// `falling`.
#include "machine.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TEAMS = 3, DEFAULT_THREADS = 128, MAP_ARGUMENT = 0x20, MAP_PRIVATE = 0x80 };

typedef struct {
  uint64_t reserved;
  uint16_t version, kind;
  uint32_t flags;
  void *address;
  const char *name;
  uint64_t size, data;
  void *auxiliary;
} Entry;

typedef struct {
  uint32_t version, count;
  char **bases, **begins;
  int64_t *sizes, *map_types;
} Arguments;

extern Entry __start_llvm_offload_entries[], __stop_llvm_offload_entries[];

static void *device_symbol(const char *name, const char *suffix) {
  char symbol[4096];
  snprintf(symbol, sizeof symbol, "%s%s", name, suffix);
  void *device = dlopen(getenv("JUDGE_DEVICE"), RTLD_NOW);
  void *address = device ? dlsym(device, symbol) : NULL;
  if (!address) {
    printf("%s\nFAIL\n", dlerror());
    exit(1);
  }
  return address;
}

int __tgt_target_kernel(void *ident, int64_t device, int teams, int threads, void *region, Arguments *arguments) {
  Entry *entry = __start_llvm_offload_entries;
  while (entry < __stop_llvm_offload_entries - 1 && entry->address != region)
    entry++;
  const KernelEnvironment *kernel = device_symbol(entry->name, "_kernel_environment");

  Launch request = {.kernel = device_symbol(entry->name, ""), .warp = atoi(getenv("JUDGE_WARP"))};
  request.falling = !strcmp(getenv("JUDGE_ORDER"), "falling");
  request.teams = teams > 0 ? teams : teams == 0 ? DEFAULT_TEAMS : 1;
  request.threads = threads > 0 ? threads + (kernel->mode == MODE_GENERIC ? request.warp : 0) : DEFAULT_THREADS;
  int limit = kernel->max_threads > 0 && kernel->max_threads < MAX_THREADS ? kernel->max_threads : MAX_THREADS;
  request.threads = request.threads < limit ? request.threads : limit;

  struct {
    uint32_t counters[2];
    void *buffer;
  } reduction = {.buffer = calloc(kernel->reduction_length + 1, kernel->reduction_size)};
  void **next = request.args, *copies[MAX_ARGS] = {0};
  *next++ = &reduction;
  for (uint32_t i = 0; i < arguments->count; i++) {
    if (!(arguments->map_types[i] & MAP_ARGUMENT))
      continue;
    if (next == request.args + MAX_ARGS)
      abort();
    *next = arguments->bases[i];
    if (arguments->map_types[i] & MAP_PRIVATE) {
      char *copy = memcpy(malloc(arguments->sizes[i]), arguments->begins[i], arguments->sizes[i]);
      copies[next - request.args] = copy;
      *next = copy - (arguments->begins[i] - arguments->bases[i]);
    }
    next++;
  }
  ((void (*)(const Launch *))device_symbol("run_kernel", ""))(&request);
  for (int i = 0; i < MAX_ARGS; i++)
    free(copies[i]);
  free(reduction.buffer);
  return 0;
}

void __tgt_target_data_begin_mapper(void) {}
void __tgt_target_data_end_mapper(void) {}
void __tgt_target_data_update_mapper(void) {}
