.PHONY: test-cuda bench-cuda test-hip

# Like test-cuda, it borrows the build of `make test`.
test-hip: setup
	@command -v hipcc >/dev/null || tools/setup hipcc libamdhip64-dev
	@tools/setup pkg-config
	@tools/build $(MPI) -DLADING_HIP=ON hip-tests
	@tools/ctest $(MPI) -L hip
	@cmake -DLADING_HIP=OFF build/$(MPI) >/dev/null

ifeq ($(shell command -v nvcc),)
test-cuda bench-cuda:
	@echo "Skipped $@: nvcc is not on the PATH."
else
# It borrows the build of `make test`, so as not to compile the libraries again.
test-cuda: setup
	@tools/setup g++ pkg-config
	@tools/build $(MPI) -DLADING_CUDA=ON cuda-tests
	@tools/ctest $(MPI) -L cuda
	@cmake -DLADING_CUDA=OFF build/$(MPI) >/dev/null

bench-cuda:
	@tools/setup compiler cmake g++
	@tools/build cuda -DLADING_CUDA=ON -DLADING_MPI=OFF bench-cuda
	@build/cuda/bench/bench-cuda || [ $$? = 77 ]
endif
