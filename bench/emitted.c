/* The timer of scripts/bench-emit. field.c is compiled apart, so each product is a real call. */
#include <float.h>
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define field_DECLARATIONS_ONLY
#include <field.c>

enum { kLimbs = (field_bytes + 7) / 8, kSamples = 10000, kSteps = 40000 / kLimbs / kLimbs + 50 };

/* The reduction inside mpz_powm, as in contestants/gmp.cpp. */
mp_limb_t __gmpn_redc_1(mp_ptr r, mp_ptr t, mp_srcptr p, mp_size_t n, mp_limb_t negated_inverse);

static mpz_t p;

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return 1e9 * (double)t.tv_sec + (double)t.tv_nsec;
}

static double least(double a, double b) { return a < b ? a : b; }

static void to_integer(mpz_t x, const field_element* a) {
  uint8_t bytes[field_bytes];
  field_to_bytes(bytes, a);
  mpz_import(x, field_bytes, 1, 1, 0, 0, bytes);
}

static void to_montgomery(mp_limb_t* limbs, const field_element* a) {
  mpz_t x;
  mpz_init(x);
  to_integer(x, a);
  mpz_mul_2exp(x, x, 64 * kLimbs);
  mpz_mod(x, x, p);
  for (int i = 0; i < kLimbs; i++) limbs[i] = mpz_getlimbn(x, i);
  mpz_clear(x);
}

/* The samples alternate, and are many, so that both sides meet the machine's quiet moments. */
static void compare(const char* build, int square, field_element a, field_element b) {
  const mp_limb_t* modulus = mpz_limbs_read(p);
  mp_limb_t inverse = modulus[0];
  for (int i = 0; i < 5; i++) inverse *= 2 - inverse * modulus[0];
  mp_limb_t x[kLimbs], y[kLimbs], t[2 * kLimbs];
  to_montgomery(x, &a);
  to_montgomery(y, &b);

  double gmp = DBL_MAX, emitted = DBL_MAX;
  for (int sample = 0; sample < kSamples; sample++) {
    const double start = now();
    for (int i = 0; i < kSteps; i++) {
      square ? mpn_sqr(t, x, kLimbs) : mpn_mul_n(t, x, y, kLimbs);
      if (__gmpn_redc_1(x, t, modulus, kLimbs, -inverse)) mpn_sub_n(x, x, modulus, kLimbs);
    }
    const double middle = now();
    for (int i = 0; i < kSteps; i++) square ? field_sqr(&a, &a) : field_mul(&a, &a, &b);
    emitted = least(emitted, (now() - middle) / kSteps);
    gmp = least(gmp, (middle - start) / kSteps);
  }

  to_montgomery(y, &a);
  mpn_tdiv_qr(t, x, 0, x, kLimbs, modulus, kLimbs);
  if (mpn_cmp(x, y, kLimbs) != 0) {
    fputs("the emitted code and GMP disagree\n", stderr);
    exit(1);
  }
  printf("%5zu %3d %-9s %-4s %8.1f %8.1f %9.2f\n", mpz_sizeinbase(p, 2), field_n, build,
         square ? "sqr" : "mul", gmp, emitted, gmp / emitted);
}

int main(int argc, char** argv) {
  uint8_t bytes[field_bytes] = {0};
  field_element a, b;
  field_from_bytes(&a, bytes);
  bytes[field_bytes - 1] = 1;
  field_from_bytes(&b, bytes);
  field_sub(&a, &a, &b);
  mpz_init(p);
  to_integer(p, &a);
  mpz_add_ui(p, p, 1);

  memset(bytes, 0x5b, field_bytes);
  field_from_bytes(&a, bytes);
  field_sqr(&b, &a);
  for (int square = 0; square < 2; square++) compare(argc > 1 ? argv[1] : "", square, a, b);
  return 0;
}
