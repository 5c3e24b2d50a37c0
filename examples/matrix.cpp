// A product of two random matrices modulo ffdhe2048, checked against GMP.
#include "matrix.hpp"

#include <pmns/generate.hpp>

#include "common.hpp"

namespace {

constexpr std::size_t kSize = 64;

void multiply() {
  const mpz_class p = pmns::named_prime("ffdhe2048");
  const pmns::Field field(pmns::generate(p));
  std::vector<mpz_class> x, y;
  std::vector<pmns::Element> a, b, product(kSize * kSize);
  while (a.size() < product.size()) {
    x.push_back(field.to_integer(a.emplace_back(field.random())));
    y.push_back(field.to_integer(b.emplace_back(field.random())));
  }
  example::multiply_matrices(field, kSize, product, a, b);

  for (std::size_t i = 0; i < product.size(); ++i) {
    mpz_class sum;
    for (std::size_t k = 0; k < kSize; ++k)
      sum += x[i / kSize * kSize + k] * y[i % kSize * kSize + k];
    example::require(field.to_integer(product[i]) == sum % p, "GMP gets the same entry");
  }
  std::cout << "GMP agrees on " << product.size() << " entries\n";
}

}  // namespace

int main() { return example::run(multiply); }
