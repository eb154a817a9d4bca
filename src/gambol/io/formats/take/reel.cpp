#include "gambol/io/formats/take/parts.h"
#include "gambol/play/detail/reel_packing.h"

namespace gambol::detail::take {
namespace {

constexpr std::uint8_t kUsable = 1, kHeld = 2;

void transfer_notes(auto& stream, auto& reel) {
  stream(reel.key, reel.name, reel.mirrored, reel.start, reel.grain);
  stream.each(reel.labels, [&](auto& span) { stream(span.label, span.first, span.last); });
}

/// Numbers row by row, each told from the two above it.
class Grid {
 public:
  Grid(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), numbers_(rows * columns) {}

  [[nodiscard]] std::span<std::int32_t> row(std::size_t index) { return {&numbers_[index * columns_], columns_}; }

  void write(BitWriter& bits) const {
    std::vector<std::uint64_t> codes(rows_);
    for (std::size_t column = 0; column < columns_; ++column) {
      for (std::size_t row = 0; row < rows_; ++row) codes[row] = zigzag(at(row, column) - expected(row, column));
      const bool moves = std::ranges::any_of(codes, [](std::uint64_t code) { return code != 0; });
      bits.put(moves ? 1 : 0, 1);
      if (!moves) continue;
      const int order = Golomb::best_for(codes).order;
      bits.put(order, kOrderBits);
      for (const std::uint64_t code : codes) bits.put_golomb(code, order);
    }
  }

  void read(std::string bytes) {
    const std::size_t end = 8 * bytes.size();
    bytes.append(BitReader::kPadding, '\0');
    BitReader bits(bytes.data());
    for (std::size_t column = 0; column < columns_; ++column) {
      ByteReader::need(bits.position() < end);
      if (bits.take(1) == 0) continue;
      const auto order = static_cast<int>(bits.take(kOrderBits));
      for (std::size_t row = 0; row < rows_; ++row) {
        numbers_[row * columns_ + column] =
            static_cast<std::int32_t>(expected(row, column) + unzigzag(bits.take_golomb(order)));
        ByteReader::need(bits.position() <= end);
      }
    }
  }

 private:
  [[nodiscard]] std::int64_t at(std::size_t row, std::size_t column) const { return numbers_[row * columns_ + column]; }
  [[nodiscard]] std::int64_t expected(std::size_t row, std::size_t column) const {
    if (row < 2) return row == 0 ? 0 : at(0, column);
    return 2 * at(row - 1, column) - at(row - 2, column);
  }

  std::size_t rows_, columns_;
  std::vector<std::int32_t> numbers_;
};

}  // namespace

void write_reel(ByteWriter& stream, const Role& role, const Index::Clip& clip) {
  const Reel& reel = *clip.reel;
  std::vector<std::uint8_t> flags(clip.frames.size());
  std::vector<const Transform*> held;
  for (std::size_t frame = 0; frame < flags.size(); ++frame) {
    flags[frame] = (reel.usable[frame] != 0 ? kUsable : 0) | (clip.frames[frame] != nullptr ? kHeld : 0);
    if (clip.frames[frame] != nullptr) held.push_back(clip.frames[frame]);
  }
  Grid grid(held.size(), reel_columns(role));
  for (std::size_t row = 0; row < held.size(); ++row)
    to_grid(role, reel.grain, {held[row], role.base.size()}, grid.row(row));
  BitWriter bits;
  grid.write(bits);
  transfer_notes(stream, reel);
  stream.planes(flags);
  stream(reel.poses.fps(), std::move(bits).finish());
}

std::shared_ptr<const Reel> read_reel(ByteReader& stream, const Role& role) {
  auto reel = std::make_shared<Reel>();
  transfer_notes(stream, *reel);
  stream.planes(reel->usable);
  int held = 0;
  reel->rows.reserve(reel->usable.size());
  for (std::uint8_t& flags : reel->usable) {
    reel->rows.push_back((flags & kHeld) != 0 ? held++ : -1);
    flags &= kUsable;
  }
  const auto fps = stream.next<double>();
  auto bits = stream.next<std::string>();
  // The hips' height is never 0 throughout, so a frame takes a bit at least.
  ByteReader::need(fps > 0 && fps < 1e6 && reel->grain > 0 && std::isfinite(reel->grain) &&
                   held / 8 <= std::ssize(bits));
  Grid grid(held, reel_columns(role));
  grid.read(std::move(bits));
  reel->poses = Frames(role.figure.skeleton.size(), fps, held);
  for (int row = 0; row < held; ++row) from_grid(role, reel->grain, grid.row(row), reel->poses[row]);
  return reel;
}

}  // namespace gambol::detail::take
