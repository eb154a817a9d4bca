#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "gambol/core/detail/limits.h"
#include "gambol/core/text.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/io/formats/bvh/file.h"

namespace gambol::detail::bvh {
namespace {

constexpr int kMostChannels = 9;

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' ' || letter == ';'; }
bool is_mark(char letter) { return letter == '{' || letter == '}' || letter == ':'; }
unsigned digit(char letter) { return static_cast<unsigned char>(letter) - unsigned{'0'}; }

std::string shown(std::string_view word) {
  return word.empty() ? "the end of the file" : fmt::format("\"{}\"", word.substr(0, 40));
}

/// Reads a plain decimal such as -12.3456, which is nearly all of any file. Returns its end, or null for anything else.
/// Up to 15 digits and their power of ten are exact doubles, so the one division rounds correctly.
const char* read_plain_decimal(const char* at, double& value) {
  static constexpr std::array<double, 16> kPowers = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  const char* const first = at;
  std::uint64_t digits = 0;
  for (; digit(*at) < 10; ++at) digits = digits * 10 + digit(*at);
  std::ptrdiff_t count = at - first, decimals = 0;
  if (*at == '.') {
    const char* const fraction = ++at;
    for (; digit(*at) < 10; ++at) digits = digits * 10 + digit(*at);
    decimals = at - fraction;
    count += decimals;
  }
  if (count == 0 || count > 15 || !is_blank(*at)) return nullptr;
  value = std::copysign(static_cast<double>(static_cast<std::int64_t>(digits)) / kPowers[decimals],
                        0.5 - static_cast<double>(negative));
  return at;
}

std::optional<double> read_any_number(std::string_view word) {
  if (word.ends_with(',')) word.remove_suffix(1);
  double value = 0;
  const auto [stop, status] = fast_float::from_chars(word.data(), word.data() + word.size(), value);
  const auto number = status == std::errc{} && stop == word.data() + word.size() ? value : parse_number(word);
  return number && std::abs(*number) <= kLargestNumber ? number : std::nullopt;
}

class Parser {
 public:
  /// Scanning relies on the zero that ends a std::string.
  Parser(const std::string& text, const std::filesystem::path& path, const Monitor& monitor, Layout& layout)
      : begin_(text.data()), at_(begin_), end_(begin_ + text.size()), path_(path), monitor_(monitor), layout_(layout) {}

  File run() {
    skip_to_first_root();
    layout_.heading = claim(at_);
    read_hierarchy();
    if (!accept("MOTION") && peek().empty()) {
      warn("there is no MOTION section, so only the skeleton is read");
      return std::move(file_);
    }
    read_motion();
    return std::move(file_);
  }

  /// After `run`. It is a pass of its own so that plain loading does not pay for it.
  void mark_values(std::size_t count) {
    layout_.ends.reserve(count + 1);
    for (at_ = claimed_; layout_.ends.size() <= count; at_ = std::find_if(at_, end_, is_blank)) {
      layout_.ends.push_back(at_ - begin_);
      peek();
    }
  }

 private:
  /// Lines are counted only when something is to be said.
  [[nodiscard]] FilePosition place(const char* where) const {
    long line = 1;
    for (const char* letter = begin_; letter < where; ++letter)
      if (*letter == '\n' || (*letter == '\r' && letter[1] != '\n')) ++line;
    return {path_, line};
  }
  [[noreturn]] void fail(std::string cause, std::string remedy) const {
    throw Error(place(at_), std::move(cause), std::move(remedy));
  }
  void warn(std::string_view message) const { monitor_.warn(place(at_), message); }

  /// The text from the last piece of the layout up to `end`.
  std::string_view claim(const char* end) { return {std::exchange(claimed_, end), end}; }

  [[nodiscard]] bool at_comment() const { return *at_ == '#' || (*at_ == '/' && at_[1] == '/'); }
  void skip_line() { at_ = std::find_if(at_, end_, is_line_end); }

  /// The next word or mark; empty at the end.
  std::string_view peek() {
    while ((at_ = std::find_if_not(at_, end_, is_blank)) < end_ && at_comment()) skip_line();
    if (at_ < end_ && is_mark(*at_)) return {at_, 1};
    return {at_, std::find_if(at_, end_, [](char letter) { return is_blank(letter) || is_mark(letter); })};
  }

  bool accept(std::string_view keyword) {
    if (!equal_ignoring_case(peek(), keyword)) return false;
    at_ += keyword.size();
    return true;
  }

  void expect(std::string_view keyword, std::string_view context) {
    if (!accept(keyword))
      fail(fmt::format("found {} where \"{}\" should {}", shown(peek()), keyword, context),
           "mend this line, or export the file again");
  }

  double number(std::string_view what) {
    const std::string_view word = peek();
    const auto value = read_any_number(word);
    if (!value) fail(fmt::format("found {} where {} should be", shown(word), what), "write a number such as 12.5");
    at_ += word.size();
    return *value;
  }

  void skip_to_first_root() {
    while (!accept("HIERARCHY") && !equal_ignoring_case(peek(), "ROOT")) {
      if (at_ == end_)
        throw Error({path_, 1}, "there is no HIERARCHY section", "check that this is a BVH file, and export it again");
      skip_line();
    }
  }

  /// The rest of the line, up to the brace that opens the block.
  std::string read_name() {
    const char* const first = at_;
    for (; at_ < end_ && !is_line_end(*at_); ++at_) {
      if (*at_ != '{') continue;
      const std::string_view ahead = std::string_view(at_ + 1, end_).substr(0, 200);
      const std::string_view after = trimmed(ahead.substr(0, ahead.find_first_of("\r\n")));
      if (after.empty() || equal_ignoring_case(after.substr(0, 6), "OFFSET") || after.starts_with('#') ||
          after.starts_with("//"))
        break;
    }
    return std::string(trimmed({first, at_}));
  }

  Offset read_offset() { return {number("an OFFSET's X"), number("an OFFSET's Y"), number("an OFFSET's Z")}; }

  std::optional<Channel> accept_channel() {
    for (int quantity = 0; quantity < 3; ++quantity)
      for (int axis = 0; axis < 3; ++axis)
        if (peek().size() == kQuantityNames[quantity].size() + 1 &&
            accept(std::string(1, "XYZ"[axis]).append(kQuantityNames[quantity])))
          return Channel{static_cast<Quantity>(quantity), axis};
    return std::nullopt;
  }

  void read_channels(Node& node) {
    const double count = number("the number of channels");
    if (count < 0 || count > kMostChannels || count != std::floor(count) || !node.channels.empty())
      fail(fmt::format("joint \"{}\" declares {:g} {}channels", node.name, count, node.channels.empty() ? "" : "more "),
           "give each joint one CHANNELS line with up to 9 channels");
    node.column = file_.columns;
    while (static_cast<double>(node.channels.size()) < count) {
      const auto channel = accept_channel();
      if (!channel)
        fail(fmt::format("found {} where channel {} of {:g} should be", shown(peek()), node.channels.size() + 1, count),
             "name channels such as Xposition or Zrotation, as many as the line declares");
      node.channels.push_back(*channel);
    }
    file_.columns += node.channels.size();
  }

  void read_end_site(Node& node) {
    read_name();
    expect("{", "open an End Site");
    node.end_sites.push_back(accept("OFFSET") ? read_offset() : Offset{});
    if (accept("CHANNELS")) expect("0", "be: an End Site has no channels");
    expect("}", "close an End Site");
  }

  void read_hierarchy() {
    int open = -1;
    while (true) {
      if (accept("ROOT") || accept("JOINT")) {
        const char* const keyword_end = at_;
        std::string name = read_name();
        Layout::Block& block = layout_.blocks.emplace_back();
        block.opening = claim(name.empty() ? keyword_end : trimmed({keyword_end, at_}).data());
        block.name = claim(claimed_ + name.size());
        if (name.empty()) name = fmt::format("node{}", file_.nodes.size());
        expect("{", fmt::format("open joint \"{}\"", name));
        block.brace = claim(at_);
        file_.nodes.push_back({.name = std::move(name), .parent = open});
        require_joint_count(file_.nodes.size());
        open = static_cast<int>(file_.nodes.size()) - 1;
      } else if (open < 0) {
        if (!accept("HIERARCHY")) break;
      } else if (accept("OFFSET")) {
        file_.nodes[open].offset = read_offset();
        layout_.blocks[open].offset = claim(at_);
      } else if (accept("CHANNELS")) {
        read_channels(file_.nodes[open]);
        layout_.blocks[open].channels = claim(at_);
      } else if (accept("End") || accept("EndSite") || accept("End_Site")) {
        read_end_site(file_.nodes[open]);
        layout_.blocks[open].end_sites += claim(at_);
      } else {
        expect("}", fmt::format("close joint \"{}\"", file_.nodes[open].name));
        layout_.blocks[open].closing = claim(at_);
        open = file_.nodes[open].parent;
      }
    }
    if (file_.nodes.empty()) expect("ROOT", "begin the skeleton");
  }

  void read_motion() {
    expect("Frames", "follow the skeleton and MOTION");
    accept(":");
    const char* const count_line = at_;
    const std::string_view count_word = peek();
    layout_.motion = claim(std::to_address(count_word.begin()));
    const double declared = number("the number of frames");
    claim(at_);
    if (!accept("FrameTime")) {
      expect("Frame", "begin the line \"Frame Time:\"");
      expect("Time", "follow \"Frame\"");
    }
    accept(":");
    const char* const time_line = at_;
    const double frame_time = number("the frame time");
    layout_.frame_time = claim(at_);
    if (file_.columns > 0) read_frames(declared);
    if (frame_time >= 1e-6 && frame_time <= 1e6)
      file_.frame_time = frame_time;
    else if (file_.frames() > 1)  // A single pose needs no rate, and is often given none.
      throw Error(place(time_line), fmt::format("frame time {:g} is not a usable positive number", frame_time),
                  "write seconds, such as 0.008333");
    if (file_.columns > 0 && static_cast<double>(file_.frames()) != declared)
      monitor_.warn(place(count_line), fmt::format("the file says {} frames but holds {}; those that it holds are read",
                                                   declared, file_.frames()));
    else if (file_.columns > 0 && may_end_inside_a_number({time_line, end_}))
      monitor_.warn(place(end_), kUnfinishedLine);
  }

  /// Many exporters write no last line end, but give every number as many decimals.
  static bool may_end_inside_a_number(std::string_view text) {
    if (is_blank(text.back())) return false;
    const auto decimals = [](std::string_view words) {
      const std::size_t mark = words.find_last_not_of("0123456789");
      return mark != std::string_view::npos && (words[mark] == '.' || words[mark] == ',') ? words.size() - mark : 0;
    };
    const std::string_view before = text.substr(0, text.find_last_not_of("+-.,0123456789eE"));
    return decimals(text) != decimals(before.substr(0, before.find_last_not_of(" \t") + 1));
  }

  /// Appends the numbers up to the end of the line.
  void read_row() {
    const char* at = at_;
    while (at < end_ && !is_line_end(*at)) {
      double value = 0;
      if (is_blank(*at)) {
        ++at;
      } else if (const char* stop = read_plain_decimal(at, value)) {
        file_.values.push_back(value);
        at = stop + (*stop == ' ' ? 1 : 0);
      } else {
        at_ = at;
        read_unusual_word();
        at = at_;
      }
    }
    at_ = at;
  }

  void read_unusual_word() {
    if (at_comment()) return skip_line();
    const std::string_view word(at_, std::find_if(at_, end_, is_blank));
    at_ += word.size();
    if (const auto value = read_any_number(word))
      file_.values.push_back(*value);
    else if (at_ < end_ || word.find_first_not_of("+-.,0123456789eE") != std::string_view::npos)  // Else cut off.
      fail(fmt::format("{} in frame {} is not a usable number", shown(word), file_.frames()),
           "write finite numbers with spaces between them");
  }

  void read_frames(double declared) {
    const std::size_t columns = file_.columns;
    std::vector<double>& values = file_.values;
    const double promised = declared * static_cast<double>(columns);
    values.reserve(static_cast<std::size_t>(std::clamp(promised, 0.0, static_cast<double>(end_ - at_) / 2)));
    const char* odd_row = nullptr;  // The first that is not exactly one frame.
    const char* last_row = nullptr;
    std::size_t odd_count = 0;
    while ((at_ = std::find_if_not(at_, end_, is_blank)) < end_) {
      const char* const row = at_;
      const std::size_t before = values.size();
      read_row();
      if (values.size() == before) continue;
      last_row = row;
      if (values.size() - before == columns || odd_row != nullptr) continue;
      odd_row = row;
      odd_count = values.size() - before;
    }
    // Frames may be wrapped over lines in any way, if the count vouches for them.
    if (odd_row == nullptr || static_cast<double>(values.size()) == promised) return;
    if (odd_row != last_row || odd_count > columns || values.size() < columns)
      throw Error(place(odd_row), fmt::format("this frame has {} values for {} channels", odd_count, columns),
                  "give each frame one number for each channel of the hierarchy");
    monitor_.warn(place(odd_row), "the last frame is cut short and is left out");
    values.resize(values.size() - odd_count);
  }

  const char* begin_;
  const char* at_;
  const char* end_;
  const std::filesystem::path& path_;
  const Monitor& monitor_;
  Layout& layout_;
  const char* claimed_ = begin_;
  File file_;
};

}  // namespace

File parse(std::string text, const std::filesystem::path& path, const Monitor& monitor, Layout* layout) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";  // Text that was pasted from a web page has these.
  for (auto at = text.find(kNoBreakSpace); at != std::string::npos; at = text.find(kNoBreakSpace, at))
    text[at] = text[at + 1] = ' ';
  Layout unwanted;
  Layout& pieces = layout != nullptr ? *layout : unwanted;
  pieces.text = std::move(text);
  Parser parser(pieces.text, path, monitor, pieces);
  File file = parser.run();
  if (layout != nullptr) parser.mark_values(file.values.size());
  return file;
}

double frame_rate(double frame_time) {
  const double rate = 1 / frame_time;
  if (std::abs(std::round(rate) / rate - 1) < 1e-4) return std::round(rate);
  double last_digit = 1;
  while (last_digit > 1e-12 && std::abs(std::remainder(frame_time, last_digit)) > 1e-13) last_digit /= 10;
  constexpr double kNtsc = 1000.0 / 1001;
  for (const double common :
       {12.0,  15.0,  24.0,  30.0,  48.0,  60.0,  72.0,       90.0,       96.0,       120.0,      144.0,
        150.0, 180.0, 240.0, 300.0, 360.0, 480.0, 24 * kNtsc, 30 * kNtsc, 60 * kNtsc, 120 * kNtsc})
    if (std::abs(1 / common - frame_time) < std::max(last_digit, 1e-7 * frame_time) &&
        std::abs(common / rate - 1) < 0.021)
      return common;
  return rate;
}

}  // namespace gambol::detail::bvh
