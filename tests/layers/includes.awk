# Usage: awk -f layers.awk -f includes.awk FILE...   with paths that start at the project's root
# Fails for an #include line that breaks the layering in docs/architecture.md.

function fail(message) {
    print FILENAME ":" FNR ": " message
    failed = 1
}

FNR == 1 {
    split(FILENAME, path, "/")
    folder = path[1] == "src" ? path[2] : ""
    if (folder != "" && !(folder in level)) fail("the folder " folder " has no place among the layers")
}

!/^ *# *include/ { next }

{
    match($0, /["<][^">]*/)
    header = substr($0, RSTART + 1, RLENGTH - 1)
    quoted = substr($0, RSTART, 1) == "\""
    split(header, path, "/")
}

folder == "" {
    if (path[1] in level || path[1] == "..") fail("a public header includes " header)
    next
}

quoted && (!(path[1] in level) || header ~ /\.\./) { fail(header " is not named from src/") }

!quoted && path[1] == "lading" && !(header in header_level) { fail(header " has no place among the layers") }

quoted && path[1] == "gpu" && folder != "gpu" { fail(folder "/ depends on the optional gpu/") }

quoted && path[1] != "gpu" && folder == "gpu" { fail("gpu/ is the model for outsiders, so it cannot use " header) }

path[1] in level && level[path[1]] > level[folder] || header in header_level && header_level[header] > level[folder] {
    fail(folder "/ reaches up to " header)
}

END { exit failed }
