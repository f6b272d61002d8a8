/* What a recipe's text may hold. These bound the time, memory and stack that reading it takes. */
#pragma once

enum {
    MAX_TEXT_BYTES = 1024 * 1024,
    MAX_TEXT_DEPTH = 32, /* tables, lists or XML elements inside one another */
    MAX_TABLE_KEYS = 1024,
    MAX_XML_TAGS = 1024
};
