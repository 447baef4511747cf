// A task in the sequential part runs once.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N], runs = 0;
#pragma omp target thread_limit(128) map(from : a) map(tofrom : runs)
  {
#pragma omp task shared(runs)
    runs++;
#pragma omp taskwait
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] = runs;
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], 1);
  return verdict();
}
