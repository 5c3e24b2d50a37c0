// The seam: all that any algorithm asks of an arithmetic. docs/internals/architecture.md says how
// to add one.
//
// An element holds one value in each *lane*, and each lane has a modulus. Most back ends have one
// lane. An element is `element_words` words that start on a cache line, in a form that only its
// back end knows, but that words of zero are zero. Its magnitude counts the reduced elements of
// which it is a sum. Nothing here checks its arguments, a destination may be any operand, and all
// of it takes constant time. A field's ring operations neither allocate nor throw.
//
// A loose sum is a sum of elements with no carries and no reduction, which can only be added to or
// settled. It may have a far greater magnitude than an element.
#pragma once
#include "backend/direct.hpp"
#include "parallel/batch.hpp"
#include "simd/buffer.hpp"
#include "simd/digits.hpp"
#include "simd/features.hpp"
#include "simd/tables.hpp"
#include "support/division.hpp"
#include "support/secrets.hpp"

namespace pmns::detail {

// What a method says of itself, and what it is given to make a back end.

/// A PMNS needs generated Parameters. An integer method needs only the modulus.
enum class Kind { pmns, integer };

struct MethodSpec {
  Method method;
  std::string_view name;
  Kind kind;
  int max_bits;
};

/// Settings for the benchmark and the tests.
struct Tuning {
  /// Toeplitz splits, outermost first: "" for none, "32" for 3-way then 2-way. Unset: the cut-offs.
  std::optional<std::string> splits{};
  /// Partition each multiplication over the threads even where that is known to be slower.
  bool always_partition = false;
  /// Pin worker i of a team to the i-th allowed core. The caller is worker 0 and is left alone.
  bool pin = false;
  /// Take a named prime for any other modulus.
  bool unnamed = false;
  /// Choose as on a CPU that has no IFMA.
  bool without_ifma = false;
  /// Let IFMA kernels run on plain integers where the CPU lacks it, so that any CPU can test them.
  bool emulate_ifma = false;
  /// If set, a method that rounds raises it to the largest rounding error that it meets.
  double* worst_error = nullptr;
};

struct BackendOptions {
  Features features = usable_features();
  Threads threads{};
  Tuning tuning{};
  /// Of an integer method's set-up. `constant` shows only the modulus's length in bits, and whether
  /// it is odd.
  Timing set_up = Timing::variable;
};

/// A factor is an element made ready for many products: in the form that multiplies quickest, or in
/// the one for tables that are read whole.
enum class Form { quick, compact };

/// Costs are in thousandths of one `mul`. They are integers, so that choosing by them cannot trap.
inline constexpr int kMulCost = 1000;

struct FactorTraits {
  int words = 0;  ///< A multiple of kLine. 0: as many as an element has.
  int prepare_cost = 0;
  int mul_cost = kMulCost;
  int scan_cost = 0;  ///< of reading one from the second-level cache
};

/// A small sum takes a few nanoseconds, so its kernel is called with no virtual function between.
struct LooseTraits {
  Word max_magnitude = 0;  ///< At least twice that of an element, or 0 for no loose sums
  int words = 0;           ///< a multiple of kLine, if a loose sum is longer than an element
  LooseKernels kernels{};  ///< Null if `combine` takes any magnitude
  int count = 0;           ///< The kernels' last two arguments
  int shift = 0;
};

/// A sum of products that are not reduced. Its *weight* is the sum of the products of its terms'
/// magnitudes.
struct DotTraits {
  Word max_weight = 0;  ///< At least the largest magnitude squared, or 0 for no such sums
  int words = 0;
};

/// The factors of some terms.
using Factors = std::span<const Word* const>;

struct BackendTraits {
  int element_words = 0;  ///< a multiple of kLine
  int interleave = 1;     ///< Word i of an element or a factor is of lane i modulo this.
  int max_magnitude = 1;  ///< of an operand
  LooseTraits loose{};
  DotTraits dot{};
  int sqr_cost = kMulCost;
  FactorTraits quick{};
  FactorTraits compact = quick;
  int parts = 1;         ///< the threads that share one multiplication
  std::string splits{};  ///< in the notation of Tuning::splits
};

/// An element or a loose sum.
struct Summand {
  const Word* words;
  bool loose;
};

/// r = a * b, which is a square if b is a.
struct Operands {
  Word* r;
  const Word* a;
  const Word* b;
};

/// An integer for each lane.
using PerLane = std::span<const LimbSpan>;

/// Immutable once made, and safe for any number of threads at once.
class Backend : public WipedOnDelete {
 public:
  Backend(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Operands have at most the largest magnitude, and a product has magnitude 1.
  virtual void mul(Word* r, const Word* a, const Word* b) const = 0;
  /// x has modulus_limbs() limbs for each lane in turn, and no value has more bytes than its
  /// modulus. Gives magnitude 1.
  virtual void from_limbs(Word* r, Limbs x) const = 0;
  /// The reverse, with each value below its modulus. Takes up to twice the largest magnitude.
  [[nodiscard]] virtual Limbs to_limbs(const Word* a) const = 0;

  // The rest have defaults, which a back end replaces where it has a better way.
  virtual void sqr(Word* r, const Word* a) const { mul(r, a, a); }
  virtual void prepare(Word* factor, const Word* b, Form /*form*/) const { copy(factor, b); }
  virtual void mul_prepared(Word* r, const Word* a, const Word* factor, Form /*form*/) const {
    mul(r, a, factor);
  }
  /// Whether its products wait on latency, and gain from those of `other` beside them. If so, the
  /// two have the same traits.
  [[nodiscard]] virtual bool pairs_with(const Backend& /*other*/) const { return false; }
  /// Two independent products, of which y is on such a back end. With a form, each b is a factor.
  virtual void mul_pair(const Operands& x, const Backend& other, const Operands& y,
                        std::optional<Form> form) const {
    multiply(x, form);
    other.multiply(y, form);
  }
  /// r = a + b, or a - b, whose magnitude is the sum of theirs. The default exports both.
  virtual void combine(Word* r, const Word* a, const Word* b, bool subtract) const;
  /// The same value with magnitude 1, from up to twice the largest.
  virtual void reduce(Word* r, const Word* a) const { copy(r, a); }
  /// The same for a loose sum.
  virtual void settle(Word* r, const Word* a, Word /*magnitude*/) const { reduce(r, a); }
  /// r = a * k, of magnitude 1. k is public.
  virtual void scale(Word* r, const Word* a, std::uint64_t k) const {
    mul(r, a, element(LimbSpan(&k, 1)).data());
  }
  /// With DotTraits: adds each a[i] * b[i] to a sum that starts as words of zero.
  virtual void add_products(Word* /*sum*/, Factors /*a*/, Factors /*b*/) const {}
  /// The element or loose sum that it comes to. Returns its magnitude, and may spoil `sum`.
  virtual Word reduce_products(Word* /*r*/, Word* /*sum*/, Word /*weight*/) const { return 1; }
  [[nodiscard]] virtual DirectKernels direct() const;

  [[nodiscard]] const MethodSpec& spec() const { return spec_; }
  [[nodiscard]] const Features& features() const { return features_; }
  [[nodiscard]] std::size_t lanes() const { return moduli_.size(); }
  [[nodiscard]] const Divisor& divisor(std::size_t lane = 0) const { return moduli_[lane]; }
  /// Of the longest modulus.
  [[nodiscard]] std::size_t modulus_limbs() const { return limbs_; }
  [[nodiscard]] const BackendTraits& traits() const { return traits_; }
  [[nodiscard]] const FactorTraits& traits(Form form) const {
    return form == Form::quick ? traits_.quick : traits_.compact;
  }
  [[nodiscard]] const TableKernels& table_kernels() const { return table_kernels_; }

  [[nodiscard]] const Word* zero() const { return zero_.data(); }
  [[nodiscard]] const Word* one() const { return one_.data(); }
  /// Room for an element, which starts as zero, or as a copy of one.
  [[nodiscard]] Buffer element() const { return zero_; }
  [[nodiscard]] Buffer copy_of(const Word* a) const;
  /// The element of integers of any length, or of the same one in each lane.
  [[nodiscard]] Buffer element(PerLane x) const;
  [[nodiscard]] Buffer element(LimbSpan x) const { return element(std::vector(lanes(), x)); }
  /// Each lane's value, in as many limbs as its modulus has.
  [[nodiscard]] std::vector<Limbs> values(const Word* a) const;

  void multiply(const Operands& x, std::optional<Form> form) const {
    form ? mul_prepared(x.r, x.a, x.b, *form) : x.a == x.b ? sqr(x.r, x.a) : mul(x.r, x.a, x.b);
  }
  void copy(Word* r, const Word* a) const {
    if (r != a) std::copy_n(a, traits_.element_words, r);
  }
  /// Each acts if the mask is set.
  void copy_if(Mask mask, Word* r, const Word* a) const {
    table_kernels_.copy_if(r, a, traits_.element_words, static_cast<Word>(mask));
  }
  void swap_if(Mask mask, Word* a, Word* b) const {
    table_kernels_.swap_if(a, b, traits_.element_words, static_cast<Word>(mask));
  }

  /// `combine`, and `reduce` if the sum of the magnitudes is past the largest. Returns that of r.
  int add(Word* r, const Word* a, const Word* b, bool subtract, int magnitudes) const {
    combine(r, a, b, subtract);
    if (magnitudes <= traits_.max_magnitude) return magnitudes;
    reduce(r, r);
    return 1;
  }
  /// The loose sum a + b, or a - b.
  void add_loosely(Word* r, Summand a, Summand b, bool subtract) const {
    const LooseTraits& loose = traits_.loose;
    const auto kernel = loose.kernels.at[subtract ? 1 : 0][a.loose ? 1 : 0][b.loose ? 1 : 0];
    if (kernel == nullptr) return combine(r, a.words, b.words, subtract);
    kernel(r, a.words, b.words, loose.count, loose.shift);
  }

 protected:
  /// No modulus is zero.
  Backend(const MethodSpec& spec, PerLane moduli, const Features& features);
  Backend(const MethodSpec& spec, const mpz_class& modulus, const Features& features)
      : Backend(spec, std::array{limbs_in_place(modulus)}, features) {}

  /// A constructor calls both, in this order.
  void set_traits(BackendTraits traits);
  void set_one(Buffer one) { one_ = std::move(one); }

 private:
  const MethodSpec& spec_;
  WipedVector<Divisor> moduli_;
  std::size_t limbs_ = 0;
  Features features_;
  const TableKernels& table_kernels_;
  BackendTraits traits_;
  Buffer zero_;
  Buffer one_;
};

}  // namespace pmns::detail
