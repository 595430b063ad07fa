#include "scene/read_drawings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "expr/grammar.hpp"
#include "scene/limits.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

struct LessonReader {
  const Names& names;
  const Scene& scene;
  std::size_t lanes;
  bool sees_s = false;

  bool is_lesson_name(std::string_view name) const {
    const auto [owner, part] = split_member(name);
    const bool of_caution =
        std::ranges::find(scene.cautions, part == "threshold" && !owner.empty() ? owner : name,
                          &Caution::name) != scene.cautions.end();
    return of_caution || (sees_s && name == "s") || std::ranges::find(run_names, name) != run_names.end();
  }

  void check(const Field& place, std::string_view expression) const {
    try {
      for (const std::string& name : expr::parse(expression, names.vocabulary()).names()) {
        if (is_lesson_name(name)) continue;
        if (const auto error = names.check_expression(name, Use::watch)) return place.report(error->what());
      }
    } catch (const expr::Error& error) {
      place.report(fmt::format("in {}: {}", base::in_quotes(expression), error.what()));
    }
  }

  void check(const Field& place, const Moment& moment) const {
    if (moment.lane >= lanes)
      place.report(fmt::format("there is no such lane; they run from 1 to {}", lanes));
  }

  std::string expression(const Field& value) const {
    const std::optional<std::string> text = value.expression();
    if (text) check(value, *text);
    return text.value_or("");
  }

  std::string words(const Field& value) const {
    std::string text = value.text().value_or("");
    for (const LiveNumber& number : live_numbers_in(text)) {
      check(value, number.inside.subject);
      check(value, number.inside.moment);
    }
    return text;
  }

  DrawnPoint point(const Field& value) const {
    DrawnPoint read;
    if (!value.is_text()) {
      std::size_t axis = 0;
      for (const Field& part : value.components()) read.position.at(axis++) = expression(part);
      return read;
    }
    const std::string text = value.text().value_or("");
    const Qualified typed = read_qualified(text);
    read.moment = typed.moment;
    check(value, read.moment);
    const std::vector<std::string_view> parts = split_coordinates(typed.subject);
    if (names.particle(typed.subject)) {
      read.particle = typed.subject;
    } else if (parts.size() == 1) {
      value.report(names.no_such_particle(typed.subject));
    } else if (parts.size() > 3) {
      value.report(base::in_quotes(text) + " has more than three coordinates");
    } else {
      for (std::size_t axis = 0; axis < parts.size(); ++axis)
        check(value, read.position.at(axis) = parts[axis]);
    }
    return read;
  }

  Drawing drawing(Table& table) {
    Drawing read;
    read.shape = table["shape"].choice<Drawing::Shape>(Drawing::shape_words).value_or(read.shape);
    if (const Field range = table["range"]; range.size() == 2) {
      const std::vector<Field> ends = range.items(2);
      read.range = {ends[0].number().value_or(0), ends[1].number().value_or(1)};
    } else if (range) {
      range.fail("must be two numbers, as in [0, 6.28]");
    }
    const Field points = table.required("points");
    sees_s = read.range.has_value();
    for (const Field& item : points.items(limits::lines)) read.points.push_back(point(item));
    sees_s = false;
    if (points.is_empty_list()) points.fail("is empty; give at least one, as in [\"bob\", [1, 0]]");

    read.text = words(table["text"]);
    read.radius = expression(table["radius"]);
    read.when = expression(table["when"]);
    if (const auto lane = table["lane"].integer(1, static_cast<std::int64_t>(lanes)))
      read.moment.lane = *lane - 1;
    if (const auto step = table["step"].integer(0, 1'000'000'000)) read.moment.step = *step;
    read.each_step = table["each_step"].flag().value_or(false);
    if (read.each_step && read.moment.step) table["step"].fail("cannot be given with each_step = true");
    read.dashed = table["dashed"].flag().value_or(false);
    read.answer = table["answer"].flag().value_or(false);
    read.color = table["color"].color();
    return read;
  }
};

}  // namespace

std::string read_live_text(const Field& value, const Names& names, const Scene& scene, std::size_t lanes) {
  return LessonReader{names, scene, lanes}.words(value);
}

void read_drawings(const Field& tables, const Names& names, const Scene& scene, std::size_t lanes,
                   std::vector<Drawing>& drawings) {
  LessonReader reader{names, scene, lanes};
  tables.tables(limits::tables, [&](Table& table) { drawings.push_back(reader.drawing(table)); });
}

}  // namespace phasebox::scene
