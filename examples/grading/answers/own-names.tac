(1) src := 4 * i
(2) dst := 4 * j
(3) old := a[src]
(4) twice := 2 * old
(5) a[dst] := twice
(6) x := a[src]
(7) new := a[dst]
(8) y := new / 4
