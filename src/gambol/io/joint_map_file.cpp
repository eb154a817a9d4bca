#include "gambol/io/joint_map_file.h"

#include <optional>

#include "gambol/io/detail/json_reader.h"

namespace gambol {
namespace {

using detail::JsonValue;

std::vector<std::string> parse_limb(const std::optional<JsonValue>& list, const char* remedy) {
  if (!list) return {};
  std::vector<std::string> names;
  for (const JsonValue& name : list->items()) names.push_back(name.text());
  if (names.size() < 3 || names.size() > 4)
    list->fail("a limb has 3 or 4 joints, and this has " + std::to_string(names.size()), remedy);
  return names;
}

BodyNames parse_body(const std::optional<JsonValue>& body) {
  if (!body) return {};
  body->allow_keys({"hips", "head", "left_leg", "right_leg", "left_arm", "right_arm"});
  const auto name = [&](const char* key) { return body->find(key) ? (*body)[key].text() : ""; };
  const char* leg = "list the hip, the knee, the ankle and, if there is one, the toe";
  const char* arm = "list the collar, if there is one, the shoulder, the elbow and the wrist";
  return {name("hips"),
          name("head"),
          {parse_limb(body->find("left_leg"), leg), parse_limb(body->find("right_leg"), leg)},
          {parse_limb(body->find("left_arm"), arm), parse_limb(body->find("right_arm"), arm)}};
}

}  // namespace

JointMap read_joint_map(const std::filesystem::path& file) {
  const auto root = JsonValue::read(file);
  root.require_version(1);
  root.allow_keys({"gambol", "target", "source", "joints"});
  JointMap map{
      .body = parse_body(root.find("target")), .source_body = parse_body(root.find("source")), .origin = {file}};
  if (const auto joints = root.find("joints"))
    for (const auto& [target, source] : joints->members())
      map.joints.emplace_back(target, source.is_null() ? "" : source.text());
  return map;
}

}  // namespace gambol
