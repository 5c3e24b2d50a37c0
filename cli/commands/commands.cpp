#include "cli/commands/commands.hpp"

#include <pmns/pmns.hpp>

#include "cli/errors.hpp"
#include "cli/file_guard.hpp"
#include "cli/input/modulus.hpp"
#include "cli/progress.hpp"
#include "parameters/registry.hpp"
#include "primes/primes.hpp"
#include "simd/features.hpp"
#include "support/files.hpp"

namespace pmns::cli {
namespace {

using namespace std::chrono_literals;
using namespace detail;

Parameters generate_system(const SystemRequest& request, const Modulus& modulus,
                           std::chrono::milliseconds patience) {
  GenerateOptions options = request.options;
  options.method = parse_method(request.method);
  options.factors = modulus.factors;
  Progress progress(patience);
  options.progress = [&](std::string_view stage, double done) { progress.report(stage, done); };
  return generate(modulus.value, options);
}

Parameters load_system(const std::string& file, Method wanted) {
  guard_input(file);
  Parameters parameters = Parameters::load(file);
  if (wanted != Method::automatic && wanted != parameters.method()) {
    refuse("{} is for the method {}, not {}; drop --method or generate another file", file,
           to_string(parameters.method()), to_string(wanted));
  }
  return parameters;
}

/// A secret belongs in a file, since other users can read a command's arguments.
std::optional<mpz_class> number_or_file(const std::string& argument) {
  constexpr std::size_t kLargestNumberFile = std::size_t{1} << 20;
  std::error_code ignored;
  if (auto value = parse_integer(argument)) return value;
  if (argument != "-" && !std::filesystem::exists(argument, ignored)) return std::nullopt;
  const std::string& file = argument == "-" ? kStandardInput : argument;
  guard_input(file);
  const std::string text = decode_text(read_file(file, kLargestNumberFile));
  if (auto value = parse_integer(trim(text))) return value;
  throw Error(file + " must hold one number and nothing else, in decimal or in hex after 0x");
}

mpz_class read_operand(const std::string& text) {
  if (const auto value = number_or_file(text)) return *value;
  refuse("the operand {} is not a number or a file: write it in decimal, or in hex after 0x",
         excerpt(text));
}

mpz_class read_gamma(const std::string& text) {
  Scope scope;
  auto value = number_or_file(text);
  if (!value) value = evaluate(text, scope);
  if (!value) throw Error("--gamma takes a number, an expression or a file, not " + excerpt(text));
  return *value;
}

Field make_field(const ArithmeticRequest& request) {
  const Method method = parse_method(request.system.method);
  FieldOptions options{.threads = request.threads,
                       .scheduler = parse_scheduler(request.scheduler),
                       .isa = usable_isa()};
  if (request.parameter_file) return Field(load_system(*request.parameter_file, method), options);
  const Modulus modulus = read_modulus(request.system.modulus, request.system.factors);
  if (method != Method::automatic && spec_of(method).kind == Kind::pmns) {
    return Field(generate_system(request.system, modulus, 1000ms), options);
  }
  options.method = method;
  return Field(modulus.value, options);
}

/// Checks the operands first, because generating a PMNS may take a minute.
template <class Operation>
void run_arithmetic(const ArithmeticRequest& request, Operation operation) {
  const mpz_class first = read_operand(request.first);
  const mpz_class second = read_operand(request.second);
  const Field field = make_field(request);

  Element x = field.from_integer(first);
  operation(field, x, second);
  const mpz_class result = field.to_integer(x);
  fmt::print("{}\n", request.hex ? "0x" + result.get_str(16) : result.get_str());
}

void announce(const std::string& file, std::string_view what, const Parameters& parameters) {
  fmt::print(stderr, "wrote {}: {} with n = {} for {} bits{}\n", file, what, parameters.n(),
             bit_length(parameters.modulus()),
             parameters.system().composite ? "; keep it secret, as it can reveal the factors" : "");
}

}  // namespace

void run_gen(GenRequest request) {
  if (request.gamma) request.system.options.gamma = read_gamma(*request.gamma);
  const Modulus modulus = read_modulus(request.system.modulus, request.system.factors);
  const bool prints = request.output == "-";
  if (!prints) {
    guard_outputs({request.output}, request.force ? Replaces::any_file : Replaces::parameter_file);
  }
  const Parameters parameters = generate_system(request.system, modulus, 0ms);
  parameters.save(prints ? kStandardOutput : request.output);
  if (!prints) announce(request.output, to_string(parameters.method()), parameters);
}

void run_emit(const EmitRequest& request) {
  check_prefix(request.prefix);
  const bool prints = request.output == "-";
  guard_input(request.parameter_file);
  if (!prints) guard_outputs({request.output});
  const Parameters parameters = Parameters::load(request.parameter_file);
  write_atomically(prints ? kStandardOutput : request.output, emit_c(parameters, request.prefix),
                   !is_named_prime(parameters.modulus()));
  if (!prints) announce(request.output, "C", parameters);
}

void run_verify(const VerifyRequest& request) {
  const std::string& file = request.file;
  guard_input(file);
  std::string text;
  bool secret = false;
  try {
    const Parameters parameters = Parameters::load(file);
    text = fmt::format("{}\nAll checks passed.\n", trim(parameters.describe()));
    if (request.full) text += "\n" + list_constants(parameters);
    secret = request.full && !is_named_prime(parameters.modulus());
  } catch (const Error& error) {
    std::error_code ignored;
    const bool opened = locate(file).descriptor ? std::filesystem::exists(file, ignored)
                                                : access(file.c_str(), R_OK) == 0;
    if (!opened || std::filesystem::is_directory(file, ignored)) throw;
    throw CheckFailed(error.what());
  }
  write_atomically(kStandardOutput, text, secret);
}

void run_mul(const ArithmeticRequest& request) {
  run_arithmetic(request, [](const Field& field, Element& x, const mpz_class& y) {
    field.mul(x, x, field.from_integer(y));
  });
}

void run_pow(const ArithmeticRequest& request) {
  run_arithmetic(request, [](const Field& field, Element& x, const mpz_class& exponent) {
    field.pow(x, x, exponent);
  });
}

}  // namespace pmns::cli
