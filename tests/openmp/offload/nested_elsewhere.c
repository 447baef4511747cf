// Regions that another file starts, at two levels.
#include "../check.h"
enum { N = 150 };

#pragma omp begin declare target
void add_elsewhere(int *v, int n, int k);
int level_elsewhere(void);
#pragma omp end declare target

int main(void) {
  int a[N] = {0};
#pragma omp target thread_limit(128) map(tofrom : a)
  {
    add_elsewhere(a, N, 1 + level_elsewhere());
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      add_elsewhere(a + i, 1, 10 * level_elsewhere());
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], 11);
  return verdict();
}
