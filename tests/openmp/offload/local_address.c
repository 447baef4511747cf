// Every thread must see one address for a shared local.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N];
#pragma omp target thread_limit(128) map(from : a)
  {
    int table[4] = {1, 2, 3, 4};
    int *cursor = table + 1;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] = (cursor - table) * 10 + cursor[i % 3];
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], 12 + i % 3);
  return verdict();
}
