// JSON into a value tree, through nlohmann's event parser, which does not recurse.
extern "C" {
#include "adapters/json_read.h"

#include "adapters/text_limits.h"
#include "base/error.h"
}

#include <nlohmann/json.hpp>

#include <new>
#include <string>
#include <vector>

namespace
{

using json = nlohmann::json;

struct tree_builder {
    arena *memory;
    midori_error *error;
    value *root = nullptr;
    std::vector<value *> open = {};
    const char *next_key = nullptr;

    value *add(value_type type)
    {
        value *parent = open.empty() ? nullptr : open.back();
        value *added = value_add(memory, parent,
                                 parent && parent->type == VALUE_TABLE ? next_key : nullptr, type);
        if (!added) throw std::bad_alloc();
        if (!parent) root = added;
        return added;
    }

    const char *copy(const std::string &text) const
    {
        std::string whole;
        for (const char c : text) c ? whole += c : whole += "\xEF\xBF\xBD";
        const char *kept = arena_string(memory, whole.data(), whole.size());
        if (!kept) throw std::bad_alloc();
        return kept;
    }

    bool add_number(value_type type, int64_t integer, double number)
    {
        value *added = add(type);
        added->integer = integer;
        added->number = number;
        return true;
    }

    bool begin(value_type type)
    {
        open.push_back(add(type));
        return open.size() <= MAX_TEXT_DEPTH ||
               FAIL(error, MIDORI_ERROR_SYNTAX, "", "objects and arrays are nested too deeply");
    }

    bool null()
    {
        return add(VALUE_NULL);
    }
    bool boolean(bool truth)
    {
        return add_number(VALUE_BOOL, truth, 0);
    }
    bool number_integer(int64_t n)
    {
        return add_number(VALUE_INTEGER, n, static_cast<double>(n));
    }
    // From 2^63, `integer` holds the bits and only `number` has the sign.
    bool number_unsigned(uint64_t n)
    {
        return add_number(VALUE_INTEGER, static_cast<int64_t>(n), static_cast<double>(n));
    }
    bool number_float(double n, const std::string &)
    {
        return add_number(VALUE_NUMBER, 0, n);
    }
    bool string(const std::string &text)
    {
        return (add(VALUE_TEXT)->text = copy(text));
    }
    bool binary(const json::binary_t &)
    {
        return false;
    }
    bool key(const std::string &text)
    {
        return (next_key = copy(text));
    }
    bool start_object(size_t)
    {
        return begin(VALUE_TABLE);
    }
    bool start_array(size_t)
    {
        return begin(VALUE_LIST);
    }
    bool end_object()
    {
        return open.pop_back(), true;
    }
    bool end_array()
    {
        return end_object();
    }

    bool parse_error(size_t position, const std::string &, const json::exception &) const
    {
        return FAIL(error, MIDORI_ERROR_SYNTAX, "", "not valid JSON, at byte %zu", position);
    }
};

} // namespace

value *json_read(arena *memory, const char *text, size_t size, midori_error *error)
{
    try {
        tree_builder builder{memory, error};
        return json::sax_parse(text, text + size, &builder) ? builder.root : nullptr;
    } catch (const std::exception &) {
        fail_out_of_memory(error);
    }
    return nullptr;
}
