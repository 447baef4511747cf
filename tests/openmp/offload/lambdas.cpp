// A template starts the region, and its body captures locals by reference.
#include "../check.h"
enum { N = 150 };

template <class Body> void for_each(int n, Body &body) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    body(i);
}

int main() {
  int a[N];
#pragma omp target thread_limit(128) map(from : a)
  {
    int offset = 4;
    auto fill = [&](int i) { a[i] = i + offset; };
    for_each(N, fill);
    offset *= 2;
    auto raise = [&, copy = offset](int i) { a[i] += copy + offset; };
    for_each(N, raise);
  }
  for (int i = 0; i < N; i++)
    expect("a", a[i], i + 20);
  return verdict();
}
