// Writes an outline from the pieces of text that it was read from.

#include <fmt/core.h>

#include "gambol/core/text.h"
#include "gambol/io/formats/bvh/outline.h"

namespace gambol::detail::bvh {
namespace {

/// Where the number in a piece of the motion starts.
std::size_t word_start(std::string_view piece) {
  std::size_t start = piece.size();
  while (start > 0 && static_cast<unsigned char>(piece[start - 1]) > ' ' && piece[start - 1] != ';') --start;
  return start;
}

/// One column of the output.
struct Column {
  Channel channel;
  const Lane* lane;
  std::size_t place;  ///< Among its source's channels, if the lane is not patched.
};

class Writer {
 public:
  explicit Writer(const Outline& outline)
      : outline_(outline), home_(*static_cast<const Text*>(outline.source.get())), lanes_(outline.items.size()) {
    const auto* timed =
        static_cast<const Text*>(outline.items[kClipItem].content.find(Field::Role::Timing)->source.get());
    frame_time_ = timed->layout.frame_time;
    rate_ = frame_rate(timed->file.frame_time);
    for (const Lane& lane : outline.lanes) {
      lanes_[lane.target][static_cast<int>(lane.kind)] = &lane;
      const bool has_keys = lane.patch ? !lane.patch->strands[0].empty() : source_of(lane).text->file.frames() > 0;
      if (has_keys) frames_ = std::max<std::size_t>(frames_, std::llround(lane.end * rate_) + 1);
    }
  }

  std::string run() && {
    const Field& file = outline_.items[0].content;
    out_ = file.find("heading")->text;
    write_joints(*file.find("joints"));
    const std::string& motion = file.find("motion")->text;
    if (!motion.empty() || frames_ > 0) {
      out_ += fmt::format("{}{}{}", motion.empty() ? "\nMOTION\nFrames: " : motion, frames_,
                          frame_time_.empty() ? "\nFrame Time: 0.033333" : frame_time_);
      for (std::size_t frame = 0; frame < frames_; ++frame) write_frame(frame);
    }
    return std::move(out_ += file.find("ending")->text);
  }

 private:
  static const Columns& source_of(const Lane& lane) { return *static_cast<const Columns*>(lane.source.get()); }
  static const std::string& stored_text(const Field& joint, std::string_view part) {
    return *static_cast<const std::string*>(joint.find(part)->source.get());
  }

  void write_joints(const Field& order) {
    std::vector<std::vector<int>> children(outline_.items.size());  // The file's are the roots.
    for (const Field& entry : order.parts) {
      const std::vector<int>& parent = outline_.items[entry.links[0]].content.find(Field::Role::Parent)->links;
      children[parent.empty() ? 0 : parent[0]].push_back(entry.links[0]);
    }
    std::vector<std::pair<int, std::size_t>> open = {{0, 0}};
    while (!open.empty()) {
      auto& [item, next] = open.back();
      if (next < children[item].size()) {
        const int child = children[item][next++];
        open_joint(child, item == 0);
        open.emplace_back(child, 0);
        continue;
      }
      const Field& joint = outline_.items[item].content;
      if (item != 0) out_ += stored_text(joint, "end site") + joint.find("closing")->text;
      open.pop_back();
    }
  }

  void open_joint(int item, bool is_root) {
    const Field& joint = outline_.items[item].content;
    std::string opening = joint.find("opening")->text;
    const std::string lower = lower_case(opening.substr(0, opening.find_last_not_of(" \t") + 1));
    if (const std::string_view wrong = is_root ? "joint" : "root"; lower.ends_with(wrong))
      opening.replace(lower.size() - wrong.size(), wrong.size(), is_root ? "ROOT" : "JOINT");
    const std::string& name = joint.find("name")->text;
    if (!name.empty() && opening.size() == lower.size()) opening += ' ';
    if (!out_.empty() && out_.back() > ' ' && opening.front() > ' ') out_ += '\n';
    const std::string& offset = stored_text(joint, "offset");
    out_ += opening + name + joint.find("brace")->text + offset;

    const Field& given = *joint.find("channels");
    const std::vector<Channel>& stated = static_cast<const Node*>(given.source.get())->channels;
    std::vector<Column> columns = columns_of(item);
    if (arrange(columns, stated)) {
      out_ += given.text;
    } else {
      const std::string& model = given.text.empty() ? offset : given.text;
      const std::string indent = model.substr(0, model.find_first_not_of(" \t\r\n"));
      out_ += fmt::format("{}CHANNELS {}", indent.empty() ? "\n" : indent, columns.size());
      for (const auto& [channel, lane, place] : columns)
        out_ += fmt::format(" {}{}", "XYZ"[channel.axis], kQuantityNames[static_cast<int>(channel.quantity)]);
    }
    columns_.insert(columns_.end(), columns.begin(), columns.end());
  }

  /// A patched lane gains a channel only for an axis that it now moves.
  [[nodiscard]] std::vector<Column> columns_of(int item) const {
    std::vector<Column> columns;
    for (const Lane* lane : lanes_[item]) {
      if (lane == nullptr) continue;
      const std::vector<Channel>& channels = source_of(*lane).channels;
      if (!lane->patch) {
        for (std::size_t place = 0; place < channels.size(); ++place) columns.push_back({channels[place], lane, place});
        continue;
      }
      const Keys& keys = *lane->patch;
      for (int turn = 0; turn < 3; ++turn) {
        const Channel channel{channels[0].quantity, keys.space.turns() ? keys.space.order[2 - turn] : turn};
        const auto moves = [&](const Key& key) { return std::abs((key.value - keys.rest)[channel.axis]) > 1e-6; };
        if (std::ranges::count(channels, channel) > 0 || std::ranges::any_of(keys.strands[0], moves))
          columns.push_back({channel, lane, 0});
      }
    }
    return columns;
  }

  /// Puts the columns in the order of a CHANNELS line, if that has just these and turns the same way.
  static bool arrange(std::vector<Column>& columns, const std::vector<Channel>& stated) {
    std::vector<Column> left = columns, arranged;
    for (const Channel& channel : stated) {
      const auto found = std::ranges::find_if(left, [&](const Column& column) {
        return column.channel.quantity == channel.quantity &&
               (channel.quantity == Quantity::Rotation || column.channel.axis == channel.axis);
      });
      if (found == left.end() || found->channel != channel) return false;
      arranged.push_back(*found);
      left.erase(found);
    }
    if (left.empty()) columns = std::move(arranged);
    return left.empty();
  }

  void write_stored(const Columns& source, std::size_t frame, std::size_t place) {
    const File& file = source.text->file;
    if (file.frames() == 0) {
      const Channel channel = source.channels[place];
      const std::size_t column = source.places[place];
      const auto holds = [&](const Node& node) { return column - node.column < node.channels.size(); };
      const double offset = std::ranges::find_if(file.nodes, holds)->offset[channel.axis];
      return append_number(out_, std::array{offset, 0.0, 1.0}[static_cast<int>(channel.quantity)]);
    }
    const std::string_view piece =
        source.text->piece(std::min(frame, file.frames() - 1) * file.columns + source.places[place]);
    out_ += piece.substr(word_start(piece));
  }

  void write_patched(const Column& column, std::size_t frame) {
    const Keys& keys = *column.lane->patch;
    const Strand& strand = keys.strands[0];
    const double time = static_cast<double>(frame) / rate_;
    const Key* key = strand.empty() ? nullptr : &strand[std::min(frame, strand.size() - 1)];
    if (key != nullptr && frame < strand.size() && std::abs(key->time - time) > time_slack(time)) key = nullptr;
    if (key != nullptr && key->origin != nullptr) {
      const auto& source = *static_cast<const Columns*>(key->origin);
      const auto found = std::ranges::find(source.channels, column.channel);
      if (found != source.channels.end()) return write_stored(source, key->index, found - source.channels.begin());
    }
    const double value = (key != nullptr ? key->value : keys.at(time))[column.channel.axis];
    append_number(out_, std::round(value * 1e6) / 1e6 + 0.0);  // The sum turns -0 into 0.
  }

  /// What the outline's own file has before a value: its spaces, line ends and comments.
  [[nodiscard]] std::string_view gap(std::size_t frame, std::size_t column) const {
    const File& file = home_.file;
    const bool same_columns = file.columns == columns_.size();
    if (file.frames() == 0 || (file.columns < 2 && column > 0)) return column == 0 ? "\n" : " ";
    const std::string_view piece = home_.piece(std::min(frame, file.frames() - 1) * file.columns +
                                               (same_columns ? column : std::min<std::size_t>(column, 1)));
    return piece.substr(0, word_start(piece));
  }

  void write_frame(std::size_t frame) {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      const Column& column = columns_[index];
      out_ += gap(frame, index);
      if (column.lane->patch)
        write_patched(column, frame);
      else
        write_stored(source_of(*column.lane), frame, column.place);
    }
  }

  const Outline& outline_;
  const Text& home_;
  std::vector<std::array<const Lane*, 3>> lanes_;  ///< By item and quantity.
  std::vector<Column> columns_;
  std::string frame_time_;
  double rate_ = 30;
  std::size_t frames_ = 0;
  std::string out_;
};

}  // namespace

Packed pack(const Outline& outline, const Destination&) { return {Writer(outline).run()}; }

}  // namespace gambol::detail::bvh
