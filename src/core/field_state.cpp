#include "core/field_state.hpp"

#include <atomic>
#include <pmns/error.hpp>

#include "core/format.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {
namespace {

std::uint64_t new_id() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

int checked_threads(int threads) {
  if (threads < 1 || threads > kMaxThreads) {
    throw Error(formatted("the thread count must be from 1 to {}, not {}", kMaxThreads, threads));
  }
  return threads;
}

}  // namespace

FieldState::FieldState(const Parameters& parameters, const FieldOptions& options,
                       const Tuning& tuning)
    : id(new_id()),
      modulus(parameters.modulus()),
      rho(parameters.system().rho),
      method(parameters.method()),
      threads(checked_threads(options.threads)),
      arithmetic(parameters, options, tuning),
      importer(arithmetic, parameters.system()),
      exporter(arithmetic, parameters.system(), parameters.phi_bits()),
      randomiser(parameters.system()) {}

void FieldState::adopt(Element& r) const {
  check_destination(r);
  r.lines_.resize(words_of(arithmetic.layout()) / kLine);
  r.field_ = id;
}

void FieldState::refuse(const Element& a) {
  throw Error(a.lines_.empty() ? "the element is empty: it was never set, or it was moved from"
                               : "the element belongs to another field");
}

Field tuned_field(const Parameters& parameters, const FieldOptions& options, const Tuning& tuning) {
  const DefaultRounding rounding;
  return Access::make(std::make_shared<const FieldState>(parameters, options, tuning));
}

int threads_per_multiplication(const Field& field) {
  return Access::state(field).arithmetic.engine().parts;
}

std::string splits_in_use(const Field& field) {
  return Access::state(field).arithmetic.engine().splits;
}

}  // namespace pmns::detail
