#include <xcb/xcb.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "window/desktop.hpp"

namespace phasebox::test {
namespace {

template <class Reply>
auto owned(Reply* reply) {
  return std::unique_ptr<Reply, void (*)(void*)>(reply, std::free);
}

std::string uri_of(const std::string& path) {
  std::string uri = "file://";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    uri += c == '/' ? std::string("/")
                    : std::string{'%', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
  }
  return uri + "\r\n";
}

}  // namespace

void drop_file(std::uint32_t target, const std::string& path, const std::function<void()>& pump) {
  const std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection(
      xcb_connect(nullptr, nullptr), xcb_disconnect);
  xcb_connection_t* x = connection.get();
  const auto atom = [x](const std::string& name) {
    const auto asked = xcb_intern_atom(x, 0, static_cast<std::uint16_t>(name.size()), name.c_str());
    return owned(xcb_intern_atom_reply(x, asked, nullptr))->atom;
  };
  const auto send = [x](xcb_window_t to, const auto& event) {
    std::array<char, 32> bytes{};
    std::copy_n(reinterpret_cast<const char*>(&event), sizeof event, bytes.begin());
    xcb_send_event(x, 0, to, 0, bytes.data());
    xcb_flush(x);
  };
  const xcb_window_t source = xcb_generate_id(x);
  const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(x)).data->root;
  xcb_create_window(x, 0, source, root, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY, 0, 0, nullptr);
  xcb_set_selection_owner(x, source, atom("XdndSelection"), XCB_CURRENT_TIME);
  const auto tell = [&](const char* message, std::uint32_t flags, std::uint32_t subject,
                        std::uint32_t action) {
    send(target, xcb_client_message_event_t{XCB_CLIENT_MESSAGE,
                                            32,
                                            0,
                                            target,
                                            atom(message),
                                            {.data32 = {source, flags, subject, 0, action}}});
  };
  constexpr std::uint32_t version = 5U << 24U;
  tell("XdndEnter", version, atom("text/uri-list"), 0);
  tell("XdndPosition", 0, 0, atom("XdndActionCopy"));
  tell("XdndDrop", 0, XCB_CURRENT_TIME, 0);

  for (int turn = 0; turn < 1000; ++turn) {
    pump();
    const auto event = owned(xcb_poll_for_event(x));
    const int kind = event ? event->response_type & 0x7F : 0;
    if (kind == XCB_SELECTION_REQUEST) {
      const auto& asked = reinterpret_cast<const xcb_selection_request_event_t&>(*event);
      const std::string uri = uri_of(path);
      xcb_change_property(x, XCB_PROP_MODE_REPLACE, asked.requestor, asked.property, asked.target, 8,
                          static_cast<std::uint32_t>(uri.size()), uri.data());
      send(asked.requestor,
           xcb_selection_notify_event_t{XCB_SELECTION_NOTIFY, 0, 0, asked.time, asked.requestor,
                                        asked.selection, asked.target, asked.property});
    }
    if (kind == XCB_CLIENT_MESSAGE &&
        reinterpret_cast<const xcb_client_message_event_t&>(*event).type == atom("XdndFinished"))
      return;
  }
  throw std::runtime_error("the window did not take the file");
}

}  // namespace phasebox::test
