#include "kernels/timing/estimate/card.hpp"
namespace warpwalk::estimate {
Card load_card(const std::string& name, const Files&) {
  return {
      name, "H100", "NVIDIA H100 80GB HBM3", true, 0.1, 132, {"H100", 90, 2048, 65536, 233472, 232448, 1024}};
}
std::vector<Card> shipped_cards(const Files& files) { return {load_card("h100", files)}; }
results::CardSummary summary_of(const Card& c) {
  return {c.name, c.title, c.calibrated, c.median_error, c.sms, 66900, 33450, 3000};
}
}  // namespace warpwalk::estimate
