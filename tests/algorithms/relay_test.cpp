// One power on two threads. ThreadSanitizer runs the suite TeamRelay.
#include "algorithms/windows.hpp"
#include "field/state.hpp"
#include "parallel/cores.hpp"
#include "parameters/registry.hpp"
#include "tests/parallel/process.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

// With one thread the follower never comes, so the leader fills its ring, then buckets of its own,
// and then turns to windows.
void check_relay(const Field& field, Scheduler scheduler) {
  const detail::FieldState& state = detail::FieldState::of(field);
  const mpz_class base = random_below(field.modulus());
  for (const int threads : {1, 2}) {
    for (const int bits : {0, 1, 5, 128, 129, 150, 701}) {
      const mpz_class limit = detail::power_of_two(bits);
      for (const mpz_class& exponent : {mpz_class(0), mpz_class(limit - 1), random_below(limit)}) {
        Element a = field.from_integer(base);
        state.write(a, [&](detail::Word* words) {
          detail::relayed_power(*state.backend, words, words, detail::limbs_in_place(exponent),
                                detail::index(bits), {threads, scheduler});
        });
        ASSERT_EQ(field.to_integer(a), power_mod(base, exponent, field.modulus()))
            << to_string(field.method()) << ' ' << threads << ' ' << exponent;
      }
    }
  }
}

TEST(TeamRelay, AgreesWithGmpOnEveryMethod) {
  const mpz_class p = named_prime("p256");
  for (const Method method : kMethods) {
    check_relay(Field(generate(p, {.method = method})), Scheduler::pthread);
  }
  for (const detail::IntegerMethod* method : detail::integer_methods()) {
    if (method->spec.method == Method::mont52 && !detail::usable_features().ifma) continue;
    if (!serves(method->spec.method, p)) continue;
    check_relay(Field(p, {.method = method->spec.method}), Scheduler::pthread);
  }
}

TEST(Relay, AgreesWithGmpOnEveryInstructionSetUnderOpenMp) {
  for (const Isa isa : isas())
    check_relay(Field(named_prime("p521"), {.isa = isa}), Scheduler::openmp);
}

TEST(Relay, GivesTheCoefficientsOfOneThread) {
  const Parameters parameters = generate(named_prime("modp3072"), {.method = Method::spectral});
  const mpz_class exponent = -random_below(detail::power_of_two(1100));
  const std::vector<std::uint8_t> bytes(130, 0xa7);
  std::vector<Polynomial> results;
  for (const int threads : {1, 2}) {
    const Field field(parameters, {.threads = threads});
    Element a;
    // A second thread that comes late leaves a power to the first, so this tries until neither did.
    const bool can_share = threads == 2 && detail::available_cores() > 1;
    ASSERT_TRUE(soon([&] {
      const bench::Tally tally = tally_of([&] {
        field.pow(a, field.from_integer(3), exponent);
        field.pow_bytes(a, a, bytes);
      });
      return !can_share || tally.together == 2;
    }));
    EXPECT_EQ(
        field.to_integer(a),
        power_mod(3, exponent * detail::integer_of(detail::limbs_of(bytes)), field.modulus()));
    results.push_back(field.coefficients(a));
  }
  EXPECT_TRUE(results[0] == results[1]);
}

}  // namespace
}  // namespace pmns::test
