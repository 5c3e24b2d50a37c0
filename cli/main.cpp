#include <cerrno>

#include "cli/commands/commands.hpp"
#include "cli/commands/options.hpp"
#include "cli/errors.hpp"
#include "cli/file_guard.hpp"
#include "cli/soak/soak.hpp"
#include "parameters/registry.hpp"

namespace pmns::cli {
namespace {

std::string names_of(detail::Kind kind) {
  std::string names;
  for (const detail::MethodSpec* spec : detail::all_methods()) {
    if (spec->kind == kind) names.append(names.empty() ? "" : ", ").append(spec->name);
  }
  return names;
}

/// Returns the --modulus option.
CLI::Option* add_system_options(CLI::App& command, SystemRequest& request,
                                const std::string& methods) {
  CLI::Option* modulus = add(command, "--modulus", "M", request.modulus,
                             "A name such as modp2048, a decimal or 0x number, an expression\n"
                             "such as 2^4423-1, or a file (text, PEM, DER, JWK)");
  add(command, "--factors", "P,Q", request.factors,
      "The prime factors, which a PMNS needs for a composite")
      ->needs(modulus);
  add(command, "--method", "NAME", request.method, "auto (default), " + methods);
  return modulus;
}

void add_output(CLI::App& command, std::string& file) {
  add(command, "-o,--output", "FILE", file, "The file to write, or - for standard output")
      ->required();
}

void add_gen(CLI::App& app) {
  const auto request = std::make_shared<GenRequest>();
  GenerateOptions& options = request->system.options;
  CLI::App& command = *app.add_subcommand("gen", "Generate a parameter file for a modulus");
  add_system_options(command, request->system, names_of(detail::Kind::pmns))->required();
  CLI::Option* n = command.add_option("--n", options.n, "The degree of E (default: the fastest)")
                       ->transform(whole_number<int>());
  command.add_flag("--least-n", options.least_n, "Look for the least n instead")->excludes(n);
  add(command, "--external", "E", options.external, "The polynomial E, such as 'X^189-2'");
  add(command, "--gamma", "G", request->gamma,
      "The root of E to use. Alone, it implies X^n - lambda.");
  command.add_option("--delta", options.delta, "Additions that an operand may hold unreduced")
      ->transform(whole_number<int>());
  command.add_option("--seed", options.seed, "Another seed gives another system (default: 0)")
      ->transform(whole_number<std::uint64_t>());
  add_output(command, request->output);
  command.add_flag("--force", request->force,
                   "Replace a file that is no parameter file, nor a key");
  command.callback([request] { run_gen(*request); });
}

void add_verify(CLI::App& app) {
  const auto request = std::make_shared<VerifyRequest>();
  CLI::App& command = *app.add_subcommand("verify", "Check a parameter file and describe it");
  add(command, "FILE", "", request->file, "A file from pmns gen")->required();
  command.add_flag("--full", request->full, "Also print gamma, the basis or M, and its inverse");
  command.callback([request] { run_verify(*request); });
}

void add_emit(CLI::App& app) {
  const auto request = std::make_shared<EmitRequest>();
  CLI::App& command = *app.add_subcommand("emit", "Write self-contained C for a parameter file");
  add(command, "FILE", "", request->parameter_file, "A red64 or toeplitz file from pmns gen")
      ->required();
  add(command, "--prefix", "NAME", request->prefix,
      "What every C name starts with (default: field)");
  add_output(command, request->output);
  command.callback([request] { run_emit(*request); });
}

void add_arithmetic(CLI::App& command, const std::string& first, const std::string& second,
                    void (*run)(const ArithmeticRequest&)) {
  const auto request = std::make_shared<ArithmeticRequest>();
  CLI::Option* modulus =
      add_system_options(command, request->system,
                         names_of(detail::Kind::integer) + ", or a PMNS to generate:\n" +
                             names_of(detail::Kind::pmns));
  add(command, "--params", "FILE", request->parameter_file, "A file from pmns gen")
      ->excludes(modulus);
  command.add_option("--threads", request->threads, "Threads for each multiplication (default: 1)")
      ->transform(whole_number(1, kMaxThreads));
  add(command, "--scheduler", "NAME", request->scheduler, "pthread (default) or openmp");
  command.add_flag("--hex", request->hex, "Print the result in hex, after 0x");
  const std::string help = "A decimal or 0x number of any size and sign, or a file that holds one";
  add(command, first, "", request->first, help)->required();
  add(command, second, "", request->second, help)->required();
  command.callback([request, modulus, run] {
    if (modulus->empty() && !request->parameter_file) {
      throw CLI::RequiredError("--modulus or --params");
    }
    run(*request);
  });
}

void add_prime(CLI::App& app, int& status) {
  const auto request = std::make_shared<PrimeRequest>();
  CLI::App& command = *app.add_subcommand("prime", "Test a number, or find a prime");
  CLI::Option* number =
      add(command, "NUMBER", "", request->number, "The number to test, in any form of a modulus");
  CLI::Option* bits =
      command.add_option("--bits", request->bits, "Find a random prime of this size")
          ->transform(whole_number(2, kMaxFieldBits))
          ->excludes(number);
  command.add_flag("--safe", request->safe, "(p - 1) / 2 must be prime too");
  command.add_option("--seed", request->seed, "The same seed finds the same prime")
      ->transform(whole_number<std::uint64_t>())
      ->needs(bits);
  command.add_option("--threads", request->threads, "Threads for the search (default: 1)")
      ->transform(whole_number(1, kMaxThreads));
  command.add_flag("--hex", request->hex, "Print the prime in hex, after 0x")->needs(bits);
  command.callback([request, number, &status] {
    if (number->empty() && !request->bits) throw CLI::RequiredError("NUMBER or --bits");
    status = run_prime(*request);
  });
}

void add_soak(CLI::App& app) {
  const auto options = std::make_shared<SoakOptions>();
  CLI::App& command = *app.add_subcommand("soak", "Check random programs against GMP");
  command.add_option("--seed", options->seed, "The same seed repeats the same programs")
      ->transform(whole_number<std::uint64_t>())
      ->capture_default_str();
  command.add_option("--multiplications", options->multiplications, "How many to check in all")
      ->transform(whole_number<std::int64_t>(1, 1'000'000'000'000))
      ->capture_default_str();
  command.add_option("--max-bits", options->max_bits, "The size of the largest moduli")
      ->transform(whole_number(kSmallestSoakBits, kMaxFieldBits))
      ->capture_default_str();
  command.add_option("--min-bits", options->min_bits, "The size of the smallest")
      ->transform(whole_number(1, kMaxFieldBits))
      ->capture_default_str();
  CLI::Option* no_pmns =
      command.add_flag("--no-pmns", options->no_pmns, "Generate nothing: integer methods only");
  command.add_option("--method", options->method, "One PMNS method, and no other")
      ->excludes(no_pmns);
  command.callback([options] { run_soak(*options); });
}

// The program's own arguments must reach it untouched, so the parser sees `run` only to explain it.
void add_run(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "run", "Run a program with pmns in place of GMP's powers and prime tests");
  command.add_flag("--report")->description("Say at its exit how many calls pmns served");
  command.add_option("PROGRAM")->description("The program, and its arguments")->required();
  command.callback([] { refuse("write `pmns run [--report] [--] PROGRAM [ARGUMENT...]`"); });
}

std::optional<int> run_if_asked(char** argv) {
  const auto take = [&](std::string_view word) {
    return *argv != nullptr && *argv == word && ++argv != nullptr;
  };
  if (!take("run")) return std::nullopt;
  const bool report = take("--report"), marked = take("--");
  if (*argv == nullptr || (!marked && **argv == '-')) return std::nullopt;
  return run_program(argv, report);
}

int run(int argc, char** argv) {
  if (const auto status = run_if_asked(argv + 1)) return *status;
  start_file_guard();
  CLI::App app("Modular arithmetic in the Polynomial Modular Number System", "pmns");
  app.set_version_flag("--version", "pmns " PMNS_VERSION);
  app.require_subcommand(0, 1);
  add_bench_commands(app);
  add_gen(app);
  add_verify(app);
  add_emit(app);
  add_arithmetic(*app.add_subcommand("mul", "Print A * B modulo the modulus"), "A", "B", run_mul);
  add_arithmetic(*app.add_subcommand("pow", "Print BASE ^ EXPONENT modulo the modulus"), "BASE",
                 "EXPONENT", run_pow);
  int status = 0;
  add_prime(app, status);
  add_run(app);
  add_soak(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    refuse("{}\nRun `pmns {}--help` for usage.", error.what(),
           chosen.empty() ? "" : chosen.front()->get_name() + " ");
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return kExitBadInput;
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    refuse("cannot write to standard output: {}", std::strerror(errno));
  }
  return status;
}

int fail(const std::exception& error, int status) {
  std::fprintf(stderr, "pmns: %s\n", error.what());
  return status;
}

}  // namespace
}  // namespace pmns::cli

int main(int argc, char** argv) {
  using namespace pmns::cli;
  try {
    return run(argc, argv);
  } catch (const CheckFailed& error) {
    return fail(error, kExitCheckFailed);
  } catch (const std::exception& error) {
    return fail(error, kExitBadInput);
  }
}
