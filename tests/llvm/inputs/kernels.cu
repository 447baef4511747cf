// Kernels for CUDA and for HIP that need neither's headers: shared memory, a stack array, atomics and calls.
#define KERNEL extern "C" __attribute__((global))
#define DEVICE static __attribute__((device))
#define SHARED __attribute__((shared))

#ifdef __AMDGCN__
DEVICE int thread() { return __builtin_amdgcn_workitem_id_x(); }
DEVICE int block() { return __builtin_amdgcn_workgroup_id_x(); }
DEVICE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#else
DEVICE int thread() { return __nvvm_read_ptx_sreg_tid_x(); }
DEVICE int block() { return __nvvm_read_ptx_sreg_ctaid_x(); }
DEVICE void barrier() { __syncthreads(); }
#endif

constexpr int THREADS = 256, TILE = 16;

__attribute__((noinline)) DEVICE float dot(const float *row, const float *column) {
  float sum = 0;
  for (int k = 0; k < TILE; k++)
    sum += row[k] * column[k * TILE];
  return sum;
}

KERNEL void multiply(const float *a, const float *b, float *c, int size) {
  SHARED float left[THREADS], right[THREADS];
  int x = thread() % TILE, y = thread() / TILE, tiles = size / TILE;
  int row = block() / tiles * TILE + y, column = block() % tiles * TILE + x;
  float sum = 0;
  for (int start = 0; start < size; start += TILE) {
    left[thread()] = a[row * size + start + x];
    right[thread()] = b[(start + y) * size + column];
    barrier();
    sum += dot(left + y * TILE, right + x);
    barrier();
  }
  c[row * size + column] = sum;
}

KERNEL void histogram(const unsigned char *data, int count, int *bins) {
  int own[8] = {};
  for (int at = block() * THREADS + thread(); at < count; at += 64 * THREADS)
    own[data[at] >> 5]++;
  for (int bin = 0; bin < 8; bin++)
    __atomic_fetch_add(bins + bin, own[bin], __ATOMIC_RELAXED);
}
