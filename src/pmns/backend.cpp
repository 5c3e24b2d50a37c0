// Arithmetic on digit planes. A debug build asserts that every kernel's operands and results are
// within docs/internals/bounds.md.
#include "parallel/dispatcher.hpp"
#include "pmns/conversions.hpp"
#include "pmns/method.hpp"
#include "pmns/scratch.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {
namespace {

// A quarter of musl's 128 KiB stack. A product that needs more takes over a microsecond, which
// hides the pool's one atomic exchange.
constexpr int kMaxStackWords = (32 << 10) / sizeof(Word);

class PlanesBackend final : public PmnsBackend {
 public:
  PlanesBackend(const PmnsMethod& method, const System& system, const BackendOptions& options)
      : PmnsBackend(method.spec, system.modulus, options.features),
        engine_(method.make_engine(system, options)),
        kernels_(PMNS_KERNELS_FOR(options.features, kDigitKernels)),
        rho_(system.rho.get_d()),
        alpha_(operand_bound(system.rho, system.delta).get_d()),
        over_phi_(element_of({1})),
        phi_(element_of(represent_power_of_two(system, method.zeros,
                                               2 * (bit_length(method.phi(system)) - 1)))),
        exporter_(layout_, kernels_, system, bit_length(method.phi(system)) - 1) {
    if (engine_->scratch_words > kMaxStackWords) scratch_.emplace(engine_->scratch_words);
    const Costs& costs = engine_->costs;
    set_traits(
        {.element_words = static_cast<int>(words_of(layout_)),
         .max_magnitude = system.delta + 1,
         .loose = plan_loose_sums(system, method.bounds(system)),
         .sqr_cost = costs.sqr,
         .quick = {engine_->prepared_words, costs.prepare, kMulCost - costs.prepare, costs.scan},
         .parts = engine_->parts,
         .splits = engine_->splits});
    Buffer x = element();
    mul(x.data(), phi_.data(), over_phi_.data());
    one_is_short_ = 2 * max_norm(coefficients(x.data())) <= operand_bound(system.rho, system.delta);
    set_one(x);
    if (traits().loose.max_magnitude > 0) {
      mul(x.data(), element_of({power_of_two(cut_bits_)}).data(), phi_.data());
      cut_factor_ = Buffer(index(engine_->prepared_words));
      prepare(cut_factor_.data(), x.data(), Form::quick);
    }
    importer_.emplace(*this, layout_, kernels_, system);
    if (engine_->parts == 1) return;
    dispatcher_.emplace(Threads(engine_->parts, options.threads.scheduler), options.tuning.pin,
                        options.tuning.always_partition);
  }

  void mul(Word* r, const Word* a, const Word* b) const override {
    direct_.mul != nullptr ? run_direct(direct_.mul, r, a, b) : run(r, a, b, false);
  }
  // Alternate calls gain 3 to 10% up to this size: `pmns bench --op pow,pow_batch --threads 1`.
  [[nodiscard]] bool pairs_with(const Backend& other) const override {
    return &other == this && modulus_limbs() <= 8;
  }
  void sqr(Word* r, const Word* a) const override {
    direct_.mul != nullptr ? run_direct(direct_.sqr, r, a, a) : run(r, a, nullptr, false);
  }
  void prepare(Word* factor, const Word* b, Form /*form*/) const override {
    assert(are_factors(b, b));
    if (direct_.mul != nullptr) return engine_->prepare(factor, b);
    const DefaultRounding rounding;
    engine_->prepare(factor, b);
  }
  void mul_prepared(Word* r, const Word* a, const Word* factor, Form /*form*/) const override {
    direct_.mul != nullptr ? run_direct(direct_.mul, r, a, factor) : run(r, a, factor, true);
  }
  [[nodiscard]] DirectKernels direct() const override {
    return direct_.mul != nullptr ? direct_ : Backend::direct();
  }

  // The digits of r are balanced even if theirs are not.
  void combine(Word* r, const Word* a, const Word* b, bool subtract) const override {
    assert(largest(a) <= alpha_ && largest(b) <= alpha_);
    if (direct_.combine != nullptr) return direct_.combine(r, a, b, subtract, direct_.system);
    kernels_.add(r, a, b, subtract, layout_);
  }

  // Algorithm 10 of the AMNS paper takes two reductions. One will do if |a| |one| <= alpha^2.
  void reduce(Word* r, const Word* a) const override {
    if (const Reducer& reducer = engine_->reducer; reducer.run != nullptr) {
      reducer.run(r, a, reducer.tables.get());
    } else if (one_is_short_) {
      mul(r, a, one());
    } else if (traits().loose.max_magnitude > 0) {
      cut_and_join(r, {a, false});
    } else {
      mul(r, a, over_phi_.data());
      mul(r, r, phi_.data());
    }
    assert(is_reduced(r));
  }
  void settle(Word* r, const Word* a, Word /*magnitude*/) const override {
    cut_and_join(r, {a, true});
  }

  void from_limbs(Word* r, Limbs x) const override { (*importer_)(r, std::move(x)); }
  [[nodiscard]] Limbs to_limbs(const Word* a) const override { return exporter_(a, divisor()); }
  [[nodiscard]] Polynomial coefficients(const Word* a) const override {
    return from_digits(a, layout_);
  }
  [[nodiscard]] Buffer element_of(const Polynomial& coefficients) const override {
    return to_digits(coefficients, layout_);
  }

 private:
  void run(Word* r, const Word* a, const Word* b, bool prepared) const {
    const DefaultRounding rounding;
    assert(are_factors(a, b == nullptr || prepared ? a : b));
    ScratchPool::Block* block = scratch_ ? &scratch_->take() : nullptr;
    const std::size_t stack_words = scratch_ ? 1 : index(engine_->scratch_words);
    auto* stack = static_cast<Word*>(__builtin_alloca_with_align(stack_words * sizeof(Word), 1024));
    Word* shared = scratch_ ? block->words.data() : stack;
    const Job job{engine_->run, system_, r, a, b, shared, prepared};
    if (!dispatcher_ || !dispatcher_->run(job)) job.run(job, {});
    if (block != nullptr) block->give_back();
    assert(is_reduced(r));
  }

  void run_direct(decltype(DirectKernels::mul) kernel, Word* r, const Word* a,
                  const Word* b) const {
    assert(are_factors(a, b));
    kernel(r, a, b, direct_.system);
    assert(is_reduced(r));
  }

  // "Loose sums" in docs/internals/bounds.md has the bounds. They depend on the system alone, so
  // every field of one system gives the same coefficients. One word has no bits to spare, so its
  // sums are wide.
  LooseTraits plan_loose_sums(const System& system, const Bounds& bounds) {
    const mpz_class reduced = system.rho - 1;
    const mpz_class high = reduced / 2;
    const mpz_class slack = reduced - bounds.product_bound(high, reduced);
    cut_bits_ = std::min(bit_length(slack), layout_.planes * layout_.digit_bits) - 1;
    if (cut_bits_ < 1) return {};

    const int shift = std::min(bit_length(reduced) / 2, cut_bits_ - 1);
    const int digit_bits = layout_.planes > 1 ? layout_.digit_bits : shift;
    const mpz_class top_digit =
        (reduced >> index(std::max(layout_.planes - 1, 1) * digit_bits)) + 2;
    const mpz_class most =
        std::min<mpz_class>(((high - 1) << index(cut_bits_)) / reduced,
                            power_of_two(62) / std::max(power_of_two(digit_bits), top_digit));
    if (most < 2 * (system.delta + 1)) return {};
    if (layout_.planes > 1)
      return {most.get_si(), 0, kernels_.add_words, layout_.planes * layout_.stride};
    return {most.get_si(), 2 * layout_.stride, kernels_.add_wide, layout_.stride, shift};
  }

  // The sum is cut into low + high * 2^t, so that one product reduces it whatever its magnitude.
  void cut_and_join(Word* r, Summand a) const {
    auto* high =
        static_cast<Word*>(__builtin_alloca_with_align(words_of(layout_) * sizeof(Word), 512));
    if (layout_.planes > 1) {
      kernels_.cut_digits(r, high, a.words, cut_bits_, layout_);
    } else {
      kernels_.cut_wide(r, high, a.words, a.loose, cut_bits_, layout_.stride, traits().loose.shift);
    }
    mul_prepared(high, high, cut_factor_.data(), Form::quick);
    combine(r, r, high, false);
    assert(is_reduced(r));
  }

  // These three are for assertions.
  [[nodiscard]] double largest(const Word* a) const {
    const DefaultRounding rounding;
    return largest_coefficient(a, layout_);
  }
  [[nodiscard]] bool is_reduced(const Word* a) const {
    return is_balanced(a, layout_) && largest(a) < rho_;
  }
  [[nodiscard]] bool are_factors(const Word* a, const Word* b) const {
    const DefaultRounding rounding;
    return is_balanced(a, layout_) && is_balanced(b, layout_) && largest(a) <= 2 * alpha_ &&
           largest(b) <= alpha_ && largest(a) * largest(b) <= alpha_ * alpha_;
  }

  std::unique_ptr<Engine> engine_;
  DirectKernels direct_ = engine_->direct;  // Copies, which save each small product a load
  const void* system_ = engine_->system;
  Layout layout_ = engine_->layout;
  const DigitKernels& kernels_;
  mutable std::optional<Dispatcher> dispatcher_;
  std::optional<ScratchPool> scratch_;  // Empty if the stack will do.
  double rho_;
  double alpha_;
  // Named by their values. An element is stored times phi, so 1 / phi is the polynomial 1.
  Buffer over_phi_;
  Buffer phi_;
  bool one_is_short_ = false;
  int cut_bits_ = 0;   // t
  Buffer cut_factor_;  // the element 2^t, prepared
  std::optional<Importer> importer_;
  Exporter exporter_;
};

}  // namespace

std::unique_ptr<Backend> make_planes_backend(const PmnsMethod& method, const System& system,
                                             const BackendOptions& options) {
  return std::make_unique<PlanesBackend>(method, system, options);
}

Polynomial randomised(const Polynomial& start, const System& system,
                      const std::function<std::uint64_t()>& random) {
  // Most draws fit. After many that do not, fewer and smaller factors are drawn.
  constexpr std::uint64_t kDrawsPerLevel = 32;
  for (std::uint64_t draw = 0; draw < 32 * kDrawsPerLevel; ++draw) {
    const std::uint64_t level = draw / kDrawsPerLevel;
    const long spread = std::max((system.delta + 1L) >> level, 1L);
    Polynomial x = start;
    Polynomial rotation = system.m;
    for (std::size_t i = 0; i < x.size(); ++i) {
      long factor =
          static_cast<long>(random() % static_cast<std::uint64_t>(2 * spread + 1)) - spread;
      if (level > 0 && random() % (level + 1) != 0) factor = 0;
      const Polynomial& zero = rotation.empty() ? system.basis[i] : rotation;
      for (std::size_t j = 0; j < x.size() && factor != 0; ++j) x[j] += factor * zero[j];
      if (!rotation.empty()) rotation = rotated(std::move(rotation), system.external);
    }
    if (x != start && max_norm(x) <= operand_bound(system.rho, system.delta)) return x;
  }
  refuse("this system leaves no room for a random representative; use one with a larger delta");
}

}  // namespace pmns::detail
