.PHONY: test-soak test-threads fuzz-types coverage
SCENARIOS ?= 1000000
COMMUNICATORS ?= 10000
SOAK_RANKS ?= 1 2

# A million scenarios and ten thousand communicators, with flat memory and no MPI handle lost.
test-soak: setup-all
	@set -e; for mpi in $(MPIS); do \
	    tools/build $$mpi abuse-soak; \
	    for ranks in $(SOAK_RANKS); do \
	        sh build/$$mpi/launch $$ranks build/$$mpi/tests/abuse/abuse-soak \
	            scenarios=$(SCENARIOS) communicators=$(COMMUNICATORS); \
	    done; \
	done

# The tests with threads under ThreadSanitizer: as they are, by way of datatypes, and with the checks on.
# MPI is not instrumented, so what it does inside is ignored.
test-threads: export TSAN_OPTIONS = halt_on_error=1 ignore_noninstrumented_modules=1 \
    suppressions=$(CURDIR)/tests/abuse/tsan.supp
test-threads: setup-all
	@tools/build $(MPI)-threads -DCMAKE_BUILD_TYPE=None "-DCMAKE_C_FLAGS=-O1 -g -fsanitize=thread" \
	    abuse-threads test-p2p-threads
	@set -e; cd build/$(MPI)-threads; for setting in LADING_CHECK=0 LADING_TRANSFER=datatype LADING_CHECK=1; do \
	    echo "$$setting"; \
	    for ranks in 1 2; do \
	        env $$setting sh launch $$ranks tests/abuse/abuse-threads rounds=4; \
	        env $$setting sh launch $$ranks tests/p2p/test-p2p-threads; \
	    done; \
	done

# libFuzzer on the type constructors and the views, under the sanitizers. An input that fails is left in the build.
fuzz-types: setup
	@tools/setup clang
	@tools/setup libclang-rt-$$(clang -dumpversion | cut -d. -f1)-dev
	@tools/build $(MPI)-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
	    "-DCMAKE_C_FLAGS=$(SANITIZE) -fsanitize=fuzzer-no-link" abuse-fuzz
	@mkdir -p build/$(MPI)-fuzz/corpus
	@cd build/$(MPI)-fuzz && tests/abuse/abuse-fuzz -max_total_time=$(FUZZ_SECONDS) -max_len=256 -len_control=0 \
	    -timeout=10 -malloc_limit_mb=64 -verbosity=0 -print_final_stats=1 corpus

# The lines that the tests reach, without and with the checks.
coverage: setup-all
	@tools/build $(MPI)-coverage -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=None \
	    "-DCMAKE_C_FLAGS=-O0 --coverage -fprofile-update=atomic"
	@find build/$(MPI)-coverage -name '*.gcda' -delete
	@tools/ctest $(MPI)-coverage -E '^(compile|install)[.]' && \
	    LADING_CHECK=1 tools/ctest $(MPI)-coverage -L '^mpi$$' -E '^(check|trees)[.]'
	@tools/coverage build/$(MPI)-coverage
