#include "textflag.h"

// The AVX-512 tiles keep their sums in Z0 to Z15, two registers to a row.
// Z16 and Z17 hold a row of the panel and Z18 a broadcast unit of a.
//
//	CX depth   SI a   R8 row stride   R9 depth stride   DI b   DX c   BX c stride

#define ZERO(x, y) VPXORD x, x, x; VPXORD y, y, y

#define START \
	SHLQ $2, R8; SHLQ $2, R9; SHLQ $2, BX;                         \
	LEAQ (R8)(R8*2), R10; LEAQ (R8)(R8*4), R11; LEAQ (R10)(R8*4), R12; \
	ZERO(Z0, Z1); ZERO(Z2, Z3); ZERO(Z4, Z5); ZERO(Z6, Z7);        \
	ZERO(Z8, Z9); ZERO(Z10, Z11); ZERO(Z12, Z13); ZERO(Z14, Z15)

#define STEP(ROW) \
	VMOVUPS (DI), Z16; VMOVUPS 64(DI), Z17;          \
	VBROADCASTSS (SI), Z18; ROW(Z0, Z1, 0);          \
	VBROADCASTSS (SI)(R8*1), Z18; ROW(Z2, Z3, 2);    \
	VBROADCASTSS (SI)(R8*2), Z18; ROW(Z4, Z5, 4);    \
	VBROADCASTSS (SI)(R10*1), Z18; ROW(Z6, Z7, 6);   \
	VBROADCASTSS (SI)(R8*4), Z18; ROW(Z8, Z9, 8);    \
	VBROADCASTSS (SI)(R11*1), Z18; ROW(Z10, Z11, 10); \
	VBROADCASTSS (SI)(R10*2), Z18; ROW(Z12, Z13, 12); \
	VBROADCASTSS (SI)(R12*1), Z18; ROW(Z14, Z15, 14); \
	ADDQ R9, SI; ADDQ $128, DI; DECQ CX

#define FINISH(ROW) \
	ROW(Z0, Z1); ROW(Z2, Z3); ROW(Z4, Z5); ROW(Z6, Z7);       \
	ROW(Z8, Z9); ROW(Z10, Z11); ROW(Z12, Z13); ROW(Z14, Z15); \
	VZEROUPPER

// The assembler lacks VDPBF16PS. This is its encoding for Z(16+b), Z18, Z(n).
#define DPBF16(b, n) \
	BYTE $0x62; BYTE $(0xB2^(((n)&8)<<4)); BYTE $0x6E; BYTE $0x40; BYTE $0x52; BYTE $(0xC0|(((n)&7)<<3)|(b))

#define HALVES(x, y, n) DPBF16(0, n); DPBF16(1, n+1)
#define BYTES(x, y, n) VPDPBUSD Z16, Z18, x; VPDPBUSD Z17, Z18, y

// Without VNNI, four steps are summed in 16 bits: see mostWeight. Z16 to Z23
// hold four rows of the panel, Z24 to Z27 four units of a, and Z31 16-bit ones.
#define GROUP(sum, b0, b1, b2, b3) \
	VPMADDUBSW b0, Z24, Z28; VPMADDUBSW b1, Z25, Z29; VPADDW Z29, Z28, Z28; \
	VPMADDUBSW b2, Z26, Z29; VPMADDUBSW b3, Z27, Z30; VPADDW Z30, Z29, Z29; \
	VPADDW Z29, Z28, Z28; VPMADDWD Z31, Z28, Z28; VPADDD Z28, sum, sum

#define GROUPS(x, y) \
	VBROADCASTSS (AX), Z24; VBROADCASTSS 4(AX), Z25; VBROADCASTSS 8(AX), Z26; VBROADCASTSS 12(AX), Z27; \
	GROUP(x, Z16, Z18, Z20, Z22); GROUP(y, Z17, Z19, Z21, Z23); ADDQ R8, AX

// The float tile is bound by instruction issue on a core shared with another
// thread. So it is unrolled, and half of its rows broadcast inside the FMA.
// SI, R10, R11 and R12 point at rows 0 to 3, and R8 spans four rows.
#define TWOROWS(p, off, x, y, z, w) \
	VFMADD231PS.BCST off(p), Z16, x; VFMADD231PS.BCST off(p), Z17, y; \
	VBROADCASTSS off(p)(R8*4), Z18; VFMADD231PS Z16, Z18, z; VFMADD231PS Z17, Z18, w

#define FLOATS(a, b) \
	VMOVUPS b(DI), Z16; VMOVUPS (b+64)(DI), Z17;                         \
	TWOROWS(SI, a, Z0, Z1, Z8, Z9); TWOROWS(R10, a, Z2, Z3, Z10, Z11);   \
	TWOROWS(R11, a, Z4, Z5, Z12, Z13); TWOROWS(R12, a, Z6, Z7, Z14, Z15)

#define ADVANCE(a, b) ADDQ a, SI; ADDQ a, R10; ADDQ a, R11; ADDQ a, R12; ADDQ b, DI

#define STORE(x, y) VMOVUPS x, (DX); VMOVUPS y, 64(DX); ADDQ BX, DX
#define ACCUMULATE(x, y) VADDPS (DX), x, x; VADDPS 64(DX), y, y; STORE(x, y)

#define RESCALE(x, off) \
	VCVTDQ2PS x, x; VMULPS off(DI), x, x; VMULPS Z16, x, x; \
	VMULPS (128+off)(DI), Z17, Z18; VADDPS Z18, x, x; VADDPS (256+off)(DI), x, x

#define DEQUANTIZE(x, y) \
	VBROADCASTSS (SI), Z16; VBROADCASTSS 4(SI), Z17; ADDQ $8, SI; \
	RESCALE(x, 0); RESCALE(y, 64); STORE(x, y)

TEXT ·tileAVX512(SB), NOSPLIT, $0-56
	MOVQ depth+0(FP), CX
	MOVQ a+8(FP), SI
	MOVQ rowStride+16(FP), R8
	MOVQ depthStride+24(FP), R9
	MOVQ b+32(FP), DI
	MOVQ c+40(FP), DX
	MOVQ cStride+48(FP), BX
	START
	LEAQ (SI)(R10*1), R12
	LEAQ (SI)(R8*2), R11
	LEAQ (SI)(R8*1), R10
	MOVQ CX, AX
	SHRQ $2, AX
	JZ   rest
	CMPQ R9, $4
	JNE  columns

rows:
	FLOATS(0, 0); FLOATS(4, 128); FLOATS(8, 256); FLOATS(12, 384)
	ADVANCE($16, $512)
	DECQ AX
	JNZ  rows
	JMP  rest

columns:
	FLOATS(0, 0); FLOATS(128, 128); FLOATS(256, 256); FLOATS(384, 384)
	ADVANCE($512, $512)
	DECQ AX
	JNZ  columns

rest:
	ANDQ $3, CX
	JZ   done

loop:
	FLOATS(0, 0)
	ADVANCE(R9, $128)
	DECQ CX
	JNZ  loop

done:
	FINISH(ACCUMULATE)
	RET

TEXT ·tileBF16(SB), NOSPLIT, $0-56
	MOVQ depth+0(FP), CX
	MOVQ a+8(FP), SI
	MOVQ rowStride+16(FP), R8
	MOVQ depthStride+24(FP), R9
	MOVQ b+32(FP), DI
	MOVQ c+40(FP), DX
	MOVQ cStride+48(FP), BX
	START

loop:
	STEP(HALVES)
	JNZ loop
	FINISH(ACCUMULATE)
	RET

TEXT ·tileVNNI(SB), NOSPLIT, $0-64
	MOVQ depth+0(FP), CX
	MOVQ a+8(FP), SI
	MOVQ rowStride+16(FP), R8
	MOVQ $1, R9
	MOVQ b+24(FP), DI
	MOVQ c+32(FP), DX
	MOVQ cStride+40(FP), BX
	START

loop:
	STEP(BYTES)
	JNZ  loop
	MOVQ rows+48(FP), SI
	MOVQ cols+56(FP), DI
	FINISH(DEQUANTIZE)
	RET

TEXT ·tileBytesAVX512(SB), NOSPLIT, $0-64
	MOVQ depth+0(FP), CX
	MOVQ a+8(FP), SI
	MOVQ rowStride+16(FP), R8
	MOVQ $1, R9
	MOVQ b+24(FP), DI
	MOVQ c+32(FP), DX
	MOVQ cStride+40(FP), BX
	START
	MOVL $0x10001, AX
	VPBROADCASTD AX, Z31

loop:
	VMOVUPS (DI), Z16; VMOVUPS 64(DI), Z17; VMOVUPS 128(DI), Z18; VMOVUPS 192(DI), Z19
	VMOVUPS 256(DI), Z20; VMOVUPS 320(DI), Z21; VMOVUPS 384(DI), Z22; VMOVUPS 448(DI), Z23
	MOVQ SI, AX
	GROUPS(Z0, Z1); GROUPS(Z2, Z3); GROUPS(Z4, Z5); GROUPS(Z6, Z7)
	GROUPS(Z8, Z9); GROUPS(Z10, Z11); GROUPS(Z12, Z13); GROUPS(Z14, Z15)
	ADDQ $16, SI
	ADDQ $512, DI
	SUBQ $4, CX
	JNZ  loop
	MOVQ rows+48(FP), SI
	MOVQ cols+56(FP), DI
	FINISH(DEQUANTIZE)
	RET

#define ZERO2(x, y) VXORPS x, x, x; VXORPS y, y, y
#define FLOATS2(x, y) VFMADD231PS Y8, Y10, x; VFMADD231PS Y9, Y10, y
#define ACCUMULATE2(x, y) \
	VADDPS (DX), x, x; VADDPS 32(DX), y, y; VMOVUPS x, (DX); VMOVUPS y, 32(DX); LEAQ (DX)(BX*4), DX

TEXT ·quarterAVX2(SB), NOSPLIT, $0-56
	MOVQ depth+0(FP), CX
	MOVQ a+8(FP), SI
	MOVQ rowStride+16(FP), R8
	MOVQ depthStride+24(FP), R9
	MOVQ b+32(FP), DI
	MOVQ c+40(FP), DX
	MOVQ cStride+48(FP), BX
	LEAQ (R8)(R8*2), R10
	ZERO2(Y0, Y1); ZERO2(Y2, Y3); ZERO2(Y4, Y5); ZERO2(Y6, Y7)

loop:
	VMOVUPS      (DI), Y8
	VMOVUPS      32(DI), Y9
	VBROADCASTSS (SI), Y10; FLOATS2(Y0, Y1)
	VBROADCASTSS (SI)(R8*4), Y10; FLOATS2(Y2, Y3)
	VBROADCASTSS (SI)(R8*8), Y10; FLOATS2(Y4, Y5)
	VBROADCASTSS (SI)(R10*4), Y10; FLOATS2(Y6, Y7)
	LEAQ         (SI)(R9*4), SI
	ADDQ         $128, DI
	DECQ         CX
	JNZ          loop
	ACCUMULATE2(Y0, Y1); ACCUMULATE2(Y2, Y3); ACCUMULATE2(Y4, Y5); ACCUMULATE2(Y6, Y7)
	VZEROUPPER
	RET

// The AVX2 byte tile takes eight columns at a time. Y0 to Y7 hold their sums,
// Y8 to Y11 four rows of the panel, and Y15 16-bit ones.
#define TIMES(off, b, y) VPBROADCASTD off(AX), y; VPMADDUBSW b, y, y
#define GROUP2(sum) \
	TIMES(0, Y8, Y12); TIMES(4, Y9, Y13); VPADDW Y13, Y12, Y12;    \
	TIMES(8, Y10, Y13); TIMES(12, Y11, Y14); VPADDW Y14, Y13, Y13; \
	VPADDW Y13, Y12, Y12; VPMADDWD Y15, Y12, Y12; VPADDD Y12, sum, sum; ADDQ R8, AX

#define DEQUANTIZE2(y) \
	VBROADCASTSS (SI), Y8; VBROADCASTSS 4(SI), Y9; ADDQ $8, SI;       \
	VCVTDQ2PS y, y; VMULPS (DI), y, y; VMULPS Y8, y, y;               \
	VMULPS 128(DI), Y9, Y9; VADDPS Y9, y, y; VADDPS 256(DI), y, y;    \
	VMOVUPS y, (DX); LEAQ (DX)(BX*4), DX

#define EIGHT(ROW) ROW(Y0); ROW(Y1); ROW(Y2); ROW(Y3); ROW(Y4); ROW(Y5); ROW(Y6); ROW(Y7)

TEXT ·tileBytesAVX2(SB), NOSPLIT, $0-64
	MOVQ         rowStride+16(FP), R8
	MOVQ         cStride+40(FP), BX
	SHLQ         $2, R8
	MOVL         $0x10001, AX
	VMOVD        AX, X15
	VPBROADCASTD X15, Y15
	XORQ         R9, R9

columns:
	MOVQ depth+0(FP), CX
	MOVQ a+8(FP), SI
	MOVQ b+24(FP), DI
	ADDQ R9, DI
	ZERO2(Y0, Y1); ZERO2(Y2, Y3); ZERO2(Y4, Y5); ZERO2(Y6, Y7)

loop:
	VMOVUPS (DI), Y8; VMOVUPS 128(DI), Y9; VMOVUPS 256(DI), Y10; VMOVUPS 384(DI), Y11
	MOVQ    SI, AX
	EIGHT(GROUP2)
	ADDQ    $16, SI
	ADDQ    $512, DI
	SUBQ    $4, CX
	JNZ     loop
	MOVQ    c+32(FP), DX
	MOVQ    rows+48(FP), SI
	MOVQ    cols+56(FP), DI
	ADDQ    R9, DX
	ADDQ    R9, DI
	EIGHT(DEQUANTIZE2)
	ADDQ    $32, R9
	CMPQ    R9, $128
	JNE     columns
	VZEROUPPER
	RET
