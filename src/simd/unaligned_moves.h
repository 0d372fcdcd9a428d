// GCC for 64-bit Windows aligns the stack to 16 bytes, yet spills AVX registers with instructions
// that fault unless the address is aligned to 32 or 64 (GCC bug 54412). These assembler macros
// replace each such instruction by its unaligned equivalent, in the including file alone. The
// assembler has an option for this, but only from binutils 2.38, and it is not a portable flag.
#pragma once

#if defined(_WIN32) && !defined(__clang__)
#define RADICAL_REPLACE_INSTRUCTION(aligned, unaligned) \
  __asm__(".macro " aligned " operands:vararg\n" unaligned " \\operands\n.endm")

RADICAL_REPLACE_INSTRUCTION("vmovaps", "vmovups");
RADICAL_REPLACE_INSTRUCTION("vmovapd", "vmovupd");
RADICAL_REPLACE_INSTRUCTION("vmovdqa", "vmovdqu");
RADICAL_REPLACE_INSTRUCTION("vmovdqa32", "vmovdqu32");
RADICAL_REPLACE_INSTRUCTION("vmovdqa64", "vmovdqu64");
#endif
