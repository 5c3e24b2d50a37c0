// What can be measured: an operation, a modulus and a contestant with its settings.
#pragma once

#include <pmns/field.hpp>

#include "bench/op.hpp"

namespace pmns::bench {

/// The contestants of ours that are no single method: what `generate` picks, what Field(n) picks,
/// and a function that takes no Field.
inline constexpr const char* kAuto = "auto";
inline constexpr const char* kField = "field";
inline constexpr const char* kFunction = "function";

/// Whose arithmetic a contestant is. The first two are the library's.
enum class Family { pmns, integer, baseline };

/// The modulus under test. A user's own is called "user", so no output reveals it.
struct Subject {
  std::string name = "user";
  mpz_class modulus{};
  std::vector<mpz_class> factors{};
  bool cacheable = false;                  ///< A standard or a seeded number
  std::string pmns_obstacle{};             ///< Why no PMNS can be generated for it, if that is so
  std::optional<Parameters> parameters{};  ///< The user's own, which no other PMNS competes with

  [[nodiscard]] int bits() const {
    return static_cast<int>(mpz_sizeinbase(modulus.get_mpz_t(), 2));
  }
  [[nodiscard]] bool odd() const { return mpz_odd_p(modulus.get_mpz_t()) != 0; }
};

/// What the generator is asked for, besides the method.
struct Recipe {
  std::optional<int> n{};
  bool least_n = false;
  std::string external{};
};

/// How much one step does. 0 suits the operation, size and threads.
struct Workload {
  int batch = 0;
  int exponent_bits = 0;
  bool batch_varies = false;  ///< Other cases differ in `batch` alone, so names must give it.

  bool operator==(const Workload&) const = default;
};

/// What is timed of a multiplication that threads share: all of it, the first thread's share of the
/// arithmetic, or the exchanges between the threads. Projections are made of the last two.
enum class Piece { whole, share, exchange };

struct Case {
  Op op = Op::mul;
  Subject subject{};
  std::string method{};  ///< One of method_names(), or a baseline
  int threads = 1;
  Workload workload{};

  // These apply to a Field.
  Scheduler scheduler = Scheduler::pthread;
  std::optional<Isa> isa{};
  bool always_partition = false;

  // These apply to a PMNS.
  std::optional<std::string> splits{};
  Recipe recipe{};
  Piece piece = Piece::whole;

  /// The method, then each setting but the threads that is not at its default.
  [[nodiscard]] std::string label() const;

  /// Tells cases apart, here and in Google Benchmark's output: "mul/8192/red64/threads:2".
  [[nodiscard]] std::string name() const;

  /// How many operations one step counts as.
  [[nodiscard]] int items() const;

  [[nodiscard]] int exponent_bits() const;

  /// The operation, with what was asked of its workload: "pow, 17-bit exponent".
  [[nodiscard]] std::string task() const;
};

/// The same case on one thread, where the settings for threads mean nothing.
Case on_one_thread(Case spec);

/// The registry's methods of one family.
std::vector<std::string> method_names(Family family);

/// Every contestant of ours: kAuto, the PMNS methods, kField, the integer methods and kFunction.
std::vector<std::string> method_names();

/// Any name that is not ours is a baseline's.
Family family_of(std::string_view method);

inline bool is_pmns(std::string_view method) { return family_of(method) == Family::pmns; }
inline bool is_baseline(std::string_view method) { return family_of(method) == Family::baseline; }

/// "PMNS", "integer" or "baseline".
std::string_view to_string(Family family);

/// Why a contestant of ours cannot run a case, as far as is known without trying, or "".
std::string method_obstacle(const Case& spec);

/// A split plan for a person, who needs a word for the empty one.
std::string describe_splits(const std::string& splits);

}  // namespace pmns::bench
