// Paillier's encryption with the public key alone, checked against GMP. A server that knows only n
// encrypts a vector, and then takes a weighted sum of it under the encryption.
#include <vector>

#include "common.hpp"

namespace {

using example::gmp_powm;
using example::require;

/// All work is modulo n^2, whose factors this side does not know.
class PublicKey {
 public:
  explicit PublicKey(const mpz_class& n) : n_(n), ring_(n * n, {.threads = 2}) {}

  [[nodiscard]] const pmns::Field& ring() const { return ring_; }

  /// (1 + mn) r^n for each message m and its random mask r.
  [[nodiscard]] std::vector<pmns::Element> encrypt(const std::vector<mpz_class>& messages,
                                                   const std::vector<mpz_class>& masks) const {
    std::vector<pmns::Element> ciphers(messages.size());
    std::vector<pmns::Element> plain(messages.size());
    for (std::size_t i = 0; i < messages.size(); ++i) {
      ciphers[i] = ring_.from_integer(masks[i]);
      plain[i] = ring_.from_integer(1 + messages[i] * n_);
    }
    ring_.pow_batch(ciphers, ciphers, std::vector(ciphers.size(), n_));
    ring_.mul_batch(ciphers, ciphers, plain);
    return ciphers;
  }

  /// An encryption of the sum of weight * message. The weights are public, and may be negative.
  [[nodiscard]] mpz_class weighted_sum(const std::vector<pmns::Element>& ciphers,
                                       const std::vector<mpz_class>& weights) const {
    pmns::Element sum;
    ring_.multi_pow_vartime(sum, ciphers, weights);
    return ring_.to_integer(sum);
  }

 private:
  mpz_class n_;
  pmns::Field ring_;
};

mpz_class random_prime() {
  const mpz_class quarter = mpz_class(1) << 1022;
  return pmns::next_prime(3 * quarter + example::random_below(quarter / 2));
}

void tally() {
  const mpz_class p = random_prime();
  const mpz_class q = random_prime();
  const mpz_class n = p * q;

  std::vector<mpz_class> messages(8);
  std::vector<mpz_class> masks(messages.size());
  std::vector<mpz_class> weights(messages.size());
  mpz_class expected;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    messages[i] = example::random_below(1'000'000);
    masks[i] = example::random_below(n);
    weights[i] = example::random_below(2001) - 1000;
    expected += weights[i] * messages[i];
  }

  const PublicKey key(n);
  const std::vector<pmns::Element> ciphers = key.encrypt(messages, masks);
  const mpz_class sum = key.weighted_sum(ciphers, weights);

  // The owner of the factors checks with GMP.
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const mpz_class cipher = (1 + messages[i] * n) * gmp_powm(masks[i], n, n * n) % (n * n);
    require(key.ring().to_integer(ciphers[i]) == cipher, "GMP gets the same ciphertext");
  }
  const mpz_class order = (p - 1) * (q - 1);
  const mpz_class decrypted = (gmp_powm(sum, order, n * n) - 1) / n * gmp_powm(order, -1, n);
  require((decrypted - expected) % n == 0, "the sum decrypts to the sum of the messages");
  std::cout << "GMP decrypts the weighted sum to " << expected << ", made with "
            << pmns::to_string(key.ring().method()) << '\n';
}

}  // namespace

int main() { return example::run(tally); }
