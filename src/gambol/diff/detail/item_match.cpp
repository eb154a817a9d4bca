#include "gambol/diff/detail/item_match.h"

#include <fmt/core.h>

namespace gambol::detail {
namespace {

/// Digests of each item with all that it links to, a few links deep.
std::vector<std::uint64_t> deep_digests(const Outline& outline) {
  std::vector<std::uint64_t> own(outline.items.size());
  std::vector<std::vector<int>> links(own.size());
  for (std::size_t item = 0; item < own.size(); ++item)
    outline.items[item].content.for_each([&](const Field& field) {
      if (field.quiet) return;
      own[item] += digest_of(field.name, digest_of(field.text, field.bits));
      links[item].insert(links[item].end(), field.links.begin(), field.links.end());
    });
  std::vector<std::uint64_t> deep = own;
  for (int depth = 0; depth < 3; ++depth) {
    std::vector<std::uint64_t> next = own;
    for (std::size_t item = 0; item < own.size(); ++item)
      for (const int link : links[item]) next[item] += digest_of("link", deep[link]);
    deep = std::move(next);
  }
  return deep;
}

void collect_links(const Field& field, const std::string& path, std::map<std::string, std::vector<int>>& links) {
  if (!field.links.empty()) links[path].insert(links[path].end(), field.links.begin(), field.links.end());
  for (const Field& part : field.parts) collect_links(part, path + '/' + part.name, links);
}

class Matcher {
 public:
  Matcher(const Outline& before, const Outline& after, bool additions)
      : outlines_{&before, &after},
        pairs_(before.items.size(), after.items.size()),
        additions_(additions),
        digests_{deep_digests(before), deep_digests(after)} {
    for (const int side : {0, 1}) barred_[side].resize(outlines_[side]->items.size());
    pairs_.join(0, 0);
    if (before.framed) pairs_.join(1, 1);
  }

  Pairing& pairs() { return pairs_; }
  void bar(int side, int item) { barred_[side][item] = true; }
  [[nodiscard]] bool is_free(int side, int item) const { return !barred_[side][item] && partner(side, item) < 0; }

  void run() {
    for (std::size_t before = 0; before != joined_ + 1;) {
      before = joined_ + 1;
      pair_by([&](int side, int item) { return at(side, item).name; });
      pair_by([&](int side, int item) { return std::to_string(digests_[side][item]); });
      if (!additions_) pair_by([&](int side, int item) { return linked_partners(side, item); });
      follow_links(false);
      if (before == joined_ + 1) follow_links(true);
    }
  }

  /// What is left has nothing to go by but the file's own numbers.
  void pair_by_number() {
    pair_by([&](int side, int item) { return at(side, item).name.empty() ? std::to_string(at(side, item).id) : ""; });
  }

 private:
  [[nodiscard]] const Item& at(int side, int item) const { return outlines_[side]->items[item]; }
  [[nodiscard]] int partner(int side, int item) const { return (side == 0 ? pairs_.to_after : pairs_.to_before)[item]; }

  void join(int before, int after) {
    pairs_.join(before, after);
    ++joined_;
  }

  /// Pairs free items of one kind whose key is not empty and is unique on both sides.
  void pair_by(const std::function<std::string(int side, int item)>& key_of) {
    std::map<std::pair<std::string_view, std::string>, std::array<std::vector<int>, 2>> groups;
    for (const int side : {0, 1})
      for (int item = 0; item < std::ssize(barred_[side]); ++item)
        if (is_free(side, item)) groups[{at(side, item).kind, key_of(side, item)}][side].push_back(item);
    for (const auto& [key, items] : groups)
      if (!key.second.empty() && items[0].size() == 1 && items[1].size() == 1) join(items[0][0], items[1][0]);
  }

  [[nodiscard]] std::string linked_partners(int side, int item) const {
    std::vector<int> partners;
    at(side, item).content.for_each([&](const Field& field) {
      for (const int link : field.links)
        if (partner(side, link) >= 0) partners.push_back(side == 0 ? link : partner(side, link));
    });
    std::ranges::sort(partners);
    return partners.empty() ? "" : std::to_string(digest_of(partners));
  }

  /// Pairs what two partners link to from the same field: by name, or else, if `in_order`, by place.
  void follow_links(bool in_order) {
    for (int item = 0; item < std::ssize(pairs_.to_after); ++item) {
      if (pairs_.to_after[item] < 0) continue;
      std::map<std::string, std::vector<int>> early, late;
      collect_links(at(0, item).content, "", early);
      collect_links(at(1, pairs_.to_after[item]).content, "", late);
      for (auto& [path, links] : early) pair_lists(links, late[path], in_order);
    }
  }

  void pair_lists(std::vector<int>& early, std::vector<int>& late, bool in_order) {
    // Two new joints or clips in one place are two things.
    const auto is_settled = [&](int side, int item) {
      return !is_free(side, item) || (additions_ && is_one_of(at(side, item).kind, {"joint", "clip"}));
    };
    std::erase_if(early, [&](int item) { return is_settled(0, item); });
    std::erase_if(late, [&](int item) { return is_settled(1, item); });
    for (const int one : early) {
      const Item& item = at(0, one);
      const auto fits = [&](int other) {
        const Item& twin = at(1, other);
        if (!is_free(1, other) || twin.kind != item.kind) return false;
        if (twin.name == item.name) return !item.name.empty() || (in_order && (!additions_ || late.size() == 1));
        return in_order && !additions_ && early.size() == late.size();
      };
      if (const auto found = std::ranges::find_if(late, fits); found != late.end() && is_free(0, one))
        join(one, *found);
    }
  }

  std::array<const Outline*, 2> outlines_;
  Pairing pairs_;
  bool additions_;
  std::array<std::vector<std::uint64_t>, 2> digests_;
  std::array<std::vector<bool>, 2> barred_;
  std::size_t joined_ = 0;
};

}  // namespace

Pairing match_items(const Outline& before, const Outline& after, const Pairing& joints, const Pairing& clips) {
  Matcher matcher(before, after, false);
  // An unnamed joint or clip goes by its index in a character, which says nothing once a file is renumbered.
  const auto follow = [&](const Pairing& given, int Item::* index, bool named) {
    std::map<int, int> items_after;
    for (int item = 0; item < std::ssize(after.items); ++item) {
      if (after.items[item].*index < 0) continue;
      items_after[after.items[item].*index] = item;
      if (named && !after.items[item].name.empty()) matcher.bar(1, item);
    }
    for (int item = 0; item < std::ssize(before.items); ++item) {
      const Item& early = before.items[item];
      if (early.*index < 0) continue;
      if (named && !early.name.empty()) matcher.bar(0, item);
      const auto late = items_after.find(given.to_after[early.*index]);
      if (late == items_after.end() || (named && early.name.empty() && after.items[late->second].name.empty()))
        continue;
      if (matcher.pairs().to_after[item] < 0 && matcher.pairs().to_before[late->second] < 0)
        matcher.pairs().join(item, late->second);
    }
  };
  for (const bool named : {true, false}) {
    follow(joints, &Item::joint, named);
    follow(clips, &Item::clip, named);
    matcher.run();
  }
  matcher.pair_by_number();
  return std::move(matcher.pairs());
}

void follow_items(Pairing& joints, const Outline& before, const Outline& after, const Pairing& items) {
  for (std::size_t item = 0; item < before.items.size(); ++item)
    if (const int twin = items.to_after[item];
        twin >= 0 && before.items[item].joint >= 0 && after.items[twin].joint >= 0)
      joints.join(before.items[item].joint, after.items[twin].joint);
}

Pairing match_sides(const Outline& ours, const Outline& theirs, const Pairing& base_to_ours,
                    const Pairing& base_to_theirs) {
  Matcher matcher(ours, theirs, true);
  for (std::size_t item = 0; item < base_to_ours.to_after.size(); ++item) {
    const int own = base_to_ours.to_after[item], other = base_to_theirs.to_after[item];
    if (own >= 0) matcher.bar(0, own);
    if (other >= 0) matcher.bar(1, other);
    if (own >= 0 && other >= 0) matcher.pairs().join(own, other);
  }
  matcher.run();
  return std::move(matcher.pairs());
}

}  // namespace gambol::detail
