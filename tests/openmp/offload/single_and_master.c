// Parts of a region that one thread runs.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N], singles = 0, masters = 0;
#pragma omp target thread_limit(128) map(from : a) map(tofrom : singles, masters)
  {
    int offset = 1;
#pragma omp parallel
    {
#pragma omp single
      offset += 4, singles++;
#pragma omp for
      for (int i = 0; i < N; i++)
        a[i] = offset + i;
#pragma omp master
      masters++;
    }
    singles += offset;
  }
  expect("singles", singles, 6);
  expect("masters", masters, 1);
  for (int i = 0; i < N; i++)
    expect("a", a[i], 5 + i);
  return verdict();
}
