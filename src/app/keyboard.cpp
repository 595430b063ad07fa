#include "app/keyboard.hpp"

#include <SDL_keyboard.h>

namespace phasebox::app {

void name_by_legend(SDL_Keysym& key) {
  if (key.sym == SDLK_PLUS || key.sym == SDLK_EQUALS) {
    key.scancode = SDL_SCANCODE_EQUALS;
  } else if (key.sym == SDLK_MINUS) {
    key.scancode = SDL_SCANCODE_MINUS;
  } else if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0) {
    // On a French keyboard the digits need Shift, but Ctrl+0 should not.
    key.sym = key.scancode == SDL_SCANCODE_0 ? SDLK_0 : SDLK_1 + (key.scancode - SDL_SCANCODE_1);
  } else if (key.scancode >= SDL_SCANCODE_MINUS && key.scancode <= SDL_SCANCODE_SLASH) {
    key.scancode = SDL_SCANCODE_UNKNOWN;
  }
}

}  // namespace phasebox::app
