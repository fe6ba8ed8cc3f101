#include "ways.hpp"

#include <trackgen/detail/core/text.hpp>

#include "io/import/lap.hpp"

#include <map>
#include <set>

namespace trackgen::detail::exchange {
namespace {

bool names_pit_lane(std::string_view text) {
  const std::string word = word_in(text);
  const auto is_in = [&](const char* part) { return word.find(part) != std::string::npos; };
  const auto parts = {"pitlane",       "pitroad",   "pitentry",  "pitexit",      "boxengasse",
                      "voiedesstands", "corsiabox", "pitstraat", "calledeboxes", "boxenstrasse"};
  return word == "pit" || word == "pits" || std::any_of(parts.begin(), parts.end(), is_in);
}

// Closed, or nearly.
bool is_loop(const ImportCircuit& line) {
  if (line.gates.size() < 2) return true;
  std::vector<Xy> points = line.centers();
  for (Xy& point : points) point.x = std::remainder(point.x - line.gates[0].center.x, 360);
  const Lap lap(points);
  return lap.step(lap.size() - 1) <= 0.02 * lap.length();
}

// A part of a line, from one of its gates to a later one, that no other line ends on.
struct Piece {
  int line;
  int first;
  int last;
};

using Pieces = std::vector<int>;

class WayGraph {
 public:
  WayGraph(const std::vector<ImportCircuit>& lines, const std::vector<int>& open) : lines_(lines) {
    std::set<Xy> ends;
    for (const int line : open) ends.insert({lines[line].gates.front().center, lines[line].gates.back().center});
    for (const int line : open) {
      const std::vector<Gate>& gates = lines[line].gates;
      for (int i = 1, first = 0; i < count_of(gates); ++i) {
        if (ends.count(gates[i].center) == 0) continue;
        if (i > first + 1 || gates[i].center != gates[first].center) pieces_.push_back({line, first, i});
        first = i;
      }
    }
  }

  int line_of(int piece) const { return pieces_[piece].line; }
  Xy end(int piece, int which) const {
    return lines_[line_of(piece)].gates[which == 0 ? pieces_[piece].first : pieces_[piece].last].center;
  }

  Pieces all() const {
    Pieces pieces(pieces_.size());
    for (int k = 0; k < count_of(pieces); ++k) pieces[k] = k;
    return pieces;
  }

  std::map<Xy, std::multiset<int>> junctions(const Pieces& pieces) const {
    std::map<Xy, std::multiset<int>> at;
    for (const int piece : pieces) {
      for (const int which : {0, 1}) at[end(piece, which)].insert(piece);
    }
    return at;
  }

  std::vector<Pieces> networks(const Pieces& pieces) const {
    auto at = junctions(pieces);
    std::set<int> left(pieces.begin(), pieces.end());
    std::vector<Pieces> found;
    while (!left.empty()) {
      Pieces network{left.extract(left.begin()).value()};
      for (std::size_t k = 0; k < 2 * network.size(); ++k) {
        for (const int next : std::exchange(at[end(network[k / 2], k % 2 == 0 ? 0 : 1)], {})) {
          if (left.erase(next) > 0) network.push_back(next);
        }
      }
      std::sort(network.begin(), network.end());
      found.push_back(std::move(network));
    }
    return found;
  }

  Pieces without_dead_ends(const Pieces& pieces) const {
    auto at = junctions(pieces);
    std::set<int> kept(pieces.begin(), pieces.end());
    std::vector<Xy> pending;
    pending.reserve(at.size());
    for (const auto& junction : at) pending.push_back(junction.first);
    for (std::size_t k = 0; k < pending.size(); ++k) {
      if (at[pending[k]].size() != 1) continue;
      const int piece = *at[pending[k]].begin();
      kept.erase(piece);
      for (const int which : {0, 1}) at[pending.emplace_back(end(piece, which))].erase(piece);
    }
    return {kept.begin(), kept.end()};
  }

  // The pieces at a place where more than two meet, if there is one.
  Pieces fork(const Pieces& pieces) const {
    for (const auto& [place, here] : junctions(pieces)) {
      if (here.size() > 2) return {here.begin(), here.end()};
    }
    return {};
  }

  // For pieces without a fork. It runs the way that most of their points do.
  ImportCircuit joined(const Pieces& pieces) const {
    auto at = junctions(pieces);
    const auto loose = std::find_if(at.begin(), at.end(), [](const auto& each) { return each.second.size() == 1; });
    Xy place = loose != at.end() ? loose->first : end(pieces[0], 0);
    ImportCircuit road = lines_[line_of(pieces[0])];
    road.gates.clear();
    int forwards = 0;
    while (!at[place].empty()) {
      const int next = *at[place].begin();
      const Piece piece = pieces_[next];
      const ImportCircuit& line = lines_[piece.line];
      const bool is_forwards = end(next, 0) == place;
      if (line.given == ImportCircuit::Given::widths) road.given = line.given;
      for (int k = road.gates.empty() ? 0 : 1; k <= piece.last - piece.first; ++k) {
        Gate gate = line.gates[is_forwards ? piece.first + k : piece.last - k];
        if (line.given != ImportCircuit::Given::widths) gate.width.fill(NAN);
        if (!is_forwards) std::swap(gate.width[left_side], gate.width[right_side]);
        road.gates.push_back(gate);
        forwards += is_forwards ? 1 : -1;
      }
      for (const int which : {0, 1}) at[end(next, which)].erase(next);
      place = road.gates.back().center;
    }
    if (forwards < 0) {
      std::reverse(road.gates.begin(), road.gates.end());
      for (Gate& gate : road.gates) std::swap(gate.width[left_side], gate.width[right_side]);
    }
    for (int i = 0; i < count_of(road.gates); ++i) road.gates[i].row = i;
    return road;
  }

  // The loop of the one name whose lines form a loop, if there is one.
  Pieces loop_of_one_name(const Pieces& pieces) const {
    std::map<std::string, Pieces> by_name;
    for (const int piece : pieces) by_name[lines_[line_of(piece)].name].push_back(piece);
    std::vector<Pieces> loops;
    for (const auto& [name, own] : by_name) {
      if (Pieces loop = without_dead_ends(own); !loop.empty()) loops.push_back(std::move(loop));
    }
    return loops.size() == 1 && networks(loops[0]).size() == 1 ? loops[0] : Pieces();
  }

 private:
  const std::vector<ImportCircuit>& lines_;
  std::vector<Piece> pieces_;
};

}  // namespace

WayMap::WayMap(const Source& source, const char* word) : word_(word) {
  for (const std::string_view entry : list_in("skip", source.options.skip)) {
    const double number = parse_number(entry).value_or(-1);
    if (!(number >= 0 && number < 1e9) || number != std::floor(number))
      refuse_file("skip has " + excerpt(entry) + ", expected the numbers of " + word + "s, such as 1,4");
    skipped_.push_back(static_cast<int>(number));
  }
  blank_.row_word = "position";
  blank_.repeats_first_point = true;
  blank_.frame.kind = TrackFrame::Kind::wgs84;
}

bool WayMap::begin(std::string_view name, std::string_view use, bool is_one_of_several) {
  const std::string label = word_ + (' ' + std::to_string(++number_));
  blank_.part = is_one_of_several ? label : "";
  blank_.name = printable(name, 1024);
  if (std::count(skipped_.begin(), skipped_.end(), number_) > 0) return false;
  if (!is_one_of_several || !(names_pit_lane(name) || names_pit_lane(use))) return true;
  left_out_.add([&] { return "left out " + label + ", which is a pit lane"; });
  return false;
}

ImportCircuit& WayMap::add_line() {
  if (count_of(lines_) == most_lines) refuse_file("it has more lines than the limit of " + std::to_string(most_lines));
  numbers_.push_back(number_);
  return lines_.emplace_back(blank_);
}

void WayMap::pair_last_lines() {
  pair_as_borders(lines_[lines_.size() - 2], lines_.back());
  lines_.pop_back();
  numbers_.pop_back();
}

std::vector<ImportCircuit> WayMap::finish() {
  for (const int number : skipped_) {
    if (number > number_) refuse_file("skip has " + std::to_string(number) + ", and it has no such " + word_);
  }
  if (lines_.empty()) refuse_file("it has no LineString or Polygon");
  std::vector<int> open;
  for (int line = 0; line < count_of(lines_); ++line) {
    if (lines_.size() > 1 && !is_loop(lines_[line])) open.push_back(line);
  }
  const WayGraph graph(lines_, open);
  const auto numbers_of = [&](const Pieces& pieces) {
    std::set<int> numbers;
    for (const int piece : pieces) numbers.insert(numbers_[graph.line_of(piece)]);
    std::vector<std::string> texts;
    texts.reserve(numbers.size());
    for (const int number : numbers) texts.push_back(std::to_string(number));
    return word_ + std::string(numbers.size() > 1 ? "s " : " ") + printable(join(texts), 200);
  };
  const auto junctions = graph.junctions(graph.all());
  std::set<int> beside_loop;
  std::multimap<int, ImportCircuit> roads;  // by their first line
  for (int line = 0; line < count_of(lines_); ++line) {
    if (std::binary_search(open.begin(), open.end(), line)) continue;
    for (const Gate& gate : lines_[line].gates) {
      if (const auto here = junctions.find(gate.center); here != junctions.end())
        beside_loop.insert(*here->second.begin());
    }
    roads.emplace(line, std::move(lines_[line]));
  }

  for (const Pieces& network : graph.networks(graph.all())) {
    Pieces road = graph.without_dead_ends(network);
    const auto touches_loop = [&](int piece) { return beside_loop.count(piece) > 0; };
    if (road.empty() && std::none_of(network.begin(), network.end(), touches_loop)) road = network;
    if (const Pieces fork = graph.fork(road); !fork.empty()) {
      road = graph.loop_of_one_name(road);
      if (road.empty() || !graph.fork(road).empty()) {
        std::string names;
        for (const int piece : fork) {
          const ImportCircuit& line = lines_[graph.line_of(piece)];
          if (names.size() < 400 && !line.name.empty()) names += "; " + line.part + " is " + excerpt(line.name);
        }
        refuse_file("the road forks where " + numbers_of(fork) + " meet" + names +
                    "; leave out those that are no part of the lap with --set skip=NUMBERS");
      }
    }
    Pieces rest;
    std::set_difference(network.begin(), network.end(), road.begin(), road.end(), std::back_inserter(rest));
    if (!rest.empty()) left_out_.add([&] { return "left out a side road, of " + numbers_of(rest); });
    if (road.empty()) continue;
    ImportCircuit& joined = roads.emplace(graph.line_of(road[0]), graph.joined(road))->second;
    if (!joined.part.empty()) joined.part = numbers_of(road);
    joined.says_start = road.size() > 1;
  }
  std::vector<ImportCircuit> circuits;
  for (auto& [line, road] : roads) circuits.push_back(std::move(road));
  if (circuits.empty()) refuse_file("its lines have no length");
  for (const std::string& note : left_out_.lines()) circuits[0].notes.add([&] { return note; });
  return circuits;
}

}  // namespace trackgen::detail::exchange
