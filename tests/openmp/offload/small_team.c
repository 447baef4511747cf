// A team that is smaller than the block, with a barrier of its own.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N], b[N];
#pragma omp target thread_limit(256) map(alloc : b) map(from : a)
  {
#pragma omp parallel num_threads(64)
    {
#pragma omp for
      for (int i = 0; i < N; i++)
        b[i] = i;
#pragma omp for
      for (int i = 0; i < N; i++)
        a[i] = b[N - 1 - i];
    }
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], N - 1 - i);
  return verdict();
}
