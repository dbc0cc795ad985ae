// tex, suld and sust, for texture and surface objects. engine/sampler.cpp runs them.
#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

// The operand is [object, {coordinates}].
Op texture_operation(Emitter& e, TextureUse use, std::size_t operand, Type coordinate) {
  const auto geometry = e.which({"1d", "2d", "3d", "a1d", "a2d", "cube"});
  const std::vector<ptx::Operand>& parts = e.operand(operand).items;
  if (!geometry || parts.size() != 2) e.unsupported();
  Op op = e.blank(Kind::texture);
  op.texture = {use, static_cast<Geometry>(*geometry),
                static_cast<Boundary>(e.which({"trap", "clamp", "zero"}).value_or(0))};
  op.in = {e.in(parts[0], kDoubleWord)};
  const std::size_t layers =
      op.texture.geometry == Geometry::lines || op.texture.geometry == Geometry::planes ? 1 : 0;
  constexpr std::array<std::size_t, 6> kCoordinates{1, 2, 3, 2, 3, 3};
  const std::vector<ptx::Operand> given =
      parts[1].items.empty() ? std::vector{parts[1]} : parts[1].items;
  if (given.size() < kCoordinates[*geometry]) e.unsupported();
  for (std::size_t i = 0; i < kCoordinates[*geometry]; ++i)
    op.in.push_back(e.in(given[i], i < layers ? kWord : coordinate));
  op.in.resize(kTextureOperands, e.constant(0));
  return op;
}

}  // namespace

void decode_texture(Emitter& e) {
  const Type coordinate = e.type(1);
  if (!e.has("v4") || e.type(0).bytes != 4 || e.operand_count() != 2 ||
      e.operand(0).items.size() != 4)
    e.unsupported();
  Op op = texture_operation(e, coordinate.is_float() ? TextureUse::sample : TextureUse::fetch, 1,
                            coordinate);
  for (const ptx::Operand& channel : e.operand(0).items) op.out.push_back(e.out(channel, kWord));
  e.ops().push_back(op);
}

void decode_surface(Emitter& e) {
  const bool is_load = e.opcode() == Opcode::suld;
  if (!e.has("b")) e.unsupported();
  e.which({"v2", "v4"});
  Op op = texture_operation(e, is_load ? TextureUse::read_surface : TextureUse::write_surface,
                            is_load ? 1 : 0, kWord);
  const Type type = e.type();
  const ptx::Operand& data = e.operand(is_load ? 0 : 1);
  const std::vector<ptx::Operand> values = data.items.empty() ? std::vector{data} : data.items;
  if (values.size() > 4 || op.texture.geometry == Geometry::cube) e.unsupported();
  for (const ptx::Operand& value : values)
    is_load ? op.out.push_back(e.out(value, type)) : op.in.push_back(e.in(value, type));
  op.element_bytes = static_cast<u8>(type.bytes);
  op.elements = static_cast<u8>(values.size());
  e.ops().push_back(op);
}

}  // namespace warplab::sim
