#include "bench/contestants/baselines.hpp"

#include <algorithm>
#include <chrono>

namespace pmns::bench {
namespace {

constexpr OpSet kProducts(Op::mul, Op::sqr, Op::mul_batch);
constexpr OpSet kSums(Op::add);
constexpr OpSet kRing = kProducts | kSums | is_conversion | OpSet(Op::setup);
constexpr OpSet kSecretPowers =
    OpSet(Op::pow, Op::pow_batch, Op::powm_sec, Op::powm_batch) | is_rsa;
constexpr OpSet kPowers = kSecretPowers | OpSet(Op::pow_vartime, Op::powm);
constexpr OpSet kAllPowers = kPowers | is_fixed_power | OpSet(Op::multi_pow, Op::sqr_repeated);
constexpr OpSet kPrograms(Op::dot, Op::ladder, Op::shamir);
constexpr OpSet kFlint = kProducts | kSums | OpSet(Op::matrix);
constexpr OpSet kNothing;

struct Baseline {
  std::string_view name;
  OpSet ops;       // For an odd modulus
  OpSet even_ops;  // For an even one
  std::unique_ptr<Contestant> (*make)(const Operands&);
  std::string (*obstacle)(const mpz_class& modulus) = nullptr;

  [[nodiscard]] bool offers(const Case& spec) const {
    return (spec.subject.odd() ? ops : even_ops)(spec.op);
  }
};

// The first entry that offers a case is its reference.
constexpr auto kBaselines = std::to_array<Baseline>({
    {"gmp-montgomery", kRing | kPrograms, kNothing, gmp_montgomery},
    {"gmp-division", kProducts, kRing | kPrograms, gmp_division},
    {"mpz_powm", kAllPowers, kAllPowers, gmp_powm},
    {"mpz_powm_sec", kSecretPowers | OpSet(Op::fixed_pow, Op::fixed_batch), kNothing, gmp_powm_sec},
    {"mpz_invert", is_inversion, is_inversion, gmp_invert},
    {"mpz_jacobi", is_jacobi, is_jacobi, gmp_jacobi},
    {"mpz_probab_prime_p", OpSet(Op::is_prime), OpSet(Op::is_prime), gmp_primality},
    {"mpz_nextprime", OpSet(Op::next_prime), OpSet(Op::next_prime), gmp_prime_search},
    {kGmpLimbs, is_algorithm, is_algorithm, gmp_limbs},
    {"cios", OpSet(Op::mul, Op::mul_batch), kNothing, cios},
    {"cios-nocarry", OpSet(Op::mul, Op::mul_batch), kNothing, cios_no_carry, no_carry_obstacle},
    {"openssl", kProducts | kSums | kPowers | OpSet(Op::setup), OpSet(Op::powm),
     openssl_montgomery},
    {"flint", kFlint, kFlint, flint_fmpz_mod},
    {"ifma", kProducts, kNothing, ifma_montgomery, ifma_obstacle},
});

template <class Predicate>
const Baseline& first_baseline(Predicate matches) {
  const auto* found = std::ranges::find_if(kBaselines, matches);
  if (found == kBaselines.end()) throw Error("no such baseline");
  return *found;
}

const Baseline& baseline_named(std::string_view name) {
  return first_baseline([&](const Baseline& b) { return b.name == name; });
}

}  // namespace

std::vector<std::string> baseline_names() {
  std::vector<std::string> names;
  names.reserve(kBaselines.size());
  for (const Baseline& baseline : kBaselines) names.emplace_back(baseline.name);
  return names;
}

std::string reference_for(const Case& spec) {
  return std::string(first_baseline([&](const Baseline& b) { return b.offers(spec); }).name);
}

std::string baseline_obstacle(const Case& spec) {
  const Baseline& baseline = baseline_named(spec.method);
  if (!baseline.offers(spec)) {
    return baseline.ops(spec.op) ? "needs an odd modulus"
                                 : "has no " + std::string(to_string(spec.op));
  }
  return baseline.obstacle != nullptr ? baseline.obstacle(spec.subject.modulus) : "";
}

std::unique_ptr<Contestant> baseline_contestant(const Case& spec, const Operands& operands) {
  if (const std::string why = baseline_obstacle(spec); !why.empty()) throw Error(why);
  return baseline_named(spec.method).make(operands);
}

std::size_t race(const std::vector<Maker>& forms, const Operands& operands) {
  if (forms.size() == 1) return 0;
  using Clock = std::chrono::steady_clock;
  Operands one_chain = operands;
  one_chain.starts.resize(1);
  std::vector<std::unique_ptr<Contestant>> racers;
  for (const Maker& form : forms) {
    racers.emplace_back(form(one_chain))->run(10);
    if (!racers.back()->agrees_with_gmp()) return racers.size() - 1;
  }
  // Many rounds of some 25 microseconds, so that a few escape every interruption.
  const std::size_t limbs = mpz_size(operands.modulus.get_mpz_t());
  const auto steps = static_cast<long>(25000 / (limbs * limbs + 16) + 1);
  std::vector<Clock::duration> least(forms.size(), Clock::duration::max());
  for (std::size_t round = 0; round < 40 * forms.size(); ++round) {
    const std::size_t i = round % forms.size();
    const auto start = Clock::now();
    racers[i]->run(steps);
    least[i] = std::min(least[i], Clock::now() - start);
  }
  return static_cast<std::size_t>(std::min_element(least.begin(), least.end()) - least.begin());
}

}  // namespace pmns::bench
