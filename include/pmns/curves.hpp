// Elliptic curves over prime fields, in the library pmns::curves. This is research code with no
// audit. See docs/curves.md.
#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <pmns/error.hpp>
#include <pmns/parameters.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmns {

inline constexpr int kMaxCurveBits = 767;

/// The least delta of a curve's Parameters.
inline constexpr int kCurveDelta = 5;

/// An affine point, or infinity: the neutral point. An Edwards curve or a quartic also takes that
/// as (0, 1).
struct Point {
  mpz_class x{};
  mpz_class y{};
  bool infinity = false;  ///< If it is set, x and y mean nothing.

  friend bool operator==(const Point& a, const Point& b) {
    return a.infinity == b.infinity && (a.infinity || (a.x == b.x && a.y == b.y));
  }
};

struct Signature {
  mpz_class r{};
  mpz_class s{};
};

/// DER, as OpenSSL and X.509 write ECDSA's signatures. Any other encoding is an Error.
PMNS_API std::vector<std::uint8_t> to_der(const Signature& signature);
PMNS_API Signature signature_from_der(std::span<const std::uint8_t> der);

using EddsaKey = std::array<std::uint8_t, 32>;
using EddsaSignature = std::array<std::uint8_t, 64>;

/// The two ways to a secret multiple. The ladder needs a Weierstrass curve.
enum class Multiplier { automatic, windows, ladder };

enum class CurveForm {
  weierstrass,    ///< y^2 = x^3 + a x + b
  edwards,        ///< a x^2 + y^2 = 1 + d x^2 y^2
  jacobi_quartic  ///< y^2 = d x^4 + 2 a x^2 + 1
};

PMNS_API std::string_view to_string(CurveForm form);
PMNS_API CurveForm parse_curve_form(std::string_view name);

/// The values that define a curve, unchecked. The coefficients are taken modulo p.
struct CurveSpec {
  CurveForm form = CurveForm::weierstrass;
  mpz_class p{};
  mpz_class a{};
  mpz_class b{};  ///< Weierstrass only
  mpz_class d{};  ///< The other forms only
  Point generator{};
  mpz_class order{};  ///< of the generator: an odd prime
  mpz_class cofactor = 1;

  friend bool operator==(const CurveSpec&, const CurveSpec&) = default;
};

/// The names that Curve takes.
PMNS_API std::vector<std::string> curve_names();

/// Points that were checked and converted once, for many sums. Copies are cheap, and any number of
/// threads may use them at once.
class PMNS_API PreparedBases {
 public:
  /// The sum of scalars[i] times point i. Not constant time.
  [[nodiscard]] Point msm(std::span<const mpz_class> scalars, int threads = 1) const;
  [[nodiscard]] std::size_t size() const;

  // With no move operations, bases that were moved from stay usable.
  PreparedBases(const PreparedBases&) = default;
  PreparedBases& operator=(const PreparedBases&) = default;
  ~PreparedBases() = default;

 private:
  friend class Curve;
  struct State;
  explicit PreparedBases(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

/// A checked, immutable curve. Copies are cheap, and any number of threads may use one at once.
///
/// Every point that it is given is checked: one that is out of range, off the curve, or outside the
/// generator's subgroup where the formulas need that, is an Error. A scalar is any integer.
class PMNS_API Curve {
 public:
  /// One of curve_names(), or another name of that curve, on a PMNS that is built in.
  explicit Curve(std::string_view name);
  /// On a built-in PMNS if p has one, and otherwise in Montgomery's form.
  explicit Curve(const CurveSpec& spec);
  /// On a red64 or toeplitz system for p, with n <= 12 and delta >= kCurveDelta. With none, in
  /// Montgomery's form.
  Curve(const CurveSpec& spec, const std::optional<Parameters>& parameters);

  [[nodiscard]] const CurveSpec& spec() const;
  [[nodiscard]] const Point& generator() const { return spec().generator; }
  [[nodiscard]] const mpz_class& order() const { return spec().order; }
  /// The bytes of a coordinate, and of a number below the order.
  [[nodiscard]] std::size_t byte_length() const;
  [[nodiscard]] std::size_t order_byte_length() const;
  /// The PMNS of the field, if it is one.
  [[nodiscard]] const std::optional<Parameters>& parameters() const;
  /// Which arithmetic does the work, for a person: that on single points, and that of buckets.
  [[nodiscard]] std::string field() const;
  [[nodiscard]] std::string msm_field() const;

  /// Whether the other functions take this point.
  [[nodiscard]] bool contains(const Point& point) const;

  [[nodiscard]] Point add(const Point& a, const Point& b) const;
  [[nodiscard]] Point neg(const Point& point) const;

  /// Constant time in the scalar, but for its sign and its count of limbs. The point is public.
  [[nodiscard]] Point mul(const Point& point, const mpz_class& scalar) const;
  /// The same in a given way, to compare them. Where the ladder cannot serve, windows do.
  [[nodiscard]] Point mul_by(Multiplier multiplier, const Point& point,
                             const mpz_class& scalar) const;
  /// Constant time in the result too. The scalar is big-endian and of any length. The result is x
  /// and then y, in byte_length() big-endian bytes each. Infinity is (0, 0), or in the other forms
  /// (0, 1).
  void mul_bytes(std::span<std::uint8_t> result, const Point& point,
                 std::span<const std::uint8_t> scalar) const;
  [[nodiscard]] Point mul_vartime(const Point& point, const mpz_class& scalar) const;

  /// The sum of scalars[i] times points[i]. Not constant time. An Error names the index at fault.
  [[nodiscard]] Point msm(std::span<const Point> points, std::span<const mpz_class> scalars,
                          int threads = 1) const;
  [[nodiscard]] PreparedBases prepare(std::span<const Point> points, int threads = 1) const;

  /// As in SEC 1, or for an Edwards curve RFC 8032. A point has one encoding of each kind, and any
  /// other bytes are an Error.
  [[nodiscard]] std::vector<std::uint8_t> encode(const Point& point, bool compressed = true) const;
  [[nodiscard]] Point decode(std::span<const std::uint8_t> bytes) const;

  /// Ed25519 of RFC 8032, on that curve only. The first two are constant time in the 32-byte seed.
  [[nodiscard]] EddsaKey eddsa_public(std::span<const std::uint8_t> seed) const;
  [[nodiscard]] EddsaSignature eddsa_sign(std::span<const std::uint8_t> seed,
                                          std::span<const std::uint8_t> message) const;
  /// Checks S B = R + k A, with no cofactor. A key of another length is an Error, and any other
  /// fault is false.
  [[nodiscard]] bool eddsa_verify(std::span<const std::uint8_t> public_key,
                                  std::span<const std::uint8_t> message,
                                  std::span<const std::uint8_t> signature) const;

  /// ECDSA, on Weierstrass curves and quartics. A digest that is longer than the order gives its
  /// leading bits. Signing is constant time in the secret and the nonce, both in [1, order). The
  /// operating system draws the nonce, unless one is given: that must be secret, uniform and never
  /// used again.
  [[nodiscard]] Signature ecdsa_sign(const mpz_class& secret,
                                     std::span<const std::uint8_t> digest) const;
  [[nodiscard]] Signature ecdsa_sign(const mpz_class& secret, std::span<const std::uint8_t> digest,
                                     const mpz_class& nonce) const;
  /// The same on order_byte_length() big-endian bytes for each number. The signature is r and then
  /// s. An empty nonce asks the operating system for one.
  void ecdsa_sign_bytes(std::span<std::uint8_t> signature, std::span<const std::uint8_t> secret,
                        std::span<const std::uint8_t> digest,
                        std::span<const std::uint8_t> nonce = {}) const;
  /// A bad public key is an Error. A signature with r or s out of range is only invalid.
  [[nodiscard]] bool ecdsa_verify(const Point& public_key, std::span<const std::uint8_t> digest,
                                  const Signature& signature) const;
  /// Bytes that are not DER are only invalid too.
  [[nodiscard]] bool ecdsa_verify_der(const Point& public_key, std::span<const std::uint8_t> digest,
                                      std::span<const std::uint8_t> der) const;

  // With no move operations, a curve that was moved from stays usable.
  Curve(const Curve&) = default;
  Curve& operator=(const Curve&) = default;
  ~Curve() = default;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// A curve in another form, on the same field, and the isomorphism that takes one generator to the
/// other.
class PMNS_API CurveMap {
 public:
  /// An Error says why the curve has no such form over its prime field.
  CurveMap(const Curve& source, CurveForm form);

  [[nodiscard]] const Curve& target() const;
  /// A point that the other curve would not take is an Error.
  [[nodiscard]] Point forward(const Point& point) const;
  [[nodiscard]] Point backward(const Point& point) const;

  // With no move operations, a map that was moved from stays usable.
  CurveMap(const CurveMap&) = default;
  CurveMap& operator=(const CurveMap&) = default;
  ~CurveMap() = default;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace pmns
