// Another file of the same program, whose functions use OpenMP. It is seen only after the link.
#include <omp.h>

#pragma omp begin declare target
void add_elsewhere(int *v, int n, int k) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    v[i] += k;
}

int level_elsewhere(void) { return omp_get_level(); }

void call_elsewhere(void (*step)(int *), int *v) { step(v); }
#pragma omp end declare target
