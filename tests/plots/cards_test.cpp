#include "plots/cards.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "plots/charts.hpp"
#include "plots/lanes.hpp"

namespace phasebox::plots {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::vector<std::string> card_texts(const sim::Frame& frame) {
  return metric_of(frame, frame.scene->view).texts;
}

TEST(Cards, GiveAShareOfTheStartingEnergy) {
  // A hundred steps multiply it by 1.0144^100 and by 1.0144^-100. RK4 loses h^6/72 at each.
  const sim::Frame frame = run_text(
      oscillator("simulation = { dt = 0.12, methods = ['euler', 'backward-euler', 'rk4', 'gauss4'] }"),
      12.01);
  EXPECT_THAT(card_texts(frame), ElementsAre("energy error +318 %", "energy error −76.1 %",
                                             "energy error −0.00041 %", "energy kept"));
}

TEST(Cards, GiveTheAmountWhenTheEnergyStartsAtZero) {
  // In free fall from 0, Euler gains g²ht/2 and backward Euler loses as much.
  const sim::Frame frame = run_text(R"(simulation = { dt = 0.1, methods = ['euler', 'backward-euler'] }
                                       world.gravity = [0, -10]
                                       particle = [{}])",
                                    2.01);
  EXPECT_THAT(card_texts(frame), ElementsAre("energy error +10", "energy error −10"));
}

TEST(Cards, ShareOneScaleHoweverMuchWorkEachLaneTookIn) {
  const sim::Frame frame =
      run_text(oscillator("simulation = { dt = 0.1, methods = ['euler', 'backward-euler'] }",
                          "[[force]]\nvalue = ['cos(t)', 0]"),
               20.01);
  for (std::size_t lane = 0; lane < 2; ++lane) {
    std::string text = card_texts(frame)[lane].substr(std::string("energy error ").size());
    if (text.starts_with("−")) text.replace(0, std::string("−").size(), "-");
    const double percent = 100 * frame.lanes[lane].trace.samples[200].energy.error() / 0.5;
    EXPECT_NEAR(std::stod(text), percent, 0.01 * std::abs(percent));
  }
}

TEST(Cards, ShowNoEnergyWhereTheSceneHasNoneAndAnyPlotThatItAsksFor) {
  const std::string decay =
      "simulation = { dt = 0.5, methods = ['euler'] }\nvariable = [{ name = 'n', value = 1, rate = '-n' }]\n";
  EXPECT_THAT(card_texts(run_text(decay, 1)), Each(""));
  EXPECT_THAT(card_texts(run_text("flow.velocity = ['-x', 0]\nparticle = [{ position = [1, 0] }]", 1)),
              Each(""));
  // 1/e - 1/4
  EXPECT_THAT(card_texts(run_text(decay + "view.metric = 'error'", 1, {.reference = true})),
              ElementsAre("error 0.118"));
  EXPECT_THAT(
      card_texts(run_text(decay + "view.metric = 'energy'\nplot = [{ name = 'energy', expr = '8*n' }]", 1)),
      ElementsAre("energy 2"));
}

TEST(Cards, TellTheMethodsErrorFromTheWholeChange) {
  // One Euler step of 0.5 on x' = -x takes x² from 1 to 1/4.
  EXPECT_THAT(card_texts(run_text(R"(simulation = { dt = 0.5, methods = ['euler'] }
                                     flow = { velocity = ['-x', 0], energy = 'x^2' }
                                     particle = [{ position = [1, 0] }])",
                                  0.5)),
              ElementsAre("energy change −75 %"));
  EXPECT_THAT(card_texts(run_text(oscillator("simulation.methods = ['euler']\nworld.drag = 1"), 3)),
              ElementsAre(StartsWith("energy error +")));
}

TEST(Cards, AndTheBannerGiveOneTimeOfBlowingUp) {
  const sim::Frame frame =
      run_text(oscillator("simulation = { dt = 3, methods = ['verlet', 'gauss4'] }"), 600);
  const double marked = run_chart("energy", frame).value().marks.at(0).at;
  EXPECT_LT(marked, frame.lanes[0].t / 10);
  EXPECT_EQ(stop_text(frame, 0), "blew up at " + time_text(frame, marked));
  EXPECT_THAT(stop_sentence(frame, 0), HasSubstr(stop_text(frame, 0) + ": "));
  EXPECT_THAT(stop_sentence(frame, 0), Not(HasSubstr("t = ")));
}

TEST(Cards, CountOnlyTheStepsThatTheClockHasPassed) {
  const sim::Frame frame = run_text(oscillator("simulation = { dt = 0.1, methods = ['rk4'] }"), 1.05);
  EXPECT_EQ(sample_at_clock(frame, frame.lanes[0]).step, 10);
  EXPECT_EQ(sample_at_clock(frame, frame.lanes[0]).evaluations, 40);
}

TEST(Cards, SayWhichAssumptionTheSceneBreaks) {
  const std::string verlet = "simulation = { dt = 0.1, methods = ['verlet'] }\n";
  EXPECT_THAT(expectation(run_text(oscillator(verlet), 1), 0), HasSubstr("without drifting"));
  const std::string magnetic =
      expectation(run_text(oscillator(verlet, "[[force]]\nvalue = ['5*vy', '-5*vx']"), 1), 0);
  EXPECT_THAT(magnetic, HasSubstr("depends on the velocity"));
  EXPECT_THAT(magnetic, Not(HasSubstr("without drifting")));
  EXPECT_THAT(expectation(run_text(oscillator("simulation = { dt = 2.5, methods = ['verlet'] }"), 50), 0),
              HasSubstr("the lane blew up"));

  // The true solution is infinite at t = 1.
  const sim::Frame frame = run_text(R"(simulation.methods = ['backward-euler', 'euler']
                                       variable = [{ name = 'x', value = 1, rate = 'x^2' }])",
                                    2);
  EXPECT_THAT(expectation(frame, 0), StartsWith("Its stability is proved for linear equations"));
  EXPECT_THAT(stability_caveat(frame, 1), HasSubstr("blew up"));
  EXPECT_THAT(stop_text(frame, 1), StartsWith("blew up at 1"));
}

}  // namespace
}  // namespace phasebox::plots
