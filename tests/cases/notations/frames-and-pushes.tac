// run: => 10
main:
    BeginFunc 12 ;
    _t0 = 5 ;
    _t1 = _t0 < 10 ;
    IfZ _t1 Goto _L0 ;
    PushParam _t0 ;
    _t2 = LCall _twice ;
    PopParams 4 ;
    print _t2 ;
_L0:
    EndFunc ;
func _twice(x)
    _t3 = x + x ;
    Return _t3 ;
endfunc
