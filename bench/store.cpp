#include "bench/store.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <pmns/generate.hpp>
#include <pmns/primes.hpp>

#include "bench/seeded_prime.hpp"
#include "gen/automatic.hpp"
#include "gen/modulus.hpp"
#include "simd/features.hpp"
#include "support/files.hpp"

namespace pmns::bench {
namespace {

namespace fs = std::filesystem;

// A cache that cannot be written only costs time.
void keep(const fs::path& file, std::string_view content) {
  if (file.empty()) return;
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  try {
    detail::write_atomically(file, content);
  } catch (const Error&) {
    return;
  }
}

// What `read` makes of the file, or nothing if that is missing or damaged.
template <class Read>
auto recall(const fs::path& file, Read read) -> decltype(read()) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  try {
    return read();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string system_name(const Case& spec, Method method) {
  std::string name = fmt::format("{}-{}", spec.subject.name, to_string(method));
  const Recipe& recipe = spec.recipe;
  if (method == Method::automatic) name += fmt::format("-{}", to_string(resolved_method(spec)));
  if (recipe.n) name += fmt::format("-n{}", *recipe.n);
  if (recipe.least_n) name += "-least";
  if (!recipe.external.empty()) {
    name += fmt::format("-e{:x}", std::hash<std::string>()(recipe.external));
  }
  return name;
}

auto key_of(const Case& spec, Method method) {
  return std::pair(spec.subject.modulus, system_name(spec, method));
}

}  // namespace

fs::path default_cache_folder() {
  // The XDG specification says to ignore a relative path.
  const char* xdg = std::getenv("XDG_CACHE_HOME");
  if (xdg != nullptr && *xdg == '/') return fs::path(xdg) / "pmns";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache" / "pmns" : fs::path();
}

Store::Store(const fs::path& folder, Progress progress) : progress_(std::move(progress)) {
  if (folder.empty()) return;
  primes_folder_ = folder / "primes";
  systems_folder_ = folder / PMNS_GENERATOR_ID;
}

Subject Store::subject_of_size(int bits) {
  if (bits < kLeastBits || bits > kMaxModulusBits) {
    throw Error(fmt::format("the size must be from {} to {} bits, not {}", kLeastBits,
                            kMaxModulusBits, bits));
  }
  std::optional<Subject> standard;
  for (const std::string& name : prime_names()) {
    Subject subject{.name = name, .modulus = named_prime(name), .cacheable = true};
    if (subject.bits() == bits && (!standard || name.starts_with("modp"))) standard = subject;
  }
  if (standard) return *standard;
  return {.name = fmt::format("seeded{}", bits), .modulus = seeded_prime(bits), .cacheable = true};
}

mpz_class Store::seeded_prime(int bits) {
  const mpz_class start = seeded_number(bits, static_cast<unsigned>(bits));
  if (const auto distance = recorded_distance(bits)) return start + *distance;
  const fs::path file = primes_folder_.empty() ? "" : primes_folder_ / fmt::format("{}.txt", bits);
  const auto known = recall(file, [&]() -> std::optional<mpz_class> {
    const mpz_class p = start + std::stoul(detail::read_file(file, 16));
    return is_prime(p) ? std::optional(p) : std::nullopt;
  });
  if (known) return *known;

  // About one sieved candidate in bits / 45 is prime: show the chance of having met one by now.
  const std::string stage = fmt::format("finding a {}-bit prime", bits);
  const unsigned long distance = distance_to_prime(
      start, [&](int failed) { progress_(stage, 1 - std::exp(-45.0 * failed / bits)); });
  keep(file, fmt::format("{}\n", distance));
  return start + distance;
}

fs::path Store::file_for(const Case& spec, Method method) const {
  if (!spec.subject.cacheable || systems_folder_.empty()) return {};
  return systems_folder_ / (system_name(spec, method) + ".json");
}

bool Store::has(const Case& spec) const {
  std::error_code ignored;
  return outcomes_.contains(key_of(spec, resolved_method(spec))) ||
         fs::is_regular_file(file_for(spec, resolved_method(spec)), ignored);
}

Parameters Store::load_or_generate(const Case& spec, Method method) {
  const Subject& subject = spec.subject;
  const std::string stage = fmt::format("{} for {} bits", to_string(method), subject.bits());
  progress_(stage, 0);
  const fs::path file = file_for(spec, method);
  std::optional<Parameters> parameters = recall(file, [&]() -> std::optional<Parameters> {
    const Parameters cached = Parameters::load(file);
    const bool same_method = method == Method::automatic
                                 ? cached.system().automatic
                                 : cached.method() == method && !cached.system().automatic;
    return same_method && cached.modulus() == subject.modulus ? std::optional(cached)
                                                              : std::nullopt;
  });
  if (!parameters) {
    const auto report = [&](std::string_view step, double done) {
      progress_(fmt::format("{}, {}", stage, step), done);
    };
    parameters = generate(subject.modulus, {.method = method,
                                            .n = spec.recipe.n,
                                            .least_n = spec.recipe.least_n,
                                            .external = spec.recipe.external,
                                            .factors = subject.factors,
                                            .progress = report});
    if (!file.empty()) keep(file, parameters->to_json());
  }
  return *parameters;
}

Parameters Store::automatic_parameters(const Case& spec) {
  try {
    System system = obtain(spec, resolved_method(spec)).system();
    system.automatic = true;
    return Parameters(std::move(system));
  } catch (const Error&) {
    return load_or_generate(spec, Method::automatic);  // The generator knows what to fall back on.
  }
}

// Many rows share a system, and verifying it, or failing to generate it, can take seconds.
Parameters Store::obtain(const Case& spec, Method method) {
  const auto key = key_of(spec, method);
  if (!outcomes_.contains(key)) {
    try {
      outcomes_.emplace(key, method == Method::automatic ? automatic_parameters(spec)
                                                         : load_or_generate(spec, method));
    } catch (const Error& error) {
      outcomes_.emplace(key, error);
    }
  }
  if (const auto* error = std::get_if<Error>(&outcomes_.at(key))) throw Error(*error);
  return std::get<Parameters>(outcomes_.at(key));
}

Parameters Store::parameters(const Case& spec) { return obtain(spec, parse_method(spec.method)); }

Subject user_subject(const mpz_class& modulus, const std::vector<mpz_class>& factors,
                     const std::string& name) {
  detail::check_modulus(modulus, factors);
  if (!name.empty()) return {.name = name, .modulus = modulus, .cacheable = true};
  return {.modulus = modulus, .factors = factors};
}

Method resolved_method(const Case& spec) {
  const Method method = parse_method(spec.method);
  if (method != Method::automatic) return method;
  return detail::automatic_method(spec.subject.bits(),
                                  detail::usable_isa(spec.isa.value_or(Isa::avx512)));
}

}  // namespace pmns::bench
