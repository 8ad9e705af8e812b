// shows: tac-parse | tac-opt --pass ipcp,dead-procs | tac-print | grep proc => proc handler(signal) {
proc handler(signal) { print signal }
call handler(2)
call install(handler)
