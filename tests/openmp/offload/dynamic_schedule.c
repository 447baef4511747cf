// Dynamic and guided loops, with a write between them.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N], step = 0;
#pragma omp target thread_limit(128) map(from : a) map(tofrom : step)
  {
#pragma omp parallel for schedule(dynamic, 4)
    for (int i = 0; i < N; i++)
      a[i] = i + step;
    step += 3;
#pragma omp parallel for schedule(guided)
    for (long i = 0; i < N; i++)
      a[i] += step;
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], i + 3);
  return verdict();
}
