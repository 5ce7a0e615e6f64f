# The layers of docs/architecture.md, in order.

# Gives the folder its level, and the same to the public headers that it may be the first to use.
function layer(folder, headers,    names, n) {
    level[folder] = ++levels
    for (n = split(headers, names); n; n--) header_level["lading/" names[n] ".h"] = levels
}

BEGIN {
    layer("base", "error vec version pack") # the pool defines lad_free_staging
    layer("type", "type")
    layer("view", "buffer device")
    layer("pack", "")
    layer("gpu", "cuda hip")
    layer("object", "object core")
    layer("bridge", "runtime interop reduce detail/family")
    layer("profile", "")
    layer("check", "")
    layer("context", "")
    layer("transport", "")
    layer("exec", "group")
    layer("plan", "plan")
    layer("p2p", "p2p")
    layer("coll", "collective")
    layer("rma", "window")
    layer("dist", "distributed grid index_map")
    layer("algo", "exact sort")
    layer("io", "file")
    layer("hdf5", "hdf5")
    header_level["mpi.h"] = header_level["mpi-ext.h"] = level["bridge"]
    header_level["lading.h"] = levels + 1
}
