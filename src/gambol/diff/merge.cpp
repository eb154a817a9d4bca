#include "gambol/diff/merge.h"

#include <fmt/core.h>

#include "gambol/core/files.h"
#include "gambol/diff/detail/item_match.h"
#include "gambol/diff/detail/three_way.h"

namespace gambol {

using detail::Edition;

std::string describe(const Conflict& conflict) {
  std::string text = conflict.clip.empty() ? "" : conflict.clip + ": ";
  for (const std::string& name : {conflict.joint, conflict.item})
    if (!name.empty()) text += name + ' ';
  if (conflict.channel != "existence" && conflict.channel != "file") text += conflict.channel + ' ';
  if (conflict.can_mix || (!conflict.clip.empty() && !conflict.joint.empty()))
    text += conflict.from == conflict.to ? fmt::format("at {:.2f} s", conflict.from)
                                         : fmt::format("from {:.2f} to {:.2f} s", conflict.from, conflict.to);
  return text.substr(0, text.find_last_not_of(": ") + 1) + ": " + conflict.reason;
}

class Merge::State {
 public:
  State(const std::filesystem::path& base, const std::array<std::filesystem::path, 2>& sides, const MergeOptions& given,
        const Monitor& monitor)
      : options(given) {
    if (!(options.fade >= 0 && options.fade <= 1e6))
      throw Error(fmt::format("a fade cannot last {:g} s", options.fade), "give 0 or more seconds");
    // What the other two have to be warned of is mostly the same.
    const Monitor quiet{.should_stop = monitor.should_stop};
    std::string old = read_file(base);
    const bool has_base = !old.empty();
    base_ = has_base ? std::make_unique<Edition>(base, std::move(old), nullptr, quiet) : std::make_unique<Edition>();
    sides_[0] = std::make_unique<Edition>(sides[0], read_file(sides[0]), has_base ? base_.get() : nullptr, monitor);
    sides_[1] =
        std::make_unique<Edition>(sides[1], read_file(sides[1]), has_base ? base_.get() : sides_[0].get(), quiet);
    for (const Edition* edition : {sides_[0].get(), sides_[1].get(), base_.get()})
      if (!edition->bytes.empty()) require_mergeable(*edition);

    if (sides_[1]->is_copy_of(*base_) || sides_[1]->is_copy_of(*sides_[0])) {
      whole_ = 0;
    } else if (sides_[0]->is_copy_of(*base_)) {
      whole_ = 1;
    } else {
      number_items();
      combine(monitor);
      warn_of_namesakes(monitor);
    }
  }

  /// Merges again with what is settled now.
  void combine(const Monitor& monitor) {
    std::map<std::string, int> seen;
    const auto settle = [&](Conflict conflict) {
      const std::string name = fmt::format("{} {} {}", describe(conflict), conflict.from, conflict.to);
      const auto [entry, is_new] = places_.try_emplace({name, seen[name]++}, conflicts.size());
      if (is_new) conflicts.push_back(std::move(conflict));
      return conflicts[entry->second].settled.value_or(kOurs);
    };
    detail::ThreeWay work{*base_, {sides_[0].get(), sides_[1].get()}, options, monitor, settle};
    const std::size_t known = conflicts.size();
    try {
      merged_ = merge_outlines(work, retimes_);
      whole_.reset();
    } catch (const detail::Unmergeable& refusal) {
      // What this pass has just listed is moot.
      std::erase_if(places_, [&](const auto& place) { return place.second >= known; });
      conflicts.resize(known);
      whole_ = work.choose_side({.channel = "file", .item = "the file", .reason = refusal.reason});
    }
    stale = false;
  }

  /// The edition that the result is laid over, and what is laid over it.
  std::pair<const Edition&, const detail::Outline*> outcome(const Monitor& monitor) {
    if (stale) combine(monitor);
    return {*sides_[whole_.value_or(0)], whole_ ? nullptr : &merged_};
  }

  [[nodiscard]] bool is_framed() const { return sides_[0]->outline.framed; }

  MergeOptions options;
  std::vector<Conflict> conflicts;
  bool stale = false;

 private:
  void require_mergeable(const Edition& edition) const {
    if (edition.outline.items.empty())
      throw Error({edition.file}, "only BVH, glTF, GLB and FBX files can be merged",
                  "convert all three revisions to one of those");
    if (edition.outline.format != sides_[0]->outline.format)
      throw Error({edition.file}, fmt::format("this is not of the same format as {}", sides_[0]->file.string()),
                  "convert it, so that all three revisions are of one format");
  }

  /// Ours keep their numbers; then come those that only theirs has, and those that only the base has.
  void number_items() {
    std::array<Pairing, 2> from_base;
    for (const int side : {0, 1}) {
      Edition& own = *sides_[side];
      if (base_->bytes.empty()) continue;
      own.joints = pair_joints(base_->character, own.character, options.tolerances);
      from_base[side] = match_items(base_->outline, own.outline, own.joints,
                                    pair_clips(base_->character, own.character, own.joints, options.tolerances));
      follow_items(own.joints, base_->outline, own.outline, from_base[side]);
    }
    const Pairing across = match_sides(sides_[0]->outline, sides_[1]->outline, from_base[0], from_base[1]);
    const std::vector<int> theirs = number_alike(*sides_[0], *sides_[1], across);
    std::vector<int> old = from_base[0].to_after;
    int count = static_cast<int>(sides_[0]->outline.items.size());
    for (std::size_t item = 0; item < old.size(); ++item)
      if (const int twin = from_base[1].to_after[item]; old[item] < 0) old[item] = twin >= 0 ? theirs[twin] : count++;
    base_->renumber(old, count);
  }

  void warn_of_namesakes(const Monitor& monitor) const {
    std::map<std::pair<std::string_view, std::string_view>, int> first;
    for (int item = 0; item < std::ssize(merged_.items); ++item) {
      const detail::Field* name = merged_.items[item].content.find(detail::Field::Role::Name);
      if (name == nullptr || !detail::is_one_of(merged_.items[item].kind, {"joint", "clip"})) continue;
      const auto [entry, is_new] = first.try_emplace({merged_.items[item].kind, name->text}, item);
      const auto had_both = [&](const std::unique_ptr<Edition>& side) {
        return side->item(item) != nullptr && side->item(entry->second) != nullptr &&
               side->item(item)->name == side->item(entry->second)->name;
      };
      if (!is_new && std::ranges::none_of(sides_, had_both))
        monitor.warn({sides_[0]->file},
                     fmt::format("each side gave the name {} to another {}, so the result has it twice", name->text,
                                 merged_.items[item].kind));
    }
  }

  std::unique_ptr<Edition> base_;
  std::array<std::unique_ptr<Edition>, 2> sides_;
  std::optional<int> whole_;  ///< The side that is the result as it is.
  detail::Outline merged_;
  detail::Retimes retimes_;
  std::map<std::pair<std::string, int>, std::size_t> places_;  ///< Of conflicts, by their words and their turn.
};

Merge::Merge(const std::filesystem::path& base, const std::filesystem::path& ours, const std::filesystem::path& theirs,
             const MergeOptions& options, const Monitor& monitor)
    : state_(std::make_unique<State>(base, std::array{ours, theirs}, options, monitor)) {}
Merge::Merge(Merge&&) noexcept = default;
Merge& Merge::operator=(Merge&&) noexcept = default;
Merge::~Merge() = default;

std::span<const Conflict> Merge::conflicts() const { return state_->conflicts; }
std::size_t Merge::unsettled() const {
  return std::ranges::count(conflicts(), std::optional<double>(), &Conflict::settled);
}
bool Merge::names_clips() const { return !state_->is_framed(); }

void Merge::settle(std::size_t conflict, std::optional<double> theirs) {
  if (conflict >= conflicts().size())
    throw Error(fmt::format("there is no conflict {} among {}", conflict + 1, conflicts().size()),
                "pick one that is listed");
  Conflict& picked = state_->conflicts[conflict];
  const double share = theirs.value_or(kOurs);
  if (!(share >= kOurs && share <= kTheirs))
    throw Error(fmt::format("{:g} is not a share of theirs", share), "give a number from 0 to 1");
  if (!picked.can_mix && share != kOurs && share != kTheirs)
    throw Error(fmt::format("conflict {} ({}) cannot be mixed", conflict + 1, describe(picked)),
                "settle it as ours or theirs");
  if (std::exchange(picked.settled, theirs).value_or(kOurs) == share) return;
  state_->stale = true;
  // Only these decide whether there are other conflicts.
  if (picked.channel == "existence" || picked.channel == "parent" || picked.channel == "axes" ||
      (!picked.can_mix && !picked.clip.empty()))
    state_->combine({});
}

void Merge::prefer(double side) {
  if (side != kOurs && side != kTheirs) throw Error("only ours or theirs can be preferred", "mix conflicts one by one");
  while (unsettled() > 0) {
    for (Conflict& conflict : state_->conflicts) conflict.settled = conflict.settled.value_or(side);
    if (side == kTheirs) state_->combine({});
  }
}

Character Merge::result() {
  const auto [edition, patched] = state_->outcome({});
  return reread(edition, patched);
}

void Merge::save(const std::filesystem::path& file, const Monitor& monitor) {
  const auto [edition, patched] = state_->outcome(monitor);
  save_edition(edition, patched, {.file = file, .self_contained = state_->options.self_contained}, monitor);
}

}  // namespace gambol
