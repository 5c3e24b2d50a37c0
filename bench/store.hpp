#pragma once
#include <variant>

#include "bench/case.hpp"
#include "bench/contestants/operands.hpp"

namespace pmns::bench {

inline constexpr int kLeastBits = 256;

/// By size, how far the first prime is from seeded_number(bits, bits), where finding it takes
/// minutes.
inline const std::map<int, unsigned> kRecordedDistances = {
    {10240, 7132}, {12288, 822}, {16384, 14372}};

/// Told the stage and the fraction of it that is done.
using Progress = std::function<void(std::string_view stage, double done)>;

/// $XDG_CACHE_HOME/pmns or ~/.cache/pmns. Empty if there is no home.
std::filesystem::path default_cache_folder();

/// Supplies moduli, operands and parameters. The parameters of standard and seeded primes are kept
/// in a folder, which may be missing, damaged, read-only or in use by another process. An empty
/// path keeps nothing.
class Store {
 public:
  Store(const std::filesystem::path& folder, Progress progress);

  /// The RFC 2409 or 3526 prime of this size, else another standard one, else a seeded one. Past
  /// the reach of a PMNS, where finding a prime takes hours, it is random_subject(bits).
  Subject subject_of_size(int bits);

  /// A seeded product of two primes, with its factors.
  Subject rsa_subject(int bits);

  /// Cases that need the same operands share them, and so GMP's answers too.
  std::shared_ptr<const Operands> operands(const Case& spec);

  /// What the generator refuses is an Error.
  Parameters parameters(const Case& spec);

  /// Whether parameters(spec) can do without the generator.
  [[nodiscard]] bool has(const Case& spec) const;

  /// How long generating parameters(spec) took, in this run or in the one that cached them.
  double generation_seconds(const Case& spec);

 private:
  [[nodiscard]] std::filesystem::path file_for(const Case& spec, Method method) const;
  Parameters obtain(const Case& spec, Method method);
  Parameters automatic_parameters(const Case& spec);
  Parameters load_or_generate(const Case& spec, Method method);
  Parameters generate_and_keep(const Case& spec, Method method);
  mpz_class prime_from(const mpz_class& start, const std::string& name);

  std::filesystem::path primes_folder_, systems_folder_;
  Progress progress_;
  using Key = std::pair<mpz_class, std::string>;
  std::map<Key, std::variant<Parameters, Error>> outcomes_;
  std::map<Key, double> seconds_;
  std::map<Key, std::weak_ptr<const Operands>> operands_;
  std::map<mpz_class, mpz_class> primes_;
};

/// A seeded odd number, of unknown factors.
Subject random_subject(int bits);

/// A modulus that no Field takes is an Error, and so are wrong factors. `name` is its standard
/// name, or empty.
Subject user_subject(const mpz_class& modulus, const std::vector<mpz_class>& factors,
                     const std::string& name);

/// The method of a PMNS case, with "auto" resolved for its size and instruction set.
Method method_tried_first(const Case& spec);

}  // namespace pmns::bench
