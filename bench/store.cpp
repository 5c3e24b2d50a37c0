#include "bench/store.hpp"

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <pmns/generate.hpp>
#include <pmns/primes.hpp>

#include "gen/automatic.hpp"
#include "gen/modulus.hpp"
#include "parallel/cores.hpp"
#include "primes/primes.hpp"
#include "residue/layout.hpp"
#include "simd/features.hpp"
#include "support/files.hpp"
#include "support/integers.hpp"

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
  if (method == Method::automatic) name += fmt::format("-{}", to_string(method_tried_first(spec)));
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

void check_size(int bits) {
  if (bits >= kLeastBits && bits <= kMaxFieldBits) return;
  refuse("the size must be from {} to {} bits, not {}", kLeastBits, kMaxFieldBits, bits);
}

std::string pmns_obstacle(const Subject& subject) {
  if (!subject.odd() || subject.modulus < 3) return "a PMNS needs an odd modulus above 1";
  if (subject.bits() > kMaxModulusBits)
    return fmt::format("a PMNS reaches {} bits", kMaxModulusBits);
  return subject.factors.empty() && !is_probable_prime(subject.modulus) ? "a PMNS needs the factors"
                                                                        : "";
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
  check_size(bits);
  if (bits > kMaxModulusBits) return random_subject(bits);
  std::optional<Subject> standard;
  for (const std::string& name : prime_names()) {
    Subject subject{.name = name, .modulus = named_prime(name), .cacheable = true};
    if (subject.bits() == bits && (!standard || name.starts_with("modp"))) standard = subject;
  }
  if (standard) return *standard;
  const mpz_class start = seeded_number(bits, static_cast<unsigned>(bits));
  const auto known = kRecordedDistances.find(bits);
  return {.name = fmt::format("seeded{}", bits),
          .modulus = known != kRecordedDistances.end() ? start + known->second
                                                       : prime_from(start, std::to_string(bits)),
          .cacheable = true};
}

Subject Store::rsa_subject(int bits) {
  check_size(bits);
  Subject key{.name = fmt::format("rsa{}", bits), .modulus = 1, .cacheable = true};
  for (const int i : {0, 1}) {
    // With their top two bits set, the primes have a product of full length.
    const int length = (bits + i) / 2;
    const mpz_class start =
        seeded_number(length, static_cast<unsigned>(4 + i)) | detail::power_of_two(length - 2);
    key.modulus *= key.factors.emplace_back(prime_from(start, fmt::format("{}-{}", key.name, i)));
  }
  return key;
}

std::shared_ptr<const Operands> Store::operands(const Case& spec) {
  auto& known = operands_[{spec.subject.modulus, fmt::format("{}/{}", spec.task(), spec.threads)}];
  auto shared = known.lock();
  if (!shared) known = shared = std::make_shared<const Operands>(spec);
  return shared;
}

mpz_class Store::prime_from(const mpz_class& start, const std::string& name) {
  if (primes_.contains(start)) return primes_.at(start);
  const fs::path file = primes_folder_.empty() ? "" : primes_folder_ / (name + ".txt");
  const auto known = recall(file, [&]() -> std::optional<mpz_class> {
    const mpz_class p = start + std::stoul(detail::read_file(file, 16));
    return is_probable_prime(p) ? std::optional(p) : std::nullopt;
  });
  if (known) return primes_[start] = *known;

  const std::string stage = fmt::format("finding a {}-bit prime", detail::bit_length(start));
  const mpz_class prime =
      detail::prime_above(start - 1, {.threads = std::min(detail::available_cores(), kMaxThreads),
                                      .progress = [&](double done) { progress_(stage, done); }});
  keep(file, mpz_class(prime - start).get_str() + "\n");
  return primes_[start] = prime;
}

fs::path Store::file_for(const Case& spec, Method method) const {
  if (!spec.subject.cacheable || systems_folder_.empty()) return {};
  return systems_folder_ / (system_name(spec, method) + ".json");
}

bool Store::has(const Case& spec) const {
  std::error_code ignored;
  return outcomes_.contains(key_of(spec, method_tried_first(spec))) ||
         fs::is_regular_file(file_for(spec, method_tried_first(spec)), ignored);
}

Parameters Store::generate_and_keep(const Case& spec, Method method) {
  const auto report = [&](std::string_view step, double done) {
    progress_(fmt::format("{} for {} bits, {}", to_string(method), spec.subject.bits(), step),
              done);
  };
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t ticks = std::clock();
  const Parameters parameters = generate(spec.subject.modulus, {.method = method,
                                                                .n = spec.recipe.n,
                                                                .least_n = spec.recipe.least_n,
                                                                .external = spec.recipe.external,
                                                                .factors = spec.subject.factors,
                                                                .progress = report});
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  // Other work on the machine lengthens only the first, and threads only the second.
  const double seconds =
      std::min(elapsed.count(), static_cast<double>(std::clock() - ticks + 1) / CLOCKS_PER_SEC);
  seconds_[key_of(spec, method)] = seconds;
  if (fs::path file = file_for(spec, method); !file.empty()) {
    keep(file, parameters.to_json());
    keep(file.replace_extension(".seconds"), fmt::format("{}\n", seconds));
  }
  return parameters;
}

Parameters Store::load_or_generate(const Case& spec, Method method) {
  const Subject& subject = spec.subject;
  progress_(fmt::format("{} for {} bits", to_string(method), subject.bits()), 0);
  const fs::path file = file_for(spec, method);
  const std::optional<Parameters> parameters = recall(file, [&]() -> std::optional<Parameters> {
    const Parameters cached = Parameters::load(file);
    const bool same_method = method == Method::automatic
                                 ? cached.system().automatic
                                 : cached.method() == method && !cached.system().automatic;
    return same_method && cached.modulus() == subject.modulus ? std::optional(cached)
                                                              : std::nullopt;
  });
  return parameters ? *parameters : generate_and_keep(spec, method);
}

double Store::generation_seconds(const Case& spec) {
  const Method method = method_tried_first(spec);
  const Key key = key_of(spec, method);
  if (seconds_.contains(key)) return seconds_.at(key);
  fs::path file = file_for(spec, method);
  if (!file.empty()) file.replace_extension(".seconds");
  const auto recorded = recall(file, [&]() -> std::optional<double> {
    const double seconds = std::stod(detail::read_file(file, 32));
    return seconds > 0 && seconds < 1e6 ? std::optional(seconds) : std::nullopt;
  });
  if (recorded) return *recorded;
  generate_and_keep(spec, method);
  return seconds_.at(key);
}

Parameters Store::automatic_parameters(const Case& spec) {
  try {
    System system = obtain(spec, method_tried_first(spec)).system();
    const bool resized = system.method == Method::residue && !detail::usable_features().avx512 &&
                         std::ssize(system.m) == detail::residue::kWideDegree;
    if (resized) return load_or_generate(spec, Method::automatic);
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

Parameters Store::parameters(const Case& spec) {
  if (spec.subject.parameters) return *spec.subject.parameters;
  return obtain(spec, parse_method(spec.method));
}

Subject random_subject(int bits) {
  check_size(bits);
  Subject subject{.name = fmt::format("random{}", bits),
                  .modulus = seeded_number(bits, static_cast<unsigned>(bits)),
                  .cacheable = true};
  subject.pmns_obstacle = pmns_obstacle(subject);
  return subject;
}

Subject user_subject(const mpz_class& modulus, const std::vector<mpz_class>& factors,
                     const std::string& name) {
  static_cast<void>(Field(modulus));
  Subject subject{.modulus = modulus, .factors = factors};
  subject.pmns_obstacle = pmns_obstacle(subject);
  // Only a PMNS and RSA have a use for factors.
  if (!subject.pmns_obstacle.empty()) subject.factors.clear();
  if (!subject.factors.empty()) detail::check_modulus(modulus, factors);
  return name.empty() ? subject : Subject{.name = name, .modulus = modulus, .cacheable = true};
}

Method method_tried_first(const Case& spec) {
  const Method method = parse_method(spec.method);
  if (method != Method::automatic) return method;
  return detail::automatic_method(spec.subject.bits(),
                                  detail::usable_features(spec.isa.value_or(Isa::avx512)));
}

}  // namespace pmns::bench
