// A region within a region runs on one thread, one level deeper.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N];
#pragma omp target thread_limit(128) map(from : a)
  {
    int base = omp_get_level() + 5;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
      int sum = 0;
#pragma omp parallel for
      for (int j = 0; j < 4; j++)
        sum += j + omp_get_level() * omp_get_num_threads();
      a[i] = base + sum + omp_get_level() + i;
    }
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], 20 + i);
  return verdict();
}
