// Wesolowski's verifiable delay function (Eurocrypt 2019), checked against GMP. The output is
// y = x^(2^T) modulo an RSA modulus of unknown factors, which takes T squares one after another.
// The proof is x^floor(2^T / l) for a prime l, and takes two short powers to verify.
#include <array>
#include <vector>

#include "common.hpp"

namespace {

using example::require;

constexpr unsigned long kStride = 256;
constexpr unsigned long kDelay = 256 * kStride;  // T

/// The factors go out of scope, and nothing below has them.
mpz_class rsa_modulus() {
  const mpz_class quarter = mpz_class(1) << 1022;
  const auto prime = [&]() -> mpz_class {
    return pmns::next_prime(3 * quarter + example::random_below(quarter / 2));
  };
  return prime() * prime();
}

struct Evaluation {
  pmns::Element output;
  std::vector<pmns::Element> checkpoints;  ///< x^(2^(i * kStride))
};

Evaluation evaluate(const pmns::Field& ring, const pmns::Element& x) {
  Evaluation evaluation{x, {}};
  for (unsigned long done = 0; done < kDelay; done += kStride) {
    evaluation.checkpoints.push_back(evaluation.output);
    ring.sqr_repeated(evaluation.output, evaluation.output, kStride);
  }
  return evaluation;
}

/// Each checkpoint takes one digit of the quotient, which costs far less than T more squares.
pmns::Element prove(const pmns::Field& ring, const Evaluation& evaluation, const mpz_class& l) {
  std::vector<mpz_class> digits(evaluation.checkpoints.size());
  mpz_class remainder = 1;
  for (std::size_t i = digits.size(); i-- > 0;) {
    remainder <<= kStride;
    digits[i] = remainder / l;
    remainder %= l;
  }
  pmns::Element proof;
  ring.multi_pow_vartime(proof, evaluation.checkpoints, digits);
  return proof;
}

/// proof^l * x^(2^T mod l) = y, up to sign: -1 has a known order, so y and -y count as one output.
bool verify(const pmns::Field& ring, const pmns::Element& x, const pmns::Element& y,
            const pmns::Element& proof, const mpz_class& l) {
  pmns::Element product;
  ring.multi_pow_vartime(product, std::array{proof, x}, std::array{l, pmns::powm(2, kDelay, l)});
  if (ring.equal(product, y)) return true;
  ring.neg(product, product);
  return ring.equal(product, y);
}

void delay() {
  const mpz_class n = rsa_modulus();
  const pmns::Field ring(n);
  const mpz_class input = example::random_below(n);
  const pmns::Element x = ring.from_integer(input);
  const Evaluation evaluation = evaluate(ring, x);

  // The verifier draws l once it has y. With no verifier at hand, l would be a hash of x and y.
  const mpz_class l = pmns::next_prime(example::random_below(mpz_class(1) << 256));
  const pmns::Element proof = prove(ring, evaluation, l);
  require(verify(ring, x, evaluation.output, proof, l), "the proof holds");
  require(!verify(ring, x, evaluation.checkpoints.back(), proof, l), "a wrong output is refused");

  const mpz_class exponent = mpz_class(1) << kDelay;
  require(ring.to_integer(evaluation.output) == example::gmp_powm(input, exponent, n),
          "GMP gets the same output");
  require(ring.to_integer(proof) == example::gmp_powm(input, exponent / l, n),
          "GMP gets the same proof");
  std::cout << "GMP agrees on " << kDelay << " squares and their proof, made with "
            << pmns::to_string(ring.method()) << '\n';
}

}  // namespace

int main() { return example::run(delay); }
