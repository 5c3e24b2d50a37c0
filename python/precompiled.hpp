// What most of the library's files include. pip compiles it once for each archive, since reading it
// takes longer than compiling the rest of a typical file.
#pragma once
#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <thread>
#include <vector>
