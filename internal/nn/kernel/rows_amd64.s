#include "textflag.h"

// These routines need only AVX2 and FMA. They are bound by memory, so wider
// forms would gain little.

#define SPLAT(bits, y) MOVL $bits, AX; VMOVD AX, X15; VPBROADCASTD X15, y

// FOLD leaves op over all lanes of y in the low lane of x.
#define FOLD(op, y, x) \
	VEXTRACTF128 $1, y, X15; op X15, x, x; \
	VPERMILPS $0x4E, x, X15; op X15, x, x; \
	VPERMILPS $0xB1, x, X15; op X15, x, x

TEXT ·curveAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ c+24(FP), DX
	SPLAT(0x3F000000, Y11) // ½
	VBROADCASTSS (DX), Y0
	VBROADCASTSS 4(DX), Y1
	VBROADCASTSS 8(DX), Y2
	VBROADCASTSS 12(DX), Y3
	VBROADCASTSS 16(DX), Y4
	VBROADCASTSS 20(DX), Y5
	VBROADCASTSS 24(DX), Y6
	VBROADCASTSS 32(DX), Y7
	VXORPS       Y8, Y8, Y8
	VSUBPS       Y7, Y8, Y8
	VBROADCASTSS 36(DX), Y9
	VBROADCASTSS 40(DX), Y10

loop:
	VMINPS       (SI), Y7, Y12
	VMAXPS       Y12, Y8, Y12
	VMULPS       Y12, Y12, Y13
	VBROADCASTSS 28(DX), Y14
	VFMADD213PS  Y6, Y13, Y14
	VFMADD213PS  Y5, Y13, Y14
	VFMADD213PS  Y4, Y13, Y14
	VFMADD213PS  Y3, Y13, Y14
	VFMADD213PS  Y2, Y13, Y14
	VFMADD213PS  Y1, Y13, Y14
	VFMADD213PS  Y0, Y13, Y14
	VFMADD213PS  Y11, Y12, Y14
	VMAXPS       (SI), Y9, Y12
	VMINPS       Y12, Y10, Y12
	VMULPS       Y12, Y14, Y14
	VMOVUPS      Y14, (DI)
	ADDQ         $32, SI
	ADDQ         $32, DI
	SUBQ         $8, CX
	JNZ          loop
	VZEROUPPER
	RET

// The two halves of each step keep their own sums, to hide the latency.
#define SUM(off, sum) VMOVUPS off(SI)(BX*4), Y4; VADDPS off(DX)(BX*4), Y4, Y4; VMOVUPS Y4, off(DI)(BX*4); VADDPS Y4, sum, sum
#define SPREAD(off, sum) VSUBPS off(DI)(BX*4), Y2, Y4; VFMADD231PS Y4, Y4, sum
#define SCALE(off) VMOVUPS off(DI)(BX*4), Y4; VSUBPS Y2, Y4, Y4; VMULPS Y0, Y4, Y4; VMOVUPS Y4, off(DI)(BX*4)
#define RESTART VXORPS Y0, Y0, Y0; VXORPS Y1, Y1, Y1; XORQ BX, BX
#define MEAN VADDPS Y1, Y0, Y0; FOLD(VADDPS, Y0, X0); VDIVSS X3, X0, X0

TEXT ·standardizeAVX2(SB), NOSPLIT, $0-36
	MOVQ       unit+0(FP), DI
	MOVQ       a+8(FP), SI
	MOVQ       b+16(FP), DX
	MOVQ       n+24(FP), CX
	VXORPS     X3, X3, X3
	VCVTSI2SSQ CX, X3, X3
	RESTART

sum:
	SUM(0, Y0); SUM(32, Y1)
	ADDQ         $16, BX
	CMPQ         BX, CX
	JLT          sum
	MEAN
	VBROADCASTSS X0, Y2
	RESTART

spread:
	SPREAD(0, Y0); SPREAD(32, Y1)
	ADDQ         $16, BX
	CMPQ         BX, CX
	JLT          spread
	MEAN
	SPLAT(0x2B8CBCCC, Y1) // 1e-12
	VADDSS       X1, X0, X0
	VSQRTSS      X0, X0, X0
	SPLAT(0x3F800000, Y1)
	VDIVSS       X0, X1, X0
	VMOVSS       X0, ret+32(FP)
	VBROADCASTSS X0, Y0
	XORQ         BX, BX

scale:
	SCALE(0); SCALE(32)
	ADDQ $16, BX
	CMPQ BX, CX
	JLT  scale
	VZEROUPPER
	RET

#define FOUR(STEP) STEP(0, Y0); STEP(32, Y1); STEP(64, Y2); STEP(96, Y3)
#define PAIR(off, y) VMOVUPS off(SI), y; VMOVUPS off(SI)(BX*4), Y4; VFMADD231PS off(DX)(BX*4), Y4, y; VADDPS off(DX), y, y
#define FEATURE(off, y) VADDPS off(R8)(AX*4), y, y
#define RECTIFY(off, y) VMAXPS Y5, y, y; VMOVUPS y, off(DI)

TEXT ·relateAVX2(SB), NOSPLIT, $0-64
	MOVQ   z+0(FP), DI
	MOVQ   left+8(FP), SI
	MOVQ   right+16(FP), DX
	MOVQ   width+24(FP), BX
	MOVQ   table+32(FP), R8
	MOVQ   stride+40(FP), R9
	MOVQ   rows+48(FP), R10
	MOVQ   n+56(FP), R11
	MOVQ   BX, CX
	VXORPS Y5, Y5, Y5

loop:
	FOUR(PAIR)
	XORQ R12, R12

feature:
	MOVL  (R10)(R12*4), AX
	IMULQ R9, AX
	FOUR(FEATURE)
	INCQ  R12
	CMPQ  R12, R11
	JLT   feature
	FOUR(RECTIFY)
	ADDQ  $128, DI
	ADDQ  $128, SI
	ADDQ  $128, DX
	ADDQ  $128, R8
	SUBQ  $32, CX
	JNZ   loop
	VZEROUPPER
	RET

#define LOAD(off, y) VMOVUPS off(SI), y
#define LEAST(off, y) VMINPS off(SI), y, y

TEXT ·extremesAVX2(SB), NOSPLIT, $0-24
	MOVQ src+0(FP), SI
	MOVQ n+8(FP), CX
	FOUR(LOAD)
	LOAD(0, Y4); LOAD(32, Y5); LOAD(64, Y6); LOAD(96, Y7)

loop:
	FOUR(LEAST)
	VMAXPS (SI), Y4, Y4; VMAXPS 32(SI), Y5, Y5; VMAXPS 64(SI), Y6, Y6; VMAXPS 96(SI), Y7, Y7
	ADDQ   $128, SI
	SUBQ   $32, CX
	JNZ    loop
	VMINPS Y1, Y0, Y0; VMINPS Y3, Y2, Y2; VMINPS Y2, Y0, Y0
	VMAXPS Y5, Y4, Y4; VMAXPS Y7, Y6, Y6; VMAXPS Y6, Y4, Y4
	FOLD(VMINPS, Y0, X0)
	FOLD(VMAXPS, Y4, X4)
	VMOVSS X0, lo+16(FP)
	VMOVSS X4, hi+20(FP)
	VZEROUPPER
	RET

#define LEVEL(off, y) VMOVUPS off(SI), y; VSUBPS Y2, y, y; VMULPS Y3, y, y; VCVTPS2DQ y, y

TEXT ·toBytesAVX2(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSS lo+24(FP), Y2
	VBROADCASTSS scale+28(FP), Y3

loop:
	LEVEL(0, Y0); LEVEL(32, Y1)
	VPACKSSDW    Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSWB    X1, X0, X0
	VPSHUFD      $0xD8, X0, X0
	VMOVDQU      X0, (DI)
	ADDQ         $64, SI
	ADDQ         $16, DI
	SUBQ         $16, CX
	JNZ          loop
	VZEROUPPER
	RET

// 2 to the t is 2 to round(t), which goes into the exponent, times a quintic of the rest.
DATA power<>+0(SB)/4, $1.0
DATA power<>+4(SB)/4, $0.693147002
DATA power<>+8(SB)/4, $0.240222226
DATA power<>+12(SB)/4, $0.0555071337
DATA power<>+16(SB)/4, $0.00967027829
DATA power<>+20(SB)/4, $0.00132607809
DATA power<>+24(SB)/4, $-58.0
GLOBL power<>(SB), RODATA|NOPTR, $28

TEXT ·softmaxAVX2(SB), NOSPLIT, $0-20
	MOVQ         panel+0(FP), SI
	MOVQ         n+8(FP), CX
	VBROADCASTSS scale+16(FP), Y7
	VBROADCASTSS power<>+0(SB), Y0
	VBROADCASTSS power<>+4(SB), Y1
	VBROADCASTSS power<>+8(SB), Y2
	VBROADCASTSS power<>+12(SB), Y3
	VBROADCASTSS power<>+16(SB), Y4
	VBROADCASTSS power<>+20(SB), Y5
	VBROADCASTSS power<>+24(SB), Y6
	SHLQ         $7, CX
	VMOVUPS      (SI), Y8
	VXORPS       Y9, Y9, Y9
	MOVQ         CX, BX

top:
	VMAXPS -128(SI)(BX*1), Y8, Y8
	SUBQ   $128, BX
	JNZ    top

raise:
	VMOVUPS     (SI)(BX*1), Y10
	VSUBPS      Y8, Y10, Y10
	VMULPS      Y7, Y10, Y10
	VMAXPS      Y6, Y10, Y10
	VCVTPS2DQ   Y10, Y11
	VCVTDQ2PS   Y11, Y12
	VSUBPS      Y12, Y10, Y10
	VMOVAPS     Y5, Y12
	VFMADD213PS Y4, Y10, Y12
	VFMADD213PS Y3, Y10, Y12
	VFMADD213PS Y2, Y10, Y12
	VFMADD213PS Y1, Y10, Y12
	VFMADD213PS Y0, Y10, Y12
	VPSLLD      $23, Y11, Y11
	VPADDD      Y11, Y12, Y12
	VMOVUPS     Y12, (SI)(BX*1)
	VADDPS      Y12, Y9, Y9
	ADDQ        $128, BX
	CMPQ        BX, CX
	JLT         raise
	VDIVPS      Y9, Y0, Y9

divide:
	VMULPS  -128(SI)(BX*1), Y9, Y10
	VMOVUPS Y10, -128(SI)(BX*1)
	SUBQ    $128, BX
	JNZ     divide
	VZEROUPPER
	RET

// A register gets four units of a row and four of the row four below it. Two
// rounds of shuffles then give four columns of all eight rows.
#define HALVES(row, x, y) VMOVUPS row, x; VINSERTF128 $1, row(R8*4), y, y

TEXT ·transposeAVX2(SB), NOSPLIT, $0-32
	MOVQ panel+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ stride+16(FP), R8
	MOVQ depth+24(FP), CX
	SHLQ $2, R8
	LEAQ (SI)(R8*1), R9
	LEAQ (SI)(R8*2), R10
	LEAQ (R9)(R8*2), R11

loop:
	HALVES((SI), X0, Y0); HALVES((R9), X1, Y1); HALVES((R10), X2, Y2); HALVES((R11), X3, Y3)
	VUNPCKLPS Y1, Y0, Y4; VUNPCKHPS Y1, Y0, Y5; VUNPCKLPS Y3, Y2, Y6; VUNPCKHPS Y3, Y2, Y7
	VUNPCKLPD Y6, Y4, Y0; VUNPCKHPD Y6, Y4, Y1; VUNPCKLPD Y7, Y5, Y2; VUNPCKHPD Y7, Y5, Y3
	VMOVUPS   Y0, (DI); VMOVUPS Y1, 128(DI); VMOVUPS Y2, 256(DI); VMOVUPS Y3, 384(DI)
	ADDQ      $16, SI; ADDQ $16, R9; ADDQ $16, R10; ADDQ $16, R11
	ADDQ      $512, DI
	SUBQ      $4, CX
	JNZ       loop
	VZEROUPPER
	RET
