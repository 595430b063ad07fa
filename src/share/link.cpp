#include "share/link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/number.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "scene/edit/draft.hpp"
#include "scene/limits.hpp"
#include "scene/mystery.hpp"
#include "scene/particles.hpp"
#include "share/packing.hpp"
#include "sim/lecture.hpp"
#include "sim/open.hpp"

namespace phasebox::share {
namespace {

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= scene::limits::name_bytes && !name.starts_with('.') &&
         name.find_first_of("/\\") == std::string_view::npos && name == base::printable(name);
}

bool names_builtin(const scene::Document& lecture, const std::string& named) {
  return sim::path_or_name_from(lecture, named) == named && !std::filesystem::exists(base::to_path(named)) &&
         std::ranges::count(sim::builtin_scene_names(), named) > 0;
}

/// The file's own name if that will do. The folders on the way to it are nobody else's business.
std::string name_for(const std::string& named, const std::vector<Guest>& taken) {
  std::string name = base::to_utf8(base::to_path(named).stem()) + ".toml";
  for (int number = 1; !is_plain_name(name) || std::ranges::count(taken, name, &Guest::name) > 0; ++number)
    name = fmt::format("scene-{}.toml", number);
  return name;
}

/// Undoes what mail and chat programs do to a long address: `%3D` for `=`, and breaks in its lines.
std::string as_written(std::string_view fragment) {
  std::string text;
  for (; !fragment.empty(); fragment.remove_prefix(1)) {
    auto byte = static_cast<unsigned char>(fragment[0]);
    if (const char* digits = fragment.data() + 1;
        byte == '%' && fragment.size() > 2 && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2)
      fragment.remove_prefix(2);
    if (byte > ' ') text += static_cast<char>(byte);
  }
  return text;
}

Guest read_guest(std::string_view value, std::size_t& room) {
  const std::size_t dot = std::min(value.find('.'), value.size());
  Guest guest{unpacked(value.substr(0, dot), room)};
  guest.text = unpacked(value.substr(std::min(dot + 1, value.size())), room);
  if (!is_plain_name(guest.name))
    throw BadLink("This link is damaged: " + base::in_quotes(guest.name) + " cannot be a scene's name.");
  return guest;
}

std::size_t read_slide(std::string_view value) {
  std::size_t slide = 0;
  const char* const end = std::to_address(value.end());
  if (std::from_chars(std::to_address(value.begin()), end, slide).ptr != end || slide == 0)
    throw BadLink("This link asks for slide " + base::in_quotes(value) + "; slides count from 1.");
  return slide;
}

}  // namespace

Link link_to(const scene::Document& document) {
  Link link;
  scene::Draft draft(scene::sealed_text(document));
  const scene::Scene& scene = document.scene();
  std::map<std::string, std::string> names;
  for (std::size_t i = 0; i < scene.slides.size(); ++i) {
    const std::string& named = scene.slides[i].scene;
    if (named.empty()) continue;
    sim::guest_of(document, i);
    if (names_builtin(document, named)) continue;
    const auto [entry, is_new] = names.try_emplace(named, name_for(named, link.guests));
    if (is_new)
      link.guests.push_back(
          {entry->second, scene::sealed_text(sim::open_scene(sim::path_or_name_from(document, named)))});
    if (entry->second != named) draft.set({"slide", i, "scene"}, scene::Value::text(entry->second));
  }
  if (!scene.next.empty() && !names_builtin(document, scene.next)) draft.remove({"next"});
  link.text = draft.text();
  return link;
}

void check_size(const scene::Scene& scene) {
  std::size_t lanes = scene.lanes.size();
  for (const scene::Slide& slide : scene.slides) lanes = std::max(lanes, slide.lanes.size());
  if (const std::size_t particles = scene::particle_count(scene) * lanes; particles > most_link_particles) {
    throw BadLink(
        fmt::format("This scene is too large for a link: its lanes have {} particles, and the limit "
                    "is {}. It can be sent as a file.",
                    base::format_count(particles), base::format_count(most_link_particles)));
  }
}

void check_size(const Link& link) { read_fragment(fragment_of(link)); }

std::string fragment_of(const Link& link) {
  std::string fragment =
      link.text ? "#scene=" + packed(*link.text) : "#open=" + link.builtin.value_or("spiral");
  for (const Guest& guest : link.guests) fragment += "&with=" + packed(guest.name) + "." + packed(guest.text);
  if (link.slide) fragment += fmt::format("&slide={}", *link.slide);
  if (link.embed) fragment += "&embed";
  if (link.dark) fragment += *link.dark ? "&theme=dark" : "&theme=light";
  return fragment;
}

Link read_fragment(std::string_view fragment, std::size_t most_bytes) {
  Link link;
  const std::string text = as_written(fragment.substr(fragment.starts_with('#') ? 1 : 0));
  for (std::size_t from = 0, to = 0; from < text.size(); from = to + 1) {
    to = std::min(text.find('&', from), text.size());
    const std::string_view part = std::string_view(text).substr(from, to - from);
    const std::string_view key = part.substr(0, part.find('='));
    const std::string_view value = part.substr(std::min(key.size() + 1, part.size()));
    if (key == "open") link.builtin = value;
    if (key == "scene") link.text = unpacked(value, most_bytes);
    if (key == "with") link.guests.push_back(read_guest(value, most_bytes));
    if (key == "slide") link.slide = read_slide(value);
    if (key == "embed") link.embed = true;
    if (key == "theme") link.dark = base::lowercase(value) != "light";
    if (link.guests.size() > scene::limits::tables) throw BadLink("This link holds too many scenes.");
  }
  return link;
}

std::string address_of(const Link& link, std::string_view site) {
  site = base::trim(site.substr(0, site.find('#')));
  const std::string scheme = base::lowercase(site.substr(0, site.find(':') + 1));
  if (!site.empty() && scheme != "https:" && scheme != "http:" && scheme != "file:")
    throw BadLink("The page's address must begin with https://, http:// or file://.");
  std::string address;
  for (const char c : site) {
    const bool ends_an_address = c == ' ' || c == '"' || c == '<' || c == '>' || c == '\n' || c == '\t';
    address += ends_an_address ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  }
  return address + fragment_of(link);
}

}  // namespace phasebox::share
