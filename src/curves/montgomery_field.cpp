// Montgomery's form on GMP's limbs, for a prime that has no PMNS at hand. Elements are always
// below p, whatever their magnitudes. It calls only those functions of GMP that are silent on their
// operands.
#include <array>
#include <cassert>

#include "curves/coding.hpp"
#include "curves/tables.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"

namespace pmns::detail::curves {
namespace {

using Element = std::array<mp_limb_t, kMaxRecordWords>;
using Wide = std::array<mp_limb_t, 2 * std::size_t{kMaxRecordWords}>;

struct Modulus {
  Element limbs;
  mp_limb_t inverse;  // -1/p mod 2^64
};

struct MontgomeryField : OneLane<0> {
  static constexpr int kCapacity = kMaxRecordWords;

  static const Modulus& modulus(const Context& c) {
    return *static_cast<const Modulus*>(c.modulus);
  }
  static mp_limb_t* limbs(Word* x) { return reinterpret_cast<mp_limb_t*>(x); }
  static const mp_limb_t* limbs(const Word* x) { return reinterpret_cast<const mp_limb_t*>(x); }

  // r = a + b, which is below 2p, modulo p.
  static void add_limbs(const Context& c, Word* r, const mp_limb_t* a, const mp_limb_t* b) {
    const mp_limb_t* p = modulus(c).limbs.data();
    const mp_limb_t carry = mpn_add_n(limbs(r), a, b, c.size);
    const mp_limb_t borrow = mpn_sub_n(limbs(r), limbs(r), p, c.size);
    mpn_cnd_add_n(borrow ^ carry, limbs(r), limbs(r), p, c.size);
  }

  // Each row's carry waits in the limb that the row cleared.
  static void reduce(const Context& c, Word* r, Wide& product) {
    const Modulus& p = modulus(c);
    for (std::size_t i = 0; i < index(c.size); ++i) {
      product[i] = mpn_addmul_1(&product[i], p.limbs.data(), c.size, product[i] * p.inverse);
    }
    add_limbs(c, r, product.data(), product.data() + c.size);
  }

  [[gnu::noinline]] static void product(const Context& c, Word* r, const Word* a, const Word* b) {
    Wide wide;
    Wide scratch;
    if (a == b) {
      mpn_sec_sqr(wide.data(), limbs(a), c.size, scratch.data());
    } else {
      mpn_sec_mul(wide.data(), limbs(a), c.size, limbs(b), c.size, scratch.data());
    }
    reduce(c, r, wide);
  }
  template <int A, int B>
  static void mul(const Context& c, Word* r, const Word* a, const Word* b) {
    product(c, r, a, b);
  }
  template <int A>
  static void sqr(const Context& c, Word* r, const Word* a) {
    product(c, r, a, a);
  }

  [[gnu::noinline]] static void add(const Context& c, Word* r, const Word* a, const Word* b) {
    add_limbs(c, r, limbs(a), limbs(b));
  }
  [[gnu::noinline]] static void subtract(const Context& c, Word* r, const Word* a, const Word* b) {
    const mp_limb_t borrow = mpn_sub_n(limbs(r), limbs(a), limbs(b), c.size);
    mpn_cnd_add_n(borrow, limbs(r), limbs(r), modulus(c).limbs.data(), c.size);
  }
  template <int B>
  static void sub(const Context& c, Word* r, const Word* a, const Word* b) {
    subtract(c, r, a, b);
  }
};

constexpr Kernels kKernels = kernels_of<MontgomeryField>();

class MontgomeryCoding final : public Coding {
 public:
  MontgomeryCoding(const mpz_class& p, int size)
      : Coding(
            p, kKernels,
            {.modulus = &constants_, .size = size, .constants = nullptr, .shape = Shape::general},
            size, formatted("Montgomery, {} limb{}", size, size == 1 ? "" : "s")),
        radix_squared_(limbs_of(modulo(power_of_two(128 * size), p), limbs())) {
    assert(index(static_cast<int>(mpn_sec_mul_itch(size, size) + mpn_sec_sqr_itch(size))) <=
           Wide().size());
    std::ranges::copy(limbs_in_place(p), constants_.limbs.begin());
    constants_.inverse = -static_cast<mp_limb_t>(inverse_of_odd(low_words(p)));
  }

  void encode(Word* record, std::span<const mp_limb_t> x) const override {
    mul(record, reinterpret_cast<const Word*>(x.data()),
        reinterpret_cast<const Word*>(radix_squared_.data()));
  }

  void decode(std::span<mp_limb_t> x, const Word* record) const override {
    Wide wide{};
    std::copy_n(MontgomeryField::limbs(record), limbs(), wide.begin());
    MontgomeryField::reduce(context(), reinterpret_cast<Word*>(x.data()), wide);
  }

 private:
  Modulus constants_{};
  Limbs radix_squared_;
};

}  // namespace

SharedCoding montgomery_coding(const mpz_class& modulus) {
  return std::make_shared<MontgomeryCoding>(modulus,
                                            static_cast<int>(mpz_size(modulus.get_mpz_t())));
}

}  // namespace pmns::detail::curves
