#include "curves/law.hpp"

#include "algorithms/inverse.hpp"

namespace pmns::detail::curves {

Law::Law(Model model, Arithmetic arithmetic)
    : model_(std::move(model)),
      arithmetic_(std::move(arithmetic)),
      kernels_(*arithmetic_.kernels),
      formulas_(kernels_.forms[static_cast<int>(model_.form)]),
      context_{backend().direct(), arithmetic_.size, nullptr, model_.shape()},
      constants_(kConstants * element_words()) {
  context_.constants = constants_.data();
  if (kernels_.product != nullptr) context_.ring.mul = context_.ring.sqr = kernels_.product;
  // kZero has magnitude 0, so it keeps the buffer's own zeros.
  encode(constants_.data(), kOne, 1);
  encode(constants_.data(), kA, model_.a);
  encode(constants_.data(), kTwoA, 2 * model_.a);
  encode(constants_.data(), kThreeB, 3 * model_.b_or_d);
  encode(constants_.data(), kAPlusOne, model_.a + 1);
  encode(constants_.data(), kD, model_.b_or_d);
  encode(constants_.data(), kTwoD, 2 * model_.b_or_d);
  encode(constants_.data(), kHalf, (model_.p + 1) / 2);
  Buffer neutral(point_words());
  encode_point(neutral.data(), {0, 1, has_affine_neutral(model_.form) ? 1 : 0});
  scatter_point(std::vector(lanes(), neutral_.data()).data(), neutral.data());
}

void Law::encode(Word* words, std::size_t place, const mpz_class& value) const {
  std::copy_n(backend().element(limbs_in_place(value)).data(), element_words(),
              words + place * element_words());
}

Buffer Law::element(const Word* words, std::size_t place) const {
  Buffer whole = backend().element();
  std::copy_n(words + place * element_words(), element_words(), whole.data());
  return whole;
}

void Law::load_bases(Word* base, std::span<const Point> points) const {
  const auto load = [&](mpz_class Point::*coordinate) {
    const std::size_t limbs = backend().modulus_limbs();
    Limbs values(lanes() * limbs);
    for (std::size_t lane = 0; lane < lanes(); ++lane) {
      const mpz_class& value = points[std::min(lane, points.size() - 1)].*coordinate;
      const auto put = [&](LimbSpan x) { std::ranges::copy(x, &values[lane * limbs]); };
      const Divisor& modulo_p = backend().divisor();
      bit_length(value) <= modulo_p.bits() ? put(limbs_in_place(value)) : put(modulo_p(value));
    }
    Buffer element = backend().element();
    backend().from_limbs(element.data(), std::move(values));
    return element;
  };
  formulas_.make_base(context_, base, load(&Point::x).data(), load(&Point::y).data());
}

void Law::encode_point(Word* words, const Projective& point) const {
  const bool extended = has_affine_neutral(model_.form);
  const mpz_class factor = extended ? point.z : 1;
  encode(words, 0, point.x * factor);
  encode(words, 1, point.y * factor);
  encode(words, 2, point.z * factor);
  if (extended) encode(words, 3, point.x * (model_.form == CurveForm::edwards ? point.y : point.x));
}

std::vector<Projective> Law::decode_points(const Word* point) const {
  std::vector<Projective> points(lanes());
  Buffer whole = backend().element();
  for (const auto coordinate : {&Projective::x, &Projective::y, &Projective::z}) {
    std::copy_n(std::exchange(point, point + element_words()), element_words(), whole.data());
    const std::vector<Limbs> values = backend().values(whole.data());
    for (std::size_t i = 0; i < lanes(); ++i) points[i].*coordinate = integer_of(values[i]);
  }
  return points;
}

Point Law::affine(const Projective& point) const {
  const bool neutral =
      has_affine_neutral(model_.form) ? point.x == 0 && point.y == point.z : point.z == 0;
  if (neutral) return {.infinity = true};
  const mpz_class inverse = inverse_modulo(point.z, model_.p);
  return {.x = point.x * inverse % model_.p, .y = point.y * inverse % model_.p};
}

Rows Law::bases_of(std::span<const Slot> points) const {
  Rows z(backend(), points.size());
  std::vector<Placed> placed(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::copy_n(&points[i][2 * element_words()], element_words(), z[i]);
    placed[i] = {z[i], i};
  }
  const Rows inverses = inverted_batch(backend(), placed, Timing::variable);
  Rows bases(points.size(), base_words());
  Slot affine[2];
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const std::size_t k : {0U, 1U}) {
      context_.ring.mul(affine[k].data(), &points[i][k * element_words()], inverses[i],
                        context_.ring.system);
    }
    formulas_.make_base(context_, bases[i], affine[0].data(), affine[1].data());
  }
  return bases;
}

}  // namespace pmns::detail::curves
