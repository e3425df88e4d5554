// What OpenMM's common compute language leaves to each platform.

#ifdef __CUDACC__
typedef unsigned int uint;
#define INLINE __device__ __forceinline__
#define GROUPS_OF(size, leastResident) __launch_bounds__(size, leastResident)
#define as_uint __float_as_uint
#define as_float __uint_as_float
#else
#define INLINE static inline __attribute__((always_inline))
#define GROUPS_OF(size, leastResident) __attribute__((reqd_work_group_size(size, 1, 1)))
#endif

#define UNROLLED(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)

/** The copy may be under way until finishCopies(). */
INLINE void startCopy(LOCAL_ARG float4* to, GLOBAL const float4* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)__cvta_generic_to_shared(to)), "l"(from));
#else
    *to = *from;
#endif
}

INLINE void finishCopies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

INLINE void spread(float4 vector, float* values) {
    values[0] = vector.x;
    values[1] = vector.y;
    values[2] = vector.z;
    values[3] = vector.w;
}

INLINE float4 gather(const float* values) {
    return make_float4(values[0], values[1], values[2], values[3]);
}
