// run: => 30
i := 1;
s := 0;
while i <= 4 do
begin
  s := s + i * i;
  i := i + 1
end;
write(s)
