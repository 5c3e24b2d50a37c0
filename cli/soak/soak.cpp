#include "cli/soak/soak.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <map>
#include <pmns/generate.hpp>

#include "cli/errors.hpp"
#include "cli/progress.hpp"
#include "cli/soak/soak_program.hpp"
#include "field/tuned.hpp"
#include "parameters/registry.hpp"
#include "simd/features.hpp"

namespace pmns::cli {
namespace {

/// The costs are rough, and come from the seconds that `pmns soak` prints. They only share out the
/// work, so that each class takes about as long as the others and no clock affects a seed's run.
struct SizeClass {
  int most_bits;
  double multiplication_seconds;  ///< With its share of the other operations and of GMP's work
  double prime_seconds;           ///< To find a prime and generate its systems
};

constexpr std::array<SizeClass, 6> kClasses = {{{512, 0.25e-6, 0.1},
                                                {1024, 1e-6, 0.3},
                                                {2048, 2.5e-6, 1.5},
                                                {4096, 8e-6, 10},
                                                {8192, 25e-6, 100},
                                                {kMaxModulusBits, 100e-6, 1000}}};

/// What the exchanges add to a multiplication, when threads may outnumber cores.
constexpr double kExchangeSeconds = 100e-6;
constexpr std::int64_t kLongestProgram = 4096;

std::vector<Method> methods_for(int bits) {
  std::vector<Method> methods;
  for (const detail::MethodSpec* spec : detail::all_methods()) {
    if (spec->kind == detail::Kind::pmns && bits <= spec->max_bits) methods.push_back(spec->method);
  }
  return methods;
}

class Soak {
 public:
  explicit Soak(const SoakOptions& options) : options_(options), random_(options.seed) {}

  void run() {
    std::vector<SizeClass> classes;
    double rate = 0;
    for (const SizeClass& size : kClasses) {
      classes.push_back(size);
      rate += 1 / size.multiplication_seconds;
      if (size.most_bits >= options_.max_bits) break;
    }
    const double seconds_each = static_cast<double>(options_.multiplications) / rate;
    int least_bits = kSmallestSoakBits;
    for (const SizeClass& size : classes) {
      run_class(size, least_bits, std::min(size.most_bits, options_.max_bits), seconds_each);
      least_bits = size.most_bits + 1;
    }
    for (const auto& [name, count] : counts_) fmt::print("{:<24}{:>12}\n", name, count);
    fmt::print("{} multiplications agree with GMP (seed {})\n", total_, options_.seed);
  }

 private:
  void run_class(const SizeClass& size, int least_bits, int most_bits, double seconds) {
    const auto start = std::chrono::steady_clock::now();
    const std::int64_t before = total_;
    const int primes = static_cast<int>(std::ceil(seconds / size.prime_seconds));
    const double per_prime = seconds / size.multiplication_seconds / primes;
    // Partitioned multiplications get about a quarter of the time.
    const double threaded_share =
        size.multiplication_seconds / (size.multiplication_seconds + kExchangeSeconds) / 4;
    const std::string sizes = fmt::format("{} to {} bits", least_bits, most_bits);
    {
      Progress progress(std::chrono::seconds(1));
      for (int i = 0; i < primes; ++i) {
        progress.report(sizes, static_cast<double>(i) / primes);
        run_prime(least_bits, most_bits, per_prime, threaded_share);
      }
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    fmt::print("{:<24}{:>12} multiplications, {} prime{}, {:.1f} s\n", sizes, total_ - before,
               primes, primes == 1 ? "" : "s", elapsed.count());
    std::fflush(stdout);
  }

  void run_prime(int least_bits, int most_bits, double multiplications, double threaded_share) {
    const int bits =
        least_bits +
        static_cast<int>(random_() % static_cast<unsigned>(most_bits - least_bits + 1));
    mpz_class p;
    do {
      p = random_bits(random_, bits);
      mpz_setbit(p.get_mpz_t(), static_cast<mp_bitcnt_t>(bits - 1));
      mpz_nextprime(p.get_mpz_t(), p.get_mpz_t());
    } while (mpz_sizeinbase(p.get_mpz_t(), 2) > static_cast<std::size_t>(bits));

    const std::vector<Method> methods = methods_for(bits);
    const double each = multiplications / static_cast<double>(methods.size());
    for (const Method method : methods) {
      const std::uint64_t seed = random_();
      const bool least_n = random_() % 4 == 0;  // These systems have the thinnest margins.
      try {
        const Parameters parameters =
            generate(p, {.method = method, .least_n = least_n, .seed = seed});
        run_fields(parameters, instruction_sets(), each * (1 - threaded_share));
        run_fields(parameters, thread_counts(), each * threaded_share);
      } catch (const std::runtime_error& error) {
        throw CheckFailed(fmt::format(
            "{}\nThe system is `pmns gen --method {}{} --seed {} --modulus {}`", error.what(),
            to_string(method), least_n ? " --least-n" : "", seed, p.get_str()));
      }
    }
  }

  [[nodiscard]] std::vector<FieldOptions> instruction_sets() const {
    std::vector<FieldOptions> result;
    for (const Isa isa : {Isa::portable, Isa::avx2, Isa::avx512}) {
      if (isa <= best_isa_) result.push_back({.isa = isa});
    }
    return result;
  }

  std::vector<FieldOptions> thread_counts() {
    const std::vector<FieldOptions> single = instruction_sets();
    std::vector<FieldOptions> result = {single.back()};
    for (const Scheduler scheduler : {Scheduler::pthread, Scheduler::openmp}) {
      for (const int threads : {2, 3 + static_cast<int>(random_() % 6)}) {
        result.push_back({threads, scheduler, single[random_() % single.size()].isa});
      }
    }
    return result;
  }

  /// Runs the same programs in each field, for at least `multiplications` in all.
  void run_fields(const Parameters& parameters, const std::vector<FieldOptions>& variants,
                  double multiplications) {
    std::vector<Field> fields;
    fields.reserve(variants.size());
    for (const FieldOptions& variant : variants) {
      fields.push_back(detail::tuned_field(parameters, variant, {.always_partition = true}));
    }
    auto left =
        static_cast<std::int64_t>(std::ceil(multiplications / static_cast<double>(fields.size())));
    for (; left > 0; left -= kLongestProgram) {
      const std::int64_t length = std::min(left, kLongestProgram);
      const SoakProgram program(parameters, length, random_());
      std::vector<Polynomial> first;
      for (std::size_t i = 0; i < fields.size(); ++i) {
        try {
          const std::vector<Polynomial> registers = program.run(fields[i]);
          if (i == 0) first = registers;
          if (registers != first) throw CheckFailed("the coefficients differ between fields");
        } catch (const CheckFailed& error) {
          throw CheckFailed(fmt::format("{}, {} threads, {}: {}", to_string(fields[i].isa()),
                                        variants[i].threads, to_string(variants[i].scheduler),
                                        error.what()));
        }
        count(fields[i], variants[i].scheduler, length);
      }
    }
  }

  void count(const Field& field, Scheduler scheduler, std::int64_t multiplications) {
    const int threads = detail::threads_per_multiplication(field);
    counts_[fmt::format("method {}", to_string(field.method()))] += multiplications;
    counts_[fmt::format("isa {}", to_string(field.isa()))] += multiplications;
    counts_[fmt::format("threads {}", threads)] += multiplications;
    if (threads > 1) counts_[fmt::format("scheduler {}", to_string(scheduler))] += multiplications;
    total_ += multiplications;
  }

  SoakOptions options_;
  std::mt19937_64 random_;
  Isa best_isa_ = detail::usable_isa();
  std::map<std::string, std::int64_t> counts_;
  std::int64_t total_ = 0;
};

}  // namespace

void run_soak(const SoakOptions& options) { Soak(options).run(); }

}  // namespace pmns::cli
