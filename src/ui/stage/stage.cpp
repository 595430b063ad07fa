#include "ui/stage/stage.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "ui/actions.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

constexpr double notice_seconds = 5;

/// The picture fills `area`, but what the view asks to see lies within `free`, as near the middle as it can.
std::vector<Camera> framed_cameras(const sim::Frame& frame, scene::View view, Rect area, Rect free) {
  std::vector<Camera> cameras = cameras_for(frame, view, free);
  if (cameras.size() > 1) return cameras;
  const Camera& tight = cameras.front();
  const double spare = view.width ? std::max(free.size().x - *view.width * tight.scale(), 0.0) / 2 : 0;
  const double off_middle = area.center().x - free.center().x;
  view.center =
      tight.center() + (off_middle - std::clamp(off_middle, -spare, spare)) / tight.scale() * tight.right();
  view.width = area.size().x / tight.scale();
  view.height = area.size().y / (tight.scale() * tight.stretch());
  return {Camera(view, area)};
}

Pointer pointer_over(const Run& run, const Viewer& viewer, std::size_t pane) {
  return {viewer.cameras[pane], viewer.cameras.size() > 1 ? pane : run.selected_lane};
}

void follow_mouse(Pointer& pointer, const scene::View& view) {
  if (ImGui::IsMousePosValid()) pointer.screen = vec(ImGui::GetMousePos());
  pointer.world = pointer.camera.to_world(pointer.screen, view.orbit ? pointer.camera.center() : Vec3{0});
}

/// A box of text whose foot is at `bottom`, which moves up past it. True if it was dismissed.
bool draw_banner(std::string_view text, Color color, Rect area, float& bottom, bool dismissable) {
  const float margin = px(11);
  const float close = dismissable ? ImGui::GetFrameHeight() : 0;
  const float wrap = std::max(std::min(area.size().x - px(40), px(760)) - 2 * margin - close, px(60));
  const glm::vec2 extent = vec(ImGui::CalcTextSize(text.data(), text.data() + text.size(), false, wrap));
  const glm::vec2 size(extent.x + 2 * margin + px(4) + close,
                       std::min(extent.y + px(16), 0.7F * area.size().y));
  const glm::vec2 corner = glm::round(glm::vec2(area.center().x - size.x / 2, bottom - size.y));
  if (corner.y < area.min.y) return false;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(corner), im(corner + size), faded(mixed(theme().panel, color, 0.1F), 0.95F), px(7));
  list.AddRect(im(corner), im(corner + size), color, px(7), 0, px(1));
  ImGui::PushClipRect(im(corner), im(corner + size - px(4)), true);
  list.AddText(nullptr, 0, im(glm::round(corner + glm::vec2(margin, px(8)))), theme().text, text.data(),
               text.data() + text.size(), wrap);
  ImGui::PopClipRect();
  name_area(text, {corner, corner + size});
  bottom = corner.y - px(6);
  if (!dismissable) return false;
  ImGui::SetCursorScreenPos({corner.x + size.x - close - px(2), corner.y + px(2)});
  return button("Dismiss", "Hide this message (Escape)", {.width = close, .flat = true, .shown = "✕"});
}

/// Returns what they cover.
Rect draw_banners(Run& run, Notices& notices, Rect area, std::span<const Camera> panes) {
  const float lowest = area.max.y - px(46);  // Above the numbers and the name of the axis.
  float bottom = lowest;
  for (std::size_t i = notices.list.size(); i-- > 0;) {
    Notice& notice = notices.list[i];
    const bool error = notice.tone == Tone::error;
    notice.seconds_shown += ImGui::GetIO().DeltaTime;
    ImGui::PushID(static_cast<int>(i));
    const bool dismissed =
        draw_banner(notice.text, error ? theme().danger : theme().accent, area, bottom, error);
    ImGui::PopID();
    if (dismissed || (!error && notice.seconds_shown > notice_seconds)) {
      notices.list.erase(notices.list.begin() + static_cast<std::ptrdiff_t>(i));
      run.wake();
    }
  }
  const WithFont font(Font::small);
  for (std::size_t i = run.frame().lanes.size(); i-- > 0;) {
    const std::string sentence = stop_sentence(run.frame(), i);
    if (sentence.empty()) continue;
    const Color color = lane_look(run.frame().lanes[i].style).color;
    // Side by side, it belongs in the stopped lane's own pane.
    if (panes.size() > 1) {
      float foot = std::min(panes[i].area().max.y - px(26), bottom);
      draw_banner(sentence, color, panes[i].area(), foot, false);
    } else {
      draw_banner(sentence, color, area, bottom, false);
    }
  }
  return {{area.min.x, bottom}, {area.max.x, lowest}};
}

/// A step that is being inspected has the whole picture, and draws its own true path.
scene::View shown_view(const Viewer& viewer) {
  scene::View view = viewer.view;
  if (!viewer.close_up) return view;
  view.layout = scene::Layout::overlay;
  view.reference = view.velocities = view.forces = view.rejected = false;
  return view;
}

}  // namespace

void orbit(scene::View& view, glm::vec2 by) {
  view.yaw = std::remainder(view.yaw - 0.4 * by.x / px(1), 360.0);
  view.pitch = std::clamp(view.pitch + 0.4 * by.y / px(1), -89.0, 89.0);
}

void Viewport::move_camera(Viewer& viewer, const Camera& camera) const {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    zoom(viewer.view, camera, vec(io.MousePos), std::pow(1.2, std::clamp(io.MouseWheel, -10.0F, 10.0F)));
  }
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated() || drag_) return;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Right) && viewer.view.orbit && viewer.tool != "Grab") {
    orbit(viewer.view, vec(io.MouseDelta));
  } else if (ImGui::IsMouseDown(ImGuiMouseButton_Right) || ImGui::IsMouseDown(ImGuiMouseButton_Middle)) {
    pan(viewer.view, camera, vec(io.MouseDelta));
  }
}

void Viewport::use_tool(Parts& parts, Run& run, Viewer& viewer, bool hovered, std::size_t pane) {
  const auto tool = std::find_if(parts.tools.begin(), parts.tools.end(), [&](const Tool& each) {
    return each.name == viewer.tool && holds(each.available);
  });
  if (tool == parts.tools.end()) {
    viewer.tool = "Grab";
    drag_.reset();
    return;
  }
  if (!hovered && !drag_) return;
  Pointer pointer = drag_.value_or(pointer_over(run, viewer, pane));
  pointer.lane = std::min(pointer.lane, run.frame().lanes.size() - 1);
  follow_mouse(pointer, viewer.view);
  pointer.pressed = !drag_ && ImGui::IsItemActivated() && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  pointer.double_clicked = pointer.pressed && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  pointer.down = pointer.pressed || (drag_ && ImGui::IsMouseDown(ImGuiMouseButton_Left));
  pointer.released = drag_ && !pointer.down;
  drag_ = pointer.down ? std::optional(pointer) : std::nullopt;
  if (pointer.pressed) run.selected_lane = pointer.lane;
  tool->use(pointer);
}

void Viewport::draw_menu(const Parts& parts, const Run& run, const Viewer& viewer, std::size_t pane) {
  if (ImGui::IsItemActive()) {
    menu_at_ = pointer_over(run, viewer, pane);
    follow_mouse(menu_at_, viewer.view);
  }
  if (!begin_context_menu("scene")) return;
  {
    const Named named("Scene menu");
    menu_at_.lane = std::min(menu_at_.lane, run.frame().lanes.size() - 1);
    for (const auto& items : parts.scene_menu) items(menu_at_);
    for (const char* action :
         {"Fit", "Scene's own view", "Split the lanes", "True path", "Forget the old trace", "Export..."})
      action_item(parts, action);
  }
  ImGui::EndPopup();
}

void Viewport::keep_labels_clear(Canvas& canvas) const {
  canvas.cover(tool_bar_);
  canvas.keep_clear(banners_);
}

void Viewport::draw(Parts& parts, Run& run, Viewer& viewer, Notices& notices, const Playback& playback,
                    Rect card, bool folded) {
  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
  const Rect area{corner, corner + glm::max(vec(ImGui::GetContentRegionAvail()), 1.0F)};
  Rect free = area;
  const bool with_tools = !viewer.presenting && (!viewer.compact || viewer.building || viewer.tool != "Grab");
  if (with_tools) free.min.x += ImGui::GetFrameHeight() + std::round(px(24));
  if (card.size().x > 0 && !folded) free.max.x = card.min.x - px(6);
  free.max.x = std::max(free.max.x, free.min.x + 1);
  viewer.cameras = framed_cameras(run.frame(), shown_view(viewer), area, free);
  std::size_t pane = 0;
  for (std::size_t i = 0; i < viewer.cameras.size(); ++i) {
    if (viewer.cameras[i].area().contains(vec(ImGui::GetMousePos()))) pane = i;
  }
  ImGui::SetNextItemAllowOverlap();
  ImGui::InvisibleButton("scene", im(area.size()), ImGuiButtonFlags_MouseButtonMask_);
  name_item("Scene");
  move_camera(viewer, viewer.cameras[pane]);
  use_tool(parts, run, viewer, ImGui::IsItemHovered(), pane);
  draw_menu(parts, run, viewer, pane);
  viewer.cameras = framed_cameras(run.frame(), shown_view(viewer), area, free);

  if (viewer.cameras.size() > 1) {
    ImGui::GetWindowDrawList()->AddRectFilled(im(area.min), im(area.max), theme().canvas);
    ImGui::GetWindowDrawList()->AddRectFilled(im(glm::ceil(free.min)), im(glm::floor(free.max)),
                                              theme().border);
  }
  scene::View view = shown_view(viewer);
  view.rejected = view.rejected && !playback.replaying_trials();
  painter_.paint(*ImGui::GetWindowDrawList(), viewer.cameras, run.frame(), view,
                 {.selected = run.selected_lane,
                  .close_up = viewer.close_up,
                  .before = viewer.close_up ? nullptr : run.before(),
                  .parts = &parts,
                  .card = card});

  banners_ = draw_banners(run, notices, free, viewer.cameras);
  tool_bar_ = with_tools ? draw_tool_bar(parts, viewer, area) : Rect{};
}

}  // namespace phasebox::ui
