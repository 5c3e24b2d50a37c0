// Field: construction.
#include <atomic>

#include "algorithms/square_root.hpp"
#include "field/state.hpp"
#include "parameters/registry.hpp"
#include "powm/named.hpp"

namespace pmns {
namespace detail {
namespace {

BackendOptions backend_options(const FieldOptions& options, const Tuning& tuning) {
  Features features = usable_features(options.isa);
  features.ifma = features.ifma && !tuning.without_ifma;
  return {features, {options.threads, options.scheduler}, tuning};
}

}  // namespace

Field FieldState::make_field(std::shared_ptr<const Backend> backend, const FieldOptions& options,
                             const std::optional<Parameters>& parameters) {
  static std::atomic<std::uint64_t> last_id{0};
  mpz_class modulus = integer_of(backend->divisor().limbs());
  const bool automatic =
      options.method == Method::automatic && (!parameters || parameters->system().automatic);
  return {Field::Made{},
          std::shared_ptr<const FieldState>(new FieldState{++last_id,
                                                           std::move(backend),
                                                           std::move(modulus),
                                                           parameters,
                                                           {options.threads, options.scheduler},
                                                           automatic})};
}

Field tuned_field(const Parameters& parameters, const FieldOptions& options, const Tuning& tuning) {
  if (options.method != Method::automatic && options.method != parameters.method()) {
    refuse("the options name the method {}, but the parameters are for {}",
           to_string(options.method), to_string(parameters.method()));
  }
  return FieldState::make_field(pmns_backend(parameters, backend_options(options, tuning)), options,
                                parameters);
}

Field tuned_field(const mpz_class& modulus, const FieldOptions& options, const Tuning& tuning) {
  const BackendOptions wanted = backend_options(options, tuning);
  const bool may_be_named = options.method == Method::automatic
                                ? !loses_to_integers(wanted.features, mpz_size(modulus.get_mpz_t()))
                                : options.method == Method::residue;
  if (sgn(modulus) > 0 && !tuning.unnamed && may_be_named) {
    if (auto named = named_backend(limbs_in_place(modulus), wanted.features))
      return FieldState::make_field(std::move(named), options);
  }
  return FieldState::make_field(integer_backend(modulus, options.method, wanted), options);
}

}  // namespace detail

Field::Field(const Parameters& parameters, const FieldOptions& options)
    : Field(detail::tuned_field(parameters, options, {})) {}

Field::Field(const mpz_class& modulus, const FieldOptions& options)
    : Field(detail::tuned_field(modulus, options, {})) {}

const mpz_class& Field::modulus() const { return state_->modulus; }
Method Field::method() const { return state_->backend->spec().method; }
Isa Field::isa() const { return state_->backend->features().isa(); }
int Field::threads() const { return state_->threads.count; }
Element Field::zero() const { return state_->element(state_->backend->zero()); }
Element Field::random() const {
  return state_->element(detail::random_element(*state_->backend).data());
}
Element Field::one() const { return state_->element(state_->backend->one()); }

}  // namespace pmns
