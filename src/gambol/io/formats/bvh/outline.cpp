#include "gambol/io/formats/bvh/outline.h"

#include "gambol/core/text.h"

namespace gambol::detail::bvh {
namespace {

using Role = Field::Role;

/// Spacing and comments: they come from the side that changed them, and are never in conflict.
Field spacing(std::string name, std::string_view text) {
  return {.name = std::move(name), .text = std::string(text), .quiet = true};
}

/// A piece of text that stands for these offsets.
Field offsets(std::string name, std::string_view text, std::span<const Offset> given) {
  std::vector<float> numbers;
  for (const Offset& offset : given) numbers.insert(numbers.end(), offset.begin(), offset.end());
  return {.name = std::move(name),
          .numbers = std::make_shared<std::vector<float>>(std::move(numbers)),
          .bits = digest_of(text),
          .source = std::make_shared<std::string>(text)};
}

/// The first channel is the outermost turn. Axes with no channel stay at zero, so their place does not matter.
std::array<int, 3> turning_order(const Node& node) {
  std::vector<int> axes;
  const auto add = [&](int axis) {
    if (std::ranges::count(axes, axis) == 0) axes.push_back(axis);
  };
  for (const Channel& channel : node.channels)
    if (channel.quantity == Quantity::Rotation) add(channel.axis);
  for (const int axis : {2, 0, 1}) add(axis);
  return {axes[2], axes[1], axes[0]};
}

Item joint_item(const Text& text, int index, double unit) {
  const Node& node = text.file.nodes[index];
  const Layout::Block& block = text.layout.blocks[index];
  Item item{.kind = "joint", .name = node.name, .id = index, .joint = index, .spatial = true};
  item.spaces[0].place.scale(unit);
  item.spaces[1] = {.kind = Space::Kind::Euler, .order = turning_order(node)};
  Field parent{.name = "parent", .role = Role::Parent};
  if (node.parent >= 0) parent.links = {kFirstJointItem + node.parent};
  Field channels = spacing("channels", block.channels);
  channels.source = borrowed(&node);
  item.content = {.parts = {{.name = "name", .text = std::string(block.name), .role = Role::Name},
                            std::move(parent),
                            offsets("offset", block.offset, {&node.offset, 1}),
                            offsets("end site", block.end_sites, node.end_sites),
                            std::move(channels),
                            spacing("opening", block.opening),
                            spacing("brace", block.brace),
                            spacing("closing", block.closing)},
                  .branch = true};
  return item;
}

Keys read_keys(const Columns& columns, Keys keys) {
  const File& file = columns.text->file;
  const double rate = frame_rate(file.frame_time);
  Strand& strand = keys.strands.emplace_back();
  strand.reserve(file.frames());
  for (std::uint32_t frame = 0; frame < file.frames(); ++frame) {
    strand.push_back({.time = frame / rate, .value = keys.rest, .index = frame, .origin = &columns});
    for (std::size_t channel = 0; channel < columns.places.size(); ++channel)
      strand.back().value[columns.channels[channel].axis] = file.values[frame * file.columns + columns.places[channel]];
  }
  return keys;
}

/// Of each column, in one pass over the frames.
std::vector<std::uint64_t> column_digests(const File& file) {
  std::vector<std::uint64_t> digests(file.columns, digest_of(std::vector{frame_rate(file.frame_time)}));
  for (std::size_t frame = 0; frame < file.frames(); ++frame)
    for (std::size_t column = 0; column < file.columns; ++column)
      digests[column] =
          digest_of({reinterpret_cast<const char*>(&file.values[frame * file.columns + column]), 8}, digests[column]);
  return digests;
}

void add_lane(Outline& outline, const std::shared_ptr<const Text>& text, int index, int quantity,
              std::span<const std::uint64_t> digests) {
  const File& file = text->file;
  const Node& node = file.nodes[index];
  const auto columns = std::make_shared<Columns>(Columns{text});
  const int item = kFirstJointItem + index;
  Lane lane{.clip = kClipItem,
            .target = item,
            .property = std::string(kQuantityNames[quantity]),
            .kind = static_cast<LaneKind>(quantity),
            .holder = item,
            .end = (std::max<std::size_t>(file.frames(), 1) - 1) / frame_rate(file.frame_time),
            .source = columns};
  bool repeats_an_axis = false;
  for (std::size_t place = 0; place < node.channels.size(); ++place) {
    const Channel channel = node.channels[place];
    if (static_cast<int>(channel.quantity) != quantity) continue;
    repeats_an_axis = repeats_an_axis || std::ranges::count(columns->channels, channel) > 0;
    columns->channels.push_back(channel);
    columns->places.push_back(node.column + place);
    lane.digest = digest_of(std::vector{channel.axis}, lane.digest + digests[node.column + place]);
  }
  if (columns->channels.empty()) return;
  Keys blank{.space = outline.items[item].spaces[quantity]};
  if (lane.kind == LaneKind::Translation) blank.rest = {node.offset[0], node.offset[1], node.offset[2], 0};
  if (lane.kind == LaneKind::Scale) blank.rest = {1, 1, 1, 0};
  if (!repeats_an_axis) lane.read = [columns, blank] { return read_keys(*columns, blank); };
  outline.lanes.push_back(std::move(lane));
}

}  // namespace

Outline outline_of(const Character& character, std::string_view bytes) {
  if (dynamic_cast<const BvhDocument*>(character.document.get()) == nullptr) return {};
  const auto text = std::make_shared<Text>();
  text->file = parse(decode_text(std::string(bytes)), {}, {}, &text->layout);
  const File& file = text->file;
  const Layout& layout = text->layout;
  Outline outline{.format = ".bvh",
                  .dialect = "BVH with " + up_axis_name(character.source.up) + " up",
                  .framed = true,
                  .document = character.document.get(),
                  .source = text,
                  .pack = pack};

  Field order{.name = "joints", .branch = true, .quiet = true};
  for (int index = 0; index < std::ssize(file.nodes); ++index)
    order.parts.push_back({.links = {kFirstJointItem + index}, .listed = true, .quiet = true});
  outline.items.push_back(
      {.kind = "file",
       .content = {
           .parts = {spacing("heading", layout.heading), spacing("motion", layout.motion),
                     spacing("ending", std::string_view(layout.text).substr(layout.ends.back())), std::move(order)},
           .branch = true}});
  Field frame_time{.name = "frame time",
                   .text = std::to_string(frame_rate(file.frame_time)),
                   .bits = digest_of(layout.frame_time),
                   .role = Role::Timing,
                   .source = text};
  outline.items.push_back({.kind = "clip",
                           .name = character.clips.empty() ? "" : character.clips[0].name,
                           .clip = character.clips.empty() ? -1 : 0,
                           .content = {.parts = {std::move(frame_time)}, .branch = true}});
  const std::vector<std::uint64_t> digests = column_digests(file);
  for (int index = 0; index < std::ssize(file.nodes); ++index) {
    outline.items.push_back(joint_item(*text, index, character.source.unit));
    for (int quantity = 0; quantity < 3; ++quantity) add_lane(outline, text, index, quantity, digests);
  }
  return outline;
}

}  // namespace gambol::detail::bvh
