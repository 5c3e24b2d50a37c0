// The commands but those that measure, apart from the parsing of their arguments.
#pragma once
#include <pmns/generate.hpp>
#include <pmns/parameters.hpp>

namespace pmns::cli {

/// What says which number system to generate.
struct SystemRequest {
  std::string modulus;
  std::string factors;
  std::string method = "auto";
  GenerateOptions options;  ///< But for the method, the factors and the progress callback
};

struct GenRequest {
  SystemRequest system;
  std::string output;  ///< "-" is standard output.
  std::optional<std::string> gamma;
  bool force = false;
};

struct VerifyRequest {
  std::string file;
  bool full = false;
};

struct ArithmeticRequest {
  SystemRequest system;
  std::optional<std::string> parameter_file;
  int threads = 1;
  std::string scheduler = "pthread";
  bool hex = false;
  std::string first;
  std::string second;
};

struct EmitRequest {
  std::string parameter_file;
  std::string prefix = "field";
  std::string output;  ///< "-" is standard output.
};

struct PrimeRequest {
  std::string number;       ///< to test, unless there are `bits`
  std::optional<int> bits;  ///< of a prime to find, at least 2
  bool safe = false;
  std::optional<std::uint64_t> seed;
  int threads = 1;
  bool hex = false;
};

void run_gen(GenRequest request);
void run_verify(const VerifyRequest& request);
void run_mul(const ArithmeticRequest& request);
void run_pow(const ArithmeticRequest& request);
void run_emit(const EmitRequest& request);
/// Returns the exit status.
int run_prime(const PrimeRequest& request);
/// `command` is a program and its arguments, and ends in null. Returns its exit status, if at all.
int run_program(char** command, bool report);

/// What `pmns verify --full` adds: every constant of a system, as assignments that Python reads.
std::string list_constants(const Parameters& parameters);

/// Throws unless C names may start with it.
void check_prefix(std::string_view prefix);

/// Self-contained C, as docs/emit.md describes it. Any method but red64 and toeplitz is an Error.
std::string emit_c(const Parameters& parameters, std::string_view prefix);

}  // namespace pmns::cli
