// Reductions of several types, whose results the sequential part uses.
#include "../check.h"
enum { N = 150 };

int main(void) {
  long result = 0;
#pragma omp target thread_limit(128) map(tofrom : result)
  {
    int most = -1;
    double sum = 0;
    char all = 1;
#pragma omp parallel for reduction(max : most) reduction(+ : sum) reduction(&& : all)
    for (int i = 0; i < N; i++) {
      most = i * 7 % 101 > most ? i * 7 % 101 : most;
      sum += i * 0.5;
      all = all && i < N;
    }
    result += most + (long)(2 * sum) + all;
  }
  expect("result", result, 100 + N * (N - 1) / 2 + 1);
  return verdict();
}
