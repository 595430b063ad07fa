#include "ui/editor/open_document.hpp"

#include <algorithm>

#include "scene/edit/state.hpp"
#include "sim/open.hpp"

namespace phasebox::ui {
namespace {

/// Runs `work`, and turns whatever it throws into a sentence. A line of the file means nothing in the window.
template <class Work>
OpenDocument::Refusal attempt(Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const scene::Error& error) {
    return error.problems().front().message;
  } catch (const std::exception& error) {
    return error.what();
  }
}

scene::Document read(std::string text, const scene::Document& like) {
  return sim::checked_document(std::move(text), like.file());
}

scene::Document edited(const scene::Document& document, scene::Draft draft, const OpenDocument::Edit& edit) {
  edit(draft);
  if (draft.text() == document.text()) return document;
  scene::Document result = read(draft.text(), document);

  const auto& particles = result.scene().particles;
  if (std::none_of(particles.begin(), particles.end(),
                   [](const auto& p) { return p.exact_position.has_value(); })) {
    return result;
  }
  scene::ParameterValues values;
  for (const scene::Parameter& parameter : result.scene().parameters)
    values[parameter.name] = parameter.value;
  scene::drop_stale_solutions(draft, document.scene_with(values), result.scene());
  return draft.text() == result.text() ? result : read(draft.text(), document);
}

}  // namespace

OpenDocument::Revision::Revision(std::string name, std::string_view before, std::string_view after)
    : label(std::move(name)) {
  while (offset < std::min(before.size(), after.size()) && before[offset] == after[offset]) ++offset;
  before.remove_prefix(offset);
  after.remove_prefix(offset);
  while (!before.empty() && after.ends_with(before.back())) {
    before.remove_suffix(1);
    after.remove_suffix(1);
  }
  removed = before;
  inserted = after;
}

std::string OpenDocument::Revision::undone(std::string text) const {
  return std::move(text.replace(offset, inserted.size(), removed));
}

OpenDocument::OpenDocument(scene::Document document, std::optional<std::filesystem::path> path, Send send)
    : document_(std::move(document)),
      source_(scene::Draft(document_->text())),
      path_(std::move(path)),
      send_(std::move(send)),
      saved_text_(document_->text()) {}

void OpenDocument::open(const scene::Document& document, std::optional<std::filesystem::path> path) {
  take(document);
  path_ = std::move(path);
  saved_text_ = document.text();
  undo_.clear();
  redo_.clear();
  end_gesture();
  ++opening_;
}

void OpenDocument::begin_frame() {
  document_.begin_frame();
  source_.begin_frame();
}

void OpenDocument::take(const scene::Document& next) {
  document_.replace(next);
  source_.replace(scene::Draft(next.text()));
  ++version_;
}

void OpenDocument::become(const scene::Document& next) {
  send_(sim::EditScene{next});
  take(next);
}

OpenDocument::Refusal OpenDocument::apply(const std::string& label, const Edit& edit) {
  end_gesture();
  Refusal refusal = apply_gesture(label, edit);
  end_gesture();
  return refusal;
}

OpenDocument::Refusal OpenDocument::apply_gesture(const std::string& label, const Edit& edit) {
  return attempt([&] {
    const scene::Document next = edited(*document_, *source_, edit);
    std::string before = document_->text();
    if (next.text() == before) return;
    become(next);

    if (in_gesture_ && undo_.back().label == label) {
      before = undo_.back().undone(std::move(before));
      undo_.pop_back();
    }
    // A drag that ends where it began leaves nothing to undo.
    in_gesture_ = before != next.text();
    if (in_gesture_) undo_.emplace_back(label, before, next.text());
    redo_.clear();
  });
}

void OpenDocument::add_entry(const std::string& label, std::function<void()> side_effect) {
  end_gesture();
  undo_.emplace_back(label, "", "").side_effect = std::move(side_effect);
  redo_.clear();
}

void OpenDocument::forget_side_effects() {
  for (std::vector<Revision>* history : {&undo_, &redo_}) {
    std::erase_if(*history, [](const Revision& entry) { return entry.removed == entry.inserted; });
    for (Revision& entry : *history) entry.side_effect = nullptr;
  }
}

OpenDocument::Refusal OpenDocument::check(const Edit& edit) const {
  return attempt([&] { edited(*document_, *source_, edit); });
}

std::optional<std::string> OpenDocument::undo_label() const {
  return undo_.empty() ? std::nullopt : std::optional(undo_.back().label);
}

std::optional<std::string> OpenDocument::redo_label() const {
  return redo_.empty() ? std::nullopt : std::optional(redo_.back().label);
}

OpenDocument::Refusal OpenDocument::travel(std::vector<Revision>& from, std::vector<Revision>& to) {
  end_gesture();
  if (from.empty()) return std::nullopt;
  return attempt([&] {
    const Revision& entry = from.back();
    if (entry.removed != entry.inserted) become(read(entry.undone(document_->text()), *document_));
    if (entry.side_effect) entry.side_effect();
    to.push_back(std::move(from.back()));
    from.pop_back();
    std::swap(to.back().removed, to.back().inserted);
  });
}

OpenDocument::Refusal OpenDocument::undo() { return travel(undo_, redo_); }

OpenDocument::Refusal OpenDocument::redo() { return travel(redo_, undo_); }

void OpenDocument::mark_saved(std::filesystem::path path, const scene::Document& written) {
  // The next undo or redo still leads where it did.
  for (std::vector<Revision>* history : {&undo_, &redo_}) {
    if (history->empty()) continue;
    Revision& next = history->back();
    Revision widened(next.label, next.undone(document_->text()), written.text());
    widened.side_effect = next.side_effect;
    next = std::move(widened);
  }
  end_gesture();
  take(written);
  path_ = std::move(path);
  saved_text_ = written.text();
}

void OpenDocument::mark_unimportant() {
  saved_text_ = document_->text();
  ++version_;
}

void OpenDocument::mark_unsaved() {
  saved_text_.reset();
  ++version_;
}

}  // namespace phasebox::ui
