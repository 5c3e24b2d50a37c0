#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <pmns/parameters.hpp>
#include <pmns/wiping.hpp>
#include <random>
#include <span>
#include <string_view>
#include <vector>

namespace pmns {

inline constexpr int kMaxThreads = 256;
inline constexpr int kMaxFieldBits = 32768;

/// What runs the parts of one multiplication: a persistent pthread team, or OpenMP.
enum class Scheduler { pthread, openmp };

enum class Isa { portable, avx2, avx512 };

/// An unknown name is an Error that lists the valid ones.
PMNS_API std::string_view to_string(Scheduler scheduler);
PMNS_API std::string_view to_string(Isa isa);
PMNS_API Scheduler parse_scheduler(std::string_view name);
PMNS_API Isa parse_isa(std::string_view name);

struct FieldOptions {
  int threads = 1;
  Scheduler scheduler = Scheduler::pthread;
  Isa isa = Isa::avx512;  ///< The most to use. The CPU and PMNS_ISA may lower it.
  Method method =
      Method::automatic;  ///< For a field made from a modulus. The default is the fastest.
};

namespace detail {

struct FieldState;

struct alignas(64) Line {
  std::array<std::byte, 64> bytes;
};

}  // namespace detail

/// A value of one Field. A default-constructed element can only be a destination, and gets its
/// storage on first use.
///
/// A sum is reduced once it holds more additions than the method has room for, unless it is written
/// over one of its own terms: then it grows on, and any other call that reads it reduces a copy.
class Element {
 public:
  /// As a product would find it: 1 when reduced, and one more for each addition that it holds. For
  /// a PMNS, at most delta + 1.
  [[nodiscard]] int magnitude() const {
    return magnitude_ > room_ ? 1 : static_cast<int>(magnitude_);
  }

 private:
  friend struct detail::FieldState;
  WipedVector<detail::Line> lines_;
  std::uint64_t field_ = 0;
  std::int64_t room_ = 0;  ///< the largest magnitude that the field multiplies
  std::int64_t magnitude_ = 0;
};

/// Arithmetic modulo one number. The destination comes first and may alias any
/// operand. Any number of threads may use a field at once, and a copy is the same field.
class PMNS_API Field {
 public:
  /// A PMNS.
  explicit Field(const Parameters& parameters, const FieldOptions& options = {});
  /// Any modulus from 1 up to kMaxFieldBits bits, by an integer method, with nothing to generate.
  explicit Field(const mpz_class& modulus, const FieldOptions& options = {});

  [[nodiscard]] const mpz_class& modulus() const;
  [[nodiscard]] Method method() const;
  [[nodiscard]] Isa isa() const;
  [[nodiscard]] int threads() const;

  [[nodiscard]] Element zero() const;
  [[nodiscard]] Element one() const;
  /// From the operating system's randomness, and uniform to within 2^-128.
  [[nodiscard]] Element random() const;

  /// Reduces any integer, negative ones too. Only its count of limbs shows in the time.
  [[nodiscard]] Element from_integer(const mpz_class& x) const;
  /// A random representative of x, drawn with the caller's random bit generator. Needs a PMNS.
  template <std::uniform_random_bit_generator Generator>
  [[nodiscard]] Element from_integer(const mpz_class& x, Generator& generator) const {
    return randomised(x, [&] { return std::uniform_int_distribution<std::uint64_t>()(generator); });
  }
  /// In [0, modulus). Only its count of limbs shows in the time.
  [[nodiscard]] mpz_class to_integer(const Element& a) const;

  /// Big-endian, exactly byte_length() bytes, in constant time. Import reduces the value.
  [[nodiscard]] std::size_t byte_length() const;
  [[nodiscard]] Element from_bytes(std::span<const std::uint8_t> bytes) const;
  void to_bytes(std::span<std::uint8_t> bytes, const Element& a) const;

  /// The stored polynomial A, in Montgomery form: A(gamma) = a * phi. Both need a PMNS.
  [[nodiscard]] Polynomial coefficients(const Element& a) const;
  /// The reverse. Takes n coefficients of magnitude at most (delta + 1)(rho - 1).
  [[nodiscard]] Element from_coefficients(const Polynomial& coefficients) const;

  void mul(Element& r, const Element& a, const Element& b) const;
  void sqr(Element& r, const Element& a) const;
  void add(Element& r, const Element& a, const Element& b) const;
  void sub(Element& r, const Element& a, const Element& b) const;
  void neg(Element& r, const Element& a) const;
  /// Exact coefficient reduction: the same value, with magnitude 1. Call it on a sum that has grown
  /// in place and will be read many times.
  void reduce(Element& r, const Element& a) const;
  [[nodiscard]] bool equal(const Element& a, const Element& b) const;
  [[nodiscard]] bool is_zero(const Element& a) const;

  /// r = a * k, for a public k.
  void mul_int(Element& r, const Element& a, std::int64_t k) const;
  /// The sum of a[i] * b[i], or 0 if there are none, with as few reductions as the method allows.
  void dot(Element& r, std::span<const Element> a, std::span<const Element> b) const;
  /// r = condition ? a : b, and the exchange of a and b if it holds. The condition may be a secret.
  void select(Element& r, bool condition, const Element& a, const Element& b) const;
  void swap(bool condition, Element& a, Element& b) const;

  /// The Jacobi symbol: 1, 0 or -1. An even modulus is an Error.
  [[nodiscard]] int jacobi(const Element& a) const;
  [[nodiscard]] int jacobi_vartime(const Element& a) const;
  /// The smaller square root of a. If there is none it returns false, and leaves r as it was. A
  /// modulus that is not prime is an Error.
  bool sqrt(Element& r, const Element& a) const;

  /// An element with no inverse is an Error, and leaves r as it was.
  void inverse(Element& r, const Element& a) const;
  /// Faster, for a public a.
  void inverse_vartime(Element& r, const Element& a) const;

  /// Constant time in a and in the exponent's value. Its sign and its count of limbs are public.
  void pow(Element& r, const Element& a, const mpz_class& exponent) const;
  /// The same for a big-endian exponent, of which only the length is public.
  void pow_bytes(Element& r, const Element& a, std::span<const std::uint8_t> exponent) const;
  /// Faster, for public exponents. The base stays secret.
  void pow_vartime(Element& r, const Element& a, const mpz_class& exponent) const;
  /// r = a^(2^count). A negative count is an Error.
  void sqr_repeated(Element& r, const Element& a, std::int64_t count) const;
  /// The product of bases[i] ^ exponents[i], or 1 if there are none, on the field's threads. The
  /// exponents are public, and so is each base whose exponent is negative.
  void multi_pow_vartime(Element& r, std::span<const Element> bases,
                         std::span<const mpz_class> exponents) const;

  /// r[i] = a[i] * b[i], and r[i] = a[i] ^ exponents[i], spread over the field's threads.
  /// The Error of any batch names the index at fault, and leaves all of r as it was.
  void mul_batch(std::span<Element> r, std::span<const Element> a,
                 std::span<const Element> b) const;
  void pow_batch(std::span<Element> r, std::span<const Element> a,
                 std::span<const mpz_class> exponents) const;
  /// r[i] = 1 / a[i], in constant time, for one inverse in all and three products each.
  void inverse_batch(std::span<Element> r, std::span<const Element> a) const;

  // With no move operations, a field that was moved from stays usable.
  Field(const Field&) = default;
  Field& operator=(const Field&) = default;
  ~Field() = default;

 private:
  friend struct detail::FieldState;
  struct Made {};
  Field(Made /*tag*/, std::shared_ptr<const detail::FieldState> state) : state_(std::move(state)) {}
  [[nodiscard]] Element randomised(const mpz_class& x,
                                   const std::function<std::uint64_t()>& random) const;

  std::shared_ptr<const detail::FieldState> state_;
};

}  // namespace pmns
