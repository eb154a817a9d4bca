#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace gambol {

/// Where in a user's file something is. Every part is optional.
struct FilePosition {
  std::filesystem::path file;
  long line = 0;      ///< From 1; 0 where lines mean nothing.
  std::string place;  ///< For files without lines: "accessors[3]", "byte 120", "agent hero".

  /// "walk.bvh:187", "knight.glb: accessors[3]", or nothing.
  [[nodiscard]] std::string text() const;
};

/// Bad input. `what()` reads "file:line: cause; remedy".
class Error : public std::runtime_error {
 public:
  Error(std::string cause, std::string remedy);
  Error(FilePosition where, std::string cause, std::string remedy);

  [[nodiscard]] const FilePosition& where() const { return where_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const std::string& remedy() const { return remedy_; }

  /// This error with the parts of its position that it lacks taken from `outer`, for code that knows the file.
  [[nodiscard]] Error within(const FilePosition& outer) const;

 private:
  FilePosition where_;
  std::string cause_;
  std::string remedy_;
};

}  // namespace gambol
