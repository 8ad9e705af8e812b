// run: => 1
x = 5
if x > 3 then
  y = 1
else
  y = 2
endif
print y
