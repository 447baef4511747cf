// Each reduction feeds the next.
#include "../check.h"
enum { N = 150 };

int main(void) {
  unsigned got = 1, want = 1;
#pragma omp target thread_limit(128) map(tofrom : got)
  for (int round = 0; round < 3; round++) {
    unsigned sum = round;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += got * i;
    got = sum;
  }
  for (int round = 0; round < 3; round++)
    want = round + want * (N * (N - 1) / 2);
  expect("sum", got, want);
  return verdict();
}
