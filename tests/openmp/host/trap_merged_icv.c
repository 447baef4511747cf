// What one region sets must not reach the next.
#include "../check.h"


int main(void) {
  int seen = 0;
  omp_set_num_threads(2);
#pragma omp parallel
  omp_set_num_threads(9);
#pragma omp parallel
#pragma omp master
  seen = omp_get_max_threads();
  expect("seen", seen, 2);
  return verdict();
}
