// A constructor and a destructor with effects, around a region that uses the object.
#include "../check.h"
enum { N = 150 };

struct Scope {
  int &log, weight;
  Scope(int &log, int weight) : log(log), weight(weight) { log = log * 10 + 1; }
  ~Scope() { log = log * 10 + 2; }
  int scaled(int i) const { return i * weight; }
};

int main() {
  int a[N], log = 0;
#pragma omp target thread_limit(128) map(from : a) map(tofrom : log)
  {
    Scope scope(log, 3);
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] = scope.scaled(i) + log;
  }
  expect("log", log, 12);
  for (int i = 0; i < N; i++)
    expect("a", a[i], 3 * i + 1);
  return verdict();
}
