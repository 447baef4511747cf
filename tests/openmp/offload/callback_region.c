// Code that the optimizer cannot see calls back a function with a region.
#include "../check.h"
enum { N = 150 };

#pragma omp begin declare target
void call_elsewhere(void (*step)(int *), int *v);

static void twice(int *v) {
  int factor = 2;
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    v[i] *= factor;
}
#pragma omp end declare target

int main(void) {
  int a[N];
#pragma omp target thread_limit(128) map(from : a)
  {
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] = i;
    call_elsewhere(twice, a);
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], 2 * i);
  return verdict();
}
