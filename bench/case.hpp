// What can be measured: an operation, a modulus and a contestant with its settings.
#pragma once
#include <gmpxx.h>

#include <optional>
#include <pmns/field.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace pmns::bench {

enum class Op { mul, sqr, add, convert_in, convert_out, pow, pow_vartime, mul_batch, pow_batch };

std::string_view to_string(Op op);

/// One operation, or the two that "conversion" or "batch" stands for. An unknown name is an Error.
std::vector<Op> parse_ops(std::string_view name);

/// Every name that parse_ops takes, separated by commas.
std::string op_names();

constexpr bool has_phases(Op op) { return op == Op::mul || op == Op::sqr; }
constexpr bool is_batch(Op op) { return op == Op::mul_batch || op == Op::pow_batch; }
constexpr bool is_conversion(Op op) { return op == Op::convert_in || op == Op::convert_out; }
constexpr bool is_power(Op op) {
  return op == Op::pow || op == Op::pow_vartime || op == Op::pow_batch;
}

/// The modulus under test. A user's own is called "user", so no output reveals it.
struct Subject {
  std::string name = "user";
  mpz_class modulus{};
  std::vector<mpz_class> factors{};
  bool cacheable = false;  ///< A standard or a seeded prime

  [[nodiscard]] int bits() const {
    return static_cast<int>(mpz_sizeinbase(modulus.get_mpz_t(), 2));
  }
};

/// What the generator is asked for, besides the method.
struct Recipe {
  std::optional<int> n{};
  bool least_n = false;
  std::string external{};
};

struct Case {
  Op op = Op::mul;
  Subject subject{};
  std::string method{};  ///< A PMNS method or a baseline
  int threads = 1;
  int batch = 0;  ///< Elements in a batch. 0 suits the operation, size and threads.

  // The rest applies to PMNS methods only.
  Scheduler scheduler = Scheduler::pthread;
  std::optional<Isa> isa{};
  std::optional<std::string> splits{};
  bool always_partition = false;
  Recipe recipe{};

  /// The method, then each setting but the threads that is not at its default.
  [[nodiscard]] std::string label() const;

  /// Tells cases apart, here and in Google Benchmark's output: "mul/8192/red64/threads:2".
  [[nodiscard]] std::string name() const;

  /// How many independent chains are advanced together.
  [[nodiscard]] int chains() const;
};

/// The same case on one thread, where the settings for threads mean nothing.
Case on_one_thread(Case spec);

/// "auto" and the five methods.
std::vector<std::string> method_names();

bool is_pmns(std::string_view method);

/// A split plan for a person, who needs a word for the empty one.
std::string describe_splits(const std::string& splits);

}  // namespace pmns::bench
