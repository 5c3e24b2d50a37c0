// The seam: all that a Field asks of an arithmetic. docs/architecture.md says how to add one.
//
// An element is `element_words` words that start on a cache line, in a form that only its back end
// knows, but that words of zero are zero. Its magnitude counts the reduced elements of which it is
// a sum. Nothing here checks its arguments, a destination may be any operand, and all but
// `Representatives` takes constant time. The ring operations neither allocate nor throw.
//
// A loose sum is a sum of elements with no carries and no reduction, which can only be added to or
// settled. Its weight is the total of their magnitudes.
#pragma once
#include <cstdint>
#include <functional>
#include <pmns/field.hpp>
#include <string>

#include "backend/method.hpp"
#include "simd/buffer.hpp"
#include "simd/digits.hpp"
#include "support/division.hpp"

namespace pmns::detail {

/// Whether a multiplication may use the field's threads. Those of a batch have other work.
enum class Threads { one, all };

/// A factor is an element made ready for many products: in the form that multiplies quickest, or in
/// the one for tables that are read whole.
enum class Form { quick, compact };

/// Costs are in thousandths of one `mul`. They are integers, so that choosing by them cannot trap.
inline constexpr int kMulCost = 1000;

struct FactorTraits {
  int words = 0;  ///< a multiple of kLine
  int prepare_cost = 0;
  int mul_cost = kMulCost;
  int scan_cost = 0;  ///< of reading one from the second-level cache
};

/// A small sum takes a few nanoseconds, so its kernel is called with no virtual function between.
struct LooseTraits {
  Word max_weight = 0;     ///< At least twice the largest magnitude, or 0 for no loose sums
  int words = 0;           ///< a multiple of kLine, if a loose sum is longer than an element
  LooseKernels kernels{};  ///< Null if `combine` takes any weight
  int count = 0;           ///< The kernels' last two arguments
  int shift = 0;
};

struct BackendTraits {
  int element_words = 0;  ///< a multiple of kLine
  int max_magnitude = 1;  ///< of an operand
  LooseTraits loose{};
  int sqr_cost = kMulCost;
  FactorTraits quick{};
  FactorTraits compact{};
  int parts = 1;         ///< the threads that share one multiplication
  std::string splits{};  ///< in the notation of Tuning::splits
};

/// An element or a loose sum.
struct Summand {
  const Word* words;
  bool loose;
};

/// What only a PMNS has: elements that are polynomials. None of it takes constant time.
class Representatives {
 public:
  using Random = std::function<std::uint64_t()>;

  [[nodiscard]] virtual Polynomial coefficients(const Word* a) const = 0;
  /// Takes n coefficients, of at most the largest magnitude.
  virtual void set_coefficients(Word* r, const Polynomial& coefficients) const = 0;
  /// Adds a random representative of zero. Takes magnitude 1, and gives the largest.
  [[nodiscard]] virtual Polynomial randomised(const Polynomial& x, const Random& random) const = 0;

  const int n;
  const mpz_class rho;

 protected:
  explicit Representatives(const System& system)
      : n(static_cast<int>(system.external.size()) - 1), rho(system.rho) {}
  ~Representatives() = default;
};

/// Immutable once made, and safe for any number of threads at once.
class Backend : public WipedOnDelete {
 public:
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Operands have at most the largest magnitude, and a product has magnitude 1.
  virtual void mul(Word* r, const Word* a, const Word* b, Threads threads) const = 0;
  virtual void sqr(Word* r, const Word* a, Threads threads) const = 0;
  /// Unless a back end has a better form, a factor is the element itself.
  virtual void prepare(Word* factor, const Word* b, Form form) const;
  virtual void mul_prepared(Word* r, const Word* a, const Word* factor, Form form,
                            Threads threads) const;

  /// r = a + b, or a - b, whose magnitude is the sum of theirs.
  virtual void combine(Word* r, const Word* a, const Word* b, bool subtract) const = 0;
  /// The same value with magnitude 1, from up to twice the largest.
  virtual void reduce(Word* r, const Word* a, Threads threads) const = 0;

  /// The loose sum a + b, or a - b.
  void add_loosely(Word* r, Summand a, Summand b, bool subtract) const {
    const LooseTraits& loose = traits_.loose;
    const auto kernel = loose.kernels.at[subtract ? 1 : 0][a.loose ? 1 : 0][b.loose ? 1 : 0];
    if (kernel == nullptr) return combine(r, a.words, b.words, subtract);
    kernel(r, a.words, b.words, loose.count, loose.shift);
  }
  /// The element of magnitude 1 that has the value of a loose sum.
  virtual void settle(Word* r, const Word* a, Word weight, Threads threads) const;

  /// x has as many limbs as the modulus, and no more bytes. Gives magnitude 1.
  virtual void from_limbs(Word* r, Limbs x, Threads threads) const = 0;
  /// The value in [0, modulus), in as many limbs. Takes up to twice the largest magnitude.
  [[nodiscard]] virtual Limbs to_limbs(const Word* a) const = 0;

  /// Null unless this is a PMNS.
  [[nodiscard]] virtual const Representatives* representatives() const { return nullptr; }

  [[nodiscard]] const MethodSpec& spec() const { return spec_; }
  [[nodiscard]] const Features& features() const { return features_; }
  [[nodiscard]] const mpz_class& modulus() const { return modulus_; }
  [[nodiscard]] std::size_t modulus_limbs() const { return mpz_size(modulus_.get_mpz_t()); }
  [[nodiscard]] const Divisor& divisor() const { return divisor_; }
  [[nodiscard]] const BackendTraits& traits() const { return traits_; }
  [[nodiscard]] const FactorTraits& traits(Form form) const {
    return form == Form::quick ? traits_.quick : traits_.compact;
  }
  /// For tables of factors, which `insert` fills and `select` reads in constant time.
  [[nodiscard]] const DigitKernels& digit_kernels() const { return digit_kernels_; }

  [[nodiscard]] const Word* zero() const { return zero_.data(); }
  [[nodiscard]] const Word* one() const { return one_.data(); }
  /// Room for an element, which starts as zero.
  [[nodiscard]] Buffer element() const { return zero_; }
  /// The element of an integer, or of any count of limbs.
  template <class Integer>
  [[nodiscard]] Buffer element(const Integer& x) const {
    Buffer r = zero_;
    from_limbs(r.data(), divisor_(x), Threads::one);
    return r;
  }
  void copy(Word* r, const Word* a) const;
  /// r = a if the mask is set.
  void copy_if(Mask mask, Word* r, const Word* a) const;
  void swap_if(Mask mask, Word* a, Word* b) const;

  /// `combine`, and `reduce` if the sum of the magnitudes is past the largest. Returns that of r.
  int add(Word* r, const Word* a, const Word* b, bool subtract, int magnitudes,
          Threads threads) const {
    combine(r, a, b, subtract);
    if (magnitudes <= traits_.max_magnitude) return magnitudes;
    reduce(r, r, threads);
    return 1;
  }
  [[nodiscard]] bool equal(const Word* a, const Word* b) const;

 protected:
  Backend(const MethodSpec& spec, mpz_class modulus, const Features& features);

  /// A constructor calls both, in this order.
  void set_traits(BackendTraits traits);
  void set_one(Buffer one) { one_ = std::move(one); }

 private:
  const MethodSpec& spec_;
  Wiped<mpz_class> modulus_;
  Divisor divisor_;
  Features features_;
  const DigitKernels& digit_kernels_;
  BackendTraits traits_;
  Buffer zero_;
  Buffer one_;
};

}  // namespace pmns::detail
