#include "scene/mystery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace phasebox::scene {
namespace {

constexpr std::string_view seal = "sealed-";

/// Every built-in id fits, so that the length of a seal says nothing.
constexpr std::size_t padded_length = 24;

enum class Way { scramble, unscramble };

/// Each byte's key depends on the bytes before it, or two seals would end alike from where both names end.
std::string turned(std::string bytes, std::uint32_t lock, Way way) {
  std::uint32_t state = lock;
  for (char& byte : bytes) {
    state = (state + 1) * 0x9E3779B1;
    const auto given = static_cast<unsigned char>(byte);
    const auto other = static_cast<unsigned char>(given ^ state >> 24U);
    state ^= way == Way::scramble ? other : given;
    byte = static_cast<char>(other);
  }
  return bytes;
}

std::optional<std::uint32_t> from_hex(std::string_view digits) {
  std::uint32_t value = 0;
  const char* end = &digits.back() + 1;
  return std::from_chars(&digits.front(), end, value, 16).ptr == end ? std::optional(value) : std::nullopt;
}

/// Gives each mystery of a file's or a slide's lanes the text that `spell` has for it.
template <class Spell>
void respell(Draft& draft, const Path& list, const Path& methods, const std::vector<Lane>& lanes,
             const Spell& spell) {
  if (draft.count(list) != lanes.size() || std::ranges::none_of(lanes, &Lane::mystery)) return;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i].mystery || !draft.has(list / i / "method"))
      draft.set(list / i / "method", Value::text(spell(lanes[i])));
  }
  draft.remove(methods);  // The lanes took their method from it, or overrode it.
}

}  // namespace

std::uint32_t lock_of(std::string_view word) {
  const std::string plain = base::lowercase(base::trim(word));
  if (plain.empty()) return 0;
  std::uint32_t hash = 0x811C9DC5;  // FNV-1a, which is the same on every platform.
  for (const char byte : plain) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x01000193;
  return std::max(hash, 1U);
}

bool reveal(Lane& lane, std::string_view word) {
  if (lane.mystery && lane.lock != 0 && lane.lock != lock_of(word)) return false;
  lane.mystery = false;
  lane.lock = 0;
  return true;
}

std::string method_in_file(const Lane& lane) {
  if (!lane.mystery) return lane.method;
  std::string padded = lane.method;
  padded.resize(std::max(padded.size(), padded_length));
  std::string text = fmt::format("{}{:08x}", seal, lane.lock);
  for (const char byte : turned(padded, lane.lock, Way::scramble))
    text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

std::optional<Lane> unsealed(std::string_view text) {
  if (!text.starts_with(seal) || text.size() < seal.size() + 8 + 2 * padded_length) return std::nullopt;
  const std::optional<std::uint32_t> lock = from_hex(text.substr(seal.size(), 8));
  std::string bytes;
  for (std::size_t at = seal.size() + 8; lock && at < text.size(); at += 2) {
    const std::optional<std::uint32_t> byte = from_hex(text.substr(at, 2));
    if (!byte) return std::nullopt;
    bytes += static_cast<char>(*byte);
  }
  if (!lock) return std::nullopt;
  Lane lane{.method = turned(bytes, *lock, Way::unscramble), .mystery = true, .lock = *lock};
  lane.method.erase(lane.method.find_last_not_of('\0') + 1);
  return lane;
}

void seal_mysteries(Draft& draft, const Scene& scene) {
  respell(draft, {"lane"}, {"simulation", "methods"}, scene.lanes, method_in_file);
  for (std::size_t i = 0; i < scene.slides.size(); ++i) {
    if (scene.slides[i].answer.empty())
      respell(draft, {"slide", i, "lane"}, {"slide", i, "methods"}, scene.slides[i].lanes, method_in_file);
  }
}

std::string sealed_text(const Document& document) {
  Draft draft(document.text());
  seal_mysteries(draft, document.scene());
  return draft.text();
}

void unseal_mysteries(Draft& draft, const Scene& scene, std::string_view word) {
  const auto spell = [word](Lane lane) { return reveal(lane, word) ? lane.method : method_in_file(lane); };
  respell(draft, {"lane"}, {"simulation", "methods"}, scene.lanes, spell);
  for (std::size_t i = 0; i < scene.slides.size(); ++i)
    respell(draft, {"slide", i, "lane"}, {"slide", i, "methods"}, scene.slides[i].lanes, spell);
}

}  // namespace phasebox::scene
