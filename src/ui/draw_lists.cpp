#include "ui/draw_lists.hpp"

#include <vector>

#include "ui/theme.hpp"

namespace phasebox::ui {
namespace {

void follow_texture(ImTextureData& texture, render::TexturedPass& pass) {
  if (texture.Status == ImTextureStatus_Destroyed) return;
  if (texture.Status == ImTextureStatus_WantDestroy && texture.UnusedFrames > 0) {
    pass.drop_texture(texture.UniqueID);
    texture.SetTexID(ImTextureID_Invalid);
    return texture.SetStatus(ImTextureStatus_Destroyed);
  }
  const ImTextureRect changed =
      texture.Status == ImTextureStatus_WantUpdates ? texture.UpdateRect : ImTextureRect{};
  pass.update_texture(texture.UniqueID, {texture.Width, texture.Height}, texture.Pixels, changed.y,
                      changed.y + changed.h);
  texture.SetTexID(static_cast<ImTextureID>(texture.UniqueID) + 1);
  if (texture.Status != ImTextureStatus_WantDestroy) texture.SetStatus(ImTextureStatus_OK);
}

}  // namespace

void draw_lists(const ImDrawData& data, render::TexturedPass& pass, const render::Surface& surface) {
  using Vertex = render::TexturedPass::Vertex;
  static_assert(sizeof(Vertex) == sizeof(ImDrawVert));
  for (ImTextureData* texture : *data.Textures) follow_texture(*texture, pass);
  std::vector<std::uint32_t> indices;
  for (const ImDrawList* list : data.CmdLists) {
    pass.load({reinterpret_cast<const Vertex*>(list->VtxBuffer.Data),
               static_cast<std::size_t>(list->VtxBuffer.Size)});
    for (const ImDrawCmd& command : list->CmdBuffer) {
      if (command.UserCallback != nullptr) command.UserCallback(list, &command);
      if (command.ElemCount == 0) continue;
      // WebGL cannot add the offset itself.
      const ImDrawIdx* const first = list->IdxBuffer.Data + command.IdxOffset;
      indices.assign(first, first + command.ElemCount);
      for (std::uint32_t& index : indices) index += command.VtxOffset;
      const ImVec4 clip = command.ClipRect;
      pass.draw(indices, command.TexRef._TexData->UniqueID, {{clip.x, clip.y}, {clip.z, clip.w}}, surface);
    }
  }
}

}  // namespace phasebox::ui
