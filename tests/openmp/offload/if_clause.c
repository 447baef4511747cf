// A region that is serialized runs once, however many threads run the code around it.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int runs = 0, level = 0, a[N];
  volatile int never = 0;
  int wide = never;
#pragma omp target thread_limit(128) map(tofrom : runs, level) map(from : a)
  {
#pragma omp parallel if (wide)
    {
      runs++;
      level += omp_get_level();
    }
#pragma omp parallel for if (!wide)
    for (int i = 0; i < N; i++)
      a[i] = runs + i;
  }
  expect("runs", runs, 1);
  expect("level", level, 1);
  for (int i = 0; i < N; i++)
    expect("a", a[i], 1 + i);
  return verdict();
}
