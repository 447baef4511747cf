// Once a region has nested, the runtime serializes every later one. In SPMD mode each thread would run all of it.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N] = {0}, singles = 0;
#pragma omp target thread_limit(128) map(tofrom : a, singles)
  {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
#pragma omp parallel
      a[i] += 1;
    }
#pragma omp parallel
    {
#pragma omp for
      for (int i = 0; i < N; i++)
        a[i] += 1;
#pragma omp single
      singles++;
    }
  }
  expect("singles", singles, 1);
  for (int i = 0; i < N; i++)
    expect("a", a[i], 2);
  return verdict();
}
