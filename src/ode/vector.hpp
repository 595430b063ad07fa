#pragma once

// Whole-vector arithmetic that reads like the blackboard: `next = u + h / 2 * (k1 + k2)`.
// The right-hand side only collects (weight, vector) pairs. Assigning it makes one pass over memory and, once
// the left-hand side has its size, allocates nothing. The left-hand side may also stand on the right.
//
// All of it is inlined by force. On a few unknowns, the calls would take longer than the arithmetic.

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <utility>

#include "base/long_array.hpp"

namespace phasebox::ode {

using Span = std::span<double>;
using ConstSpan = std::span<const double>;

struct Term {
  double weight;
  const double* values;
};

/// Too short to be worth vector instructions.
inline constexpr std::size_t short_vector = 24;

/// The sum that `combine` gives, for a stretch of `out`. Where the number of terms is known, their loop is
/// unrolled.
template <std::size_t N>
[[gnu::always_inline]] inline void combine_one_by_one(double* out, std::span<const Term, N> terms,
                                                      std::size_t offset, std::size_t begin,
                                                      std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) {
    double sum = terms.back().weight * terms.back().values[offset + i];
#pragma GCC unroll 8
    for (std::size_t k = terms.size() - 1; k > 0; --k)
      sum += terms[k - 1].weight * terms[k - 1].values[offset + i];
    out[i] = sum;
  }
}

void combine_long(Span out, std::span<const Term> terms, std::size_t offset);

/// out = the sum of the terms, taken from the last to the first so that small increments meet before they
/// meet the state. The result does not depend on the processor or the number of threads. out[0] comes from
/// the terms' entries at `offset`.
[[gnu::always_inline]] inline void combine(Span out, std::span<const Term> terms, std::size_t offset = 0) {
  if (out.size() > short_vector) [[unlikely]]
    return combine_long(out, terms, offset);
  // Most stages are u + h k.
  if (terms.size() == 2) [[likely]]
    return combine_one_by_one(out.data(), terms.first<2>(), offset, 0, out.size());
  combine_one_by_one(out.data(), terms, offset, 0, out.size());
}

/// The largest magnitude in `values`; not finite if any of them is not.
double max_norm(ConstSpan values);

/// True if each is a number, and no larger than this.
inline bool all_within(ConstSpan values, double largest) {
  if (values.size() > short_vector) return max_norm(values) <= largest;
  for (const double value : values) {
    if (!(std::abs(value) <= largest)) return false;
  }
  return true;
}

/// A weighted sum of N vectors that has not been computed yet.
template <std::size_t N>
struct Sum {
  std::array<Term, N> terms;
  std::size_t length;

  std::size_t size() const { return length; }
  [[gnu::always_inline]] void write_to(Span out) const {
    // Only a copy is handed on, so that the short way need not store the terms.
    if (out.size() > short_vector) return combine_long(out, std::array(terms), 0);
    combine_one_by_one(out.data(), std::span<const Term, N>(terms), 0, 0, out.size());
  }
};

/// Anything that can be assigned to a vector: a Sum, or an evaluation such as f(u, t).
template <class T>
concept Formula = requires(const T& formula, Span out) {
  { formula.size() } -> std::same_as<std::size_t>;
  formula.write_to(out);
};

class Vector {
 public:
  Vector() = default;
  explicit Vector(std::size_t size) : values_(size) {}
  Vector(std::initializer_list<double> values) : values_(values) {}

  template <Formula F>
  [[gnu::always_inline]] Vector& operator=(const F& formula) {
    resize(formula.size());
    formula.write_to(values_);
    return *this;
  }

  std::size_t size() const { return values_.size(); }
  bool empty() const { return values_.empty(); }
  [[gnu::always_inline]] void resize(std::size_t size) {
    if (size != values_.size()) [[unlikely]]
      change_size(size);
  }
  double* data() { return values_.data(); }
  const double* data() const { return values_.data(); }
  double& operator[](std::size_t i) { return values_[i]; }
  double operator[](std::size_t i) const { return values_[i]; }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }
  void swap(Vector& other) noexcept { values_.swap(other.values_); }
  bool operator==(const Vector&) const = default;

 private:
  void change_size(std::size_t size);

  base::LongArray<double> values_;
};

/// A stretch of a state, such as its velocities, to be written in place.
class Part {
 public:
  explicit Part(Span values) : values_(values) {}
  Part(const Part&) = default;
  Part& operator=(const Part&) = delete;

  template <Formula F>
  [[gnu::always_inline]] Part& operator=(const F& formula) {
    formula.write_to(values_);
    return *this;
  }

  std::size_t size() const { return values_.size(); }
  double* begin() const { return values_.data(); }
  double* end() const { return values_.data() + values_.size(); }

 private:
  Span values_;
};

template <class Stretch>
struct Halves {
  Stretch x;
  Stretch v;
};

/// `auto [x, v] = split(u)` names the halves of a state that is wholly second order. See also layout.hpp.
inline Halves<ConstSpan> split(const Vector& u) {
  return {ConstSpan(u).first(u.size() / 2), ConstSpan(u).last(u.size() / 2)};
}
inline Halves<Part> split(Vector& u) {
  return {Part(Span(u).first(u.size() / 2)), Part(Span(u).last(u.size() / 2))};
}

inline Sum<1> as_sum(ConstSpan values) { return {{{{1.0, values.data()}}}, values.size()}; }
template <std::size_t N>
const Sum<N>& as_sum(const Sum<N>& sum) {
  return sum;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used within the same expression.
}

template <class T>
concept Operand = requires(const T& operand) { as_sum(operand); };

/// Sums are built term by term, and each term field by field. Copying one whole, just after it was written,
/// would stall the processor for longer than a small system's step takes.
template <std::size_t N>
[[gnu::always_inline]] inline Sum<N> make_sum(std::size_t length, const auto& term) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return Sum<N>{{term(I)...}, length};
  }(std::make_index_sequence<N>());
}

template <std::size_t N>
[[gnu::always_inline]] inline Sum<N> scaled(double factor, const Sum<N>& sum) {
  return make_sum<N>(sum.length,
                     [&](std::size_t i) { return Term{sum.terms[i].weight * factor, sum.terms[i].values}; });
}

template <std::size_t N, std::size_t M>
[[gnu::always_inline]] inline Sum<N + M> join(const Sum<N>& left, const Sum<M>& right) {
  return make_sum<N + M>(left.length, [&](std::size_t i) {
    const Term& term = i < N ? left.terms[i] : right.terms[i - N];
    return Term{term.weight, term.values};
  });
}

template <Operand A>
[[gnu::always_inline]] inline auto operator*(double factor, const A& operand) {
  return scaled(factor, as_sum(operand));
}

template <Operand A, Operand B>
[[gnu::always_inline]] inline auto operator+(const A& left, const B& right) {
  return join(as_sum(left), as_sum(right));
}

template <Operand A, Operand B>
[[gnu::always_inline]] inline auto operator-(const A& left, const B& right) {
  return left + -1.0 * right;
}

}  // namespace phasebox::ode
