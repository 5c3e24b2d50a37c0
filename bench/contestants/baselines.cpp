#include "bench/contestants/baselines.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <pmns/error.hpp>

namespace pmns::bench {
namespace {

template <class... Ops>
constexpr unsigned set_of(Ops... ops) {
  return ((1U << static_cast<unsigned>(ops)) | ...);
}

constexpr unsigned kProducts = set_of(Op::mul, Op::sqr, Op::mul_batch);
constexpr unsigned kSums = set_of(Op::add);
constexpr unsigned kConversions = set_of(Op::convert_in, Op::convert_out);
constexpr unsigned kSecretPowers = set_of(Op::pow, Op::pow_batch);
constexpr unsigned kPowers = kSecretPowers | set_of(Op::pow_vartime);

struct Baseline {
  std::string_view name;
  unsigned ops;
  std::unique_ptr<Contestant> (*make)(const Operands&);
  std::string (*obstacle)(const mpz_class& modulus) = nullptr;
};

// The first entry that offers an operation is its reference.
constexpr std::array<Baseline, 9> kBaselines = {{
    {"gmp-montgomery", kProducts | kSums | kConversions, gmp_montgomery},
    {"gmp-division", kProducts, gmp_division},
    {"mpz_powm", kPowers, gmp_powm},
    {"mpz_powm_sec", kSecretPowers, gmp_powm_sec},
    {"cios", set_of(Op::mul, Op::mul_batch), cios},
    {"cios-nocarry", set_of(Op::mul, Op::mul_batch), cios_no_carry, no_carry_obstacle},
    {"openssl", kProducts | kSums | kPowers, openssl_montgomery},
    {"flint", kProducts | kSums, flint_fmpz_mod},
    {"ifma", kProducts, ifma_montgomery, ifma_obstacle},
}};

template <class Predicate>
const Baseline& first_baseline(Predicate matches) {
  const auto* found = std::find_if(kBaselines.begin(), kBaselines.end(), matches);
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

std::string reference_for(Op op) {
  return std::string(first_baseline([&](const Baseline& b) { return b.ops & set_of(op); }).name);
}

std::string baseline_obstacle(const Case& spec) {
  const Baseline& baseline = baseline_named(spec.method);
  if ((baseline.ops & set_of(spec.op)) == 0) return "has no " + std::string(to_string(spec.op));
  return baseline.obstacle != nullptr ? baseline.obstacle(spec.subject.modulus) : "";
}

std::unique_ptr<Contestant> baseline_contestant(const Case& spec, const Operands& operands) {
  if (const std::string why = baseline_obstacle(spec); !why.empty()) throw Error(why);
  return baseline_named(spec.method).make(operands);
}

std::unique_ptr<Contestant> fastest_of(const std::vector<Maker>& forms, const Operands& operands) {
  using Clock = std::chrono::steady_clock;
  Operands one_chain = operands;
  one_chain.starts.resize(1);
  std::vector<std::unique_ptr<Contestant>> racers;
  for (const Maker& form : forms) {
    racers.emplace_back(form(one_chain))->run(10);
    if (!racers.back()->agrees_with_gmp(one_chain)) return form(operands);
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
  const auto winner = std::min_element(least.begin(), least.end()) - least.begin();
  return forms[static_cast<std::size_t>(winner)](operands);
}

}  // namespace pmns::bench
