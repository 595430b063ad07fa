// Marching squares over the upper half of the plane, mirrored below. The grid is fine near the origin and
// ever coarser away from it, so one region serves every zoom.

#include "analysis/region.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/amplifier.hpp"
#include "analysis/stability.hpp"

namespace phasebox::analysis {
namespace {

constexpr double near = 20;
constexpr int strips_per_row = 4;

struct Piece {
  Complex from;
  Complex to;
};

std::vector<double> grid_lines() {
  std::vector<double> lines{0};
  for (int i = 1; lines.back() < 1e7; ++i) {
    lines.push_back(lines.back() < near ? 1.6 * std::sinh(0.03 * i) : 2 * lines.back());
  }
  return lines;
}

class Tracer {
 public:
  Tracer(const integrators::Method& method, int corrections) : amplifier_(method, corrections) {
    const std::vector<double> lines = grid_lines();
    for (std::size_t i = lines.size(); i-- > 1;) xs_.push_back(-lines[i]);
    xs_.insert(xs_.end(), lines.begin(), lines.end());
  }

  std::vector<bool> row_at(double y) {
    std::vector<bool> row(xs_.size());
    for (std::size_t i = 0; i < xs_.size(); ++i) row[i] = inside({xs_[i], y});
    return row;
  }

  std::vector<Piece> edge_between(output::Range y, const std::vector<bool>& low,
                                  const std::vector<bool>& high) {
    std::vector<Piece> pieces;
    for (std::size_t i = 0; i + 1 < xs_.size(); ++i) {
      const std::array<Complex, 4> corners{
          {{xs_[i], y.min}, {xs_[i + 1], y.min}, {xs_[i + 1], y.max}, {xs_[i], y.max}}};
      const std::array<bool, 4> in{low[i], low[i + 1], high[i + 1], high[i]};
      std::vector<Complex> crossings;
      for (std::size_t k = 0; k < 4; ++k) {
        const std::size_t next = (k + 1) % 4;
        if (in[k] != in[next])
          crossings.push_back(crossing(corners[in[k] ? k : next], corners[in[k] ? next : k]));
      }
      for (std::size_t k = 0; k < crossings.size(); k += 2)
        pieces.push_back({crossings[k], crossings[k + 1]});
    }
    return pieces;
  }

  void fill_strip(output::Range y, const std::vector<Piece>& edge, std::vector<output::Box>& boxes) {
    const double middle = (y.min + y.max) / 2;
    std::vector<double> xs;
    for (const auto& [from, to] : edge) {
      if ((from.imag() < middle) == (to.imag() < middle)) continue;
      xs.push_back(std::lerp(from.real(), to.real(), (middle - from.imag()) / (to.imag() - from.imag())));
    }
    if (inside({xs_.front(), middle})) xs.push_back(xs_.front());
    if (xs.size() % 2 == 1) xs.push_back(xs_.back());
    std::ranges::sort(xs);
    for (std::size_t k = 0; k < xs.size(); k += 2) {
      boxes.push_back({{xs[k], xs[k + 1]}, y});
      boxes.push_back({{xs[k], xs[k + 1]}, {-y.max, -y.min}});
    }
  }

 private:
  // Rounding in a step grows with |hλ|.
  bool inside(Complex z) {
    return amplifier_.growth({z, std::conj(z)}, true, 1) <= 1 + growth_margin + 1e-15 * std::abs(z);
  }

  Complex crossing(Complex in, Complex out) {
    for (int i = 0; i < 10; ++i) {
      const Complex middle = (in + out) / 2.0;
      (inside(middle) ? in : out) = middle;
    }
    return in;
  }

  Amplifier amplifier_;
  std::vector<double> xs_;
};

/// Joins pieces that share an end into lines, and adds each with its mirror image.
void add_edge(StabilityRegion& region, const std::vector<Piece>& pieces) {
  const auto key = [](Complex z) { return std::pair(z.real(), z.imag()); };
  std::multimap<std::pair<double, double>, std::size_t> ends;
  for (std::size_t i = 0; i < pieces.size(); ++i)
    ends.insert({{key(pieces[i].from), i}, {key(pieces[i].to), i}});

  std::vector<bool> used(pieces.size());
  const auto extend = [&](std::vector<Complex>& line) {
    const auto [first, last] = ends.equal_range(key(line.back()));
    const auto next = std::find_if(first, last, [&](const auto& end) { return !used[end.second]; });
    if (next == last) return false;
    const Piece& piece = pieces[next->second];
    used[next->second] = true;
    line.push_back(piece.from == line.back() ? piece.to : piece.from);
    return true;
  };
  for (const Piece& piece : pieces) {
    std::vector<Complex> line{piece.from};
    while (extend(line)) {
    }
    if (line.size() == 1) continue;
    std::ranges::reverse(line);
    while (extend(line)) {
    }
    line.emplace_back(std::nan(""), std::nan(""));
    for (const double side : {1.0, -1.0}) {
      for (const Complex z : line) {
        region.edge_x.push_back(z.real());
        region.edge_y.push_back(side * z.imag());
      }
    }
  }
}

output::Box extent_of(const StabilityRegion& region) {
  output::Box extent{{-1, 1}, {-1, 1}};
  for (std::size_t i = 0; i < region.edge_x.size(); ++i) {
    const double x = region.edge_x[i];
    const double y = region.edge_y[i];
    if (std::isnan(x)) continue;
    if (std::hypot(x, y) > near) return {{-3, 3}, {-3, 3}};
    extent = {{std::min(extent.x.min, x), std::max(extent.x.max, x)},
              {std::min(extent.y.min, y), std::max(extent.y.max, y)}};
  }
  return extent;
}

}  // namespace

StabilityRegion stability_region(const integrators::Method& method, int corrections,
                                 const Progress& progress) {
  Tracer tracer(method, corrections);
  StabilityRegion region;
  const std::vector<double> ys = grid_lines();
  std::vector<Piece> whole_edge;
  std::vector<bool> low = tracer.row_at(0);
  for (std::size_t j = 0; j + 1 < ys.size(); ++j) {
    progress.nth(j, ys.size()).report(0);
    std::vector<bool> high = tracer.row_at(ys[j + 1]);
    const std::vector<Piece> edge = tracer.edge_between({ys[j], ys[j + 1]}, low, high);
    whole_edge.insert(whole_edge.end(), edge.begin(), edge.end());
    const auto level = [&](int strip) {
      return std::lerp(ys[j], ys[j + 1], static_cast<double>(strip) / strips_per_row);
    };
    for (int strip = 0; strip < strips_per_row; ++strip)
      tracer.fill_strip({level(strip), level(strip + 1)}, edge, region.boxes);
    low = std::move(high);
  }
  add_edge(region, whole_edge);
  region.extent = extent_of(region);
  return region;
}

}  // namespace phasebox::analysis
