#include <functional>
#include <iostream>
#include <memory>

#include "CLI/CLI.hpp"
#include "absl/log/initialize.h"
#include "absl/strings/numbers.h"
#include "client/cli/commands/evaluate_command.h"
#include "client/cli/commands/methods_command.h"
#include "client/cli/commands/resample_command.h"
#include "client/cli/commands/subsets_command.h"
#include "client/cli/commands/tune_command.h"
#include "client/cli/commands/weights_commands.h"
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

CLI::Option* AddList(CLI::App& sub, const char* name, auto& list, const char* help) {
  return sub.add_option(name, list, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B");
}

// CLI11's own conversion would read 010 as octal, and wrap -1 around.
template <typename Number>
CLI::Option* AddCount(CLI::App& sub, const char* name, auto& count, const char* help) {
  const auto read = [name, &count](const std::string& text) {
    Number number = 0;
    if (!absl::SimpleAtoi(text, &number)) {
      throw CLI::ValidationError(name, "it must be a whole number, 0 or more");
    }
    count = number;
  };
  return sub.add_option_function<std::string>(name, read, help)->type_name("N");
}

void AddInput(CLI::App& sub, Input& input, bool labelled = true) {
  sub.add_option("IN", input.path,
                 "The table: a file, a folder of Parquet files, or - for standard input")
      ->required()
      ->type_name("FILE");
  CsvOptions& csv = input.reading.csv;
  if (labelled) {
    sub.add_option("--label", input.roles.label, "The column of classes")
        ->required()
        ->type_name("COLUMN");
    sub.add_option_function<std::vector<std::string>>(
           "--nulls", [&](const std::vector<std::string>& cells) { csv.nulls = cells; },
           "CSV cells that mean missing, beside empty ones [NA,N/A,NaN,NULL,? and the like]")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("A,B");
  }
  sub.add_option("--input-format", input.reading.format,
                 "Such as parquet or csv.gz [IN's extension; csv for -]")
      ->type_name("EXTENSION");
  sub.add_option("--encoding", csv.encoding, "Of a CSV file without a byte-order mark [UTF-8]")
      ->type_name("NAME");
  sub.add_option_function<std::string>(
         "--decimal-mark",
         [&](const std::string& name) { csv.decimal_mark = name == "comma" ? ',' : '.'; },
         "Of a CSV file [what its numbers show]")
      ->check(CLI::IsMember({"point", "comma"}));
}

CLI::Option* AddOutput(CLI::App& sub, Destination& output, const std::string& help) {
  CLI::Option* path =
      sub.add_option("-o,--output", output.path, help + "; - is standard output")
          ->type_name("FILE")
          ->check([](const std::string& name) { return name.empty() ? "it is empty" : ""; });
  sub.add_option("--output-format", output.format,
                 "Such as parquet or csv.gz [the output's extension; csv for -]")
      ->type_name("EXTENSION")
      ->needs(path);
  return path;
}

// What every command that samples has.
void AddSampling(CLI::App& sub, RoleOptions& roles, auto& job, Connection& connection) {
  AddCount<uint64_t>(sub, "--seed", job.seed, "The same seed gives the same result [0]");
  sub.add_option_function<std::string>(
         "--scale",
         [&](const std::string& name) {
           job.scale = name == "none" ? Scale::kNone : Scale::kStandard;
         },
         "Weight columns by 1 / variance in distances, or not at all [standard]")
      ->check(CLI::IsMember({"standard", "none"}));
  AddList(sub, "--features", roles.features, "Use only these columns, and carry the rest");
  AddList(sub, "--carry", roles.carry, "Columns that a new row just takes from its parent");
  AddList(sub, "--categorical", roles.categorical, "Features whose values are categories");
  AddConnection(sub, connection);
}

void AddReport(CLI::App& sub, std::optional<std::filesystem::path>& path) {
  sub.add_option("--report", path, "Write a page of tables and pictures")->type_name("FILE.html");
}

void AddPositive(CLI::App& sub, std::optional<std::string>& label) {
  sub.add_option("--positive", label, "The class that matters, of two [the smaller]")
      ->type_name("LABEL");
}

void AddOptions(CLI::App& sub, ResampleCommand& command) {
  AddInput(sub, command.input);
  AddOutput(sub, command.output, "Where to write the result")->required();
  sub.add_option_function<std::string>(
         "--steps", [&](const std::string& text) { command.job.steps = text; },
         "The pipeline, such as 'smote(k_neighbors=3),enn' [smote]")
      ->type_name("STEPS");
  sub.add_option("--group", command.input.roles.group,
                 "Resample each value of this column on its own")
      ->type_name("COLUMN");
  AddSampling(sub, command.input.roles, command.job, command.connection);
  sub.add_flag("--lineage", command.lineage, "Add the columns _synthetic, _parent and _partner");
  sub.add_flag("--strict", command.job.strict, "Make every warning an error");
  sub.add_flag("--json", command.json, "Print the report as JSON on standard output");
  AddReport(sub, command.report);
}

void AddOptions(CLI::App& sub, TuneCommand& command) {
  TuneJob& job = command.job;
  std::optional<std::string>& group = command.input.roles.group;
  AddInput(sub, command.input);
  sub.add_option("--metric", job.metric,
                 "f1, precision, recall, g_mean, balanced_accuracy, kappa, max_f1, roc_auc, pr_auc "
                 "or brier [f1]")
      ->type_name("NAME");
  sub.add_option("--model", job.model, "logistic, knn or trees [logistic]")->type_name("NAME");
  sub.add_option("--steps", job.pipelines, "Compare this pipeline instead of searching; repeatable")
      ->allow_extra_args(false)
      ->type_name("STEPS");
  AddCount<uint32_t>(sub, "--trials", job.trials, "The most pipelines to try [32]");
  sub.add_option("--seconds", job.seconds, "The most time to take")->type_name("S");
  AddCount<uint32_t>(sub, "--folds", job.folds, "Folds of cross-validation [5]");
  AddCount<uint32_t>(sub, "--repeats", job.repeats,
                     "Of stratified folds [1 to 5, by the minority's size]");
  CLI::Option* by_group =
      sub.add_option("--group", group, "Keep each value of this column in one fold");
  sub.add_option_function<std::string>(
         "--time",
         [&](const std::string& column) {
           group = column;
           job.forward_in_time = true;
         },
         "Test only on rows that come later in this column")
      ->excludes(by_group->type_name("COLUMN"))
      ->type_name("COLUMN");
  AddPositive(sub, job.positive);
  AddSampling(sub, command.input.roles, job, command.connection);
  sub.add_flag("--json", command.json, "Print the result as JSON");
  AddReport(sub, command.report);
}

void AddOptions(CLI::App& sub, SubsetsCommand& command) {
  AddInput(sub, command.input);
  AddOutput(sub, command.output, "Where to write the columns subset and row")->required();
  sub.add_option_function<std::string>(
         "--method", [&](const std::string& text) { command.job.steps = text; },
         "balanced_bagging, easy_ensemble, balance_cascade or balanced_batches, with any "
         "arguments [easy_ensemble]")
      ->type_name("STEP");
  AddSampling(sub, command.input.roles, command.job, command.connection);
}

constexpr const char* kProbabilitiesHelp =
    "A column for each class in label order, or only the positive one's";

void AddOptions(CLI::App& sub, EvaluateCommand& command) {
  AddInput(sub, command.input);
  AddList(sub, "--probabilities", command.probabilities, kProbabilitiesHelp)->required();
  sub.add_option("--threshold", command.job.threshold, "Predict positive from here up [0.5]")
      ->type_name("P");
  AddPositive(sub, command.job.positive);
  sub.add_flag("--json", command.json, "Print the result as JSON");
}

void AddOptions(CLI::App& sub, WeightsCommand& command) {
  AddInput(sub, command.input);
  AddOutput(sub, command.output, "Where to write each row's weight");
  sub.add_flag("--json", command.json, "Print the result as JSON");
}

void AddOptions(CLI::App& sub, CorrectCommand& command) {
  AddInput(sub, command.input, /*labelled=*/false);
  AddOutput(sub, command.output, "Where to write the corrected columns")->required();
  AddList(sub, "--probabilities", command.probabilities, kProbabilitiesHelp)->required();
  sub.add_option("--priors", command.priors, "What resample or weights printed with --json")
      ->required()
      ->type_name("FILE");
  AddPositive(sub, command.positive);
}

// If it is the one on the command line, it becomes `chosen`.
template <typename Command>
void AddCommand(CLI::App& app, const char* name, const char* help,
                std::function<absl::Status()>& chosen) {
  const auto command = std::make_shared<Command>();
  CLI::App* sub = app.add_subcommand(name, help);
  AddOptions(*sub, *command);
  sub->callback([command, &chosen] {
    if constexpr (requires { command->json && IsStandardStream(command->output.path); }) {
      if (command->json && IsStandardStream(command->output.path)) {
        throw CLI::ValidationError("--json", "-o - already takes standard output");
      }
    }
    chosen = [command] { return command->Run(); };
  });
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
  std::function<absl::Status()> run;
  AddCommand<ResampleCommand>(app, "resample", "Rebalance a CSV, Parquet or Arrow file", run);
  AddCommand<TuneCommand>(app, "tune", "Find out whether to resample, how, and how much", run);
  AddCommand<SubsetsCommand>(app, "subsets", "List balanced subsets of the rows", run);
  AddCommand<EvaluateCommand>(app, "evaluate", "Score a model's probabilities", run);
  AddCommand<WeightsCommand>(app, "weights", "Weight the classes instead of resampling", run);
  AddCommand<CorrectCommand>(app, "correct", "Undo what balancing does to probabilities", run);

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
  absl::Status status =
      CatchingBadAlloc([&] { return run ? run() : PrintMethods(name, markdown); });
  if (!std::cout.flush()) status.Update(absl::DataLossError("cannot write to standard output"));
  if (status.ok()) return 0;
  std::cerr << "isoclass: " << status.message() << '\n';
  return kFailure;
}

}  // namespace
}  // namespace isoclass

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only for a wrongly declared option.
int main(int argc, char** argv) { return isoclass::Main(argc, argv); }
