#include "bench/contestants/contestant.hpp"

#include "bench/contestants/chain.hpp"
#include "bench/seeded_prime.hpp"

namespace pmns::bench {
namespace {

mpz_class power(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  mpz_class r;
  mpz_powm(r.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return r;
}

std::vector<mpz_class> first_powers(const mpz_class& x, std::size_t count,
                                    const mpz_class& modulus) {
  std::vector<mpz_class> powers = {x};
  while (powers.size() < count) powers.emplace_back(powers.back() * x % modulus);
  return powers;
}

// A batch is one call, so the field decides how to spread it.
class FieldBatch final : public Contestant {
 public:
  FieldBatch(const Field& field, const Operands& operands) : field_(field) {
    for (const mpz_class& start : operands.starts) x_.push_back(field.from_integer(start));
    if (operands.op == Op::mul_batch) {
      factors_.assign(x_.size(), field.from_integer(operands.operand));
    } else {
      exponents_.assign(x_.size(), operands.exponent);
    }
  }

 private:
  void advance(long steps) override {
    for (long i = 0; i < steps; ++i) {
      if (exponents_.empty()) {
        field_.mul_batch(x_, x_, factors_);
      } else {
        field_.pow_batch(x_, x_, exponents_);
        for (Element& x : x_) x = field_.from_integer(field_.to_integer(x));
      }
    }
  }

  [[nodiscard]] std::vector<mpz_class> values() const override { return integers(field_, x_); }

  Field field_;
  std::vector<Element> x_, factors_;
  std::vector<mpz_class> exponents_;
};

}  // namespace

Operands::Operands(const Case& spec)
    : op(spec.op),
      threads(spec.threads),
      modulus(spec.subject.modulus),
      order(spec.subject.factors.empty() ? mpz_class(modulus - 1) : mpz_class(1)),
      operand(seeded_number(spec.subject.bits() + 64, 2) % (modulus - 1) + 1),
      exponent(seeded_number(spec.subject.bits(), 3)) {
  for (const mpz_class& factor : spec.subject.factors) order *= factor - 1;
  const mpz_class start = seeded_number(spec.subject.bits() + 64, 1) % (modulus - 1) + 1;
  starts = first_powers(start, static_cast<std::size_t>(spec.chains()), modulus);
}

std::vector<mpz_class> Operands::expected(long steps) const {
  if (op == Op::sqr || is_power(op)) {
    // Modulo a squarefree number, positive exponents that agree modulo `order` give one power.
    mpz_class total = power(op == Op::sqr ? mpz_class(2) : exponent, steps, order);
    if (total == 0) total = order;
    return first_powers(power(starts[0], total, modulus), starts.size(), modulus);
  }
  if (op == Op::add) return {(starts[0] + operand * steps) % modulus};
  if (is_conversion(op)) return {steps == 0 ? starts[0] : operand};
  const mpz_class factor = power(operand, steps, modulus);
  std::vector<mpz_class> products = starts;
  for (mpz_class& x : products) x = x * factor % modulus;
  return products;
}

std::unique_ptr<Contestant> field_contestant(const Field& field, const Operands& operands) {
  if (is_batch(operands.op)) return std::make_unique<FieldBatch>(field, operands);
  if (is_conversion(operands.op)) return conversion_chain(field, operands);
  if (!is_power(operands.op)) return arithmetic_chain(field, operands);
  const auto pow = operands.op == Op::pow ? &Field::pow : &Field::pow_vartime;
  return integer_chain(operands, [field, pow, exponent = operands.exponent](mpz_class& x) {
    Element a = field.from_integer(x);
    (field.*pow)(a, a, exponent);
    x = field.to_integer(a);
  });
}

}  // namespace pmns::bench
