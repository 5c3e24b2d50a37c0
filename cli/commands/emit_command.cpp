#include "cli/commands/emit_command.hpp"

#include <fmt/format.h>

#include "cli/emit/emit.hpp"
#include "cli/file_guard.hpp"
#include "support/files.hpp"
#include "support/integers.hpp"

namespace pmns::cli {

void run_emit(const EmitRequest& request) {
  check_prefix(request.prefix);
  const bool prints = request.output == "-";
  guard_input(request.parameter_file);
  if (!prints) guard_outputs({request.output});
  const Parameters parameters = Parameters::load(request.parameter_file);
  const std::string code = emit_c(parameters, request.prefix);
  if (prints) {
    fmt::print("{}", code);
    return;
  }
  const bool secret = parameters.system().composite;
  detail::write_atomically(request.output, code, secret);
  fmt::print(stderr, "wrote {}: C with n = {} for {} bits{}\n", request.output, parameters.n(),
             detail::bit_length(parameters.modulus()),
             secret ? "; keep it secret, as it can reveal the factors" : "");
}

}  // namespace pmns::cli
