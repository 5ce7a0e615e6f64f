#include "boost_peer.h"

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/iostreams/device/array.hpp>
#include <boost/iostreams/stream_buffer.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include <cstdlib>

namespace {

/// Two types, because Boost tracks every object of a type that is ever serialized through a pointer.
template <bool tracked> struct node {
    int64_t id = 0;
    double weight = 0;
    std::string name;
    template <class Archive> void serialize(Archive &archive, unsigned) { archive &id &weight &name; }
};

struct peer {
    std::vector<node<false>> values;
    std::vector<node<true> *> pointers;
    std::vector<char> bytes; ///< large enough from the start, which is the fastest that Boost gets

    template <class Archive> void serialize(Archive &archive, unsigned) { archive &values &pointers; }
    void clear() {
        for (const auto *pointer : pointers) delete pointer;
        pointers.clear();
        values.clear();
    }
};

peer &source() {
    static peer instance;
    return instance;
}

} // namespace

void boost_prepare(size_t n, int by_pointer, void (*name_of)(size_t i, char name[32])) {
    source().clear();
    source().bytes.assign(80 * n + 1024, 0);
    for (size_t i = 0; i < n; i++) {
        char name[32];
        name_of(i, name);
        if (by_pointer)
            source().pointers.push_back(new node<true>{int64_t(i), 0.5 * double(i), name});
        else
            source().values.push_back({int64_t(i), 0.5 * double(i), name});
    }
}

void boost_encode(void *) {
    boost::iostreams::stream_buffer<boost::iostreams::array_sink> sink(source().bytes.data(), source().bytes.size());
    boost::archive::binary_oarchive archive(sink);
    archive << source();
}

void boost_decode(void *) {
    boost::iostreams::stream_buffer<boost::iostreams::array_source> bytes(source().bytes.data(), source().bytes.size());
    boost::archive::binary_iarchive archive(bytes);
    peer copy;
    archive >> copy;
    if (copy.values.size() != source().values.size() || copy.pointers.size() != source().pointers.size()) std::abort();
    copy.clear();
}
