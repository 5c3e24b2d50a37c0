#include "powm/named.hpp"

#include <sys/wait.h>

#include <thread>

#include "tests/support.hpp"

namespace pmns::test {
namespace {

bool has_named_systems(Isa isa = Isa::avx512) {
  return detail::usable_features(isa).avx2 || detail::usable_features(isa).neon;
}

TEST(NamedSystems, AreVerified) {
  std::set<mpz_class> served, large;
  for (const System& system : detail::named_systems()) served.insert(Parameters(system).modulus());
  for (const std::string& name : prime_names()) {
    if (detail::bit_length(named_prime(name)) >= 768) large.insert(named_prime(name));
  }
  EXPECT_EQ(served, large);
}

TEST(NamedSystems, ServeTheirPrimesAndNoNeighbour) {
  for (const System& system : detail::named_systems()) {
    const mpz_class &p = system.modulus, x = random_below(p), e = random_bits(640);
    for (const Isa isa : isas()) {
      const Field field(p, {.isa = isa});
      EXPECT_EQ(field.method() == Method::residue,
                has_named_systems(isa) &&
                    (detail::bit_length(p) > 768 || !detail::usable_features(isa).avx2));
      if (has_named_systems(isa)) {
        EXPECT_EQ(Field(p, {.isa = isa, .method = Method::residue}).method(), Method::residue);
      }
      Element a = field.from_integer(x);
      field.pow(a, a, 65537);
      EXPECT_EQ(field.to_integer(a), power_mod(x, 65537, p));
    }
    for (const mpz_class& n : Polynomial{p, -p, p + 2, p - (mpz_class(1) << 200)}) {
      const mpz_class expected = power_mod(x, e, n);
      const auto tally = tally_of([&] {
        EXPECT_EQ(powm(x, e, n), expected);
        EXPECT_EQ(powm_sec(x, e, n), expected);
      });
      EXPECT_EQ(tally.arithmetics.contains("residue"),
                abs(n) == p && Field(p).method() == Method::residue &&
                    (detail::bit_length(p) > 1024 || Field(p).isa() != Isa::avx2));
    }
  }
}

TEST(NamedSystems, ServeBatchesAndYieldToANamedMethod) {
  const Polynomial p{named_prime("ffdhe2048")}, bases{2, -3, p[0] + 5, 0},
      exponents{random_bits(300), -random_bits(300), 0, 70000};
  const auto tally = tally_of([&] {
    const Polynomial found = powm_batch(bases, exponents, p),
                     tabled = powm_batch_vartime({&bases[1], 1}, exponents, p);
    for (std::size_t i = 0; i < bases.size(); ++i) {
      EXPECT_EQ(found[i], power_mod(bases[i], exponents[i], p[0]));
      EXPECT_EQ(tabled[i], power_mod(bases[1], exponents[i], p[0]));
    }
  });
  EXPECT_EQ(tally.arithmetics.contains("residue"), has_named_systems());
  EXPECT_EQ(Field(p[0], {.method = Method::twin}).method(), Method::twin);
  EXPECT_THAT(error_of([&] { Field(p[0] + 2, {.method = Method::residue}); }),
              HasSubstr("Parameters"));
  EXPECT_THAT(error_of([&] {
                const Field a(p[0]), b(p[0]);
                return a.to_integer(b.one());
              }),
              HasSubstr("another field"));
}

TEST(NamedSystems, AreSharedByThreadsAndForks) {
  const mpz_class p = named_prime("ffdhe6144");
  const auto backend = [&] {
    return detail::named_backend(detail::limbs_in_place(p), detail::usable_features()).get();
  };
  const detail::Backend* seen[4] = {};
  {
    std::vector<std::jthread> threads;
    for (auto& mine : seen) threads.emplace_back([&] { mine = backend(); });
    if (fork() == 0) _exit(powm_sec(3, p >> 5800, p) == power_mod(3, p >> 5800, p) ? 0 : 1);
  }
  int status = 1;
  wait(&status);
  EXPECT_EQ(status, 0);
  EXPECT_THAT(seen, testing::Each(backend()));
}

}  // namespace
}  // namespace pmns::test
