#pragma once

#include <functional>

#include "import/remarks.hpp"
#include "import/scalesim_columns.hpp"

namespace chiplane::scalesim {

using LayerVisitor = std::function<void(const config::CsvRow&, const Layout&)>;

/// Visits the rows that must be layers, each with the layout in force. Any other row that could be
/// one gets a remark. Throws `InputError`.
void for_each_layer_row(config::CsvTable table, const std::string& source, Remarks& remarks,
                        const LayerVisitor& visit);

/// "file:line"
std::string place_of(const config::CsvRow& row, std::string_view source);

}  // namespace chiplane::scalesim
