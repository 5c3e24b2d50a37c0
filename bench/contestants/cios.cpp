// Coarsely integrated operand scanning: Algorithms 3 and 4 of the EdMSM paper,
// with the final subtraction that they leave out. Operands and results are below p.
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"
#include "bench/contestants/limbs.hpp"

namespace pmns::bench {
namespace {

__extension__ using Wide = unsigned __int128;

constexpr std::size_t kMostUnrolledLimbs = 9;

struct Modulus {
  Limbs p;
  mp_limb_t negated_inverse;
};

using Kernel = void (*)(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b, const Modulus& m);

// Returns the low word of x * y + addend + carry, and leaves the high word in `carry`.
inline mp_limb_t multiply_add(mp_limb_t x, mp_limb_t y, mp_limb_t addend, mp_limb_t& carry) {
  const Wide product = static_cast<Wide>(x) * y;
  auto low = static_cast<mp_limb_t>(product), high = static_cast<mp_limb_t>(product >> 64);
  high += __builtin_add_overflow(low, addend, &low);
  high += __builtin_add_overflow(low, carry, &low);
  carry = high;
  return low;
}

// With kNoCarry the running sum is below 2p < 2^(64n), so it needs no word above its n.
template <bool kNoCarry, std::size_t kN>
void unrolled(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b, const Modulus& m) {
  const mp_limb_t* p = m.p.data();
  std::array<mp_limb_t, kN> t{};
  mp_limb_t top = 0;
  for (std::size_t i = 0; i < kN; ++i) {
    mp_limb_t product_carry = 0, reduction_carry = 0;
    const mp_limb_t low = multiply_add(a[0], b[i], t[0], product_carry);
    const mp_limb_t q = low * m.negated_inverse;
    multiply_add(q, p[0], low, reduction_carry);
#pragma GCC unroll 16
    for (std::size_t j = 1; j < kN; ++j) {
      const mp_limb_t word = multiply_add(a[j], b[i], t[j], product_carry);
      t[j - 1] = multiply_add(q, p[j], word, reduction_carry);
    }
    const Wide sum = static_cast<Wide>(product_carry) + reduction_carry + top;
    t[kN - 1] = static_cast<mp_limb_t>(sum);
    if constexpr (!kNoCarry) top = static_cast<mp_limb_t>(sum >> 64);
  }
  std::array<mp_limb_t, kN> difference;
  mp_limb_t borrow = 0;
#pragma GCC unroll 16
  for (std::size_t j = 0; j < kN; ++j) {
    const bool under = __builtin_sub_overflow(t[j], p[j], &difference[j]);
    borrow = under | __builtin_sub_overflow(difference[j], borrow, &difference[j]);
  }
#pragma GCC unroll 16
  for (std::size_t j = 0; j < kN; ++j) r[j] = borrow > top ? t[j] : difference[j];
}

// t += x * y over n words. Returns the carry.
using RowKernel = mp_limb_t (*)(mp_ptr t, mp_srcptr x, mp_size_t n, mp_limb_t y);

#if defined(__x86_64__)
bool has_adx() {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx);
  return (ebx & bit_ADX) != 0 && (ebx & bit_BMI2) != 0;
}

// Two carry chains at once, which compilers do not write and some builds of GMP do not use.
// The loop counts with lea and jrcxz because they keep both flags.
mp_limb_t adx_row(mp_ptr t, mp_srcptr x, mp_size_t n, mp_limb_t y) {
  mp_limb_t carry = 0, low = 0, high = 0;
  for (; n % 4 != 0; --n, ++t) *t = multiply_add(*x++, y, *t, carry);
  if (n == 0) return carry;
  asm volatile(R"(
      xor %k[low], %k[low]
    1:
      .irp at, 0, 16
        mulx \at(%[x]), %[low], %[high]
        adcx %[carry], %[low]
        adox \at(%[t]), %[low]
        mov %[low], \at(%[t])
        mulx \at+8(%[x]), %[low], %[carry]
        adcx %[high], %[low]
        adox \at+8(%[t]), %[low]
        mov %[low], \at+8(%[t])
      .endr
      lea 32(%[x]), %[x]
      lea 32(%[t]), %[t]
      lea -4(%[n]), %[n]
      jrcxz 2f
      jmp 1b
    2:
      adcx %[n], %[carry]
      adox %[n], %[carry])"
               : [t] "+&r"(t), [x] "+&r"(x), [n] "+&c"(n), [carry] "+&r"(carry), [low] "=&r"(low),
                 [high] "=&r"(high)
               : "d"(y)
               : "cc", "memory");
  return carry;
}
#endif

// The same steps for any n, a row at a time, with a sliding window in place of the shift.
template <bool kNoCarry, RowKernel kAddRow>
void by_rows(mp_limb_t* r, const mp_limb_t* a, const mp_limb_t* b, const Modulus& m) {
  const auto n = static_cast<mp_size_t>(m.p.size());
  Product words;
  mp_limb_t* t = words.data();
  std::fill_n(t, n, 0);
  mp_limb_t top = 0;
  for (mp_size_t i = 0; i < n; ++i, ++t) {
    Wide sum = kAddRow(t, a, n, b[i]);
    sum += kAddRow(t, m.p.data(), n, t[0] * m.negated_inverse);
    sum += top;
    t[n] = static_cast<mp_limb_t>(sum);
    if constexpr (!kNoCarry) top = static_cast<mp_limb_t>(sum >> 64);
  }
  if (top != 0 || mpn_cmp(t, m.p.data(), n) >= 0) {
    mpn_sub_n(r, t, m.p.data(), n);
  } else {
    mpn_copyi(r, t, n);
  }
}

class Cios {
 public:
  Cios(const mpz_class& p, Kernel kernel)
      : p_(p), m_{to_limbs(p, mpz_size(p.get_mpz_t())), negated_inverse(p)}, kernel_(kernel) {}

  [[nodiscard]] Limbs from_integer(const mpz_class& x) const {
    return to_limbs((x << (GMP_NUMB_BITS * m_.p.size())) % p_, m_.p.size());
  }

  [[nodiscard]] mpz_class to_integer(Limbs a) const {
    mul(a, a, to_limbs(1, a.size()));
    return from_limbs(a);
  }

  void mul(Limbs& r, const Limbs& a, const Limbs& b) const {
    kernel_(r.data(), a.data(), b.data(), m_);
  }

 private:
  mpz_class p_;
  Modulus m_;
  Kernel kernel_;
};

template <bool kNoCarry, std::size_t... kIndex>
std::unique_ptr<Contestant> best_form(const Operands& operands, std::index_sequence<kIndex...>) {
  constexpr std::array<Kernel, sizeof...(kIndex)> kUnrolled = {unrolled<kNoCarry, kIndex + 1>...};
  std::vector<Maker> forms;
  const auto enter = [&](Kernel kernel) {
    forms.emplace_back([kernel](const Operands& given) {
      return arithmetic_chain(Cios(given.modulus, kernel), given);
    });
  };
  enter(by_rows<kNoCarry, mpn_addmul_1>);
#if defined(__x86_64__)
  if (has_adx()) enter(by_rows<kNoCarry, adx_row>);
#endif
  const std::size_t n = mpz_size(operands.modulus.get_mpz_t());
  if (n <= kUnrolled.size()) enter(kUnrolled[n - 1]);
  return fastest_of(forms, operands);
}

}  // namespace

std::unique_ptr<Contestant> cios(const Operands& operands) {
  return best_form<false>(operands, std::make_index_sequence<kMostUnrolledLimbs>());
}

std::unique_ptr<Contestant> cios_no_carry(const Operands& operands) {
  return best_form<true>(operands, std::make_index_sequence<kMostUnrolledLimbs>());
}

std::string no_carry_obstacle(const mpz_class& modulus) {
  const mp_limb_t top = to_limbs(modulus, mpz_size(modulus.get_mpz_t())).back();
  return top <= (mp_limb_t{1} << 63) - 2 ? "" : "needs a top word of at most 2^63 - 2";
}

}  // namespace pmns::bench
