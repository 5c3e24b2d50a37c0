#include "cli/soak/soak_program.hpp"

#include <fmt/format.h>

#include <array>

#include "cli/errors.hpp"
#include "cli/soak/dice.hpp"
#include "math/polynomial.hpp"

namespace pmns::cli {
namespace {

constexpr std::size_t kRegisters = 6;

bool has_inverse(const Field& field, const Element& a) {
  try {
    Element r;
    field.inverse_vartime(r, a);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

/// Appends steps and tracks their values. A result is checked before it is overwritten, unless an
/// operation that would carry its error onwards has read it.
class SoakProgram::Writer {
 public:
  /// `parameters` is null for an integer method.
  Writer(const mpz_class& modulus, const Parameters* parameters, std::uint64_t seed,
         std::vector<Step>& steps)
      : system_(parameters != nullptr ? &parameters->system() : nullptr),
        p_(modulus),
        bits_(static_cast<int>(mpz_sizeinbase(p_.get_mpz_t(), 2))),
        inverse_phi_(parameters != nullptr ? power(parameters->phi(), -1) : mpz_class()),
        random_(seed),
        steps_(steps) {}

  void write(std::int64_t multiplications) {
    for (std::size_t r = 0; r < kRegisters; ++r) load(r);
    while (multiplications > 0) {
      const std::size_t r = below(kRegisters);
      const std::size_t a = below(4) == 0 ? below(kRegisters) : r;
      const std::size_t b = below(kRegisters);
      const std::size_t choice = below(1000);
      if (choice < 650) {
        multiply(r, a, choice < 150 ? a : b, choice < 140);
        --multiplications;
      } else if (choice < 960) {
        add(r, a, b, choice % 2 == 0);
      } else if (choice < 985) {
        load(r);
      } else {
        rare(r, a, b);
      }
    }
    for (std::size_t r = 0; r < kRegisters; ++r) check(r);
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  [[nodiscard]] mpz_class power(const mpz_class& base, const mpz_class& exponent) const {
    mpz_class result;
    mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), p_.get_mpz_t());
    return result;
  }

  void check(std::size_t r) {
    steps_.push_back({Op::check_value, r, r, r, {values_[r]}});
    unseen_[r] = false;
  }

  void append(Step step, const mpz_class& value) {
    const std::size_t r = step.r;
    if (unseen_[r]) check(r);
    steps_.push_back(std::move(step));
    mpz_mod(values_[r].get_mpz_t(), value.get_mpz_t(), p_.get_mpz_t());
    unseen_[r] = true;
  }

  void multiply(std::size_t r, std::size_t a, std::size_t b, bool square) {
    // Modulo a composite, a factor that is not zero can still hide an error in the other.
    const bool carries = system_ != nullptr || below(4) != 0;
    if (carries && values_[a] != 0 && values_[b] != 0) unseen_[a] = unseen_[b] = false;
    if (below(2) == 0) std::swap(a, b);
    append({square ? Op::sqr : Op::mul, r, a, b}, values_[a] * values_[b]);
  }

  /// Sometimes a run, long enough to pass delta, and now and then to fill a loose sum.
  void add(std::size_t r, std::size_t a, std::size_t b, bool subtract) {
    const std::size_t kind = below(512);
    if (kind == 0) b = r;
    for (std::size_t left = kind < 2    ? 60 + below(90)
                            : kind < 18 ? 12
                                        : 1;
         left > 0; --left, a = r) {
      if (a != b) unseen_[a] = unseen_[b] = false;
      append({subtract ? Op::sub : Op::add, r, a, b},
             subtract ? mpz_class(values_[a] - values_[b]) : mpz_class(values_[a] + values_[b]));
    }
  }

  void load(std::size_t r) {
    const std::size_t kind = below(8);
    if (kind < 2 && system_ != nullptr) return load_extreme(r, kind == 0);
    mpz_class x = kind < 2    ? random_runs(random_, bits_)
                  : kind == 2 ? mpz_class(below(3))
                              : random_bits(random_, bits_ + 8);
    if (below(2) == 0) x = -x;
    append({kind == 3 && system_ != nullptr ? Op::load_randomised : Op::load, r, r, r, {x}}, x);
  }

  /// Every coefficient is at the bound that the proofs allow.
  void load_extreme(std::size_t r, bool same_sign) {
    const mpz_class bound = (system_->rho - 1) * (system_->delta + 1);
    Polynomial coefficients(system_->external.size() - 1);
    for (mpz_class& c : coefficients) c = same_sign || below(2) == 0 ? bound : mpz_class(-bound);
    const mpz_class value = detail::evaluate(coefficients, system_->gamma, p_);
    append({Op::load_coefficients, r, r, r, std::move(coefficients)}, value * inverse_phi_);
  }

  void rare(std::size_t r, std::size_t a, std::size_t b) {
    const std::size_t choice = below(64);
    if (choice < 24) {
      append({Op::neg, r, a, a}, -values_[a]);
    } else if (choice < 48) {
      append({choice % 2 == 0 ? Op::reduce : Op::through_bytes, r, a, a}, values_[a]);
    } else if (choice < 50 && gcd(values_[a], p_) == 1) {
      append({Op::inverse_vartime, r, a, a}, power(values_[a], -1));
    } else if (choice < 50) {
      steps_.push_back({Op::check_no_inverse, r, a, a, {0}});
    } else if (choice < 60) {
      steps_.push_back({Op::check_equal, r, a, b, {values_[a] == values_[b] ? 1 : 0}});
    } else if (choice < 63) {
      const mpz_class exponent = random_bits(random_, static_cast<int>(below(70)));
      append({below(2) == 0 ? Op::pow : Op::pow_vartime, r, a, a, {exponent}},
             power(values_[a], exponent));
    } else if (gcd(values_[a], p_) == 1 && below(static_cast<std::size_t>(bits_)) < 64) {
      // An inverse may cost as many multiplications as the modulus has bits.
      append({Op::inverse, r, a, a}, power(values_[a], -1));
    }
  }

  const System* system_;
  const mpz_class& p_;
  int bits_;
  mpz_class inverse_phi_;
  std::mt19937_64 random_;
  std::vector<Step>& steps_;
  std::array<mpz_class, kRegisters> values_{};
  std::array<bool, kRegisters> unseen_{};
};

SoakProgram::SoakProgram(const Parameters& parameters, std::int64_t multiplications,
                         std::uint64_t seed)
    : seed_(seed), pmns_(true) {
  Writer(parameters.modulus(), &parameters, seed, steps_).write(multiplications);
}

SoakProgram::SoakProgram(const mpz_class& modulus, std::int64_t multiplications, std::uint64_t seed)
    : seed_(seed), pmns_(false) {
  Writer(modulus, nullptr, seed, steps_).write(multiplications);
}

std::vector<Polynomial> SoakProgram::run(const Field& field) const {
  std::array<Element, kRegisters> registers;
  std::vector<std::uint8_t> bytes(field.byte_length());
  std::mt19937_64 random(seed_);
  for (const Step& step : steps_) {
    Element& r = registers[step.r];
    const Element& a = registers[step.a];
    const Element& b = registers[step.b];
    const auto expect = [&](const mpz_class& actual) {
      if (actual == step.data[0]) return;
      throw CheckFailed(fmt::format("step {} gives {}, and GMP gives {}", &step - steps_.data(),
                                    actual.get_str(), step.data[0].get_str()));
    };
    // clang-format off
    switch (step.op) {
      case Op::mul: field.mul(r, a, b); break;
      case Op::sqr: field.sqr(r, a); break;
      case Op::add: field.add(r, a, b); break;
      case Op::sub: field.sub(r, a, b); break;
      case Op::neg: field.neg(r, a); break;
      case Op::reduce: field.reduce(r, a); break;
      case Op::inverse: field.inverse(r, a); break;
      case Op::inverse_vartime: field.inverse_vartime(r, a); break;
      case Op::pow: field.pow(r, a, step.data[0]); break;
      case Op::pow_vartime: field.pow_vartime(r, a, step.data[0]); break;
      case Op::load: r = field.from_integer(step.data[0]); break;
      case Op::load_randomised: r = field.from_integer(step.data[0], random); break;
      case Op::load_coefficients: r = field.from_coefficients(step.data); break;
      case Op::through_bytes: field.to_bytes(bytes, a); r = field.from_bytes(bytes); break;
      case Op::check_value: expect(field.to_integer(r)); break;
      case Op::check_equal: expect(field.equal(a, b) ? 1 : 0); break;
      case Op::check_no_inverse: expect(has_inverse(field, a) ? 1 : 0); break;
    }
    // clang-format on
  }
  std::vector<Polynomial> result;
  if (!pmns_) return result;
  result.reserve(kRegisters);
  for (const Element& element : registers) result.push_back(field.coefficients(element));
  return result;
}

}  // namespace pmns::cli
