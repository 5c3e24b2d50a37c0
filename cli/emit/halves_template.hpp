// The AVX2 form of src/red64/halves.hpp, in the notation of templates.hpp.
#pragma once
#include <string_view>

namespace pmns::cli {

inline constexpr std::string_view kHalvesTemplate =
    R"C(/* The same product in AVX2 lanes, for a CPU that has them. Define $_PORTABLE to leave it out.
 *
 * The division by 2^64 is exact, so it is enough to know c + q * G to within 2^63. Words are cut in
 * halves, and the products of two low halves are left out. */
#if defined(__x86_64__) && !defined($_PORTABLE)
#include <immintrin.h>

#define $_AVX2 __attribute__((target("avx2")))

typedef int64_t $_words __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint64_t $_bits __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint32_t $_halves __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint32_t $_half __attribute__((may_alias));

/* A last coefficient that would have a vector to itself goes to the idle scalar units. */
enum { $_has_last = $_n % 4 == 1, $_vectors = ($_n + 2) / 4 };

/* The rows of -1 / G, and those of G as high * 2^29 + low. */
static const $_bits $_inverse_rows[$_n][$_vectors] __attribute__((aligned(32))) = @inverse_rows@;
static const $_words $_high_rows[$_n][$_vectors] __attribute__((aligned(32))) = @high_rows@;
static const $_words $_low_rows[$_n][$_vectors] __attribute__((aligned(32))) = @low_rows@;
/* (2^31 * the sum of a column of G + 2^63) / 2^32 */
static const $_words $_bias[$_vectors] __attribute__((aligned(32))) = @bias@;

/* The vector that starts `shift` lanes before `high`, which follows `low`. */
$_INLINE $_AVX2 $_bits $_window($_bits low, $_bits high, int shift) {
  const __m256i middle = _mm256_permute2x128_si256((__m256i)low, (__m256i)high, 0x21);
  if (shift == 1) return ($_bits)_mm256_alignr_epi8((__m256i)high, middle, 8);
  if (shift == 3) return ($_bits)_mm256_alignr_epi8(middle, (__m256i)low, 8);
  return shift == 2 ? ($_bits)middle : high;
}

/* Vector j of X^i * b mod E, where t holds lambda * b and then b. */
$_INLINE $_AVX2 $_bits $_row(const $_bits *t, int i, int j) {
  const int at = $_vectors + j - i / 4;
  return $_window(t[at > 0 ? at - 1 : 0], t[at], i % 4);
}

/* x = high * 2^30 + low, with the signed halves in the upper and lower 32 bits. */
$_INLINE $_AVX2 $_bits $_cut($_bits x) {
  const $_bits half = {1u << 29, 1u << 29, 1u << 29, 1u << 29};
  const $_bits both = ((x + half) >> 30 << 32) | ((x + half) & 0x3fffffff);
  return ($_bits)(($_halves)both - ($_halves)half);
}

/* Left to itself, a compiler makes all the products first, and spills them. */
#define $_ACCUMULATE(sum, x) do { (sum) += (x); __asm__("" : "+x"(sum)); } while (0)
/* A broadcast from memory is the cheapest. */
#define $_IN_MEMORY(x) __asm__("" : "+m"(x))

/* A sum of products modulo 2^64. One product of 32-bit lanes gives both cross terms. */
typedef struct {
  $_bits low;
  $_halves cross;
} $_low_sum;

$_INLINE $_AVX2 void $_add_low($_low_sum *sum, int64_t x, $_bits y) {
  const __m256i factor = _mm256_set1_epi64x(x);
  $_ACCUMULATE(sum->low, ($_bits)_mm256_mul_epu32(factor, (__m256i)y));
  $_ACCUMULATE(sum->cross, ($_halves)_mm256_shuffle_epi32(factor, 0xb1) * ($_halves)y);
}

$_INLINE $_AVX2 $_bits $_low_total($_low_sum sum) {
  return sum.low + (($_bits)sum.cross << 32) + (($_bits)sum.cross & 0xffffffff00000000u);
}

typedef struct {
  $_bits high_high, high_low, low_high;
} $_high_sum;

$_INLINE $_AVX2 void $_add_high($_high_sum *sum, const int64_t *x, $_bits y_high, $_bits y_low) {
  const __m256i x_low = _mm256_set1_epi32((int)((const $_half *)x)[0]);
  const __m256i x_high = _mm256_set1_epi32((int)((const $_half *)x)[1]);
  $_ACCUMULATE(sum->high_high, ($_bits)_mm256_mul_epi32(x_high, (__m256i)y_high));
  $_ACCUMULATE(sum->high_low, ($_bits)_mm256_mul_epi32(x_high, (__m256i)y_low));
  $_ACCUMULATE(sum->low_high, ($_bits)_mm256_mul_epi32(x_low, (__m256i)y_high));
}

#define $_EACH_VECTOR $_UNROLL for (int j = 0; j < $_vectors; j++)
#define $_EACH_ROW $_UNROLL for (int i = 0; i < $_n; i++)

static $_AVX2 void $_mul_avx2(int64_t *r, const int64_t *a, const int64_t *b) {
  enum { last = $_n - 1, room = 4 * $_vectors + 4 };
  const int64_t flip = (int64_t)1 << 31; /* The halves of q ^ flip give high * 2^32 + low + 2^31. */
  const $_bits *x = (const $_bits *)a;
  const $_bits *y = (const $_bits *)b;
  int64_t c_low[room] __attribute__((aligned(32)));
  int64_t a_cut[room] __attribute__((aligned(32)));
  int64_t q[room] __attribute__((aligned(32)));
  $_bits t[2 * $_vectors];
  $_words rest[$_vectors];
  $_low_sum product[$_vectors] = {0}, quotient[$_vectors] = {0};
  $_high_sum c[$_vectors] = {0}, s[$_vectors] = {0};
  $_wide c_last = 0;
  uint64_t q_last = 0;

  $_EACH_VECTOR {
    const int end = j + $_has_last;
    const $_bits high = end < $_vectors ? y[end] : ($_bits)_mm256_set1_epi64x(b[last]);
    t[j] = $_window(y[end > 0 ? end - 1 : 0], high, -$_n & 3) * (uint64_t)$_lambda;
    t[$_vectors + j] = y[j];
  }

  /* The low words of c = a * b mod E */
  $_EACH_ROW {
    $_EACH_VECTOR $_add_low(&product[j], a[i], $_row(t, i, j));
    if ($_has_last) c_last += $_product(a[i], b[last - i]);
  }
  $_EACH_VECTOR {
    (($_bits *)c_low)[j] = $_low_total(product[j]);
    (($_bits *)a_cut)[j] = $_cut(x[j]);
  }
  if ($_has_last) {
    c_low[last] = (int64_t)c_last;
    a_cut[last] = (int64_t)$_cut(($_bits)_mm256_set1_epi64x(a[last]))[0];
  }
  $_IN_MEMORY(c_low);
  $_IN_MEMORY(a_cut);

  /* q = -c / G modulo 2^64 */
  $_EACH_ROW {
    $_EACH_VECTOR $_add_low(&quotient[j], c_low[i], $_inverse_rows[i][j]);
    if ($_has_last) q_last += (uint64_t)c_low[i] * $_inverse[last][i];
  }
  $_EACH_VECTOR (($_words *)q)[j] = ($_words)$_low_total(quotient[j]) ^ flip;
  if ($_has_last) q[last] = (int64_t)q_last ^ flip;
  $_IN_MEMORY(q);

  /* The high part of c, as s.high_high * 2^61 + rest * 2^32 */
  $_UNROLL for (int j = 0; j < 2 * $_vectors; j++) t[j] = $_cut(t[j]);
  $_EACH_ROW {
    $_EACH_VECTOR $_add_high(&c[j], a_cut + i, $_row(t, i, j) >> 32, $_row(t, i, j));
  }
  $_EACH_VECTOR {
    const $_words sum = (($_words)c[j].high_low >> 2) + (($_words)c[j].low_high >> 2) +
                        ($_words)((c[j].high_high & 1) << 28) + $_bias[j];
    s[j].high_high = ($_bits)((($_words)c[j].high_high >> 1) + (sum >> 29));
    rest[j] = sum & 0x1fffffff;
  }

  /* r = (c + q * G) / 2^64 */
  $_EACH_ROW {
    $_EACH_VECTOR {
      $_add_high(&s[j], q + i, ($_bits)$_high_rows[i][j], ($_bits)$_low_rows[i][j]);
    }
    if ($_has_last) c_last += $_product(q[i] ^ flip, $_basis[last][i]@unscale@);
  }
  $_EACH_VECTOR {
    const $_words sum = rest[j] + ($_words)s[j].high_low + (($_words)s[j].low_high >> 3);
    (($_words *)r)[j] = ($_words)(s[j].high_high + ($_bits)(sum >> 29)) >> 3;
  }
  if ($_has_last) r[last] = (int64_t)(c_last >> 64);
}
#endif

)C";

}  // namespace pmns::cli
