// Between what a field shows and what the file says.

#include <algorithm>
#include <array>

#include "base/number.hpp"
#include "base/text.hpp"
#include "ui/editor/properties.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Draft;
using scene::Path;
using scene::Value;

constexpr float label_width = 88;

bool is_parameter(const Path& table) { return !table.empty() && table.front().key == "parameters"; }

/// A parameter may be a bare number, which is then its value.
bool is_bare(const Draft& draft, const Path& table) { return is_parameter(table) && draft.count(table) == 0; }

/// The pieces between separators that are outside any brackets, without the empty ones.
std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  for (const char c : text) {
    if (separator == ',') depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    if (c == separator && depth <= 0) {
      pieces.emplace_back();
    } else if (c != '[' && c != ']') {
      pieces.back() += c;
    }
  }
  for (std::string& piece : pieces) piece = std::string(base::trim(piece));
  std::erase(pieces, "");
  return pieces;
}

/// A value as a person would type it: no quotes, and no brackets.
std::string shown(const Draft& draft, const Path& path, std::string_view separator = ", ") {
  if (auto text = draft.string(path)) return std::move(*text);
  if (const auto value = draft.number(path)) return base::format_number(*value);
  std::vector<std::string> items(draft.count(path));
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = shown(draft, path / i);
  return base::join(items, separator);
}

Value point(std::string_view text) {
  std::vector<Value> items;
  for (const std::string& piece : split(text, ',')) items.push_back(Value::typed(piece));
  return Value::list(items);
}

std::optional<Value> value_of(Input input, const std::string& text) {
  if (base::trim(text).empty()) return std::nullopt;
  switch (input) {
    case Input::number: return Value::typed(text);
    case Input::end: return text.find(',') == std::string::npos ? Value::text(base::trim(text)) : point(text);
    case Input::expression: return Value::text(base::plain_text(text));
    case Input::lines: return Value::texts(split(text, '\n'));
    case Input::names: return Value::texts(split(text, ','));
    case Input::points: {
      std::vector<Value> points;
      for (const std::string& line : split(text, '\n')) points.push_back(point(line));
      return Value::list(points);
    }
    default: return Value::text(text);
  }
}

/// What a vector is when the file does not say.
Vec3 unwritten(const Path& path) {
  const scene::Grid grid;
  return path.back().key == "across" ? grid.across : path.back().key == "down" ? grid.down : Vec3{0};
}

Value with_component(const Draft& draft, const Path& path, std::size_t axis, const std::string& text) {
  std::vector<Value> items;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto item = i == axis ? value_of(Input::number, text) : draft.get(path / i);
    if (item || i < 2) items.push_back(item.value_or(Value::number(unwritten(path)[static_cast<int>(i)])));
  }
  return Value::list(items);
}

void write(Draft& draft, const Path& table, std::string_view key, const std::optional<Value>& value) {
  if (is_bare(draft, table)) {
    if (key == "value" && value) return draft.set(table, *value);
    draft.set(table, Value::table({{"value", draft.get(table).value()}}));
  }
  draft.change({{table / std::string(key), value}});

  // Half of an exact solution is none, and a saved state would hide a new layout.
  if (key.starts_with("exact")) {
    const Path other = table / (key == "exact_position" ? "exact_velocity" : "exact_position");
    if (!value) draft.remove(other);
    if (value && !draft.has(other) && !draft.has({"flow"})) draft.set(other, Value::texts({"0", "0"}));
  }
  constexpr std::array layout{"count", "origin", "across", "down", "velocity", "min", "max", "speed", "seed"};
  if (std::find(layout.begin(), layout.end(), key) != layout.end()) draft.remove(table / "state");
}

OpenDocument::Edit edit_for(const Editor& editor, const Property& property, const std::vector<Path>& tables,
                            std::size_t axis, const std::string& text) {
  return [&editor, property, tables, axis, text](Draft& draft) {
    for (const Path& table : tables) {
      if (property.input == Input::name && is_parameter(table)) {
        scene::rename_parameter(draft, editor.scene(), table.back().key, std::string(base::trim(text)));
      } else if (property.input == Input::name) {
        scene::rename(draft, editor.scene(), scene::thing_at(table).value(), std::string(base::trim(text)));
      } else if (property.input == Input::vector || property.input == Input::pair) {
        write(draft, table, property.key, with_component(draft, table / property.key, axis, text));
      } else {
        write(draft, table, property.key, value_of(property.input, text));
      }
    }
  };
}

bool is_tall(Input input) { return input == Input::prose || input == Input::lines || input == Input::points; }

std::string text_of(const Editor& editor, const Property& property, const Path& table, std::size_t axis) {
  const Draft& source = editor.document.source();
  const Path path = table / property.key;
  if (property.input == Input::name) {
    return is_parameter(table) ? table.back().key : name_of(editor.scene(), scene::thing_at(table).value());
  }
  if (property.input == Input::vector || property.input == Input::pair) return shown(source, path / axis);
  if (is_bare(source, table)) return path.back().key == "value" ? shown(source, table) : "";
  return shown(source, path, is_tall(property.input) ? "\n" : ", ");
}

void draw_label(const Property& property) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(theme().muted), "%s", property.label);
  tooltip(property.tooltip);
  if (is_tall(property.input)) return;
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + px(label_width));
}

}  // namespace

void Form::draw_switch(const Property& property, const std::vector<Path>& tables) {
  const Draft& source = editor_.document.source();
  const Path path = tables.front() / property.key;
  std::optional<Value> value;
  if (property.input == Input::flag) {
    bool on = source.get(path).value_or(Value{property.fallback}) == Value::boolean(true);
    if (checkbox(property.label, on, property.tooltip)) value = Value::boolean(on);
  } else {
    const std::vector<std::string> options(property.choices.begin(), property.choices.end());
    const auto current =
        std::find(options.begin(), options.end(), source.string(path).value_or(property.fallback));
    std::size_t index = static_cast<std::size_t>(current - options.begin()) % options.size();
    draw_label(property);
    if (choice(property.label, index, options, property.tooltip, ImGui::GetContentRegionAvail().x)) {
      value = Value::text(options[index]);
    }
  }
  if (!value) return;
  editor_.apply("Set " + base::lowercase(property.label), [&](Draft& draft) {
    for (const Path& table : tables) write(draft, table, property.key, value);
  });
}

OpenDocument::Refusal Form::draw_field(const Property& property, const std::vector<Path>& tables,
                                       std::size_t part, float width) {
  const bool is_part = property.input == Input::vector || property.input == Input::pair;
  const std::string label = is_part ? std::string(property.label) + ' ' + "xyz"[part] : property.label;
  const std::string hint =
      is_part ? base::format_number(unwritten({property.key})[static_cast<int>(part)]) : property.fallback;
  const ImGuiID id = ImGui::GetID(label.c_str());
  const auto found = typing_.find(id);
  std::string text =
      found != typing_.end() ? found->second.text : text_of(editor_, property, tables.front(), part);

  const bool is_code = property.input == Input::lines || property.input == Input::expression;
  const int lines = property.input == Input::prose ? 4 : is_tall(property.input) ? 3 : 1;
  const FieldResult result =
      text_field(label, text, found != typing_.end() && found->second.mistake ? "" : property.tooltip,
                 {.width = width, .lines = lines, .font = is_code ? Font::code : Font::body, .hint = hint});
  if (result.changed) {
    const OpenDocument::Edit edit = edit_for(editor_, property, tables, part, text);
    typing_[id] = {text, editor_.document.check(edit), "Set " + base::lowercase(property.label), edit,
                   editor_.document.version()};
  }
  const auto typing = typing_.find(id);
  if (typing == typing_.end()) return std::nullopt;
  typing->second.frame = ImGui::GetFrameCount();
  if (typing->second.mistake || (result.active && !result.finished)) return typing->second.mistake;
  if (typing->second.version == editor_.document.version())
    editor_.apply(typing->second.label, typing->second.edit);
  typing_.erase(typing);
  return std::nullopt;
}

void Form::draw(std::span<const Property> properties, const std::vector<Path>& tables) {
  // A field that is being typed into must not pass to another thing when the selection changes.
  std::string owner;
  for (const scene::PathStep& step : tables.front())
    owner += step.key + std::to_string(step.index.value_or(0));
  ImGui::PushID(owner.c_str());
  for (const Property& property : properties) {
    if (property.input == Input::name && tables.size() > 1) continue;
    if (property.input == Input::flag || property.input == Input::choice) {
      draw_switch(property, tables);
      continue;
    }
    draw_label(property);
    const std::size_t parts = property.input == Input::vector ? 3 : property.input == Input::pair ? 2 : 1;
    const float gap = px(3);
    const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(parts) - gap;
    OpenDocument::Refusal mistake;
    for (std::size_t part = 0; part < parts; ++part) {
      if (part > 0) ImGui::SameLine(0, gap);
      if (auto own = draw_field(property, tables, part, width)) mistake = std::move(own);
    }
    if (mistake) paragraph(*mistake, Font::small, theme().danger);
  }
  ImGui::PopID();
}

void Form::update() {
  for (auto typing = typing_.begin(); typing != typing_.end();) {
    const bool current = typing->second.version == editor_.document.version();
    if (current && typing->second.frame + 1 >= ImGui::GetFrameCount()) {
      ++typing;
      continue;
    }
    if (current && !typing->second.mistake) editor_.apply(typing->second.label, typing->second.edit);
    typing = typing_.erase(typing);
  }
}

}  // namespace phasebox::ui
