# Usage: awk -v out=DIRECTORY -f extract.awk PAGE.md...
# Writes the pages' ```c blocks as C files. CMakeLists.txt gives the convention.

function emit(file, first, last,    i) {
    printf "#line %d \"%s\"\n", start + first, FILENAME >file
    for (i = first; i <= last; i++) print lines[i] >file
}

function write_program(    file) {
    file = out "/program-" page "-" ++programs ".c"
    emit(file, 1, n)
    close(file)
}

function write_fragment(    file) {
    file = out "/page-" page ".c"
    if (!fragments++) print "#include \"prelude.h\"" >file
    while (definitions && definitions < n && lines[definitions] != "") definitions++
    emit(file, 1, definitions)
    print "void fragment_" fragments "(void) {" >file
    emit(file, definitions + 1, n)
    print "}" >file
}

FNR == 1 {
    page = FILENAME
    gsub(/.*\/|\.md$/, "", page)
    programs = fragments = inside = 0
}

inside && /^ *```/ {
    if (is_program) write_program(); else write_fragment()
    inside = 0
}

inside {
    lines[++n] = $0
    if (/int main *\(/) is_program = 1
    if (/^(#include|#define|typedef |static |LAD_(STRUCT|OPAQUE|DECLARE|OP)\()/) definitions = n
}

/^ *```c *$/ {
    inside = 1
    start = FNR
    n = definitions = is_program = 0
}
