// Python's integers and lists to and from GMP's. GMP aborts where it cannot allocate, so every
// size is checked here, before GMP sees it.
#pragma once
#include <fmt/format.h>
#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <pmns/wiping.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "python/src/calls.hpp"
#include "python/src/module.hpp"

namespace pmns::python {

inline constexpr std::size_t kMaxIntegerBits = std::size_t{1} << 28;
/// Nothing interrupts one inverse, which takes a tenth of a second at these sizes.
inline constexpr std::size_t kMaxPowmodBits = std::size_t{1} << 20;
inline constexpr std::size_t kMaxConstantTimeBits = std::size_t{1} << 16;
inline constexpr std::size_t kMaxBatchItems = std::size_t{1} << 24;
inline constexpr std::size_t kMaxBatchBytes = std::size_t{1} << 30;

/// Any argument or result may be a secret, so the binding's own copies are wiped.
using Integer = Wiped<mpz_class>;
using Integers = Wiped<std::vector<mpz_class>>;
using ByteString = WipedVector<std::uint8_t>;

/// An argument that the function itself converts, so that an error can name its cause. `Hint` has
/// the name for the stubs, and may turn objects away with `accepts`.
template <class Hint>
struct Argument {
  operator nb::handle() const { return object; }
  nb::handle object;
};

struct IndexHint {
  static constexpr auto kName = nb::detail::const_name("typing.SupportsIndex");
};
struct IndicesHint {
  static constexpr auto kName =
      nb::detail::const_name("collections.abc.Iterable[typing.SupportsIndex]");
};
struct BytesHint {
  static constexpr auto kName = nb::detail::const_name("bytes | bytearray | memoryview");
  static bool accepts(nb::handle x) {
    return PyBytes_Check(x.ptr()) || PyByteArray_Check(x.ptr()) || PyMemoryView_Check(x.ptr());
  }
};
using BytesLike = Argument<BytesHint>;
using Index = Argument<IndexHint>;
using Indices = Argument<IndicesHint>;

template <class Item>
using List = nb::typed<nb::list, Item>;

inline std::size_t bits_of(const mpz_class& x) { return mpz_sizeinbase(x.get_mpz_t(), 2); }

/// Raises TypeError: "<what> must be <expected>, not <the type of given>".
[[noreturn]] void refuse_type(std::string_view what, std::string_view expected, nb::handle given);

/// Anything with __index__, in linear time. `what` names it in an error, as in "the base".
Integer integer(nb::handle object, std::string_view what, std::size_t max_bits = kMaxIntegerBits);
nb::int_ to_python(const mpz_class& x);
inline nb::int_ to_python(mpz_class&& x) {
  const Integer result = std::move(x);
  return to_python(result);
}

/// An integer in [least, most].
std::int64_t bounded(nb::handle object, std::string_view what, std::int64_t least,
                     std::int64_t most);
int thread_count(nb::handle object);

/// Refuses a batch of `count` values that take `bytes` in all, if it is past a limit.
void check_batch(std::size_t count, std::size_t bytes);

/// Visits the items of an iterable. `visit` returns the bytes that it keeps of each.
void each_item(nb::handle iterable, std::string_view what,
               const std::function<std::size_t(nb::handle)>& visit);

/// `what` is singular, as in "base".
Integers integers(nb::handle iterable, std::string_view what,
                  std::size_t max_bits = kMaxIntegerBits);

template <class Values, class Convert>
nb::list list_of(Values&& values, Convert convert) {
  nb::list list;
  for (auto& value : values) {
    check_signals();
    list.append(convert(value));
  }
  return list;
}

List<nb::int_> to_python(std::span<const mpz_class> values);

/// A copy, since another thread may change a bytearray while the GIL is released.
ByteString bytes_of(BytesLike data);

/// For a repr: a short number in full, and a long one by its ends and its size.
std::string abbreviated(const mpz_class& x);

}  // namespace pmns::python

template <class Hint>
struct nanobind::detail::type_caster<pmns::python::Argument<Hint>> {
  NB_TYPE_CASTER(pmns::python::Argument<Hint>, Hint::kName)

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    value.object = source;
    if constexpr (requires { Hint::accepts(source); }) return Hint::accepts(source);
    return true;
  }
};
