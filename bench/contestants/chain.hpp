// Makes a Contestant of any arithmetic that has the shape of Field: from_integer, to_integer, and
// const, destination-first mul, sqr and add. So ours and the baselines run in the same loop.
#pragma once
#include <utility>

#include "bench/contestants/contestant.hpp"
#include "bench/memory.hpp"

namespace pmns::bench {

template <class Arithmetic>
auto numbers_of(const Arithmetic& arithmetic, const Integers& values) {
  std::vector<decltype(arithmetic.from_integer(values[0]))> numbers;
  numbers.reserve(values.size());
  for (const mpz_class& value : values) numbers.push_back(arithmetic.from_integer(value));
  return numbers;
}

/// Holds a number of the arithmetic for each chain, and calls advance(arithmetic, numbers, steps).
template <class Arithmetic, class Advance>
class Chains final : public Contestant {
 public:
  Chains(Arithmetic arithmetic, const Operands& operands, Advance advance)
      : Contestant(operands), arithmetic_(std::move(arithmetic)), advance_(std::move(advance)) {}

 private:
  void advance(long steps) override { advance_(arithmetic_, x_, steps); }
  void restart() override { x_ = numbers_of(arithmetic_, operands().starts); }
  [[nodiscard]] Integers values() const override {
    Integers values;
    for (const auto& x : x_) values.push_back(arithmetic_.to_integer(x));
    return values;
  }

  Arithmetic arithmetic_;
  Advance advance_;
  decltype(numbers_of(arithmetic_, {})) x_ = numbers_of(arithmetic_, operands().starts);
};

/// Repeats step(arithmetic, xs) on all the chains at once.
template <class Arithmetic, class Step>
std::unique_ptr<Contestant> batch(Arithmetic arithmetic, const Operands& operands, Step step) {
  auto advance = [step = std::move(step)](const Arithmetic& f, auto& xs, long steps) {
    for (long i = 0; i < steps; ++i) step(f, xs);
  };
  return std::unique_ptr<Contestant>(
      new Chains(std::move(arithmetic), operands, std::move(advance)));
}

/// Repeats step(arithmetic, x, y). A batch gets one OpenMP region a step, as in Field::mul_batch.
template <class Arithmetic, class Step>
std::unique_ptr<Contestant> chain(Arithmetic arithmetic, const Operands& operands, Step step) {
  auto advance = [step = std::move(step), threads = operands.threads,
                  ys = numbers_of(arithmetic, Integers(operands.starts.size(), operands.operand))](
                     const Arithmetic& f, auto& xs, long steps) {
    if (xs.size() == 1) {
      auto& x = xs[0];
      const auto& y = ys[0];
      for (long i = 0; i < steps; ++i) step(f, x, y);
      return;
    }
    for (long i = 0; i < steps; ++i) {
#pragma omp parallel for num_threads(threads) schedule(static)
      for (std::size_t k = 0; k < xs.size(); ++k) step(f, xs[k], ys[k]);
    }
  };
  return std::unique_ptr<Contestant>(
      new Chains(std::move(arithmetic), operands, std::move(advance)));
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

/// Repeats step(xs) on all the chains at once, as integers.
template <class Step>
std::unique_ptr<Contestant> integer_batch(const Operands& operands, const Step& step) {
  return batch(PlainIntegers{}, operands, [step](PlainIntegers, Integers& xs) { step(xs); });
}

/// A test of the modulus moves its chain by an amount that depends on the answer.
inline std::unique_ptr<Contestant> primality_chain(const Operands& operands,
                                                   bool (*test)(const mpz_class&)) {
  return integer_chain(operands,
                       [test, &operands](mpz_class& x) { x += test(operands.modulus) ? 2 : 1; });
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

/// Each step replaces what make() gave last time. The last one is checked by use(it), an integer.
template <class Make, class Use>
class Remaking final : public Contestant {
 public:
  Remaking(const Operands& operands, Make make, Use use)
      : Contestant(operands), make_(std::move(make)), use_(std::move(use)) {}

  [[nodiscard]] std::optional<double> kept() const override {
    return kept_bytes([&] { return std::make_shared<Made>(make_()); });
  }

 private:
  using Made = decltype(std::declval<Make>()());

  void advance(long steps) override {
    for (long i = 0; i < steps; ++i) made_.emplace(make_());
  }
  void restart() override { made_.reset(); }
  [[nodiscard]] Integers values() const override {
    return made_ ? Integers{use_(*made_)} : operands().starts;
  }

  Make make_;
  Use use_;
  std::optional<Made> made_;
};

template <class Make, class Use>
std::unique_ptr<Contestant> remaking(const Operands& operands, Make make, Use use) {
  return std::make_unique<Remaking<Make, Use>>(operands, std::move(make), std::move(use));
}

/// Times make(), which gives an arithmetic, and checks one product of it.
template <class Make>
std::unique_ptr<Contestant> setup_chain(const Operands& operands, Make make) {
  return remaking(operands, std::move(make), [&operands](const auto& f) {
    auto x = f.from_integer(operands.starts[0]);
    f.mul(x, x, f.from_integer(operands.operand));
    return f.to_integer(x);
  });
}

}  // namespace pmns::bench
