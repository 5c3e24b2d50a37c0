// A residue system's constants, laid out for one target's kernels.
#pragma once
#include "pmns/method.hpp"
#include "residue/bases.hpp"
#include "residue/kernels.hpp"
#include "simd/buffer.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail::residue {

/// On IFMA, or else in doubles, or else on plain integers.
const Kernels& kernels_for(const BackendOptions& options);

/// The kernels with their tables. Immutable once made.
class Tables {
 public:
  /// `piece_bits` is the length of the pieces that `spread` will take.
  Tables(const System& system, const Kernels& kernels, int piece_bits);
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] const SizedKernel& sized() const { return sized_; }
  [[nodiscard]] const Primes& primes() const { return primes_; }
  [[nodiscard]] int element_words() const { return 2 * primes_.size.primes * primes_.size.n; }
  [[nodiscard]] Buffer element() const { return Buffer(index(element_words())); }

  /// Runs a kernel, under the rounding that it needs.
  template <class Kernel, class... Arguments>
  void run(Kernel kernel, const Arguments&... arguments) const {
    if (integers_) return kernel(arguments...);
    const DefaultRounding rounding;
    kernel(arguments...);
  }
  void multiply(Word* r, const Word* a, const Word* b, Task task = Task::product) const {
    run(sized_.multiply, r, a, b, primes_.tables, task);
  }
  void combine(Word* r, const Word* a, const Word* b, bool subtract) const {
    run(kernels_.combine, r, a, b, subtract, primes_);
  }

  /// The terms of a's coefficients: n for each prime of the first base, in half an element.
  void terms(Word* r, const Word* a) const { multiply(r, a, minus_m_.data(), Task::terms); }
  /// Term i is a multiple of this, and belongs to the coefficient of that degree.
  [[nodiscard]] mpz_class weight_of_term(int i) const { return weight(0, i / primes_.size.n); }
  [[nodiscard]] int degree_of_term(int i) const;

  /// These two are for any polynomial whose coefficients are below phi / 4. They are slow, and not
  /// constant time.
  [[nodiscard]] Buffer element_of(const Polynomial& coefficients) const;
  [[nodiscard]] Polynomial coefficients(const Word* a) const;

  /// The polynomial k.
  void set_constant(Word* r, std::uint64_t k) const;
  /// Lanes that hold R, and so undo the division by R of `accumulate`.
  [[nodiscard]] Buffer radix() const;

  /// For assertions: whether the lanes are within Lemmas::stored.
  [[nodiscard]] bool holds(const Word* a) const;

 private:
  struct Prime : SmallPrime {
    int base;
    std::uint64_t radix;  ///< what a reduction divides by
    std::uint64_t held;   ///< An element holds its values times this.
    Roots roots;
    std::vector<std::uint64_t> unity;   ///< its powers
    std::vector<std::uint64_t> points;  ///< the roots of E, in the order of an element's values
  };

  [[nodiscard]] Prime prime_of(const System& system, int base, const mpz_class& m) const;
  [[nodiscard]] mpz_class weight(int base, int k) const;
  [[nodiscard]] int degree_at(int place, int base) const;
  [[nodiscard]] Word lane(const Prime& prime, std::uint64_t x) const;
  [[nodiscard]] Word integer_in(Word lane) const;
  void set_factor(Word* table, int place, const Prime& prime, std::uint64_t x,
                  bool twiddle = false) const;
  void fill_constants(PrimeConstants& constants, const Prime& prime, int k, int piece_bits) const;
  void fill_transforms(Word* own, const Prime& prime, int k) const;
  void fill_zero(Word* own, const Prime& prime, const Polynomial& m) const;

  const Kernels& kernels_;
  const SizedKernel& sized_;
  bool integers_;
  Buffer words_;
  Primes primes_;
  std::vector<Prime> all_;
  Buffer minus_m_;
};

}  // namespace pmns::detail::residue
