// A Diffie-Hellman exchange in ffdhe8192 (RFC 7919), checked against GMP.
//
//   diffie_hellman [FILE]    FILE keeps the parameters, so that only the first run generates them.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <pmns/generate.hpp>
#include <pmns/pmns.hpp>
#include <random>
#include <vector>

namespace {

using Bytes = std::vector<std::uint8_t>;

pmns::Parameters group_parameters(const std::filesystem::path& file) {
  const mpz_class p = pmns::named_prime("ffdhe8192");
  if (std::filesystem::exists(file)) {
    pmns::Parameters kept = pmns::Parameters::load(file);
    if (kept.modulus() != p) throw pmns::Error(file.string() + " is not for ffdhe8192");
    return kept;
  }
  pmns::Parameters fresh = pmns::generate(p);
  if (!file.empty()) fresh.save(file);
  return fresh;
}

Bytes random_secret() {
  std::random_device source;
  Bytes secret(64);
  std::ranges::generate(secret, [&] { return static_cast<std::uint8_t>(source()); });
  return secret;
}

/// Secrets stay in fixed-length bytes, because mpz_class does not run in constant time.
Bytes power(const pmns::Field& field, const pmns::Element& base, const Bytes& secret) {
  pmns::Element x;
  field.pow_bytes(x, base, secret);
  Bytes bytes(field.byte_length());
  field.to_bytes(bytes, x);
  return bytes;
}

mpz_class to_integer(const Bytes& bytes) {
  mpz_class x;
  mpz_import(x.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  return x;
}

Bytes agree(const pmns::Field& field, const Bytes& peer, const Bytes& secret) {
  const mpz_class y = to_integer(peer);
  if (y <= 1 || y >= field.modulus() - 1) throw pmns::Error("the peer's value is out of range");
  return power(field, field.from_bytes(peer), secret);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const pmns::Field field(group_parameters(argc > 1 ? argv[1] : ""));
    const mpz_class g = 2;

    const Bytes alice = random_secret();
    const Bytes bob = random_secret();
    const Bytes from_alice = power(field, field.from_integer(g), alice);
    const Bytes from_bob = power(field, field.from_integer(g), bob);
    const Bytes key = agree(field, from_bob, alice);

    const mpz_class both = to_integer(alice) * to_integer(bob);
    mpz_class expected;
    mpz_powm(expected.get_mpz_t(), g.get_mpz_t(), both.get_mpz_t(), field.modulus().get_mpz_t());
    if (key != agree(field, from_alice, bob) || to_integer(key) != expected) {
      throw pmns::Error("the shared secrets differ");
    }
    std::cout << "Both sides and GMP agree on " << key.size() << " bytes, using "
              << pmns::to_string(field.method()) << " on " << pmns::to_string(field.isa()) << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
