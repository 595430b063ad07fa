#include "scene/markup.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.hpp"

namespace phasebox::scene {
namespace {

/// The entry after `word` in a list of pairs, all parted by spaces.
std::optional<std::string_view> paired_with(std::string_view pairs, std::string_view word) {
  while (!pairs.empty()) {
    const std::size_t middle = pairs.find(' ');
    const std::size_t end = pairs.find(' ', middle + 1);
    if (pairs.substr(0, middle) == word) return pairs.substr(middle + 1, end - middle - 1);
    pairs.remove_prefix(end + 1);
  }
  return std::nullopt;
}

constexpr std::string_view small_greek =
    "alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ "
    "nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω ";
constexpr std::string_view maths_signs =
    "Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω cdot · times × pm ± le ≤ leq ≤ "
    "ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ∼ propto ∝ to → leftarrow ← rightarrow → infty ∞ partial ∂ nabla ∇ "
    "int ∫ sum ∑ dots … ldots … cdots ⋯ sin sin cos cos tan tan exp exp log log ln ln min min max max ";
constexpr std::string_view maths_accents = "dot ˙ ddot ¨ hat ˆ bar ¯ tilde ˜ vec → ";
constexpr std::string_view combining_forms = "˙ \u0307 ¨ \u0308 ˆ \u0302 ¯ \u0304 ˜ \u0303 → \u20D7 ";
constexpr std::array<std::string_view, 4> upright_faces{"mathbf", "mathrm", "boldsymbol", "operatorname"};
constexpr std::string_view raised_forms = "0 ⁰ 1 ¹ 2 ² 3 ³ 4 ⁴ 5 ⁵ 6 ⁶ 7 ⁷ 8 ⁸ 9 ⁹ + ⁺ − ⁻ n ⁿ ";
constexpr std::string_view lowered_forms = "0 ₀ 1 ₁ 2 ₂ 3 ₃ 4 ₄ 5 ₅ 6 ₆ 7 ₇ 8 ₈ 9 ₉ + ₊ − ₋ n ₙ ";

std::string_view take_character(std::string_view& text) {
  const std::string_view taken = text.substr(0, std::max<std::size_t>(base::first_character(text).length, 1));
  text.remove_prefix(taken.size());
  return taken;
}

Maths set_upright(Maths maths) {
  if (maths.kind == Maths::Kind::letters) maths.kind = Maths::Kind::upright;
  for (Maths& part : maths.parts) part = set_upright(std::move(part));
  return maths;
}

class MathsReader {
 public:
  explicit MathsReader(std::string_view text) : rest_(text) {}

  Maths row(int depth) {
    Maths whole;
    while (!rest_.empty()) {
      if (depth > 0 && take('}')) break;
      whole.parts.push_back(term(depth));
    }
    return whole;
  }

 private:
  using Kind = Maths::Kind;

  /// Anything nested deeper is too small to read, and is shown as it was typed.
  static constexpr int deepest = 12;

  bool take(char c) {
    const bool there = rest_.starts_with(c);
    if (there) rest_.remove_prefix(1);
    return there;
  }

  std::string take_all(bool (*wanted)(char32_t)) {
    std::string taken;
    while (!rest_.empty() && wanted(static_cast<unsigned char>(rest_[0]))) taken += take_character(rest_);
    return taken;
  }

  Maths term(int depth) {
    if (depth < deepest) {
      if (take('{')) return row(depth + 1);
      if (take('^')) return {Kind::power, "", {script(depth + 1)}};
      if (take('_')) return {Kind::index, "", {script(depth + 1)}};
      if (take('\\')) return command(depth + 1);
    }
    if (take('-')) return {Kind::upright, "−"};
    if (take('\'')) return {Kind::upright, "′"};
    if (take('*')) return {Kind::upright, "·"};
    const char32_t code = base::first_character(rest_).code;
    const bool letter = base::is_letter(code) || (code >= U'α' && code <= U'ω');
    return {letter ? Kind::letters : Kind::upright, std::string(take_character(rest_))};
  }

  /// A whole number needs no braces here: 10^-12.
  Maths script(int depth) {
    const std::string sign = take('-') ? "−" : "";
    const std::string digits = take_all(base::is_digit);
    return {Kind::row, "", {{Kind::upright, sign + digits}, digits.empty() ? term(depth) : Maths{}}};
  }

  Maths argument(int depth) {
    while (take(' ')) continue;
    return term(depth);
  }

  Maths command(int depth) {
    const std::string word = take_all(base::is_letter);
    if (word.empty())
      return {Kind::upright, take(',') || take(';') ? " "
                             : take('|')            ? "‖"
                                                    : std::string(take_character(rest_))};
    if (word == "frac") return {Kind::fraction, "", {argument(depth), argument(depth)}};
    if (word == "sqrt") return {Kind::root, "", {argument(depth)}};
    if (const auto accent = paired_with(maths_accents, word))
      return {Kind::accent, std::string(*accent), {argument(depth)}};
    if (std::ranges::count(upright_faces, word) > 0) return set_upright(argument(depth));
    if (word == "left" || word == "right") return {};
    if (word == "text" && take('{')) {
      Maths words{Kind::upright, take_all([](char32_t c) { return c != '}'; })};
      take('}');
      return words;
    }
    const auto letter = paired_with(small_greek, word);
    const auto sign = paired_with(maths_signs, word);
    // The space in "\Delta t" only ends the word.
    const bool greek = letter || (sign && word[0] <= 'Z');
    if (greek && rest_.size() > 1 && base::is_letter(rest_[1])) take(' ');
    if (letter) return {Kind::letters, std::string(*letter)};
    return {Kind::upright, sign ? std::string(*sign) : '\\' + word};
  }

  std::string_view rest_;
};

/// Where the maths that opens the text closes. As in "$5 or $6", a dollar opens nothing before a space, and
/// closes nothing after one or before a digit.
std::size_t closing_dollar(std::string_view text) {
  const std::size_t end = text.find('$', 1);
  const bool closes = end != std::string_view::npos && end > 1 && text[1] != ' ' && text[end - 1] != ' ' &&
                      (end + 1 == text.size() || !base::is_digit(text[end + 1]));
  return closes ? end : std::string_view::npos;
}

std::string bracketed(const std::string& text) {
  const bool compound =
      text.find_first_of(" +/") != std::string::npos || text.find("−", 1) != std::string::npos;
  return compound ? '(' + text + ')' : text;
}

std::string scripted(const std::string& text, std::string_view forms, char otherwise) {
  std::string small;
  for (std::string_view rest = text; !rest.empty();) {
    const auto form = paired_with(forms, take_character(rest));
    if (!form) return otherwise + bracketed(text);
    small += *form;
  }
  return small;
}

std::string one_line(const Maths& maths) {
  switch (maths.kind) {
    case Maths::Kind::power: return scripted(one_line(maths.parts[0]), raised_forms, '^');
    case Maths::Kind::index: return scripted(one_line(maths.parts[0]), lowered_forms, '_');
    case Maths::Kind::accent:
      return one_line(maths.parts[0]).append(paired_with(combining_forms, maths.text).value_or(""));
    case Maths::Kind::root: return "√" + bracketed(one_line(maths.parts[0]));
    case Maths::Kind::fraction:
      return bracketed(one_line(maths.parts[0])) + '/' + bracketed(one_line(maths.parts[1]));
    default: break;
  }
  std::string text = maths.text;
  for (const Maths& part : maths.parts) text += one_line(part);
  return text;
}

}  // namespace

std::vector<Phrase> read_markup(std::string_view text) {
  constexpr auto nowhere = std::string_view::npos;
  std::vector<Phrase> phrases;
  bool bold = false;
  while (!text.empty()) {
    std::size_t end = nowhere;
    if (text.starts_with("**") && (bold || (text.find("**", 3) != nowhere && text[2] != ' '))) {
      bold = !bold;
      end = 1;
    } else if (text[0] == '$' && closing_dollar(text) != nowhere) {
      end = closing_dollar(text);
      phrases.push_back({Phrase::Kind::maths, bold, "", MathsReader(text.substr(1, end - 1)).row(0)});
    } else if (text[0] == '`' && text.find('`', 1) != nowhere) {
      end = text.find('`', 1);
      phrases.push_back({Phrase::Kind::code, bold, std::string(text.substr(1, end - 1))});
    } else {
      end = text.starts_with("\\$") || text.starts_with("\\*") || text.starts_with("\\`") ? 1 : 0;
      if (phrases.empty() || phrases.back().kind != Phrase::Kind::words || phrases.back().bold != bold)
        phrases.push_back({.bold = bold});
      phrases.back().text += text[end];
    }
    text.remove_prefix(end + 1);
  }
  return phrases;
}

std::string without_markup(std::string_view text) {
  std::string plain;
  for (const Phrase& phrase : read_markup(text)) plain += phrase.text + one_line(phrase.maths);
  return plain;
}

bool is_maths_word(std::string_view word) {
  return word == "frac" || word == "sqrt" || word == "text" || word == "left" || word == "right" ||
         paired_with(small_greek, word) || paired_with(maths_signs, word) ||
         paired_with(maths_accents, word) || std::ranges::count(upright_faces, word) > 0;
}

}  // namespace phasebox::scene
