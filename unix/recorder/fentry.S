/*
 * The hooks of gcc's -mfentry and -minstrument-return=call. They run where any register may hold
 * an argument or a result, and the stack is not aligned. They save the general registers; the C
 * that they call is compiled to use no others, except in a pause.
 */
#ifdef __x86_64__
#include <cet.h>

    .macro HOOK name, handler
    .text
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
    _CET_ENDBR
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    .irp register, rax, r11, r10, r9, r8, rcx, rdx, rsi, rdi
    push %\register
    .endr
    mov %rsp, %rdi
    and $-16, %rsp
    call \handler
    lea -72(%rbp), %rsp
    .irp register, rdi, rsi, rdx, rcx, r8, r9, r10, r11, rax, rbp
    pop %\register
    .endr
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size \name, . - \name
    .endm

    HOOK __fentry__, EbFentryHook
    HOOK __return__, EbReturnHook
#endif

    .section .note.GNU-stack, "", %progbits
