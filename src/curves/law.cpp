#include "curves/law.hpp"

#include "simd/rounding.hpp"

namespace pmns::detail::curves {

Law::Law(Model model, SharedCoding coding)
    : model_(std::move(model)),
      coding_(std::move(coding)),
      kernels_(coding_->kernels()),
      formulas_(model_.form == CurveForm::weierstrass ? kernels_.weierstrass : kernels_.edwards),
      context_(coding_->context()),
      constants_(kConstants * element_words()),
      neutral_(encode_point({0, 1, model_.form == CurveForm::edwards ? 1 : 0})) {
  const DefaultRounding rounding;
  context_.constants = constants_.data();
  context_.shape = model_.shape();
  const auto set = [&](Constant name, const mpz_class& value) {
    Slot record{};
    coding_->encode_integer(record.data(), modulo(value, model_.p));
    kernels_.broadcast(context_, constants_.data() + name * element_words(), record.data(), 1);
  };
  // kZero has magnitude 0, so it keeps the buffer's own zeros.
  set(kOne, 1);
  set(kA, model_.a);
  set(kThreeB, 3 * model_.b_or_d);
  set(kAPlusOne, model_.a + 1);
  set(kD, model_.b_or_d);
  set(kTwoD, 2 * model_.b_or_d);
  set(kHalf, (model_.p + 1) / 2);
}

void Law::load_bases(Word* base, std::span<const Point> points) const {
  const LaneRecords records;
  for (std::size_t lane = 0; lane < lanes(); ++lane) {
    if (lane < points.size()) {
      coding_->encode_integer(records[lane], points[lane].x);
      coding_->encode_integer(records[lane] + coding_->record_words(), points[lane].y);
    } else {
      std::copy_n(records[lane - 1], stride(2), records[lane]);
    }
  }
  Buffer affine(2 * element_words());
  kernels_.gather(context_, affine.data(), records.all(), 2);
  formulas_.make_base(context_, base, affine.data(), affine.data() + element_words());
}

Slot Law::encode_point(const Projective& point) const {
  Slot record{};
  const auto set = [&](int place, const mpz_class& value) {
    coding_->encode_integer(record.data() + index(place * coding_->record_words()),
                            value % model_.p);
  };
  const bool edwards = model_.form == CurveForm::edwards;
  const mpz_class factor = edwards ? point.z : 1;
  set(0, point.x * factor);
  set(1, point.y * factor);
  set(2, point.z * factor);
  if (edwards) set(3, point.x * point.y);
  return record;
}

Projective Law::decode_point(const Word* record) const {
  const auto words = index(coding_->record_words());
  return {coding_->decode_integer(record), coding_->decode_integer(record + words),
          coding_->decode_integer(record + 2 * words)};
}

Point Law::affine(const Projective& point) const {
  const bool neutral =
      model_.form == CurveForm::edwards ? point.x == 0 && point.y == point.z : point.z == 0;
  if (neutral) return {.infinity = true};
  const mpz_class inverse = inverse_modulo(point.z, model_.p);
  return {.x = point.x * inverse % model_.p, .y = point.y * inverse % model_.p};
}

// Montgomery's trick: one inversion serves all the points.
std::vector<Word> Law::bases_of(std::span<const Slot> points) const {
  const Coding& field = *coding_;
  const std::size_t words = element_words();
  std::vector<Word> before(points.size() * words);
  Slot product{};
  std::copy_n(constants_.data() + kOne * words, words, product.begin());
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::copy_n(product.begin(), words, &before[i * words]);
    field.mul(product.data(), product.data(), &points[i][2 * words]);
  }
  field.encode_integer(product.data(),
                       inverse_modulo(field.decode_integer(product.data()), model_.p));
  std::vector<Word> bases(points.size() * base_words());
  Slot affine{};
  for (std::size_t i = points.size(); i-- > 0;) {
    Word* const inverse = &before[i * words];
    field.mul(inverse, inverse, product.data());
    field.mul(product.data(), product.data(), &points[i][2 * words]);
    field.mul(affine.data(), points[i].data(), inverse);
    field.mul(&affine[words], &points[i][words], inverse);
    formulas_.make_base(context_, &bases[i * base_words()], affine.data(), &affine[words]);
  }
  return bases;
}

}  // namespace pmns::detail::curves
