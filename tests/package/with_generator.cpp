#include <iostream>
#include <pmns/generate.hpp>
#include <pmns/pmns.hpp>

namespace {

bool multiplies() {
  const pmns::Field field(pmns::generate(pmns::named_prime("p256")));
  pmns::Element a = field.from_integer(-6);
  field.mul(a, a, field.from_integer(-7));
  return field.to_integer(a) == 42;
}

/// An exception has to keep its type on the way out of a shared library.
bool refuses_an_even_modulus() {
  try {
    pmns::generate(100);
  } catch (const pmns::Error&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  const bool right = multiplies() && refuses_an_even_modulus();
  std::cout << "  with_generator: " << (right ? "right" : "wrong") << '\n';
  return right ? 0 : 1;
}
