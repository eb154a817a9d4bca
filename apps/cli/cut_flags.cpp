#include "cli/cut_flags.h"

#include <fmt/format.h>

#include <sstream>

#include "gambol/core/text.h"

namespace gambol::cli {
namespace {

/// Nothing if any of the words between commas and spaces is not a number of pixels.
std::vector<float> numbers_in(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  std::vector<float> numbers;
  for (std::string word; words >> word;) {
    const auto number = parse_number(word);
    if (!number || std::abs(*number) > 1e6) return {};
    numbers.push_back(static_cast<float>(*number));
  }
  return numbers;
}

puppet::CutStroke parse_stroke(const std::string& text, bool inside, float radius, const Picture& photo) {
  const FilePosition where{.place = inside ? "--inside" : "--outside"};
  const std::vector<float> numbers = numbers_in(text);
  if (numbers.empty() || numbers.size() % 2 != 0)
    throw Error(where, "\"" + text + "\" is not a list of points", "write X,Y for a tap, or X,Y,X,Y... for a line");
  puppet::CutStroke stroke{inside, radius};
  for (std::size_t at = 0; at < numbers.size(); at += 2) stroke.points.emplace_back(numbers[at], numbers[at + 1]);
  Eigen::AlignedBox2f bounds;
  for (const Vec2& point : stroke.points) bounds.extend(point);
  if (!bounds.intersects({Vec2::Zero(), Vec2(photo.width(), photo.height())}))
    throw Error(where,
                fmt::format("\"{}\" misses the picture, which is {} by {} pixels when upright", text, photo.width(),
                            photo.height()),
                "give points in those pixels, from the top left");
  return stroke;
}

}  // namespace

void CutFlags::add_to(Command& command) {
  command.option("--box", box, "X,Y,W,H round the figure, in pixels of the upright picture")
      .option("--inside", inside, "A stroke over what belongs to the figure: X,Y or X,Y,X,Y...")
      .option("--outside", outside, "A stroke over what does not")
      .option("--brush", brush, "The strokes' width in pixels; by default a hundredth of the picture");
}

puppet::CutHints CutFlags::hints(const Picture& photo) const {
  puppet::CutHints hints;
  if (box) {
    const std::vector<float> numbers = numbers_in(*box);
    if (numbers.size() != 4)
      throw Error({.place = "--box"}, "\"" + *box + "\" is not a box",
                  "write X,Y,W,H in pixels, such as 40,60,300,500");
    const auto whole = [&](int index) { return static_cast<int>(std::lround(numbers[index])); };
    hints.box = {whole(0), whole(1), whole(2), whole(3)};
  }
  const double width = brush.value_or(std::max(photo.width(), photo.height()) / 100.0);
  if (!(width > 0 && width < 1e6)) throw Error({.place = "--brush"}, "it is not a width", "give pixels, above 0");
  for (const bool in : {true, false})
    for (const std::string& text : in ? inside : outside)
      hints.strokes.push_back(parse_stroke(text, in, static_cast<float>(width / 2), photo));
  return hints;
}

}  // namespace gambol::cli
