#include <iostream>

#include "client/cpp/client.h"

int main(int argc, char** argv) {
  using isoclass::Column;
  const std::vector<double> amounts{12.5, 8, 15, 20, 310, 450};
  const std::vector<std::optional<std::string>> labels{"ok", "ok", "ok", "ok", "fraud", "fraud"};
  const isoclass::Table table{
      .columns = {Column::View({.name = "amount"}, amounts.data()),
                  Column::OfStrings({.name = "label", .role = isoclass::Role::kLabel}, labels)},
      .rows = amounts.size()};
  const isoclass::Client client(argc > 1 ? argv[1] : "127.0.0.1:50051");
  const auto result = client.Resample(table, {.steps = "smote(k_neighbors=1)"});
  if (!result.ok()) {
    std::cerr << result.status() << '\n';
    return 1;
  }
  std::cout << result->table.rows << " rows; the last is " << result->table.columns[1].Text(7)
            << "; synthetic: " << std::boolalpha << (result->first_added() <= 7) << '\n';
}
