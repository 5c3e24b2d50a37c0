#include "python/src/integers.hpp"

#include <pmns/error.hpp>
#include <pmns/field.hpp>

namespace pmns::python {

void refuse_type(std::string_view what, std::string_view expected, nb::handle given) {
  const std::string message =
      fmt::format("{} must be {}, not {}", what, expected, nb::inst_name(given).c_str());
  throw nb::type_error(message.c_str());
}

Integer integer(nb::handle object, std::string_view what, std::size_t max_bits) {
  if (PyIndex_Check(object.ptr()) == 0) refuse_type(what, "an integer", object);
  nb::object exact = nb::steal(PyNumber_Index(object.ptr()));
  if (!exact.is_valid()) throw nb::python_error();
  int overflow = 0;
  const long small = PyLong_AsLongAndOverflow(exact.ptr(), &overflow);
  if (overflow == 0) return mpz_class(small);

  const auto bits = nb::cast<std::size_t>(exact.attr("bit_length")());
  if (bits > max_bits) {
    throw Error(fmt::format("{} has {} bits, over the limit of {}", what, bits, max_bits));
  }
  if (overflow < 0) exact = -exact;
  const std::size_t limbs = (bits + 63) / 64;
  const auto bytes = nb::borrow<nb::bytes>(exact.attr("to_bytes")(8 * limbs, "little"));
  mpz_class x;
  mpz_import(x.get_mpz_t(), limbs, -1, 8, -1, 0, bytes.data());
  if (overflow < 0) x = -x;
  return x;
}

nb::int_ to_python(const mpz_class& x) {
  if (x.fits_slong_p()) return nb::int_(x.get_si());
  WipedVector<std::uint64_t> limbs(mpz_size(x.get_mpz_t()));
  mpz_export(limbs.data(), nullptr, -1, 8, -1, 0, x.get_mpz_t());
  const nb::bytes bytes(limbs.data(), 8 * limbs.size());
  nb::object magnitude = nb::handle(&PyLong_Type).attr("from_bytes")(bytes, "little");
  if (x < 0) magnitude = -magnitude;
  return nb::borrow<nb::int_>(magnitude);
}

std::int64_t bounded(nb::handle object, std::string_view what, std::int64_t least,
                     std::int64_t most) {
  const mpz_class x = integer(object, what);
  if (x < least || x > most) {
    throw Error(fmt::format("{} must be from {} to {}, not {}", what, least, most, abbreviated(x)));
  }
  return x.get_si();
}

int thread_count(nb::handle object) {
  return static_cast<int>(bounded(object, "the thread count", 1, kMaxThreads));
}

void check_batch(std::size_t count, std::size_t bytes) {
  if (count > kMaxBatchItems) {
    throw Error(fmt::format("a batch is over the limit of {} items", kMaxBatchItems));
  }
  if (bytes > kMaxBatchBytes) {
    throw Error(
        fmt::format("the values of a batch are over the limit of {} bytes", kMaxBatchBytes));
  }
}

void each_item(nb::handle iterable, std::string_view what,
               const std::function<std::size_t(nb::handle)>& visit) {
  if (!nb::isinstance<nb::iterable>(iterable)) refuse_type(what, "an iterable", iterable);
  const Py_ssize_t expected = PyObject_LengthHint(iterable.ptr(), 0);
  if (expected < 0) throw nb::python_error();
  check_batch(static_cast<std::size_t>(expected), 0);
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (const nb::handle item : iterable) {
    check_signals();
    bytes += visit(item);
    check_batch(++count, bytes);
  }
}

Integers integers(nb::handle iterable, std::string_view what, std::size_t max_bits) {
  const std::string each = fmt::format("each {}", what);
  Integers values;
  each_item(iterable, fmt::format("the {} list", what), [&](nb::handle item) {
    return bits_of(values.emplace_back(integer(item, each, max_bits))) / 8;
  });
  return values;
}

List<nb::int_> to_python(std::span<const mpz_class> values) {
  return list_of(values, [](const mpz_class& x) { return to_python(x); });
}

ByteString bytes_of(BytesLike data) {
  Py_buffer view;
  if (PyObject_GetBuffer(data.object.ptr(), &view, PyBUF_FULL_RO) != 0) throw nb::python_error();
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> held(&view, PyBuffer_Release);
  check_batch(1, static_cast<std::size_t>(view.len));
  ByteString bytes(static_cast<std::size_t>(view.len));
  if (view.len > 0 && PyBuffer_ToContiguous(bytes.data(), &view, view.len, 'C') != 0) {
    throw nb::python_error();
  }
  return bytes;
}

std::string abbreviated(const mpz_class& x) {
  const std::size_t bits = bits_of(x);
  if (bits <= 128) return x.get_str();
  const mpz_class magnitude = abs(x);
  const mpz_class top = magnitude >> ((bits + 3) / 4 * 4 - 32);
  return fmt::format("{}0x{:08x}...{:08x} ({} bits)", x < 0 ? "-" : "", top.get_ui(),
                     magnitude.get_ui() & 0xffffffff, bits);
}

}  // namespace pmns::python
