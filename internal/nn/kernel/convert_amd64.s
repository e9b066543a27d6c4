#include "textflag.h"

TEXT ·halveAVX512(SB), NOSPLIT, $0-24
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVL         $0x8000, AX
	VPBROADCASTD AX, Z1

loop:
	VPADDD  (SI), Z1, Z0
	VPSRLD  $16, Z0, Z0
	VPMOVDW Z0, (DI)
	ADDQ    $64, SI
	ADDQ    $32, DI
	SUBQ    $16, CX
	JNZ     loop
	VZEROUPPER
	RET

#define ZIP(off) \
	VPADDD off(SI), Z2, Z0; VPADDD off(SI)(BX*4), Z2, Z1; \
	VPSRLD $16, Z0, Z0; VPANDD Z3, Z1, Z1; VPORD Z0, Z1, Z0; VMOVUPS Z0, off(DI)

TEXT ·zipAVX512(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         stride+16(FP), BX
	MOVQ         pairs+24(FP), CX
	MOVL         $0x8000, AX
	VPBROADCASTD AX, Z2
	MOVL         $0xFFFF0000, AX
	VPBROADCASTD AX, Z3

loop:
	ZIP(0)
	ZIP(64)
	LEAQ (SI)(BX*8), SI
	ADDQ $128, DI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET
