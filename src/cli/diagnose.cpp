#include <algorithm>
#include <ostream>

#include "base/csv.hpp"
#include "base/parallel.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "cli/results.hpp"
#include "diagnose/examiner.hpp"
#include "step/methods.hpp"

namespace phasebox::cli {
namespace {

using diagnose::Verdict;

std::vector<std::string> method_ids(const Verdict& verdict) {
  std::vector<std::string> ids;
  ids.reserve(verdict.methods.size());
  for (const Verdict::Method& method : verdict.methods) ids.push_back(method.id);
  return ids;
}

std::optional<double> bad_row_of(const Verdict& verdict) {
  return verdict.first_bad_row ? std::optional(static_cast<double>(*verdict.first_bad_row)) : std::nullopt;
}

Json mistake_json(const diagnose::Mistake& mistake) {
  Json::Members members{{"kind", word_for(mistake.kind)}, {"text", mistake.text}};
  if (!mistake.name.empty()) members.emplace_back("name", mistake.name);
  if (mistake.value) members.emplace_back("value", *mistake.value);
  return Json::object(members);
}

Json verdict_json(const std::string& file, const Verdict& verdict) {
  Json::Members members{
      {"file", file},
      {"rows", verdict.rows},
      {"dt", verdict.dt},
      {"digits", verdict.digits},
      {"columns", sentences_json(verdict.columns)},
      {"verdict", word_for(verdict.outcome)},
      {"methods", sentences_json(method_ids(verdict))},
      {"mistakes", Json::array(verdict.mistakes, mistake_json)},
      {"first_bad_row", verdict.first_bad_row ? Json(*verdict.first_bad_row) : Json(std::optional<double>())},
      {"error", verdict.error},
      {"message", verdict.message}};
  if (verdict.passed) members.emplace_back("passed", *verdict.passed);
  return Json::object(members);
}

std::string verdict_row(const std::string& file, const Verdict& verdict) {
  const auto number = [](std::optional<double> value) { return value ? base::csv_number(*value) : ""; };
  std::vector<std::string> kinds;
  for (const diagnose::Mistake& mistake : verdict.mistakes)
    kinds.assign(1, std::string(word_for(mistake.kind)));
  // A student's number, such as 007 or 1e5, must not become a number in the spreadsheet.
  const bool looks_numeric = file.find_first_not_of("0123456789.,eE/-:") == std::string::npos;
  std::vector<std::string> fields{base::csv_text(looks_numeric ? "'" + file : file),
                                  std::to_string(verdict.rows),
                                  number(verdict.dt),
                                  std::to_string(verdict.digits),
                                  base::csv_text(base::join(verdict.columns, " ")),
                                  std::string(word_for(verdict.outcome)),
                                  base::csv_text(base::join(method_ids(verdict), " ")),
                                  base::join(kinds),
                                  number(bad_row_of(verdict)),
                                  number(verdict.error),
                                  base::csv_text(verdict.message)};
  if (verdict.passed) fields.emplace_back(*verdict.passed ? "true" : "false");
  return base::join(fields, ",") + '\n';
}

std::vector<Verdict> examine_all(const sim::Setup& setup, const diagnose::Request& request,
                                 const std::vector<std::string>& files) {
  constexpr std::size_t files_a_task = 25;  // They share their models and their true path.
  std::vector<Verdict> verdicts(files.size());
  base::parallel_pieces(files.size(), files_a_task, [&](std::size_t first, std::size_t end) {
    diagnose::Examiner examiner(setup, request);
    for (std::size_t i = first; i < end; ++i) verdicts[i] = examiner.examine_file(files[i]);
  });
  return verdicts;
}

diagnose::Request table_request(const Arguments& arguments, const sim::Setup& setup) {
  diagnose::Request request{.dt = arguments.positive("--dt"), .columns = arguments.columns()};
  try {
    if (const auto id = arguments.text("--expect"))
      request.expect = step::resolve_method(setup.document.scene(), base::plain_text(*id)).id;
  } catch (const std::invalid_argument& error) {
    refuse("--expect", error.what());
  }

  return request;
}

void diagnose_files(const Arguments& arguments, Host& host) {
  const std::vector<std::string>& files = arguments.files;
  if (files.empty())
    throw std::invalid_argument("diagnose needs a SCENE, and then the FILE that a program wrote");
  for (const std::string& file : files) {
    std::error_code ignored;
    if (std::filesystem::equivalent(base::to_path(arguments.text("--csv").value_or("")), base::to_path(file),
                                    ignored))
      refuse("--csv", "this would write over one of the tables; choose another name");
  }
  const sim::Setup setup = arguments.setup();
  const diagnose::Request request = table_request(arguments, setup);
  CsvOutput csv(arguments, host);
  const std::vector<Verdict> verdicts = examine_all(setup, request, files);

  csv.write("file,rows,dt,digits,columns,verdict,methods,mistakes,first_bad_row,error,message");
  csv.write(request.expect.empty() ? "\n" : ",passed\n");
  std::vector<Json> objects;
  for (std::size_t i = 0; i < files.size(); ++i) {
    csv.write(verdict_row(files[i], verdicts[i]));
    objects.push_back(verdict_json(files[i], verdicts[i]));
  }
  csv.finish();
  const auto passed = std::ranges::count(verdicts, std::optional(true), &Verdict::passed);
  if (arguments.has("--json")) {
    host.out << Json::object({{"files", Json::array(objects)}}).text() << '\n';
  } else if (!csv.is_standard_output()) {
    for (std::size_t i = 0; i < files.size(); ++i)
      host.out << (i > 0 ? "\n" : "") << as_text(verdicts[i], files[i]);
    if (!request.expect.empty()) host.out << '\n' << passed << " of " << files.size() << " passed.\n";
  }
  if (!request.expect.empty() && passed < std::ssize(files)) host.status = 3;
}

}  // namespace

Command diagnose_command() {
  return {
      .name = "diagnose",
      .summary = "Name the method that wrote each table, or the mistake in it",
      .scene = Command::Scene::read,
      .options = {{"--expect", "METHOD", "The method that was set; the exit status is 3 if a file is not it"},
                  {"--dt", "H", "The step, if a file holds only every k-th"},
                  columns_option(),
                  {.name = "--set",
                   .value = "PARAMETER=VALUE",
                   .help = "Change a parameter; repeatable",
                   .repeatable = true},

                  reveal_option(),
                  json_option(),
                  csv_option("Write a row for each file")},
      .run = diagnose_files,
      .files = "Tables that a program wrote for this scene"};
}

}  // namespace phasebox::cli
