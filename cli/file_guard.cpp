#include "cli/file_guard.hpp"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "cli/errors.hpp"
#include "cli/pattern.hpp"
#include "support/files.hpp"

namespace pmns::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::streamsize kLongestKey = 1 << 20;

std::vector<std::string> inputs;
std::vector<std::string> outputs;
bool guards_standard_output = false;
pthread_t writing_thread;

/// A terminal or a socket holds nothing to lose, and may well be both an input and an output.
bool same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored))
    return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  const fs::path first = fs::absolute(detail::locate(a).path, ignored);
  const fs::path second = fs::absolute(detail::locate(b).path, ignored);
  return first.filename() == second.filename() &&
         fs::equivalent(first.parent_path(), second.parent_path(), ignored);
}

std::string shown(const std::string& file) {
  if (file == kStandardInput) return "standard input";
  return file == kStandardOutput ? "standard output" : file;
}

void check_apart(const std::string& input, const std::string& output) {
  std::error_code ignored;
  if (!fs::exists(input, ignored) || !same_file(input, output)) return;
  refuse("{} is an input, and writing to {} would {} it", shown(input), shown(output),
         detail::locate(output).stream ? "change" : "replace");
}

// No command writes a binary file, and DER, PKCS #12 and the key stores are all binary.
void check_replaceable(const std::string& file, Replaces replaces) {
  static const Pattern key =
      "--BEGIN |-- BEGIN SSH2|\"kty\" *:|(private|public)-key:|secret-key-|user-key-file|"
      "(ssh|ecdsa)-[^ ]+ AAAA|<RSAKeyValue|^MI[a-z0-9+/]{60}";
  static const Pattern parameters = "\"format\"[[:space:]]*:[[:space:]]*\"pmns-parameters\"";
  std::error_code ignored;
  if (detail::locate(file).stream || !fs::is_regular_file(file, ignored)) return;
  std::string start(kLongestKey, '\0');
  std::ifstream in(file, std::ios::binary);
  if (!in) refuse("cannot read {} to see that it is no key; remove it first", file);
  start.resize(static_cast<std::size_t>(in.read(start.data(), kLongestKey).gcount()));
  std::erase(start, '\0');  // UTF-16 then reads as ASCII.
  const bool binary = std::ranges::any_of(start, [](char c) { return c > 0 && c < '\t'; });
  if (binary || key(start)) {
    refuse("{} {}, which no command replaces; remove it first", file,
           binary ? "is binary, and could be a key" : "holds a key");
  }
  if (replaces == Replaces::parameter_file && !fs::is_empty(file, ignored) && !parameters(start)) {
    refuse("{} is not a parameter file; add --force to replace it", file);
  }
}

/// The writing thread holds these signals back while a temporary file has a name.
void end_in_writing_thread(int signal) {
  if (pthread_equal(pthread_self(), writing_thread) != 0) std::signal(signal, SIG_DFL);
  pthread_kill(writing_thread, signal);
}

}  // namespace

void start_file_guard() {
  guards_standard_output = true;
  writing_thread = pthread_self();
  // A user, a supervisor or a resource limit ends a process by these.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGXCPU, SIGXFSZ}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // As under nohup
    action.sa_handler = end_in_writing_thread;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

void guard_input(const std::string& file) {
  if (guards_standard_output) check_apart(file, kStandardOutput);
  for (const std::string& output : outputs) check_apart(file, output);
  inputs.push_back(file);
}

void guard_outputs(std::initializer_list<std::optional<std::string>> files, Replaces replaces) {
  for (const auto& file : files) {
    if (!file) continue;
    for (const std::string& input : inputs) check_apart(input, *file);
    detail::check_writable(*file);
    check_replaceable(*file, replaces);
    for (const std::string& other : outputs) {
      // What goes to one stream twice arrives in turn.
      const bool streams = detail::locate(other).stream && detail::locate(*file).stream;
      if (streams || !same_file(other, *file)) continue;
      refuse("one file is named twice, as {} and {}, and would be overwritten", shown(other),
             shown(*file));
    }
    outputs.push_back(*file);
  }
}

}  // namespace pmns::cli
