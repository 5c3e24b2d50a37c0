#include "cli/errors.hpp"
#include "cli/soak/dice.hpp"
#include "cli/soak/soak.hpp"
#include "math/polynomial.hpp"

namespace pmns::cli {
namespace {

using detail::power_mod;
using In = const Element&;

constexpr std::size_t kRegisters = 6;

void expect(const mpz_class& actual, const mpz_class& right) {
  if (actual == right) return;
  throw CheckFailed(fmt::format("gives {}, and GMP gives {}", actual.get_str(), right.get_str()));
}

// The action of a member of Field that takes one element, and then `more`.
template <class Member, class... More>
auto unary(Member member, const More&... more) {
  return [=](const Field& f, Element& r, In a, In) { (f.*member)(r, a, more...); };
}

void through_bytes(const Field& field, Element& r, In a, In /*b*/) {
  std::vector<std::uint8_t> bytes(field.byte_length());
  field.to_bytes(bytes, a);
  r = field.from_bytes(bytes);
}

void expect_no_inverse(const Field& field, Element& /*r*/, In a, In /*b*/) {
  try {
    Element inverse;
    field.inverse_vartime(inverse, a);
  } catch (const Error&) {
    return;
  }
  throw CheckFailed("gives an inverse, and GMP finds none");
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
        bits_(detail::bit_length(p_)),
        inverse_phi_(parameters != nullptr ? power_mod(parameters->phi(), -1, p_) : mpz_class()),
        dice_(seed),
        steps_(steps) {}

  void write(std::int64_t multiplications) {
    for (std::size_t r = 0; r < kRegisters; ++r) load(r);
    while (multiplications > 0) {
      const std::size_t r = dice_.below(kRegisters);
      const std::size_t a = dice_.below(4) == 0 ? dice_.below(kRegisters) : r;
      const std::size_t b = dice_.below(kRegisters);
      const std::size_t choice = dice_.below(1000);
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
  void check(std::size_t r) {
    steps_.push_back({r, r, r, [x = values_[r]](const Field& f, Element&, In a, In) {
                        expect(f.to_integer(a), x);
                      }});
    unseen_[r] = false;
  }

  void append(Step step, const mpz_class& value) {
    const std::size_t r = step.r;
    if (unseen_[r]) check(r);
    steps_.push_back(std::move(step));
    values_[r] = detail::modulo(value, p_);
    unseen_[r] = true;
  }

  void multiply(std::size_t r, std::size_t a, std::size_t b, bool square) {
    // Modulo a composite, a factor that is not zero can still hide an error in the other.
    const bool carries = system_ != nullptr || dice_.below(4) != 0;
    if (carries && values_[a] != 0 && values_[b] != 0) unseen_[a] = unseen_[b] = false;
    if (dice_.below(2) == 0) std::swap(a, b);
    append({r, a, b, square ? Action(unary(&Field::sqr)) : &Field::mul}, values_[a] * values_[b]);
  }

  /// Sometimes a run, long enough to pass delta, and now and then to fill a loose sum.
  void add(std::size_t r, std::size_t a, std::size_t b, bool subtract) {
    const std::size_t kind = dice_.below(512);
    if (kind == 0) b = r;
    for (std::size_t left = kind < 2    ? 60 + dice_.below(90)
                            : kind < 18 ? 12
                                        : 1;
         left > 0; --left, a = r) {
      if (a != b) unseen_[a] = unseen_[b] = false;
      append({r, a, b, subtract ? &Field::sub : &Field::add},
             subtract ? mpz_class(values_[a] - values_[b]) : mpz_class(values_[a] + values_[b]));
    }
  }

  void load(std::size_t r) {
    const std::size_t kind = dice_.below(8);
    if (kind < 2 && system_ != nullptr) return load_extreme(r, kind == 0);
    mpz_class x = kind < 2    ? dice_.runs(bits_)
                  : kind == 2 ? mpz_class(dice_.below(3))
                              : dice_.bits(bits_ + 8);
    if (dice_.below(2) == 0) x = -x;
    const std::uint64_t seed = kind == 3 && system_ != nullptr ? dice_() : 0;
    append({r, r, r,
            [=](const Field& f, Element& to, In, In) {
              std::mt19937_64 random(seed);
              to = seed != 0 ? f.from_integer(x, random) : f.from_integer(x);
            }},
           x);
  }

  /// Every coefficient is at the bound that the proofs allow.
  void load_extreme(std::size_t r, bool same_sign) {
    const mpz_class bound = (system_->rho - 1) * (system_->delta + 1);
    Polynomial coefficients(system_->external.size() - 1);
    for (mpz_class& c : coefficients)
      c = same_sign || dice_.below(2) == 0 ? bound : mpz_class(-bound);
    const mpz_class value = detail::evaluate(coefficients, system_->gamma, p_);
    append({r, r, r,
            [=](const Field& f, Element& to, In, In) { to = f.from_coefficients(coefficients); }},
           value * inverse_phi_);
  }

  void rare(std::size_t r, std::size_t a, std::size_t b) {
    const std::size_t choice = dice_.below(64);
    const mpz_class& x = values_[a];
    if (choice < 24) {
      append({r, a, a, unary(&Field::neg)}, -x);
    } else if (choice < 48) {
      append({r, a, a, choice % 2 == 0 ? Action(unary(&Field::reduce)) : through_bytes}, x);
    } else if (choice < 50 && gcd(x, p_) == 1) {
      append({r, a, a, unary(&Field::inverse_vartime)}, power_mod(x, -1, p_));
    } else if (choice < 50) {
      steps_.push_back({r, a, a, expect_no_inverse});
    } else if (choice < 60) {
      steps_.push_back({r, a, b, [same = x == values_[b]](const Field& f, Element&, In u, In v) {
                          expect(f.equal(u, v) ? 1 : 0, same ? 1 : 0);
                        }});
    } else if (choice < 63) {
      const mpz_class e = dice_.bits(dice_.between(0, 69));
      append({r, a, a, unary(dice_.below(2) == 0 ? &Field::pow : &Field::pow_vartime, e)},
             power_mod(x, e, p_));
    } else if (gcd(x, p_) == 1) {
      append({r, a, a, unary(&Field::inverse)}, power_mod(x, -1, p_));
    }
  }

  const System* system_;
  const mpz_class& p_;
  int bits_;
  mpz_class inverse_phi_;
  Dice dice_;
  std::vector<Step>& steps_;
  std::array<mpz_class, kRegisters> values_{};
  std::array<bool, kRegisters> unseen_{};
};

SoakProgram::SoakProgram(const Parameters& parameters, std::int64_t multiplications,
                         std::uint64_t seed)
    : pmns_(true) {
  Writer(parameters.modulus(), &parameters, seed, steps_).write(multiplications);
}

SoakProgram::SoakProgram(const mpz_class& modulus, std::int64_t multiplications, std::uint64_t seed)
    : pmns_(false) {
  Writer(modulus, nullptr, seed, steps_).write(multiplications);
}

std::vector<Polynomial> SoakProgram::run(const Field& field) const {
  std::array<Element, kRegisters> registers;
  for (const Step& step : steps_) try {
      step.act(field, registers[step.r], registers[step.a], registers[step.b]);
    } catch (const CheckFailed& failure) {
      throw CheckFailed(fmt::format("step {} {}", &step - steps_.data(), failure.what()));
    }
  std::vector<Polynomial> result;
  if (!pmns_) return result;
  result.reserve(kRegisters);
  for (const Element& element : registers) result.push_back(field.coefficients(element));
  return result;
}

}  // namespace pmns::cli
