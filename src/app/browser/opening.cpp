#include "app/browser/opening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/file.hpp"
#include "base/text.hpp"
#include "scene/limits.hpp"
#include "sim/open.hpp"

namespace phasebox::app {
namespace {

scene::Document builtin_of(const share::Link& link) {
  const std::string name = link.builtin.value_or("spiral");
  const std::vector<std::string> names = sim::builtin_scene_names();
  if (std::ranges::count(names, base::lowercase(name)) > 0) return sim::open_builtin(name);
  throw share::BadLink("This link names no built-in scene: there is no " + base::in_quotes(name) +
                       base::suggestion(name, names));
}

/// A lecture finds its guests beside itself, so they go into a folder of the page's own file system.
scene::Document document_of(const share::Link& link, bool from_a_stranger) {
  const std::string folder =
      link.guests.empty() ? "" : fmt::format("link-{:x}/", std::hash<std::string>()(fragment_of(link)));
  const auto read = [&](const std::string& text, const std::string& name) {
    scene::Document document = sim::checked_document(text, folder + name);
    if (from_a_stranger) share::check_size(document.scene());
    return document;
  };
  for (const share::Guest& guest : link.guests) {
    std::filesystem::create_directory(folder);
    base::write_file(folder + guest.name, read(guest.text, guest.name).text());
  }
  return read(*link.text, "shared");
}

}  // namespace

Opening read_opening(std::string_view address, std::string_view own) {
  share::Link link = share::read_fragment(address);
  const bool from_address = link.text || link.builtin;
  if (!from_address) {
    address.remove_prefix(address.starts_with('#') ? 1 : 0);
    link = share::read_fragment(fmt::format("{}&{}", own, address), scene::limits::file_bytes);
  }
  try {
    return {link.text ? document_of(link, from_address) : builtin_of(link), link};
  } catch (const scene::Error& error) {
    const scene::Problem& first = error.problems().front();
    throw share::BadLink(
        fmt::format("This link's scene cannot be opened. Line {}: {}", first.line, first.message));
  }
}

}  // namespace phasebox::app
