#pragma once

#include "columns.hpp"
#include "numbers.hpp"
#include "readers.hpp"
#include "table_heights.hpp"

namespace trackgen::detail::exchange {

// Makes a circuit of rows of text. A format has only to name the columns and hand over the rows.
class TableReader {
 public:
  // Messages count the rows by `row_word`.
  TableReader(TableHeader header, const Source& source, const char* row_word);

  void add(const Cells& cells, int row);
  ImportCircuit finish();

 private:
  using Line = std::vector<TrackCone>;

  bool in_degrees() const { return circuit_.frame.kind == TrackFrame::Kind::wgs84; }
  int column_of(const ChannelSpec& channel) const;
  std::string_view cell(int column) const;
  std::string_view cell(Meaning meaning) const { return cell(header_.column(meaning)); }
  [[noreturn]] void refuse(int column, const std::string& cause) const;
  double number(int column, const char* remedy = "");
  double number(Meaning meaning) { return number(header_.column(meaning)); }
  double width(Meaning meaning);
  double height(const ScaledColumn& column);
  double bank();
  void settle_bank_unit();
  bool is_blank(int column) const;
  bool is_missing(Meaning first) const;
  bool is_set(Meaning flag) const;

  void add_point(int line, Meaning first);
  void add_gate();
  void add_cone();

  void drop_rows_at_zero();
  void turn_z_up();
  void take_borders();

  TableHeader header_;
  const Source& source_;
  TableNumbers numbers_;
  ImportCircuit circuit_;
  HeightColumns heights_;
  std::array<std::vector<double>, 2>
      third_axes_;             // of each line, which may turn out to be its y; NaN where there is none
  std::array<Line, 2> lines_;  // the centerline alone, or the two borders
  std::vector<int> channel_columns_;
  std::vector<int> rows_without_fix_;
  const Cells* cells_ = nullptr;
  int row_ = 0;
  int rows_ = 0;
  bool has_raised_cones_ = false;
  double distance_ = 0;
};

// For a table without names, whose last columns are widths only if they look it.
void judge_unnamed_widths(ImportCircuit& circuit, const TableHeader& header, const ImportOptions& options);
// Likewise for its heights, once the widths are judged.
void judge_unnamed_heights(ImportCircuit& circuit, const TableHeader& header, const ImportOptions& options);

}  // namespace trackgen::detail::exchange
