// The examples' programs as chains, on any arithmetic that has the shape of Field.
#pragma once
#include "bench/contestants/chain.hpp"
#include "examples/ladder.hpp"
#include "examples/matrix.hpp"
#include "examples/shamir.hpp"
#include "support/integers.hpp"

namespace pmns::bench {

template <class F>
std::unique_ptr<Contestant> program_chain(const F& field, const Operands& operands) {
  const auto ys = numbers_of(field, operands.bases);
  using Numbers = std::remove_const_t<decltype(ys)>;
  const auto spare = std::make_shared<Numbers>(ys);
  if (operands.op == Op::ladder) {
    const auto ladder =
        std::make_shared<example::Ladder<typename Numbers::value_type>>(ys[0], ys[1]);
    return batch(field, operands, [ladder](const F& f, Numbers& xs) { ladder->step(f, xs, true); });
  }
  if (operands.op == Op::matrix) {
    return batch(field, operands, [=, n = operands.rows()](const F& f, Numbers& xs) {
      example::multiply_matrices(f, n, *spare, xs, ys);
      xs.swap(*spare);
    });
  }
  if (operands.op == Op::dot) {
    return batch(field, operands,
                 [spare, others = Numbers(ys.rbegin(), ys.rend())](const F& f, Numbers& xs) {
                   std::swap(spare->front(), xs[0]);
                   f.dot(xs[0], *spare, others);
                 });
  }
  // The last share is added to the secret, so that doing nothing does not look right.
  spare->resize(operands.threshold());
  return batch(
      field, operands,
      [spare, parties = example::Parties(field, ys, spare->size())](const F& f, Numbers& xs) {
        spare->front() = xs[0];
        Numbers shares = parties.share(f, *spare);
        const auto last = shares.back();
        shares.resize(spare->size());
        f.add(xs[0], parties.recover(f, 0, shares), last);
      });
}

/// A symbol moves its chain by the operand, and by 0, 1 or 2 more.
template <class F, class Symbol>
std::unique_ptr<Contestant> jacobi_chain(const F& field, const Operands& operands, Symbol symbol) {
  const mpz_class &y = operands.operand, &n = operands.modulus;
  return batch(
      field, operands,
      [symbol, moves = numbers_of(field, {y, (y + 1) % n, (y + 2) % n})](const F& f, auto& xs) {
        for (auto& x : xs) f.add(x, x, moves[detail::index(symbol(f, x) + 1)]);
      });
}

}  // namespace pmns::bench
