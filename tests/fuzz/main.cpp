// fuzz TARGET [RUNS [SEED]]: damages valid texts at random and feeds them to a reader. The same seed gives
// the same texts. The one being read is in fuzz-TARGET.txt, so it is still there after a crash or a hang.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>

#include "base/text.hpp"
#include "fuzz/targets.hpp"

namespace phasebox::fuzz {
namespace {

constexpr std::string_view fragments =
    "[|]|[[|]]|{|}|(|)|\"|'|\"\"\"|'''|\\|\\\n|\\u|#|=|,|;|.|\n|\r|\t| |“|”|’|−|\u00A0|\uFEFF|²|π|é|振|```|"
    "+|-|*|/"
    "|^|^2|?|:|<|==|&&|0|1|-1|2,5|.5|1e308|1e-320|nan|inf|0x1f|1_0|9223372036854775808|true|\"\"|[]|{}|"
    "1979-05-27|07:32:00|x|v|h|t|k|a(|f(|min(|pi|p1.x|_0|name|lane|view|slide";

class Mutator {
 public:
  explicit Mutator(std::uint64_t seed) : random_(seed) {
    for (std::string_view rest = fragments; !rest.empty();) {
      fragments_.push_back(rest.substr(0, rest.find('|')));
      rest.remove_prefix(std::min(fragments_.back().size() + 1, rest.size()));
    }
  }

  std::size_t below(std::size_t count) { return random_() % count; }

  std::string damaged(const std::vector<std::string>& samples) {
    std::string text = samples[below(samples.size())];
    do {
      damage(text, samples[below(samples.size())]);
    } while (below(2) == 0);
    return text.substr(0, 10'000);
  }

 private:
  void damage(std::string& text, const std::string& other) {
    const std::size_t at = below(text.size() + 1);
    const std::string_view fragment = fragments_[below(fragments_.size())];
    std::string piece;
    switch (below(10)) {
      case 0: text.erase(at, 1 + below(12)); break;
      case 1: text.insert(at, fragment); break;
      case 2: text.replace(at, text.find_first_of(" ,]\n", at) - at, fragment); break;
      case 3: text.insert(at, other.substr(below(other.size() + 1), below(60))); break;
      case 4: text.replace(at, 1, 1, static_cast<char>(below(256))); break;
      case 5:
        base::append_character(piece, static_cast<char32_t>(below(0x4000)));
        text.insert(at, piece);
        break;
      case 6:
        for (std::size_t count = below(below(200) + 1); count > 0; --count) text.insert(at, fragment);
        break;
      case 7:
      case 8:  // Another number, which mostly leaves the text valid.
        if (const std::size_t digit = text.find_first_of("0123456789", at); digit != std::string::npos)
          text.replace(digit, 1,
                       std::to_string(below(10)) +
                           (below(3) == 0 ? "e" + std::to_string(static_cast<int>(below(41)) - 20) : ""));
        break;
      default: text += '\n' + other.substr(other.find('\n', below(other.size() + 1)) + 1);
    }
  }

  std::mt19937_64 random_;
  std::vector<std::string_view> fragments_;
};

int run(Target target, std::uint64_t runs, std::uint64_t seed) {
  const std::string witness = "fuzz-" + std::string(target.name) + ".txt";
  const auto accepts = [&](const std::string& text) {
    std::remove(witness.c_str());  // Writing over a file would wait for the disk.
    std::ofstream(witness, std::ios::binary) << text;
    return target.accepts(text);
  };
  for (const std::string& sample : target.samples) {
    if (!accepts(sample)) throw std::logic_error("a sample is refused");
  }
  Mutator mutator(seed);
  const std::size_t originals = target.samples.size();
  std::size_t accepted = 0;
  for (std::uint64_t i = 0; i < runs; ++i) {
    std::string text = mutator.damaged(target.samples);
    if (!accepts(text)) continue;
    ++accepted;
    // Survivors breed, which reaches texts far from the samples.
    target.samples.resize(2 * originals, target.samples.front());
    if (text.size() < 2000) target.samples[originals + mutator.below(originals)] = std::move(text);
  }
  std::remove(witness.c_str());
  std::printf("%zu texts accepted, %zu refused\n", accepted, static_cast<std::size_t>(runs) - accepted);
  return 0;
}

}  // namespace
}  // namespace phasebox::fuzz

int main(int argc, char** argv) try {
  const auto number = [&](int index, std::uint64_t fallback) {
    return index < argc ? std::strtoull(argv[index], nullptr, 10) : fallback;
  };
  for (const phasebox::fuzz::Target& target : phasebox::fuzz::targets()) {
    if (argc > 1 && target.name == argv[1]) return phasebox::fuzz::run(target, number(2, 5000), number(3, 1));
  }
  std::fputs("usage: fuzz scene|run|sweep|equations|expression|method|table [RUNS [SEED]]\n", stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fault: %s; the text is in fuzz-%s.txt\n", error.what(), argv[1]);
  return 1;
}
