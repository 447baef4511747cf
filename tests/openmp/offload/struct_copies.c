// Whole structs are copied and cleared in the sequential part, between regions that use them.
#include "../check.h"
enum { N = 150 };

typedef struct {
  int cells[N];
} Row;

int main(void) {
  Row now = {{0}}, before = {{1}};
#pragma omp target thread_limit(128) map(tofrom : now, before)
  for (int step = 0; step < 2; step++) {
    Row next = {{0}};
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      next.cells[i] += now.cells[N - 1 - i] + i;
    before = now;
    now = next;
  }
  for (int i = 0; i < N; i++) {
    expect("before", before.cells[i], i);
    expect("now", now.cells[i], N - 1);
  }
  return verdict();
}
