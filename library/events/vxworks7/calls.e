# VxWorks 7: calls on condition variables. The layouts are those of the kernel's header, and have
# not been checked against a real log.

wvEvent EVENT_CONDVAR_CREATE 10109 {-name=condVarCreate -class=condvar} {
    WORD condVarId*  WORD options
}
wvEvent EVENT_CONDVAR_WAIT 10110 {-name=condVarWait -class=condvar} {
    WORD condVarId*  WORD mutexId  WORD owner
}
wvEvent EVENT_CONDVAR_SIGNAL 10111 {-name=condVarSignal -class=condvar} {
    WORD condVarId*  WORD mutexId  WORD owner
}
wvEvent EVENT_CONDVAR_FLUSH 10112 {-name=condVarFlush -class=condvar} {WORD condVarId*}
