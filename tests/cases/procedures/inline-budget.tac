// Forty procedures that each call the next twice would have a million million statements inlined.
// shows: tac-parse | tac-opt -O3 | jq '[.procs[].code[]] | length < 600' => true
// shows: tac-parse | tac-opt --pass inline | jq '[.procs[].code[]] | length < 5000' => true
proc p1(x) { return p2(p2(x)) }
proc p2(x) { return p3(p3(x)) }
proc p3(x) { return p4(p4(x)) }
proc p4(x) { return p5(p5(x)) }
proc p5(x) { return p6(p6(x)) }
proc p6(x) { return p7(p7(x)) }
proc p7(x) { return p8(p8(x)) }
proc p8(x) { return p9(p9(x)) }
proc p9(x) { return p10(p10(x)) }
proc p10(x) { return p11(p11(x)) }
proc p11(x) { return p12(p12(x)) }
proc p12(x) { return p13(p13(x)) }
proc p13(x) { return p14(p14(x)) }
proc p14(x) { return p15(p15(x)) }
proc p15(x) { return p16(p16(x)) }
proc p16(x) { return p17(p17(x)) }
proc p17(x) { return p18(p18(x)) }
proc p18(x) { return p19(p19(x)) }
proc p19(x) { return p20(p20(x)) }
proc p20(x) { return p21(p21(x)) }
proc p21(x) { return p22(p22(x)) }
proc p22(x) { return p23(p23(x)) }
proc p23(x) { return p24(p24(x)) }
proc p24(x) { return p25(p25(x)) }
proc p25(x) { return p26(p26(x)) }
proc p26(x) { return p27(p27(x)) }
proc p27(x) { return p28(p28(x)) }
proc p28(x) { return p29(p29(x)) }
proc p29(x) { return p30(p30(x)) }
proc p30(x) { return p31(p31(x)) }
proc p31(x) { return p32(p32(x)) }
proc p32(x) { return p33(p33(x)) }
proc p33(x) { return p34(p34(x)) }
proc p34(x) { return p35(p35(x)) }
proc p35(x) { return p36(p36(x)) }
proc p36(x) { return p37(p37(x)) }
proc p37(x) { return p38(p38(x)) }
proc p38(x) { return p39(p39(x)) }
proc p39(x) { return p40(p40(x)) }
proc p40(x) { return x * x + 1 }
read n
print p1(n)
