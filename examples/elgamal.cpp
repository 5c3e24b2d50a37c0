// ElGamal's encryption in ffdhe2048 (RFC 7919), checked against GMP. Every encryption raises the
// generator and the public key, so each of the two gets a table.
#include <vector>

#include "common.hpp"

namespace {

using example::gmp_powm;
using example::require;

constexpr std::size_t kMessages = 16;

void exchange() {
  const mpz_class p = pmns::named_prime("ffdhe2048");
  const mpz_class order = p / 2;  // of the squares, which 2 generates
  const pmns::Field field(p);
  const pmns::FixedBase generator(field, 2, 2048);

  const mpz_class secret = example::random_below(order);
  pmns::Element public_value;
  generator.pow(public_value, secret);
  const pmns::FixedBase public_key(field, public_value, 2048);

  // A message m becomes (g^k, m h^k) for a fresh k. It must be a square, or its Legendre symbol
  // leaks.
  std::vector<mpz_class> messages(kMessages);
  std::vector<pmns::Element> hints(kMessages);
  std::vector<pmns::Element> masked(kMessages);
  const mpz_class h = gmp_powm(2, secret, p);
  for (std::size_t i = 0; i < kMessages; ++i) {
    messages[i] = gmp_powm(example::random_below(order) + 1, 2, p);
    const mpz_class k = example::random_below(order);
    generator.pow(hints[i], k);
    public_key.pow(masked[i], k);
    field.mul(masked[i], masked[i], field.from_integer(messages[i]));
    require(field.to_integer(hints[i]) == gmp_powm(2, k, p) &&
                field.to_integer(masked[i]) == messages[i] * gmp_powm(h, k, p) % p,
            "GMP gets the same ciphertext");
  }

  // The owner of the secret takes all the masks off with one inverse.
  std::vector<pmns::Element> opened(kMessages);
  field.pow_batch(opened, hints, std::vector(kMessages, secret));
  field.inverse_batch(opened, opened);
  field.mul_batch(opened, opened, masked);
  for (std::size_t i = 0; i < kMessages; ++i) {
    require(field.to_integer(opened[i]) == messages[i], "each message comes back");
  }
  std::cout << "GMP agrees on " << kMessages << " ciphertexts, made with "
            << pmns::to_string(field.method()) << '\n';
}

}  // namespace

int main() { return example::run(exchange); }
