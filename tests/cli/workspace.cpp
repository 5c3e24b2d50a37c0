#include "tests/cli/workspace.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace pmns::cli {

Workspace::Workspace() {
  std::string pattern = std::filesystem::temp_directory_path() / "pmns-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Workspace::read(const std::string& name) const {
  std::ifstream file(path(name), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void Workspace::write(const std::string& name, std::string_view content) const {
  std::ofstream(path(name), std::ios::binary) << content;
}

Outcome Workspace::run(const std::string& command) const {
  const std::string programs = std::filesystem::path(PMNS_PROGRAM).parent_path();
  const std::string script = "cd '" + folder_.string() + "' && export PATH='" + programs +
                             "':\"$PATH\" XDG_CACHE_HOME=\"$PWD/cache\" && (" + command +
                             ") </dev/null >.out 2>.err";
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

std::string Workspace::output(const std::string& command) const {
  const Outcome outcome = run(command);
  if (outcome.status != 0) throw std::runtime_error(command + " failed: " + outcome.err);
  return outcome.out;
}

}  // namespace pmns::cli
