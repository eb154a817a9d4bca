#include "gambol/diff/detail/field_merge.h"

#include <fmt/core.h>

#include <list>

namespace gambol::detail {
namespace {

using Keyed = std::vector<std::string>;

/// The order of the side that changed it, with the other's additions after what they followed there.
Keyed merge_order(const Keyed& base, const std::array<Keyed, 2>& sides) {
  const std::array<std::set<std::string>, 2> has = {std::set(sides[0].begin(), sides[0].end()),
                                                    std::set(sides[1].begin(), sides[1].end())};
  const std::set<std::string> had(base.begin(), base.end());
  const auto in_all = [&](const std::string& key) {
    return had.contains(key) && has[0].contains(key) && has[1].contains(key);
  };
  const auto keeps_order = [&](const Keyed& side) {
    return std::ranges::equal(base | std::views::filter(in_all), side | std::views::filter(in_all));
  };
  const int first = keeps_order(sides[0]) && !keeps_order(sides[1]) ? 1 : 0;
  std::list<std::string> order;
  std::map<std::string, std::list<std::string>::iterator> places;
  for (const std::string& key : sides[first]) places[key] = order.insert(order.end(), key);
  auto place = order.begin();
  for (const std::string& key : sides[1 - first]) {
    if (has[first].contains(key)) {
      place = std::next(places[key]);
      continue;
    }
    while (place != order.end() && !has[1 - first].contains(*place)) ++place;
    order.insert(place, key);
  }
  return {order.begin(), order.end()};
}

bool is_doubtful(const Field* field, bool renumbered) {
  bool doubtful = false;
  if (field != nullptr)
    field->for_each([&](const Field& part) { doubtful = doubtful || part.guessed || (renumbered && part.doubtful); });
  return doubtful;
}

/// Whether the versions are branches of one shape, so that their parts can be merged.
bool can_descend(const Field* base, FieldMerger::Sides sides) {
  const Field& any = *sides[sides[0] != nullptr ? 0 : 1];
  const auto fits = [&](const Field* field) {
    return field == nullptr ? any.bag : field->branch && field->text == any.text;
  };
  return fits(sides[0]) && fits(sides[1]) && (base == nullptr || fits(base));
}

}  // namespace

std::optional<Field> FieldMerger::pruned(const Field* field) const {
  if (field == nullptr) return std::nullopt;
  if (!field->loose && !std::ranges::all_of(field->links, [&](int link) { return present_[link]; }))
    return std::nullopt;
  Field made = *field;
  made.parts.clear();
  for (const Field& part : field->parts)
    if (std::optional<Field> kept = pruned(&part)) made.parts.push_back(std::move(*kept));
  return made;
}

/// Whether a side lacks a field only because it removed the item that it links to, which is kept after all.
bool FieldMerger::is_kept_against(int side, const Field* base) const {
  return base != nullptr && std::ranges::any_of(base->links, [&](int link) {
           return present_[link] && work_.sides[side]->item(link) == nullptr;
         });
}

std::optional<int> FieldMerger::forced_side(const Field& field, int item) const {
  if (const auto found = mesh_sides.find(field.mesh); found != mesh_sides.end()) return found->second;
  if (const auto found = work_.forced.find({item, field.role}); found != work_.forced.end()) return found->second;
  return std::nullopt;
}

std::optional<Field> FieldMerger::merge(const Field* base, Sides sides, int item, const Conflict& place,
                                        const std::string& path) {
  for (const int side : {0, 1})
    if (sides[side] == nullptr && is_kept_against(side, base)) sides[side] = base;
  if (sides[0] == nullptr && sides[1] == nullptr) return std::nullopt;
  if (is_identical(sides[0], sides[1])) return pruned(sides[0]);
  if (can_descend(base, sides)) {
    Field made = merge_parts(base, sides, item, place, path);
    const bool emptied = made.bag && made.parts.empty() && (sides[0] == nullptr || sides[1] == nullptr);
    return emptied ? std::nullopt : pruned(&made);
  }

  const Field& any = *sides[sides[0] != nullptr ? 0 : 1];
  const auto ask = [&](const char* reason) {
    Conflict conflict = place;
    const bool at_rest = conflict.clip.empty() && is_one_of(path, {"translation", "rotation", "scale", "weights"});
    conflict.channel += (conflict.channel.empty() ? "" : " ") + (at_rest ? "rest " + path : path);
    if (any.listed) conflict.channel += " for " + work_.any_item(any.links[0]).title();
    conflict.reason = reason;
    return work_.choose_side(std::move(conflict));
  };
  std::optional<int> side = forced_side(any, item);
  // An exact match with the base goes before a near one, so that the smallest edit is kept if it can be.
  for (const auto unchanged : {is_identical, is_equivalent})
    for (const int each : {1, 0})
      if (!side && unchanged(base, sides[each])) side = 1 - each;
  if (!side && is_equivalent(sides[0], sides[1])) side = 0;
  if (!side)
    side = ask(sides[0] == nullptr   ? "ours removed it and theirs changed it"
               : sides[1] == nullptr ? "ours changed it and theirs removed it"
                                     : "both sides changed it");
  else if (side == 1 && is_doubtful(sides[1], renumbered))
    side = ask("it may hold indices, and the two sides number things differently");
  std::optional<Field> made = pruned(sides[*side]);
  return made || sides[*side] == nullptr ? made : pruned(sides[1 - *side]);
}

Field FieldMerger::merge_parts(const Field* base, Sides sides, int item, const Conflict& place,
                               const std::string& path) {
  const Keyed old = part_keys(base);
  const std::array<Keyed, 2> keys = {part_keys(sides[0]), part_keys(sides[1])};
  std::map<std::string, std::array<const Field*, 3>> parts;
  for (std::size_t part = 0; part < old.size(); ++part) parts[old[part]][2] = &base->parts[part];
  for (const int side : {0, 1})
    for (std::size_t part = 0; part < keys[side].size(); ++part)
      parts[keys[side][part]][side] = &sides[side]->parts[part];
  Field made = *sides[sides[0] != nullptr ? 0 : 1];
  made.parts.clear();
  for (const std::string& key : merge_order(old, keys)) {
    const auto [ours, theirs, before] = parts[key];
    if (auto part = merge(before, {ours, theirs}, item, place, field_path(path, *(ours != nullptr ? ours : theirs))))
      made.parts.push_back(std::move(*part));
  }
  return made;
}

}  // namespace gambol::detail
