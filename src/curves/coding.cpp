#include "curves/coding.hpp"

#include <array>

#include "math/gcd.hpp"
#include "support/division.hpp"

namespace pmns::detail::curves {

Coding::Coding(mpz_class modulus, const Kernels& kernels, const Context& context, int record_words,
               std::string name)
    : modulus_(std::move(modulus)),
      kernels_(kernels),
      context_(context),
      record_words_(record_words),
      name_(std::move(name)) {}

void Coding::encode_integer(Word* record, const mpz_class& x) const {
  std::array<mp_limb_t, kMaxRecordWords> padded{};
  std::ranges::copy(limbs_in_place(x), padded.begin());
  encode(record, std::span(padded).first(limbs()));
}

mpz_class Coding::decode_integer(const Word* record) const {
  mpz_class x;
  const auto count = static_cast<mp_size_t>(limbs());
  decode({mpz_limbs_write(x.get_mpz_t(), count), limbs()}, record);
  mpz_limbs_finish(x.get_mpz_t(), count);
  return x;
}

void Coding::invert(Word* r, const Word* a) const {
  Limbs x(limbs());
  decode(x, a);
  encode(r, invert_modulo(x, limbs_in_place(modulus_)).value);
}

Limbs reduced(std::span<const mp_limb_t> x, const mpz_class& modulus) {
  return Divisor(limbs_in_place(modulus))(x);
}

}  // namespace pmns::detail::curves
