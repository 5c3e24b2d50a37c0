#include "field/state.hpp"

#include <atomic>
#include <pmns/error.hpp>

#include "field/choice.hpp"
#include "field/tuned.hpp"
#include "parameters/registry.hpp"
#include "simd/rounding.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

std::uint64_t new_id() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

BackendOptions backend_options(const FieldOptions& options, const Tuning& tuning) {
  Features features = usable_features(options.isa);
  features.ifma = features.ifma && !tuning.without_ifma;
  return {features, checked_threads(options.threads), options.scheduler, tuning};
}

}  // namespace

int checked_threads(int threads) {
  if (threads < 1 || threads > kMaxThreads) {
    throw Error(formatted("the thread count must be from 1 to {}, not {}", kMaxThreads, threads));
  }
  return threads;
}

FieldState::FieldState(std::unique_ptr<const Backend> arithmetic, const FieldOptions& options)
    : id(new_id()),
      backend(std::move(arithmetic)),
      threads(options.threads),
      scheduler(options.scheduler),
      automatic(options.method == Method::automatic) {}

void FieldState::adopt(Element& r) const {
  check_destination(r);
  r.lines_.resize(index(backend->traits().loose.words / kLine));
  r.field_ = id;
  label(r, 1, 0, 0);
}

void FieldState::refuse(const Element& a) {
  throw Error(a.lines_.empty() ? "the element is empty: it was never set, or it was moved from"
                               : "the element belongs to another field");
}

Field tuned_field(const Parameters& parameters, const FieldOptions& options, const Tuning& tuning) {
  if (options.method != Method::automatic && options.method != parameters.method()) {
    throw Error(formatted("the options name the method {}, but the parameters are for {}",
                          to_string(options.method), to_string(parameters.method())));
  }
  FieldOptions settled = options;
  if (!parameters.system().automatic) settled.method = parameters.method();
  const DefaultRounding rounding;
  const PmnsMethod& method = pmns_method(parameters.method());
  return Access::make(std::make_shared<const FieldState>(
      method.make_backend(method, parameters.system(), backend_options(options, tuning)), settled));
}

Field tuned_field(const mpz_class& modulus, const FieldOptions& options, const Tuning& tuning) {
  return Access::make(std::make_shared<const FieldState>(
      integer_backend(modulus, options.method, backend_options(options, tuning)), options));
}

int threads_per_multiplication(const Field& field) {
  return Access::state(field).backend->traits().parts;
}

std::string splits_in_use(const Field& field) {
  return Access::state(field).backend->traits().splits;
}

}  // namespace pmns::detail
