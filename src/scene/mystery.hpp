#pragma once

// How a file holds a mystery lane's method without spelling it out. The program must be able to run the lane
// for anyone, so this only scrambles the name: whoever reads this source can undo it.

#include <optional>
#include <string>
#include <string_view>

#include "scene/document.hpp"
#include "scene/edit/draft.hpp"

namespace phasebox::scene {

/// Lane::lock for a word, in any letter case; 0 for no word.
std::uint32_t lock_of(std::string_view word);

/// Makes a mystery a plain lane again, if it has no word or has this one. Returns whether it is plain now.
bool reveal(Lane& lane, std::string_view word = {});

/// The lane's `method` as a file has it: its id, or for a mystery "sealed-" and some digits.
std::string method_in_file(const Lane& lane);

/// The mystery lane that such a text stands for, with its method and its lock; none for any other text.
std::optional<Lane> unsealed(std::string_view text);

/// Seals the mysteries that an author has typed with their methods' ids. Those of a slide that has an answer
/// stay, since the answer reveals them.
void seal_mysteries(Draft& draft, const Scene& scene);

/// The document's text after that.
std::string sealed_text(const Document& document);

/// Writes out the methods of those that the word reveals. They stay mysteries.
void unseal_mysteries(Draft& draft, const Scene& scene, std::string_view word);

}  // namespace phasebox::scene
