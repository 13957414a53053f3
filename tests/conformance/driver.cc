// Runs one request through the C++ client. exchange.py describes the arguments and files.

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "client/cpp/client.h"
#include "core/base/status.h"
#include "nlohmann/json.hpp"

namespace isoclass {
namespace {

using nlohmann::json;
using std::filesystem::path;

std::string ReadFile(const path& file) {
  std::string bytes(file_size(file), '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

void WriteFile(const path& file, const void* bytes, size_t size) {
  std::ofstream(file, std::ios::binary) << std::string_view(static_cast<const char*>(bytes), size);
}

Field FieldFor(const json& column, const json& request) {
  const std::map<std::string, Type> types{{"float64", Type::kFloat64}, {"float32", Type::kFloat32},
                                          {"int64", Type::kInt64},     {"int32", Type::kInt32},
                                          {"bool", Type::kBool},       {"string", Type::kString}};
  Field field{.name = column["name"],
              .type = types.at(column["type"]),
              .categorical = column["categorical"]};
  if (column["name"] == request["label"]) field.role = Role::kLabel;
  if (field.name == request.value("group", "")) field.role = Role::kGroup;
  return field;
}

void AddColumn(const path& folder, const Field& field, bool nullable, Table& table) {
  const std::string values = ReadFile(folder / field.name);
  const std::string nulls = nullable ? ReadFile(folder / (field.name + ".nulls")) : "";
  if (field.type == Type::kString) {
    std::vector<std::optional<std::string>> cells;
    for (const json& text : json::parse(values)) {
      const bool null = nullable && nulls[cells.size()] == 1;
      cells.push_back(null ? std::nullopt : std::optional(text.get<std::string>()));
    }
    table.rows = cells.size();
    table.columns.push_back(Column::OfStrings(field, cells));
    return;
  }
  table.rows = values.size() / CellBytes(field.type);
  Column& column = table.columns.emplace_back(Column::Allocate(field, table.rows, nullable));
  std::ranges::copy(values, column.mutable_values<char>());
  std::ranges::copy(nulls, column.mutable_null_flags());
}

void WriteColumn(const path& folder, const Column& column, size_t rows) {
  if (column.type() == Type::kString) {
    json texts = json::array();
    for (size_t row = 0; row < rows; ++row) {
      texts.push_back(column.IsNull(row) ? "" : column.dictionary()[column.cells<int32_t>()[row]]);
    }
    std::ofstream(folder / column.name()) << texts;
  } else {
    WriteFile(folder / column.name(), column.bytes(), rows * CellBytes(column.type()));
  }
  if (column.null_flags() != nullptr) {
    WriteFile(folder / (column.name() + ".nulls"), column.null_flags(), rows);
  }
}

void WriteResult(const path& folder, const Output& output) {
  const size_t rows = output.table.rows;
  for (const Column& column : output.table.columns) WriteColumn(folder, column, rows);
  std::string synthetic(output.first_added(), 0);
  synthetic.resize(rows, 1);
  WriteFile(folder / "_synthetic", synthetic.data(), rows);
  WriteFile(folder / "_parent", output.lineage.parent.data(), rows * sizeof(RowId));
  WriteFile(folder / "_partner", output.lineage.partner.data(), rows * sizeof(RowId));
  json report{{"classes", output.report.classes},
              {"counts", output.report.after()},
              {"warnings", json::array()}};
  for (const Warning& warning : output.report.warnings) report["warnings"].push_back(warning.code);
  std::ofstream(folder / "report.json") << report;
}

void Run(const std::string& address, const path& in, const path& out, int repeats) {
  const json request = json::parse(ReadFile(in / "request.json"));
  Table table;
  for (const json& column : request["columns"]) {
    AddColumn(in, FieldFor(column, request), column["nullable"], table);
  }
  const Job job{.steps = request["steps"].get<std::string>(),
                .seed = request["seed"],
                .scale = request["unscaled"] ? Scale::kNone : Scale::kStandard,
                .strict = request["strict"]};
  const bool secure = exists(in / "token");
  const Client client(
      address, secure ? grpc::SslCredentials({ReadFile(in / "ca.pem"), ReadFile(in / "key.pem"),
                                              ReadFile(in / "cert.pem")})
                      : nullptr);
  const CallOptions options{.token = secure ? ReadFile(in / "token") : ""};
  for (int repeat = 1; repeat <= repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    const absl::StatusOr<Output> output = client.Resample(table, job, options);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::cout << taken.count() << '\n';
    if (!output.ok()) {
      std::ofstream(out / "error.json") << json{{"code", output.status().raw_code()},
                                                {"field", FieldOf(output.status()).value_or("")},
                                                {"message", output.status().message()}};
      return;
    }
    if (repeat == repeats) WriteResult(out, *output);
  }
}

}  // namespace
}  // namespace isoclass

int main(int argc, char** argv) try {
  if (argc != 5) throw std::invalid_argument("usage: SERVER IN OUT REPEATS");
  isoclass::Run(argv[1], argv[2], argv[3], std::stoi(argv[4]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
