#include "ui/lessons/rich_text.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "base/text.hpp"
#include "scene/markup.hpp"
#include "ui/context.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Maths;

struct TypeStyle {
  ImFont* face;
  float size;

  /// For a script or a fraction, but never too small for the back row.
  TypeStyle smaller(float share) const {
    return {face, std::max(std::round(share * size), std::round(px(12)))};
  }
};

constexpr float italic = 0.18F;  // About the slant of an italic face, which the program does not carry.

TypeBox set_letters(std::string_view text, TypeStyle style, float slant = 0) {
  Context::current().fonts.want(text);
  const float width =
      style.face->CalcTextSizeA(style.size, FLT_MAX, 0, text.data(), text.data() + text.size()).x;
  return {{{std::string(text), {0, 0}, style.face, style.size, slant}},
          {},
          width,
          style.size / 2,
          style.size / 2};
}

TypeBox set_maths(const Maths& maths, TypeStyle style);

/// A power and an index in a row stand one over the other.
TypeBox set_terms(std::span<const Maths> terms, TypeStyle style) {
  TypeBox row;
  float base_end = 0;
  for (const Maths& term : terms) {
    const bool power = term.kind == Maths::Kind::power;
    if (power || term.kind == Maths::Kind::index) {
      row.place(set_maths(term.parts[0], style.smaller(0.72F)),
                {base_end + px(0.7F), (power ? -0.24F : 0.3F) * style.size});
    } else {
      row.append(set_maths(term, style));
      base_end = row.width;
    }
  }
  return row;
}

TypeBox set_fraction(const Maths& maths, TypeStyle style) {
  const TypeBox top = set_maths(maths.parts[0], style.smaller(0.88F));
  const TypeBox bottom = set_maths(maths.parts[1], style.smaller(0.88F));
  const float margin = 0.1F * style.size;
  const float bar = 0.06F * style.size;  // Level with a minus sign.
  TypeBox whole{.width = std::max(top.width, bottom.width) + 3 * margin};
  whole.place(top, {(whole.width - top.width) / 2, bar - top.below - px(0.5F)});
  whole.place(bottom, {(whole.width - bottom.width) / 2, bar + bottom.above + px(1)});
  whole.rules.push_back({{margin, bar}, {whole.width - margin, bar}});
  return whole;
}

TypeBox set_root(const Maths& maths, TypeStyle style) {
  const TypeBox inside = set_maths(maths.parts[0], style);
  const float hook = 0.5F * style.size;
  const glm::vec2 foot(0.5F * hook, inside.below - 0.15F * style.size);
  const glm::vec2 head(hook, -inside.above);
  TypeBox whole;
  whole.place(inside, {hook + px(2), 0});
  whole.rules.insert(
      whole.rules.end(),
      {{{0.1F * hook, 0.05F * style.size}, foot}, {foot, head}, {head, {whole.width, head.y}}});
  whole.above += px(1);
  return whole;
}

/// The font's accents sit at the height for a short letter, and its arrow on the line.
TypeBox set_accent(const Maths& maths, TypeStyle style) {
  TypeBox whole = set_maths(maths.parts[0], style);
  const Maths* letter = maths.parts.data();
  while (!letter->parts.empty()) letter = letter->parts.data();
  const bool tall =
      std::string_view("acegmnopqrsuvwxyzαγεημνπρστφω").find(letter->text) == std::string_view::npos;
  const bool arrow = maths.text == "→";
  const TypeBox sign =
      set_letters(maths.text, {style.face, arrow ? std::round(0.6F * style.size) : style.size});
  const float width = whole.width;
  whole.place(sign, {(width - sign.width) / 2 + 0.07F * style.size,
                     -((tall ? 0.16F : 0) + (arrow ? 0.3F : 0)) * style.size});
  whole.width = width;
  return whole;
}

/// The left one of a matrix's brackets, or with a `side` of -1 the right one, as a line through these points.
TypeBox set_bracket(std::string_view environment, float half_height, float width, float side) {
  std::vector<glm::vec2> top;  // From the tip to the middle, in a box from (0, -1) to (1, 0).
  if (environment == "pmatrix") top = {{1, -1}, {0.55F, -0.82F}, {0.2F, -0.55F}, {0.04F, -0.28F}, {0, 0}};
  if (environment == "bmatrix") top = {{1, -1}, {0, -1}, {0, 0}};
  if (environment == "vmatrix") top = {{0.5F, -1}, {0.5F, 0}};
  if (environment == "cases" && side > 0) top = {{1, -1}, {0.5F, -0.88F}, {0.5F, -0.14F}, {0, 0}};
  TypeBox bracket{.width = top.empty() ? 0 : 2 * width, .above = half_height, .below = half_height};
  for (std::size_t i = 1; i < top.size(); ++i) {
    for (const float half : {half_height, -half_height}) {
      const auto place = [&](glm::vec2 point) {
        return glm::vec2(width + side * width * (point.x - 0.5F), half * point.y);
      };
      bracket.rules.push_back({place(top[i - 1]), place(top[i])});
    }
  }
  return bracket;
}

TypeBox set_matrix(const Maths& maths, TypeStyle style) {
  std::vector<std::vector<TypeBox>> cells;
  std::vector<float> widths;
  for (const Maths& row : maths.parts) {
    widths.resize(std::max(widths.size(), row.parts.size()));
    cells.emplace_back();
    for (const Maths& cell : row.parts) {
      float& width = widths[cells.back().size()];
      width = std::max(width, cells.back().emplace_back(set_maths(cell, style)).width);
    }
  }
  const bool aligned = maths.text == "aligned";
  TypeBox grid;
  for (const std::vector<TypeBox>& row : cells) {
    TypeBox line;
    float left = 0;
    for (std::size_t j = 0; j < row.size(); ++j) {
      const float share = aligned ? (j % 2 == 0 ? 1.0F : 0.0F) : maths.text == "cases" ? 0 : 0.5F;
      line.place(row[j], {left + share * (widths[j] - row[j].width), 0});
      left += widths[j] + (aligned ? 0.25F : 0.7F) * style.size;
    }
    grid.place(line, {0, grid.below + line.above + px(2)});
  }
  const float half = grid.below / 2 + px(1);
  TypeBox whole = set_bracket(maths.text, half, 0.25F * style.size, 1);
  whole.place(grid, {whole.width, -half});
  whole.append(set_bracket(maths.text, half, 0.25F * style.size, -1));
  whole.above += px(3);
  whole.below += px(3);
  return whole;
}

TypeBox set_maths(const Maths& maths, TypeStyle style) {
  switch (maths.kind) {
    case Maths::Kind::row: return set_terms(maths.parts, style);
    case Maths::Kind::fraction: return set_fraction(maths, style);
    case Maths::Kind::root: return set_root(maths, style);
    case Maths::Kind::accent: return set_accent(maths, style);
    case Maths::Kind::letters: return set_letters(maths.text, style, italic);
    case Maths::Kind::script:
      return set_letters(maths.text, {style.face, std::round(1.1F * style.size)}, 2 * italic);
    case Maths::Kind::bold: return set_maths(maths.parts[0], {Context::current().fonts.bold, style.size});
    case Maths::Kind::matrix: return set_matrix(maths, style);
    case Maths::Kind::unknown:
    case Maths::Kind::upright: return set_letters(maths.text, style);
    default: return set_terms({&maths, 1}, style);
  }
}

/// Fills lines with words. A word is all that stands between two spaces, whatever its faces.
class LineSetter {
 public:
  LineSetter(float width, float size, float leading) : width_(width), size_(size), leading_(leading) {}

  void add_words(std::string_view text, TypeStyle style) {
    const float space = set_letters(" ", style).width;
    while (!text.empty()) {
      const std::string_view word = text.substr(0, text.find_first_of(" \n"));
      if (word.empty()) {
        end_word();
        gap_ += space;
        if (text[0] == '\n') end_line();
      } else if (const TypeBox box = set_letters(word, style); box.width <= width_) {
        word_.append(box);
      } else {
        add_characters(word, style);
      }
      text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
  }

  void add_code(std::string_view text, TypeStyle style) {
    const TypeBox box = set_letters(text, style);
    if (box.width > width_ || text.find('\n') != std::string_view::npos) return add_words(text, style);
    word_.append(box);
  }

  void add_maths(const Maths& maths, TypeStyle style) {
    const TypeBox box = set_maths(maths, style);
    if (box.width <= width_) return word_.append(box);
    auto from = maths.parts.begin();
    int brackets = 0;
    for (auto at = from; at != maths.parts.end(); ++at) {
      brackets += (at->text == "(" ? 1 : 0) - (at->text == ")" ? 1 : 0);
      const bool after_sign = at != from && (at[-1].text == "=" || at[-1].text == "+" || at[-1].text == "−" ||
                                             at[-1].text == ",");
      if (at->text != " " || !after_sign || brackets > 0) continue;
      word_.append(set_terms({from, at}, style));
      add_words(" ", style);
      from = at + 1;
    }
    word_.append(set_terms({from, maths.parts.end()}, style));
  }

  TypeBox finish() {
    end_word();
    end_line();
    return std::move(page_);
  }

 private:
  /// Some scripts have no spaces.
  void add_characters(std::string_view text, TypeStyle style) {
    while (!text.empty()) {
      const std::size_t length = std::max<std::size_t>(base::first_character(text).length, 1);
      word_.append(set_letters(text.substr(0, length), style));
      end_word();
      text.remove_prefix(length);
    }
  }

  void end_word() {
    if (word_.letters.empty()) return;
    if (line_.width > 0 && line_.width + gap_ + word_.width > width_) end_line();
    line_.place(word_, {line_.width + gap_, 0});
    word_ = {};
    gap_ = 0;
  }

  void end_line() {
    // An empty line parts paragraphs, and needs less room than one with words.
    const float least = (line_.letters.empty() ? 0.15F : 0.5F) * size_;
    // A script may reach into the room between lines; a fraction needs more.
    const float slack = std::max(leading_ - size_, 0.0F) / 2;
    const float middle = std::round(top_ + std::max(line_.above - slack, least));
    page_.place(line_, {0, middle});
    top_ = middle + std::max(line_.below - slack, least) + leading_ - size_;
    line_ = {};
    gap_ = 0;
  }

  float width_;
  float size_;
  float leading_;
  float gap_ = 0;
  float top_ = 0;
  TypeBox word_, line_, page_;
};

}  // namespace

void TypeBox::place(const TypeBox& other, glm::vec2 at) {
  for (Letters each : other.letters) {
    each.at += at;
    letters.push_back(std::move(each));
  }
  for (const Rule& each : other.rules) rules.push_back({each.from + at, each.to + at});
  width = std::max(width, at.x + other.width);
  above = std::max(above, other.above - at.y);
  below = std::max(below, other.below + at.y);
}

RichText::RichText(std::string_view markup, Font font, float width) {
  Fonts& fonts = Context::current().fonts;
  fonts.want(markup);
  const WithFont with(font);
  const float size = ImGui::GetFontSize();
  LineSetter setter(std::max(width, size), size, std::round(size * (font == Font::title ? 1.05F : 1.2F)));
  for (const scene::Phrase& phrase : scene::read_markup(markup)) {
    const TypeStyle style{phrase.bold ? fonts.bold : ImGui::GetFont(), size};
    switch (phrase.kind) {
      case scene::Phrase::Kind::words: setter.add_words(phrase.text, style); break;
      case scene::Phrase::Kind::code: setter.add_code(phrase.text, {fonts.mono, size}); break;
      case scene::Phrase::Kind::maths: setter.add_maths(phrase.maths, style); break;
    }
  }
  page_ = setter.finish();
}

void RichText::draw(glm::vec2 corner, Color color) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const TypeBox::Letters& each : page_.letters) {
    const glm::vec2 middle = corner + each.at;
    const int first = list.VtxBuffer.Size;
    list.AddText(each.face, each.size, im(glm::round(middle - glm::vec2(0, each.size / 2))), color,
                 each.text.c_str());
    for (int i = first; each.slant > 0 && i < list.VtxBuffer.Size; ++i)
      list.VtxBuffer[i].pos.x += each.slant * (middle.y + 0.1F * each.size - list.VtxBuffer[i].pos.y);
  }
  for (const TypeBox::Rule& each : page_.rules)
    list.AddLine(im(glm::round(corner + each.from)), im(glm::round(corner + each.to)), color,
                 std::max(px(1.1F), 1.0F));
}

void rich_paragraph(std::string_view markup, Font font, Color color) {
  if (markup.empty()) return;
  const RichText text(markup, font, ImGui::GetContentRegionAvail().x);
  text.draw(vec(ImGui::GetCursorScreenPos()), color != 0 ? color : theme().text);
  ImGui::Dummy(im(text.size()));
  name_item(scene::without_markup(markup));
}

}  // namespace phasebox::ui
