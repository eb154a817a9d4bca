#include "gambol/shot/detail/grouping.h"

#include <map>

#include "gambol/core/text.h"

namespace gambol::detail {
namespace {

std::vector<Link> links_of(const std::vector<Member>& members, std::span<const Relation> relations) {
  std::map<std::string_view, int> named;
  for (const Relation& relation : relations) named.insert({{relation.a, -1}, {relation.b, -1}});
  for (int member = 0; member < std::ssize(members); ++member)
    if (const auto found = named.find(members[member].agent.name); found != named.end()) found->second = member;
  std::vector<Link> links;
  for (const Relation& relation : relations) {
    const auto* duration = std::get_if<DurationRelation>(&relation.rule);
    const bool alone = duration != nullptr && duration->seconds;
    const Link& link =
        links.emplace_back(Link{relation, static_cast<int>(links.size()), named[relation.a], named[relation.b]});
    if (link.a >= 0 && (link.b >= 0 || alone)) continue;
    const std::string& missing = link.a < 0 ? relation.a : relation.b;
    std::vector<std::string> names(members.size());
    std::ranges::transform(members, names.begin(), [](const Member& member) { return member.agent.name; });
    throw Error(link.position(), "there is no agent \"" + missing + "\"",
                "the nearest is \"" + nearest_word(missing, names) + "\"");
  }
  return links;
}

}  // namespace

std::vector<Group> find_groups(const Roster& roster, std::span<const Relation> relations) {
  const std::vector<Member>& members = roster.members;
  std::vector<Link> links = links_of(members, relations);
  std::vector<int> leaders(members.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](int member) {
    while (leaders[member] != member) member = leaders[member] = leaders[leaders[member]];
    return member;
  };
  for (const Link& link : links) {
    const int one = leader_of(link.a), other = leader_of(link.b < 0 ? link.a : link.b);
    leaders[std::max(one, other)] = std::min(one, other);
  }
  std::vector<Group> groups;
  std::vector<int> group_of(members.size()), place_in_group(members.size());
  for (int member = 0; member < std::ssize(members); ++member) {
    if (members[member].shared >= 0) continue;
    const int leader = leader_of(member);
    group_of[member] = leader == member ? static_cast<int>(groups.size()) : group_of[leader];
    Group& group = leader == member ? groups.emplace_back() : groups[group_of[member]];
    place_in_group[member] = static_cast<int>(group.members.size());
    group.members.push_back(member);
  }
  for (Link& link : links) {
    Group& group = groups[group_of[link.a]];
    link.a = place_in_group[link.a];
    if (link.b >= 0) link.b = place_in_group[link.b];
    group.links.push_back(std::move(link));
  }
  return groups;
}

}  // namespace gambol::detail
