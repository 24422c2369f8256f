# A Linux program that runs one float loop twice.

.globl _start, meter_start, meter_stop
meter_start:
    blr
meter_stop:
    blr

_start:
    li 4, 2
1:  li 3, 1000
    mtctr 3
    b 2f
.balign 32
.skip 28
2:  bl meter_start
3:  lfs 1, 0(1)
    fmadds 2, 1, 1, 2
    fmadd 3, 1, 1, 3
    fdivs 4, 2, 3
    bdnz 3b
    bl meter_stop
    addic. 4, 4, -1
    bne 1b
    li 0, 1                                 # exit
    li 3, 0
    sc
