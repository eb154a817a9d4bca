#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gambol/core/error.h"

namespace gambol::detail {

/// A value in a JSON file that people write by hand. It knows where it is, so every complaint names its place.
class JsonValue {
 public:
  /// Takes any encoding that `decode_text` does, and comments. A key given twice is an error.
  [[nodiscard]] static JsonValue read(const std::filesystem::path& file);
  /// The same from memory. `file` is only named in errors.
  [[nodiscard]] static JsonValue parse(std::string bytes, const std::filesystem::path& file = {});

  /// Throws unless this is an object whose `"gambol"`, if it has one, is a version from 1 to `newest`.
  void require_version(int newest) const;
  /// Throws unless this is an object with no other keys. The error names the nearest known one.
  void allow_keys(std::initializer_list<std::string_view> known) const;

  /// A member that must be there.
  [[nodiscard]] JsonValue operator[](const std::string& key) const;
  /// A member, unless it is missing or null.
  [[nodiscard]] std::optional<JsonValue> find(const std::string& key) const;
  [[nodiscard]] std::vector<std::pair<std::string, JsonValue>> members() const;
  [[nodiscard]] std::vector<JsonValue> items() const;
  /// The items of a member, or none if it is missing.
  [[nodiscard]] std::vector<JsonValue> items(const std::string& key) const;

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool boolean() const;
  /// A finite number, which may be in quotes.
  [[nodiscard]] double number() const;
  [[nodiscard]] std::string text() const;

  [[nodiscard]] const FilePosition& where() const { return where_; }
  [[noreturn]] void fail(std::string cause, std::string remedy) const;

 private:
  JsonValue(std::shared_ptr<const nlohmann::ordered_json> value, FilePosition where)
      : value_(std::move(value)), where_(std::move(where)) {}
  [[nodiscard]] JsonValue member(const std::string& key, const nlohmann::ordered_json& value) const;
  void expect(bool holds, std::string_view wanted) const;

  std::shared_ptr<const nlohmann::ordered_json> value_;
  FilePosition where_;
};

/// `text` as a JSON string, with its quotes.
[[nodiscard]] std::string json_quoted(const std::string& text);

}  // namespace gambol::detail
