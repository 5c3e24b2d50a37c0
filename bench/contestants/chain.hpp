// Makes a Contestant of any arithmetic that has the shape of Field: from_integer, to_integer, and
// const, destination-first mul, sqr and add. So ours and the baselines run in the same loop.
#pragma once
#include <memory>
#include <pmns/error.hpp>
#include <utility>
#include <vector>

#include "bench/contestants/contestant.hpp"

namespace pmns::bench {

template <class Arithmetic, class Number>
std::vector<mpz_class> integers(const Arithmetic& arithmetic, const std::vector<Number>& numbers) {
  std::vector<mpz_class> values;
  values.reserve(numbers.size());
  for (const Number& x : numbers) values.push_back(arithmetic.to_integer(x));
  return values;
}

/// Repeats step(arithmetic, x, y). A batch gets one OpenMP region a step, as in Field::mul_batch.
template <class Arithmetic, class Step>
class Chain final : public Contestant {
 public:
  Chain(Arithmetic arithmetic, const Operands& operands, Step step)
      : arithmetic_(std::move(arithmetic)), step_(std::move(step)), threads_(operands.threads) {
    for (const mpz_class& start : operands.starts) {
      x_.push_back(arithmetic_.from_integer(start));
      y_.push_back(arithmetic_.from_integer(operands.operand));
    }
  }

 private:
  using Number = decltype(std::declval<Arithmetic>().from_integer(mpz_class()));

  void advance(long steps) override {
    const std::size_t count = x_.size();
    if (count == 1) {
      Number &x = x_[0], &y = y_[0];
      for (long i = 0; i < steps; ++i) step_(arithmetic_, x, y);
      return;
    }
    for (long i = 0; i < steps; ++i) {
#pragma omp parallel for num_threads(threads_) schedule(static)
      for (std::size_t k = 0; k < count; ++k) step_(arithmetic_, x_[k], y_[k]);
    }
  }

  [[nodiscard]] std::vector<mpz_class> values() const override { return integers(arithmetic_, x_); }

  Arithmetic arithmetic_;
  Step step_;
  int threads_;
  std::vector<Number> x_, y_;
};

template <class Arithmetic, class Step>
std::unique_ptr<Contestant> chain(Arithmetic arithmetic, const Operands& operands, Step step) {
  return std::make_unique<Chain<Arithmetic, Step>>(std::move(arithmetic), operands,
                                                   std::move(step));
}

/// For mul, mul_batch, sqr and add.
template <class Arithmetic>
std::unique_ptr<Contestant> arithmetic_chain(Arithmetic arithmetic, const Operands& operands) {
  const auto with = [&](auto step) { return chain(std::move(arithmetic), operands, step); };
  if (operands.op == Op::mul || operands.op == Op::mul_batch) {
    return with([](const Arithmetic& f, auto& x, const auto& y) { f.mul(x, x, y); });
  }
  if constexpr (requires { &Arithmetic::sqr; }) {
    if (operands.op == Op::sqr) {
      return with([](const Arithmetic& f, auto& x, const auto&) { f.sqr(x, x); });
    }
  }
  if constexpr (requires { &Arithmetic::add; }) {
    if (operands.op == Op::add) {
      return with([](const Arithmetic& f, auto& x, const auto& y) { f.add(x, x, y); });
    }
  }
  throw Error("has no " + std::string(to_string(operands.op)));
}

struct PlainIntegers {
  static mpz_class from_integer(const mpz_class& x) { return x; }
  static mpz_class to_integer(const mpz_class& x) { return x; }
};

/// Repeats step(x) on an mpz_class, so any conversion is part of the time.
template <class Step>
std::unique_ptr<Contestant> integer_chain(const Operands& operands, Step step) {
  return chain(
      PlainIntegers{}, operands,
      [step = std::move(step)](PlainIntegers, mpz_class& x, const mpz_class&) { step(x); });
}

/// A conversion cannot feed itself, so each step converts the operand afresh.
template <class Arithmetic>
std::unique_ptr<Contestant> conversion_chain(const Arithmetic& arithmetic,
                                             const Operands& operands) {
  if (operands.op == Op::convert_in) {
    return chain(arithmetic, operands,
                 [value = operands.operand](const Arithmetic& f, auto& x, const auto&) {
                   x = f.from_integer(value);
                 });
  }
  return integer_chain(operands, [arithmetic, y = arithmetic.from_integer(operands.operand)](
                                     mpz_class& x) { x = arithmetic.to_integer(y); });
}

}  // namespace pmns::bench
