/* Each row is dealt to its rank by sampled splitters, sent once, and sorted once. */
#include "sample_sort.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace {

uint64_t key_of(uint64_t key) { return key; }
uint64_t key_of(const record &r) { return r.key; }

template <class T> int compare(const void *a, const void *b) {
    const uint64_t x = key_of(*static_cast<const T *>(a)), y = key_of(*static_cast<const T *>(b));
    return (x > y) - (x < y);
}

template <class T> T *allocate(size_t n) {
    T *memory = static_cast<T *>(std::malloc((n + 1) * sizeof(T)));
    if (!memory) std::abort();
    return memory;
}

template <class T> std::vector<uint64_t> find_splitters(MPI_Comm comm, size_t ranks, const T *rows, size_t n) {
    const int each = 4096;
    std::vector<uint64_t> own(each), all(each * ranks), splitters;
    for (size_t i = 0; i < own.size(); i++) own[i] = key_of(rows[i * n / each]);
    MPI_Allgather(own.data(), each, MPI_UINT64_T, all.data(), each, MPI_UINT64_T, comm);
    std::sort(all.begin(), all.end());
    for (size_t r = 1; r < ranks; r++) splitters.push_back(all[r * each]);
    return splitters;
}

std::vector<int> starts_of(const std::vector<int> &counts) {
    std::vector<int> starts(1);
    for (const int count : counts) starts.push_back(starts.back() + count);
    return starts;
}

/// A binary search without branches.
size_t owner_of(uint64_t key, const std::vector<uint64_t> &splitters) {
    size_t first = 0;
    for (size_t n = splitters.size() + 1; n > 1; n -= n / 2) first += (splitters[first + n / 2 - 1] <= key) * (n / 2);
    return first;
}

template <class T> void sample_sort(MPI_Comm comm, T *&rows, size_t &n, bool by_qsort) {
    int size;
    MPI_Comm_size(comm, &size);
    const size_t ranks = static_cast<size_t>(size);
    const std::vector<uint64_t> splitters = find_splitters(comm, ranks, rows, n);
    std::vector<int> sent(ranks), received(ranks);
    for (size_t i = 0; i < n; i++) sent[owner_of(key_of(rows[i]), splitters)]++;
    MPI_Alltoall(sent.data(), 1, MPI_INT, received.data(), 1, MPI_INT, comm);
    const std::vector<int> from = starts_of(sent), to = starts_of(received);
    std::vector<int> next = from;
    T *dealt = allocate<T>(n);
    for (size_t i = 0; i < n; i++) dealt[next[owner_of(key_of(rows[i]), splitters)]++] = rows[i];

    MPI_Datatype row;
    MPI_Type_contiguous(sizeof(T), MPI_BYTE, &row);
    MPI_Type_commit(&row);
    n = static_cast<size_t>(to.back());
    T *room = static_cast<T *>(std::realloc(rows, (n + 1) * sizeof(T)));
    if (!room) std::abort();
    rows = room;
    MPI_Alltoallv(dealt, sent.data(), from.data(), row, rows, received.data(), to.data(), row, comm);
    MPI_Type_free(&row);
    std::free(dealt);
    if (by_qsort)
        std::qsort(rows, n, sizeof(T), compare<T>);
    else
        std::sort(rows, rows + n, [](const T &a, const T &b) { return key_of(a) < key_of(b); });
}

} // namespace

void sample_sort_keys(MPI_Comm comm, uint64_t **rows, size_t *n, bool by_qsort) {
    sample_sort(comm, *rows, *n, by_qsort);
}
void sample_sort_records(MPI_Comm comm, record **rows, size_t *n, bool by_qsort) {
    sample_sort(comm, *rows, *n, by_qsort);
}
