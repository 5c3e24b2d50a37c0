// What every step of one generation shares.
#pragma once
#include <pmns/generate.hpp>
#include <random>

#include "support/integers.hpp"
#include "support/watch.hpp"

namespace pmns::detail {

/// Why a method has no system, from the cause that says least about the request to the one that
/// says most. A method that lacks only a root came nearest to serving it.
enum class Cause { degree, bounds, root };

/// A method has no system for this request. Method::automatic then tries another.
class NoSystem : public Error {
 public:
  NoSystem(Cause cause, const std::string& message) : Error(message), cause_(cause) {}
  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

class Context {
 public:
  explicit Context(const GenerateOptions& options) : options_(options), random_(options.seed) {}

  [[nodiscard]] const GenerateOptions& options() const { return options_; }

  void report(std::string_view stage, double done) const {
    checkpoint();
    if (options_.progress) options_.progress(stage, done);
  }

  /// Nearly uniform below the limit. The standard fixes this engine's output, unlike its
  /// distributions', so a seed means the same everywhere.
  mpz_class random_below(const mpz_class& limit) {
    mpz_class x;
    for (int bits = -64; bits < bit_length(limit); bits += 64) x = (x << 64) + random_();
    return x % limit;
  }
  std::size_t random_index(std::size_t limit) { return random_() % limit; }

 private:
  const GenerateOptions& options_;
  std::mt19937_64 random_;
};

}  // namespace pmns::detail
