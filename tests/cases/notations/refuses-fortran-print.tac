// fails: tac-parse => line 8: expected an operand
      I = 1
   10 IF (I .GT. 3) GO TO 20
      K = K + I
      I = I + 1
      GO TO 10
   20 CONTINUE
      PRINT *, K
