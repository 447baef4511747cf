// The workers decide when the sequential loop ends.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N] = {0}, rounds = 0;
#pragma omp target thread_limit(128) map(tofrom : a, rounds)
  while (a[N - 1] < 3 * (N - 1)) {
    rounds++;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] += i;
  }
  expect("rounds", rounds, 3);
  for (int i = 0; i < N; i++)
    expect("a", a[i], 3 * i);
  return verdict();
}
