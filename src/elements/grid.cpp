// [[grid]]: a cloth, or with one row a chain. Particle (i, j) starts at origin + i across + j down. Springs
// join it to its neighbours along the rows and columns, which resist stretching, and along the diagonals,
// which resist shearing. The first may be rods. Springs to its second neighbours resist bending.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/round_step.hpp"
#include "elements/rod.hpp"
#include "elements/shared_keys.hpp"
#include "scene/edit/resize.hpp"
#include "scene/generators.hpp"
#include "scene/words.hpp"

namespace phasebox::elements {
namespace {

using scene::Grid;
using scene::Pin;

std::size_t grid_size(const Scene& scene, std::size_t index) {
  return std::size_t{scene.grids[index].count[0]} * scene.grids[index].count[1];
}

Vec3 place_in(const Grid& grid, std::uint32_t i, std::uint32_t j) {
  return grid.origin + static_cast<double>(i) * grid.across + static_cast<double>(j) * grid.down;
}

void read_pinned(const scene::Field& list, Grid& grid) {
  for (const scene::Field& pair : list.items(scene::limits::particles)) {
    if (pair.size() != 2) return list.fail("must be a list of [i, j], such as [[0, 0], [3, 0]]");
    const auto i = pair.items(2)[0].integer(0, scene::limits::particles);
    const auto j = pair.items(2)[1].integer(0, scene::limits::particles);
    if (!i || !j) continue;
    if (*i < grid.count[0] && *j < grid.count[1]) {
      grid.pinned.push_back(static_cast<std::size_t>(*j * grid.count[0] + *i));
    } else {
      pair.fail(fmt::format("has [{}, {}], but the grid runs from [0, 0] to [{}, {}]", *i, *j,
                            grid.count[0] - 1, grid.count[1] - 1));
    }
  }
  std::ranges::sort(grid.pinned);
}

void check_grid(Table& table, Reading& reading) {
  Grid& grid = reading.scene.grids.back();
  const scene::Field count = table["count"];
  if (count.size() == 2) {
    for (std::size_t i = 0; i < 2; ++i)
      store(count.items(2)[i], {.name = "count"}, reading, grid.count.at(i));
  } else if (count) {
    count.fail("must be two whole numbers, such as [10, 10]; a chain is [10, 1]");
  }
  if (count.size() == 2) read_pinned(table["pinned"], grid);
  grid.state = read_state(table["state"], std::size_t{grid.count[0]} * grid.count[1]);
  check_one_spring_law(table);
  if (reading.scene.tracers &&
      (grid.stiffness > 0 || grid.damping > 0 || grid.bending > 0 || grid.rods || grid.potential)) {
    table.report("a grid in a [flow] is tracers, which have no springs; remove its stiffness and damping");
  }
}

bool is_pinned_by_word(const Grid& grid, std::size_t member) {
  switch (grid.pin) {
    case Pin::first: return member == 0;
    case Pin::corners: return member == 0 || member + 1 == grid.count[0];
    case Pin::first_row: return member < grid.count[0];
    default: return false;
  }
}

bool is_pinned(const Scene& scene, std::size_t index, std::size_t member) {
  const Grid& grid = scene.grids[index];
  return is_pinned_by_word(grid, member) || std::ranges::binary_search(grid.pinned, member);
}

void toggle_grid_pins(Draft& draft, const Scene& scene, std::size_t index,
                      std::span<const std::size_t> members) {
  const Grid& grid = scene.grids[index];
  // To free one that `pin` fixes, the others that it fixes have to be listed one by one.
  const bool keeps_word =
      std::ranges::none_of(members, [&](std::size_t member) { return is_pinned_by_word(grid, member); });
  std::vector<Value> listed;
  for (std::size_t member = 0; member < grid_size(scene, index); ++member) {
    const bool pinned = is_pinned(scene, index, member) != (std::ranges::count(members, member) > 0);
    if (pinned && !(keeps_word && is_pinned_by_word(grid, member)))
      listed.push_back(Value::vector({member % grid.count[0], member / grid.count[0], 0}));
  }
  if (!keeps_word) draft.remove({"grid", index, "pin"});
  draft.change(
      {{{"grid", index, "pinned"}, listed.empty() ? std::nullopt : std::optional(Value::list(listed))}});
}

std::vector<std::optional<std::size_t>> keep_rows_and_columns(const Draft& draft, const Scene& scene,
                                                              std::size_t index) {
  const Grid& grid = scene.grids[index];
  const auto columns = number_at(draft, scene, {"grid", index, "count", 0});
  const auto rows = number_at(draft, scene, {"grid", index, "count", 1});
  // The reader will say what is wrong with a size that is no count.
  const auto is_count = [](std::optional<double> n) { return n >= 1 && n <= scene::limits::particles; };
  if (!is_count(columns) || !is_count(rows) || (columns == grid.count[0] && rows == grid.count[1])) return {};
  std::vector<std::optional<std::size_t>> numbers;
  for (std::uint32_t j = 0; j < grid.count[1]; ++j) {
    for (std::uint32_t i = 0; i < grid.count[0]; ++i)
      numbers.push_back(i < columns && j < rows ? std::optional(j * static_cast<std::size_t>(*columns) + i)
                                                : std::nullopt);
  }
  return numbers;
}

bool place_grid(const Scene& scene, std::size_t index, std::vector<scene::Body>& bodies) {
  const Grid& grid = scene.grids[index];
  for (std::uint32_t j = 0; j < grid.count[1]; ++j) {
    for (std::uint32_t i = 0; i < grid.count[0]; ++i) {
      const std::size_t member = std::size_t{j} * grid.count[0] + i;
      const scene::Start start =
          grid.state.empty() ? scene::Start{place_in(grid, i, j), grid.velocity} : grid.state[member];
      const bool pinned = is_pinned(scene, index, member);
      bodies.push_back({start.position, pinned ? Vec3{0} : start.velocity, grid.mass, grid.radius, pinned});
    }
  }
  return true;
}

void join_grid(const Grid& grid, const scene::Generated& group, Assembly& model) {
  const auto first = static_cast<std::uint32_t>(group.first);
  const auto [columns, rows] = grid.count;
  const auto law = [&](const Vec3& d) {
    return physics::SpringLaw{grid.stiffness, glm::length(d), grid.damping};
  };
  const auto join = [&](std::uint32_t a, std::uint32_t b, const physics::SpringLaw& hooke) {
    if (grid.potential) return model.add_spring({a}, {b}, hooke, grid.potential);
    model.add_spring(a, b, hooke);
  };
  std::vector<RigidLink> rods;
  const auto thread = [&](std::uint32_t a, std::uint32_t b, const physics::SpringLaw& hooke) {
    if (!grid.rods) return join(a, b, hooke);
    if (!model.bodies()[a].fixed || !model.bodies()[b].fixed)
      rods.push_back({{a}, {b}, hooke.rest_length, group.index});
  };
  const physics::SpringLaw across = law(grid.across);
  const physics::SpringLaw down = law(grid.down);
  const physics::SpringLaw falling = law(grid.down + grid.across);
  const physics::SpringLaw rising = law(grid.down - grid.across);
  for (std::uint32_t j = 0; j < rows; ++j) {
    for (std::uint32_t i = 0; i < columns; ++i) {
      const std::uint32_t here = first + j * columns + i;
      if (i + 1 < columns) thread(here, here + 1, across);
      if (j + 1 < rows) thread(here, here + columns, down);
      if (grid.shear && i + 1 < columns && j + 1 < rows) {
        join(here, here + columns + 1, falling);
        join(here + 1, here + columns, rising);
      }
      if (grid.bending > 0 && i + 2 < columns)
        model.add_spring(here, here + 2, {grid.bending, 2 * across.rest_length});
      if (grid.bending > 0 && j + 2 < rows)
        model.add_spring(here, here + 2 * columns, {grid.bending, 2 * down.rest_length});
    }
  }
  add_rods(model, std::move(rods), "grid");
  if (columns > 1 && rows > 1)
    model.show(physics::Sheet{first, columns, rows, across.rest_length, down.rest_length});
}

void join_grids(const Scene& scene, Assembly& model) {
  for (const scene::Generated& group : generators(scene)) {
    if (group.kind == find_kind(scene, "grid")) join_grid(scene.grids[group.index], group, model);
  }
}

Blueprint blueprint_of(const Grid& grid) {
  const bool chain = grid.count[1] == 1;
  std::vector<scene::Entry> entries{{"count", Value::vector({grid.count[0], grid.count[1], 0})},
                                    {"origin", Value::point(grid.origin)},
                                    {"across", Value::point(grid.across)}};
  if (!chain) entries.push_back({"down", Value::point(grid.down)});
  entries.insert(entries.end(), {{"mass", Value::number(grid.mass)},
                                 {"radius", Value::number(scene::without_noise(grid.radius))},
                                 {"stiffness", Value::number(scene::without_noise(grid.stiffness))},
                                 {"damping", Value::number(scene::without_noise(grid.damping))},
                                 {"pin", Value::text(chain ? "first" : "corners")}});
  return {chain ? "chain" : "cloth", entries};
}

/// A chain along the drag, or a cloth that fills its box.
template <bool chain>
Grid dragged_grid(const Placement& at) {
  const Vec3 span = at.to.point - at.from.point;
  const auto links = [&](double length) {
    return std::clamp(std::round(std::abs(length) / at.spacing), 1.0, 60.0);
  };
  const double columns = links(chain ? glm::length(span) : std::hypot(span.x, span.z));
  const double rows = chain ? 0 : links(span.y);
  // As stiff as RK4 can bear at this step, up to what holds its own weight well.
  const double slowness = base::round_step(std::max(at.dt / 0.01, 1.0));
  Grid grid{.count = {static_cast<std::uint32_t>(columns) + 1, static_cast<std::uint32_t>(rows) + 1},
            .origin = at.from.point,
            .across = span / columns,
            .mass = 0.01,
            .radius = base::round_step(at.spacing / 12),
            .stiffness = 60 / (slowness * slowness),
            .damping = 0.05 / slowness};
  if (!chain) {
    grid.origin.y = std::max(at.from.point.y, at.to.point.y);
    grid.across.y = 0;
    grid.down = {0, -std::max(std::abs(span.y), at.spacing) / rows, 0};
  }
  return grid;
}

std::vector<std::vector<Vec3>> threads_of(const Grid& grid) {
  const auto [columns, rows] = grid.count;
  std::vector<std::vector<Vec3>> threads;
  threads.reserve(std::size_t{rows} + columns);
  for (std::uint32_t j = 0; j < rows; ++j)
    threads.push_back({place_in(grid, 0, j), place_in(grid, columns - 1, j)});
  for (std::uint32_t i = 0; i < columns; ++i)
    threads.push_back({place_in(grid, i, 0), place_in(grid, i, rows - 1)});
  return threads;
}

template <bool chain>
scene::Tool grid_tool(const char* name, char shortcut, const char* help) {
  return {name,
          shortcut,
          help,
          Gesture::line,
          [](const Placement& at) { return blueprint_of(dragged_grid<chain>(at)); },
          [](const Placement& at) { return threads_of(dragged_grid<chain>(at)); }};
}

Blueprint new_cloth(const Placement& at) {
  return blueprint_of(
      {.count = {6, 6}, .origin = at.from.point, .mass = 0.1, .radius = 0.02, .stiffness = 100});
}

std::vector<Key> grid_keys() {
  return {
      {.name = "count", .type = Type::pair, .help = "Particles across and down", .required = true},
      into(&Grid::origin, {.name = "origin", .type = Type::place, .help = "Where the first particle starts"}),
      into(&Grid::across,
           {.name = "across", .type = Type::vector, .help = "From one particle to the next in a row"}),
      into(&Grid::down, {.name = "down", .type = Type::vector, .help = "From one row to the next"}),
      velocity_key<Grid>(),
      mass_key<Grid>(),
      radius_key<Grid>(),
      into(&Grid::stiffness,
           {.name = "stiffness", .help = "Force for each unit of stretch", .range = Range::non_negative}),
      spring_potential_key<Grid>(),
      damping_key<Grid>(),
      into(&Grid::bending, {.name = "bending",
                            .help = "The stiffness of springs to each second neighbour",
                            .range = Range::non_negative}),
      into(&Grid::pin, {.name = "pin",
                        .type = Type::choice,
                        .help = "Which particles are fixed",
                        .choices = scene::pin_words}),
      {.name = "pinned",
       .type = Type::indices,
       .help = "More that are fixed: column and row from 0, one particle a line. The Pin tool sets them.",
       .label = "Also pinned",
       .fallback = "3, 0"},
      into(&Grid::rods, {.name = "rods",
                         .type = Type::flag,
                         .help = "Rods, not springs, along the rows and columns",
                         .label = "Rigid threads"}),
      into(&Grid::shear, {.name = "shear",
                          .type = Type::flag,
                          .help = "Springs along both diagonals of each cell",
                          .label = "Diagonal springs"}),
      color_key<Grid>(),
      state_key(),
  };
}

}  // namespace

Element grid_element() {
  return {
      {
          .table = "grid",
          .list = list_of<Grid>(),
          .named = Named::generator,
          .with_tracers = true,
          .keys = grid_keys(),
          .check = check_grid,
          .constrains = [](const Scene& scene) { return std::ranges::any_of(scene.grids, &Grid::rods); },
          .makes = {grid_size, color_of<Grid>, place_grid, is_pinned, toggle_grid_pins,
                    keep_rows_and_columns},
          .edited =
              [](Draft& draft, const scene::Path& table, std::string_view key) {
                drop_state_with_layout(draft, table, key);
                keep_one_spring_law(draft, table, key);
              },
          .example = new_cloth,
          .tools = {grid_tool<true>("Chain", 'C', "Drag to lay a chain, which hangs from where you began."),
                    grid_tool<false>("Cloth", 'L',
                                     "Drag a box to make a cloth, which hangs by its top corners.")},
      },
      join_grids};
}

}  // namespace phasebox::elements
