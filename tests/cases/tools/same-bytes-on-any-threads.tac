// shows: for i in $(seq 3000); do echo "proc f$i(x) { for (i = 0; i < x; i++) s = s + x * $i; return s }"; done | tac-parse > ir; for n in 1 4; do RAYON_NUM_THREADS=$n tac-opt ir | cksum; done | uniq | wc -l => 1
x = 1
