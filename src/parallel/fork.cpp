#include "parallel/fork.hpp"

#include <pthread.h>

namespace pmns::detail {
namespace {

unsigned forks = 0;  // written only in a new child, which has one thread

[[maybe_unused]] const int kRegistered = pthread_atfork(nullptr, nullptr, [] { ++forks; });

}  // namespace

unsigned fork_count() { return forks; }

}  // namespace pmns::detail
