// Arithmetic on GMP's limbs, for what no vector kernel serves better.
//
// An element is a value in [0, n): in Montgomery's form for an odd n, and plain for an even one.
// A loose sum has one more limb, and is in two's complement.
// Only those functions of GMP are used that its own mpn_sec_powm relies on for constant time.
#include "integer/methods.hpp"
#include "support/division.hpp"

namespace pmns::detail {
namespace {

// Scratch limbs that a product takes from the stack: enough for kMaxFieldBits.
constexpr std::size_t kStackLimbs = 4096;

template <bool Subtract, bool LooseA, bool LooseB>
void add_limbs(Word* r, const Word* a, const Word* b, int size, int /*shift*/) {
  const Word x = LooseA ? a[size] : 0;
  const Word y = LooseB ? b[size] : 0;
  r[size] = Subtract
                ? x - y - static_cast<Word>(mpn_sub_n(as_limbs(r), as_limbs(a), as_limbs(b), size))
                : x + y + static_cast<Word>(mpn_add_n(as_limbs(r), as_limbs(a), as_limbs(b), size));
}

constexpr LooseKernels kLooseLimbs = {
    {{{add_limbs<false, false, false>, add_limbs<false, false, true>},
      {add_limbs<false, true, false>, add_limbs<false, true, true>}},
     {{add_limbs<true, false, false>, add_limbs<true, false, true>},
      {add_limbs<true, true, false>, add_limbs<true, true, true>}}}};

class LimbsBackend final : public Backend {
 public:
  LimbsBackend(const mpz_class& n, const Features& features)
      : Backend(kLimbs.spec, n, features),
        n_(divisor().limbs().data()),
        size_(static_cast<mp_size_t>(modulus_limbs())),
        odd_(mpz_odd_p(n.get_mpz_t()) != 0),
        negated_inverse_(odd_ ? -static_cast<mp_limb_t>(inverse_of_odd(n_[0])) : 0),
        leading_limb_(std::max(bit_length(n) - NearQuotient::kBits, 0) / 64),
        quotient_(divisor(), 64 * leading_limb_),
        scratch_limbs_(static_cast<std::size_t>(
            2 * size_ + std::max(mpn_sec_mul_itch(size_, size_), mpn_sec_sqr_itch(size_)))) {
    const auto size = static_cast<int>(size_);
    const int words = round_up(size, kLine);
    // A scan reads `size` limbs at about 8 for each of the 2 size^2 limb products of a `mul`.
    set_traits({.element_words = words,
                .max_magnitude = kCountedTerms,
                .loose = {NearQuotient::kMost, round_up(size + 1, kLine), kLooseLimbs, size},
                .dot = {Word{1} << 60, 2 * size + 1},
                .sqr_cost = 800,
                .quick = {.scan_cost = kMulCost / 16 / words + 1}});
    radix_squared_ = divisor()(limbs_of_power_of_two(odd_ ? 128 * modulus_limbs() : 0));
    set_one(element(Limbs{1}));
  }

  void mul(Word* r, const Word* a, const Word* b) const override {
    reduce_wide(as_limbs(r), [&](mp_limb_t* wide) {
      mpn_sec_mul(wide, as_limbs(a), size_, as_limbs(b), size_, wide + 2 * size_);
    });
  }

  void sqr(Word* r, const Word* a) const override {
    reduce_wide(as_limbs(r),
                [&](mp_limb_t* wide) { mpn_sec_sqr(wide, as_limbs(a), size_, wide + 2 * size_); });
  }

  void combine(Word* r, const Word* a, const Word* b, bool subtract) const override {
    if (subtract) {
      mpn_cnd_add_n(mpn_sub_n(as_limbs(r), as_limbs(a), as_limbs(b), size_), as_limbs(r),
                    as_limbs(r), n_, size_);
    } else {
      subtract_excess(as_limbs(r), mpn_add_n(as_limbs(r), as_limbs(a), as_limbs(b), size_));
    }
  }

  [[nodiscard]] DirectKernels direct() const override {
    DirectKernels kernels = Backend::direct();
    kernels.operand_words = static_cast<int>(size_);
    return kernels;
  }

  // The quotient may be negative, so magnitude * n is added first. What is left is within n.
  void settle(Word* r, const Word* a, Word magnitude) const override {
    const Word q = quotient_((Int128{a[leading_limb_ + 1]} << 64) + as_limbs(a)[leading_limb_]);
    mp_limb_t top = as_limbs(a)[size_];
    copy(r, a);
    top += mpn_addmul_1(as_limbs(r), n_, size_, static_cast<mp_limb_t>(magnitude));
    top -= mpn_submul_1(as_limbs(r), n_, size_, static_cast<mp_limb_t>(magnitude + q));
    mpn_cnd_add_n(top & 1, as_limbs(r), as_limbs(r), n_, size_);
  }

  void add_products(Word* sum, Factors a, Factors b) const override {
    Limbs wide(scratch_limbs_);
    for (std::size_t i = 0; i < a.size(); ++i) {
      mpn_sec_mul(wide.data(), as_limbs(a[i]), size_, as_limbs(b[i]), size_,
                  wide.data() + 2 * size_);
      as_limbs(sum)[2 * size_] += mpn_add_n(as_limbs(sum), as_limbs(sum), wide.data(), 2 * size_);
    }
  }

  // The sum is below 2^60 n^2, so its top limbs as long as n are below n.
  Word reduce_products(Word* r, Word* sum, Word /*weight*/) const override {
    divisor().reduce({as_limbs(sum) + size_, modulus_limbs() + 1});
    reduce_wide(as_limbs(r), [&](mp_limb_t* wide) { std::copy_n(as_limbs(sum), 2 * size_, wide); });
    return 1;
  }

  void from_limbs(Word* r, Limbs x) const override {
    mul(r, reinterpret_cast<const Word*>(x.data()),
        reinterpret_cast<const Word*>(radix_squared_.data()));
  }

  [[nodiscard]] Limbs to_limbs(const Word* a) const override {
    Limbs x(as_limbs(a), as_limbs(a) + size_);
    if (!odd_) return x;
    reduce_wide(x.data(), [&](mp_limb_t* wide) {
      std::fill_n(std::copy(x.begin(), x.end(), wide), size_, 0);
    });
    return x;
  }

 private:
  // From r + carry * 2^(64 size), which is below 2n.
  void subtract_excess(mp_limb_t* r, mp_limb_t carry) const {
    mpn_cnd_add_n(mpn_sub_n(r, r, n_, size_) ^ carry, r, r, n_, size_);
  }

  // Reduces the 2 size limbs that `fill` writes. They are below n * 2^(64 size).
  template <class Fill>
  void reduce_wide(mp_limb_t* r, Fill fill) const {
    Limbs heap(scratch_limbs_ > kStackLimbs ? scratch_limbs_ : 0);
    auto* wide = heap.empty()
                     ? static_cast<mp_limb_t*>(__builtin_alloca(scratch_limbs_ * sizeof(mp_limb_t)))
                     : heap.data();
    fill(wide);
    if (odd_) {
      // Each step clears a limb, which then keeps that step's carry.
      for (mp_size_t i = 0; i < size_; ++i) {
        wide[i] = mpn_addmul_1(wide + i, n_, size_, wide[i] * negated_inverse_);
      }
      subtract_excess(r, mpn_add_n(r, wide + size_, wide, size_));
    } else {
      divisor().reduce({wide, 2 * modulus_limbs()});
      std::copy_n(wide, size_, r);
    }
  }

  const mp_limb_t* n_;
  mp_size_t size_;
  bool odd_;
  mp_limb_t negated_inverse_;
  int leading_limb_;  // This limb of a loose sum and the next give its quotient.
  NearQuotient quotient_;
  std::size_t scratch_limbs_;
  Limbs radix_squared_;
};

}  // namespace

const IntegerMethod kLimbs = {
    {Method::limbs, "limbs", Kind::integer, kMaxFieldBits},
    [](const mpz_class& modulus, const BackendOptions& options) {
      return Attempt{std::make_unique<LimbsBackend>(modulus, options.features)};
    }};

}  // namespace pmns::detail
