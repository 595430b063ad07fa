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
    "nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω "
    "vartheta ϑ varrho ϱ ell ℓ hbar ℏ ";
constexpr std::string_view maths_signs =
    "Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω cdot · times × pm ± le ≤ leq ≤ "
    "ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ∼ propto ∝ to → leftarrow ← rightarrow → infty ∞ partial ∂ nabla ∇ "
    "int ∫ sum ∑ dots … ldots … cdots ⋯ sin sin cos cos tan tan exp exp log log ln ln min min max max "
    "in ∈ notin ∉ subset ⊂ subseteq ⊆ cup ∪ cap ∩ setminus ∖ emptyset ∅ forall ∀ exists ∃ mp ∓ div ÷ circ ∘ "
    "ll ≪ gg ≫ lt < gt > equiv ≡ simeq ≃ cong ≅ perp ⊥ top ⊤ parallel ∥ mid | otimes ⊗ oplus ⊕ wedge ∧ ast ∗ "
    "Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ implies ⇒ iff ⇔ mapsto ↦ langle ⟨ rangle ⟩ lvert | rvert | "
    "vert | "
    "lVert ‖ rVert ‖ Vert ‖ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ prod ∏ oint ∮ vdots ⋮ ddots ⋱ prime ′ Re Re Im "
    "Im "
    "lim lim sup sup inf inf det det arg arg sinh sinh cosh cosh tanh tanh arcsin arcsin arccos arccos "
    "arctan arctan quad \u2003 qquad \u2003\u2003 ";
constexpr std::string_view maths_accents =
    "dot ˙ ddot ¨ hat ˆ bar ¯ tilde ˜ vec → overline ¯ widehat ˆ widetilde ˜ ";
constexpr std::string_view combining_forms = "˙ \u0307 ¨ \u0308 ˆ \u0302 ¯ \u0304 ˜ \u0303 → \u20D7 ";
/// What each command does to its argument, by the name of the plainest that does it.
constexpr std::string_view maths_commands =
    "frac frac dfrac frac tfrac frac sqrt sqrt mathrm mathrm operatorname mathrm mathsf mathrm mathtt mathrm "
    "mathbf mathbf boldsymbol bm bm bm mathit mathit mathcal mathcal mathscr mathcal mathbb mathbb text text "
    "textrm text mbox text begin begin end end left size right size big size Big size bigl size bigr size "
    "Bigl size Bigr size displaystyle size limits size ";
constexpr auto environments =
    std::to_array<std::string_view>({"matrix", "pmatrix", "bmatrix", "vmatrix", "cases", "aligned", "array"});
/// The fonts have these capitals in a double-struck form, and these in a script one.
constexpr std::string_view double_struck = "C ℂ H ℍ N ℕ P ℙ Q ℚ R ℝ Z ℤ ";
constexpr std::string_view script_forms = "B ℬ E ℰ F ℱ H ℋ I ℐ L ℒ M ℳ R ℛ ";
constexpr std::string_view raised_forms = "0 ⁰ 1 ¹ 2 ² 3 ³ 4 ⁴ 5 ⁵ 6 ⁶ 7 ⁷ 8 ⁸ 9 ⁹ + ⁺ − ⁻ n ⁿ ";
constexpr std::string_view lowered_forms = "0 ₀ 1 ₁ 2 ₂ 3 ₃ 4 ₄ 5 ₅ 6 ₆ 7 ₇ 8 ₈ 9 ₉ + ₊ − ₋ n ₙ ";

std::string_view take_character(std::string_view& text) {
  const std::string_view taken = text.substr(0, std::max<std::size_t>(base::first_character(text).length, 1));
  text.remove_prefix(taken.size());
  return taken;
}

/// With each of its letters changed by `change`.
template <class Change>
Maths with_letters(Maths maths, const Change& change) {
  if (maths.kind == Maths::Kind::letters) return change(maths.text);
  for (Maths& part : maths.parts) part = with_letters(std::move(part), change);
  return maths;
}

Maths in_face(std::string_view face, Maths maths) {
  using Kind = Maths::Kind;
  if (face == "mathit") return maths;
  if (face == "bm") return {Kind::bold, "", {std::move(maths)}};
  if (face == "mathbf") return in_face("bm", in_face("mathrm", std::move(maths)));
  return with_letters(std::move(maths), [face](const std::string& letter) -> Maths {
    if (face == "mathrm") return {Kind::upright, letter};
    Maths set{Kind::upright, letter};
    if (const auto form = paired_with(face == "mathbb" ? double_struck : script_forms, letter)) {
      set.text = *form;
    } else if (face == "mathcal") {
      set.kind = Kind::script;
    } else {
      return in_face("bm", std::move(set));  // Blackboard bold began as a way to write bold with chalk.
    }
    return set;
  });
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
    if (take('\n') || take('~')) return {Kind::upright, " "};
    if (take('\'')) return {Kind::upright, "′"};
    if (take('*')) return {Kind::upright, "·"};
    const char32_t code = base::first_character(rest_).code;
    // TOML has made a tab of the \t in a word that it did not know.
    if (take('\t')) return {Kind::unknown, "\\t" + take_all(base::is_letter)};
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

  std::string braced_text() {
    if (!take('{')) return {};
    const std::string text = take_all([](char32_t c) { return c != '}'; });
    take('}');
    return text;
  }

  /// TOML leaves only one backslash of the two that end a row, unless they were doubled.
  bool take_row_end() {
    const bool there = rest_.starts_with("\\\\") || rest_.starts_with("\\ ");
    if (there) rest_.remove_prefix(2);
    return there;
  }

  Maths environment(int depth) {
    Maths whole{Kind::matrix, braced_text(), {{Kind::row, "", {Maths{}}}}};
    if (std::ranges::count(environments, whole.text) == 0)
      return {Kind::unknown, "\\begin{" + whole.text + "}"};
    if (whole.text == "array") braced_text();
    while (!rest_.empty() && !rest_.starts_with("\\end{")) {
      std::vector<Maths>& cells = whole.parts.back().parts;
      if (take('&')) {
        cells.emplace_back();
      } else if (take_row_end()) {
        whole.parts.push_back({Kind::row, "", {Maths{}}});
      } else if (!cells.back().parts.empty() || !(take(' ') || take('\n'))) {
        cells.back().parts.push_back(term(depth));
      }
    }
    if (rest_.empty())
      return {Kind::row, "", {whole, {Kind::unknown, "\\begin{" + whole.text + "} without its \\end"}}};
    rest_.remove_prefix(4);
    braced_text();
    for (Maths& line : whole.parts) {
      for (Maths& cell : line.parts) {
        while (!cell.parts.empty() && base::trim(cell.parts.back().text).empty() &&
               cell.parts.back().parts.empty())
          cell.parts.pop_back();
      }
    }
    if (whole.parts.size() > 1 && whole.parts.back().parts.size() == 1 &&
        whole.parts.back().parts[0].parts.empty())
      whole.parts.pop_back();
    return whole;
  }

  Maths command(int depth) {
    const std::string word = take_all(base::is_letter);
    if (word.empty() && take('!')) return {};
    if (word.empty())
      return {Kind::upright, take(',') || take(';') || take(':') ? " "
                             : take('|')                         ? "‖"
                                                                 : std::string(take_character(rest_))};
    if (const auto accent = paired_with(maths_accents, word))
      return {Kind::accent, std::string(*accent), {argument(depth)}};
    if (const auto does = paired_with(maths_commands, word)) {
      if (does == "frac") return {Kind::fraction, "", {argument(depth), argument(depth)}};
      if (does == "sqrt") return {Kind::root, "", {argument(depth)}};
      if (does == "text") return {Kind::upright, braced_text()};
      if (does == "begin") return environment(depth);
      if (does == "end") return {Kind::unknown, "\\end{" + braced_text() + "}"};
      if (does != "size") return in_face(*does, argument(depth));
      take('.');
      return {};
    }
    const auto letter = paired_with(small_greek, word);
    const auto sign = paired_with(maths_signs, word);
    // The space in "\Delta t" only ends the word.
    const bool greek = letter || (sign && word[0] <= 'Z');
    if (greek && rest_.size() > 1 && base::is_letter(rest_[1])) take(' ');
    if (letter) return {Kind::letters, std::string(*letter)};
    return sign ? Maths{Kind::upright, std::string(*sign)} : Maths{Kind::unknown, '\\' + word};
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
    case Maths::Kind::matrix: {
      std::vector<std::string> rows;
      for (const Maths& row : maths.parts) {
        std::vector<std::string> cells(row.parts.size());
        std::ranges::transform(row.parts, cells.begin(), one_line);
        rows.push_back(base::join(cells, ", "));
      }
      return '[' + base::join(rows, "; ") + ']';
    }
    default: break;
  }
  std::string text = maths.text;
  for (const Maths& part : maths.parts) text += one_line(part);
  return text;
}

void list_unknown(const Maths& maths, std::vector<std::string>& found) {
  if (maths.kind == Maths::Kind::unknown) found.push_back(maths.text);
  for (const Maths& part : maths.parts) list_unknown(part, found);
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
    } else if (text.starts_with("$$") && text.find("$$", 3) != nowhere) {
      end = text.find("$$", 3) + 1;
      phrases.push_back(
          {Phrase::Kind::maths, bold, "", MathsReader(base::trim(text.substr(2, end - 3))).row(0)});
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

std::vector<std::string> undrawable_in(std::string_view text) {
  std::vector<std::string> found;
  for (const Phrase& phrase : read_markup(text)) list_unknown(phrase.maths, found);
  return found;
}

bool is_maths_word(std::string_view word) {
  return paired_with(maths_commands, word) || paired_with(small_greek, word) ||
         paired_with(maths_signs, word) || paired_with(maths_accents, word);
}

}  // namespace phasebox::scene
