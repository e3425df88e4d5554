// Kernels move the operands and the results of matrix products eight numbers at a time, as an Octet.

typedef struct {
    float4 low, high;
} Floats;

INLINE void loadFloats(GLOBAL const Floats* from, float* values) {
    spread(from->low, values);
    spread(from->high, values + 4);
}

INLINE void storeFloats(GLOBAL Floats* to, const float* values) {
    to->low = gather(values);
    to->high = gather(values + 4);
}

INLINE void addFloats(GLOBAL const Floats* from, float* values) {
    float terms[8];
    loadFloats(from, terms);
    UNROLLED(i, 8)
        values[i] += terms[i];
}

#if defined(HALF_OPERANDS) && !defined(__CUDACC__)
typedef uint4 Octet;

INLINE void loadOctet(GLOBAL const Octet* from, float* values) {
    vstore8(vload_half8(0, (GLOBAL const half*)from), 0, values);
}

INLINE void storeOctet(GLOBAL Octet* to, const float* values) {
    vstore_half8(vload8(0, values), 0, (GLOBAL half*)to);
}
#elif defined(HALF_OPERANDS) // NVRTC, as OpenMM calls it, finds no header for float16.
typedef uint4 Octet;

INLINE void loadOctet(GLOBAL const Octet* from, float* values) {
    const uint4 bits = *from;
    const uint words[4] = {bits.x, bits.y, bits.z, bits.w};
    UNROLLED(i, 4)
        asm("{.reg .f16 a, b; mov.b32 {a, b}, %2; cvt.f32.f16 %0, a; cvt.f32.f16 %1, b;}"
            : "=f"(values[2 * i]), "=f"(values[2 * i + 1])
            : "r"(words[i]));
}

INLINE void storeOctet(GLOBAL Octet* to, const float* values) {
    uint words[4];
    UNROLLED(i, 4)
        asm("{.reg .f16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b};}"
            : "=r"(words[i])
            : "f"(values[2 * i]), "f"(values[2 * i + 1]));
    *to = make_uint4(words[0], words[1], words[2], words[3]);
}
#else
typedef Floats Octet;
#define loadOctet loadFloats
#define storeOctet storeFloats
#endif

KERNEL void convertOperands(GLOBAL const Floats* RESTRICT input, GLOBAL Octet* RESTRICT output, int count) {
    for (int index = GLOBAL_ID; index < count; index += GLOBAL_SIZE) {
        float values[8];
        loadFloats(input + index, values);
        storeOctet(output + index, values);
    }
}

INLINE void applyGate(GLOBAL const Floats* scales, GLOBAL const Floats* shifts, int entry, float* values) {
    float factors[8];
    loadFloats(scales + entry, factors);
    UNROLLED(i, 8)
        values[i] *= factors[i];
    addFloats(shifts + entry, values);
}
