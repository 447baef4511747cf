// A virtual call that may or may not start a region.
#include "../check.h"
enum { N = 150 };

#pragma omp begin declare target
struct Step {
  virtual void apply(int *v) { v[0] += 100; }
};

struct WideStep : Step {
  int by = 2;
  void apply(int *v) override {
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      v[i] += by;
  }
};
#pragma omp end declare target

int main() {
  int a[N] = {0};
#pragma omp target thread_limit(128) map(tofrom : a)
  {
    Step narrow;
    WideStep wide;
    for (int round = 0; round < 3; round++)
      (a[0] % 4 ? &narrow : static_cast<Step *>(&wide))->apply(a);
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], i ? 2 : 202);
  return verdict();
}
