#include "ode/linear/envelope.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace phasebox::ode {
namespace {

using Nodes = std::vector<std::uint32_t>;

/// Elimination whose multipliers stay below this is as good as one that exchanges rows by a threshold.
constexpr double largest_safe_multiplier = 10;

constexpr std::uint32_t no_source = std::numeric_limits<std::uint32_t>::max();

/// A hub, such as a variable that a whole row reads, would bring every node close to every other. Numbered
/// last, it lengthens only its own row and column.
Nodes cuthill_mckee_order(const Pattern& pattern) {
  const auto is_hub = [&](std::uint32_t node) { return pattern.row(node).size() > 4 * Envelope::widest; };
  std::vector<int> visits(pattern.nodes());
  const auto search = [&](std::uint32_t start) {
    Nodes found{start};
    const int visit = ++visits[start];
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const std::uint32_t next : pattern.row(found[i])) {
        if (visits[next] == visit || is_hub(next)) continue;
        visits[next] = visit;
        found.push_back(next);
      }
    }
    return found;
  };
  Nodes order;
  Nodes hubs;
  for (std::uint32_t node = 0; node < pattern.nodes(); ++node) {
    if (is_hub(node)) hubs.push_back(node);
    if (is_hub(node) || visits[node] > 0) continue;
    const Nodes from_far_end = search(search(node).back());
    order.insert(order.end(), from_far_end.rbegin(), from_far_end.rend());
  }
  order.insert(order.end(), hubs.begin(), hubs.end());
  return order;
}

/// Each node's place in the order, and that of its first neighbour.
struct Numbering {
  Nodes order;
  Nodes place;
  Nodes first;

  explicit Numbering(const Pattern& pattern)
      : order(cuthill_mckee_order(pattern)), place(order.size()), first(order.size(), pattern.nodes()) {
    for (std::uint32_t k = 0; k < order.size(); ++k) {
      place[order[k]] = k;
      for (const std::uint32_t node : pattern.row(order[k])) first[node] = std::min(first[node], k);
    }
  }
};

}  // namespace

bool Envelope::is_narrow(const Pattern& pattern, std::size_t width) {
  const Numbering nodes(pattern);
  std::size_t size = 0;
  for (const std::uint32_t node : nodes.order) size += nodes.place[node] - nodes.first[node];
  const std::uint64_t numbers = (2 * std::uint64_t{size} + pattern.nodes()) * width * width;
  return size <= widest * pattern.nodes() && numbers <= std::numeric_limits<std::uint32_t>::max();
}

Envelope::Envelope(const Pattern& pattern, std::size_t width) : starts_{0} {
  const Numbering nodes(pattern);
  for (const std::uint32_t node : nodes.order) {
    for (std::size_t k = 0; k < width; ++k) {
      order_.push_back(static_cast<std::uint32_t>(node * width + k));
      starts_.push_back(
          static_cast<std::uint32_t>(starts_.back() + (nodes.place[node] - nodes.first[node]) * width + k));
    }
  }
  const std::size_t half = starts_.back();
  factors_.resize(2 * half + order_.size());
  sources_.assign(factors_.size(), no_source);
  std::uint32_t source = 0;
  for (std::uint32_t row = 0; row < pattern.nodes(); ++row) {
    for (const std::uint32_t column : pattern.row(row)) {
      for (std::size_t k = 0; k < width * width; ++k) {
        const std::size_t i = nodes.place[row] * width + k / width;
        const std::size_t j = nodes.place[column] * width + k % width;
        sources_[i == j  ? 2 * half + i
                 : i > j ? starts_[i + 1] - (i - j)
                         : half + starts_[j + 1] - (j - i)] = source++;
      }
    }
  }
  ordered_.resize(order_.size());
}

/// A linear equation's matrix is the same for every step of one length.
Pivots Envelope::factor(const BlockMatrix& matrix) {
  const std::span<const double> values = matrix.values;
  const bool repeats = std::ranges::equal(factored_, values.first(factored_.size()));
  if (repeats && factored_.size() == values.size()) return pivots_;
  const auto kept = repeats ? values : values.first(std::min<std::size_t>(values.size(), 1024));
  factored_.assign(kept.begin(), kept.end());
  eliminate(values);
  return pivots_;
}

/// A = L D U. Row i of L D and column i of D U follow from those before them, and are then divided by D.
void Envelope::eliminate(std::span<const double> values) {
  double* const lower = factors_.data();
  double* const upper = lower + starts_.back();
  double* const inverse = upper + starts_.back();
  const auto entry_for = [&](const double& factor) {
    const std::uint32_t source = sources_[static_cast<std::size_t>(&factor - lower)];
    return source == no_source ? 0 : values[source];
  };
  pivots_ = {};
  double largest = 0;
  for (std::size_t i = 0; i < order_.size(); ++i) {
    const std::size_t count = length(i);
    const std::size_t first = i - count;
    double* const row = lower + starts_[i];
    double* const column = upper + starts_[i];
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t end = starts_[first + k + 1];
      double left = entry_for(row[k]);
      double above = entry_for(column[k]);
      for (std::size_t back = std::min(k, length(first + k)); back > 0; --back) {
        left -= row[k - back] * upper[end - back];
        above -= column[k - back] * lower[end - back];
      }
      row[k] = left;
      column[k] = above;
    }
    double pivot = entry_for(inverse[i]);
    for (std::size_t k = 0; k < count; ++k) {
      row[k] *= inverse[first + k];
      pivot -= row[k] * column[k];
      column[k] *= inverse[first + k];
      largest = std::max(largest, std::abs(row[k]));
    }
    inverse[i] = 1 / pivot;
    if (!(pivot > 0)) pivots_.negative.set(0);
    pivots_.zero = !(std::abs(pivot) > 0);
    if (pivots_.zero) return;
  }
  pivots_.safe = largest <= largest_safe_multiplier;
}

void Envelope::solve(std::span<double> b) {
  const double* const lower = factors_.data();
  const double* const upper = lower + starts_.back();
  const double* const inverse = upper + starts_.back();
  double* const x = ordered_.data();
  // Each unknown waits for the one before, which is therefore handed on in a register.
  double last = 0;
  for (std::size_t i = 0; i < order_.size(); ++i) {
    const double* const end = lower + starts_[i + 1];
    double sum = b[order_[i]];
    for (std::size_t back = length(i); back > 1; --back) sum -= *(end - back) * x[i - back];
    x[i] = last = length(i) > 0 ? sum - end[-1] * last : sum;
  }
  for (std::size_t i = 0; i < order_.size(); ++i) x[i] *= inverse[i];
  double owed = 0;
  for (std::size_t i = order_.size(); i-- > 0;) {
    const double* const end = upper + starts_[i + 1];
    const double known = b[order_[i]] = x[i] - owed;
    for (std::size_t back = length(i); back > 1; --back) x[i - back] -= *(end - back) * known;
    owed = length(i) > 0 ? end[-1] * known : 0;
  }
}

}  // namespace phasebox::ode
