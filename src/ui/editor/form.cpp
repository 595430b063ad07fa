// Between what a field shows and what the file says.

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "base/text.hpp"
#include "scene/edit/resize.hpp"
#include "scene/edit/state.hpp"
#include "ui/editor/pickers.hpp"
#include "ui/editor/properties.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Draft;
using scene::Path;
using scene::Type;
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
    } else if (separator != ',' || (c != '[' && c != ']')) {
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

std::optional<Value> value_of(Type type, const std::string& text) {
  if (base::trim(text).empty()) return std::nullopt;
  switch (type) {
    case Type::number:
    case Type::length: return Value::typed(text);
    case Type::end: return text.find(',') == std::string::npos ? Value::text(base::trim(text)) : point(text);
    case Type::particle:
    case Type::reference: return Value::text(base::trim(text));
    case Type::expression: return Value::text(base::plain_text(text));
    case Type::expressions: return Value::texts(split(text, '\n'));
    case Type::particles: return Value::texts(split(text, ','));
    case Type::indices:
    case Type::places: {
      std::vector<Value> points;
      for (const std::string& line : split(text, '\n')) points.push_back(point(line));
      return Value::list(points);
    }
    default: return Value::text(text);
  }
}

/// How many fields a key's value is spread over.
std::size_t parts_of(Type type) {
  if (type == Type::vector || type == Type::place) return 3;
  return type == Type::pair || type == Type::flat_place ? 2 : 1;
}

Value with_component(const Draft& draft, const Path& path, const Vec3& unwritten, std::size_t axis,
                     const std::string& text) {
  std::vector<Value> items;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto item = i == axis ? value_of(Type::number, text) : draft.get(path / i);
    if (item || i < 2) items.push_back(item.value_or(Value::number(unwritten[static_cast<int>(i)])));
  }
  return Value::list(items);
}

void write(Draft& draft, const scene::Scene& scene, const Path& table, std::string_view key,
           const std::optional<Value>& value) {
  if (is_bare(draft, table)) {
    if (key == "value" && value) return draft.set(table, *value);
    draft.set(table, Value::table({{"value", draft.get(table).value()}}));
  }
  const bool other_scene =
      key == "scene" && table.front().key == "slide" && draft.get(table / "scene") != value;
  if (other_scene) scene::forget_settings(draft, table);
  draft.change({{table / std::string(key), value}});
  const std::optional<scene::Thing> thing = thing_at(scene, table);
  if (thing && thing->kind->edited != nullptr) thing->kind->edited(draft, table, key);
  if (thing) follow_members(draft, scene, *thing);
}

OpenDocument::Edit edit_for(const Editor& editor, const scene::Key& key, const std::vector<Path>& tables,
                            std::size_t axis, const std::string& text) {
  return [&editor, key, tables, axis, text](Draft& draft) {
    for (const Path& table : tables) {
      if (key.type == Type::name && is_parameter(table)) {
        scene::rename_parameter(draft, editor.scene(), table.back().key, std::string(base::trim(text)));
      } else if (key.type == Type::name) {
        scene::rename(draft, editor.scene(), thing_at(editor.scene(), table).value(),
                      std::string(base::trim(text)));
      } else if (parts_of(key.type) > 1) {
        write(draft, editor.scene(), table, key.name,
              with_component(draft, table / key.name, key.unwritten, axis, text));
      } else {
        write(draft, editor.scene(), table, key.name, value_of(key.type, text));
      }
    }
  };
}

bool is_tall(Type type) {
  return type == Type::prose || type == Type::expressions || type == Type::places || type == Type::indices;
}

std::string text_of(const Editor& editor, const scene::Key& key, const Path& table, std::size_t axis) {
  const Draft& source = editor.document.source();
  const Path path = table / key.name;
  if (key.type == Type::name) {
    return is_parameter(table) ? table.back().key
                               : name_of(editor.scene(), thing_at(editor.scene(), table).value());
  }
  if (parts_of(key.type) > 1) return shown(source, path / axis);
  if (is_bare(source, table)) return path.back().key == "value" ? shown(source, table) : "";
  return shown(source, path, is_tall(key.type) ? "\n" : ", ");
}

/// The value of a key that can have a slider. An expression keeps its own, which is its parameter's.
std::optional<double> slidable_value(const Editor& editor, const scene::Key& key, const Path& table) {
  const bool physical = !table.empty() && !is_parameter(table) && table.front().key != "slide";
  if (!physical || (key.type != Type::number && key.type != Type::length)) return std::nullopt;
  const Draft& source = editor.document.source();
  return source.has(table / key.name) ? source.number(table / key.name) : base::parse_number(key.fallback);
}

void draw_label(const scene::Key& key) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(theme().muted), "%s", label_of(key).c_str());
  tooltip(key.help);
  if (is_tall(key.type)) return;
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), left + px(label_width)));
}

}  // namespace

Form::Form(Editor& editor) : editor_(editor) {
  const auto typed = [this] {
    std::vector<std::string> texts;
    texts.reserve(typing_.size());
    for (const auto& [id, typing] : typing_) texts.push_back(typing.text);
    return texts;
  };
  const auto finish = [this](Draft& draft) {
    for (const auto& [id, typing] : typing_) {
      if (!typing.mistake && typing.version == editor_.document.version()) typing.edit(draft);
    }
  };
  editor.parts.drafts.push_back({.name = "field", .typed = typed, .finish = finish});
}

void Form::draw_switch(const scene::Key& key, const std::vector<Path>& tables) {
  const Draft& source = editor_.document.source();
  const Path path = tables.front() / key.name;
  std::optional<Value> value;
  if (key.type == Type::flag) {
    bool on = source.get(path).value_or(Value{key.fallback}) == Value::boolean(true);
    if (checkbox(label_of(key), on, key.help)) value = Value::boolean(on);
  } else {
    const std::vector<std::string> options(key.choices.begin(), key.choices.end());
    const auto current =
        std::find(options.begin(), options.end(), source.string(path).value_or(key.fallback));
    std::size_t index = static_cast<std::size_t>(current - options.begin()) % options.size();
    draw_label(key);
    if (choice(label_of(key), index, options, key.help, ImGui::GetContentRegionAvail().x)) {
      value = Value::text(options[index]);
    }
  }
  if (!value) return;
  editor_.apply("Set " + base::lowercase(label_of(key)), [&](Draft& draft) {
    for (const Path& table : tables) write(draft, editor_.scene(), table, key.name, value);
  });
}

OpenDocument::Refusal Form::draw_field(const scene::Key& key, const std::vector<Path>& tables,
                                       std::size_t part, float width) {
  const bool is_part = parts_of(key.type) > 1;
  const std::string label = is_part ? label_of(key) + ' ' + "xyz"[part] : label_of(key);
  const std::string hint =
      is_part ? base::format_number(key.unwritten[static_cast<int>(part)]) : key.fallback;
  const ImGuiID id = ImGui::GetID(label.c_str());
  const auto found = typing_.find(id);
  std::string text =
      found != typing_.end() ? found->second.text : text_of(editor_, key, tables.front(), part);

  const bool is_code = key.type == Type::expressions || key.type == Type::expression;
  const int lines = key.type == Type::prose ? 4 : is_tall(key.type) ? 3 : 1;
  const FieldResult result =
      text_field(label, text, found != typing_.end() && found->second.mistake ? "" : key.help,
                 {.width = width,
                  .lines = lines,
                  .font = is_code ? Font::code : Font::body,
                  .hint = hint,
                  .wrong = found != typing_.end() && found->second.mistake});
  if (result.changed) {
    const OpenDocument::Edit edit = edit_for(editor_, key, tables, part, text);
    typing_[id] = {text, editor_.document.check(edit), "Set " + base::lowercase(label_of(key)), edit,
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

void Form::draw_picker(const scene::Key& key, const std::vector<Path>& tables, std::optional<double> number) {
  const std::optional<std::string> text =
      number ? slide_number(label_of(key), *number, key.range, ImGui::GetContentRegionAvail().x)
             : pick_color(text_of(editor_, key, tables.front(), 0));
  if (!text) return;
  picking_ = true;
  const auto refused = [&](const std::string& value) {
    return editor_.document.apply_gesture("Set " + base::lowercase(label_of(key)),
                                          edit_for(editor_, key, tables, 0, value));
  };
  // What refuses a fraction may be a count.
  if (refused(*text) && number) refused(base::format_number(std::round(parse_number(*text).value_or(0))));
}

void Form::draw(std::span<const scene::Key> keys, const std::vector<Path>& tables) {
  // A field that is being typed into must not pass to another thing when the selection changes.
  std::string owner;
  for (const scene::PathStep& step : tables.front())
    owner += step.key + std::to_string(step.index.value_or(0));
  ImGui::PushID(owner.c_str());
  for (const scene::Key& key : keys) {
    if (key.type == Type::name && tables.size() > 1) continue;
    if (key.type == Type::flag || key.type == Type::choice) {
      draw_switch(key, tables);
      continue;
    }
    draw_label(key);
    const std::size_t parts = parts_of(key.type);
    const float gap = px(3);
    const std::optional<double> number = slidable_value(editor_, key, tables.front());
    const bool is_color = std::string_view(key.name) == "color";
    const float line = ImGui::GetContentRegionAvail().x;
    const float room = number ? 0.4F * line : line - (is_color ? ImGui::GetFrameHeight() + px(6) : 0);
    const float width = (room + gap) / static_cast<float>(parts) - gap;
    OpenDocument::Refusal mistake;
    for (std::size_t part = 0; part < parts; ++part) {
      if (part > 0) ImGui::SameLine(0, gap);
      if (auto own = draw_field(key, tables, part, width)) mistake = std::move(own);
    }
    if (number || is_color) {
      ImGui::SameLine(0, px(6));
      draw_picker(key, tables, number);
    }
    if (mistake) paragraph(*mistake, Font::small, theme().danger);
  }
  ImGui::PopID();
}

void Form::update() {
  if (!ImGui::IsAnyItemActive() && std::exchange(picking_, false)) editor_.document.end_gesture();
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
