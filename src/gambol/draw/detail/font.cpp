#include "gambol/draw/detail/font.h"

#include <algorithm>
#include <array>

namespace gambol::detail {
namespace {

// A glyph is strokes parted by spaces, and a stroke is points of two hexadecimal digits, x then y. A point after ~
// is the control point of a parabola. Capitals run from y = 0 to 10, small letters from 3, and tails down to 13.
// clang-format off
constexpr std::array<std::string_view, 96> kGlyphs = {
    "", "0006 0a0a", "0003 3033", "301a 604a 1373 0767",                                            //   ! " #
    "62~6131~0103~0535~6567~6939~0908 303b", "10~0002~0414~3432~3010 701a 66~5658~5a6a~8a88~8666",  // $ %
    "7a23~0030~6034~0608~0a3a~6a75", "0003", "30~0306~093c", "00~3336~390c",                        // & ' ( )
    "3036 0165 6105", "3339 0666", "190c", "0646", "0a0a", "400b",                                  // * + , - . /
    "30~0005~0a3a~6a65~6030", "12303a 1a5a", "02~1030~6063~650a6a", "01~1030~6062~6525~6567~6a3a~1a09",  // 0 1 2 3
    "5a500777", "60100514~6467~6a3a~1a09", "50~0006~0a3a~6a67~6434~1406", "00602a",                 // 4 5 6 7
    "30~0002~0435~6568~6a3a~0a08~0535~6462~6030", "1a~6a64~6030~0003~0636~5664",                    // 8 9
    "0404 0a0a", "1414 190c", "630669", "0464 0868", "036609", "02~0030~5052~5435~2527 2a2a",       // : ; < = > ?
    "64~3436~3848~6864~6878~9895~9151~0106~0b6b",                                                   // @
    "0a408a 1777", "0a0030~6062~653505 35~7577~7a3a0a", "72~6040~0005~0a4a~6a78",                   // A B C
    "0a0030~7075~7a3a0a", "60000a6a 0555", "60000a 0555", "72~6040~0005~0a4a~7a7646",               // D E F G
    "000a 707a 0575", "000a", "4047~4a2a~0a08", "000a 6006 247a", "000a6a", "0a0048808a",           // H I J K L M
    "0a007a70", "40~0005~0a4a~8a85~8040", "0a0030~6063~663606", "40~0005~0a4a~8a85~8040 588b",      // N O P Q
    "0a0030~6063~653505 356a", "61~5030~0002~0435~6668~6a3a~1a09", "0060 303a",                     // R S T
    "0006~0a3a4a~7a7670", "004a80", "002a528aa0", "007a 700a", "003560 353a", "00700a7a",           // U V W X Y Z
    "30000c3c", "004b", "00303c0c", "043064", "0c6c", "0022",                                       // [ \ ] ^ _ `
    "14~2333~53555a 56~0608~0a2a~4a58", "000a 05~1333~6366~6a3a~1a08", "54~4333~0306~0a3a~4a59",    // a b c
    "606a 65~5333~0306~0a3a~5a68", "0666~6333~0306~0a3a~5a69", "40~1012 121a 0343",                 // d e f
    "636a~6d3d~1d1c 65~5333~0306~0939~5967", "000a 05~1333~53555a", "030a 0000", "232b~2d0d 2020",  // g h i j
    "000a 5308 265a", "0008~0a2a", "030a 05~1323~43454a 45~5363~83858a", "030a 05~1333~53555a",          // k l m n
    "33~0306~0a3a~6a66~6333", "030d 05~1333~6366~6a3a~1a08", "636d 65~5333~0306~0a3a~5a68",         // o p q
    "030a 06~1343", "54~4323~0305~0626~5758~5a2a~1a09", "1118~1a4a 0343", "0308~0a2a~4a58 535a",    // r s t u
    "033a63", "032a446a83", "035a 530a", "033a 632c~2d0d", "03530a5a",                              // v w x y z
    "40~2023~2606~2629~2c4c", "000c", "00~2023~2646~2629~2c0c", "07~1436~5865", "01515a0a01"};      // { | } ~ box
// clang-format on

// The plain letters of U+00C0 to U+017F.
constexpr std::string_view kUnaccented =
    "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy"
    "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlLlLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUu"
    "UuUuWwYyYZzZzZzs";
static_assert(kUnaccented.size() == 0x180 - 0xC0);

constexpr float kUnit = 1.0f / 15;  // Thirteen units of letter, with one above and one below.
constexpr float kGap = 2.6f;
constexpr float kSpace = 2.2f;

/// Takes one character off the front of `text`.
std::string_view next_glyph(std::string_view& text) {
  const unsigned first = static_cast<unsigned char>(text[0]);
  std::size_t length = 1;
  while (first >= 0xC0 && length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  unsigned code = first;
  if (length == 2) code = (first & 0x1FU) << 6U | (text[1] & 0x3FU);
  if (length == 2 && code >= 0xC0 && code < 0x180) code = static_cast<unsigned char>(kUnaccented[code - 0xC0]);
  text.remove_prefix(length);
  return code >= ' ' && code < 127 ? kGlyphs[code - ' '] : kGlyphs.back();
}

/// Adds a glyph's strokes at `left`, and returns its width. Both are in the glyphs' units.
float trace(std::string_view glyph, float left, std::vector<Stroke>& strokes) {
  struct Point {
    float x, y;
  };
  float width = 0;
  const auto take = [&] {
    const auto digit = [](char c) { return static_cast<float>(c <= '9' ? c - '0' : c - 'a' + 10); };
    const Point point{digit(glyph[0]), digit(glyph[1])};
    glyph.remove_prefix(2);
    width = std::max(width, point.x);
    return point;
  };
  Point pen{};
  const auto draw_to = [&](Point to) {
    strokes.push_back({(left + pen.x) * kUnit, (pen.y + 1) * kUnit, (left + to.x) * kUnit, (to.y + 1) * kUnit});
    pen = to;
  };
  if (!glyph.empty()) pen = take();
  while (!glyph.empty()) {
    const char mark = glyph[0];
    if (mark == ' ' || mark == '~') glyph.remove_prefix(1);
    if (mark == ' ') {
      pen = take();
    } else if (mark == '~') {
      const Point from = pen, control = take(), to = take();
      constexpr int kPieces = 5;
      for (int piece = 1; piece <= kPieces; ++piece) {
        const float t = static_cast<float>(piece) / kPieces, a = (1 - t) * (1 - t), b = 2 * t * (1 - t), c = t * t;
        draw_to({a * from.x + b * control.x + c * to.x, a * from.y + b * control.y + c * to.y});
      }
    } else {
      draw_to(take());
    }
  }
  return width;
}

}  // namespace

Lettering letter(std::string_view utf8) {
  Lettering result;
  float left = 0;
  while (!utf8.empty()) {
    const std::string_view glyph = next_glyph(utf8);
    left += kGap + (glyph.empty() ? kSpace : trace(glyph, left + kGap / 2, result.strokes));
  }
  result.width = left * kUnit;
  return result;
}

}  // namespace gambol::detail
