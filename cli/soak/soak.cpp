#include "cli/soak/soak.hpp"

#include <pmns/generate.hpp>

#include "cli/errors.hpp"
#include "cli/progress.hpp"
#include "field/state.hpp"
#include "parameters/registry.hpp"

namespace pmns::cli {
namespace {

/// The costs are rough, and come from the seconds that `pmns soak` prints. They only share out the
/// work, so that each class takes about as long as the others and no clock affects a seed's run.
struct SizeClass {
  int most_bits;
  double multiplication_seconds;  ///< With its share of the other operations and of GMP's work
  double prime_seconds;           ///< To find a prime and generate its systems. 0 if none exist.
};

constexpr std::array<SizeClass, 7> kClasses = {{{512, 0.25e-6, 0.1},
                                                {1024, 1e-6, 0.3},
                                                {2048, 2.5e-6, 1.5},
                                                {4096, 8e-6, 10},
                                                {8192, 25e-6, 100},
                                                {kMaxModulusBits, 100e-6, 1000},
                                                {kMaxFieldBits, 400e-6, 0}}};

/// What the exchanges add to a multiplication, when threads may outnumber cores.
constexpr double kExchangeSeconds = 100e-6;
constexpr std::int64_t kLongestProgram = 4096;

/// A modulus that needs no generation is replaced after about this many.
constexpr double kMultiplicationsPerModulus = 20000;

/// Larger primes come only from the search for a PMNS's modulus.
constexpr int kMostRsaPrimeBits = 1100;

struct Variant {
  FieldOptions options;
  detail::Tuning tuning{.always_partition = true};

  [[nodiscard]] std::string describe() const {
    return fmt::format("{}, {}, {} threads, {}{}", to_string(options.method),
                       to_string(options.isa), options.threads, to_string(options.scheduler),
                       tuning.without_ifma ? ", without IFMA" : "");
  }
};

/// The calls that go with so many multiplications take about as long as they do.
int effort_for(double multiplications) {
  return static_cast<int>(std::clamp(multiplications / 16, 40.0, 2000.0));
}

template <class Work>
void explaining(const std::string& before, const std::string& after, Work work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    throw CheckFailed(before + error.what() + after);
  }
}

std::vector<Method> methods_for(int bits, const std::string& only) {
  if (!only.empty()) return {parse_method(only)};
  std::vector<Method> methods;
  for (const detail::MethodSpec* spec : detail::all_methods()) {
    if (spec->kind == detail::Kind::pmns && bits <= spec->max_bits) methods.push_back(spec->method);
  }
  return methods;
}

class Soak {
 public:
  explicit Soak(const SoakOptions& options) : options_(options), dice_(options.seed) {}

  void run() {
    std::vector<SizeClass> classes;
    double rate = 0;
    for (const SizeClass& size : kClasses) {
      if (size.most_bits < options_.min_bits) continue;
      classes.push_back(size);
      rate += 1 / size.multiplication_seconds;
      if (size.most_bits >= options_.max_bits) break;
    }
    const double seconds_each = static_cast<double>(options_.multiplications) / rate;
    int least_bits = options_.min_bits;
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
    const bool pmns = !options_.no_pmns && size.prime_seconds > 0;
    const bool integers = options_.method.empty();
    const double prime_seconds = size.prime_seconds / (integers ? 1 : 5);
    const int primes = pmns ? static_cast<int>(std::ceil(seconds / prime_seconds)) : 0;
    const double each_kind = seconds / size.multiplication_seconds / (pmns && integers ? 2 : 1);
    const int moduli =
        !integers
            ? 0
            : std::max(kModulusShapes, static_cast<int>(each_kind / kMultiplicationsPerModulus));
    // Partitioned multiplications get about a quarter of the time, of which a PMNS has half.
    const double threaded_share =
        size.multiplication_seconds / (size.multiplication_seconds + kExchangeSeconds) / 2;
    const std::string sizes = fmt::format("{} to {} bits", least_bits, most_bits);
    {
      Progress progress(std::chrono::seconds(1));
      for (int i = 0; i < primes; ++i) {
        progress.report(sizes + ", PMNS", static_cast<double>(i) / primes);
        const int bits = dice_.between(std::max(least_bits, kSmallestSoakBits), most_bits);
        run_prime(bits, each_kind / primes, threaded_share);
      }
      for (int i = 0; i < moduli; ++i) {
        progress.report(sizes + ", any modulus", static_cast<double>(i) / moduli);
        run_modulus(draw_size(least_bits, most_bits), i, each_kind / moduli);
      }
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    fmt::print("{:<24}{:>12} multiplications, {} prime{}, {} others, {:.1f} s\n", sizes,
               total_ - before, primes, primes == 1 ? "" : "s", moduli, elapsed.count());
    std::fflush(stdout);
  }

  /// Often the largest, among the smallest, or next to a whole count of limbs or of IFMA's digits.
  int draw_size(int least, int most) {
    const int kind = dice_.between(0, 7), bits = dice_.between(least, most);
    if (kind == 0) return most;
    if (kind == 1) return std::min(most, least + bits % 8);
    const int unit = kind == 2 ? 52 : 64;
    if (kind > 3) return bits;
    return std::clamp(bits / unit * unit + dice_.between(-3, 1), least, most);
  }

  void run_prime(int bits, double multiplications, double threaded_share) {
    const std::vector<Method> methods = methods_for(bits, options_.method);
    const double each = multiplications / static_cast<double>(methods.size());
    SoakCalls calls(dice_(), effort_for(each), counts_);
    const mpz_class p = calls.check_prime(bits);
    if (last_prime_) calls.check_rsa(p, *last_prime_);
    last_prime_ = p;

    for (const Method method : methods) {
      const std::uint64_t seed = dice_();
      const bool least_n = dice_() % 4 == 0;  // These systems have the thinnest margins.
      const std::string system =
          fmt::format("\nThe system is `pmns gen --method {}{} --seed {} --modulus {}`",
                      to_string(method), least_n ? " --least-n" : "", seed, p.get_str());
      explaining("", system, [&] {
        const Parameters parameters =
            generate(p, {.method = method, .least_n = least_n, .seed = seed});
        std::vector<Variant> kernels = instruction_sets(method);
        if (method == Method::residue && detail::usable_features().ifma) {
          kernels.push_back({{.method = method}, {.without_ifma = true}});
        }
        run_fields(parameters, kernels, each * (1 - threaded_share));
        run_fields(parameters, thread_counts(method), each * threaded_share);
      });
    }
  }

  void run_modulus(int bits, int turn, double multiplications) {
    const DrawnModulus drawn = dice_.modulus(bits, turn);
    const mpz_class& n = drawn.value;
    const std::int64_t before = total_;
    SoakCalls calls(dice_(), effort_for(multiplications), counts_);
    explaining("", "\nThe modulus is " + n.get_str(), [&] {
      run_fields(n, integer_variants(n), multiplications);
      calls.check_functions(n);
    });
    counts_[fmt::format("modulus {}", drawn.shape)] += total_ - before;
    if (turn % (2 * kModulusShapes) == 0) {
      const int prime_bits = std::clamp(bits, kSmallestSoakBits, kMostRsaPrimeBits);
      const mpz_class p = calls.check_prime(prime_bits);
      calls.check_rsa(p, calls.check_prime(prime_bits));
    }
  }

  [[nodiscard]] std::vector<Variant> instruction_sets(Method method) const {
    std::vector<Variant> result;
    for (const Isa isa : {Isa::portable, Isa::avx2, Isa::avx512}) {
      if (isa <= best_isa_) result.push_back({{.isa = isa, .method = method}});
    }
    return result;
  }

  std::vector<Variant> thread_counts(Method method) {
    const std::vector<Variant> single = instruction_sets(method);
    std::vector<Variant> result = {single.back()};
    for (const Scheduler scheduler : {Scheduler::pthread, Scheduler::openmp}) {
      for (const int threads : {2, 3 + static_cast<int>(dice_() % 6)}) {
        result.push_back(
            {{threads, scheduler, single[dice_() % single.size()].options.isa, method}});
      }
    }
    return result;
  }

  /// Each method that can serve n on each instruction set, IFMA being emulated where it is lacking,
  /// and what Field(n) picks with and without IFMA. Their threads serve batches and powers.
  std::vector<Variant> integer_variants(const mpz_class& n) {
    std::vector<Variant> result;
    for (const detail::IntegerMethod* method : detail::integer_methods()) {
      for (Variant variant : instruction_sets(method->spec.method)) {
        variant.tuning.emulate_ifma = true;
        try {
          detail::tuned_field(n, variant.options, variant.tuning);
          result.push_back(variant);
        } catch (const Error&) {
          ++counts_[fmt::format("refused by {}", method->spec.name)];
        }
      }
    }
    result.push_back({{.isa = best_isa_}});
    result.push_back({{.isa = best_isa_}, {.without_ifma = true}});
    for (Variant& variant : result) {
      variant.options.threads = dice_.between(1, 3);
      variant.options.scheduler = dice_() % 2 == 0 ? Scheduler::pthread : Scheduler::openmp;
    }
    return result;
  }

  /// Runs the same programs in each field, for at least `multiplications` in all, and then the
  /// other calls in one of them. `source` is Parameters or a modulus.
  template <class Source>
  void run_fields(const Source& source, const std::vector<Variant>& variants,
                  double multiplications) {
    std::vector<Field> fields;
    fields.reserve(variants.size());
    for (const Variant& variant : variants) {
      fields.push_back(detail::tuned_field(source, variant.options, variant.tuning));
    }
    auto left =
        static_cast<std::int64_t>(std::ceil(multiplications / static_cast<double>(fields.size())));
    for (; left > 0; left -= kLongestProgram) {
      const std::int64_t length = std::min(left, kLongestProgram);
      const SoakProgram program(source, length, dice_());
      std::vector<Polynomial> first;
      for (std::size_t i = 0; i < fields.size(); ++i) {
        explaining(variants[i].describe() + ": ", "", [&] {
          const std::vector<Polynomial> registers = program.run(fields[i]);
          if (i == 0) first = registers;
          if (registers != first) throw CheckFailed("the coefficients differ between fields");
        });
        count(fields[i], variants[i], length);
      }
    }
    const std::size_t i = dice_() % fields.size();
    explaining(variants[i].describe() + ": ", "", [&] {
      SoakCalls(dice_(), effort_for(multiplications), counts_).check_field(fields[i]);
    });
  }

  void count(const Field& field, const Variant& variant, std::int64_t multiplications) {
    const auto add = [&](const std::string& name) { counts_[name] += multiplications; };
    const int threads = detail::backend_of(field).traits().parts;
    add(fmt::format("method {}", to_string(field.method())));
    add(fmt::format("isa {}", to_string(field.isa())));
    add(fmt::format("threads {}", threads));
    if (threads > 1) add(fmt::format("scheduler {}", to_string(variant.options.scheduler)));
    if (variant.tuning.without_ifma) add("ifma withheld");
    if (field.method() == Method::mont52) {
      add(detail::usable_features(field.isa()).ifma ? "ifma native" : "ifma emulated");
    }
    total_ += multiplications;
  }

  SoakOptions options_;
  Dice dice_;
  Isa best_isa_ = detail::usable_isa();
  std::optional<mpz_class> last_prime_;
  SoakCounts counts_;
  std::int64_t total_ = 0;
};

}  // namespace

void run_soak(const SoakOptions& options) {
  if (options.min_bits > options.max_bits) {
    refuse("--min-bits is {}, above the {} of --max-bits", options.min_bits, options.max_bits);
  }
  if (!options.method.empty()) {
    detail::check_reach(detail::pmns_method(parse_method(options.method)), options.max_bits);
  }
  Soak(options).run();
}

}  // namespace pmns::cli
