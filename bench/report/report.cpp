#include "bench/report/report.hpp"

#include <dlfcn.h>
#include <flint/flint.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <sys/utsname.h>

#include <fstream>

#include "bench/contestants/ifma_kernel.hpp"
#include "parallel/cores.hpp"
#include "simd/features.hpp"

namespace pmns::bench {
namespace {

constexpr const char* kGenericGmp = "generic";

// Virtual machines often give a vague model name, so the numbers go with it.
std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  std::string name;
  std::vector<std::string> numbers;
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    const std::string key = line.substr(0, std::min(colon, line.find('\t')));
    const std::string value = line.substr(colon + 2);
    if (key == "model name") name = value;
    if (key == "cpu family") numbers.push_back("family " + value);
    if (key == "model") numbers.push_back("model " + value);
    if (key == "CPU part") numbers.push_back("part " + value);
  }
  if (utsname system{}; name.empty() && uname(&system) == 0) name = system.machine;
  return numbers.empty() ? name : fmt::format("{} ({})", name, fmt::join(numbers, ", "));
}

// scripts/tuned-gmp marks its library. One from the system's folders must run on any CPU.
std::string gmp_build() {
  if (const void* cpu = dlsym(RTLD_DEFAULT, "pmns_gmp_tuned_for"))
    return fmt::format("tuned for {}", static_cast<const char*>(cpu));
  Dl_info library{};
  dladdr(gmp_version, &library);
  const std::string_view file = library.dli_fname != nullptr ? library.dli_fname : "";
  return file.starts_with("/usr/lib") || file.starts_with("/lib") ? kGenericGmp
                                                                  : "not the system's";
}

Table describe(const Machine& machine) {
  std::vector<std::string> versions;
  versions.reserve(machine.versions.size());
  for (const auto& [library, version] : machine.versions) {
    versions.push_back(fmt::format("{} {}", library, version));
  }
  const std::string gmp =
      machine.gmp_build == kGenericGmp ? " GMP is the distribution's generic build. One for this "
                                         "CPU may be faster: scripts/bench --tuned-gmp."
      : machine.gmp_build.empty()      ? ""
                                       : " GMP's build is " + machine.gmp_build + ".";
  return {.paragraphs = {fmt::format("{}, {} core{}, {}{}. {}, {} build; {}.{}", machine.cpu,
                                     machine.cores, machine.cores == 1 ? "" : "s", machine.isa,
                                     machine.ifma ? ", IFMA" : "", machine.compiler, machine.build,
                                     fmt::join(versions, ", "), gmp)}};
}

}  // namespace

Machine this_machine() {
  return {.cpu = cpu_name(),
          .cores = detail::available_cores(),
          .isa = std::string(to_string(detail::usable_isa())),
          .ifma = ifma::kernel_for(1) != nullptr,
          .compiler = PMNS_COMPILER,
          .build = PMNS_BUILD_TYPE,
          .versions = {{"pmns", PMNS_VERSION},
                       {"gmp", gmp_version},
                       {"flint", flint_version},
                       {"openssl", OpenSSL_version(OPENSSL_VERSION_STRING)},
                       {"benchmark", PMNS_BENCHMARK_VERSION}},
          .gmp_build = gmp_build()};
}

Format parse_format(std::string_view name) {
  constexpr std::string_view kNames[] = {"table", "json", "csv", "markdown", "latex"};
  return static_cast<Format>(detail::find_name("format", name == "md" ? "markdown" : name, kNames));
}

std::string render(const Report& report, const Machine& machine, Format format) {
  if (format == Format::json) return to_json(report, machine);
  if (format == Format::csv) return to_csv(report, machine);
  std::vector<Table> tables = report.tables;
  tables.insert(tables.begin(), describe(machine));
  if (format == Format::latex) return to_latex(tables);
  return format == Format::table ? to_text(tables) : to_markdown(tables);
}

}  // namespace pmns::bench
