// Moves the cells of a[lo..hi) that are less than the pivot to the front, as a naive front end leaves it.
// live-out: a, p
(1) p = lo
(2) i = lo
(3) if i >= hi goto (17)
(4) t1 = 4 * i
(5) t2 = a[t1]
(6) if t2 >= pivot goto (15)
(7) t3 = 4 * p
(8) x = a[t3]
(9) t4 = 4 * i
(10) t5 = a[t4]
(11) a[t3] = t5
(12) t6 = 4 * i
(13) a[t6] = x
(14) p = p + 1
(15) i = i + 1
(16) goto (3)
