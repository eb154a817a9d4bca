#include "gambol/io/formats/take/index.h"

#include <map>
#include <unordered_map>

#include "gambol/io/formats/take/parts.h"
#include "gambol/play/detail/motion_layout.h"

namespace gambol::detail::take {
namespace {

class Indexer {
 public:
  explicit Indexer(Index& index) : index_(index) {}

  std::size_t add(const Motion& motion) {
    if (const auto known = by_address_.find(&motion); known != by_address_.end()) return known->second;
    Index::Move move{&motion, add(*motion.role())};
    move.reels.reserve(motion.schedule().size());
    for (const Piece& piece : motion.schedule()) move.reels.push_back(add(piece, move.role));
    const auto [first, last] = by_curves_.equal_range(motion.curves());
    const auto twin =
        std::find_if(first, last, [&](const auto& entry) { return same(index_.motions[entry.second], move); });
    if (twin != last) return by_address_[&motion] = twin->second;
    by_curves_.emplace(motion.curves(), index_.motions.size());
    index_.motions.push_back(std::move(move));
    return by_address_[&motion] = index_.motions.size() - 1;
  }

 private:
  static bool same(const Index::Move& a, const Index::Move& b) {
    const auto plain = [](const Piece& piece) { return std::tuple(piece.first, piece.count, piece.fade); };
    return a.role == b.role && a.reels == b.reels && a.motion->fps() == b.motion->fps() &&
           std::ranges::equal(a.motion->schedule(), b.motion->schedule(), {}, plain, plain);
  }

  std::size_t add(const Character& character) {
    if (const auto known = by_address_.find(&character); known != by_address_.end()) return known->second;
    std::string bytes = encode_character(character);
    auto& all = index_.characters;
    const std::size_t place = std::ranges::find(all, bytes, &Index::Figure::bytes) - all.begin();
    if (place == all.size()) all.push_back({&character, std::move(bytes)});
    return by_address_[&character] = place;
  }

  std::size_t add(const Role& role) {
    if (const auto known = by_address_.find(&role); known != by_address_.end()) return known->second;
    const std::size_t character = add(*role.character);
    ByteWriter bytes;
    bytes(character);
    transfer_role(bytes, role.figure.body, role.base);
    const auto [entry, is_new] = roles_.emplace(std::move(bytes.bytes()), index_.roles.size());
    if (is_new) index_.roles.push_back({&role, character});
    return by_address_[&role] = entry->second;
  }

  std::uint32_t add(const Piece& piece, std::size_t role) {
    const Reel& reel = *piece.reel;
    std::vector<Index::Clip>& reels = index_.roles[role].reels;
    const auto [entry, is_new] = reels_.emplace(std::tuple(role, reel.key, reel.rows.size()), reels.size());
    if (is_new) reels.push_back({&reel, std::vector<const Transform*>(reel.rows.size())});
    for (auto [frame, last] = frames_needed(piece); frame < last; ++frame)
      reels[entry->second].frames[frame] = reel.poses[reel.rows[frame]].data();
    return entry->second;
  }

  Index& index_;
  std::unordered_map<const void*, std::size_t> by_address_;
  std::unordered_multimap<std::string_view, std::size_t> by_curves_;
  std::map<std::string, std::size_t> roles_;
  std::map<std::tuple<std::size_t, std::uint64_t, std::size_t>, std::uint32_t> reels_;
};

}  // namespace

Index::Index(const Take& take) {
  Indexer indexer(*this);
  motion_of.reserve(take.agents().size());
  for (const TakeAgent& agent : take.agents())
    motion_of.push_back(static_cast<std::uint32_t>(indexer.add(*agent.motion)));
}

}  // namespace gambol::detail::take
