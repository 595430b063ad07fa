#pragma once

// The marks in a lesson's words: **bold**, `code` and $maths$. A mark that is never closed is plain text, so
// no text is ever refused.

#include <string>
#include <string_view>
#include <vector>

namespace phasebox::scene {

struct Maths {
  enum class Kind {
    row,       ///< `parts`, one after another.
    letters,   ///< `text`, slanted as a variable's name is.
    upright,   ///< `text`: digits, signs, a function's name.
    power,     ///< One part, raised beside what stands before it.
    index,     ///< Likewise, lowered.
    root,      ///< One part.
    accent,    ///< One part, under the sign `text`.
    fraction,  ///< Two parts.
    bold,      ///< One part.
    script,    ///< `text`, a capital as \mathcal gives it.
    matrix,    ///< Each part is a row of cells. `text` is its environment, such as "pmatrix".
    unknown    ///< `text`, shown as it was typed.
  };

  Kind kind = Kind::row;
  std::string text;
  std::vector<Maths> parts;
};

struct Phrase {
  enum class Kind { words, code, maths };

  Kind kind = Kind::words;
  bool bold = false;
  std::string text;  ///< Of words or code.
  Maths maths;
};

std::vector<Phrase> read_markup(std::string_view text);

/// The same on one line and in one face, for a label or a tooltip: `$\frac{h^2}{2}$` gives `h²/2`.
std::string without_markup(std::string_view text);

/// What the text's maths has that cannot be drawn, as it is typed there: `\underbrace`.
std::vector<std::string> undrawable_in(std::string_view text);

/// Whether a backslash and this word mean something between dollars, as `theta` and `frac` do.
bool is_maths_word(std::string_view word);

}  // namespace phasebox::scene
