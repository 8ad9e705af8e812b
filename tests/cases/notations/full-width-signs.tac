// run: => 6
（1） i：＝1
（2） if i＞3 goto （6）
（3） s：＝s＋i
（4） i：＝i＋1
（5） goto （2）
（6） write s
