// Sums the areas of shapes through function pointers. Nearly all are squares, which only a profile can tell.
#include <stdio.h>
#include <stdlib.h>

struct shape {
  long (*area)(const struct shape *);
  long size;
};

static long square(const struct shape *shape) { return shape->size * shape->size; }
static long triangle(const struct shape *shape) { return shape->size * (shape->size + 1) / 2; }
static long disc(const struct shape *shape) { return shape->size * shape->size * 355 / 113; }
static long ring(const struct shape *shape) { return shape->size * 710 / 113; }
static long cube(const struct shape *shape) { return shape->size * shape->size * 6; }

enum { COUNT = 1000 };

int main(int argc, char **argv) {
  long (*const rare[])(const struct shape *) = {triangle, disc, ring, cube};
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  struct shape *shapes = malloc(COUNT * sizeof *shapes);
  for (int i = 0; i < COUNT; i++)
    shapes[i] = (struct shape){rand() % 100 ? square : rare[rand() % 4], i};
  long sum = 0;
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < COUNT; i++)
      sum += shapes[i].area(&shapes[i]) + shapes[i].area(&shapes[COUNT - 1 - i]);
  printf("%ld\n", sum);
  free(shapes);
}
