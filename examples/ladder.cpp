// A secret multiple of a point modulo a CSIDH prime, in constant time, checked against the affine
// formulas on GMP. The point need not lie on the curve: x alone also serves its twist.
#include "ladder.hpp"

#include <pmns/generate.hpp>

#include "common.hpp"

namespace {

constexpr int kScalarBits = 256;

// On B y^2 = x^3 + A x^2 + x, with the B for which (x, 1) is a point.
mpz_class affine_multiple(const mpz_class& x, const mpz_class& k, const mpz_class& p) {
  const mpz_class a = 4 * example::kA24 + 2, b = ((x + a) * x + 1) * x % p;
  mpz_class u = x, v = 1;
  const auto follow = [&](const mpz_class& rise, const mpz_class& run, const mpz_class& other) {
    const mpz_class slope = rise * example::gmp_powm(run, -1, p) % p;
    const mpz_class next = (b * slope * slope - a - u - other) % p;
    v = (slope * (u - next) - v) % p;
    u = next;
  };
  for (auto bit = mpz_sizeinbase(k.get_mpz_t(), 2) - 1; bit-- > 0;) {
    follow((3 * u + 2 * a) * u + 1, 2 * b * v, u);
    if (mpz_tstbit(k.get_mpz_t(), bit) != 0) follow(v - 1, u - x, x);
  }
  return (u + p) % p;
}

void multiply() {
  const mpz_class p = pmns::named_prime("secsidh4095");
  const pmns::Field field(pmns::generate(p));
  const pmns::Element x = field.random();
  const mpz_class k = example::random_below((mpz_class(1) << kScalarBits) - 1) + 1;

  example::Ladder ladder(x, field.one());
  std::array points = {field.one(), field.zero(), x, field.one()};
  bool last = false;
  for (mp_bitcnt_t i = kScalarBits; i-- > 0;) {
    const bool bit = mpz_tstbit(k.get_mpz_t(), i) != 0;
    ladder.step(field, points, bit != last);
    last = bit;
  }
  pmns::Element top, bottom;
  field.select(top, last, points[2], points[0]);
  field.select(bottom, last, points[3], points[1]);
  field.inverse(bottom, bottom);
  field.mul(top, top, bottom);
  example::require(field.to_integer(top) == affine_multiple(field.to_integer(x), k, p),
                   "GMP gets the same multiple");
  std::cout << "GMP agrees on a ladder of " << kScalarBits << " steps\n";
}

}  // namespace

int main() { return example::run(multiply); }
