#include "diagnose/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/number.hpp"
#include "base/text.hpp"
#include "expr/vocabulary.hpp"

namespace phasebox::diagnose {
namespace {

/// "t, u[0] to u[49]".
std::string listed(const std::vector<std::string>& columns) {
  const auto follows = [&](std::size_t i) {
    std::optional<expr::Element> next =
        i > 0 && i < columns.size() ? expr::element_named(columns[i - 1]) : std::nullopt;
    if (next) ++next->index;
    return next && next->name() == columns[i];
  };
  std::string text;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!follows(i) || !follows(i + 1)) text += (i == 0 ? "" : follows(i) ? " to " : ", ") + columns[i];
  }
  return text;
}

/// "Midpoint and Heun", or "Taylor, Midpoint and 5 more".
std::string listed(const std::vector<Verdict::Method>& methods, std::size_t most) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(methods.size(), most); ++i) names.push_back(methods[i].name);
  if (methods.size() > most) names.push_back(fmt::format("{} more", methods.size() - most));
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : base::join(names) + " and " + last;
}

std::string gives_every_digit(const Verdict& verdict) {
  const std::string count = base::format_count(verdict.compared);
  const std::string rows = verdict.compared < verdict.rows ? "first " + count + " rows" : count + " rows";
  std::string text =
      fmt::format("{} {} {}", listed(verdict.methods, 4), verdict.methods.size() > 1 ? "each give" : "gives",
                  verdict.single ? "your " + rows + " to single precision" : "every digit of your " + rows);
  if (verdict.stride > 1)
    text +=
        fmt::format(", with {} steps of {} to a row", verdict.stride, base::format_digits(*verdict.dt, 6));
  constexpr std::array reasons{"",
                               " After those, rounding alone parts two right programs, as it does in chaos.",
                               " Then comes an impact or another event, which programs handle in many ways.",
                               " No more are compared.",
                               " Then the run blows up, as the method does at this step.",
                               " The last step is shorter, and is not compared."};
  return text + "." + reasons[static_cast<std::size_t>(verdict.limit)];
}

std::string any_of(const std::vector<Mistake>& mistakes) {
  std::string text = fmt::format("Any one of {} changes would explain it, and this table cannot tell which.",
                                 mistakes.size());
  for (std::size_t i = 0; i < std::min<std::size_t>(mistakes.size(), 4); ++i)
    text += fmt::format(" ({}) {}", i + 1, mistakes[i].text);
  return text;
}

std::string error_sentence(const Verdict& verdict) {
  if (!verdict.error) return "";
  std::string text = fmt::format("At t = {} the error is {}", base::format_digits(verdict.last_time, 6),
                                 base::format_digits(*verdict.error, 2));
  if (verdict.first_bad_row && verdict.standard_error) {
    const std::string other = base::format_digits(*verdict.standard_error, 2);
    text += verdict.outcome == Verdict::Outcome::mistake && *verdict.standard_error < *verdict.error
                ? ", where it could be " + other
                : fmt::format(", and that of {} is {}", verdict.standard->name, other);
  }
  return text + ".";
}

std::string order_sentence(const Verdict& verdict) {
  if (!verdict.order) return "";
  if (verdict.outcome == Verdict::Outcome::unknown) {
    return *verdict.order == 0
               ? "It strays further than a method of order 1 would. "
               : fmt::format("It strays about as far as a method of order {}. ", *verdict.order);
  }
  const int usual = verdict.methods.front().order;
  if (*verdict.order == 0) return "No step is small enough to mend it. ";
  if (*verdict.order >= usual) return fmt::format("On this scene it is still of order {}. ", *verdict.order);
  return fmt::format("Order {} in place of {}. ", *verdict.order, usual);
}

void word_match(Verdict& verdict, const std::optional<Mistake>& turned_by) {
  verdict.headline = verdict.methods.size() == 1 ? verdict.methods[0].name
                     : verdict.methods.size() == 2
                         ? verdict.methods[0].name + " or " + verdict.methods[1].name
                         : fmt::format("One of {} methods", verdict.methods.size());
  verdict.message = gives_every_digit(verdict);
  if (verdict.is_true_path)
    verdict.message += " So does the true path, and any method at a small enough step.";
  if (verdict.passed == false) {
    verdict.message += fmt::format(" It is not {}", verdict.standard->name);
    verdict.message += turned_by ? ", unless by this slip: " + turned_by->text : ".";
  }
}

void word_unknown(Verdict& verdict) {
  verdict.headline = verdict.possible.empty() ? "No known method" : "One of several slips";
  if (!verdict.possible.empty()) {
    verdict.message = any_of(verdict.possible);
  } else if (verdict.gave_up) {
    verdict.message = "It would take too long to find its method. Print fewer steps, of a smaller scene.";
  } else if (!verdict.first_bad_row) {
    verdict.message =
        verdict.limit == Verdict::Limit::event
            ? "The scene has a contact, a rule or another event from the start, so no method is named."
            : "Too few of its rows are numbers to name a method.";
  } else {
    verdict.message = fmt::format("No method gives these numbers{}. {} first differs in row {}.",
                                  verdict.even ? ", nor does one change to any" : " at these uneven steps",
                                  verdict.standard->name, *verdict.first_bad_row);
  }
}

}  // namespace

std::string_view word_for(Verdict::Outcome outcome) {
  return std::array{"matches", "mistake", "unknown", "unreadable"}[static_cast<std::size_t>(outcome)];
}

void put_in_words(Verdict& verdict, const std::optional<Mistake>& turned_by) {
  switch (verdict.outcome) {
    case Verdict::Outcome::unreadable: verdict.headline = "This table cannot be read"; return;
    case Verdict::Outcome::matches: word_match(verdict, turned_by); break;
    case Verdict::Outcome::unknown: word_unknown(verdict); break;
    case Verdict::Outcome::mistake:
      verdict.headline = "Nearly " + verdict.methods.front().name;
      verdict.message = (verdict.mistakes.size() > 1 ? any_of(verdict.mistakes) : verdict.mistakes[0].text) +
                        " With that one change, " + gives_every_digit(verdict);
  }
  verdict.cost = base::trim(order_sentence(verdict) + error_sentence(verdict));
  verdict.in_doubt = verdict.mistakes.size() + verdict.possible.size() > 1 ||
                     (verdict.outcome == Verdict::Outcome::matches && verdict.methods.size() > 1);
  if (verdict.in_doubt)
    verdict.message += " To tell them apart, run your program on the scene \"probe\" and print every digit.";
}

std::string as_text(const Verdict& verdict, std::string_view file) {
  std::string text = base::printable(file) + ": " + base::printable(verdict.headline) + "\n";
  const auto add = [&](const std::string& line) {
    text += line.empty() ? "" : "  " + base::printable(line) + "\n";
  };
  add(verdict.message);
  for (const Mistake& mistake : verdict.mistakes) {
    for (const auto& [code, whose] : mistake.lines) {
      if (whose != CodeLine::Whose::both)
        add((whose == CodeLine::Whose::yours ? "  yours:  " : "  right:  ") + code);
    }
  }
  const bool has_slip = verdict.outcome == Verdict::Outcome::mistake && verdict.first_bad_row;
  add((has_slip ? fmt::format("First wrong in row {}. ", *verdict.first_bad_row) : "") + verdict.cost);
  if (verdict.dt) {
    add(fmt::format("Read as {}: {} rows, {} digits, h = {}{}.", listed(verdict.columns),
                    base::format_count(verdict.rows), verdict.digits, base::format_digits(*verdict.dt, 6),
                    verdict.even ? "" : " on average"));
  }
  return text;
}

}  // namespace phasebox::diagnose
