// libpmns-preload.so: five of GMP's functions, which give a large call to the engine and any other
// to the GMP that the caller was linked with. It holds no lock, so a fork cannot leave one taken.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "preload/engine.hpp"

namespace pmns::preload {
namespace {

// The engine's calls fit in 128 KiB, and loading it in less.
constexpr std::uintptr_t kStackBytes = 160 << 10;

// The GMP of the code from `first` up to `end`.
struct Gmp {
  std::uintptr_t first;
  std::uintptr_t end;
  void* functions[kFunctions];
  void* set;
  const Gmp* next;
};

std::atomic<const Gmp*> known_gmps;
std::atomic<Serve> engine;
Counts* counts;

struct Thread {
  bool in_engine;
  std::uintptr_t stack_bottom;
  std::size_t stack_size;
};
[[gnu::tls_model("initial-exec")]] thread_local Thread this_thread;

struct KeptErrno {
  int saved = errno;
  ~KeptErrno() { errno = saved; }
};

[[gnu::constructor]] void open_counts() {
  const char* variable = secure_getenv(kCountsVariable);
  if (variable == nullptr) return;
  const KeptErrno kept;
  char* path = nullptr;
  const std::uint64_t token = std::strtoull(variable, &path, 16);
  const int file = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  Counts seen{};
  if (pread(file, &seen, sizeof seen, 0) == sizeof seen && seen.token == token) {
    void* shared = mmap(nullptr, sizeof seen, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared != MAP_FAILED) counts = static_cast<Counts*>(shared);
  }
  if (file >= 0) close(file);
}

bool fill(Gmp& gmp, void* handle) {
  for (int i = 0; i < kFunctions; ++i) {
    char name[32];
    std::snprintf(name, sizeof name, "__g%s", kNames[i]);
    gmp.functions[i] = dlsym(handle, name);
  }
  gmp.set = dlsym(handle, "__gmpz_set");
  return gmp.set != nullptr;
}

// An object and the libraries that it needs, which do not include this one. It stays loaded.
bool fill_from(Gmp& gmp, const link_map* object) {
  void* handle = object->l_name[0] != 0 ? dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (handle == nullptr || fill(gmp, handle)) return handle != nullptr;
  dlclose(handle);
  return false;
}

// A GMP that the whole program sees serves every caller. A plugin, such as a module of Python's,
// may have one of its own. Code that reached us by a pointer gets any that is loaded.
[[gnu::noinline]] const Gmp& find_gmp(void* caller) {
  const KeptErrno kept;
  auto* gmp = static_cast<Gmp*>(std::calloc(1, sizeof(Gmp)));
  if (gmp == nullptr) std::abort();  // as GMP does
  gmp->end = UINTPTR_MAX;
  if (!fill(*gmp, RTLD_NEXT)) {
    gmp->first = reinterpret_cast<std::uintptr_t>(caller) & ~std::uintptr_t{4095};
    gmp->end = gmp->first + 4096;
    Dl_info info;
    link_map* object = nullptr;
    dladdr1(caller, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    if (object == nullptr || !fill_from(*gmp, object)) {
      for (object = _r_debug.r_map; object != nullptr && !fill_from(*gmp, object);)
        object = object->l_next;
      if (object == nullptr) std::abort();
    }
  }
  dlerror();
  gmp->next = known_gmps;
  while (!known_gmps.compare_exchange_weak(gmp->next, gmp)) {
  }
  return *gmp;
}

const Gmp& gmp_of(void* caller) {
  const auto at = reinterpret_cast<std::uintptr_t>(caller);
  for (const Gmp* gmp = known_gmps; gmp != nullptr; gmp = gmp->next) {
    if (gmp->first <= at && at < gmp->end) return *gmp;
  }
  return find_gmp(caller);
}

// A stack that is not the thread's own, such as a coroutine's, may be of any size.
bool has_room() {
  pthread_attr_t attributes;
  if (this_thread.stack_size == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* bottom = nullptr;
    pthread_attr_getstack(&attributes, &bottom, &this_thread.stack_size);
    pthread_attr_destroy(&attributes);
    this_thread.stack_bottom = reinterpret_cast<std::uintptr_t>(bottom);
  }
  const auto left =
      reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - this_thread.stack_bottom;
  return left >= kStackBytes && left <= this_thread.stack_size;
}

// Boehm's collector may hold GMP's limbs, and cannot see the engine's pointers to them.
Serve load_engine() {
  const bool collected = dlsym(RTLD_DEFAULT, "GC_malloc_atomic") != nullptr;
  void* library = collected ? nullptr : dlopen(PMNS_ENGINE, RTLD_LAZY | RTLD_LOCAL);
  const auto serve = reinterpret_cast<Serve>(library != nullptr ? dlsym(library, kServe) : nullptr);
  dlerror();
  return engine = serve != nullptr ? serve : +[](Call&) { return false; };
}

[[gnu::noinline]] bool try_engine(Call& call, const Gmp& gmp) {
  const KeptErrno kept;
  if (!has_room()) return false;
  call.set = reinterpret_cast<decltype(call.set)>(gmp.set);
  const Serve serve = engine;
  this_thread.in_engine = true;
  const bool served = (serve != nullptr ? serve : load_engine())(call);
  this_thread.in_engine = false;
  if (served && counts != nullptr) ++std::atomic_ref(counts->served[call.function]);
  return served;
}

// Returns null if the engine did the call, and otherwise GMP's function.
template <class Pointer>
[[gnu::always_inline]] inline Pointer route(Call& call, void* caller) {
  const Gmp& gmp = gmp_of(caller);
  if (!this_thread.in_engine) {
    if (counts != nullptr) ++std::atomic_ref(counts->calls[call.function]);
    const bool brief = call.exponent != nullptr && call.function != kPowmSec &&
                       mpz_size(call.exponent) <= 1 && mpz_get_ui(call.exponent) < 1U << 15;
    if (mpz_size(call.n) >= kLeastLimbs && !brief && try_engine(call, gmp)) return nullptr;
  }
  return reinterpret_cast<Pointer>(gmp.functions[call.function]);
}

}  // namespace
}  // namespace pmns::preload

using namespace pmns::preload;

#define PMNS_REPLACES [[gnu::visibility("default")]]
#define PMNS_ROUTE(name, call) route<decltype(&(name))>(call, __builtin_return_address(0))

PMNS_REPLACES void mpz_powm(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr n) {
  Call call{kPowm, n, r, base, exponent};
  if (const auto own = PMNS_ROUTE(mpz_powm, call)) own(r, base, exponent, n);
}

PMNS_REPLACES void mpz_powm_sec(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr n) {
  Call call{kPowmSec, n, r, base, exponent};
  if (const auto own = PMNS_ROUTE(mpz_powm_sec, call)) own(r, base, exponent, n);
}

PMNS_REPLACES void mpz_powm_ui(mpz_ptr r, mpz_srcptr base, unsigned long exponent, mpz_srcptr n) {
  const mpz_t wide = MPZ_ROINIT_N(&exponent, exponent != 0 ? 1 : 0);
  Call call{kPowmUi, n, r, base, wide};
  if (const auto own = PMNS_ROUTE(mpz_powm_ui, call)) own(r, base, exponent, n);
}

PMNS_REPLACES int mpz_probab_prime_p(mpz_srcptr n, int repetitions) {
  Call call{.function = kProbabPrime, .n = n, .repetitions = repetitions};
  const auto own = PMNS_ROUTE(mpz_probab_prime_p, call);
  return own != nullptr ? own(n, repetitions) : call.verdict;
}

PMNS_REPLACES void mpz_nextprime(mpz_ptr r, mpz_srcptr n) {
  Call call{kNextPrime, n, r};
  if (const auto own = PMNS_ROUTE(mpz_nextprime, call)) own(r, n);
}
