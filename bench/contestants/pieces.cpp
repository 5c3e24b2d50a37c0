#include "bench/contestants/pieces.hpp"

#include <memory>
#include <pmns/error.hpp>

#include "math/digits.hpp"
#include "parallel/dispatcher.hpp"
#include "parameters/registry.hpp"
#include "planes/method.hpp"
#include "simd/features.hpp"

namespace pmns::bench {
namespace {

using detail::Buffer;
using detail::Job;
using detail::Part;
using detail::Word;

// The real kernel, as part 0. However a word kernel divides its columns, no part has more than the
// first, and in spectral the first also runs the carries. The others' results stay as they are.
class LoneShare {
 public:
  LoneShare(std::unique_ptr<detail::Engine> engine, const Field& field, const Operands& operands)
      : engine_(std::move(engine)),
        a_(digits(field, operands.starts[0])),
        b_(digits(field, operands.operand)),
        r_(a_),
        scratch_(detail::index(engine_->scratch_words)),
        job_{engine_->run,
             engine_->system,
             r_.data(),
             a_.data(),
             operands.op == Op::sqr ? nullptr : b_.data(),
             scratch_.data(),
             false} {}

  void run(long steps) {
    for (long i = 0; i < steps; ++i) job_.run(job_, {0, engine_->parts, &nobody_, nullptr});
  }

 private:
  [[nodiscard]] Buffer digits(const Field& field, const mpz_class& x) const {
    return detail::to_digits(field.coefficients(field.from_integer(x)), engine_->layout);
  }

  std::unique_ptr<detail::Engine> engine_;
  Buffer a_, b_, r_, scratch_;
  Job job_;
  detail::Exchange nobody_{1};  // A barrier for one never waits.
};

// The traffic of the word kernels with no arithmetic, on the real scheduler. Three times, as for
// the product, the quotient and the result, each thread reads a whole vector that all have written,
// writes its columns of the next, and waits for the others.
class BareExchange {
 public:
  BareExchange(const detail::Layout& layout, const Case& spec)
      : words_(static_cast<int>(words_of(layout))),
        vectors_(detail::index(3 * words_)),
        dispatcher_(spec.threads, spec.scheduler, true, true) {}

  void run(long steps) {
    const Job job{pass_round, &words_, nullptr, nullptr, nullptr, vectors_.data(), false};
    for (long i = 0; i < steps; ++i) dispatcher_.run(job, nullptr);
  }

 private:
  static void pass_round(const Job& job, const Part& part) {
    const std::ptrdiff_t words = *static_cast<const int*>(job.system);
    const std::ptrdiff_t lines = words / detail::kLine;
    for (int stage = 0; stage < 3; ++stage) {
      const Word* from = job.shared + stage * words;
      Word* to = job.shared + (stage + 1) % 3 * words;
      Word seen = 0;
      for (std::ptrdiff_t i = 0; i < lines; ++i) seen ^= from[i * detail::kLine];
      const std::ptrdiff_t last = lines * (part.index + 1) / part.count;
      for (std::ptrdiff_t i = lines * part.index / part.count; i < last; ++i) {
        to[i * detail::kLine] = ~seen;
      }
      if (stage == 2) return;  // The scheduler waits for the result.
      arrive(part);
      wait(part);
    }
  }

  int words_;
  Buffer vectors_;
  detail::Dispatcher dispatcher_;
};

}  // namespace

PieceRunner piece_runner(const Case& spec, const Parameters& parameters, const Operands& operands) {
  const auto make_engine = detail::pmns_method(parameters.method()).make_engine;
  auto engine =
      make_engine == nullptr
          ? nullptr
          : make_engine(parameters.system(),
                        {detail::usable_features(spec.isa.value_or(Isa::avx512)),
                         spec.threads,
                         spec.scheduler,
                         {.splits = spec.splits, .always_partition = spec.always_partition}});
  if (engine == nullptr || engine->parts != spec.threads)
    throw Error("it keeps a multiplication on one thread");
  const std::string splits = engine->splits;
  if (spec.piece == Piece::exchange) {
    const auto exchange = std::make_shared<BareExchange>(engine->layout, spec);
    return {[exchange](long steps) { exchange->run(steps); }, splits};
  }
  const auto share = std::make_shared<LoneShare>(std::move(engine), Field(parameters), operands);
  return {[share](long steps) { share->run(steps); }, splits};
}

}  // namespace pmns::bench
