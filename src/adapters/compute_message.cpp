extern "C" {
#include "adapters/compute_message.h"
#include "base/writer.h"
}

#include <tree_compute_generated.h>

#include <array>
#include <new>
#include <vector>

namespace
{

namespace wire = Midori::Tree::V1;
using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

std::array<char, 65> sha256(const uint8_t *data, size_t size)
{
    std::array<char, 65> hex{};
    midori_sha256(data, size, hex.data());
    return hex;
}

Offset<wire::TreeSummary> write_summary(FlatBufferBuilder &out, const midori_asset_info &info)
{
    const std::vector<float> low(info.bounds_min, info.bounds_min + 3),
        high(info.bounds_max, info.bounds_max + 3);
    return wire::CreateTreeSummaryDirect(out, info.name, info.scientific_name, info.stems,
                                         info.stems - 1, info.leaves, &low, &high);
}

Offset<wire::LodLevel> write_level(FlatBufferBuilder &out, const midori_asset *asset,
                                   const midori_level &level)
{
    std::vector<Offset<wire::SubmeshRange>> ranges;
    for (const midori_submesh *s = level.submeshes; s < level.submeshes + level.submesh_count;
         s++) {
        const midori_material_role role = midori_asset_material(asset, s->material)->role;
        const bool is_bark = role == MIDORI_ROLE_BARK || role == MIDORI_ROLE_DEADWOOD;
        ranges.push_back(wire::CreateSubmeshRange(
            out, is_bark ? wire::MaterialRole_Bark : wire::MaterialRole_Leaves, s->first_index,
            s->index_count));
    }
    return wire::CreateLodLevelDirect(out, level.level, level.name, level.screen_height,
                                      level.vertex_count, level.index_count, &ranges);
}

} // namespace

bool compute_request_read(compute_request *request, const uint8_t *data, size_t size)
{
    flatbuffers::Verifier verifier(data, size);
    if (!verifier.VerifyBuffer<wire::TreeComputeRequest>(nullptr)) return false;
    const auto *read = flatbuffers::GetRoot<wire::TreeComputeRequest>(data);
    *request = {read->schema()->c_str(), read->schema()->size(), read->source()->data(),
                read->source()->size(), read->seed()};
    return true;
}

bool compute_result_write(const compute_request *request, const midori_asset *asset,
                          const midori_buffer *glb, midori_buffer *result)
try {
    // One at a time, since the order of a call's arguments is the compiler's choice.
    FlatBufferBuilder out;
    const midori_asset_info &info = *midori_asset_get_info(asset);
    const auto engine =
        wire::CreateEngineIdentityDirect(out, MIDORI_VERSION, "midori-" MIDORI_VERSION);
    const auto summary = write_summary(out, info);
    std::vector<Offset<wire::LodLevel>> levels;
    for (uint32_t i = 0; i < info.level_count; i++)
        levels.push_back(write_level(out, asset, *midori_asset_level(asset, i)));
    const auto model = wire::CreateArtifactRefDirect(
        out, "model/gltf-binary", sha256(glb->data, glb->size).data(), glb->size);
    wire::FinishTreeComputeResultBuffer(
        out, wire::CreateTreeComputeResultDirect(
                 out, request->schema, sha256(request->source, request->source_size).data(),
                 request->seed, engine, summary, &levels, model));
    writer bytes{};
    writer_bytes(&bytes, out.GetBufferPointer(), out.GetSize());
    return writer_finish(&bytes, result, nullptr);
} catch (const std::bad_alloc &) {
    return false;
}
