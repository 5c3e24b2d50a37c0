// What a PMNS method brings: its bounds, and a back end, or an engine that multiplies digit planes.
#pragma once
#include <memory>
#include <pmns/field.hpp>
#include <string>
#include <string_view>

#include "backend/backend.hpp"
#include "math/bounds.hpp"
#include "math/lattice.hpp"
#include "parallel/job.hpp"
#include "planes/direct.hpp"
#include "simd/digits.hpp"

namespace pmns::detail {

/// In the units of backend/backend.hpp. A prepared factor saves a product what it cost to prepare.
struct Costs {
  int sqr;
  int prepare;
  int scan;
};

/// An exact reduction that is cheaper than a product: from |a| <= 2 alpha to |r| < rho.
struct Reducer {
  void (*run)(Word* r, const Word* a, const void* tables) = nullptr;
  std::shared_ptr<const void> tables{};
};

/// A system's tables, laid out for one instruction set and thread count. Immutable once made.
class Engine : public WipedOnDelete {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Does the work of a multiplication that depends on b alone.
  virtual void prepare(Word* prepared, const Word* b) const = 0;
  /// A row of the system's basis, if the tables can give it back. Otherwise empty.
  [[nodiscard]] virtual Polynomial basis_row(int /*i*/) const { return {}; }

  /// r = a * b / phi, as one part or as `parts` of them. r may alias a or b.
  decltype(Job::run) run = nullptr;
  DirectKernels direct{};        ///< If set, these serve in place of `run`.
  const void* system = nullptr;  ///< for Job::system, and for `direct`
  Reducer reducer{};             ///< Optional
  Layout layout{};
  int prepared_words = 0;
  int scratch_words = 0;  ///< for Job::shared
  int parts = 1;
  Costs costs{};
  std::string splits;
};

/// The generator's search that finds a method's systems.
enum class Search { one_word, two_words, spectral, residue };

struct PmnsMethod {
  MethodSpec spec;
  Zeros zeros;
  Search search;
  bool shaped;                     ///< Its systems have a Shape.
  std::string_view external_form;  ///< The E that `suits` accepts, for messages
  bool (*suits)(const Polynomial& external);
  mpz_class (*phi)(const System& system);
  /// Throws unless the system's bases suit it. Null if it has none, and phi is a power of two.
  void (*check_bases)(const System& system) = nullptr;
  Bounds (*bounds)(const System& system);
  /// The system is verified, and is of this method.
  std::unique_ptr<Backend> (*make_backend)(const PmnsMethod& method, const System& system,
                                           const BackendOptions& options);
  /// Null unless its elements are digit planes.
  std::unique_ptr<Engine> (*make_engine)(const System& system,
                                         const BackendOptions& options) = nullptr;
};

}  // namespace pmns::detail
