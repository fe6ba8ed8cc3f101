#pragma once

#include "readers.hpp"
#include "table_layout.hpp"

namespace trackgen::detail::exchange {

// The rows of a table in text, without its comments, titles and headers.
class TextRows {
 public:
  // `names` is the setting columns. A header that comes again must have the channels where the first has them.
  explicit TextRows(std::string_view text, const Cells& names = {}, Channels channels = {})
      : lines_(text), layout_(find_layout(lines_, names)), channels_(std::move(channels)) {}

  const TableHeader& header() const { return layout_.header; }

  // Calls visit(cells, line).
  template <class Visit>
  void for_each(Visit visit) {
    do {
      if (take_row()) visit(cells_, lines_.number());
    } while (lines_.next());
  }

 private:
  bool repeats_header() const {
    const std::optional<TableHeader> header = header_in(lines_);
    if (!header || !layout_.written) return false;
    bool is_same = header->columns == layout_.written->columns;
    for (const ChannelSpec& channel : channels_)
      is_same = is_same && header->columns_named(channel.name) == layout_.written->columns_named(channel.name);
    if (!is_same && (!lines_.is_comment() || header->size == layout_.written->size))
      lines_.refuse("this header differs from the first");
    return is_same;
  }

  // Returns false for a comment, a title or a header.
  bool take_row() {
    if (lines_.is_comment()) {
      repeats_header();
      return false;
    }
    while (!split(lines_.text(), layout_.separator, cells_)) {
      if (!lines_.extend()) lines_.refuse("a quote is not closed");
    }
    const auto repeats_title = [&] {
      return std::count(layout_.titles.begin(), layout_.titles.end(), lines_.text()) > 0;
    };
    const int first = layout_.header.column(layout_.header.first_axis());
    const bool has_point = first <= count_of(cells_) && number_in(cells_[first - 1]);
    if (!has_point && (repeats_title() || repeats_header())) return false;
    const int size = layout_.header.size;
    // A cell too few or too many moves the others into the wrong columns.
    const bool has_more = count_of(cells_) > size && number_in(cells_[size]);
    const auto separators_seen = [&] {
      return std::count(lines_.text().begin(), lines_.text().end(), layout_.separator);
    };
    const bool has_fewer = count_of(cells_) < layout_.least_cells &&
                           (layout_.separator == ' ' || separators_seen() < layout_.least_cells - 1);
    if (has_more || has_fewer) {
      lines_.refuse("expected " + std::to_string(size) + " columns, found " + std::to_string(cells_.size()) + " in " +
                    excerpt(lines_.text()));
    }
    return true;
  }

  Lines lines_;
  TableLayout layout_;
  Channels channels_;
  Cells cells_;
};

}  // namespace trackgen::detail::exchange
