#include <iostream>

#include "CLI/CLI.hpp"
#include "absl/log/initialize.h"
#include "absl/strings/numbers.h"
#include "client/cli/methods_command.h"
#include "client/cli/resample_command.h"
#include "core/base/status.h"

namespace isoclass {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

void AddConnection(CLI::App& sub, Connection& connection) {
  CLI::Option* server =
      sub.add_option("--server", connection.server, "Run on this server, not in this process")
          ->type_name("HOST:PORT");
  const auto add_file = [&](const char* name, std::filesystem::path& path, const char* help) {
    return sub.add_option(name, path, help)->type_name("FILE")->needs(server);
  };
  sub.add_flag("--tls", connection.tls, "Connect by TLS, which the next three imply")
      ->needs(server);
  add_file("--tls-ca", connection.tls_ca, "The authorities to trust, in PEM [the system's]");
  CLI::Option* cert =
      add_file("--tls-cert", connection.tls_cert, "This client's certificate chain");
  cert->needs(add_file("--tls-key", connection.tls_key, "Its private key")->needs(cert));
  add_file("--token-file", connection.token_file, "Holds the bearer token [$ISOCLASS_TOKEN]");
}

CLI::App* AddResample(CLI::App& app, ResampleCommand& command) {
  CLI::App* sub = app.add_subcommand("resample", "Rebalance a CSV, Parquet or Arrow file");
  const auto add_list = [&](const char* name, auto& list, const char* help) {
    sub->add_option(name, list, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
  };
  sub->add_option("IN", command.input, "The table to read")->required()->type_name("FILE");
  sub->add_option("-o,--output", command.output, "Where to write the result")
      ->required()
      ->type_name("FILE");
  sub->add_option("--label", command.roles.label, "The column of classes")
      ->required()
      ->type_name("COLUMN");
  sub->add_option_function<std::string>(
         "--steps", [&](const std::string& text) { command.job.steps = text; },
         "The pipeline, such as 'smote(k_neighbors=3),enn' [smote]")
      ->type_name("STEPS");
  AddConnection(*sub, command.connection);
  // CLI11's own conversion would read 010 as octal, and wrap -1 around.
  sub->add_option_function<std::string>(
         "--seed",
         [&](const std::string& text) {
           if (absl::SimpleAtoi(text, &command.job.seed)) return;
           throw CLI::ValidationError("--seed", "it must be a whole number, 0 or more");
         },
         "The same seed gives the same result [0]")
      ->type_name("N");
  sub->add_option_function<std::string>(
         "--scale",
         [&](const std::string& name) {
           command.job.scale = name == "none" ? Scale::kNone : Scale::kStandard;
         },
         "Weight columns by 1 / variance in distances, or not at all [standard]")
      ->check(CLI::IsMember({"standard", "none"}));
  add_list("--features", command.roles.features, "Use only these columns, and carry the rest");
  add_list("--carry", command.roles.carry, "Columns that a new row just takes from its parent");
  add_list("--categorical", command.roles.categorical, "Features whose values are categories");
  sub->add_option("--group", command.roles.group, "Resample each value of this column on its own")
      ->type_name("COLUMN");
  sub->add_option_function<std::vector<std::string>>(
         "--nulls", [&](const std::vector<std::string>& cells) { command.nulls = cells; },
         "CSV cells that mean missing, beside empty ones [NA,N/A,NaN,NULL,? and the like]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B");
  sub->add_flag("--lineage", command.lineage, "Add the columns _synthetic, _parent and _partner");
  sub->add_flag("--strict", command.job.strict, "Make every warning an error");
  sub->add_flag("--json", command.json, "Print the report as JSON on standard output");
  return sub;
}

absl::Status PrintMethods(const std::string& name, bool markdown) {
  std::string text = markdown ? MethodReference() : MethodList();
  if (!name.empty()) {
    ISOCLASS_ASSIGN_OR_RETURN(text, MethodHelp(name));
  }
  std::cout << text;
  return absl::OkStatus();
}

int Main(int argc, char** argv) {
  CLI::App app("Rebalances class-imbalanced training data.", "isoclass");
  app.set_version_flag("--version", ISOCLASS_VERSION);
  app.require_subcommand(1);
  ResampleCommand command;
  const CLI::App* resample = AddResample(app, command);

  std::string name;
  bool markdown = false;
  CLI::App* methods = app.add_subcommand("methods", "List the methods, or describe one");
  CLI::Option* name_option = methods->add_option("NAME", name, "The method to describe");
  methods->add_flag("--markdown", markdown, "Print the whole reference as Markdown")
      ->excludes(name_option);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }

  absl::InitializeLog();
  const absl::Status status = CatchingBadAlloc(
      [&] { return resample->parsed() ? command.Run() : PrintMethods(name, markdown); });
  if (status.ok()) return 0;
  std::cerr << "isoclass: " << status.message() << '\n';
  return kFailure;
}

}  // namespace
}  // namespace isoclass

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only for a wrongly declared option.
int main(int argc, char** argv) { return isoclass::Main(argc, argv); }
