#include "integer/methods.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {

namespace {

// The sizes from which twin multiplies faster than limbs, whose even moduli cost twice its odd
// ones. The cut-offs of this file come from the commands under "Cut-offs" in
// docs/internals/tuning.md.
std::size_t twin_from_bits(const Features& features, bool odd) {
  if (features.avx2) return odd ? 897 : 577;
  return odd ? 2945 : 1153;
}

// The same for a power, where a factor in common with twin's radices forced a longer transform.
std::size_t stretched_twin_from_bits(const Features& features) {
  return features.avx512 ? 3840 : features.avx2 ? 4992 : kMaxFieldBits + 1;
}

// mont29 beats limbs from 257 bits. On AVX-512, where twin gains the more, its last size is an
// estimate.
bool suits_mont29(const Features& features, std::size_t bits) {
  return features.avx2 && bits > 256 &&
         bits <= (features.avx512 ? 1620 : index(kMont29.spec.max_bits));
}

// From this size of an odd modulus, and this length of the exponent, a power pays for its set-up.
struct Payback {
  std::size_t modulus_bits;
  std::size_t exponent_bits;
};

// The largest modulus comes first.
constexpr std::array<Payback, 4> kWithIfma = {{{4159, 24}, {1024, 16}, {640, 48}, {512, 192}}};
constexpr std::array<Payback, 5> kWithAvx512 = {
    {{3072, 24}, {1920, 48}, {1621, 96}, {1024, 32}, {640, 128}}};
constexpr std::array<Payback, 7> kWithAvx2 = {
    {{4096, 32}, {2560, 64}, {2085, 256}, {1024, 24}, {768, 64}, {640, 96}, {512, 512}}};
constexpr std::array<Payback, 1> kPortable = {{{12288, 128}}};

std::span<const Payback> paybacks(const Features& features) {
  if (features.ifma) return kWithIfma;
  if (features.avx512) return kWithAvx512;
  if (features.avx2) return kWithAvx2;
  return kPortable;
}

// GMP's product and division, which are not constant time.
class GmpDivision final : public Backend {
 public:
  explicit GmpDivision(const mpz_class& n) : Backend(kSpec, n, {}) {
    set_traits({.element_words = round_up(static_cast<int>(modulus_limbs()), kLine)});
    set_one(element(Limbs{1}));
  }

  void mul(Word* r, const Word* a, const Word* b) const override {
    const Limbs& n = divisor().limbs();
    Limbs wide(3 * n.size() + 1);
    mpn_mul_n(wide.data(), as_limbs(a), as_limbs(b), std::ssize(n));
    mpn_tdiv_qr(&wide[2 * n.size()], as_limbs(r), 0, wide.data(), 2 * std::ssize(n), n.data(),
                std::ssize(n));
  }
  void from_limbs(Word* r, Limbs x) const override { std::ranges::copy(divisor()(x), as_limbs(r)); }
  [[nodiscard]] Limbs to_limbs(const Word* a) const override {
    return {as_limbs(a), as_limbs(a) + modulus_limbs()};
  }

 private:
  static constexpr MethodSpec kSpec{Method::limbs, "gmp", Kind::integer, 0};
};

}  // namespace

std::unique_ptr<Backend> fastest_backend(const mpz_class& modulus, const BackendOptions& options) {
  const DefaultRounding rounding;
  const std::size_t bits = mpz_sizeinbase(modulus.get_mpz_t(), 2);
  const bool odd = mpz_odd_p(modulus.get_mpz_t()) != 0;
  if (options.features.ifma && odd && bits <= index(kMont52.spec.max_bits)) {
    return kMont52.make(modulus, options).backend;
  }
  if (odd && suits_mont29(options.features, bits)) return kMont29.make(modulus, options).backend;
  if (bits >= twin_from_bits(options.features, odd) && bits <= index(kTwin.spec.max_bits)) {
    if (auto backend = kTwin.make(modulus, options).backend) return backend;
  }
  return kLimbs.make(modulus, options).backend;
}

std::unique_ptr<Backend> secret_backend(const mpz_class& modulus) {
  return fastest_backend(Wiped<mpz_class>(abs(modulus)), {.set_up = Timing::constant});
}

// For constant time, limbs does without Karatsuba's method.
std::unique_ptr<Backend> public_backend(const mpz_class& modulus) {
  auto backend = bit_length(modulus) <= kMaxFieldBits ? fastest_backend(modulus, {}) : nullptr;
  if (backend && (&backend->spec() != &kLimbs.spec || bit_length(modulus) < 8192)) return backend;
  return std::make_unique<GmpDivision>(modulus);
}

bool pays_for_a_backend(std::size_t modulus_bits, std::size_t exponent_bits) {
  const auto rows = paybacks(usable_features());
  const auto row =
      std::ranges::find_if(rows, [&](auto& r) { return modulus_bits >= r.modulus_bits; });
  return row != rows.end() && exponent_bits >= row->exponent_bits && modulus_bits <= kMaxFieldBits;
}

std::unique_ptr<Backend> backend_that_beats_gmp(const mpz_class& modulus,
                                                std::size_t exponent_bits) {
  const Features features = usable_features();
  const std::size_t bits = mpz_sizeinbase(modulus.get_mpz_t(), 2);
  if (!pays_for_a_backend(bits, exponent_bits)) return nullptr;
  auto backend = fastest_backend(modulus, {features});
  // A digit of twin holds 11 bits of the modulus or more, unless its transform is stretched.
  const bool stretched =
      &backend->spec() == &kTwin.spec && 11 * index(backend->traits().element_words) > bits;
  if (&backend->spec() == &kLimbs.spec ||
      (stretched && bits < stretched_twin_from_bits(features))) {
    return nullptr;
  }
  return backend;
}

}  // namespace pmns::detail
