// A generic-mode kernel whose teams reduce what their threads have reduced.
#include "../check.h"
enum { N = 150 };

int main(void) {
  long total = 5;
#pragma omp target teams distribute num_teams(3) thread_limit(128) reduction(+ : total)
  for (int row = 0; row < 5; row++) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += i;
    total += sum + row;
  }
  expect("total", total, 5 + 5 * N * (N - 1) / 2 + 10);
  return verdict();
}
