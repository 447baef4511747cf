// Sequential writes on both sides of a branch on what they change.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[N] = {0}, state = 6;
#pragma omp target thread_limit(128) map(tofrom : a, state)
  for (int step = 0; step < 4; step++) {
    if (state % 2) {
      state = 3 * state + 1;
    } else {
      state /= 2;
#pragma omp parallel for
      for (int i = 0; i < N; i++)
        a[i] += state;
    }
  }
  expect("state", state, 16);
  for (int i = 0; i < N; i++)
    expect("a", a[i], 3 + 5);
  return verdict();
}
