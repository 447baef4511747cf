// A reduction that the user declares.
#include "../check.h"
enum { N = 150 };

struct Range {
  long low = 1000, high = -1000;
  void add(const Range &other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }
};
#pragma omp declare reduction(hull : Range : omp_out.add(omp_in))

int main() {
  long width = 0;
#pragma omp target thread_limit(128) map(tofrom : width)
  {
    Range range;
#pragma omp parallel for reduction(hull : range)
    for (int i = 0; i < N; i++)
      range.add({i - 20, i + 5});
    width += range.high - range.low;
  }
  expect("width", width, N + 24);
  return verdict();
}
