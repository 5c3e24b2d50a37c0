/* Times GMP's functions through libpmns-preload.so beside GMP's own, interleaved in one process.
 * cc -O2 bench/preload.c -lgmp -ldl -o build/preload && build/pmns run build/preload */
#include <dlfcn.h>
#include <gmp.h>
#include <stdio.h>
#include <time.h>

typedef void (*Power)(mpz_ptr, mpz_srcptr, mpz_srcptr, mpz_srcptr);
typedef int (*Test)(mpz_srcptr, int);
typedef void (*Search)(mpz_ptr, mpz_srcptr);
enum Kind { kPower, kTest, kSearch };

static mpz_t results[2], base, exponent, n;
static int differ;

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

/* Prints GMP's least time over ours. */
static void race(enum Kind kind, const char* name) {
  void* functions[] = {dlsym(dlopen("libgmp.so.10", RTLD_NOW), name), dlsym(NULL, name)};
  double least[] = {1e9, 1e9};
  const double end = now() + 0.1;
  for (int round = 0, count = 1; round < 6 || now() < end; ++round) {
    const int side = round % 2;
    const double start = now();
    for (int i = 0; i < count; ++i) {
      if (kind == kPower) ((Power)functions[side])(results[side], base, exponent, n);
      if (kind == kTest) mpz_set_si(results[side], ((Test)functions[side])(n, 25));
      if (kind == kSearch) ((Search)functions[side])(results[side], n);
    }
    const double time = now() - start;
    if (time / count < least[side]) least[side] = time / count;
    if (time < 2e-5) count *= 2;
  }
  differ |= mpz_cmp(results[0], results[1]);
  printf(" %.2f |", least[0] / least[1]);
}

int main(void) {
  static const unsigned long kSizes[] = {64, 256, 512, 1024, 1664, 2048, 3072, 4096};
  gmp_randstate_t random;
  gmp_randinit_default(random);
  mpz_inits(results[0], results[1], base, exponent, n, NULL);
  puts(
      "| Bits | powm: 17-bit exponent | 64 | 256 | full | powm_sec: 256 | full | Test: 3 divides | "
      "prime | nextprime |\n| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |");
  for (size_t i = 0; i < sizeof kSizes / sizeof *kSizes; ++i) {
    const unsigned long bits = kSizes[i], lengths[] = {17, 64, 256, bits, 256, bits};
    printf("| %lu |", bits);
    mpz_urandomb(base, random, bits);
    mpz_urandomb(n, random, bits - 1);
    mpz_setbit(n, bits - 1);
    mpz_setbit(n, 0);
    for (int k = 0; k < 6; ++k) {
      mpz_urandomb(exponent, random, lengths[k] - 1);
      mpz_setbit(exponent, lengths[k] - 1);
      race(kPower, k < 4 ? "__gmpz_powm" : "__gmpz_powm_sec");
    }
    mpz_add_ui(n, n, 9 - mpz_tdiv_ui(n, 6));
    race(kTest, "__gmpz_probab_prime_p");
    mpz_nextprime(n, n);
    race(kTest, "__gmpz_probab_prime_p");
    mpz_sub_ui(n, n, 100);
    race(kSearch, "__gmpz_nextprime");
    puts("");
  }
  if (differ) fputs("a result differs from GMP's\n", stderr);
  return differ != 0;
}
