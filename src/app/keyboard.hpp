#pragma once

struct SDL_Keysym;

namespace phasebox::app {

/// Dear ImGui names a punctuation key by its place on an American keyboard, where a German one has "+" at
/// "]". This rewrites a key so that it is named by what is printed on it.
void name_by_legend(SDL_Keysym& key);

}  // namespace phasebox::app
