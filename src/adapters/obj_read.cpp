// tinyobjloader behind a C interface. It reads a word that is no number as zero, and skips lines
// that it does not know, so it is given only the vertices and faces, checked first.
#include "adapters/polygon.h"

#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

namespace mesh_reader
{
namespace
{

using std::string_view;

constexpr int64_t POLYGON_EFFORT = 500'000'000; // a second or two
constexpr size_t MAX_INDEX_DIGITS = 9, MAX_EXPONENT_DIGITS = 3;

bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

// Each take_* removes what it finds from the front of the text.
template <typename Test> string_view take_while(string_view &text, Test test)
{
    const string_view taken =
        text.substr(0, std::find_if_not(text.begin(), text.end(), test) - text.begin());
    text.remove_prefix(taken.size());
    return taken;
}

bool take_one(string_view &text, char one, char other)
{
    if (text.empty() || (text[0] != one && text[0] != other)) return false;
    text.remove_prefix(1);
    return true;
}

size_t take_digits(string_view &text)
{
    return take_while(text, [](char c) { return c >= '0' && c <= '9'; }).size();
}

string_view take_word(string_view &text)
{
    take_while(text, is_blank);
    return take_while(text, [](char c) { return !is_blank(c); });
}

// Without its comment.
string_view take_line(string_view &text)
{
    const string_view line = take_while(text, [](char c) { return c != '\n' && c != '\r'; });
    take_one(text, '\r', '\r');
    take_one(text, '\n', '\n');
    return line.substr(0, line.find('#'));
}

bool is_number(string_view word)
{
    take_one(word, '-', '+');
    size_t digits = take_digits(word);
    if (take_one(word, '.', '.')) digits += take_digits(word);
    if (take_one(word, 'e', 'E')) {
        take_one(word, '-', '+');
        const size_t exponent = take_digits(word);
        if (exponent == 0 || exponent > MAX_EXPONENT_DIGITS) return false;
    }
    return digits && word.empty();
}

// Statements that hold no polygons.
bool is_ignored(string_view keyword)
{
    constexpr string_view known =
        " vt vn vp vc vw g o s l p t usemtl mtllib usemap maplib mg cstype deg bmat step curv curv2"
        " surf parm trim hole scrv sp end con bevel c_interp d_interp lod shadow_obj trace_obj"
        " ctech stech \x1A ";
    return keyword.empty() || known.find(" " + std::string(keyword) + " ") != string_view::npos;
}

struct face {
    uint32_t line, corner_count;
    size_t vertices_before;
};

struct obj_reader {
    uint32_t line = 0;
    std::string checked;
    uint64_t triangle_count = 0;
    std::vector<face> faces;
    std::vector<uint32_t> vertex_lines;
    std::vector<int> written_corners;
    triangles mesh;

    // A weight or a colour may follow the position.
    void check_vertex(string_view rest)
    {
        checked += 'v';
        for (int i = 0; i < 3; i++) {
            const string_view word = take_word(rest);
            if (word.empty()) {
                refuse_line(line, MIDORI_ERROR_SYNTAX,
                            "a vertex needs three numbers; is the file truncated?");
            }
            if (!is_number(word)) {
                refuse_line(
                    line, MIDORI_ERROR_SYNTAX,
                    word.find(',') == string_view::npos
                        ? "'%s' is not a finite number"
                        : "'%s' has a comma; OBJ needs decimal points, and spaces between numbers",
                    excerpt(word).c_str());
            }
            checked.append(1, ' ').append(word);
        }
        // Anything else here may be the next line, run on, whose loss would shift every index.
        for (string_view word; !(word = take_word(rest)).empty();) {
            if (is_number(word)) continue;
            refuse_line(line, MIDORI_ERROR_SYNTAX, "'%s' is not a finite number",
                        excerpt(word).c_str());
        }
        checked += '\n';
        vertex_lines.push_back(line);
    }

    void check_face(string_view rest)
    {
        uint32_t count = 0;
        checked += 'f';
        for (string_view word; !(word = take_word(rest)).empty(); count++) {
            const string_view index = word.substr(0, word.find('/'));
            string_view tail = index;
            take_one(tail, '-', '+');
            const size_t digits = take_digits(tail);
            if (!digits || !tail.empty()) {
                refuse_line(line, MIDORI_ERROR_SYNTAX, "'%s' is not a vertex index",
                            excerpt(word).c_str());
            }
            if (digits > MAX_INDEX_DIGITS) {
                refuse_line(line, MIDORI_ERROR_INVALID, "index %s is out of range",
                            excerpt(index).c_str());
            }
            checked.append(1, ' ').append(index);
        }
        if (count < 3) {
            refuse_line(line, MIDORI_ERROR_SYNTAX,
                        "a face needs three corners; is the file truncated?");
        }
        checked += '\n';
        faces.push_back({line, count, vertex_lines.size()});
        triangle_count += count - 2;
    }

    // Joins the lines that end in a backslash.
    std::string take_statement(string_view start, string_view &text)
    {
        std::string joined(start);
        for (size_t last;
             (last = joined.find_last_not_of(" \t")) != std::string::npos && joined[last] == '\\';
             line++) {
            joined[last] = ' ';
            joined += take_line(text);
        }
        return joined;
    }

    void check(string_view text)
    {
        for (bool continued = false; !text.empty();) {
            line++;
            string_view rest = take_line(text);
            const bool continues = rest.find('\\') != string_view::npos;
            const string_view keyword = take_word(rest);
            if (keyword == "v" || keyword == "f") {
                const std::string joined = continues ? take_statement(rest, text) : "";
                if (continues) rest = joined;
                keyword == "v" ? check_vertex(rest) : check_face(rest);
                check_size(vertex_lines.size(), triangle_count);
            } else if (!continued && !is_ignored(keyword)) {
                refuse_line(line, MIDORI_ERROR_SYNTAX,
                            "'%s' is not an OBJ statement; a host is GLB, glTF or OBJ",
                            excerpt(keyword).c_str());
            }
            continued = continues;
        }
    }

    void parse()
    {
        tinyobj::callback_t hear;
        hear.vertex_cb = [](void *user, float x, float y, float z, float) {
            std::vector<float> &positions = static_cast<obj_reader *>(user)->mesh.positions;
            positions.insert(positions.end(), {x, y, z});
        };
        hear.index_cb = [](void *user, tinyobj::index_t *indices, int count) {
            std::vector<int> &all = static_cast<obj_reader *>(user)->written_corners;
            for (int i = 0; i < count; i++) all.push_back(indices[i].vertex_index);
        };
        std::istringstream stream(std::exchange(checked, {}));
        tinyobj::LoadObjWithCallback(stream, hear, this);
        for (size_t i = 0; i < mesh.positions.size(); i++) {
            if (std::isfinite(mesh.positions[i])) continue;
            refuse_line(vertex_lines[i / 3], MIDORI_ERROR_INVALID, "the position is not finite");
        }
    }

    // Indices count from 1, or if negative back from the face's own line.
    uint32_t resolve(int written, const face &f) const
    {
        const int64_t index =
            written < 0 ? static_cast<int64_t>(f.vertices_before) + written : written - 1;
        if (index >= 0 && index < static_cast<int64_t>(mesh.vertex_count()))
            return static_cast<uint32_t>(index);
        refuse_line(f.line, MIDORI_ERROR_INVALID,
                    "index %d is out of range: there are %zu vertices, counted from 1", written,
                    written < 0 ? f.vertices_before : mesh.vertex_count());
    }

    void triangulate()
    {
        int64_t effort = POLYGON_EFFORT;
        std::vector<uint32_t> corners;
        size_t next = 0;
        for (const face &f : faces) {
            corners.resize(f.corner_count);
            for (uint32_t &corner : corners) corner = resolve(written_corners.at(next++), f);
            if (add_polygon(mesh, corners.data(), corners.size(), effort)) continue;
            refuse_line(f.line, MIDORI_ERROR_INVALID,
                        "the faces are too intricate to divide; export them as triangles");
        }
    }
};

} // namespace
} // namespace mesh_reader

bool obj_read(raw_mesh *mesh, arena *memory, const char *text, size_t size, midori_error *error)
{
    return mesh_reader::deliver(mesh, memory, error, [&] {
        mesh_reader::obj_reader reader;
        reader.check({text, size});
        reader.parse();
        reader.triangulate();
        return std::move(reader.mesh);
    });
}
