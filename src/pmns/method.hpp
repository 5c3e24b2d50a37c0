// What a PMNS method brings: its bounds, and a back end, or an engine that multiplies digit planes.
#pragma once
#include "backend/backend.hpp"
#include "math/lattice.hpp"
#include "parallel/job.hpp"
#include "pmns/bounds.hpp"

namespace pmns::detail {

/// A back end whose elements are polynomials. Neither call takes constant time.
class PmnsBackend : public Backend {
 public:
  [[nodiscard]] virtual Polynomial coefficients(const Word* a) const = 0;
  /// Takes n coefficients, of at most the largest magnitude.
  [[nodiscard]] virtual Buffer element_of(const Polynomial& coefficients) const = 0;

 protected:
  using Backend::Backend;
};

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
  virtual ~Engine() = default;

  /// Does the work of a multiplication that depends on b alone.
  virtual void prepare(Word* prepared, const Word* b) const = 0;

  /// r = a * b / phi, as one part or as `parts` of them. r may alias a or b.
  decltype(Job::run) run = nullptr;
  const void* system = nullptr;  ///< for Job::system
  /// If set, these serve in place of `run`. They need no threads, scratch space or floating point.
  DirectKernels direct{};
  Reducer reducer{};  ///< Optional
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

/// Each is defined in the folder of its name, but the two of Toeplitz in that of their width.
extern const PmnsMethod kRed64, kRed128, kToeplitz, kToeplitz128, kSpectral, kResidue;

/// The back end of the methods whose elements are planes of balanced digits. Addition and
/// conversion are written once, and a method brings only its Engine.
std::unique_ptr<Backend> make_planes_backend(const PmnsMethod& method, const System& system,
                                             const BackendOptions& options);

/// Adds a random representative of zero. Takes magnitude 1 and gives delta + 1. Not constant time.
Polynomial randomised(const Polynomial& start, const System& system,
                      const std::function<std::uint64_t()>& random);

}  // namespace pmns::detail
