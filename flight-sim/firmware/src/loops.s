# Loops whose cycles can be worked out by hand. The emulator's tests do that.

.set .Lstop, {first_stop}

# Each loop is a stage, and starts on a line of code that has not been fetched yet.
.macro begin trips, address=0
    li 3, \trips
    mtctr 3
    lis 3, \address >> 16
    .balign 32
    .rept 7
    nop
    .endr
    bl markers + {start}
2:
.endm

.macro end
    bdnz 2b
    bl markers + .Lstop
    .set .Lstop, .Lstop + {marker_bytes}
.endm

    mflr 0
    stw 0, 4(1)
    stwu 1, -16(1)

    # 0, 1, 2: multiplies by a byte, a halfword and a word, the last two made before the loop.
    begin 1000
    extsb 5, 6
    mullw 4, 6, 5
    end
    extsh 5, 6
    begin 1000
    mullw 4, 6, 5
    end
    lwz 5, 0(1)
    begin 1000
    mullw 4, 6, 5
    mulhwu 4, 6, 5
    mulli 4, 6, 1000
    end

    # Pushes out the lines that the firmware has changed.
    li 3, 1024
    mtctr 3
    lis 3, 0xC8
2:  lwzu 5, 32(3)
    bdnz 2b

    # 3: reads 16 KiB four times over. 4: the same with 64 KiB.
    li 4, 0
    begin 2048, 0xC00000
    lwzx 5, 3, 4
    addi 4, 4, 32
    andi. 4, 4, 0x3FFF
    end
    begin 8192, 0xC10000
    lwzx 5, 3, 4
    addi 4, 4, 32
    andi. 4, 4, 0xFFFF
    end

    # 5: reads eight lines of one set by turns. 6: nine.
    begin 100, 0xC20000
    .irp line, 0, 1, 2, 3, 4, 5, 6, 7
    lbz 5, \line * 4096(3)
    .endr
    end
    begin 100, 0xC40000
    .irp line, -1, 0, 1, 2, 3, 4, 5, 6, 7
    lbz 5, \line * 4096(3)
    .endr
    end

    # 7: rewrites 64 KiB unchanged, two lines a trip.
    begin 1024, 0xC50000
    lwz 5, 0(3)
    lwz 6, 32(3)
    stw 5, 0(3)
    stw 6, 32(3)
    addi 3, 3, 64
    end

    # 8: runs through 40 KiB of code.
    begin 10
    .rept 10238
    nop
    .endr
    bdz 3f
    b 2b
3:  bl markers + .Lstop

    addi 1, 1, 16
    lwz 0, 4(1)
    mtlr 0
    blr
