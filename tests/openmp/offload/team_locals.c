// Each team has its own copy of a shared local, and each iteration a fresh one.
#include "../check.h"
enum { N = 150 };

int main(void) {
  int a[5][N];
#pragma omp target teams distribute num_teams(2) thread_limit(128) map(from : a)
  for (int row = 0; row < 5; row++) {
    int tile[N], scale = row + 1;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      tile[i] = i * scale;
    tile[0] = -scale;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[row][i] = tile[N - 1 - i];
  }
  for (int row = 0; row < 5; row++)
    for (int i = 0; i < N; i++)
      expect("a", a[row][i], (i == N - 1 ? -1 : N - 1 - i) * (row + 1));
  return verdict();
}
