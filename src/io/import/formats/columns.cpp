#include "columns.hpp"

#include <trackgen/detail/core/text.hpp>

#include "io/xy.hpp"

#include <map>

namespace trackgen::detail::exchange {
namespace {

using Meanings = std::map<std::string, Meaning, std::less<>>;
using Words = std::initializer_list<std::string>;

// In lower case, and without punctuation.
Meanings known_names() {
  Meanings names;
  const auto add = [&](Meaning meaning, Words words) {
    for (const std::string& word : words) names.emplace(word, meaning);
  };
  add(Meaning::x, {"x", "east", "easting"});
  add(Meaning::y, {"y", "north", "northing"});
  add(Meaning::z, {"z", "up"});
  add(Meaning::longitude, {"longitude", "lon", "lng", "long"});
  add(Meaning::latitude, {"latitude", "lat"});
  add(Meaning::altitude, {"altitude", "alt", "elevation", "elev", "ele", "height", "altitudemsl", "altmsl", "hmsl"});
  add(Meaning::banking, {"banking", "bank", "bankangle", "bankingangle", "superelevation"});
  add(Meaning::left, {"left", "wtrleft", "leftwidth", "widthleft", "wleft", "wl", "dleft"});
  add(Meaning::right, {"right", "wtrright", "rightwidth", "widthright", "wright", "wr", "dright"});
  add(Meaning::full_width, {"width", "wtr", "trackwidth", "roadwidth", "fullwidth"});
  add(Meaning::half_width, {"halfwidth"});
  add(Meaning::cone, {"tag", "conetype", "color", "colour", "type"});
  const auto add_border = [&](Meaning first, Words sides) {
    for (const std::string& side : sides) {
      for (const std::string& kind : Words{"", "border", "bound", "boundary", "edge", "wall"}) {
        for (const int k : {0, 1, 2}) {
          const std::string axis(1, "xyz"[k]);
          add(first + k, {word_in(join({side, kind, axis})), word_in(join({axis, side, kind})),
                          word_in(join({kind, side, axis}))});
        }
      }
    }
  };
  add_border(Meaning::first_x, {"left", "l", "inner", "inside", "in", "i"});
  add_border(Meaning::second_x, {"right", "r", "outer", "outside", "out", "o"});
  return names;
}

// With the number of words around it that say only whose coordinate it is, as in gps_lat or pose.position.x.
std::optional<std::pair<Meaning, int>> meaning_without_unit(std::string_view word) {
  static const Meanings names = known_names();
  static const std::vector<std::string_view> owners{
      "position", "pose",     "pos",   "centerline", "centreline", "center", "centre",  "coordinate",
      "coord",    "location", "point", "field",      "gps",        "gnss",   "utm",     "world",
      "global",   "local",    "map",   "track",      "ref",        "car",    "vehicle", "ego"};
  for (int removed = 0; removed < 8; ++removed) {
    if (const auto found = names.find(word); found != names.end()) {
      if (removed > 0 && found->second > Meaning::banking) return std::nullopt;
      return std::pair(found->second, removed);
    }
    const auto goes = [&](std::string_view owner) { return remove_prefix(word, owner) || remove_suffix(word, owner); };
    if (std::none_of(owners.begin(), owners.end(), goes)) break;
  }
  return std::nullopt;
}

std::optional<std::pair<Meaning, int>> meaning_and_rank(std::string_view name) {
  const std::string word = word_in(name);
  // With a unit, these would be centimetres.
  if (word == "xc" || word == "yc") return std::pair(word == "xc" ? Meaning::x : Meaning::y, 1);
  for (const std::string_view unit : {"", "m", "metres", "meters", "deg", "degrees"}) {
    std::string_view rest = word;
    if (!remove_suffix(rest, unit)) continue;
    if (const auto found = meaning_without_unit(rest)) return found;
  }
  // Heights and banks are converted, so they may have other units.
  for (const std::string_view unit : {"ft", "feet", "cm", "mm", "rad", "radians"}) {
    std::string_view rest = word;
    const auto found = remove_suffix(rest, unit) ? meaning_without_unit(rest) : std::nullopt;
    if (!found) continue;
    const bool is_height = found->first == Meaning::z || found->first == Meaning::altitude;
    if (unit[0] == 'r' && found->first == Meaning::banking) return found;
    if (unit[0] != 'r' && is_height) return std::pair(Meaning::altitude, found->second);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Meaning> meaning_of(std::string_view name) {
  const auto found = meaning_and_rank(name);
  return found ? std::optional(found->first) : std::nullopt;
}

std::optional<ConeTag> cone_tag_in(std::string_view cell) {
  static const std::map<std::string, ConeTag> tags{{"blue", ConeTag::blue},
                                                   {"yellow", ConeTag::yellow},
                                                   {"bigorange", ConeTag::big_orange},
                                                   {"orangebig", ConeTag::big_orange},
                                                   {"carstart", ConeTag::car_start},
                                                   {"orange", ConeTag::other},
                                                   {"smallorange", ConeTag::other},
                                                   {"midpoint", ConeTag::other},
                                                   {"unknown", ConeTag::unknown_colour}};
  const auto found = tags.find(word_in(cell));
  return found != tags.end() ? std::optional(found->second) : std::nullopt;
}

// Of two names for one thing, the plainer one counts.
TableHeader::TableHeader(const Cells& cells) : size(count_of(cells)), names(cells.begin(), cells.end()) {
  std::multimap<int, std::pair<Meaning, int>> by_rank;
  for (int k = 0; k < size; ++k) {
    if (const auto found = meaning_and_rank(cells[k])) by_rank.emplace(found->second, std::pair(found->first, k + 1));
  }
  std::map<Meaning, int> ranks;
  std::vector<std::pair<Meaning, int>> doubles;
  for (const auto& [rank, found] : by_rank) {
    const auto [earlier, is_new] = ranks.emplace(found.first, rank);
    if (is_new) column(found.first) = found.second;
    if (!is_new && earlier->second == rank) doubles.push_back(found);
  }
  for (const auto& [meaning, at] : doubles) {
    const bool is_axis = meaning == first_axis() || meaning == first_axis() + 1;
    if (is_axis || (meaning > Meaning::banking && meaning != Meaning::cone)) repeated = cells[at - 1];
  }
}

std::vector<int> TableHeader::columns_named(std::string_view name) const {
  std::vector<int> found;
  for (int k = 0; k < count_of(names); ++k) {
    if (word_in(names[k]) == word_in(name)) found.push_back(k + 1);
  }
  return found;
}

}  // namespace trackgen::detail::exchange
