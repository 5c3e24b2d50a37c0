// Standard primes, by the formulas that define them.
#include <algorithm>
#include <pmns/primes.hpp>

#include "primes/primes.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace pmns {
namespace {

constexpr auto two_to = detail::power_of_two;

// These three are times 2^bits. Each term is rounded down, so the last 16 bits may be wrong.
mpz_class arctangent_of_one_over(int x, int bits) {
  mpz_class sum, power = two_to(bits) / x;
  for (int k = 1; power != 0; k += 2, power /= -x * x) sum += power / k;
  return sum;
}

mpz_class scaled_pi(int bits) {
  return 16 * arctangent_of_one_over(5, bits) - 4 * arctangent_of_one_over(239, bits);
}

mpz_class scaled_e(int bits) {
  mpz_class sum, term = two_to(bits);
  for (int k = 1; term != 0; term /= k++) sum += term;
  return sum;
}

// A Diffie-Hellman prime is the digits of a constant, plus an offset, between two limbs of ones.
template <mpz_class (*Constant)(int), int Bits, int Offset>
mpz_class group_prime() {
  return two_to(Bits) - two_to(Bits - 64) + (((Constant(Bits - 66) >> 64) + Offset) << 64) - 1;
}

mpz_class bls12_order(const mpz_class& u) { return u * u * u * u - u * u + 1; }
mpz_class bls12_prime(const mpz_class& u) { return (u - 1) * (u - 1) * bls12_order(u) / 3 + u; }
mpz_class bn_prime(const mpz_class& u) { return (((36 * u + 36) * u + 24) * u + 6) * u + 1; }

// p + 1 is 2^1728 times all but three of the odd primes up to 1699.
mpz_class secsidh4095() {
  mpz_class primes;
  mpz_primorial_ui(primes.get_mpz_t(), 1699);
  return (primes << 1727) / (347 * 1693 * 1697) - 1;
}

struct NamedPrime {
  std::string_view name;
  int bits;
  mpz_class (*value)();
};

template <int Bits, int Offset>
constexpr NamedPrime modp(std::string_view name) {
  return {name, Bits, group_prime<scaled_pi, Bits, Offset>};
}
template <int Bits, int Offset>
constexpr NamedPrime ffdhe(std::string_view name) {
  return {name, Bits, group_prime<scaled_e, Bits, Offset>};
}

constexpr NamedPrime kNamedPrimes[] = {
    // RFC 2409, section 6, and then RFC 3526
    modp<768, 149686>("modp768"),
    modp<1024, 129093>("modp1024"),
    modp<1536, 741804>("modp1536"),
    modp<2048, 124476>("modp2048"),
    modp<3072, 1690314>("modp3072"),
    modp<4096, 240904>("modp4096"),
    modp<6144, 929484>("modp6144"),
    modp<8192, 4743158>("modp8192"),
    // RFC 7919, appendix A
    ffdhe<2048, 560316>("ffdhe2048"),
    ffdhe<3072, 2625351>("ffdhe3072"),
    ffdhe<4096, 5736041>("ffdhe4096"),
    ffdhe<6144, 15705020>("ffdhe6144"),
    ffdhe<8192, 10965728>("ffdhe8192"),
    // FIPS 186-4, appendix D.1.2
    {"p256", 256,
     [] { return mpz_class(two_to(256) - two_to(224) + two_to(192) + two_to(96) - 1); }},
    {"p384", 384,
     [] { return mpz_class(two_to(384) - two_to(128) - two_to(96) + two_to(32) - 1); }},
    {"p521", 521, [] { return mpz_class(two_to(521) - 1); }},
    // SEC 2 version 2.0, section 2.4.1, and RFC 7748, section 4.1
    {"secp256k1", 256, [] { return mpz_class(two_to(256) - two_to(32) - 977); }},
    {"curve25519", 255, [] { return mpz_class(two_to(255) - 19); }},
    // RFC 5639, section 3
    {"brainpoolP256r1", 256,
     [] { return 0xa9fb57dba1eea9bc3e660a909d838d726e3bf623d52620282013481d1f6e5377_mpz; }},
    {"brainpoolP384r1", 384,
     [] {
       return mpz_class(
           "8cb91e82a3386d280f5d6f7e50e641df152f7109ed5456b412b1da197fb71123"
           "acd3a729901d1a71874700133107ec53",
           16);
     }},
    {"brainpoolP512r1", 512,
     [] {
       return mpz_class(
           "aadd9db8dbe9c48b3fd4e6ae33c9fc07cb308db3b3c9d20ed6639cca70330871"
           "7d4d9b009bc66842aecda12ae6a380e62881ff2f2d82c68528aa6056583a48f3",
           16);
     }},
    // For CSIDH, from the secsidh library of the KEMTLS-secsidh project
    {"secsidh4095", 4095, secsidh4095},
    // The first is from Bowe et al., Zexe. JubJub is defined over the subgroup order of the second.
    {"bls12-377", 377, [] { return bls12_prime(0x8508c00000000001_mpz); }},
    {"bls12-381", 381, [] { return bls12_prime(-0xd201000000010000_mpz); }},
    {"jubjub", 255, [] { return bls12_order(0xd201000000010000_mpz); }},
    {"bn462", 462, [] { return bn_prime(two_to(114) + two_to(101) - two_to(14) - 1); }}};

}  // namespace

mpz_class named_prime(std::string_view name) {
  const std::vector<std::string> names = prime_names();
  return kNamedPrimes[detail::find_name("prime", name,
                                        std::vector<std::string_view>(names.begin(), names.end()))]
      .value();
}

bool detail::is_named_prime(const mpz_class& n) {
  return std::ranges::any_of(
      kNamedPrimes, [&](auto& prime) { return prime.bits == bit_length(n) && prime.value() == n; });
}

std::vector<std::string> prime_names() {
  std::vector<std::string> names;
  for (const NamedPrime& prime : kNamedPrimes) names.emplace_back(prime.name);
  return names;
}

}  // namespace pmns
