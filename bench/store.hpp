#pragma once
#include <filesystem>
#include <functional>
#include <map>
#include <pmns/error.hpp>
#include <pmns/parameters.hpp>
#include <string>
#include <string_view>
#include <variant>

#include "bench/case.hpp"

namespace pmns::bench {

inline constexpr int kLeastBits = 256;

/// Told the stage and the fraction of it that is done.
using Progress = std::function<void(std::string_view stage, double done)>;

/// $XDG_CACHE_HOME/pmns or ~/.cache/pmns. Empty if there is no home.
std::filesystem::path default_cache_folder();

/// Supplies primes and parameters. Those of standard and seeded primes are kept in a folder, which
/// may be missing, damaged, read-only or in use by another process. An empty path keeps nothing.
class Store {
 public:
  Store(const std::filesystem::path& folder, Progress progress);

  /// The RFC 2409 or 3526 prime of this size, else another standard one, else a seeded one.
  Subject subject_of_size(int bits);

  /// What the generator refuses is an Error.
  Parameters parameters(const Case& spec);

  /// Whether parameters(spec) can do without the generator.
  [[nodiscard]] bool has(const Case& spec) const;

 private:
  [[nodiscard]] std::filesystem::path file_for(const Case& spec, Method method) const;
  Parameters obtain(const Case& spec, Method method);
  Parameters automatic_parameters(const Case& spec);
  Parameters load_or_generate(const Case& spec, Method method);
  mpz_class seeded_prime(int bits);

  std::filesystem::path primes_folder_, systems_folder_;
  Progress progress_;
  std::map<std::pair<mpz_class, std::string>, std::variant<Parameters, Error>> outcomes_;
};

/// A modulus that no method could take is an Error. `name` is its standard name, or empty.
Subject user_subject(const mpz_class& modulus, const std::vector<mpz_class>& factors,
                     const std::string& name);

/// The method of a PMNS case, with "auto" resolved for its size and instruction set.
Method resolved_method(const Case& spec);

}  // namespace pmns::bench
