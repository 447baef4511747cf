// Callees and loops of graded sizes, so that each level inlines and unrolls another share of them.
void step(int);

#define CALLEE(n, steps)                                                                                               \
  int callee##n(int x) { return steps x; }                                                                             \
  int caller##n(int x) { return callee##n(x) + callee##n(x + 1); }
#define ONE step(x),
#define FOUR ONE ONE ONE ONE

CALLEE(2, ONE ONE)
CALLEE(3, ONE ONE ONE)
CALLEE(4, FOUR)
CALLEE(7, FOUR ONE ONE ONE)
CALLEE(8, FOUR FOUR)
CALLEE(9, FOUR FOUR ONE)

int mix(const int *values) {
  int sum = 0;
  for (int i = 0; i < 40; i++)
    sum = (sum ^ values[i]) * 31 + (sum >> 3);
  return sum;
}

void scale(float *restrict to, const float *from, int count) {
  for (int i = 0; i < count; i++)
    to[i] = from[i] * 3;
}
