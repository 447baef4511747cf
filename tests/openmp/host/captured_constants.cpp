// Captured variables that are constant, and one that only seems so, in nested regions.
#include "../check.h"
enum { N = 150 };

int main() {
  int a[N], scale = 3, offset = 1;
  auto advance = [&] { offset += 4; };
  advance();
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
#pragma omp parallel num_threads(1)
    a[i] = i * scale + offset;
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], 3 * i + 5);
  return verdict();
}
