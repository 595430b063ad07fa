#include "share/html.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace phasebox::share {
namespace {

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : base::printable(text))
    html += c == '&'   ? "&amp;"
            : c == '<' ? "&lt;"
            : c == '>' ? "&gt;"
            : c == '"' ? "&quot;"
                       : std::string(1, c);
  return html;
}

void fill_element(std::string& page, std::string_view tag, std::string_view contents) {
  const std::size_t start = page.find(tag);
  const std::size_t end = page.find("</", start);
  if (end == std::string::npos)
    throw std::runtime_error("phasebox.html is damaged, or is not Phasebox's page; get it again");
  page.replace(start + tag.size(), end - start - tag.size(), contents);
}

}  // namespace

std::string frame_code(Link link, std::string_view site, std::string_view title) {
  link.embed = true;
  return fmt::format(R"(<iframe src="{}" title="{}" width="820" height="520" )"
                     R"(style="max-width: 100%; border: 0" loading="lazy" )"
                     R"(allow="fullscreen; clipboard-write"></iframe>)",
                     escaped(address_of(link, site)), escaped(window_title(title)));
}

std::string page_with(std::string page, const Link& link, std::string_view title) {
  fill_element(page, R"(<script id="link" type="text/plain">)", fragment_of(link));
  fill_element(page, "<title>", escaped(title.empty() ? "Phasebox" : window_title(title)));
  return page;
}

}  // namespace phasebox::share
