#include <algorithm>
#include <charconv>

#include "gambol/core/files.h"
#include "gambol/io/formats/bvh/file.h"

namespace gambol::detail::bvh {
namespace {

constexpr std::size_t kDeepestIndent = 64;
constexpr std::size_t kBytesPerWrite = 1 << 16;

std::string hierarchy_text(const File& file) {
  std::string text = "HIERARCHY\n";
  std::vector<int> open;
  const auto line = [&](std::string_view words) {
    text.append(std::min(open.size(), kDeepestIndent), '\t').append(words) += '\n';
  };
  const auto offset_line = [&](std::string words, const Offset& offset) {
    for (const double value : offset) append_number(words += ' ', value);
    line(words);
  };
  const auto close_up_to = [&](int parent) {
    while (!open.empty() && open.back() != parent) {
      for (const Offset& site : file.nodes[open.back()].end_sites) {
        line("End Site");
        line("{");
        offset_line("\tOFFSET", site);
        line("}");
      }
      open.pop_back();
      line("}");
    }
  };
  for (int index = 0; index < std::ssize(file.nodes); ++index) {
    const Node& node = file.nodes[index];
    close_up_to(node.parent);
    line((node.parent < 0 ? "ROOT " : "JOINT ") + node.name);
    line("{");
    open.push_back(index);
    offset_line("OFFSET", node.offset);
    std::string channels = "CHANNELS " + std::to_string(node.channels.size());
    for (const Channel& channel : node.channels)
      channels.append({' ', "XYZ"[channel.axis]}).append(kQuantityNames[static_cast<int>(channel.quantity)]);
    line(channels);
  }
  close_up_to(-1);
  return text;
}

}  // namespace

void append_number(std::string& text, double value) {
  std::array<char, 400> digits;  // The smallest double has 324 decimals.
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr);
}

void print(const File& file, const std::filesystem::path& path) {
  AtomicFile output(path);
  std::string text = hierarchy_text(file) + "MOTION\nFrames: " + std::to_string(file.frames()) + "\nFrame Time: ";
  append_number(text, file.frame_time);
  text += '\n';
  for (std::size_t frame = 0; frame < file.frames(); ++frame) {
    for (const double value : std::span(file.values).subspan(frame * file.columns, file.columns)) {
      append_number(text, value);
      text += ' ';
    }
    text.back() = '\n';
    if (text.size() < kBytesPerWrite) continue;
    output.write(text);
    text.clear();
  }
  output.write(text);
  output.commit();
}

}  // namespace gambol::detail::bvh
