#pragma once

// A method of one's own as it is being typed. Nothing here needs a window.

#include <optional>
#include <string>
#include <vector>

#include "integrators/method.hpp"
#include "scene/document.hpp"
#include "scene/edit/draft.hpp"

namespace phasebox::ui {

struct MethodDraft {
  std::string name;
  std::string step;  ///< A typed method's lines.
  /// A tableau's rows of a, then b; or a multistep method's alpha and beta. Empty for a typed method.
  std::vector<std::vector<std::string>> cells;
  std::string
      start;  ///< A typed method's lines that come before its first step, or a multistep method's starter.

  bool is_tableau() const { return !cells.empty() && start.empty(); }
  bool is_multistep() const { return !cells.empty() && !start.empty(); }
  std::size_t stages() const { return cells.size() - 1; }
  void set_stages(std::size_t count);

  bool operator==(const MethodDraft&) const = default;
};

/// Drafts as a flat list of texts, for the safety copy, and back.
std::vector<std::string> texts_of(const std::vector<MethodDraft>& drafts);
std::vector<MethodDraft> drafts_in(const std::vector<std::string>& texts);

struct MethodTemplate {
  std::string title;
  MethodDraft draft;
};

/// Those that can run this scene, with names that it does not use yet.
std::vector<MethodTemplate> method_templates(const scene::Scene& scene);

/// The document's own methods, as its text spells them.
std::vector<MethodDraft> own_methods(const scene::Document& document);

struct DraftCheck {
  std::optional<integrators::Method> method;  ///< If there is no mistake.
  std::string mistake;
  bool in_start = false;   ///< The mistake is in MethodDraft::start, and not in the step.
  std::size_t offset = 0;  ///< In that text, as is the length.
  std::size_t length = 0;
  std::optional<std::pair<std::size_t, std::size_t>> cell;
};

DraftCheck check_draft(const MethodDraft& draft, const scene::Scene& scene);

/// Where the scene's file has the method of this name.
std::optional<scene::Path> path_of_method(const scene::Scene& scene, std::string_view name);

/// The document's text with the method added, or changed if `replaces`.
std::string text_with_method(const scene::Document& document, const MethodDraft& draft, bool replaces);

}  // namespace phasebox::ui
