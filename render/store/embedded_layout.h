/* What the writer and the reader of the embedded profile must agree on. These numbers are stored,
 * as are those of enum unit and enum frame_kind, so none may change. */
#ifndef FLAMEFOLD_RENDER_STORE_EMBEDDED_LAYOUT_H
#define FLAMEFOLD_RENDER_STORE_EMBEDDED_LAYOUT_H

enum embedded_flag {
    EMBEDDED_INCOMPLETE = 1,
    EMBEDDED_PRUNED = 2,
    EMBEDDED_UNIFORM = 4,
    EMBEDDED_FILTERED = 128 /* Only in a page. */
};
enum { EMBEDDED_DECIMALS_SHIFT = 3, EMBEDDED_DECIMALS_MASK = 15 }; /* Within the flags. */
enum embedded_trait { TRAIT_NAMED = 1, TRAIT_OWN = 2, TRAIT_KIND_SHIFT = 2 };

#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

#endif
