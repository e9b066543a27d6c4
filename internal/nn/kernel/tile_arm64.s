#include "textflag.h"

// A quarter of a tile keeps its sums in V0 to V15, four registers to a row.
// V16 to V19 hold part of a row of the panel, and V20 to V23 units of a.
//
//	R0 depth   R1 R5 R6 R7 rows of a   R3 b   R4 c   R8 c stride   R9 panel stride

// The assembler lacks these. Their operands are register numbers, with the result last.
#define SDOT(m, lane, n, d) WORD $(0x4F80E000|((lane)&1)<<21|(m)<<16|((lane)>>1)<<11|(n)<<5|(d))
#define FADD(m, n, d) WORD $(0x4E20D400|(m)<<16|(n)<<5|(d))
#define FSUB(m, n, d) WORD $(0x4EA0D400|(m)<<16|(n)<<5|(d))
#define FMUL(m, n, d) WORD $(0x6E20DC00|(m)<<16|(n)<<5|(d))
#define TOFLOAT(d) WORD $(0x4E21D800|(d)<<5|(d))
#define TOINT(d) WORD $(0x4E21A800|(d)<<5|(d))

#define START \
	LSL $2, R2; LSL $2, R8; MOVD $128, R9; \
	ADD R2, R1, R5; ADD R2, R5, R6; ADD R2, R6, R7

#define PANEL VLD1.P (R3)(R9), [V16.S4, V17.S4, V18.S4, V19.S4]
#define ZERO(w, x, y, z) VMOVI $0, w.B16; VMOVI $0, x.B16; VMOVI $0, y.B16; VMOVI $0, z.B16
#define FLOATS(row, w, x, y, z) \
	VLD1R (row), [V20.S4]; ADD R10, row;                  \
	VFMLA V20.S4, V16.S4, w.S4; VFMLA V20.S4, V17.S4, x.S4; \
	VFMLA V20.S4, V18.S4, y.S4; VFMLA V20.S4, V19.S4, z.S4
#define STORE VST1 [V16.S4, V17.S4, V18.S4, V19.S4], (R4); ADD R8, R4
#define ACCUMULATE(n) \
	VLD1 (R4), [V16.S4, V17.S4, V18.S4, V19.S4];                              \
	FADD(n, 16, 16); FADD(n+1, 17, 17); FADD(n+2, 18, 18); FADD(n+3, 19, 19); \
	STORE

TEXT ·quarterNEON(SB), NOSPLIT, $0-56
	MOVD depth+0(FP), R0
	MOVD a+8(FP), R1
	MOVD rowStride+16(FP), R2
	MOVD depthStride+24(FP), R10
	MOVD b+32(FP), R3
	MOVD c+40(FP), R4
	MOVD cStride+48(FP), R8
	START
	LSL  $2, R10
	ZERO(V0, V1, V2, V3); ZERO(V4, V5, V6, V7); ZERO(V8, V9, V10, V11); ZERO(V12, V13, V14, V15)

loop:
	PANEL
	FLOATS(R1, V0, V1, V2, V3); FLOATS(R5, V4, V5, V6, V7)
	FLOATS(R6, V8, V9, V10, V11); FLOATS(R7, V12, V13, V14, V15)
	SUBS $1, R0
	BNE  loop
	ACCUMULATE(0); ACCUMULATE(4); ACCUMULATE(8); ACCUMULATE(12)
	RET

// SDOT wants both sides signed. So the inputs lose 128, which V24 flips, and
// the sums start at 128 times the sums of the weights.
#define SIGNED(row, v) VLD1.P 16(row), [v.B16]; VEOR V24.B16, v.B16, v.B16
#define DOTS(m, lane, d) SDOT(m, lane, 16, d); SDOT(m, lane, 17, d+1); SDOT(m, lane, 18, d+2); SDOT(m, lane, 19, d+3)
#define BYTES(lane) PANEL; DOTS(20, lane, 0); DOTS(21, lane, 4); DOTS(22, lane, 8); DOTS(23, lane, 12)

// V20 to V23 hold the columns' scales, V24 to V27 their sums, and V28 and V29 the row's step and least value.
#define RESCALE(n, j) TOFLOAT(n+j); FMUL(20+j, n+j, n+j); FMUL(28, n+j, n+j); FMUL(24+j, 29, 30); FADD(30, n+j, n+j); FADD(n+j, 16+j, 16+j)
#define DEQUANTIZE(n) \
	VLD1R.P 4(R10), [V28.S4]; VLD1R.P 4(R10), [V29.S4];         \
	VLD1 (R12), [V16.S4, V17.S4, V18.S4, V19.S4];               \
	RESCALE(n, 0); RESCALE(n, 1); RESCALE(n, 2); RESCALE(n, 3); \
	STORE

TEXT ·quarterDot(SB), NOSPLIT, $0-64
	MOVD  depth+0(FP), R0
	MOVD  a+8(FP), R1
	MOVD  rowStride+16(FP), R2
	MOVD  b+24(FP), R3
	MOVD  c+32(FP), R4
	MOVD  cStride+40(FP), R8
	MOVD  rows+48(FP), R10
	MOVD  cols+56(FP), R12
	START
	VMOVI $0x80, V24.B16
	ADD   $384, R12, R11
	VLD1  (R11), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1  (R11), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1  (R11), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1  (R11), [V12.S4, V13.S4, V14.S4, V15.S4]

loop:
	SIGNED(R1, V20); SIGNED(R5, V21); SIGNED(R6, V22); SIGNED(R7, V23)
	BYTES(0); BYTES(1); BYTES(2); BYTES(3)
	SUBS   $4, R0
	BNE    loop
	VLD1.P (R12)(R9), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD1.P (R12)(R9), [V24.S4, V25.S4, V26.S4, V27.S4]
	DEQUANTIZE(0); DEQUANTIZE(4); DEQUANTIZE(8); DEQUANTIZE(12)
	RET

#define LEVEL(n) FSUB(4, n, n); FMUL(5, n, n); TOINT(n)

TEXT ·toBytesNEON(SB), NOSPLIT, $0-32
	MOVD  dst+0(FP), R0
	MOVD  src+8(FP), R1
	MOVD  n+16(FP), R2
	MOVWU lo+24(FP), R3
	VDUP  R3, V4.S4
	MOVWU scale+28(FP), R3
	VDUP  R3, V5.S4

loop:
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	LEVEL(0); LEVEL(1); LEVEL(2); LEVEL(3)
	VUZP1  V1.H8, V0.H8, V0.H8
	VUZP1  V3.H8, V2.H8, V2.H8
	VUZP1  V2.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	SUBS   $16, R2
	BNE    loop
	RET
