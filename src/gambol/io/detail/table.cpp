#include "gambol/io/detail/table.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "gambol/core/error.h"
#include "gambol/core/text.h"

namespace gambol::detail {
namespace {

constexpr std::size_t kMostHeadRows = 200;
constexpr std::size_t kMostSampledRows = 10000;

/// With \n after every line, and plain spaces and minus signs for typographic ones.
std::string plain_text(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 4> kPlain = {
      {{"\r\n", '\n'}, {"\r", '\n'}, {"\xC2\xA0", ' '}, {"\xE2\x88\x92", '-'}}};
  std::string plain;
  while (!text.empty()) {
    const auto* found = std::ranges::find_if(kPlain, [&](const auto& entry) { return text.starts_with(entry.first); });
    plain += found == kPlain.end() ? text[0] : found->second;
    text.remove_prefix(found == kPlain.end() ? 1 : found->first.size());
  }
  return plain + '\n';
}

bool may_be_comment(const TableRow& row) {
  // One word, such as #TODO!, is no row of any table.
  return row.cells[0].starts_with('#') && (row.cells.size() == 1 || std::ranges::none_of(row.cells, is_failed_formula));
}

struct SplitText {
  std::vector<TableRow> rows;
  long unclosed = 0;  ///< The line of a quote that never ends.
};

SplitText split_rows(std::string_view text, char divider, long line, std::size_t most = SIZE_MAX) {
  std::vector<TableRow> rows;
  TableRow row{line};
  std::string cell;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size() && rows.size() < most; ++at) {
    const char letter = text[at];
    line += letter == '\n' ? 1 : 0;
    if (letter == '\n' && !row.cells.empty() && may_be_comment(row)) quoted = false;  // It may be a comment.
    if (letter == '"' && quoted && text[at + 1] == '"') {
      cell += text[++at];
    } else if (letter == '"' && (quoted || trimmed(cell).empty())) {
      quoted = !quoted;
    } else if (quoted || (letter != divider && letter != '\n')) {
      cell += letter;
    } else {
      if (divider != ' ' || !cell.empty()) row.cells.emplace_back(trimmed(cell));
      cell.clear();
      if (letter != '\n') continue;
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      if (!row.cells.empty()) rows.push_back(std::move(row));
      row = {line};
    }
  }
  return {std::move(rows), quoted ? row.line : 0};
}

/// For a table with no titles: the first of tab, semicolon and comma that divides at least half the rows.
/// Commas come last, since they may be decimal.
char find_divider(std::string_view text) {
  for (const char divider : {'\t', ';', ','}) {
    std::vector<TableRow> rows = split_rows(text, divider, 1, kMostSampledRows).rows;
    std::erase_if(rows, may_be_comment);
    const auto divided = std::ranges::count_if(rows, [](const TableRow& row) { return row.cells.size() > 1; });
    if (divided > 0 && 2 * divided >= std::ssize(rows)) return divider;
  }
  return ' ';
}

/// A row with two titles or more, above one of two cells or more. One that starts with # is the last resort.
std::optional<std::size_t> find_titles(std::span<const TableRow> rows,
                                       const std::function<bool(std::string_view)>& is_title) {
  for (const bool hashed : {false, true})
    for (std::size_t row = 0; row + 1 < std::min(rows.size(), kMostHeadRows); ++row)
      if (may_be_comment(rows[row]) == hashed && rows[row + 1].cells.size() > 1 &&
          std::ranges::count_if(rows[row].cells, is_title) > 1)
        return row;
  return std::nullopt;
}

void drop_comments(std::vector<TableRow>& rows, std::optional<std::size_t> titles, char divider) {
  const long title_line = titles ? rows[*titles].line : std::numeric_limits<long>::max();
  // numpy writes "# x z" above two columns.
  if (titles && divider == ' ' && rows[*titles].cells[0] == "#" &&
      rows[*titles].cells.size() > rows[*titles + 1].cells.size())
    rows[*titles].cells.erase(rows[*titles].cells.begin());
  std::erase_if(rows, [&](const TableRow& row) {
    if (!may_be_comment(row) || row.line == title_line) return false;
    const bool is_prose = row.cells[0] == "#" || row.cells[0].starts_with("# ");
    return row.line < title_line || is_prose ||
           std::ranges::none_of(row.cells, [](const std::string& cell) { return parse_number(cell).has_value(); });
  });
}

}  // namespace

bool is_failed_formula(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kNotAvailable = {
      "#N/A", "#NV", "#N/D", "#N/B", "#I/T", "#SAKNAS", "#\xD0\x9D/\xD0\x94"};
  if (std::ranges::count(kNotAvailable, cell) > 0) return true;
  if (cell.starts_with("Err:")) return parse_number(cell.substr(4)).has_value();
  return cell.size() > 3 && cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
         std::ranges::none_of(cell, [](char letter) { return letter == ' ' || (letter >= 'a' && letter <= 'z'); });
}

std::vector<TableRow> parse_table(std::string bytes, const std::filesystem::path& file,
                                  const std::function<bool(std::string_view)>& is_title) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw Error({file}, "this is a spreadsheet's own file", "save it as CSV");
  const std::string text = plain_text(decode_text(std::move(bytes)));
  const bool declared = text.starts_with("sep=") && text.size() > 5;
  const std::string_view body = std::string_view(text).substr(declared ? text.find('\n') + 1 : 0);
  const char divider = [&] {
    if (declared) return text[4];
    for (const char candidate : {'\t', ';', ',', ' '})
      if (find_titles(split_rows(body, candidate, 1, kMostHeadRows).rows, is_title)) return candidate;
    return find_divider(text);
  }();
  auto [rows, unclosed] = split_rows(body, divider, declared ? 2 : 1);
  if (unclosed > 0) throw Error({file, unclosed}, "a quote is never closed", "close it, or remove it");
  drop_comments(rows, find_titles(rows, is_title), divider);
  return std::move(rows);
}

}  // namespace gambol::detail
