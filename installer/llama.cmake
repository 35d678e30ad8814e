# llama-cpp-python forces on the helpers of llama.cpp's own programs, which we never load.
set(LLAMA_BUILD_COMMON OFF)
