#include "scene/markup.hpp"

#include <gmock/gmock.h>

#include "scene/drawing.hpp"
#include "scene/loading.hpp"

namespace phasebox::scene {
namespace {

TEST(Markup, MathsReadsAsItIsTyped) {
  for (const auto& [typed, shown] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"($1 + h^2$)", "1 + h²"},
           {R"($x_{n+1} = x_n - \omega\Delta t$)", "xₙ₊₁ = xₙ − ωΔt"},
           {R"($\frac{1 - hk}{2} \le \sqrt{1 + h^2}$)", "(1 − hk)/2 ≤ √(1 + h²)"},
           {R"($10^-12$ and $e^{-kt}$)", "10⁻¹² and e^−kt"},
           {R"($y' = \text{a-b}$)", "y′ = a-b"},
           {R"($\unknown$)", R"(\unknown)"}}) {
    EXPECT_EQ(without_markup(typed), shown);
  }
}

TEST(Markup, WhatIsNotClosedIsPlainText) {
  for (const char* text : {"$5 or $6", "5$ or 6$", "a ** b", "2**3", "it`s", "$", "**", "{k}", "100 % ##1"})
    EXPECT_EQ(without_markup(text), text);
  EXPECT_EQ(without_markup(R"(\$x\$)"), "$x$");
  for (const char* mark : {"{", "^", "\\frac", "\\sqrt{", "\\begin{cases}", "\\mathbf"}) {
    std::string deep = "$x";
    for (int i = 0; i < 5'000; ++i) deep += mark;
    EXPECT_THAT(without_markup(deep + "$"), testing::StartsWith("x"));
  }
}

TEST(Markup, BoldMayHoldCodeAndMaths) {
  const std::vector<Phrase> phrases = read_markup("a **b `c*d` $e$** f");
  std::vector<bool> bold;
  std::ranges::transform(phrases, std::back_inserter(bold), &Phrase::bold);
  EXPECT_THAT(bold, testing::ElementsAre(false, true, true, true, true, false));
  EXPECT_EQ(phrases.at(2).kind, Phrase::Kind::code);
  EXPECT_EQ(phrases.at(4).kind, Phrase::Kind::maths);
}

TEST(Markup, ABackslashInAFileMayBeSingleOrDouble) {
  for (const char* line :
       {R"(about = "$\frac{\theta}{\nu} \alpha$\n")", R"(about = "$\\frac{\\theta}{\\nu} \\alpha$\n")"})
    EXPECT_EQ(load(line).about, "$\\frac{\\theta}{\\nu} \\alpha$\n");
  EXPECT_EQ(load(R"(about = "$5\to")").about, "$5\to");
  EXPECT_EQ(load(R"(about = "\$5")").about, "\\$5");
}

TEST(LiveNumbers, MistakesAreNamed) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"(slide = [{ text = "{=bbo.x}" }])", "did you mean \"bob\""},
           {R"(slide = [{ answer = "{=steps in lane 2}" }])", "no such lane"},
           {R"(about = "{=steps in lane 0}")", "no such lane"},
           {R"(about = "{=1 +}")", "1 +"},
           {R"(drawing = [{ points = ["bobb at step 1"] }])", "did you mean \"bob\""},
           {R"(drawing = [{ points = ["s, 0"] }])", "unknown name \"s\""},
           {R"(slide = [{ choices = ["a", "b"], correct = 3 }])", "from 1"}}) {
    EXPECT_THAT(complaint_about(std::string(text) + "\n[[particle]]\nname = \"bob\""),
                testing::HasSubstr(cause));
  }
}

TEST(Markup, MatricesAndSetsAreReadHoweverTheFileSpellsThem) {
  for (const char* line :
       {R"(about = "$A = \begin{pmatrix} 1 & h \\-h & 1 \end{pmatrix} \in \mathbb{R}^2$")",
        R"(about = '$A = \begin{pmatrix}1 & h\\ -h & 1\\ \end{pmatrix} \in \mathbb R^2$')",
        R"(about = "$$A = \\begin{bmatrix} 1 & h \\\\ -h & 1 \\end{bmatrix} \\in \\mathbb{R}^2$$")"}) {
    EXPECT_EQ(without_markup(load(line).about), "A = [1, h; −h, 1] ∈ ℝ²") << line;
    EXPECT_THAT(undrawable_in(load(line).about), testing::IsEmpty());
  }
  EXPECT_EQ(without_markup(R"($\mathcal{O}(h^2), \mathcal L$)"), "O(h²), ℒ");
}

TEST(Markup, WhatCannotBeDrawnIsNamed) {
  EXPECT_THAT(undrawable_in(load(R"(about = "$\underbrace{x} \fbox{y} \triangle \begin{pmatrix} 1$")").about),
              testing::ElementsAre(R"(\underbrace)", R"(\fbox)", R"(\triangle)",
                                   R"(\begin{pmatrix} without its \end)"));
}

TEST(Markup, AccentsAndUprightLettersAreRead) {
  EXPECT_EQ(without_markup(R"($\ddot{x} = -\mathbf{k} \hat n\|$)"), "x\u0308 = −k n\u0302‖");
}

}  // namespace
}  // namespace phasebox::scene
