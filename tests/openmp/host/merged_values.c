// Values that are computed between regions, used by later ones and after them.
#include "../check.h"
enum { N = 150 };
static long a[N];
static _Thread_local long own;

int main(void) {
  long sum = 0;
  own = 3;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += i;
  double half = sum * 0.5;
  long twice = sum * 2, *masters = &own;
#pragma omp parallel for firstprivate(half)
  for (int i = 0; i < N; i++)
    a[i] = half * 2 + *masters;
  long corner = a[N - 1] + twice;
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < N; i++)
    a[i] += corner;
#pragma omp parallel
#pragma omp single nowait
  sum++;
  expect("sum", sum, N * (N - 1) / 2 + 1);
  for (int i = 0; i < N; i++)
    expect("a", a[i], 2 * twice + 6);
  return verdict();
}
