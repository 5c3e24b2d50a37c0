#include "bench/contestants/library.hpp"

#include <pmns/pmns.hpp>

#include "bench/contestants/programs.hpp"
#include "support/integers.hpp"

namespace pmns::bench {
namespace {

// A batch is one call, so the field decides how to spread it.
std::unique_ptr<Contestant> product_batch(const Field& field, const Operands& operands) {
  const std::vector factors(operands.starts.size(), field.from_integer(operands.operand));
  return batch(field, operands, [factors](const Field& f, std::vector<Element>& xs) {
    f.mul_batch(xs, xs, factors);
  });
}

std::unique_ptr<Contestant> power_batch(const Field& field, const Operands& operands) {
  const Integers exponents(operands.starts.size(), operands.exponent);
  return batch(field, operands, [exponents](const Field& f, std::vector<Element>& xs) {
    f.pow_batch(xs, xs, exponents);
    for (Element& x : xs) x = f.from_integer(f.to_integer(x));
  });
}

std::unique_ptr<Contestant> power_chain(const Field& field, const Operands& operands) {
  const auto pow = operands.op == Op::pow ? &Field::pow : &Field::pow_vartime;
  return integer_chain(operands, [field, pow, &operands](mpz_class& x) {
    Element a = field.from_integer(x);
    (field.*pow)(a, a, operands.exponent);
    x = field.to_integer(a);
  });
}

std::unique_ptr<Contestant> inverse_chain(const Field& field, const Operands& operands) {
  const auto invert = operands.op == Op::inverse ? &Field::inverse : &Field::inverse_vartime;
  return batch(field, operands, [invert](const Field& f, std::vector<Element>& xs) {
    for (Element& x : xs) (f.*invert)(x, x);
  });
}

// The tables are built before the clock starts.
std::unique_ptr<Contestant> fixed_base_chain(const Field& field, const Operands& operands) {
  const FixedBase base(field, operands.operand, detail::bit_length(operands.exponent));
  const auto pow = operands.op == Op::fixed_pow ? &FixedBase::pow : &FixedBase::pow_vartime;
  const auto step = [base, pow, &operands](mpz_class& x) {
    Element r;
    (base.*pow)(r, operands.exponent_from(x));
    x = base.field().to_integer(r);
  };
  mpz_class first;
  step(first);
  return integer_chain(operands, step);
}

std::unique_ptr<Contestant> fixed_base_batch(const Field& field, const Operands& operands) {
  const FixedBase base(field, operands.operand, detail::bit_length(operands.exponent));
  return integer_batch(operands, [base, &operands](Integers& xs) {
    for (mpz_class& x : xs) x = operands.exponent_from(x);
    std::vector<Element> powers(xs.size());
    base.pow_batch(powers, xs);
    for (std::size_t i = 0; i < xs.size(); ++i) xs[i] = base.field().to_integer(powers[i]);
  });
}

std::unique_ptr<Contestant> table_chain(const Field& field, const Operands& operands) {
  return remaking(
      operands,
      [field, &operands] {
        return FixedBase(field, operands.operand, detail::bit_length(operands.exponent));
      },
      [&operands](const FixedBase& base) {
        Element r;
        base.pow(r, operands.exponent);
        return base.field().to_integer(r);
      });
}

std::unique_ptr<Contestant> product_of_powers(const Field& field, const Operands& operands) {
  return integer_chain(operands, [field, &operands](mpz_class& x) {
    Element r;
    field.multi_pow_vartime(r, numbers_of(field, operands.bases), operands.exponents);
    x = field.to_integer(r);
  });
}

std::unique_ptr<Contestant> squaring_chain(const Field& field, const Operands& operands) {
  return integer_chain(operands,
                       [field, count = detail::bit_length(operands.exponent) - 1](mpz_class& x) {
                         Element a = field.from_integer(x);
                         field.sqr_repeated(a, a, count);
                         x = field.to_integer(a);
                       });
}

}  // namespace

std::unique_ptr<Contestant> field_contestant(const std::function<Field()>& make,
                                             const Operands& operands) {
  switch (operands.op) {
    case Op::setup:
      return setup_chain(operands, make);
    case Op::convert_in:
    case Op::convert_out:
      return conversion_chain(make(), operands);
    case Op::pow:
    case Op::pow_vartime:
      return power_chain(make(), operands);
    case Op::mul_batch:
      return product_batch(make(), operands);
    case Op::pow_batch:
      return power_batch(make(), operands);
    case Op::inverse:
    case Op::inverse_vartime:
      return inverse_chain(make(), operands);
    case Op::inverse_batch:
      return batch(make(), operands,
                   [](const Field& f, std::vector<Element>& xs) { f.inverse_batch(xs, xs); });
    case Op::fixed_pow:
    case Op::fixed_pow_vartime:
      return fixed_base_chain(make(), operands);
    case Op::fixed_batch:
      return fixed_base_batch(make(), operands);
    case Op::jacobi:
    case Op::jacobi_vartime:
      return jacobi_chain(
          make(), operands,
          std::mem_fn(operands.op == Op::jacobi ? &Field::jacobi : &Field::jacobi_vartime));
    case Op::fixed_setup:
      return table_chain(make(), operands);
    case Op::multi_pow:
      return product_of_powers(make(), operands);
    case Op::sqr_repeated:
      return squaring_chain(make(), operands);
    default:
      return is_program(operands.op) ? program_chain(make(), operands)
                                     : arithmetic_chain(make(), operands);
  }
}

std::unique_ptr<Contestant> function_contestant(const Operands& operands) {
  if (operands.op == Op::is_prime) return primality_chain(operands, is_probable_prime);
  if (operands.op == Op::next_prime) {
    return integer_batch(operands, [&operands](Integers& xs) {
      for (mpz_class& x : xs) x = next_prime(x, operands.threads);
    });
  }
  if (operands.op == Op::powm_batch) {
    return integer_batch(operands, [&operands](Integers& xs) {
      xs = powm_batch(xs, operands.exponents, operands.moduli, operands.threads);
    });
  }
  const auto power = operands.op == Op::powm ? powm : powm_sec;
  return integer_chain(operands, [power, &operands](mpz_class& x) {
    x = power(x, operands.exponent, operands.modulus);
  });
}

std::unique_ptr<Contestant> rsa_contestant(const RsaKey& key, const Operands& operands) {
  if (operands.op == Op::rsa_batch) {
    return integer_batch(operands, [key](Integers& xs) { xs = key.private_operation_batch(xs); });
  }
  return integer_chain(operands, [key](mpz_class& x) { x = key.private_operation(x); });
}

}  // namespace pmns::bench
