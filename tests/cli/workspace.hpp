#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace pmns::cli {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// A new folder that is removed afterwards, in which shell commands find the built `pmns`.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] std::string read(const std::string& name) const;
  void write(const std::string& name, std::string_view content) const;

  [[nodiscard]] Outcome run(const std::string& command) const;
  /// What a command prints. Throws if it fails.
  std::string output(const std::string& command) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace pmns::cli
