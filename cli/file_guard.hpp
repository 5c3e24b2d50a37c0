// Keeps the program from losing a file. Every file that a command reads or writes is declared here,
// in any order, and the declaration that would let one be overwritten is an Error. Files are told
// apart by what they are, so links, descriptors and other spellings make no difference.
#pragma once
#include <initializer_list>
#include <optional>
#include <string>

namespace pmns::cli {

inline const std::string kStandardInput = "/dev/stdin";
inline const std::string kStandardOutput = "/dev/stdout";

/// Call once, first, from the thread that will write. From then on standard output may not be an
/// input, and no other thread lets a signal end the process while this one replaces a file.
void start_file_guard();

void guard_input(const std::string& file);

/// What an output may replace, besides an empty file. None may replace a key.
enum class Replaces { parameter_file, any_file };

/// Also checks that each can be written, so call it before any long work.
void guard_outputs(std::initializer_list<std::optional<std::string>> files,
                   Replaces replaces = Replaces::any_file);

}  // namespace pmns::cli
