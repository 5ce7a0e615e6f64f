/* json-c accepts some things that are not JSON, keeps the last of two equal keys, and clamps long integers.
 * So a scan goes first. It refuses the former, counts the keys, and gives each integer an exponent,
 * which makes json-c keep its text. Surrogate pairs become UTF-8, since json-c 0.16 reads some as U+FFFD. The grammar
 * and the strings are json-c's to read. */
#include "object/json/text.h"

#include <limits.h>
#include <stdlib.h>

/// A JSON object as the scan saw it.
typedef struct {
    size_t at, keys;
    size_t outer; ///< the object around it, as in scanner.current
} braces;

typedef struct {
    const char *text;
    size_t size, at;
    lad_any_vec copy;
    lad_any_vec objects; ///< braces, in the order that they open
    size_t current;      ///< the innermost open one, from 1
} scanner;

/// How a token must change in the copy.
typedef enum { AS_IT_IS, INTEGER, HAS_PAIRS } token_kind;

static braces *object_at(const scanner *s, size_t i) { return (braces *)(void *)s->objects.data + i; }

static char peek(const scanner *s) { return (char)(s->at < s->size ? s->text[s->at] : '\0'); }

static bool accept(scanner *s, const char *set) {
    const bool found = peek(s) && strchr(set, peek(s));
    s->at += found;
    return found;
}

static bool accept_word(scanner *s, const char *word) {
    const size_t length = strlen(word);
    const bool found = length <= s->size - s->at && memcmp(s->text + s->at, word, length) == 0;
    if (found) s->at += length;
    return found;
}

static bool accept_digits(scanner *s) {
    const size_t start = s->at;
    while (peek(s) >= '0' && peek(s) <= '9') s->at++;
    return s->at > start;
}

static lad_err scan_number(scanner *s, token_kind *kind) {
    accept(s, "-");
    bool valid = accept(s, "0") ? !accept_digits(s) : accept_digits(s);
    const size_t end_of_integer = s->at;
    if (valid && accept(s, ".")) valid = accept_digits(s);
    if (valid && accept(s, "eE")) {
        accept(s, "+-");
        valid = accept_digits(s);
    }
    if (s->at == end_of_integer) *kind = INTEGER;
    LAD_REQUIRE(valid && !accept(s, ".eE+-"), LAD_ERR_FORMAT, "a number is malformed");
    return LAD_OK;
}

/// The code of the \u escape that comes next, or -1.
static long accept_code_unit(scanner *s) {
    char digits[5] = "";
    if (!accept_word(s, "\\u")) return -1;
    for (int i = 0; i < 4; i++) {
        digits[i] = peek(s);
        if (!accept(s, "0123456789abcdefABCDEF")) return -1;
    }
    return strtol(digits, NULL, 16);
}

static bool is_surrogate(long unit) { return unit >= 0xD800 && unit < 0xE000; }

static lad_err scan_string(scanner *s, token_kind *kind) {
    while (!accept(s, "\"")) {
        LAD_REQUIRE(s->at < s->size, LAD_ERR_FORMAT, "the text ends inside a string");
        LAD_REQUIRE((unsigned char)peek(s) >= ' ', LAD_ERR_FORMAT,
                    "a string holds a control character, which must be escaped");
        const long unit = accept_code_unit(s);
        LAD_REQUIRE(unit != 0, LAD_ERR_FORMAT, "a string holds \\u0000, which would end it in C");
        LAD_REQUIRE(!is_surrogate(unit) || (unit < 0xDC00 && accept_code_unit(s) >> 10 == 0xDC00 >> 10), LAD_ERR_FORMAT,
                    "a string holds half a surrogate pair");
        if (is_surrogate(unit)) *kind = HAS_PAIRS;
        if (unit < 0 && s->at < s->size && s->text[s->at++] == '\\') accept(s, "\"\\");
    }
    return LAD_OK;
}

static lad_err count_keys(scanner *s) {
    if (peek(s) == '{') {
        braces *opened = lad_vec_extend(&s->objects, 1, sizeof *opened);
        LAD_GOT(opened);
        *opened = (braces){s->at, 0, s->current};
        s->current = s->objects.len;
    } else if (s->current) {
        braces *open = object_at(s, s->current - 1);
        open->keys += peek(s) == ':';
        if (peek(s) == '}') s->current = open->outer;
    }
    return LAD_OK;
}

static bool is_trailing_comma(scanner ahead) {
    if (!accept(&ahead, ",")) return false;
    while (accept(&ahead, " \t\r\n")) {
    }
    return accept(&ahead, "]}");
}

static lad_err scan_token(scanner *s, int *depth, token_kind *kind) {
    LAD_REQUIRE(peek(s) != ',' || !is_trailing_comma(*s), LAD_ERR_FORMAT, "JSON allows no comma after the last item");
    if (accept(s, " \t\r\n,") || accept_word(s, "true") || accept_word(s, "false") || accept_word(s, "null"))
        return LAD_OK;
    if (accept(s, "\"")) return scan_string(s, kind);
    if (peek(s) == '-' || (peek(s) >= '0' && peek(s) <= '9')) return scan_number(s, kind);
    LAD_TRY(count_keys(s));
    *depth += (peek(s) == '[' || peek(s) == '{') - (peek(s) == ']' || peek(s) == '}');
    LAD_REQUIRE(*depth <= LAD_MAX_JSON_DEPTH, LAD_ERR_LIMIT, "JSON nests at most %d deep", LAD_MAX_JSON_DEPTH);
    LAD_REQUIRE(accept(s, ":[]{}"), LAD_ERR_FORMAT, "this is not JSON%s",
                peek(s) == '/' || peek(s) == '#'   ? ", which has no comments"
                : peek(s) == '\''                  ? ", whose strings are in double quotes"
                : peek(s) == 'N' || peek(s) == 'I' ? "; write \"NaN\" and \"Infinity\" in quotes"
                                                   : "");
    return LAD_OK;
}

/// Rewrites a string that has been scanned, and returns its new length.
static size_t join_pairs(char *string, size_t length) {
    scanner s = {.text = string, .size = length};
    char *to = string;
    while (s.at < s.size) {
        const size_t start = s.at;
        const long high = accept_code_unit(&s);
        if (is_surrogate(high)) {
            const long code = 0x10000 + ((high & 0x3FF) << 10 | (accept_code_unit(&s) & 0x3FF));
            *to++ = (char)(0xF0 | code >> 18);
            for (int shift = 12; shift >= 0; shift -= 6) *to++ = (char)(0x80 | (code >> shift & 0x3F));
        } else {
            s.at = start + (string[start] == '\\' ? 2 : 1);
            for (size_t i = start; i < s.at; i++) *to++ = string[i];
        }
    }
    return (size_t)(to - string);
}

/// Fills the copy, up to where it has grown to `enough` bytes.
static lad_err scan(scanner *s, size_t enough) {
    for (int depth = 0; s->at < s->size && s->copy.len < enough;) {
        const size_t start = s->at;
        token_kind kind = AS_IT_IS;
        LAD_TRY(scan_token(s, &depth, &kind));
        const size_t length = s->at - start;
        char *to = lad_vec_extend(&s->copy, length + (kind == INTEGER ? 2 : 0), 1);
        LAD_GOT(to);
        memcpy(to, s->text + start, length);
        if (kind == INTEGER) memcpy(to + length, "e0", 2); // NOLINT(bugprone-not-null-terminated-result)
        if (kind == HAS_PAIRS) s->copy.len -= length - join_pairs(to, length);
    }
    return LAD_OK;
}

/// Goes to the next key of the object that is s->current, and has json-c read it. *at is where it starts.
static lad_err read_key(scanner *s, size_t *at, json_object **key) {
    for (const size_t object = s->current; peek(s) != ':' || s->current != object;) {
        if (peek(s) == '"') *at = s->at, s->copy.len = 0;
        LAD_TRY(scan(s, s->copy.len + 1));
    }
    LAD_TRY(scan(s, s->copy.len + 1));
    s->copy.data[s->copy.len - 1] = '\0'; // in place of the colon
    *key = json_tokener_parse(s->copy.data);
    LAD_REQUIRE(*key, LAD_ERR_NO_MEMORY, "json-c is out of memory");
    return LAD_OK;
}

/// Scans the object at s->at again. json-c lists its keys in the order that they first come.
static lad_err refuse_repeated_key(scanner *s, json_object *object) {
    LAD_TRY(scan(s, s->copy.len + 1));
    const struct json_object_iterator end = json_object_iter_end(object);
    for (struct json_object_iterator i = json_object_iter_begin(object);; json_object_iter_next(&i)) {
        json_object *key;
        size_t at = 0;
        LAD_TRY(read_key(s, &at, &key));
        const bool is_new = !json_object_iter_equal(&i, &end) &&
                            strcmp(json_object_iter_peek_name(&i), json_object_get_string(key)) == 0;
        json_object_put(key);
        if (is_new) continue;
        s->at = at;
        const int length = (int)(strrchr(s->copy.data, '"') + 1 - s->copy.data);
        return LAD_FAIL(LAD_ERR_FORMAT, "the object has the key %s twice",
                        lad_phrase_of("%.*s", length, s->copy.data).text);
    }
}

/// Walks the tree's objects in the scan's order, up to the first from which json-c has dropped a key.
static lad_err check_keys(scanner *s, json_object *tree, size_t *next) {
    for (size_t i = 0; json_object_is_type(tree, json_type_array) && i < json_object_array_length(tree); i++)
        LAD_TRY(check_keys(s, json_object_array_get_idx(tree, i), next));
    if (!json_object_is_type(tree, json_type_object)) return LAD_OK;
    const braces *scanned = object_at(s, (*next)++);
    s->at = scanned->at;
    if ((size_t)json_object_object_length(tree) != scanned->keys) return refuse_repeated_key(s, tree);
    const struct json_object_iterator end = json_object_iter_end(tree);
    for (struct json_object_iterator i = json_object_iter_begin(tree); !json_object_iter_equal(&i, &end);
         json_object_iter_next(&i))
        LAD_TRY(check_keys(s, json_object_iter_peek_value(&i), next));
    return LAD_OK;
}

static lad_err parse_copy(scanner *s, size_t start, json_object **tree) {
    LAD_REQUIRE(s->copy.len < INT_MAX, LAD_ERR_LIMIT, "a JSON text is shorter than 2 GiB");
    char *end = lad_vec_extend(&s->copy, 1, 1);
    LAD_GOT(end);
    *end = '\0';
    json_tokener *tokener = json_tokener_new_ex(LAD_MAX_JSON_DEPTH + 1);
    LAD_REQUIRE(tokener, LAD_ERR_NO_MEMORY, "json-c is out of memory");
    // Not JSON_TOKENER_STRICT, with which json-c 0.18 refuses all but ASCII. The scan has been stricter already.
    *tree = json_tokener_parse_ex(tokener, s->copy.data, (int)s->copy.len);
    enum json_tokener_error error = json_tokener_get_error(tokener);
    const size_t stopped = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (error == json_tokener_success && stopped < s->copy.len - 1) {
        json_object_put(*tree);
        *tree = NULL;
        error = json_tokener_error_parse_unexpected;
    }
    if (error == json_tokener_success) return check_keys(s, *tree, &(size_t){0});
    s->at = start; // scan again, to find that place in the original
    s->copy.len = s->objects.len = s->current = 0;
    LAD_TRY(scan(s, stopped));
    return LAD_FAIL(LAD_ERR_FORMAT, "%s", json_tokener_error_desc(error));
}

static lad_err parse(scanner *s, json_object **tree) {
    LAD_REQUIRE(!accept_word(s, "\xFF\xFE") && !accept_word(s, "\xFE\xFF"), LAD_ERR_FORMAT,
                "the text is UTF-16: save it as UTF-8");
    s->at = lad_utf8_prefix(s->text, s->size);
    LAD_REQUIRE(s->at == s->size, LAD_ERR_FORMAT, "%s", peek(s) ? "the text is not UTF-8" : "the text holds a NUL");
    s->at = 0;
    accept_word(s, "\xEF\xBB\xBF");
    const size_t start = s->at;
    LAD_TRY(scan(s, SIZE_MAX));
    return parse_copy(s, start, tree);
}

lad_err lad_json_parse(const char *text, size_t size, json_object **tree) {
    scanner s = {.text = text, .size = size};
    *tree = NULL;
    const lad_err err = parse(&s, tree);
    lad_vec_free(&s.copy);
    lad_vec_free(&s.objects);
    if (!err) return LAD_OK;
    size_t line = 1, column = 1;
    for (size_t i = 0; i < s.at; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + 1;
    }
    return lad_blame(err, lad_phrase_of("at line %zu, column %zu", line, column).text);
}
