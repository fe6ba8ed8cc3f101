#pragma once

#include "columns.hpp"
#include "readers.hpp"

namespace trackgen::detail::exchange {

// Makes a circuit of rows of text. A format has only to name the columns and hand over the rows.
class TableReader {
 public:
  // Messages count the rows by `row_word`.
  TableReader(TableHeader header, const Source& source, const char* row_word);

  void add(const Cells& cells, int row);
  ImportCircuit finish();

 private:
  struct Line {
    std::vector<TrackCone> points;
    std::vector<double> heights;  // NaN where there is none
  };

  bool in_degrees() const { return circuit_.frame.kind == TrackFrame::Kind::wgs84; }
  int column_of(const ChannelSpec& channel) const;
  std::string_view cell(int column) const;
  std::string_view cell(Meaning meaning) const { return cell(header_.column(meaning)); }
  [[noreturn]] void refuse(int column, const std::string& cause) const;
  double number(int column);
  double number(Meaning meaning) { return number(header_.column(meaning)); }
  double width(Meaning meaning);
  bool is_missing(Meaning first) const;
  bool is_set(Meaning flag) const;

  void add_point(Line& line, Meaning first);
  void add_gate();
  void add_cone();

  void drop_rows_at_zero();
  void lay_flat();
  void take_borders();

  TableHeader header_;
  const Source& source_;
  ImportCircuit circuit_;
  std::array<Line, 2> lines_;  // the centerline alone, or the two borders
  std::vector<int> channel_columns_;
  std::vector<int> rows_without_fix_;
  const Cells* cells_ = nullptr;
  int row_ = 0;
  int rows_ = 0;
  char decimal_mark_ = 0;
  int decimal_mark_row_ = 0;
  double distance_ = 0;
};

// For a table without names, whose last columns are widths only if they look it.
void judge_unnamed_widths(ImportCircuit& circuit, const TableHeader& header, const ImportOptions& options);

}  // namespace trackgen::detail::exchange
