// A serialized region changes the level and has its own control variables.
#include "../check.h"


int main(void) {
  volatile int never = 0;
  int inside = 0, before = omp_get_level();
  omp_set_num_threads(2);
#pragma omp parallel if (never) num_threads(5)
  {
    omp_set_num_threads(6);
    inside = omp_get_level();
  }
  expect("threads", omp_get_max_threads(), 2);
  expect("levels", before * 100 + inside * 10 + omp_get_level(), 10);
  omp_set_num_threads(-4);
  expect("clamped", omp_get_max_threads() > 0, 1);
  return verdict();
}
