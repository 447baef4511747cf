// Atomic and volatile accesses in the sequential part happen once.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int count = 0, seen = 0;
#pragma omp target thread_limit(128) map(tofrom : count, seen)
  {
    int expected = 0;
    seen += __atomic_compare_exchange_n(&count, &expected, 10, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#pragma omp parallel for
    for (int i = 0; i < N; i++)
#pragma omp atomic
      count++;
    *(volatile int *)&count += 1;
  }
  expect("count", count, 11 + N);
  expect("seen", seen, 1);
  return verdict();
}
