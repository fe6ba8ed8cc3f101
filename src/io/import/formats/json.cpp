// JSON that is GeoJSON, or else a table: MPCC's has a list for each column, and ForzaETH's an object for each row.

#include "json.hpp"

#include <trackgen/detail/core/text.hpp>

#include "table.hpp"

#include <sstream>

namespace trackgen::detail::exchange {
namespace {

constexpr int most_json_depth = 200;

// This bounds the parser's memory, since each value comes after a comma or a bracket.
void require_within_limits(std::string_view text) {
  int values = 0;
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') is_quoted = !is_quoted;
    if (is_quoted && c == '\\') ++i;
    if (is_quoted) continue;
    const bool opens = c == '[' || c == '{';
    depth += opens ? 1 : c == ']' || c == '}' ? -1 : 0;
    if (depth > most_json_depth)
      refuse_file("it is nested deeper than the limit of " + std::to_string(most_json_depth));
    if ((opens || c == ',') && ++values > most_values)
      refuse_file("it has more values than the limit of " + std::to_string(most_values));
  }
}

// The library's destructor allocates for a value that is not empty, and so aborts when memory has run out.
class JsonDocument {
 public:
  JsonDocument() = default;
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;
  ~JsonDocument() { empty(root_); }  // NOLINT(bugprone-exception-escape): it iterates only over what it may

  const Json& parse(std::string_view text) {
    require_within_limits(text);
    std::istringstream stream{std::string(text)};
    try {
      stream >> root_;
    } catch (const Json::exception& error) {
      const std::string_view what = error.what();
      refuse_file("it is not valid JSON: " + printable(what.substr(what.find(' ') + 1), 200));
    }
    if (char next = 0; stream >> next) refuse_file("it is not valid JSON: there is more after its last bracket");
    return root_;
  }

 private:
  static void empty(Json& value) {  // NOLINT(misc-no-recursion): most_json_depth bounds it
    if (!value.is_structured()) return;
    for (Json& inner : value) empty(inner);
    value.clear();
  }

  Json root_;
};

// cell_at(name, row) is a value, or null.
template <class CellAt>
std::optional<ImportCircuit> read_table(const Cells& names, std::size_t rows, const Source& source, CellAt cell_at) {
  const TableHeader header(names);
  if (!header.has_points()) return std::nullopt;
  if (!header.repeated.empty()) refuse_file("it has two keys that mean " + excerpt(header.repeated));
  std::vector<int> used(header.columns.begin(), header.columns.end());
  for (const ChannelSpec& channel : source.channels) {
    for (const int column : header.columns_named(channel.name)) used.push_back(column);
  }
  used.erase(std::remove(used.begin(), used.end(), 0), used.end());
  TableHeader without_tags = header;
  if (header.has(Meaning::cone) && !cone_tag_in(text_of(cell_at(names[header.column(Meaning::cone) - 1], 0))))
    without_tags.column(Meaning::cone) = 0;

  TableReader table(without_tags, source, "point");
  std::vector<std::string> texts(names.size());
  Cells cells(names.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (const int column : used) cells[column - 1] = texts[column - 1] = text_of(cell_at(names[column - 1], row));
    table.add(cells, static_cast<int>(row));
  }
  return table.finish();
}

const Json& element(const Json& object, std::string_view key) {
  static const Json none;
  const auto found = object.find(std::string(key));
  return found != object.end() ? *found : none;
}

std::optional<ImportCircuit> read_columns(const Json& object, const Source& source) {
  if (!object.is_object()) return std::nullopt;
  Cells names;
  std::size_t rows = 0;
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (!item->is_array()) continue;
    names.emplace_back(item.key());
    if (meaning_of(item.key())) rows = std::max(rows, item->size());
  }
  return read_table(names, rows, source, [&](std::string_view name, std::size_t row) -> const Json& {
    const Json& column = element(object, name);
    return row < column.size() ? column[row] : element(column, "");
  });
}

std::optional<ImportCircuit> read_records(const Json& list, const Source& source) {
  if (!list.is_array() || list.empty() || !list[0].is_object()) return std::nullopt;
  Cells names;
  for (auto item = list[0].begin(); item != list[0].end(); ++item) names.emplace_back(item.key());
  return read_table(names, list.size(), source,
                    [&](std::string_view name, std::size_t row) -> const Json& { return element(list[row], name); });
}

}  // namespace

const Json& member(const Json& object, std::string_view key) {
  static const Json none;
  if (!object.is_object()) return none;
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (item.key().size() == key.size() && lower_case(item.key()) == key) return item.value();
  }
  return none;
}

std::string text_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_number() ? shortest(value.get<double>()) : "";
}

FileContent read_json(std::string_view text, const Source& source) {
  JsonDocument document;
  const Json& root = document.parse(text);
  // ForzaETH's race lines have widths too, so any of them gives the road.
  for (const Json* holder : {&member(root, "centerline_waypoints"), &member(root, "global_traj_wpnts_iqp"), &root}) {
    for (const Json* list : {&member(*holder, "wpnts"), &member(*holder, "waypoints"), holder}) {
      if (auto circuit = read_records(*list, source)) return only(std::move(*circuit));
    }
  }
  if (auto circuit = read_columns(root, source)) return only(std::move(*circuit));
  if (text_of(member(root, "type")).empty()) {
    refuse_file(
        "it is JSON but not GeoJSON, and has no table: expected an object with a \"type\", lists named X and Y, "
        "or waypoints with x_m and y_m");
  }
  if (!source.channels.empty()) refuse_channels("GeoJSON");
  return {read_geojson(root, source), "skip"};
}

}  // namespace trackgen::detail::exchange
