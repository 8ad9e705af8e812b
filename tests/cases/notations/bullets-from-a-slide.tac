// run: => 9
• t1 = 4 * 2
• x = t1 + 1
• print x
