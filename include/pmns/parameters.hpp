#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pmns {

/// The limit of a PMNS. A Field that is made from its modulus alone reaches kMaxFieldBits.
inline constexpr int kMaxModulusBits = 16384;

/// twin, mont52, mont29 and limbs are integer methods, which need only the modulus. The others are
/// PMNS methods, which need Parameters.
enum class Method {
  automatic,
  red64,
  red128,
  toeplitz,
  toeplitz128,
  spectral,
  twin,
  mont52,
  limbs,
  residue,
  mont29
};

/// Method::automatic is spelled "auto". An unknown name is an Error that lists the valid ones.
PMNS_API std::string_view to_string(Method method);
PMNS_API Method parse_method(std::string_view name);

/// Integer coefficients, lowest degree first.
using Polynomial = std::vector<mpz_class>;

/// How the spectral method cuts up a coefficient. All zero for the other methods.
struct Shape {
  int digits = 0;
  int digit_bits = 0;
  int phi_digits = 0;  ///< phi = 2^(phi_digits * digit_bits)
};

/// The values that define a number system, unchecked. Parameters is their verified form.
struct System {
  Method method = Method::red64;
  mpz_class modulus{};
  bool composite = false;  ///< The modulus is not prime, so these values are secret.
  Polynomial external{};   ///< E: monic, of degree n
  mpz_class gamma{};       ///< A root of E modulo the modulus
  mpz_class rho{};         ///< Reduced coefficients are below rho in magnitude. 0 derives it.
  int delta = 0;           ///< Additions that an operand may hold
  std::vector<Polynomial> basis{};  ///< red64, red128: n rows that vanish at gamma
  Polynomial m{};                   ///< The other methods: one polynomial that vanishes at gamma
  Shape shape{};
  bool automatic = false;  ///< Made by Method::automatic: a Field uses threads only where they pay.
  /// residue: two bases of as many primes. phi is the product of the first.
  std::array<std::vector<mpz_class>, 2> bases{};
};

/// A verified, immutable number system. Copies are cheap.
class PMNS_API Parameters {
 public:
  /// Checks every value and every bound that the kernels rely on.
  explicit Parameters(System system);

  /// Both verify what they read.
  static Parameters load(const std::filesystem::path& file);
  static Parameters from_json(std::string_view text);

  /// Replaces the file atomically. Only its owner can read it, unless the prime is a named one.
  void save(const std::filesystem::path& file) const;
  [[nodiscard]] std::string to_json() const;

  /// The system and its margins, as lines of text for a person.
  [[nodiscard]] std::string describe() const;

  [[nodiscard]] const System& system() const { return *system_; }
  [[nodiscard]] Method method() const { return system_->method; }
  [[nodiscard]] const mpz_class& modulus() const { return system_->modulus; }
  [[nodiscard]] int n() const { return static_cast<int>(system_->external.size()) - 1; }
  [[nodiscard]] int delta() const { return system_->delta; }
  /// An element is stored times phi.
  [[nodiscard]] mpz_class phi() const;
  /// phi = 2^phi_bits. It is an Error for residue, whose phi is no power of two.
  [[nodiscard]] int phi_bits() const;

  // With no move operations, parameters that were moved from stay usable.
  Parameters(const Parameters&) = default;
  Parameters& operator=(const Parameters&) = default;
  ~Parameters() = default;

 private:
  std::shared_ptr<const System> system_;
};

}  // namespace pmns
