// Runs a call in two copies of this process, with different secrets. What it frees and what it
// leaves on the stack must then be the same, whatever form the secrets took on the way.
#include <gtest/gtest.h>
#include <pmns/pmns.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <pmns/curves.hpp>
#include <pmns/generate.hpp>
#include <pmns/pmns.hpp>

#include "support/secrets.hpp"
#include "tests/support/blocks.hpp"

namespace pmns::test {
namespace {

using Action = std::function<void(std::size_t secret)>;

constexpr std::size_t kStackBytes = 120 << 10;

struct Remains {
  std::size_t size = 0;
  std::array<unsigned char, 64 << 20> freed;
  std::array<unsigned char, kStackBytes> stack;
};

Remains* recording = nullptr;

[[gnu::noinline]] void take_stack(unsigned char* to) {
  unsigned char below[kStackBytes];
  asm volatile("" : "=m"(below));
  for (std::size_t i = 0; i < kStackBytes; ++i) to[i] = below[i];
  wipe(below, kStackBytes);
}

[[noreturn]] void leave(Remains& remains, const Action& action, std::size_t secret) {
  recording = &remains;
  on_release = [](Block block) {
    if (recording->size + block.size() > recording->freed.size()) _exit(1);
    std::memcpy(&recording->freed[recording->size], block.data(), block.size());
    recording->size += block.size();
  };
  take_stack(remains.stack.data());
  action(secret);
  take_stack(remains.stack.data());
  _exit(0);
}

std::size_t differences(const unsigned char* a, const unsigned char* b, std::size_t size) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < size; ++i) count += a[i] != b[i] ? 1 : 0;
  return count;
}

/// The counts of bytes that differ, in freed memory and on the stack.
std::pair<std::size_t, std::size_t> remains_of(const Action& action) {
  auto* remains = static_cast<Remains*>(mmap(nullptr, 2 * sizeof(Remains), PROT_READ | PROT_WRITE,
                                             MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  action(0);  // Symbols are bound, and tables made, on first use.
  std::array<pid_t, 2> children{};
  std::array<int, 2> statuses{-1, -1};
  for (std::size_t run = 0; run < 2; ++run) {
    children[run] = fork();
    if (children[run] == 0) leave(remains[run], action, run);
  }
  for (std::size_t i = 0; i < 2; ++i) waitpid(children[i], &statuses[i], 0);
  EXPECT_EQ(statuses, (std::array{0, 0}));
  EXPECT_EQ(remains[0].size, remains[1].size);
  const std::pair counts(
      differences(remains[0].freed.data(), remains[1].freed.data(), remains[0].size),
      differences(remains[0].stack.data(), remains[1].stack.data(), kStackBytes));
  munmap(remains, 2 * sizeof(Remains));
  return counts;
}

// The two runs differ in the addresses of their secrets, a few bytes of which may remain.
void expect_no_remains(const std::string& name, const Action& action) {
  const auto [freed, stack] = remains_of(action);
  EXPECT_LT(freed, 24) << name;
  EXPECT_LT(stack, 32) << name;
}

template <class T>
void discard(T result) {
  wipe(result);
}

std::array<mpz_class, 2> secrets(std::size_t bits) {
  static gmp_randclass random(gmp_randinit_default);
  const mpz_class ends = (mpz_class(3) << (bits - 2)) + 1;
  return {random.get_z_bits(bits) | ends, random.get_z_bits(bits) | ends};
}

TEST(Wiping, IsSeenToFailForGmp) {
  const auto x = secrets(2048);
  const auto [freed, stack] = remains_of([&](std::size_t i) {
    mpz_class r;
    mpz_powm_sec(r.get_mpz_t(), x[i].get_mpz_t(), x[i].get_mpz_t(),
                 named_prime("modp2048").get_mpz_t());
  });
  EXPECT_GT(freed, 200);
  EXPECT_GT(stack, 200);
}

TEST(Wiping, LeavesNothingOfAFieldsSecrets) {
  std::vector<Field> fields = {
      Field(secrets(256)[0]),   Field(secrets(2048)[0] + 1),
      Field(secrets(3000)[0]),  Field(secrets(8192)[0]),
      Field(secrets(32768)[0]), Field(secrets(4096)[0], {.isa = Isa::avx2})};
  for (const Method method :
       {Method::red64, Method::toeplitz128, Method::spectral, Method::residue}) {
    const Parameters parameters = generate(named_prime("modp2048"), {.method = method});
    for (const Isa isa : {Isa::portable, Isa::avx512})
      fields.emplace_back(parameters, FieldOptions{.isa = isa});
  }
  for (const Field& field : fields) {
    SCOPED_TRACE(std::string(to_string(field.method())) + ", " +
                 std::to_string(field.byte_length()));
    const auto x = secrets(8 * field.byte_length() - 8);
    const auto y = secrets(128);
    const std::array elements = {field.from_integer(x[0]), field.from_integer(x[1])};
    const FixedBase fixed(field, 3, 64, 1 << 18);
    std::vector a(9, field.zero());
    std::vector e(9, y[0]);
    const auto check = [&](const std::string& name, const std::function<void()>& call) {
      expect_no_remains(name, [&](std::size_t i) {
        std::ranges::fill(a, elements[i]);
        std::ranges::fill(e, y[i]);
        call();
      });
    };
    check("pow", [&] { field.pow(a[0], a[0], e[0]); });
    check("fixed base", [&] { fixed.pow(a[0], e[0]); });
    check("batch", [&] { field.pow_batch(a, a, e); });
    if (field.modulus() == named_prime("modp2048"))
      check("inverse", [&] { field.inverse(a[0], a[0]); });
    const auto convert = [&](std::size_t i) {
      discard(field.to_integer(field.from_integer(x[i])));
    };
    EXPECT_EQ(remains_of(convert).first, 0);
  }
}

TEST(Wiping, LeavesNothingOfAPowerOrItsModulus) {
  for (const std::size_t bits : {256U, 1024U, 8192U}) {
    const auto x = secrets(bits);
    const auto e = secrets(128);
    const auto n = secrets(bits);
    mpz_class r;
    expect_no_remains("pmns_powm_sec, " + std::to_string(bits), [&](std::size_t i) {
      pmns_powm_sec(r.get_mpz_t(), x[i].get_mpz_t(), e[i].get_mpz_t(), n[i].get_mpz_t());
    });
  }
}

TEST(Wiping, LeavesNothingOfAnRsaKey) {
  std::array p = secrets(1024);
  for (mpz_class& prime : p) prime = next_prime(prime);
  const std::array<mpz_class, 2> starts = {p[0] - 2, p[1] - 2};
  expect_no_remains("next_prime", [&](std::size_t i) { discard(next_prime(starts[i])); });
  const mpz_class order = (p[0] - 1) * (p[1] - 1);
  const std::vector<mpz_class> inputs(8, p[0] * p[1] / 3);
  // The primes change places, so the modulus is the same.
  for (const mpz_class& d : {powm(65537, -1, order), named_prime("modp2048")}) {
    const std::array<mpz_class, 2> exponents = {d + 4 * order, d + 5 * order};
    expect_no_remains("RSA", [&](std::size_t i) {
      const RsaKey key(p[i], p[1 - i], exponents[i]);
      discard(key.private_operation(inputs[0]));
      discard(key.private_operation_batch(inputs));
    });
  }
}

#ifdef PMNS_HAS_CURVES
TEST(Wiping, LeavesNothingOfAScalarOrANonce) {
  for (const char* name : {"p256", "p521"}) {
    const Curve curve(name);
    const std::size_t length = curve.order_byte_length();
    const Point other = curve.mul_vartime(curve.generator(), 3);
    std::array k = {std::vector<std::uint8_t>(length, 0x5a),
                    std::vector<std::uint8_t>(length, 0xc3)};
    k[0][0] = k[1][0] = 0;
    const std::vector<std::uint8_t> digest(32, 1);
    std::vector<std::uint8_t> result(2 * length);
    expect_no_remains(name, [&](std::size_t i) { curve.mul_bytes(result, other, k[i]); });
    expect_no_remains(
        name, [&](std::size_t i) { curve.ecdsa_sign_bytes(result, k[i], digest, k[1 - i]); });
  }
  const Curve curve("ed25519");
  const std::array seeds = {std::vector<std::uint8_t>(32, 0x5a),
                            std::vector<std::uint8_t>(32, 0xc3)};
  EddsaSignature signature;
  expect_no_remains("ed25519", [&](std::size_t i) {
    new (&signature) EddsaSignature(curve.eddsa_sign(seeds[i], seeds[0]));
  });
}
#endif

}  // namespace
}  // namespace pmns::test
