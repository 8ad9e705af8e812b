// run: => 6
main:
    li $t0, 3
    li $t1, 0
loop:
    add $t1, $t1, $t0
    addi $t0, $t0, -1
    bgtz $t0, loop
    print $t1
