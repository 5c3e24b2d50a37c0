#include "cli/commands/emit_command.hpp"

#include <fmt/format.h>

#include "cli/emit/emit.hpp"
#include "cli/file_guard.hpp"
#include "parameters/named_primes.hpp"
#include "support/files.hpp"
#include "support/integers.hpp"

namespace pmns::cli {

void run_emit(const EmitRequest& request) {
  check_prefix(request.prefix);
  const bool prints = request.output == "-";
  guard_input(request.parameter_file);
  if (!prints) guard_outputs({request.output});
  const Parameters parameters = Parameters::load(request.parameter_file);
  detail::write_atomically(prints ? kStandardOutput : request.output,
                           emit_c(parameters, request.prefix),
                           !detail::is_named_prime(parameters.modulus()));
  if (prints) return;
  fmt::print(stderr, "wrote {}: C with n = {} for {} bits{}\n", request.output, parameters.n(),
             detail::bit_length(parameters.modulus()),
             parameters.system().composite ? "; keep it secret, as it can reveal the factors" : "");
}

}  // namespace pmns::cli
