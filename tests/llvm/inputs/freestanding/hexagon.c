// Start-up code, a few library functions and the compiler's helpers, on Linux's system calls for Hexagon.
#include <stdarg.h>
#include <stdlib.h>

enum { WRITE = 64, EXIT = 93 };

static void call_system(long number, long first, const void *second, long third) {
  register long r6 __asm__("r6") = number, r0 __asm__("r0") = first;
  register long r1 __asm__("r1") = (long)second, r2 __asm__("r2") = third;
  __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r6), "r"(r1), "r"(r2) : "memory");
}

int main(void);
void _start(void) { call_system(EXIT, main(), 0, 0); }
void bz_internal_error(int code) { call_system(EXIT, 2, 0, 0); }

static _Alignas(16) char heap[32 << 20];
static size_t used;

void *malloc(size_t size) {
  if (size > sizeof heap - used)
    return 0;
  used += (size + 15) & -16;
  return heap + used - ((size + 15) & -16);
}

void free(void *block) {}

void *memmove(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) {
    size_t at = to < from ? i : size - 1 - i;
    ((char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = byte;
  return to;
}

int memcmp(const void *left, const void *right, size_t size) {
  const unsigned char *a = left, *b = right;
  for (size_t i = 0; i < size; i++)
    if (a[i] != b[i])
      return a[i] - b[i];
  return 0;
}

void __hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *to, const void *from, size_t size) {
  memmove(to, from, size);
}

unsigned __hexagon_udivsi3(unsigned dividend, unsigned divisor) {
  unsigned quotient = 0;
  for (int bit = 31; bit >= 0; bit--)
    if (dividend >> bit >= divisor) {
      dividend -= divisor << bit;
      quotient |= 1u << bit;
    }
  return quotient;
}

unsigned __hexagon_umodsi3(unsigned a, unsigned b) { return a - __hexagon_udivsi3(a, b) * b; }

int __hexagon_divsi3(int a, int b) {
  unsigned quotient = __hexagon_udivsi3(a < 0 ? -(unsigned)a : a, b < 0 ? -(unsigned)b : b);
  return (a < 0) != (b < 0) ? -quotient : quotient;
}

int __hexagon_modsi3(int a, int b) { return a - __hexagon_divsi3(a, b) * b; }

static void print_number(unsigned number, unsigned base, int width) {
  if (number >= base || width > 1)
    print_number(number / base, base, width - 1);
  call_system(WRITE, 1, &"0123456789abcdef"[number % base], 1);
}

// Takes %u, %d and %x, each with a width that is filled with zeros, and prints every number as unsigned.
int printf(const char *format, ...) {
  va_list numbers;
  va_start(numbers, format);
  for (; *format; format++) {
    if (*format != '%') {
      call_system(WRITE, 1, format, 1);
      continue;
    }
    int width = 0;
    while (*++format >= '0' && *format <= '9')
      width = width * 10 + *format - '0';
    print_number(va_arg(numbers, unsigned), *format == 'x' ? 16 : 10, width);
  }
  va_end(numbers);
  return 0;
}
