// The seam between core and a method.
#pragma once
#include <memory>
#include <pmns/field.hpp>
#include <span>
#include <string>
#include <string_view>

#include "core/bounds.hpp"
#include "core/tuning.hpp"
#include "parallel/job.hpp"
#include "simd/digits.hpp"

namespace pmns::detail {

/// A system's tables, laid out for one instruction set and thread count. Immutable once made.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Does the work of a multiplication that depends on b alone.
  virtual void prepare(Word* prepared, const Word* b) const = 0;

  /// r = a * b / phi, as one part or as `parts` of them. r may alias a or b.
  decltype(Job::run) run = nullptr;
  const void* system = nullptr;  ///< for Job::system
  Layout layout{};
  int prepared_words = 0;
  int shared_words = 0;
  int parts = 1;
  double scan_cost =
      0;  ///< of reading a prepared factor from the second-level cache, in multiplications
  std::string splits;
};

struct EngineOptions {
  Isa isa;
  int threads;
  Tuning tuning;
};

struct MethodSpec {
  Method method;
  std::string_view name;
  int max_bits;
  int word_bits;                   ///< log2(phi), or 0 if the shape gives it
  bool dense;                      ///< It reduces with a basis, and not with M.
  std::string_view external_form;  ///< The E that `suits` accepts, for messages
  bool (*suits)(const Polynomial& external);
  Bounds (*bounds)(const System& system);
  std::unique_ptr<Engine> (*make_engine)(const System& system, const EngineOptions& options);
};

std::span<const MethodSpec* const> all_methods();

/// Method::automatic is an Error.
const MethodSpec& spec_of(Method method);

/// Both throw an Error that names the methods which would do.
void check_reach(const MethodSpec& spec, int bits);
void check_suits(const MethodSpec& spec, const Polynomial& external);

}  // namespace pmns::detail
