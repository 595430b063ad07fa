#pragma once

// The method editor's forms for a method that is a table of numbers. Each returns true if it changed the
// draft.

#include "ui/lab/method_draft.hpp"

namespace phasebox::ui {

bool draw_tableau(MethodDraft& draft, const DraftCheck& check);

/// With the starter, and a picture of the roots beside the unit circle.
bool draw_multistep(MethodDraft& draft, const DraftCheck& check, const scene::Scene& scene);

}  // namespace phasebox::ui
