#include "share/packing.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "share/link.hpp"

namespace phasebox::share {
namespace {

constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr int raw_deflate = -MAX_WBITS;
constexpr const char* damaged = "This link is damaged. Copy the whole of it again, or ask for a new one.";

std::string to_letters(std::string_view bytes) {
  std::string letters;
  unsigned held = 0;
  unsigned bits = 0;
  for (const char byte : bytes) {
    held = held << 8U | static_cast<unsigned char>(byte);
    for (bits += 8; bits >= 6; bits -= 6) letters += alphabet[held >> (bits - 6) & 63U];
  }
  if (bits > 0) letters += alphabet[held << (6 - bits) & 63U];
  return letters;
}

std::string to_bytes(std::string_view letters) {
  std::string bytes;
  unsigned held = 0;
  unsigned bits = 0;
  // Padding may follow, or the full stop or bracket of the sentence that the link stood in.
  for (const char letter : letters.substr(0, letters.find_last_not_of("=.,;)>") + 1)) {
    const std::size_t digit = alphabet.find(letter);
    if (digit == std::string_view::npos) throw BadLink(damaged);
    held = held << 6U | static_cast<unsigned>(digit);
    for (bits += 6; bits >= 8; bits -= 8) bytes += static_cast<char>(held >> (bits - 8));
  }
  return bytes;
}

z_stream stream_from(std::string_view bytes) {
  return {.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
          .avail_in = static_cast<uInt>(bytes.size())};
}

using Ending = std::unique_ptr<z_stream, int (*)(z_stream*)>;

}  // namespace

std::string packed(std::string_view text) {
  z_stream stream = stream_from(text);
  if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, raw_deflate, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const Ending ending(&stream, deflateEnd);
  std::string bytes(deflateBound(&stream, stream.avail_in), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  deflate(&stream, Z_FINISH);
  bytes.resize(stream.total_out);
  return to_letters(bytes);
}

std::string unpacked(std::string_view letters, std::size_t& room) {
  const std::string bytes = to_bytes(letters);
  z_stream stream = stream_from(bytes);
  if (inflateInit2(&stream, raw_deflate) != Z_OK) throw std::bad_alloc();
  const Ending ending(&stream, inflateEnd);
  std::string text;
  std::array<char, 1 << 14> piece{};
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    text.append(piece.data(), piece.size() - stream.avail_out);
    if (text.size() > room)
      throw BadLink("This scene's text is too long for a link. It can be sent as a file.");
  }
  if (status == Z_BUF_ERROR)
    throw BadLink("This link is cut short. Copy the whole of it again, or ask for a new one.");
  if (status != Z_STREAM_END || stream.avail_in > 0) throw BadLink(damaged);
  room -= text.size();
  return text;
}

}  // namespace phasebox::share
