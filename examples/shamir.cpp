// Shares a secret among 64 parties modulo ffdhe2048, checks the shares against GMP, and recovers
// the secret from half of them.
#include "shamir.hpp"

#include <pmns/generate.hpp>

#include "common.hpp"

namespace {

constexpr std::size_t kParties = 64, kThreshold = 32;

void share() {
  const mpz_class p = pmns::named_prime("ffdhe2048");
  const pmns::Field field(pmns::generate(p));
  std::vector<pmns::Element> points, polynomial;
  while (points.size() < kParties) points.push_back(field.from_integer(points.size() + 1));
  while (polynomial.size() < kThreshold) polynomial.push_back(field.random());

  const example::Parties parties(field, points, kThreshold);
  const std::vector shares = parties.share(field, polynomial);
  for (std::size_t i = 0; i < kParties; ++i) {
    mpz_class value;
    for (std::size_t k = kThreshold; k-- > 0;)
      value = value * (i + 1) + field.to_integer(polynomial[k]);
    example::require(field.to_integer(shares[i]) == value % p, "GMP gets the same share");
  }

  const auto recovers = [&](std::size_t first, std::size_t count) {
    const std::vector some(&shares[first], &shares[first] + count);
    return field.equal(parties.recover(field, first, some), polynomial[0]);
  };
  example::require(recovers(0, kThreshold) && recovers(17, kThreshold),
                   "enough shares give the secret");
  example::require(!recovers(0, kThreshold - 1), "one share less does not");
  std::cout << kThreshold << " of " << kParties << " shares give the secret\n";
}

}  // namespace

int main() { return example::run(share); }
