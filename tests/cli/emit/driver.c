/* Runs the emitted field.c, with the prefix `fp`, on operands that valgrind takes for secrets.
 * Each line of input is an operation and its operands: n coefficients each, or the bytes of `in`.
 * Each line of output is the coefficients of the result, and then its bytes in hex. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_VALGRIND
#include <valgrind/memcheck.h>
#define SECRET(x) (void)VALGRIND_MAKE_MEM_UNDEFINED(&(x), sizeof(x))
#define PUBLIC(x) (void)VALGRIND_MAKE_MEM_DEFINED(&(x), sizeof(x))
#else
#define SECRET(x)
#define PUBLIC(x)
#endif

#define fp_DECLARATIONS_ONLY
#include "field.c"

static int64_t read_word(void) {
  int64_t x;
  if (scanf("%" SCNd64, &x) != 1) exit(1);
  return x;
}

/* The padding holds junk, which must not matter. */
static fp_element read_element(void) {
  fp_element a;
  memset(&a, 0xa5, sizeof a);
  for (int i = 0; i < fp_n; i++) a.c[i] = read_word();
  SECRET(a.c);
  a.excess = 0;
  return a;
}

/* The cube of 2^70 x, with no reduction that the caller asks for. */
static fp_element* overflow(fp_element* x) {
  for (int i = 0; i < 35; i++) {
    fp_add_lazy(&x[1], x, x);
    fp_sub_lazy(&x[2], x, &x[1]);
    fp_sub_lazy(&x[2], &x[2], x);
    fp_sub_lazy(x, &x[1], &x[2]);
  }
  fp_sqr(&x[1], x);
  fp_mul(x, &x[1], x);
  return x;
}

int main(void) {
  static const struct {
    const char* name;
    void (*run)(fp_element*, const fp_element*, const fp_element*);
  } binary[] = {{"mul", fp_mul},
                {"add", fp_add},
                {"sub", fp_sub},
                {"add_lazy", fp_add_lazy},
                {"sub_lazy", fp_sub_lazy}};
  char op[16];
  printf("%d %d %d %d\n", fp_n, fp_bytes, fp_max_factor_magnitude, fp_max_magnitude);
  for (int line = 0; scanf("%15s", op) == 1; line++) {
    fp_element x[3];
    fp_element* r = &x[line % 3]; /* An operand, the other, or neither */
    uint8_t bytes[fp_bytes];
    if (strcmp(op, "in") == 0) {
      for (int i = 0; i < fp_bytes; i++) bytes[i] = (uint8_t)read_word();
      SECRET(bytes);
      fp_from_bytes(r, bytes);
    } else {
      x[0] = read_element();
    }
    if (strcmp(op, "sqr") == 0) fp_sqr(r, &x[0]);
    if (strcmp(op, "reduce") == 0) fp_reduce(r, &x[0]);
    if (strcmp(op, "overflow") == 0) r = overflow(x);
    if (strcmp(op, "copy") == 0) r = &x[0];
    for (size_t i = 0; i < sizeof binary / sizeof *binary; i++) {
      if (strcmp(op, binary[i].name) != 0) continue;
      x[1] = read_element();
      binary[i].run(r, &x[0], &x[1]);
    }
    fp_to_bytes(bytes, r);
#ifdef WITH_LEAK
    if (bytes[fp_bytes - 1] & 1) fflush(stdout);
#endif
    PUBLIC(*r);
    PUBLIC(bytes);
    for (int i = 0; i < fp_n; i++) printf("%" PRId64 " ", r->c[i]);
    for (int i = 0; i < fp_bytes; i++) printf("%02x", bytes[i]);
    putchar('\n');
  }
  return 0;
}
