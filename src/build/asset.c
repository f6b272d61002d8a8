#include "build/asset.h"

enum { MOST_NOTES = 40 };

void asset_add_note(midori_asset *asset, const char *note)
{
    if (!asset->notes)
        asset->info.notes = asset->notes = ARENA_NEW(&asset->memory, const char *, MOST_NOTES);
    if (asset->notes && note && asset->info.note_count < MOST_NOTES)
        asset->notes[asset->info.note_count++] = note;
}
