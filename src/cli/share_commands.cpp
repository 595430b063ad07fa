// The commands that hand a scene to a browser.

#include <ostream>

#include "base/file.hpp"
#include "cli/command.hpp"
#include "share/html.hpp"

namespace phasebox::cli {
namespace {

void print_link(const Arguments& arguments, Host& host) {
  const scene::Document document = sim::open_scene(arguments.scene);
  share::check_size(document.scene());
  share::Link link = share::link_to(document);
  const auto slides = static_cast<int>(document.scene().slides.size());
  if (arguments.has("--slide") && slides == 0) refuse("--slide", "the scene has no slides");
  link.slide = arguments.integer("--slide", 1, slides);
  link.embed = arguments.has("--embed");
  share::check_size(link);
  host.out << share::address_of(link, arguments.text("--site").value_or("")) << '\n';
}

void write_page(const Arguments& arguments, Host& host) {
  const std::string path = *arguments.output("--out");
  const scene::Document document = sim::open_scene(arguments.scene);
  const share::Link link = share::link_to(document);
  const std::string page = share::page_with(host.page(), link, document.scene().title);
  if (path != "-") return base::write_file(path, page);
  host.out << page;
}

}  // namespace

Command link_command() {
  return {"link",
          "Print a link that holds the scene",
          Command::Scene::read,
          {{"--site", "URL", "Where the page is; with none, the part from # on is printed"},
           {"--slide", "N", "Begin at this slide"},
           {"--embed", "", "Use the small layout, for a frame in a course page"}},
          print_link};
}

Command page_command() {
  return {"page",
          "Write the whole program as one web page that opens on the scene",
          Command::Scene::read,
          {{"--out", "FILE.html", "Where to write it; - is standard output", true}},
          write_page};
}

}  // namespace phasebox::cli
