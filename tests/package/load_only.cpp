#include <iostream>
#include <pmns/pmns.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const pmns::Field field(pmns::Parameters::load(argv[1]), {.threads = 2});
  const mpz_class x = field.modulus() / 3;
  pmns::Element a = field.from_integer(x);
  field.mul(a, a, a);
  const bool right = field.to_integer(a) == x * x % field.modulus();
  std::cout << "  load_only: " << (right ? "right" : "wrong") << '\n';
  return right ? 0 : 1;
}
