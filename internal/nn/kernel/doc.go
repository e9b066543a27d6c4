// Package kernel multiplies matrices on the CPU, and has the routines on rows that run between the products.
//
// Every product is cut into tiles of 8 rows by 32 columns. A tile reads its
// right operand from a packed panel, [depth][32]uint32, and its left operand
// through two strides. A 32-bit unit holds one float32, two bfloat16 or four
// bytes, so that one loop serves all three number formats.
//
// An element of a product is summed in the same order wherever its row lies
// and however many threads run. A result thus never depends on its batch.
//
// The assembly checks no bounds. Where Go code reads an element and discards
// it before a call, it is checking the last element that the assembly will touch.
package kernel
