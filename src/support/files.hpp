#pragma once
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pmns::detail {

/// What a name stands for once its symbolic links are followed.
struct Place {
  std::filesystem::path path;
  /// Set for /dev/stdin, /dev/fd/3 and the like. These are used as they are: to open one again
  /// would lose its offset, and fails for a socket or another user's pipe.
  std::optional<int> descriptor{};
  /// A descriptor of any process, a terminal, a pipe or a device: it is written to, not replaced.
  bool stream = false;
};

Place locate(const std::filesystem::path& file);

/// The bytes of a file or a stream. More than `limit` of them is an Error.
std::string read_file(const std::filesystem::path& file, std::size_t limit);

/// Throws the Error that write_atomically would, without touching the file.
void check_writable(const std::filesystem::path& file);

/// Leaves either the old file or the whole new one. docs/format.md says what a signal can leave.
/// `owner_only` also holds for a file that a descriptor leads to, such as redirected output.
void write_atomically(const std::filesystem::path& file, std::string_view content,
                      bool owner_only = false);

}  // namespace pmns::detail
