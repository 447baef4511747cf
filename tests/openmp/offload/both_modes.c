// One helper with a shared local serves an SPMD kernel and a generic one.
#include "../check.h"
enum { N = 150 };

#pragma omp begin declare target
int peek(int *p);

__attribute__((noinline)) static int through_memory(int v) {
  int copy = v + omp_in_parallel() * omp_get_level();
  return peek(&copy);
}
#pragma omp end declare target

int main(void) {
  int a[N], first = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(128) map(from : a)
  for (int i = 0; i < N; i++)
    a[i] = through_memory(i);
#pragma omp target thread_limit(128) map(tofrom : a, first)
  {
    first += through_memory(7);
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] += through_memory(first);
  }
  expect("first", first, 7);
  for (int i = 0; i < N; i++)
    expect("a", a[i], i + 9);
  return verdict();
}
