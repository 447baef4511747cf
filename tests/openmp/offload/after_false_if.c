// After a false `if`, the device runtime starts no more teams. Each later region must still run once.
#include "../check.h"
enum { N = 150 };

int main(int argc, char **argv) {
  int a[N] = {0}, singles = 0;

#pragma omp target thread_limit(128) map(tofrom : a)
  for (int round = 0; round < 2; round++) {
#pragma omp parallel for if (argc > 5)
    for (int i = 0; i < N; i++)
      a[i] += 1;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] += 10;
  }

#pragma omp target thread_limit(128) map(tofrom : a, singles) // a later region has barriers
  {
#pragma omp parallel for if (argc > 5)
    for (int i = 0; i < N; i++)
      a[i] += 100;
#pragma omp parallel
    {
#pragma omp for
      for (int i = 0; i < N; i++)
        a[i] += 1000;
#pragma omp single
      singles++;
    }
  }

  for (int i = 0; i < N; i++)
    expect("a", a[i], 1122);
  expect("singles", singles, 1);
  return verdict();
}
