// The C that `pmns emit` writes. `$` stands for the prefix, and @name@ for what emit.cpp fills in.
#pragma once
#include <string_view>

namespace pmns::cli {

inline constexpr std::string_view kFileTemplate =
    R"C(/* Arithmetic modulo a number p of @bits@ bits, in a Polynomial Modular Number System.
 * Written by `pmns emit`. It is C99 for GCC or Clang on a 64-bit target, and needs no library.@secret@
 *
@summary@
 *
 * An element is a polynomial A of degree below n. It stands for A(gamma) / 2^64 modulo p, and has
 * magnitude m if no coefficient exceeds m * (rho - 1) in absolute value. One value has many
 * polynomials, so compare elements by their bytes. A destination may be an operand. No branch and
 * no address depends on a value.
 *
 * To use this file as a header, define $_DECLARATIONS_ONLY before you include it.
 */
#ifndef $_DECLARED
#define $_DECLARED
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  $_n = @n@,
  $_bytes = @bytes@,
  $_max_factor_magnitude = @factor_magnitude@,
  $_max_magnitude = @magnitude@
};

typedef struct {
  int64_t c[@room@]; /* The coefficients, lowest degree first. Any past the first n are padding. */
  uint64_t excess; /* The magnitude less 1. It follows from the calls, and so is no secret. */
} $_element;

/* Big-endian. Import takes any bytes, and export gives the value in [0, p). */
void $_from_bytes($_element *r, const uint8_t bytes[$_bytes]);
void $_to_bytes(uint8_t bytes[$_bytes], const $_element *a);

/* These and $_from_bytes give magnitude 1. */
void $_mul($_element *r, const $_element *a, const $_element *b);
void $_sqr($_element *r, const $_element *a);
void $_add($_element *r, const $_element *a, const $_element *b);
void $_sub($_element *r, const $_element *a, const $_element *b);
void $_reduce($_element *r, const $_element *a);

/* Many times faster, but the magnitudes add up. Operands are reduced first where a sum would pass
 * $_max_magnitude, or a factor $_max_factor_magnitude. */
void $_add_lazy($_element *r, const $_element *a, const $_element *b);
void $_sub_lazy($_element *r, const $_element *a, const $_element *b);

#ifdef __cplusplus
}
#endif
#endif

#ifndef $_DECLARATIONS_ONLY

#define $_INLINE static inline __attribute__((always_inline))
#define $_UNROLL@unroll@
/* Hides a value from the optimiser. */
#define $_HIDE(x) __asm__("" : "+r"(x))

/* Sums of 128 bits wrap. The bounds of the system make each final value fit. */
__extension__ typedef unsigned __int128 $_wide;
__extension__ typedef __int128 $_signed_wide;

$_INLINE $_wide $_product(int64_t x, int64_t y) {
  return ($_wide)(($_signed_wide)x * y);
}

typedef void $_operation($_element *r, const $_element *a, const $_element *b);

static __attribute__((cold, noinline)) void $_reduce_first($_element *r, const $_element *a,
                                                          const $_element *b, $_operation *run) {
  $_element x, y;
  $_reduce(&x, a);
  $_reduce(&y, b);
  run(r, &x, &y);
}

/* Unless the operands a and b fit, this returns what the operation gives for reduced copies. */
#define $_UNLESS(fit, operation) \
  do { if (!(fit)) { $_reduce_first(r, a, b, operation); return; } } while (0)

/* ---- Multiplication ---- */

@division@
@product@
@multiplication@
/* ---- Conversions ---- */

enum { $_piece_bytes = @piece_bytes@, $_pieces = @pieces@, $_limbs = @limbs@ };

/* Element i stands for 2^(8 * piece_bytes * i + 64). */
static const $_element $_radix[$_pieces] = @radix@;

void $_from_bytes($_element *r, const uint8_t bytes[$_bytes]) {
  $_wide c[$_n] = {0};
  for (int i = 0; i < $_pieces; i++) {
    int64_t piece = 0;
    for (int k = 0; k < $_piece_bytes; k++) {
      const int at = $_bytes - 1 - i * $_piece_bytes - k;
      if (at >= 0) piece |= (int64_t)bytes[at] << 8 * k;
    }
    for (int j = 0; j < $_n; j++) c[j] += $_product(piece, $_radix[i].c[j]);
  }
  $_divide(r, c);
  r->excess = 0;
}

/* Integers, lowest limb first: p, then gamma^i * 2^64 mod p, then -2^63 times their sum. */
static const uint64_t $_modulus[$_limbs] = @modulus@;
static const uint64_t $_powers[$_n][$_limbs] = @powers@;
static const uint64_t $_offset[$_limbs] = @offset@;

/* sum += factor * x, where sum has `size` limbs. */
static void $_add_multiple(uint64_t *sum, int size, uint64_t factor, const uint64_t *x) {
  $_wide carry = 0;
  for (int i = 0; i < size; i++) {
    carry += sum[i];
    if (i < $_limbs) carry += ($_wide)factor * x[i];
    sum[i] = (uint64_t)carry;
    carry >>= 64;
  }
}

/* Evaluates at gamma, with 2^63 added to each coefficient so that none is negative. Two steps of
 * Montgomery's reduction then leave less than 2p. */
void $_to_bytes(uint8_t bytes[$_bytes], const $_element *a) {
  enum { size = $_limbs + 3 };
  uint64_t sum[size] = {0};
  uint64_t less[$_limbs];
  uint64_t borrow = 0;
  uint64_t keep;
  $_add_multiple(sum, size, 1, $_offset);
  for (int i = 0; i < $_n; i++) {
    $_add_multiple(sum, size, (uint64_t)a->c[i] + ((uint64_t)1 << 63), $_powers[i]);
  }
  for (int i = 0; i < 2; i++) {
    $_add_multiple(sum + i, size - i, sum[i] * @modulus_inverse@, $_modulus); /* -1 / p */
  }
  for (int i = 0; i < $_limbs; i++) {
    const $_wide difference = ($_wide)sum[i + 2] - $_modulus[i] - borrow;
    less[i] = (uint64_t)difference;
    borrow = (uint64_t)(difference >> 127);
  }
  keep = sum[size - 1] - borrow; /* All ones below p, and zero from p on */
  $_HIDE(keep);
  for (int k = 0; k < $_bytes; k++) {
    const uint64_t limb = (sum[k / 8 + 2] & keep) | (less[k / 8] & ~keep);
    bytes[$_bytes - 1 - k] = (uint8_t)(limb >> k % 8 * 8);
  }
}

/* ---- Addition and exact reduction ---- */

/* The division shortens the coefficients, and the product by 2^64 restores the value. */
void $_reduce($_element *r, const $_element *a) {
  $_wide c[$_n];
  $_UNROLL for (int j = 0; j < $_n; j++) c[j] = ($_wide)a->c[j];
  $_divide(r, c);
  r->excess = 0;
  $_mul(r, r, &$_radix[0]);
}

$_INLINE int $_has_room(const $_element *a, const $_element *b) {
  return a->excess < $_max_magnitude && b->excess < $_max_magnitude - 1 - a->excess;
}

void $_add_lazy($_element *r, const $_element *a, const $_element *b) {
  $_UNLESS($_has_room(a, b), $_add_lazy);
  $_UNROLL for (int j = 0; j < $_n; j++) r->c[j] = a->c[j] + b->c[j];
  r->excess = a->excess + b->excess + 1;
}

void $_sub_lazy($_element *r, const $_element *a, const $_element *b) {
  $_UNLESS($_has_room(a, b), $_sub_lazy);
  $_UNROLL for (int j = 0; j < $_n; j++) r->c[j] = a->c[j] - b->c[j];
  r->excess = a->excess + b->excess + 1;
}

void $_add($_element *r, const $_element *a, const $_element *b) {
  $_add_lazy(r, a, b);
  $_reduce(r, r);
}

void $_sub($_element *r, const $_element *a, const $_element *b) {
  $_sub_lazy(r, a, b);
  $_reduce(r, r);
}

#endif
)C";

/// The division by 2^64: for any system, and by "High words" of docs/internals/bounds.md.
inline constexpr std::string_view kDivisionTemplate =
    R"C(/* The rows of the matrix G vanish at gamma. These tables hold the columns of G and of
 * -1 / G modulo 2^64. */
static const int64_t $_basis[$_n][$_n] = @basis@;
static const uint64_t $_inverse[$_n][$_n] = @inverse@;
/* For each column x of that inverse, -(x[0] x[1] + x[2] x[3] + ...). */
static const uint64_t $_inverse_pairs[$_n] = @inverse_pairs@;

/* r = (c + q * G) / 2^64, for the q that makes the division exact. Winograd's inner product finds
 * q with half of the multiplications. */
$_INLINE void $_divide($_element *r, const $_wide *c) {
  const int64_t(*basis)[$_n] = $_basis;
  const uint64_t(*inverse)[$_n] = $_inverse;
  int64_t q[$_n];
  uint64_t pairs = 0;
  $_HIDE(basis); /* A load is cheaper than a 64-bit immediate. */
  $_HIDE(inverse);
  $_UNROLL for (int i = 1; i < $_n; i += 2) pairs += (uint64_t)c[i - 1] * (uint64_t)c[i];
  $_UNROLL for (int j = 0; j < $_n; j++) {
    const uint64_t *x = inverse[j];
    uint64_t sum = $_inverse_pairs[j] - pairs;
    $_UNROLL for (int i = 1; i < $_n; i += 2) {
      sum += ((uint64_t)c[i - 1] + x[i]) * ((uint64_t)c[i] + x[i - 1]);
    }
    if ($_n % 2 == 1) sum += (uint64_t)c[$_n - 1] * x[$_n - 1];
    q[j] = (int64_t)sum;
  }
  $_UNROLL for (int j = 0; j < $_n; j++) {
    $_wide sum = c[j];
    $_UNROLL for (int i = 0; i < $_n; i++) sum += $_product(q[i], basis[j][i]);
    r->c[j] = (int64_t)(sum >> 64);
  }
}
)C";

inline constexpr std::string_view kScaledDivisionTemplate =
    R"C(/* The rows of the matrix G vanish at gamma. These tables hold the columns of 8 * G and of
 * -1 / G modulo 2^64. */
static const int64_t $_basis[$_n][$_n] = @basis@;
static const uint64_t $_inverse[$_n][$_n] = @inverse@;

/* r = (c + q * G) / 2^64, for the q that makes the division exact. Each of the n + 1 terms of 8 * r
 * is rounded down, so their sum lacks at most n, which is below 8. */
$_INLINE void $_divide($_element *r, const $_wide *c) {
  const int64_t(*basis)[$_n] = $_basis;
  const uint64_t(*inverse)[$_n] = $_inverse;
  int64_t q[$_n];
  $_HIDE(basis); /* A load is cheaper than a 64-bit immediate. */
  $_HIDE(inverse);
  $_UNROLL for (int j = 0; j < $_n; j++) {
    uint64_t sum = 0;
    $_UNROLL for (int i = 0; i < $_n; i++) sum += (uint64_t)c[i] * inverse[j][i];
    q[j] = (int64_t)sum;
  }
  $_UNROLL for (int j = 0; j < $_n; j++) {
    uint64_t sum = (uint64_t)(c[j] >> 61) + $_n;
    $_UNROLL for (int i = 0; i < $_n; i++) {
      sum += (uint64_t)($_product(q[i], basis[j][i]) >> 64);
      $_HIDE(sum); /* Or a compiler makes all the products first, and spills them. */
    }
    r->c[j] = (int64_t)sum >> 3;
  }
}

/* Whether this CPU has AVX2 and is still faster without it. AMD's Zen 5 is, and is the first of
 * its line with VP2INTERSECT. */
#ifndef $_PREFERS_SCALAR
#if __GNUC__ >= 10 || (defined(__clang__) && __clang_major__ >= 14)
#define $_PREFERS_SCALAR (__builtin_cpu_is("amd") && __builtin_cpu_supports("avx512vp2intersect"))
#else
#define $_PREFERS_SCALAR 0
#endif
#endif
)C";

/// The product modulo E: for X^n - lambda, and for any other E.
inline constexpr std::string_view kBinomialTemplate = R"C(/* X^n = lambda modulo E. */
static const int64_t $_lambda = @lambda@;

/* c = a * b mod E. A square takes each pair of coefficients once. */
$_INLINE void $_multiply($_wide *c, const int64_t *a, const int64_t *b, int square) {
  $_UNROLL for (int j = 0; j < $_n; j++) {
    $_wide sum = 0;
    $_UNROLL for (int i = 0; i < $_n; i++) {
      const int k = i <= j ? j - i : $_n + j - i;
      if (square && i > k) continue;
      sum += $_product(square && i < k ? 2 * a[i] : a[i], i <= j ? b[k] : $_lambda * b[k]);
    }
    c[j] = sum;
  }
}
)C";

inline constexpr std::string_view kFoldedTemplate =
    R"C(/* c = a * b mod E. A square takes each pair of coefficients once. */
$_INLINE void $_multiply($_wide *c, const int64_t *a, const int64_t *b, int square) {
  $_wide plain[2 * $_n - 1] = {0};
  $_UNROLL for (int i = 0; i < $_n; i++) {
    $_UNROLL for (int k = 0; k < $_n; k++) {
      if (square && i > k) continue;
      plain[i + k] += $_product(square && i < k ? 2 * a[i] : a[i], b[k]);
    }
  }
  $_UNROLL for (int k = 2 * $_n - 2; k >= $_n; k--) {
@folds@
  }
  $_UNROLL for (int j = 0; j < $_n; j++) c[j] = plain[j];
}
)C";

/// mul and sqr from the portable code alone.
inline constexpr std::string_view kPortableTemplate =
    R"C(void $_mul($_element *r, const $_element *a, const $_element *b) {
  $_wide c[$_n];
  $_UNLESS(a->excess < $_max_factor_magnitude && b->excess < $_max_factor_magnitude, $_mul);
  r->excess = 0;
@call_mul@  $_multiply(c, a->c, b->c, 0);
  $_divide(r, c);
}

void $_sqr($_element *r, const $_element *a) {
  const $_element *b = a;
  $_wide c[$_n];
  $_UNLESS(a->excess < $_max_factor_magnitude, $_mul);
  r->excess = 0;
@call_sqr@  $_multiply(c, a->c, a->c, 1);
  $_divide(r, c);
}
)C";

}  // namespace pmns::cli
