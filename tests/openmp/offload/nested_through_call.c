// One function starts an outermost region in one call and a nested one in another.
#include "../check.h"
enum { N = 150 };

#pragma omp begin declare target
__attribute__((noinline)) static void add_level(int *v, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    v[i] += omp_get_level();
}
#pragma omp end declare target

int main(void) {
  int a[N] = {0};
#pragma omp target thread_limit(128) map(tofrom : a)
  {
    add_level(a, N);
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      add_level(a + i, 1);
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], 3);
  return verdict();
}
