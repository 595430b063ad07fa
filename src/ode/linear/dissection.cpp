// The nodes at one distance from a starting node separate those nearer from those further. Which start gives
// short, straight cuts depends on the mesh, so several are tried.

#include "ode/linear/dissection.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace phasebox::ode {
namespace {

using Nodes = std::vector<std::uint32_t>;
using NodeSpan = std::span<const std::uint32_t>;

constexpr std::size_t largest_uncut = 6;

/// A connected piece, sorted by distance from a start.
struct Levels {
  Nodes nodes;
  std::vector<std::size_t> starts{0};

  std::size_t count() const { return starts.size() - 1; }
  NodeSpan level(std::size_t i) const {
    return NodeSpan(nodes).subspan(starts[i], starts[i + 1] - starts[i]);
  }
};

struct Cut {
  Nodes nodes;
  double cost = std::numeric_limits<double>::infinity();
};

/// Keeps the better of `best` and the best level: one that is short and has many nodes on either side.
void improve(Cut& best, const Levels& levels) {
  const std::size_t total = levels.nodes.size();
  for (std::size_t i = 1; i + 1 < levels.count(); ++i) {
    const std::size_t before = levels.starts[i];
    const std::size_t after = total - levels.starts[i + 1];
    const bool lopsided = 4 * before > 3 * total || (4 * after > 3 * total && i + 2 < levels.count());
    const double cost = static_cast<double>(levels.level(i).size()) / static_cast<double>(before * after);
    if (!lopsided && cost < best.cost) best = {{levels.level(i).begin(), levels.level(i).end()}, cost};
  }
}

class Dissector {
 public:
  explicit Dissector(const Pattern& pattern) : pattern_(pattern), seen_(pattern.nodes()) {}

  Dissection run() {
    Nodes all(pattern_.nodes());
    std::iota(all.begin(), all.end(), 0U);
    add_part(all, {});
    return std::move(result_);
  }

 private:
  /// In `seen_`, a node that belongs to a cut. Searches stop there.
  static constexpr std::size_t removed = std::numeric_limits<std::size_t>::max();

  Levels search(NodeSpan from) {
    Levels levels{.nodes = {from.begin(), from.end()}};
    ++searches_;
    for (const std::uint32_t node : from) seen_[node] = searches_;
    while (levels.starts.back() < levels.nodes.size()) {
      const std::size_t begin = levels.starts.back();
      levels.starts.push_back(levels.nodes.size());
      for (std::size_t i = begin; i < levels.starts.back(); ++i) {
        for (const std::uint32_t next : pattern_.row(levels.nodes[i])) {
          if (seen_[next] >= searches_) continue;
          seen_[next] = searches_;
          levels.nodes.push_back(next);
        }
      }
    }
    return levels;
  }

  /// A search from the node with the fewest neighbours, which lies on the mesh's edge if any does.
  Levels search_from_edge(NodeSpan nodes) {
    const auto degree = [&](std::uint32_t node) {
      return std::ranges::count_if(pattern_.row(node),
                                   [&](std::uint32_t next) { return seen_[next] != removed; });
    };
    return search({&*std::ranges::min_element(nodes, {}, degree), 1});
  }

  Nodes find_cut(const Nodes& piece) {
    Cut best;
    Levels from_corner = search_from_edge(piece);
    for (int corner = 0; corner < 2; ++corner) {
      const Levels from_side = search_from_edge(from_corner.level(from_corner.count() / 2));
      improve(best, from_corner);
      improve(best, from_side);
      improve(best, search(from_side.level(from_side.count() - 1)));
      if (corner == 0) from_corner = search_from_edge(from_corner.level(from_corner.count() - 1));
    }
    return best.nodes.empty() ? piece : best.nodes;
  }

  std::size_t add_part(const Nodes& piece, const Nodes& cut) {
    for (const std::uint32_t node : cut) seen_[node] = removed;
    Dissection::Part part;
    for (const std::uint32_t& node : piece) {
      if (seen_[node] == removed) continue;
      const Nodes connected = search({&node, 1}).nodes;
      part.children.push_back(
          add_part(connected, connected.size() <= largest_uncut ? connected : find_cut(connected)));
    }
    part.begin = static_cast<std::uint32_t>(result_.order.size());
    result_.order.insert(result_.order.end(), cut.begin(), cut.end());
    part.end = static_cast<std::uint32_t>(result_.order.size());
    // Meshes are numbered along their rows, so this keeps neighbours along a cut together.
    std::sort(result_.order.begin() + part.begin, result_.order.end());
    result_.parts.push_back(std::move(part));
    return result_.parts.size() - 1;
  }

  const Pattern& pattern_;
  std::vector<std::size_t> seen_;  ///< The last search that reached each node.
  std::size_t searches_ = 0;
  Dissection result_;
};

}  // namespace

Dissection dissect(const Pattern& pattern) { return Dissector(pattern).run(); }

}  // namespace phasebox::ode
