# Runs libFuzzer on each decoder, under the sanitizers. An input that fails is left in build/fuzz.
FUZZ_SECONDS ?= 60

.PHONY: fuzz
fuzz:
	@tools/setup cmake clang libjson-c-dev
	@tools/setup libclang-rt-$$(clang -dumpversion | cut -d. -f1)-dev
	@tools/build fuzz -DLADING_MPI=OFF -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
		"-DCMAKE_C_FLAGS=-g -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all" \
		fuzz-binary fuzz-json
	@set -e; for format in binary json; do \
		mkdir -p build/fuzz/corpus-$$format; \
		build/fuzz/tests/object/fuzz-$$format -max_total_time=$(FUZZ_SECONDS) -timeout=20 -malloc_limit_mb=16 \
			-verbosity=0 -print_final_stats=1 -artifact_prefix=build/fuzz/ \
			build/fuzz/corpus-$$format tests/object/golden; \
	done
