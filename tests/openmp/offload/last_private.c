// A worker writes a local that the sequential part reads.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N];
#pragma omp target thread_limit(128) map(from : a)
  {
    int last = -1;
#pragma omp parallel for lastprivate(last)
    for (int i = 0; i < N; i++)
      last = 2 * i;
    last++;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] = last;
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], 2 * N - 1);
  return verdict();
}
