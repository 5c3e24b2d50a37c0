#pragma once
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace pmns::detail {

/// The bytes of a file or a pipe. More than `limit` of them is an Error.
std::string read_file(const std::filesystem::path& file, std::size_t limit);

/// Text as UTF-8 with no byte-order mark, from UTF-8 or UTF-16 with or without one.
std::string decode_text(std::string_view bytes);

/// Throws the Error that write_atomically would, without touching the file.
void check_writable(const std::filesystem::path& file);

/// Leaves either the old file or the whole new one, even after Ctrl-C.
void write_atomically(const std::filesystem::path& file, std::string_view content,
                      bool owner_only = false);

}  // namespace pmns::detail
