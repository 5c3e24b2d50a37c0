#include "c/c_api.hpp"

#include <pmns/generate.hpp>
#include <string>

namespace pmns::detail {
namespace {

GenerateOptions translate(const pmns_generate_options& given) {
  GenerateOptions options;
  if (given.method != nullptr) options.method = parse_method(given.method);
  if (given.n != 0) options.n = given.n;
  options.least_n = given.least_n != 0;
  if (given.external != nullptr) options.external = given.external;
  if (given.has_delta != 0) options.delta = given.delta;
  options.factors = c_integers(given.factors, given.factor_count);
  options.seed = given.seed;
  if (given.progress != nullptr) {
    options.progress = [given](std::string_view stage, double done) {
      const std::string earlier = pmns_last_error();
      pmns_fail(PMNS_OK, "the progress callback stopped the generation");
      const pmns_status status = given.progress(given.context, std::string(stage).c_str(), done);
      if (status != PMNS_OK) throw Stopped(status);
      pmns_fail(PMNS_OK, earlier.c_str());
    };
  }
  return options;
}

}  // namespace
}  // namespace pmns::detail

pmns_status pmns_generate(pmns_params** params, const mpz_t modulus,
                          const pmns_generate_options* options) {
  using namespace pmns::detail;
  return make_handle(params, [&] {
    return pmns::generate(c_integer(modulus),
                          options != nullptr ? translate(*options) : pmns::GenerateOptions{});
  });
}

pmns_status pmns_generate_with_gamma(pmns_params** params, const mpz_t modulus, const mpz_t gamma,
                                     const pmns_generate_options* options) {
  using namespace pmns::detail;
  return make_handle(params, [&] {
    pmns::GenerateOptions all = options != nullptr ? translate(*options) : pmns::GenerateOptions{};
    all.gamma = c_integer(gamma);
    return pmns::generate(c_integer(modulus), all);
  });
}
