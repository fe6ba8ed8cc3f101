#include "spatial_tables.hpp"
#include "table.hpp"
#include "text_rows.hpp"

namespace trackgen::detail::exchange {

ImportCircuit read_csv(std::string_view text, const Source& source) {
  TextRows rows(text, list_in("columns", source.options.columns), source.channels);
  if (names_whole_gates(rows.header())) {
    refuse_file(
        "it is a gate course, and not a road; give it in metres and without settings for roads. From a pipe it "
        "also needs --preset default, and in a program import_gates");
  }
  TableReader table(rows.header(), source, "line");
  rows.for_each([&](const Cells& cells, int line) { table.add(cells, line); });
  return table.finish();
}

}  // namespace trackgen::detail::exchange
